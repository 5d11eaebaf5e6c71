//! Functions, blocks and control flow.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::{Loc, Op, Operand, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A mutable local. Passes use slots while they restructure code, then rebuild SSA from them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

/// The first block is the entry: it has no predecessor, and its parameters are the function's.
/// Blocks that cannot be reached mean nothing. The graph may be irreducible.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    /// The source name; specialisations share it.
    pub name: String,
    pub results: Vec<Type>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Type>,
    pub slots: PrimaryMap<Slot, Type>,
    /// It comes from the prelude, whose many thin layers are meant to be inlined.
    pub library: bool,
    /// Its floating-point operations may be contracted and reassociated.
    pub fastmath: bool,
    /// The values from this one on are exempt from `fastmath`: they depend on their order.
    pub strict_from: Option<Value>,
    /// How many iterations of the loop around each of these blocks should run side by side.
    pub interleaving: Vec<(Block, u32)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub results: SmallVec<[Value; 2]>,
    pub op: Op,
    pub loc: Option<Loc>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub block: Block,
    pub args: Vec<Operand>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(Target),
    Branch {
        test: Operand,
        then: Target,
        otherwise: Target,
    },
    /// Ends a block of at most one instruction, and goes to `failed` if that fails. The
    /// instruction's results exist only on the way to `ok`.
    Catch {
        ok: Target,
        failed: Target,
    },
    Return(Vec<Operand>),
    #[default]
    Unreachable,
}

impl Target {
    pub fn plain(block: Block) -> Self {
        Self { block, args: Vec::new() }
    }
}

impl Function {
    pub fn type_of(&self, operand: Operand) -> Type {
        operand.type_in(&self.values)
    }
}
