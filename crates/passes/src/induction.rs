//! Finds how the parameters of a loop's header change from one iteration to the next.

use cranelift_entity::SecondaryMap;
use stellate_ir::{
    BinaryOp, Block, Cfg, Dominators, Function, Inst, Op, Operand, OverflowOp, UnaryOp, Value,
};

use crate::edit::edges_into;

/// How many additions and merges are followed from a back edge to the parameter.
const SEARCH_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

pub fn exact(op: OverflowOp) -> BinaryOp {
    match op {
        OverflowOp::Add => BinaryOp::AddExact,
        OverflowOp::Sub => BinaryOp::SubExact,
        OverflowOp::Mul => BinaryOp::MulExact,
    }
}

#[derive(Clone, Copy, Default)]
enum Source {
    #[default]
    Other,
    /// The result of an operation that does not wrap, or that fails at once if it does.
    Exact(BinaryOp, Operand, Operand),
    /// The operand plus a constant, wrapping.
    Shifted(Operand, i64),
    Param(Block, usize),
}

/// The integer arithmetic of a function.
pub struct Arithmetic<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    sources: SecondaryMap<Value, Source>,
}

impl<'a> Arithmetic<'a> {
    pub fn new(function: &'a Function, cfg: &'a Cfg) -> Self {
        use BinaryOp::{AddExact, MulExact, SubExact};
        let mut sources = SecondaryMap::with_capacity(function.values.len());
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for (at, &param) in data.params.iter().enumerate().filter(|_| block != function.entry())
            {
                sources[param] = Source::Param(block, at);
            }
            for (at, inst) in data.insts.iter().enumerate() {
                match inst.op {
                    Op::Binary(op @ (AddExact | SubExact | MulExact), a, b) => {
                        sources[inst.results[0]] = Source::Exact(op, a, b);
                    }
                    Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), a, Operand::Int(_, by)) => {
                        let by = if op == BinaryOp::Add { by } else { by.wrapping_neg() };
                        sources[inst.results[0]] = Source::Shifted(a, by);
                    }
                    Op::Overflowing(op, a, b) if fails_on_overflow(&data.insts[at..]) => {
                        sources[inst.results[0]] = Source::Exact(exact(op), a, b);
                    }
                    _ => {}
                }
            }
        }
        Self { function, cfg, sources }
    }

    /// The operand as another plus a constant.
    fn as_sum(&self, operand: Operand) -> Option<(Operand, i64)> {
        match self.sources[operand.as_value()?] {
            Source::Exact(BinaryOp::AddExact, a, b) => Some((a, b.as_int()?)),
            Source::Exact(BinaryOp::SubExact, a, b) => Some((a, b.as_int()?.checked_neg()?)),
            _ => None,
        }
    }

    /// The constant that every back edge adds to the header's parameter at this position. The
    /// addition may wrap.
    pub fn step(&self, header: Block, latches: &[Block], at: usize) -> Option<i64> {
        let param = self.function.blocks[header].params[at].into();
        let as_sum = |operand: Operand| match self.sources[operand.as_value()?] {
            Source::Shifted(base, by) => Some((base, by)),
            _ => self.as_sum(operand),
        };
        let mut steps = edges_into(self.function, latches, header)
            .map(|edge| as_sum(edge.args[at]).filter(|sum| sum.0 == param).map(|sum| sum.1));
        let first = steps.next()?;
        first.filter(|_| steps.all(|step| step == first))
    }

    /// The parameters of a header that never fall, or never rise, on its back edges.
    pub fn directions(&self, header: Block, dominators: &Dominators) -> Vec<(Value, Direction)> {
        let mut latches = self.cfg.predecessors(header).to_vec();
        latches.retain(|&from| dominators.dominates(header, from));
        let params = self.function.blocks[header].params.iter().enumerate();
        let direction = |(at, &param): (usize, &Value)| {
            let holds = |&direction: &Direction| {
                let mut search = Search { param, header, direction, dominators, seen: Vec::new() };
                edges_into(self.function, &latches, header)
                    .all(|to| self.moves(to.args[at], &mut search))
            };
            Some((param, [Direction::Up, Direction::Down].into_iter().find(holds)?))
        };
        params.filter(|_| !latches.is_empty()).filter_map(direction).collect()
    }

    fn moves(&self, operand: Operand, search: &mut Search<'_>) -> bool {
        let Some(value) = operand.as_value() else { return false };
        if value == search.param || search.seen.contains(&value) {
            return true;
        }
        if search.seen.len() == SEARCH_DEPTH {
            return false;
        }
        search.seen.push(value);
        match (self.as_sum(operand), self.sources[value]) {
            (Some((base, step)), _) => {
                (step > 0) == (search.direction == Direction::Up) && self.moves(base, search)
            }
            (None, Source::Param(block, at))
                if block != search.header && search.dominators.dominates(search.header, block) =>
            {
                let mut edges = edges_into(self.function, self.cfg.predecessors(block), block);
                edges.all(|edge| self.moves(edge.args[at], search))
            }
            _ => false,
        }
    }
}

struct Search<'a> {
    param: Value,
    header: Block,
    direction: Direction,
    dominators: &'a Dominators,
    seen: Vec<Value>,
}

/// Whether the instructions start with an `Overflowing` and the check of its flag.
pub fn fails_on_overflow(insts: &[Inst]) -> bool {
    let [sum, negation, check, ..] = insts else { return false };
    negation.op == Op::Unary(UnaryOp::Not, sum.results[1].into())
        && matches!(check.op, Op::Check { holds, .. } if holds == negation.results[0].into())
}
