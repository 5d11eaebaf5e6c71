//! Source files, spans, and the reports that users read when a program is refused.

mod render;
mod source;

pub use source::{Origin, Position, SourceFile, Span};

/// Whose fault a refusal is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The program would fail in its own interpreter too.
    Program,
    /// The program is valid, and Stellate cannot compile it.
    Unsupported,
    /// A bug in Stellate.
    Compiler,
}

/// A remark on a piece of source.
#[derive(Clone, Debug)]
pub struct Label {
    pub at: Position,
    pub text: String,
}

/// One link in the chain of calls from the entry to a problem.
#[derive(Clone, Debug)]
pub struct CallFrame {
    /// The function with its argument types, as in `step(self, dt: float)`.
    pub signature: String,
    pub at: Position,
    pub callee: Option<String>,
}

/// The reason why a program is refused.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// A stable name for the kind of problem, such as `operand-types`.
    pub code: &'static str,
    pub blame: Blame,
    pub headline: String,
    pub at: Option<Position>,
    pub labels: Vec<Label>,
    pub calls: Vec<CallFrame>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(code: &'static str, blame: Blame, headline: impl Into<String>) -> Self {
        Self {
            code,
            blame,
            headline: headline.into(),
            at: None,
            labels: Vec::new(),
            calls: Vec::new(),
            notes: Vec::new(),
            hint: None,
        }
    }

    pub fn unsupported(code: &'static str, headline: impl Into<String>) -> Self {
        Self::new(code, Blame::Unsupported, headline)
    }

    pub fn at(mut self, position: Position) -> Self {
        self.at = Some(position);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}
