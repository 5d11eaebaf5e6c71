//! What the runs of an ensemble need besides a private crossing.

pub mod seeds;
pub mod set_layouts;
pub mod written_arrays;
