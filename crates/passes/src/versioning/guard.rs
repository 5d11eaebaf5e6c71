//! Builds the guard of a loop by running its first iteration ahead of time, as far as that is safe.
//!
//! Each value that the guard can follow is *linear*: its value in the first iteration, plus a
//! constant slope for each one after. A test on linear values that holds at first holds for a
//! number of iterations that is easy to compute.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stellate_ir::{
    BinaryOp, Block, Condition, Flow, Function, Inst, Loop, Op, Operand, Target, Terminator, Type,
    UnaryOp, Value,
};

use super::STRIP;
use crate::edit::{append, as_operands, new_block};
use crate::effects::{Program, Regions};
use crate::indexing::Wrapped;
use crate::induction::exact;

/// With this slope, a strip moves a value by far less than `SAFE_MAGNITUDE`.
const STEEPEST: i64 = 1 << 32;
const SAFE_MAGNITUDE: i64 = 1 << 62;

pub struct Surroundings<'a> {
    pub flow: &'a Flow,
    /// Of the loop, in `flow`.
    pub index: usize,
    pub program: &'a Program<'a>,
    pub wrapped: &'a SecondaryMap<Value, Option<Wrapped>>,
}

/// Its blocks cannot be reached until they are connected.
pub struct Guard {
    /// It has parameters like those of the loop's header, to which it goes if a test fails.
    pub start: Block,
    /// Where all tests have passed. It has no terminator yet.
    pub end: Block,
    /// The last iteration that may run without tests, counted from 0.
    pub last_iteration: Operand,
    /// What values of the loop are in those iterations.
    pub known: FxHashMap<Value, Operand>,
    /// The values of the loop that the guard cannot follow.
    pub varying: FxHashSet<Value>,
    /// Some exit is certain to be reached by counting.
    pub is_counted: bool,
    /// Some exit depends on data.
    pub may_end_early: bool,

    /// The last of the exit tests that come before any effect, and which of its targets stays.
    pub last_exit: Option<(Block, usize)>,
    /// The guard tests no more than the loop does up to there.
    pub needs_only_exits: bool,
    /// The numbers of checks and exits that the guard covers, and does not.
    pub removed: usize,
    pub kept: usize,
}

#[derive(Clone, Copy)]
struct Linear {
    first: Operand,
    slope: i64,
}

/// How sure it is that the first iteration runs an instruction, if the guard's tests pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// It may depend on the type of a value, so its addresses may be invalid.
    Unsafe,
    /// It depends on numbers alone, so a field of an object that is not null can be read.
    Typed,
    Certain,
}

struct Builder<'a> {
    function: &'a mut Function,
    around: &'a Surroundings<'a>,
    original: &'a Loop,
    guard: Guard,
    written: Regions,
    /// The values that the loop defines, with their operations unless they are parameters.
    inside: FxHashMap<Value, Option<Inst>>,
    linear: FxHashMap<Value, Linear>,
    /// What the exit tests compare counters with.
    limits: Vec<Operand>,
    required: FxHashSet<Op>,
    shortened_by: FxHashSet<(Operand, Operand, bool, i64)>,
    certainty: Certainty,
    /// Of the blocks that every iteration passes, from here on.
    main_certainty: Certainty,
    has_effects: bool,
    /// The guard has a test that the loop does not make.
    speculates: bool,
}

impl Guard {
    pub fn build(
        function: &mut Function,
        around: &Surroundings<'_>,
        steps: &[Option<i64>],
    ) -> Self {
        let original = &around.flow.loops.all[around.index];
        let (mut written, mut inside) = (Regions::default(), FxHashMap::default());
        for data in original.blocks.iter().map(|&block| &function.blocks[block]) {
            inside.extend(data.params.iter().map(|&param| (param, None)));
            for inst in &data.insts {
                inside.extend(inst.results.iter().map(|&result| (result, Some(inst.clone()))));
                written |= around.program.writes(&inst.op).unwrap_or_default();
            }
        }

        let start = new_block(function, Terminator::Unreachable);
        let mut linear = FxHashMap::default();
        for (param, step) in function.blocks[original.header].params.clone().into_iter().zip(steps)
        {
            let first = function.values.push(function.values[param]);
            function.blocks[start].params.push(first);
            let is_word = function.values[param] == Type::I64;
            if let Some(slope) =
                step.filter(|step| is_word && (-STEEPEST..=STEEPEST).contains(step))
            {
                linear.insert(param, Linear { first: first.into(), slope });
            }
        }
        let guard = Guard {
            start,
            end: start,
            last_iteration: Operand::word(STRIP - 1),
            known: FxHashMap::default(),
            varying: FxHashSet::default(),
            is_counted: false,
            may_end_early: false,

            last_exit: None,
            needs_only_exits: false,
            removed: 0,
            kept: 0,
        };
        let builder = Builder {
            function,
            around,
            original,
            guard,
            written,
            inside,
            linear,
            limits: Vec::new(),
            required: FxHashSet::default(),
            shortened_by: FxHashSet::default(),
            certainty: Certainty::Certain,
            main_certainty: Certainty::Certain,
            has_effects: false,
            speculates: false,
        };
        builder.run()
    }
}

impl Builder<'_> {
    fn run(mut self) -> Guard {
        let dominators = &self.around.flow.dominators;
        let mut at_end: FxHashMap<Block, Certainty> = FxHashMap::default();
        for &block in &self.original.blocks {
            let always_runs =
                self.original.latches.iter().all(|&to| dominators.dominates(block, to));
            self.certainty =
                if always_runs { self.main_certainty } else { at_end[&dominators.parent(block)] };
            for inst in self.function.blocks[block].insts.clone() {
                self.visit(&inst);
            }
            if always_runs {
                self.main_certainty = self.certainty;
            }
            if let Terminator::Branch { test, then, otherwise } =
                &self.function.blocks[block].terminator
            {
                self.visit_branch(block, always_runs, *test, [then.block, otherwise.block]);
            }
            at_end.insert(block, self.certainty);
        }
        self.guard.varying.extend(self.inside.keys().filter(|it| !self.linear.contains_key(it)));
        self.guard
    }

    fn visit_branch(
        &mut self,
        block: Block,
        always_runs: bool,
        test: Operand,
        targets: [Block; 2],
    ) {
        let stays = targets.map(|to| self.around.flow.loops.contains(self.around.index, to));
        let is_exit = stays[0] != stays[1];
        if is_exit && always_runs && self.require(test, stays[0], true) {
            if !self.has_effects && self.certainty == Certainty::Certain {
                self.guard.last_exit = Some((block, usize::from(stays[1])));
                self.guard.needs_only_exits = !self.speculates;
            }
            return;
        }
        self.guard.kept += usize::from(is_exit);
        self.guard.may_end_early |= is_exit;
        self.doubt(test);
        if is_exit || self.certainty == Certainty::Unsafe {
            self.main_certainty = self.main_certainty.min(self.certainty);
        }
    }

    /// What follows depends on a test that the guard does not make.
    fn doubt(&mut self, test: Operand) {
        let is_about_numbers = match self.definition(test).map(|inst| inst.op) {
            Some(Op::Unary(UnaryOp::Not, inner)) => return self.doubt(inner),
            Some(Op::Compare(_, a, _)) => self.function.type_of(a) != Type::I32,
            Some(Op::Load(address)) => {
                !self.around.program.module.regions[address.region].presence_flag
            }
            Some(Op::Overflowing(..)) => return,
            _ => false,
        };
        let at_best = if is_about_numbers { Certainty::Typed } else { Certainty::Unsafe };
        self.certainty = self.certainty.min(at_best);
    }

    fn definition(&self, operand: Operand) -> Option<Inst> {
        self.inside.get(&operand.as_value()?)?.clone()
    }

    fn linear(&self, operand: Operand) -> Option<Linear> {
        match operand {
            Operand::Value(value) if self.inside.contains_key(&value) => {
                self.linear.get(&value).copied()
            }
            _ => Some(Linear { first: operand, slope: 0 }),
        }
    }

    fn visit(&mut self, inst: &Inst) {
        self.has_effects |= self.around.program.has_effect(&inst.op)
            && !matches!(
                inst.op,
                Op::Poll | Op::LoopHint(..) | Op::WriteSlot(..) | Op::Assume(_) | Op::Check { .. }
            );
        match inst.op {
            Op::Check { holds, .. } if self.require(holds, true, false) => self.guard.removed += 1,
            Op::Check { holds, .. } => {
                self.guard.kept += 1;
                self.doubt(holds);
            }
            Op::Select(..)
                if let Some(Wrapped { index, .. }) = self.around.wrapped[inst.results[0]]
                    && self.linear(index).is_some_and(|it| it.slope != 0) =>
            {
                self.pass_through(inst, index, (Condition::Ge, Operand::word(0)));
            }
            // In `(i + 1) % n`, in a loop up to `n`, only the last iteration wraps.
            Op::Binary(BinaryOp::FloorMod | BinaryOp::UnsignedMod, index, length)
                if self.linear(index).is_some_and(|it| it.slope.abs() == 1)
                    && self.linear(length).is_some_and(|it| self.limits.contains(&it.first)) =>
            {
                self.require_order(Condition::Ge, length, Operand::word(0), false);
                self.pass_through(inst, index, (Condition::Below, length));
                self.guard.removed += 1;
            }
            _ if self.hoist(inst) => {}
            Op::Binary(op, a, b) => self.follow(inst.results[0], op, a, b),
            Op::Overflowing(op, a, b) => self.follow(inst.results[0], exact(op), a, b),
            _ => {}
        }
    }

    /// The result of the instruction is `index` as long as that passes a test.
    fn pass_through(
        &mut self,
        inst: &Inst,
        index: Operand,
        (condition, bound): (Condition, Operand),
    ) {
        if let Some(linear) = self.linear(index)
            && self.require_order(condition, index, bound, true)
        {
            self.speculates = true;
            self.linear.insert(inst.results[0], linear);
            self.guard.known.insert(inst.results[0], index);
        }
    }

    /// Moves an instruction that gives the same in every iteration into the guard, if that is safe.
    fn hoist(&mut self, inst: &Inst) -> bool {
        use BinaryOp::*;
        let (mut op, mut is_invariant) = (inst.op.clone(), true);
        op.for_each_operand_mut(|operand| match self.linear(*operand) {
            Some(Linear { first, slope: 0 }) => *operand = first,
            _ => is_invariant = false,
        });
        let needed = match &mut op {
            _ if !is_invariant => return false,
            Op::Load(address) if self.written.contains(address) => return false,
            Op::Load(address) if address.is_field() => Certainty::Typed,
            Op::Load(_) | Op::Tag(_) | Op::Assume(_) => Certainty::Certain,
            Op::Binary(FloorDiv | FloorMod | UnsignedDiv | UnsignedMod, ..)
            | Op::Binary(ShiftLeft | ShiftRight | UnsignedShiftRight, _, Operand::Value(_)) => {
                Certainty::Certain
            }
            Op::Binary(kind, ..) => {
                *kind = wrapping(*kind);
                Certainty::Unsafe
            }
            Op::ReadSlot(_) => Certainty::Unsafe,
            other if other.is_arithmetic() => Certainty::Unsafe,
            _ => return false,
        };
        if self.certainty < needed {
            return false;
        }
        if let (Op::Load(address), Certainty::Typed) = (&op, self.certainty) {
            self.speculates = true;
            self.require_op(Op::Compare(Condition::Ne, address.base, Operand::Null));
        }
        let mut copy = Inst { op, ..inst.clone() };
        for result in &mut copy.results {
            let hoisted = self.function.values.push(self.function.values[*result]);
            self.linear.insert(*result, Linear { first: hoisted.into(), slope: 0 });
            self.guard.known.insert(std::mem::replace(result, hoisted), hoisted.into());
        }
        self.function.blocks[self.guard.end].insts.push(copy);
        true
    }

    fn follow(&mut self, result: Value, op: BinaryOp, a: Operand, b: Operand) {
        let (Some(left), Some(right)) = (self.linear(a), self.linear(b)) else { return };
        let slope = match wrapping(op) {
            BinaryOp::Add => Some(left.slope + right.slope),
            BinaryOp::Sub => Some(left.slope - right.slope),
            BinaryOp::Mul => b.as_int().and_then(|factor| left.slope.checked_mul(factor)),
            _ => None,
        };
        if let Some(slope) = slope.filter(|slope| (-STEEPEST..=STEEPEST).contains(slope)) {
            let first = self.word(wrapping(op), left.first, right.first);
            self.linear.insert(result, Linear { first, slope });
        }
    }

    /// Makes the guard ensure that a test has this outcome, if it can.
    fn require(&mut self, test: Operand, truth: bool, is_exit: bool) -> bool {
        let holds = match (self.linear(test), self.definition(test)) {
            (Some(Linear { first, .. }), _) => {
                self.require_op(Op::Compare(Condition::Eq, first, Operand::bool(truth)));
                true
            }
            (None, Some(inst)) => match inst.op {
                Op::Unary(UnaryOp::Not, inner) => self.require(inner, !truth, is_exit),
                Op::Overflowing(..) => !truth && self.require_no_overflow(&inst),
                Op::Compare(condition, a, b) if self.function.type_of(a) == Type::I64 => {
                    let condition = if truth { Some(condition) } else { negation(condition) };
                    let holds = condition.is_some_and(|it| self.require_order(it, a, b, false));
                    if let Some(condition) = condition.filter(|_| holds && is_exit) {
                        self.note_exit(condition, a, b);
                    }
                    holds
                }
                _ => false,
            },
            (None, None) => false,
        };
        if let Some(value) = test.as_value().filter(|it| holds && self.inside.contains_key(it)) {
            self.guard.known.insert(value, Operand::bool(truth));
        }
        holds
    }

    fn note_exit(&mut self, condition: Condition, counter: Operand, limit: Operand) {
        let (Some(moving), Some(fixed)) = (self.linear(counter), self.linear(limit)) else {
            return;
        };
        let approaches = match condition {
            Condition::Lt | Condition::Le | Condition::Below => moving.slope > fixed.slope,
            Condition::Gt | Condition::Ge => moving.slope < fixed.slope,
            Condition::Eq | Condition::Ne => true,
        };
        self.guard.is_counted |= approaches;
        self.limits.extend((fixed.slope == 0).then_some(fixed.first));
    }

    fn require_no_overflow(&mut self, inst: &Inst) -> bool {
        let Some(&Linear { first, .. }) = self.linear.get(&inst.results[0]) else { return false };
        let mut copy = inst.clone();
        copy.op
            .for_each_operand_mut(|it| *it = self.linear(*it).map_or(*it, |linear| linear.first));
        copy.results = [Type::I64, Type::Bool].map(|ty| self.function.values.push(ty)).into();
        let overflowed = copy.results[1].into();
        self.function.blocks[self.guard.end].insts.push(copy);
        self.require_op(Op::Unary(UnaryOp::Not, overflowed));
        self.require_no_wrapping(first);
        true
    }

    fn require_no_wrapping(&mut self, first: Operand) {
        self.speculates = true;
        let shifted = self.word(BinaryOp::Add, first, Operand::word(SAFE_MAGNITUDE));
        self.require_op(Op::Compare(Condition::Ge, shifted, Operand::word(0)));
    }

    /// Tests the first iteration, and stops the strip before the comparison can change. An
    /// index is checked against a length too, so it cannot wrap round.
    fn require_order(
        &mut self,
        condition: Condition,
        a: Operand,
        b: Operand,
        is_index: bool,
    ) -> bool {
        use Condition::*;
        let (Some(left), Some(right)) = (self.linear(a), self.linear(b)) else { return false };
        let closing = left.slope - right.slope;
        // The distance that may be covered is `to - from`, less one if the order is strict.
        let room = match (condition, closing.signum()) {
            _ if left.slope != 0 && left.slope.signum() == right.slope.signum() => return false,
            (Below | Ne, _) if right.slope != 0 => return false,
            (Lt | Le | Below | Ne, 1) => Some((left.first, right.first, condition != Le)),
            (Gt | Ge | Ne, -1) => Some((right.first, left.first, condition != Ge)),
            (Below, -1) => Some((Operand::word(0), left.first, false)),
            (Eq, 1 | -1) => return false,
            _ => None,
        };
        self.require_op(Op::Compare(condition, left.first, right.first));
        for side in
            [left, right].into_iter().filter(|it| it.slope != 0 && room.is_none() && !is_index)
        {
            self.require_no_wrapping(side.first);
        }
        if let Some((from, to, strict)) = room
            && self.shortened_by.insert((from, to, strict, closing))
        {
            let distance = self.word(BinaryOp::Sub, to, from);
            let distance = self.word(BinaryOp::Sub, distance, Operand::word(strict.into()));
            let last = self.word(BinaryOp::UnsignedDiv, distance, Operand::word(closing.abs()));
            let (end, old) = (self.guard.end, self.guard.last_iteration);
            let is_less = append(self.function, end, Type::Bool, Op::Compare(Below, last, old));
            self.guard.last_iteration =
                append(self.function, end, Type::I64, Op::Select(is_less, last, old));
        }
        true
    }

    /// Goes to the original loop unless the test holds.
    fn require_op(&mut self, test: Op) {
        if !self.required.insert(test.clone()) {
            return;
        }
        let test = append(self.function, self.guard.end, Type::Bool, test);
        let next = new_block(self.function, Terminator::Unreachable);
        let args = as_operands(&self.function.blocks[self.guard.start].params);
        let otherwise = Target { block: self.original.header, args };
        self.function.blocks[self.guard.end].terminator =
            Terminator::Branch { test, then: Target::plain(next), otherwise };
        self.guard.end = next;
        self.guard.needs_only_exits = false;
    }

    fn word(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        append(self.function, self.guard.end, Type::I64, Op::Binary(op, a, b))
    }
}

/// The guard may run arithmetic that the loop would have skipped.
fn wrapping(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::AddExact => BinaryOp::Add,
        BinaryOp::SubExact => BinaryOp::Sub,
        BinaryOp::MulExact => BinaryOp::Mul,
        other => other,
    }
}

fn negation(condition: Condition) -> Option<Condition> {
    use Condition::*;
    match condition {
        Eq => Some(Ne),
        Ne => Some(Eq),
        Lt => Some(Ge),
        Le => Some(Gt),
        Gt => Some(Le),
        Ge => Some(Lt),
        Below => None,
    }
}
