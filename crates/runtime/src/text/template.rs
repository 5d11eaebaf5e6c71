//! Parses the templates of `str.format` into steps, which the prelude carries out.

use std::ops::Range;

use super::outcome::{Failure, Outcome, Text, deliver, invalid, letter};
use super::spec::Reader;
use crate::{Context, Fallible};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(i64)]
enum Action {
    #[default]
    Finish,
    /// The template is wrong from here on; [`failure`] says how.
    Fail,
    /// Append the text.
    Text,
    /// Set the result so far aside, and gather the specification of the next [`Action::Nested`].
    Gather,
    /// Append an argument, which is `number`, or else the keyword in the text.
    Field,
    /// Like [`Action::Field`], with the gathered specification.
    Nested,
    /// After a field come the steps that lead from its argument to its value. An item is `number`,
    /// or else the key in the text.
    Attribute,
    Item,
}

/// Positions count from the start of the template.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Step {
    action: Action,
    text: [usize; 2],
    /// -1 for none.
    number: i64,
    /// 0 for none.
    conversion: i64,
    spec: [usize; 2],
}

/// The address of the steps. The last one finishes or fails.
pub fn parse(context: &Context, template: &[u32]) -> Fallible<*mut u8> {
    let mut parser = Parser::new(template);
    let last = parser.text(0..template.len(), 0).map_or(Action::Fail, |()| Action::Finish);
    parser.push(last, 0..0, None);
    let memory = context.allocate(size_of_val(&parser.steps[..]), false)?;
    // SAFETY: the block is new, aligned and as large as the steps.
    unsafe { memory.cast::<Step>().copy_from(parser.steps.as_ptr(), parser.steps.len()) };
    Ok(memory)
}

pub fn failure(context: &Context, template: &[u32]) -> Fallible<Text> {
    deliver(context, Parser::new(template).text(0..template.len(), 0).map(|()| Text::new()))
}

#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Automatic { next: usize },
    Manual,
}

struct Parser<'a> {
    template: &'a [u32],
    numbering: Numbering,
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    fn new(template: &'a [u32]) -> Self {
        Self { template, numbering: Numbering::Undecided, steps: Vec::new() }
    }

    fn push(&mut self, action: Action, text: Range<usize>, number: Option<usize>) {
        let number = number.map_or(-1, |number| number as i64);
        self.steps.push(Step { action, text: [text.start, text.end], number, ..Step::default() });
    }

    /// The first of `marks` in the range, and its position.
    fn find(&self, mut range: Range<usize>, marks: &str) -> Option<(usize, char)> {
        let at = range.find(|&at| marks.contains(letter(self.template[at])))?;
        Some((at, letter(self.template[at])))
    }

    fn text(&mut self, Range { mut start, end }: Range<usize>, depth: u32) -> Outcome<()> {
        if depth > 1 {
            return invalid("Max string recursion exceeded");
        }
        while let Some((at, brace)) = self.find(start..end, "{}") {
            if at + 1 < end && self.template[at + 1] == self.template[at] {
                self.push(Action::Text, start..at + 1, None);
                start = at + 2;
            } else if brace == '}' || at + 1 == end {
                return invalid(format!("Single '{brace}' encountered in format string"));
            } else {
                self.push(Action::Text, start..at, None);
                start = self.field(at + 1..end, depth)?;
            }
        }
        self.push(Action::Text, start..end, None);
        Ok(())
    }

    /// Reads from just inside a brace, and returns the position after its partner.
    fn field(&mut self, Range { start, end }: Range<usize>, depth: u32) -> Outcome<usize> {
        let name_end = self.name_end(start..end)?;
        let (conversion, mark) = self.conversion(name_end..end)?;
        let spec = match self.template[..end].get(mark).map(|&code| letter(code)) {
            Some('}') => mark..mark,
            _ => mark + 1..self.closing_brace(mark + 1..end)?,
        };
        let root = start..self.find(start..name_end, ".[").map_or(name_end, |(at, _)| at);
        let number = self.argument_number(root.clone())?;
        let nested = self.find(spec.clone(), "{").is_some();
        if nested {
            self.push(Action::Gather, 0..0, None);
            self.text(spec.clone(), depth + 1)?;
        }
        let action = if nested { Action::Nested } else { Action::Field };
        let field = self.steps.len();
        self.push(action, root.clone(), number);
        self.steps[field].conversion = conversion.into();
        self.steps[field].spec = [spec.start, spec.end];
        self.path(root.end..name_end).inspect_err(|_| self.steps.truncate(field))?;
        Ok(spec.end + 1)
    }

    fn name_end(&self, Range { mut start, end }: Range<usize>) -> Outcome<usize> {
        loop {
            match self.find(start..end, "{}[:!") {
                Some((_, '{')) => return invalid("unexpected '{' in field name"),
                Some((at, '[')) => start = self.find(at..end, "]").map_or(end, |(at, _)| at),
                Some((at, _)) => return Ok(at),
                None => return invalid("expected '}' before end of string"),
            }
        }
    }

    /// The character after a `!`, if there is one, and the position of the `:` or `}` that follows.
    fn conversion(&self, range: Range<usize>) -> Outcome<(u32, usize)> {
        match self.template[range.clone()] {
            [mark, ..] if letter(mark) != '!' => Ok((0, range.start)),
            [_, _, next, ..] if !":}".contains(letter(next)) => {
                invalid("expected ':' after conversion specifier")
            }
            [_, conversion, ..] => Ok((conversion, range.start + 2)),
            _ => invalid("end of string while looking for conversion specifier"),
        }
    }

    fn closing_brace(&self, mut range: Range<usize>) -> Outcome<usize> {
        let mut open = 1;
        let closing = range.find(|&at| {
            let mark = letter(self.template[at]);
            open += i64::from(mark == '{') - i64::from(mark == '}');
            open == 0
        });
        closing.ok_or_else(|| Failure::Value("unmatched '{' in format spec".into()))
    }

    fn number(&self, range: Range<usize>) -> Outcome<Option<usize>> {
        let mut reader = Reader(&self.template[range]);
        Ok(reader.number()?.filter(|_| reader.0.is_empty()))
    }

    fn argument_number(&mut self, root: Range<usize>) -> Outcome<Option<usize>> {
        const AUTOMATIC: &str = "automatic field numbering";
        const MANUAL: &str = "manual field specification";
        let written = self.number(root.clone())?;
        let (number, numbering) = match (written, self.numbering) {
            (None, _) if !root.is_empty() => return Ok(None),
            (None, Numbering::Undecided) => (0, Numbering::Automatic { next: 1 }),
            (None, Numbering::Automatic { next }) => {
                (next, Numbering::Automatic { next: next + 1 })
            }
            (None, Numbering::Manual) => {
                return invalid(format!("cannot switch from {MANUAL} to {AUTOMATIC}"));
            }
            (Some(_), Numbering::Automatic { .. }) => {
                return invalid(format!("cannot switch from {AUTOMATIC} to {MANUAL}"));
            }
            (Some(number), _) => (number, Numbering::Manual),
        };
        self.numbering = numbering;
        Ok(Some(number))
    }

    fn path(&mut self, Range { mut start, end }: Range<usize>) -> Outcome<()> {
        while start < end {
            let first = start + 1;
            let (action, name) = match letter(self.template[start]) {
                '.' => {
                    start = self.find(first..end, ".[").map_or(end, |(at, _)| at);
                    (Action::Attribute, first..start)
                }
                '[' => match self.find(first..end, "]") {
                    Some((at, _)) => {
                        start = at + 1;
                        (Action::Item, first..at)
                    }
                    None => return invalid("Missing ']' in format string"),
                },
                _ => return invalid("Only '.' or '[' may follow ']' in format field specifier"),
            };
            if name.is_empty() {
                return invalid("Empty attribute in format string");
            }
            let number = self.number(name.clone())?;
            self.push(action, name, number);
        }
        Ok(())
    }
}
