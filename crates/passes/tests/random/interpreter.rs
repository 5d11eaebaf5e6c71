//! Runs the operations that the generator and the passes use, and stops at undefined behaviour.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use stellate_ir::{
    Address, BinaryOp, Condition, FuncId, Inst, Module, Op, Operand, OverflowOp, Slot, Terminator,
    UnaryOp, Value,
};

/// The size of the only constant, which is allocation 1.
const ZEROS: i64 = 512;

/// What the program put out, with the class and the numbers of each failure.
pub fn run(module: &Module) -> Result<Vec<i64>, String> {
    let mut machine = Machine {
        module,
        sizes: vec![0, ZEROS],
        memory: FxHashMap::default(),
        inputs: 0,
        log: vec![],
    };
    match machine.call(FuncId::new(0), Vec::new()) {
        Ok(_) | Err(Stop::Failed) => Ok(machine.log),
        Err(Stop::Undefined(what)) => Err(what),
    }
}

enum Stop {
    Failed,
    Undefined(String),
}

struct Machine<'a> {
    module: &'a Module,
    /// A pointer is the index of its allocation here.
    sizes: Vec<i64>,
    memory: FxHashMap<(i64, i64), i64>,
    inputs: i64,
    log: Vec<i64>,
}

#[derive(Default)]
struct Frame {
    values: SecondaryMap<Value, i64>,
    slots: SecondaryMap<Slot, i64>,
}

impl Frame {
    fn get(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Value(value) => self.values[value],
            Operand::Data(_) => 1,
            _ => operand.as_int().unwrap_or(0),
        }
    }

    fn all(&self, operands: &[Operand]) -> Vec<i64> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    fn set(&mut self, values: &[Value], numbers: Vec<i64>) {
        values.iter().zip(numbers).for_each(|(&value, number)| self.values[value] = number);
    }
}

impl Machine<'_> {
    fn call(&mut self, id: FuncId, mut args: Vec<i64>) -> Result<Vec<i64>, Stop> {
        let function = &self.module.functions[id];
        let (mut frame, mut block) = (Frame::default(), function.entry());
        loop {
            let data = &function.blocks[block];
            frame.set(&data.params, args);
            let outcome = data.insts.iter().try_for_each(|inst| self.execute(inst, &mut frame));
            let target = match (&data.terminator, outcome) {
                (Terminator::Catch { failed, .. }, Err(Stop::Failed)) => failed,
                (_, Err(stop)) => return Err(stop),
                (Terminator::Jump(target) | Terminator::Catch { ok: target, .. }, _) => target,
                (Terminator::Branch { test, then, .. }, _) if frame.get(*test) != 0 => then,
                (Terminator::Branch { otherwise, .. }, _) => otherwise,
                (Terminator::Return(values), _) => return Ok(frame.all(values)),
                (Terminator::Unreachable, _) => {
                    return Err(Stop::Undefined(format!("{block} ran")));
                }
            };
            (block, args) = (target.block, frame.all(&target.args));
        }
    }

    fn execute(&mut self, inst: &Inst, frame: &mut Frame) -> Result<(), Stop> {
        let undefined = || Stop::Undefined(inst.op.to_string());
        let mut results = Vec::new();
        match &inst.op {
            Op::Unary(UnaryOp::Not, a) => results.push(frame.get(*a) ^ 1),
            Op::Binary(op, a, b) => {
                results.push(binary(*op, frame.get(*a), frame.get(*b)).ok_or_else(undefined)?)
            }
            Op::Overflowing(op, a, b) => {
                let (result, overflowed) = match op {
                    OverflowOp::Add => frame.get(*a).overflowing_add(frame.get(*b)),
                    OverflowOp::Sub => frame.get(*a).overflowing_sub(frame.get(*b)),
                    OverflowOp::Mul => frame.get(*a).overflowing_mul(frame.get(*b)),
                };
                results = vec![result, overflowed.into()];
            }
            Op::Compare(condition, a, b) => {
                results.push(compare(*condition, frame.get(*a), frame.get(*b)).into())
            }
            Op::Select(test, a, b) => {
                results.push(frame.get(if frame.get(*test) != 0 { *a } else { *b }))
            }
            Op::Load(address) => results.push(*self.place(address, frame).ok_or_else(undefined)?),
            Op::Store(address, value) => {
                *self.place(address, frame).ok_or_else(undefined)? = frame.get(*value)
            }
            Op::New(record) => {
                results.push(self.allocate(self.module.records[*record].size.into()))
            }
            Op::NewBuffer { bytes, .. } => results.push(self.allocate(frame.get(*bytes))),
            Op::StackBuffer { bytes } => results.push(self.allocate((*bytes).into())),
            Op::ReadSlot(slot) => results.push(frame.slots[*slot]),
            Op::WriteSlot(slot, value) => frame.slots[*slot] = frame.get(*value),
            Op::Call(callee, args) => results = self.call(*callee, frame.all(args))?,
            Op::CallExtern(_, args) if args.is_empty() => {
                self.inputs += 1;
                results.push(self.inputs * 7 % 11 - 2);
            }
            Op::CallExtern(_, args) => self.log.extend(frame.all(args)),
            Op::Check { holds, failure, numbers } if frame.get(*holds) == 0 => {
                self.log.push(self.module.failures[*failure].class.into());
                self.log.extend(frame.all(numbers));
                return Err(Stop::Failed);
            }
            Op::Assume(holds) if frame.get(*holds) == 0 => return Err(undefined()),
            Op::Check { .. }
            | Op::Assume(_)
            | Op::Caught
            | Op::Cold
            | Op::Poll
            | Op::KeepAlive(_) => {}
            other => panic!("`{other}` is not expected in these programs"),
        }
        frame.set(&inst.results, results);
        Ok(())
    }

    fn allocate(&mut self, size: i64) -> i64 {
        self.sizes.push(size);
        self.sizes.len() as i64 - 1
    }

    fn place(&mut self, address: &Address, frame: &Frame) -> Option<&mut i64> {
        let base = frame.get(address.base);
        let offset =
            frame.get(address.index).checked_mul(address.scale.into())? + i64::from(address.offset);
        let is_inside = (0..self.sizes[base as usize]).contains(&offset);
        is_inside.then(|| self.memory.entry((base, offset)).or_default())
    }
}

fn binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    let remainder = || a.checked_rem(b).or((b == -1).then_some(0));
    let rounded_up = remainder().is_some_and(|rest| rest != 0 && (rest < 0) != (b < 0));
    match op {
        BinaryOp::Add => Some(a.wrapping_add(b)),
        BinaryOp::Sub => Some(a.wrapping_sub(b)),
        BinaryOp::Mul => Some(a.wrapping_mul(b)),
        BinaryOp::AddExact => a.checked_add(b),
        BinaryOp::SubExact => a.checked_sub(b),
        BinaryOp::MulExact => a.checked_mul(b),
        BinaryOp::FloorDiv => Some(a.checked_div(b)? - i64::from(rounded_up)),
        BinaryOp::FloorMod => Some(remainder()? + if rounded_up { b } else { 0 }),
        BinaryOp::UnsignedDiv => Some((a as u64).checked_div(b as u64)? as i64),
        BinaryOp::UnsignedMod => Some((a as u64).checked_rem(b as u64)? as i64),
        BinaryOp::And => Some(a & b),
        BinaryOp::Xor => Some(a ^ b),
        other => panic!("{other:?} is not expected in these programs"),
    }
}

fn compare(condition: Condition, a: i64, b: i64) -> bool {
    match condition {
        Condition::Eq => a == b,
        Condition::Ne => a != b,
        Condition::Lt => a < b,
        Condition::Le => a <= b,
        Condition::Gt => a > b,
        Condition::Ge => a >= b,
        Condition::Below => (a as u64) < b as u64,
    }
}
