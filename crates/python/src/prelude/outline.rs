//! What a prelude file defines, read off its lines. Start-up cannot afford to parse them all.

use stellate_program::Name;

pub(super) const MIRRORS: &str = "MIRRORS";

#[derive(Default)]
pub(super) struct Outline {
    /// The real module that the file stands in for.
    pub mirrors: Option<Name>,
    /// What the top level defines or assigns, but not what it imports.
    pub names: Vec<Name>,
}

impl Outline {
    /// Relies on the file being formatted: only docstrings have other text in the first column.
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        for code in text.split(r#"""""#).step_by(2) {
            code.lines().for_each(|line| outline.read(line));
        }
        outline
    }

    fn read(&mut self, line: &str) {
        let (word, rest) = leading_word(line);
        match word {
            "" | "else" => {}
            "def" | "class" => self.names.push(leading_word(rest.trim_start()).0.into()),
            MIRRORS => self.mirrors = rest.split('"').nth(1).map(Name::from),
            _ if rest.starts_with(':') => self.names.push(word.into()),
            _ => {
                if let Some(value) = rest.strip_prefix(" = ") {
                    self.names.push(word.into());
                    self.read(value);
                }
            }
        }
    }
}

fn leading_word(text: &str) -> (&str, &str) {
    let length =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    text.split_at(length)
}
