//! A report as plain text, and as HTML for notebooks.

use std::fmt::{self, Display, Formatter};

use crate::costs::Cost;
use crate::{Line, Report};

/// What a piece of the report is, which decides its colour in HTML.
#[derive(Clone, Copy)]
enum Role {
    Heading,
    Source,
    Types,
    /// Checks and guards, which cost a cycle or so.
    Minor,
    Major,
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = self.rows().into_iter().map(|(_, text)| text).collect();
        f.write_str(&rows.join("\n"))
    }
}

impl Report {
    pub fn to_html(&self) -> String {
        let rows = self.rows().into_iter().map(|(role, text)| {
            let style = match role {
                Role::Heading => "font-weight:bold",
                Role::Source => "",
                Role::Types => "color:#2b7bb9",
                Role::Minor => "color:#b07800",
                Role::Major => "color:#d1342f",
            };
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!("<span style=\"{style}\">{text}</span>\n")
        });
        format!("<pre>{}</pre>", rows.collect::<String>())
    }

    fn rows(&self) -> Vec<(Role, String)> {
        let mut rows = Vec::new();
        for function in &self.functions {
            if !rows.is_empty() {
                rows.push((Role::Source, String::new()));
            }
            rows.push((Role::Heading, format!("{}:{}", function.path, function.lines[0].number)));
            rows.extend(function.signatures.iter().map(|text| (Role::Heading, text.clone())));
            function.lines.iter().for_each(|line| line.write(&mut rows));
        }
        // Source text must not steer the terminal.
        let is_unsafe = |c: char| c.is_control() && c != '\t';
        rows.into_iter().map(|(role, text)| (role, text.replace(is_unsafe, "\u{fffd}"))).collect()
    }
}

impl Line {
    fn write(&self, rows: &mut Vec<(Role, String)>) {
        rows.push((
            Role::Source,
            format!("{:5} | {}", self.number, self.text).trim_end().to_owned(),
        ));
        let indent = &self.text[..self.text.len() - self.text.trim_start().len()];
        if !self.types.is_empty() {
            rows.push((Role::Types, format!("      | {indent}  = {}", self.types.join(", "))));
        }
        if let Some(dearest) = self.costs.first() {
            let role = if *dearest < Cost::Dispatch { Role::Major } else { Role::Minor };
            let costs: Vec<_> = self.costs.iter().map(Cost::to_string).collect();
            rows.push((role, format!("      | {indent}  ! in a loop: {}", costs.join(", "))));
        }
    }
}
