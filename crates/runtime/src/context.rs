//! The state of one call.
use crate::abi::{Entry, Site};
use crate::{Block, Exception, Fallible, Host, Lease, Pending};
#[derive(Clone, Copy)]
pub struct Program<'a> { pub entry: Entry, pub sites: &'a [Site], pub recursion_limit: usize, pub interruptible: bool }
pub struct Context(());
impl Context {
    pub fn with<R>(_statics_size: usize, body: impl FnOnce(&Context) -> R) -> R { body(&Context(())) }
    pub fn statics(&self) -> *mut u8 { unimplemented!() }
    pub fn allocate(&self, _bytes: usize, _has_pointers: bool) -> Fallible<*mut u8> { unimplemented!() }
    pub fn out_of_memory(&self) -> Pending { Pending(()) }
    pub fn add_root(&self, _address: *mut u8) {}
    pub fn block_of(&self, _address: *const u8) -> Option<Block> { None }
    pub fn lease(&self, _address: *const u8) -> Option<Lease> { None }
    pub unsafe fn run<'a>(&self, _program: Program<'a>, _host: &dyn Host) -> Result<(), Exception<'a>> { Ok(()) }
}
