//! Finds the instructions that cost time inside loops, and the user's lines that they come from.

use std::collections::BTreeSet;
use std::fmt;

use cranelift_entity::{EntityRef, EntitySet};
use rustc_hash::FxHashMap;
use stellate_diagnostics::Origin;
use stellate_ir::{
    CallGraph, Condition, Effects, Flow, FuncId, Function, Inst, Loc, Location, Module, Op,
    Operand, Type, Value, doomed_blocks,
};

/// By path and line.
pub(crate) type Costs = FxHashMap<(String, u32), BTreeSet<Cost>>;

/// The dearest come first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    Interpreter,
    /// An object of this class, or else storage for items or characters.
    Allocation(Option<String>),
    Call(String),
    /// A test of an object's class.
    Dispatch,
    /// A test of which type a union holds.
    Guard,
    /// A check that would raise an exception of this class.
    Check(String),
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cost::Interpreter => f.write_str("calls into Python"),
            Cost::Allocation(Some(class)) => write!(f, "allocates {class}"),
            Cost::Allocation(None) => f.write_str("allocates storage"),
            Cost::Call(name) => write!(f, "calls {name}"),
            Cost::Dispatch => f.write_str("dispatches on class"),
            Cost::Guard => f.write_str("guards on type"),
            Cost::Check(class) => write!(f, "checks for {class}"),
        }
    }
}

pub(crate) fn by_line(module: &Module, exception_names: &[String]) -> Costs {
    let calls = CallGraph::new(module);
    let survey = Survey {
        module,
        exception_names,
        reaches_interpreter: reaching_interpreter(module, &calls),
    };
    let mut costs = Costs::default();
    let mut called_in_loop = EntitySet::new();
    for component in calls.components.iter().rev() {
        // Recursion counts as a loop.
        let repeats = calls.is_recursive(component[0]) || called_in_loop.contains(component[0]);
        for &id in component {
            let function = &module.functions[id];
            let tags = class_tags(function);
            for inst in repeated_instructions(function, repeats) {
                if let Op::Call(callee, _) = inst.op {
                    called_in_loop.insert(callee);
                }
                if let Some((user, through)) = survey.user_location(inst.loc)
                    && let Some(cost) = survey.cost(&inst.op, through, &tags)
                {
                    let key = (user.position.file.path.clone(), user.position.line());
                    costs.entry(key).or_default().insert(cost);
                }
            }
        }
    }
    costs
}

/// The instructions in loops, or all if the function `repeats`, but for those that lead to an error.
fn repeated_instructions(function: &Function, repeats: bool) -> Vec<&Inst> {
    let flow = Flow::new(function);
    let doomed = doomed_blocks(function, &flow.cfg);
    let usual = flow.cfg.order.iter().filter(|block| !doomed[block.index()]);
    let repeated = usual.filter(|&&block| repeats || flow.loops.innermost(block).is_some());
    repeated.flat_map(|&block| &function.blocks[block].insts).collect()
}

fn class_tags(function: &Function) -> EntitySet<Value> {
    let insts = function.blocks.values().flat_map(|block| &block.insts);
    let mut tags = EntitySet::new();
    insts
        .filter(|inst| matches!(inst.op, Op::Tag(_)))
        .for_each(|inst| _ = tags.insert(inst.results[0]));
    tags
}

/// The prelude's functions that may call the interpreter. They have no line of their own to say so.
fn reaching_interpreter(module: &Module, calls: &CallGraph) -> EntitySet<FuncId> {
    let mut reaching = EntitySet::new();
    for id in calls.bottom_up().filter(|&id| module.functions[id].library) {
        let reaches = module.functions[id].ops().any(|op| match *op {
            Op::Call(callee, _) => reaching.contains(callee),
            Op::CallExtern(callee, _) => module.externs[callee].effects == Effects::Anything,
            _ => false,
        });
        if reaches {
            reaching.insert(id);
        }
    }
    reaching
}

struct Survey<'a> {
    module: &'a Module,
    exception_names: &'a [String],
    reaches_interpreter: EntitySet<FuncId>,
}

impl<'a> Survey<'a> {
    /// The user's innermost frame, and the prelude function that was inlined there, if any.
    fn user_location(&self, loc: Option<Loc>) -> Option<(&'a Location, Option<&'a str>)> {
        let (mut location, mut through) = (&self.module.locations[loc?], None);
        while location.position.file.origin == Origin::Hidden {
            through = Some(location.function.as_str());
            location = &self.module.locations[location.inlined_at?];
        }
        Some((location, through))
    }

    /// A call is named by `through` where there is one, since that is what the user wrote.
    fn cost(&self, op: &Op, through: Option<&str>, class_tags: &EntitySet<Value>) -> Option<Cost> {
        let call = |name: &str| Cost::Call(through.unwrap_or(name).to_owned());
        Some(match *op {
            Op::New(record) => Cost::Allocation(Some(self.module.records[record].name.clone())),
            Op::NewBuffer { .. } => Cost::Allocation(None),
            Op::Call(callee, _) if self.reaches_interpreter.contains(callee) => Cost::Interpreter,
            Op::Call(callee, _) => match &self.module.functions[callee] {
                callee if callee.library => call(&callee.name),
                callee => Cost::Call(callee.name.clone()),
            },
            Op::CallExtern(callee, _) => match &self.module.externs[callee] {
                callee if callee.effects == Effects::Anything => Cost::Interpreter,
                callee => call(callee.symbol.trim_start_matches("stellate_")),
            },
            Op::CallPointer(..) => call("C code"),
            // Tags are the only 32-bit values that inference compares.
            Op::Compare(
                Condition::Eq | Condition::Ne,
                Operand::Value(tag),
                Operand::Int(Type::I32, _),
            ) => {
                if class_tags.contains(tag) {
                    Cost::Dispatch
                } else {
                    Cost::Guard
                }
            }
            Op::Check { failure, .. } => Cost::Check(
                self.exception_names[self.module.failures[failure].class as usize].clone(),
            ),
            _ => return None,
        })
    }
}
