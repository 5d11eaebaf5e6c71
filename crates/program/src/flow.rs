//! Untyped code: a control-flow graph over variables that may be assigned many times.
//!
//! Inference tracks a type for each variable at each point and builds SSA as it goes, so front
//! ends need no SSA construction. A variable that has not been assigned holds the value *unbound*,
//! which is copied, passed and stored like any other; only [`Op::Bound`] rejects it.
//!
//! Whatever has no operation here is a call to the prelude, through [`Op::Library`].

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use stellate_diagnostics::{Diagnostic, SourceFile, Span};

use crate::{Literal, Name};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);
entity_impl!(Var, "x");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// The body of one function. It starts at its first block.
#[derive(Debug)]
pub struct Code {
    pub name: Name,
    pub qualified_name: Name,
    pub file: Arc<SourceFile>,
    /// The whole definition, decorators included.
    pub span: Span,
    pub params: Vec<Param>,
    /// The user's name for each variable; temporaries have none.
    pub vars: PrimaryMap<Var, Option<Name>>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// Prelude only: `int` arithmetic is known to fit a word, so it is never checked or promoted.
    pub machine_ints: bool,
    /// Prelude only: it accepts array expressions that have not been evaluated yet, and a tuple in
    /// place of a list display.
    pub takes_deferred: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: Name,
    pub var: Var,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    PositionalOnly,
    Positional,
    KeywordOnly,
    /// `*args`, received as a tuple.
    Rest,
    /// `**kwargs`, received as a record that can only be forwarded with [`Arg::Keywords`] or taken
    /// apart by the intrinsic `keyword_items`.
    Keywords,
}

#[derive(Debug)]
pub struct BlockData {
    pub statements: Vec<Statement>,
    pub exit: Exit,
    pub exit_span: Span,
    /// Where an exception from a statement or the exit goes, with the variables as they were just
    /// before. The handler starts with [`Op::Caught`], and is reached in no other way.
    pub handler: Option<Block>,
}

#[derive(Debug)]
pub struct Statement {
    pub target: Option<Var>,
    pub op: Op,
    pub span: Span,
}

#[derive(Debug)]
pub enum Op {
    None,
    Unbound,
    Literal(Literal),
    Copy(Var),
    /// The variable's value, if it has one. Otherwise `UnboundLocalError`, or `NameError` for a
    /// variable of an enclosing function. The variable counts as bound from here on.
    Bound {
        var: Var,
        name: Name,
        enclosing: bool,
    },
    /// A prelude item or an intrinsic by its full name: `builtins.list`, `support.iterate`,
    /// `intrinsics.allocate`. No user's global can shadow it.
    Library(Name),
    /// A global of the function's module, or else a builtin.
    Global(Name),
    /// Storing *unbound* deletes the global.
    SetGlobal(Name, Var),
    /// The module of this dotted name; leading dots make it relative.
    Import(Name),
    /// The class in whose body this function, or one around it, was defined.
    EnclosingClass,
    /// A function object that holds `captures` as fields. The default of parameter `p` is the
    /// field `default:p`.
    Closure {
        code: Arc<Code>,
        captures: Vec<(Name, Var)>,
    },
    /// A field of the running function object.
    Capture(Name),
    /// Sets a field of the running function object. Generators keep their frames there.
    SetCapture(Name, Var),
    Attr(Var, Name),
    SetAttr(Var, Name, Var),
    DelAttr(Var, Name),
    Item(Var, Var),
    SetItem(Var, Var, Var),
    DelItem(Var, Var),
    Tuple(Vec<Var>),
    /// A new list, with a type of its own.
    List(Vec<Var>),
    /// A tuple of exactly `count` items from any iterable. The item at `star` is a list of the rest.
    Unpack {
        value: Var,
        count: usize,
        star: Option<usize>,
    },
    Unary(UnaryOp, Var),
    Binary {
        op: BinaryOp,
        left: Var,
        right: Var,
        in_place: bool,
        width: Width,
    },
    Compare(CompareOp, Var, Var),
    Is(Var, Var),
    Contains {
        container: Var,
        item: Var,
    },
    Not(Var),
    Call {
        callee: Var,
        args: Vec<Arg>,
    },
    /// Lets Ctrl-C in. Every cycle of the graph holds one.
    Poll,
    /// The exception in flight, as an opaque token that keeps its traceback.
    Caught,
    /// Whether a token's exception is an instance of a class, or of a tuple of classes.
    Matches {
        token: Var,
        classes: Var,
    },
    /// The exception object of a token that is known to match `classes`, or of any token.
    Exception {
        token: Var,
        classes: Option<Var>,
    },
    /// Refuses the program if inference reaches this point.
    Refuse(Box<Diagnostic>),
}

/// How much room an integer operation gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// The result may be stored, so it must fit.
    Stored,
    /// The result only feeds an expression that `%`, `&` or `>>` reduces, so it is computed
    /// exactly, in as many bits as that takes.
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub enum Arg {
    Positional(Var),
    /// `*values`
    Spread(Var),
    Keyword(Name, Var),
    /// `**values`
    Keywords(Var),
}

#[derive(Debug)]
pub enum Exit {
    Jump(Block),
    /// Tests the truth of any value. Variables are narrowed by what the test reveals.
    Branch {
        test: Var,
        then: Block,
        otherwise: Block,
    },
    Return(Var),
    /// Raises an exception, or an instance of an exception class.
    Raise(Var),
    /// Sends a token from [`Op::Caught`] on its way again.
    Reraise(Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    MatMul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Op {
    pub fn for_each_use(&self, mut visit: impl FnMut(Var)) {
        match self {
            Op::None
            | Op::Unbound
            | Op::Literal(_)
            | Op::Library(_)
            | Op::Global(_)
            | Op::Import(_)
            | Op::EnclosingClass
            | Op::Capture(_)
            | Op::Poll
            | Op::Caught
            | Op::Refuse(_) => {}
            Op::Copy(a)
            | Op::Bound { var: a, .. }
            | Op::SetGlobal(_, a)
            | Op::SetCapture(_, a)
            | Op::Attr(a, _)
            | Op::DelAttr(a, _)
            | Op::Unpack { value: a, .. }
            | Op::Unary(_, a)
            | Op::Not(a) => visit(*a),
            Op::SetAttr(a, _, b)
            | Op::Item(a, b)
            | Op::DelItem(a, b)
            | Op::Binary { left: a, right: b, .. }
            | Op::Compare(_, a, b)
            | Op::Is(a, b)
            | Op::Contains { container: a, item: b }
            | Op::Matches { token: a, classes: b } => [*a, *b].into_iter().for_each(visit),
            Op::SetItem(a, b, c) => [*a, *b, *c].into_iter().for_each(visit),
            Op::Exception { token, classes } => {
                [*token].into_iter().chain(*classes).for_each(visit)
            }
            Op::Tuple(items) | Op::List(items) => items.iter().copied().for_each(visit),
            Op::Closure { captures, .. } => captures.iter().for_each(|&(_, var)| visit(var)),
            Op::Call { callee, args } => {
                visit(*callee);
                args.iter().for_each(|arg| visit(arg.var()));
            }
        }
    }
}

impl Arg {
    pub fn var(self) -> Var {
        let (Arg::Positional(var) | Arg::Spread(var) | Arg::Keyword(_, var) | Arg::Keywords(var)) =
            self;
        var
    }
}

impl Exit {
    pub fn used(&self) -> Option<Var> {
        match *self {
            Exit::Jump(_) => None,
            Exit::Branch { test: var, .. }
            | Exit::Return(var)
            | Exit::Raise(var)
            | Exit::Reraise(var) => Some(var),
        }
    }
}

impl BlockData {
    /// The blocks that may run next, the handler included.
    pub fn successors(&self) -> impl Iterator<Item = Block> + use<> {
        let (first, second) = match self.exit {
            Exit::Jump(target) => (Some(target), None),
            Exit::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Exit::Return(_) | Exit::Raise(_) | Exit::Reraise(_) => (None, None),
        };
        [first, second, self.handler].into_iter().flatten()
    }
}
