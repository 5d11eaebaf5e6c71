//! Exceptions in flight.
use crate::abi::Frame;
use crate::HostException;
#[derive(Debug)]
pub struct Pending(pub(crate) ());
pub type Fallible<T> = Result<T, Pending>;
pub struct Exception<'a> {
    pub class: u32,
    pub object: *mut u8,
    pub host_exception: Option<HostException>,
    pub message: String,
    pub frames: Vec<&'a Frame>,
}
