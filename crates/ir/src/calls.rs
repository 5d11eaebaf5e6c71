//! The call graph, in strongly connected components (Tarjan's algorithm, without recursion).

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::{Effects, Extern, ExternId, FuncId, Module, Op};

const UNSEEN: usize = usize::MAX;

/// The functions that the entry reaches.
pub struct CallGraph {
    /// Callees come before their callers.
    pub components: Vec<Vec<FuncId>>,
    component: Vec<usize>,
    /// One for each call.
    callees: Vec<Vec<FuncId>>,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let called = |op: &Op| if let Op::Call(callee, _) = op { Some(*callee) } else { None };
        let callees: Vec<Vec<_>> =
            module.functions.values().map(|f| f.ops().filter_map(called).collect()).collect();
        let mut components = Vec::new();
        let mut component = vec![UNSEEN; callees.len()];
        // A function's position in `open`, and the least such position that it reaches.
        let mut position = vec![UNSEEN; callees.len()];
        let mut lowest = vec![UNSEEN; callees.len()];
        let mut open = Vec::new();
        let mut path = vec![(0, 0)];
        while let Some((function, next)) = path.pop() {
            if position[function] == UNSEEN {
                (position[function], lowest[function]) = (open.len(), open.len());
                open.push(FuncId::new(function));
            }
            match callees[function].get(next).map(|callee| callee.index()) {
                Some(callee) if position[callee] == UNSEEN => {
                    path.extend([(function, next), (callee, 0)]);
                }
                Some(callee) => {
                    if component[callee] == UNSEEN {
                        lowest[function] = lowest[function].min(lowest[callee]);
                    }
                    path.push((function, next + 1));
                }
                None if lowest[function] == position[function] => {
                    let mut members = open.split_off(position[function]);
                    members.reverse();
                    members.iter().for_each(|member| component[member.index()] = components.len());
                    components.push(members);
                }
                None => {}
            }
        }
        Self { components, component, callees }
    }

    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = FuncId> {
        self.components.iter().flatten().copied()
    }

    pub fn callees(&self, function: FuncId) -> &[FuncId] {
        &self.callees[function.index()]
    }

    pub fn is_reachable(&self, function: FuncId) -> bool {
        self.component[function.index()] != UNSEEN
    }

    pub fn same_component(&self, first: FuncId, second: FuncId) -> bool {
        self.component[first.index()] == self.component[second.index()]
    }

    pub fn is_recursive(&self, function: FuncId) -> bool {
        self.callees(function).iter().any(|&callee| self.same_component(function, callee))
    }
}

impl Op {
    pub fn may_fail(
        &self,
        externs: &PrimaryMap<ExternId, Extern>,
        callee_fails: impl FnOnce(FuncId) -> bool,
    ) -> bool {
        match self {
            Op::Call(callee, _) => callee_fails(*callee),
            Op::CallExtern(id, _) => externs[*id].effects >= Effects::Allocates,
            Op::NewBuffer { .. }
            | Op::Check { .. }
            | Op::Throw { .. }
            | Op::Rethrow(_)
            | Op::Poll
            | Op::CheckStack => true,
            _ => false,
        }
    }
}
