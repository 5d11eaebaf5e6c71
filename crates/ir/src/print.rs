//! The text form, which [`crate::parse`] reads back. Locations appear only as comments.

use std::fmt::{Display, Formatter, Result};

use crate::{
    Address, Block, Cfg, FuncId, Function, Inst, Module, Op, Operand, Target, Terminator, Type,
    Value,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (id, foreign) in &self.externs {
            let (params, result) = (list(&foreign.params), list(foreign.result));
            let effects = foreign.effects.mnemonic();
            writeln!(f, "{id} = {:?}({params}) -> ({result}) {effects}", foreign.symbol)?;
        }
        for (id, bytes) in &self.data {
            let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            writeln!(f, "{id} = {digits:?}")?;
        }
        for (id, region) in &self.regions {
            writeln!(f, "{id} = {:?}{}", region.name, word_if(region.presence_flag, " flag"))?;
        }
        for (id, record) in &self.records {
            let (pointers, flags) =
                (word_if(record.has_pointers, " pointers"), list(&record.flags));
            let (name, tag, size) = (&record.name, record.tag, record.size);
            writeln!(f, "{id} = {name:?} tag {tag} size {size}{pointers} flags({flags})")?;
        }
        for (id, failure) in &self.failures {
            writeln!(f, "{id} = {:?} class {}", failure.message, failure.class)?;
        }
        self.functions.keys().try_for_each(|id| write!(f, "\n{}", self.display_function(id)))
    }
}

impl Module {
    pub fn display_function(&self, id: FuncId) -> impl Display {
        let function = &self.functions[id];
        std::fmt::from_fn(move |f| {
            let library = word_if(function.library, " library");
            let fastmath = word_if(function.fastmath, " fastmath");
            let results = list(&function.results);
            writeln!(f, "{id} {:?}{library}{fastmath} -> ({results}) {{", function.name)?;
            for (slot, ty) in &function.slots {
                writeln!(f, "    {slot}: {ty}")?;
            }
            for block in Cfg::new(function).order {
                self.write_block(f, function, block)?;
            }
            writeln!(f, "}}")
        })
    }

    pub(crate) fn write_block(
        &self,
        f: &mut Formatter<'_>,
        function: &Function,
        block: Block,
    ) -> Result {
        let data = &function.blocks[block];
        match data.params.as_slice() {
            [] => writeln!(f, "{block}:")?,
            params => writeln!(f, "{block}({}):", function.typed(params))?,
        }
        for inst in &data.insts {
            let text = function.display_inst(inst).to_string();
            match inst.loc.map(|loc| &self.locations[loc]) {
                Some(at) => {
                    let name = at.function.escape_debug();
                    writeln!(f, "    {text:59} ; {name}:{}", at.position.line())?;
                }
                None => writeln!(f, "    {text}")?,
            }
        }
        writeln!(f, "    {}", data.terminator)
    }
}

impl Function {
    pub fn display_inst(&self, inst: &Inst) -> impl Display {
        std::fmt::from_fn(move |f| match inst.results.as_slice() {
            [] => write!(f, "{}", inst.op),
            results => write!(f, "{} = {}", self.typed(results), inst.op),
        })
    }

    fn typed(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| format!("{value}: {}", self.values[value])))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Unary(op, a) => write!(f, "{} {a}", op.mnemonic()),
            Op::Binary(op, a, b) => write!(f, "{} {a}, {b}", op.mnemonic()),
            Op::Overflowing(op, a, b) => write!(f, "{} {a}, {b}", op.mnemonic()),
            Op::Compare(condition, a, b) => write!(f, "{} {a}, {b}", condition.mnemonic()),
            Op::Cast(cast, a) => write!(f, "{} {a}", cast.mnemonic()),
            Op::Fused(a, b, c) => write!(f, "fma {a}, {b}, {c}"),
            Op::Select(test, a, b) => write!(f, "select {test}, {a}, {b}"),
            Op::Offset(pointer, bytes) => write!(f, "offset {pointer}, {bytes}"),
            Op::Load(address) => write!(f, "load {address}"),
            Op::Store(address, value) => write!(f, "store {address}, {value}"),
            Op::Move { to, from, bytes } => write!(f, "move {to}, {from}, {bytes}"),
            Op::Tag(object) => write!(f, "tag {object}"),
            Op::Statics => write!(f, "statics"),
            Op::New(record) => write!(f, "new {record}"),
            Op::NewBuffer { bytes, has_pointers } => {
                write!(f, "new_buffer {bytes}{}", word_if(*has_pointers, " pointers"))
            }
            Op::StackBuffer { bytes } => write!(f, "stack_buffer {bytes}"),
            Op::ReadSlot(slot) => write!(f, "read {slot}"),
            Op::WriteSlot(slot, value) => write!(f, "write {slot}, {value}"),
            Op::Call(callee, args) => write!(f, "call {callee}({})", list(args)),
            Op::CallExtern(callee, args) => write!(f, "call_extern {callee}({})", list(args)),
            Op::CallPointer(callee, args) => write!(f, "call_pointer {callee}({})", list(args)),
            Op::Check { holds, failure, numbers } => {
                write!(f, "check {holds}, {failure}({})", list(numbers))
            }
            Op::Assume(holds) => write!(f, "assume {holds}"),
            Op::Throw { class, object } => write!(f, "throw {class}, {object}"),
            Op::Rethrow(raised) => write!(f, "rethrow {raised}"),
            Op::LoopHint(hint, counter) => write!(f, "{} {counter}", hint.mnemonic()),
            Op::Cold => write!(f, "cold"),
            Op::Caught => write!(f, "caught"),
            Op::Poll => write!(f, "poll"),
            Op::CheckStack => write!(f, "check_stack"),
            Op::KeepAlive(pointer) => write!(f, "keep_alive {pointer}"),
        }
    }
}

impl Display for Terminator {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Jump(target) => write!(f, "jump {target}"),
            Self::Branch { test, then, otherwise } => {
                write!(f, "branch {test}, {then}, {otherwise}")
            }
            Self::Catch { ok, failed } => write!(f, "catch {ok}, {failed}"),
            Self::Return(values) => write!(f, "return ({})", list(values)),
            Self::Unreachable => write!(f, "unreachable"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self.args.as_slice() {
            [] => write!(f, "{}", self.block),
            args => write!(f, "{}({})", self.block, list(args)),
        }
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}[{}", self.region, self.base)?;
        if !self.is_field() {
            write!(f, " + {} * {}", self.index, self.scale)?;
        }
        if self.offset != 0 {
            write!(f, " + {}", self.offset)?;
        }
        write!(f, "]")
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Operand::Value(value) => write!(f, "{value}"),
            Operand::Int(Type::Bool, truth) => write!(f, "{}", truth != 0),
            Operand::Int(Type::I64, number) => write!(f, "{number}"),
            Operand::Int(ty, number) => write!(f, "{number}:{ty}"),
            Operand::Float(Type::F64, bits) => write!(f, "{:?}", f64::from_bits(bits)),
            Operand::Float(ty, bits) => write!(f, "{:?}:{ty}", f64::from_bits(bits)),
            Operand::Null => write!(f, "null"),
            Operand::Data(data) => write!(f, "{data}"),
            Operand::Undefined(ty) => write!(f, "undefined:{ty}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Type::Bool => write!(f, "bool"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::F32 => write!(f, "f32"),
            Type::F64 => write!(f, "f64"),
            Type::Ptr => write!(f, "ptr"),
        }
    }
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn word_if(present: bool, word: &str) -> &str {
    if present { word } else { "" }
}
