//! A small typed builder for the body of one function. Blocks take parameters, which it turns
//! into phis.

use std::collections::BTreeSet;
use std::fmt::{self, Arguments, Display, Write};

use stellate_ir::Type;

use crate::syntax::{Atom, Results, Ty, Val, commas};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(usize);

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%b{}", self.0)
    }
}

/// Which way a branch is expected to go. The weights are metadata that the module defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Odds {
    Unknown,
    Likely,
    Unlikely,
    /// As for a check, which fails at most once.
    Certain,
    Never,
}

impl Odds {
    /// The number of nodes in `METADATA`.
    pub const COUNT: usize = 4;
    pub const METADATA: &str = "\
        !0 = !{!\"branch_weights\", i32 1000, i32 1}\n\
        !1 = !{!\"branch_weights\", i32 1, i32 1000}\n\
        !2 = !{!\"branch_weights\", i32 1000000, i32 1}\n\
        !3 = !{!\"branch_weights\", i32 1, i32 1000000}\n";

    fn suffix(self) -> &'static str {
        match self {
            Odds::Unknown => "",
            Odds::Likely => ", !prof !0",
            Odds::Unlikely => ", !prof !1",
            Odds::Certain => ", !prof !2",
            Odds::Never => ", !prof !3",
        }
    }
}

/// A block, and the arguments for its parameters.
pub type Edge<'a> = (Label, &'a [Val]);

#[derive(Default)]
struct BasicBlock {
    params: Vec<Val>,
    incoming: Vec<(Label, Vec<Val>)>,
    text: String,
}

pub struct Builder {
    blocks: Vec<BasicBlock>,
    current: Label,
    registers: u32,
    allocas: String,
    /// The declarations that the body needs.
    pub declarations: BTreeSet<String>,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            blocks: vec![BasicBlock::default()],
            current: Label(0),
            registers: 0,
            allocas: String::new(),
            declarations: BTreeSet::new(),
        }
    }

    pub fn register(&mut self, ty: Type) -> Val {
        self.registers += 1;
        Val { ty, atom: Atom::Register(self.registers) }
    }

    pub fn block(&mut self, types: &[Type]) -> Label {
        let params = types.iter().map(|&ty| self.register(ty)).collect();
        self.blocks.push(BasicBlock { params, ..BasicBlock::default() });
        Label(self.blocks.len() - 1)
    }

    /// Goes on writing in another block, and returns its parameters.
    pub fn enter(&mut self, label: Label) -> Vec<Val> {
        self.current = label;
        self.blocks[label.0].params.clone()
    }

    pub fn statement(&mut self, text: Arguments<'_>) {
        put(&mut self.blocks[self.current.0].text, format_args!("  {text}\n"));
    }

    /// Attaches metadata to the last instruction.
    pub fn annotate(&mut self, metadata: Arguments<'_>) {
        let text = &mut self.blocks[self.current.0].text;
        text.pop();
        put(text, format_args!(", {metadata}\n"));
    }

    pub fn value(&mut self, ty: Type, text: Arguments<'_>) -> Val {
        let result = self.register(ty);
        self.statement(format_args!("{} = {text}", result.atom));
        result
    }

    /// An instruction that gives nothing, one value, or a structure that is taken apart.
    pub fn values(&mut self, types: &[Type], text: Arguments<'_>) -> Vec<Val> {
        match types {
            [] => {
                self.statement(text);
                Vec::new()
            }
            [only] => vec![self.value(*only, text)],
            _ => {
                let (ty, whole) = (Results(types), self.value(Type::Ptr, text).atom);
                let part = |(index, &part)| {
                    self.value(part, format_args!("extractvalue {ty} {whole}, {index}"))
                };
                types.iter().enumerate().map(part).collect()
            }
        }
    }

    pub fn binary(&mut self, name: &str, left: Val, right: Val) -> Val {
        self.value(left.ty, format_args!("{name} {left}, {}", right.atom))
    }

    pub fn compare(&mut self, name: &str, left: Val, right: Val) -> Val {
        self.value(Type::Bool, format_args!("{name} {left}, {}", right.atom))
    }

    pub fn cast(&mut self, name: &str, from: Val, to: Type) -> Val {
        self.value(to, format_args!("{name} {from} to {}", Ty(to)))
    }

    pub fn select(&mut self, test: Val, then: Val, otherwise: Val) -> Val {
        self.value(then.ty, format_args!("select {test}, {then}, {otherwise}"))
    }

    /// A pointer moved within its allocation.
    pub fn field(&mut self, base: Val, offset: i64) -> Val {
        match offset {
            0 => base,
            _ => self
                .value(Type::Ptr, format_args!("getelementptr inbounds i8, {base}, i64 {offset}")),
        }
    }

    pub fn alloca(&mut self, bytes: u32) -> Val {
        let result = self.register(Type::Ptr);
        put(
            &mut self.allocas,
            format_args!("  {} = alloca [{bytes} x i8], align 16\n", result.atom),
        );
        result
    }

    pub fn intrinsic(&mut self, name: &str, results: &[Type], args: &[Val]) -> Vec<Val> {
        let (ty, params) = (Results(results), commas(args.iter().map(|arg| Ty(arg.ty))));
        self.declarations.insert(format!("declare {ty} @llvm.{name}({params})"));
        self.values(results, format_args!("call {ty} @llvm.{name}({})", commas(args)))
    }

    pub fn jump(&mut self, edge: Edge<'_>) {
        self.connect(edge);
        self.statement(format_args!("br label {}", edge.0));
    }

    pub fn branch(&mut self, test: Val, then: Edge<'_>, otherwise: Edge<'_>, odds: Odds) {
        if then.0 == otherwise.0 {
            // A phi cannot tell two edges from one block apart.
            let pairs = then.1.iter().zip(otherwise.1);
            let args: Vec<_> = pairs.map(|(&yes, &no)| self.select(test, yes, no)).collect();
            return self.jump((then.0, &args));
        }
        self.connect(then);
        self.connect(otherwise);
        let weights = odds.suffix();
        self.statement(format_args!("br {test}, label {}, label {}{weights}", then.0, otherwise.0));
    }

    /// The value from one of two pieces of code, as `test` decides.
    pub fn choose(
        &mut self,
        (test, odds): (Val, Odds),
        ty: Type,
        then: impl FnOnce(&mut Self) -> Val,
        otherwise: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let (yes, no, join) = (self.block(&[]), self.block(&[]), self.block(&[ty]));
        self.branch(test, (yes, &[]), (no, &[]), odds);
        self.enter(yes);
        let value = then(self);
        self.jump((join, &[value]));
        self.enter(no);
        let value = otherwise(self);
        self.jump((join, &[value]));
        self.enter(join)[0]
    }

    pub fn ret(&mut self, values: &[Val]) {
        match values {
            [] => self.statement(format_args!("ret void")),
            [only] => self.statement(format_args!("ret {only}")),
            _ => {
                let types: Vec<_> = values.iter().map(|value| value.ty).collect();
                let (ty, mut whole) = (Results(&types), "poison".to_owned());
                for (index, value) in values.iter().enumerate() {
                    let text = format_args!("insertvalue {ty} {whole}, {value}, {index}");
                    whole = self.value(Type::Ptr, text).atom.to_string();
                }
                self.statement(format_args!("ret {ty} {whole}"));
            }
        }
    }

    fn connect(&mut self, (label, args): Edge<'_>) {
        self.blocks[label.0].incoming.push((self.current, args.to_vec()));
    }

    pub fn write_body(&self, out: &mut String) {
        for (index, block) in self.blocks.iter().enumerate() {
            if block.text.is_empty() {
                continue;
            }
            put(out, format_args!("b{index}:\n{}", if index == 0 { &self.allocas } else { "" }));
            for (at, param) in block.params.iter().enumerate() {
                let entries = commas(block.incoming.iter().map(|(from, args)| {
                    fmt::from_fn(move |f| write!(f, "[{}, {from}]", args[at].atom))
                }));
                put(out, format_args!("  {} = phi {} {entries}\n", param.atom, Ty(param.ty)));
            }
            out.push_str(&block.text);
        }
    }
}

pub fn put(out: &mut String, text: Arguments<'_>) {
    out.write_fmt(text).expect("writing to a string cannot fail");
}
