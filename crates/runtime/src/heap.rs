//! The heap.
pub struct Block { pub start: *mut u8, pub size: usize }
pub struct Lease;
