//! Typed code graphs: pure data flow, in which values are nodes and operations are edges with
//! ordered inputs and outputs. The approach follows McMaster University's Coconut project.
//!
//! [`dsl!`] declares a language's operations. [`Graph::build`] then takes ordinary Rust, and
//! records what it does to its nodes:
//!
//! ```
//! use stellate_graph::{Graph, dsl};
//!
//! dsl! {
//!     pub struct Sums;
//!     impl[] Arithmetic for i64 {
//!         fn plus(a, b: i64) -> i64 as Add { a + b } c "$0 + $1";
//!         fn below(a, b: i64) -> bool { a < b } c "$0 < $1";
//!     }
//! }
//!
//! let fits = Graph::<Sums, (i64, i64), bool>::build("fits", |_, (a, b)| (a + b + 1).below(10));
//! assert!(fits.run((3, 4)));
//! ```
//!
//! An operand of the wrong type does not compile:
//!
//! ```compile_fail,E0277
//! # use stellate_graph::{Graph, dsl};
//! # dsl! { pub struct Sums; impl[] Arithmetic for i64 {
//! #     fn plus(a, b: i64) -> i64 as Add { a + b } c "$0 + $1";
//! #     fn below(a, b: i64) -> bool { a < b } c "$0 < $1"; } }
//! Graph::<Sums, i64, i64>::build("mixed", |_, a| a + a.below(10));
//! ```
//!
//! Nor does the wrong number of operands:
//!
//! ```compile_fail,E0308
//! # use stellate_graph::{Graph, dsl};
//! # dsl! { pub struct Sums; impl[] Arithmetic for i64 {
//! #     fn plus(a, b: i64) -> i64 as Add { a + b } c "$0 + $1"; } }
//! let sum = Graph::<Sums, (i64, i64), i64>::build("sum", |_, (a, b)| a + b);
//! Graph::<Sums, i64, i64>::build("too many", |g, a| g.splice(&sum, (a, a, a)));
//! ```
//!
//! Nor does a node of another graph:
//!
//! ```compile_fail
//! # use stellate_graph::{Graph, dsl};
//! # dsl! { pub struct Sums; impl[] Arithmetic for i64 {
//! #     fn plus(a, b: i64) -> i64 as Add { a + b } c "$0 + $1"; } }
//! Graph::<Sums, i64, i64>::build("outer", |_, a| {
//!     Graph::<Sums, i64, i64>::build("inner", |_, b| a + b);
//!     a
//! });
//! ```

mod builder;
mod bundle;
mod c;
mod datum;
mod dot;
mod dsl;
mod hypergraph;
mod interpret;
mod ir;
pub mod operators;
mod pipeline;
mod schedule;

pub use builder::{Builder, Graph, Node, Operand};
pub use bundle::Bundle;
pub use datum::{Datum, Lane, Type, Value};
pub use hypergraph::{Edge, Hypergraph, Label, NodeId, Operation};
pub use interpret::Trace;
pub use ir::{Emitter, Lowering};
pub use pipeline::{Issue, Loop};
pub use schedule::{Machine, Port, Schedule, ScheduleError, Step, Task, Timing};
