//! Puts off parsing the bodies of functions, of which a program needs only a few in each file.
//!
//! Both texts made here keep every byte that they do not blank at its offset, so spans stay true.

use ruff_text_size::TextRange;

/// The text with a string of the same size in place of each function's body. It relies on the file
/// being formatted: a body is the run of lines that are indented further than its `def`.
pub(super) fn without_bodies(text: &str) -> String {
    let mut skeleton = String::with_capacity(text.len());
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(mut line) = lines.next() {
        skeleton.push_str(line);
        let depth = indentation(line);
        if !line[depth..].starts_with("def ") {
            continue;
        }
        // A long signature ends with its closing bracket, at the depth of the `def`.
        while line.ends_with("(\n") || line.ends_with("[\n") || indentation(line) > depth {
            let Some(next) = lines.next() else { return skeleton };
            skeleton.push_str(next);
            line = next;
        }
        let (mut size, mut blank_lines) = (0, 0);
        while let Some(line) = lines.next_if(|line| *line == "\n" || indentation(line) > depth) {
            size += line.len();
            blank_lines = if line == "\n" { blank_lines + 1 } else { 0 };
        }
        let body = &text[skeleton.len()..][..size - blank_lines];
        // The margin, the quotes and the line's end must fit.
        match body.len().checked_sub(depth + 4) {
            Some(room) => skeleton.extend([&" ".repeat(depth + 1), "'", &" ".repeat(room), "'\n"]),
            None => skeleton.push_str(body),
        }
        skeleton.push_str(&"\n".repeat(blank_lines));
    }
    skeleton
}

/// A module that holds just this definition, inside an `if` where it is indented.
pub(super) fn only(text: &str, definition: TextRange) -> String {
    let (start, end) = (definition.start().to_usize(), definition.end().to_usize());
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    // A class's header, which is longer, comes before any indented definition.
    let opening = if line_start < start { "\nif 1:\n" } else { &"\n"[..line_start.min(1)] };
    ["#".repeat(line_start - opening.len()).as_str(), opening, &text[line_start..end]].concat()
}

fn indentation(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_stay_and_bodies_go() {
        let with = |body| format!("class A:\n  def f(\n    x=1,\n  ):\n{body}\n  def g(): ...\n");
        assert_eq!(without_bodies(&with("    y\n\n    z\n")), with("   '       '\n"));
    }
}
