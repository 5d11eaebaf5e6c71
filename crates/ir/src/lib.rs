//! The typed SSA form, shared by every front end.
//!
//! Values are machine scalars. Inference has already taken tuples and unions apart, so a union's
//! guard is a comparison of its tag with a constant, and ordinary constant propagation removes it.
//! Blocks take parameters in place of phis, and functions return any number of values.
//!
//! An instruction that *fails* leaves an exception pending and returns from the function, unless
//! its block ends in [`Terminator::Catch`]. Memory is traced, so failing needs no clean-up.
//!
//! Nothing here knows a source language or LLVM.

mod calls;
mod cfg;
mod dot;
mod function;
mod module;
mod names;
mod op;
mod parse;
mod print;
mod verify;
mod visit;

pub use calls::CallGraph;
pub use cfg::{Cfg, Dominators, Flow, Loop, Loops, doomed_blocks};
pub use function::{Block, BlockData, Function, Inst, Slot, Target, Terminator, Value};
pub use module::{
    DataId, Effects, Extern, ExternId, Failure, FailureId, FuncId, Loc, Location, Module, Record,
    RecordId, Region, RegionInfo,
};
pub use op::{
    Address, BinaryOp, Cast, Condition, LoopHint, Op, Operand, OverflowOp, Type, UnaryOp,
};
pub use parse::parse;
pub use verify::{VerifyError, verify, verify_function};

/// An extern whose symbol is this and a name such as `exp` or `expf` is a function of the vector
/// maths library, which the passes write out in its place.
pub const VECTOR_MATHS_PREFIX: &str = "vector.";
