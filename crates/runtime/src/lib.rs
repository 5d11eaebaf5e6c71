//! What compiled programs call while they run.

pub mod abi;
pub mod natives;
