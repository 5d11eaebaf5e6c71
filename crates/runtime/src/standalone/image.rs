//! What an executable holds besides its code: the objects that exist at entry, and the words for
//! its tracebacks. The build encodes it, and the same version of this crate decodes it.

use std::collections::BTreeMap;

use crate::abi::{Frame, Site};
use crate::{Context, Fallible};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    /// The first is the statics.
    pub blocks: Vec<ImageBlock>,
    pub sites: Vec<Site>,
    /// The source of each line that a site names, by path and number.
    pub lines: BTreeMap<(String, u32), String>,
    /// By the number of the class.
    pub exception_names: Vec<String>,
    /// The handles of the classes that catch Ctrl-C.
    pub interrupt_classes: Vec<i64>,
    pub recursion_limit: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImageBlock {
    pub bytes: Vec<u8>,
    pub pointers: Vec<Pointer>,
    /// Whether it may come to hold any.
    pub has_pointers: bool,
}

/// The word at an offset holds the address of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub at: usize,
    pub block: usize,
}

impl Image {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        bytes
    }

    pub(super) fn decode(mut bytes: &[u8]) -> Self {
        Self::take(&mut bytes)
    }

    pub(super) fn statics_size(&self) -> usize {
        self.blocks[0].bytes.len()
    }

    /// Fills the statics and the heap of a context that has room for [`Self::statics_size`].
    pub(super) fn load(&self, context: &Context) -> Fallible<()> {
        let mut addresses = vec![context.statics()];
        for block in &self.blocks[1..] {
            addresses.push(context.allocate(block.bytes.len(), block.has_pointers)?);
        }
        for (block, &start) in self.blocks.iter().zip(&addresses) {
            // SAFETY: there is room for the bytes, and each pointer lies among them.
            unsafe {
                start.copy_from_nonoverlapping(block.bytes.as_ptr(), block.bytes.len());
                for pointer in &block.pointers {
                    start
                        .add(pointer.at)
                        .cast::<*mut u8>()
                        .write_unaligned(addresses[pointer.block]);
                }
            }
        }
        Ok(())
    }
}

trait Encoded {
    fn put(&self, bytes: &mut Vec<u8>);
    fn take(bytes: &mut &[u8]) -> Self;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Self {
                let (first, rest) = bytes.split_first_chunk().expect("the image is whole");
                *bytes = rest;
                Self::from_le_bytes(*first)
            }
        }
    )*};
}

macro_rules! structures {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Self {
                Self { $($field: Encoded::take(bytes)),* }
            }
        }
    )*};
}

/// Types that travel as another.
macro_rules! converted {
    ($($type:ty as $carrier:ty = $to:expr, $from:expr;)*) => {$(
        impl Encoded for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                let to: fn(Self) -> $carrier = $to;
                to(self.clone()).put(bytes);
            }

            fn take(bytes: &mut &[u8]) -> Self {
                let from: fn($carrier) -> Self = $from;
                from(Encoded::take(bytes))
            }
        }
    )*};
}

numbers!(u8, u32, i64, usize);

structures! {
    Image { blocks, sites, lines, exception_names, interrupt_classes, recursion_limit }
    ImageBlock { bytes, pointers, has_pointers }
    Pointer { at, block }
    Site { failure, frames }
    Frame { path, line, function }
}

converted! {
    bool as u8 = u8::from, |byte| byte != 0;
    String as Vec<u8> = String::into_bytes, |bytes| String::from_utf8_lossy(&bytes).into();
    Option<(u32, String)> as Vec<(u32, String)> = Vec::from_iter, |mut items| items.pop();
    BTreeMap<(String, u32), String> as Vec<((String, u32), String)>
        = Vec::from_iter, BTreeMap::from_iter;
}

impl<T: Encoded> Encoded for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Self {
        (0..usize::take(bytes)).map(|_| T::take(bytes)).collect()
    }
}

impl<A: Encoded, B: Encoded> Encoded for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Self {
        (A::take(bytes), B::take(bytes))
    }
}
