//! The inferred types of the user's functions, as text for a report.

use stellate_diagnostics::{Position, Span};
use stellate_program::Name;

use crate::instances::InstanceId;
use crate::program::Program;

/// How far a report looks into nested containers.
const DEPTH: u32 = 3;

/// One of the user's functions, for one list of argument types.
#[derive(Clone, Debug)]
pub struct Specialisation {
    pub definition: Position,
    /// As in `Cell.chance(self, dt: float)`.
    pub signature: String,
    pub result: String,
    pub assignments: Vec<Assignment>,
}

/// The type that a statement gives to a variable, a global or an attribute.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub span: Span,
    pub name: Name,
    pub ty: String,
}

impl Program<'_> {
    pub fn specialisations(&mut self, reached: &[InstanceId]) -> Vec<Specialisation> {
        let mut found = Vec::new();
        for &id in reached {
            let instance = &mut self.instances[id];
            if instance.definition.is_hidden() {
                continue;
            }
            let (code, result) = (instance.definition.code.clone(), instance.result);
            let assignments = std::mem::take(&mut instance.output.assignments)
                .into_iter()
                .map(|(span, name, ty)| Assignment { span, name, ty: self.type_text(ty, DEPTH) })
                .collect();
            found.push(Specialisation {
                definition: Position { file: code.file.clone(), span: code.span },
                signature: self.signature(id),
                result: self.type_text(result, DEPTH),
                assignments,
            });
        }
        found
    }
}
