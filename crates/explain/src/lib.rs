//! Annotates the user's source with the inferred types, and with what still costs time in loops.
//!
//! The costs are read off the optimised IR, so they are what our own passes could not remove. LLVM
//! may remove more.

mod costs;
mod render;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use stellate_diagnostics::Position;
use stellate_infer::Specialisation;
use stellate_ir::Module;

use costs::{Cost, Costs};

/// Displays as plain text.
pub struct Report {
    functions: Vec<Listing>,
}

/// One source function, with all its specialisations and those of the functions inside it.
struct Listing {
    path: String,
    signatures: Vec<String>,
    lines: Vec<Line>,
}

struct Line {
    number: u32,
    text: String,
    /// As in `t: int | float`.
    types: Vec<String>,
    costs: BTreeSet<Cost>,
}

impl Report {
    /// `exception_names` has the name of each class by the number that checks give it.
    pub fn new(
        module: &Module,
        specialisations: &[Specialisation],
        exception_names: &[String],
    ) -> Self {
        let mut sorted: Vec<_> = specialisations.iter().collect();
        sorted.sort_by_key(|specialisation| {
            let Position { file, span } = &specialisation.definition;
            (&file.path, span.start, Reverse(span.end))
        });
        // A nested function is shown as part of the one around it.
        let mut groups: Vec<Vec<&Specialisation>> = Vec::new();
        for next in sorted {
            match groups.last_mut() {
                Some(group) if encloses(&group[0].definition, &next.definition) => group.push(next),
                _ => groups.push(vec![next]),
            }
        }
        let mut costs = costs::by_line(module, exception_names);
        Self { functions: groups.iter().map(|group| Listing::new(group, &mut costs)).collect() }
    }
}

fn encloses(outer: &Position, inner: &Position) -> bool {
    outer.file.path == inner.file.path
        && outer.span.start <= inner.span.start
        && inner.span.end <= outer.span.end
}

impl Listing {
    /// The first specialisation's source holds that of the others.
    fn new(group: &[&Specialisation], costs: &mut Costs) -> Self {
        let Position { file, span } = &group[0].definition;
        let mut signatures = Vec::new();
        let mut types: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for specialisation in group {
            push_new(
                &mut signatures,
                format!("{} -> {}", specialisation.signature, specialisation.result),
            );
            // Names with `%` are the compiler's own.
            for assignment in specialisation.assignments.iter().filter(|a| !a.name.starts_with('%'))
            {
                let on_line = types.entry(file.line(assignment.span.start)).or_default();
                push_new(on_line, format!("{}: {}", assignment.name, assignment.ty));
            }
        }

        let start = file.text[..span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        let source = file.text[start..].lines().zip(file.line(span.start)..=file.line(span.end));
        let margin = file.text[start..].bytes().take_while(|&byte| byte == b' ').count();
        let lines = source.map(|(text, number)| {
            let costs = costs.remove(&(file.path.clone(), number)).unwrap_or_default();
            let indent = text.bytes().take(margin).take_while(|&byte| byte == b' ').count();
            let types = types.remove(&number).unwrap_or_default();
            Line { number, text: text[indent..].to_owned(), types, costs }
        });
        Self { path: file.path.clone(), signatures, lines: lines.collect() }
    }
}

fn push_new(texts: &mut Vec<String>, text: String) {
    if !texts.contains(&text) {
        texts.push(text);
    }
}
