//! Source text and places in it.

use std::fmt;
use std::sync::Arc;

/// Who wrote a file, which decides whether reports and tracebacks point into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    /// The standard library or an installed package: shown in tracebacks, but a refusal is
    /// reported at the user's call.
    Installed,
    /// The prelude and synthesised methods: never shown.
    Hidden,
}

pub struct SourceFile {
    pub path: String,
    pub text: String,
    pub origin: Origin,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// `text` has `\n` line ends.
    pub fn new(path: impl Into<String>, text: impl Into<String>, origin: Origin) -> Arc<Self> {
        let text = text.into();
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Arc::new(Self { path: path.into(), text, origin, line_starts })
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The column of a byte offset in characters, counted from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_starts[self.line(offset) as usize - 1];
        self.text[start as usize..offset as usize].chars().count() as u32 + 1
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct Position {
    pub file: Arc<SourceFile>,
    pub span: Span,
}

impl Position {
    pub fn line(&self) -> u32 {
        self.file.line(self.span.start)
    }

    pub fn column(&self) -> u32 {
        self.file.column(self.span.start)
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.span.start as usize..self.span.end as usize]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.path, self.line(), self.column())
    }
}
