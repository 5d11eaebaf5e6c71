//! The memory behind arrays. The interpreter's is shared as it is; compiled code's is lent out.

use std::cell::UnsafeCell;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rustc_hash::FxHashMap;
use stellate_runtime::Lease;

use super::Crossing;
use super::body::Body;
use super::memory::Memory;
use crate::errors::internal_error;
use crate::live::access::{self, Object, address_of};
use crate::live::arrays::{Array, View, new_array};
use crate::live::forms;
use crate::live::kinds::{Kind, Storage};
use crate::live::parts::Private;
use crate::plan::{Header, Home, Slot};

/// The origin of an array whose memory is compiled code's own.
const NO_ORIGIN: i64 = -1;

/// The base of the arrays that view one block of compiled code's memory.
#[pyclass(frozen, module = "stellate._core")]
pub struct ArrayMemory {
    _storage: BlockStorage,
}

enum BlockStorage {
    Leased {
        _lease: Lease,
    },
    /// Small blocks share their pages with others, so the interpreter gets a copy.
    Copied {
        _words: Box<[UnsafeCell<u128>]>,
    },
}

// SAFETY: the storage is never touched through this object, which only frees it.
unsafe impl Sync for BlockStorage {}

struct Export<'py> {
    base: Object<'py>,
    block: Memory,
    size: usize,
    /// Where the interpreter sees the block.
    outside: Memory,
}

/// The blocks that arrays of the interpreter view.
#[derive(Default)]
pub struct Exports<'py> {
    all: Vec<Export<'py>>,
    by_block: FxHashMap<usize, usize>,
    /// The copies of the elements of a host call's fresh arrays, by the address of the array.
    pub adopted: Vec<(usize, Memory)>,
}

impl<'py> Exports<'py> {
    pub fn blocks(&self) -> impl Iterator<Item = Memory> {
        self.all.iter().map(|export| export.block)
    }

    fn copies(&self) -> impl Iterator<Item = &Export<'py>> {
        self.all.iter().filter(|export| export.block != export.outside)
    }

    /// Lets the interpreter see what compiled code has written.
    pub fn publish(&self) {
        self.copies().for_each(|export| export.outside.copy_from(export.block, export.size));
    }

    /// Lets compiled code see what the interpreter has written.
    pub fn collect(&self) {
        self.copies().for_each(|export| export.block.copy_from(export.outside, export.size));
    }

    /// Forgets the blocks that the interpreter no longer views.
    pub fn prune(&mut self) {
        let count = self.all.len();
        self.all.retain(|export| access::is_shared(&export.base));
        if self.all.len() < count {
            let blocks = self.blocks().map(|block| block.address() as usize);
            self.by_block = blocks.zip(0..).collect();
        }
    }

    fn viewed_by(&self, array: Array<'_, 'py>) -> Option<&Export<'py>> {
        let owner = self.all.first().and_then(|_| array.memory_owner())?;
        self.all.iter().find(|export| export.base.is(&owner))
    }
}

impl<'a, 'py> Crossing<'a, 'py> {
    /// Copies the arrays that only this result holds onto the collected heap. Sharing them would
    /// keep each alive until the end of the call, however many a loop asks for.
    pub(super) fn adopt_fresh_arrays(&mut self, result: &Object<'py>) -> PyResult<()> {
        if access::is_shared(result) {
            return Ok(());
        } else if let Ok(items) = result.cast_exact::<PyTuple>() {
            return items.iter_borrowed().try_for_each(|item| self.adopt_fresh_arrays(&item));
        }
        let Kind::Stored(Storage::Array) = Kind::of(result)? else { return Ok(()) };
        // SAFETY: only `numpy.ndarray` has this storage.
        let array = unsafe { Array::new(result) };
        let number = array.scalar_class().map_or(Ok(None), |class| forms::number_of(&class))?;
        if let Some(bytes) = number.and_then(|number| array.own_bytes(number)) {
            // SAFETY: the array owns that many bytes at its data, and they are only copied.
            let copy = self.duplicate(unsafe { Memory::new(array.data()) }, bytes, false)?;
            self.exports.adopted.push((address_of(result), copy));
        }
        Ok(())
    }

    pub(super) fn fill_array(&mut self, header: &Header, to: Memory, array: Array<'_, 'py>) {
        let (data, owner, origin) = self.memory_of(array);
        to.write(header.data, data);
        to.write(header.owner, owner);
        to.write(header.origin, origin);
        to.write(header.writable, array.is_writable());
        for (axis, &(length_at, stride_at)) in header.axes.iter().enumerate() {
            to.write(length_at, array.shape()[axis]);
            to.write(stride_at, array.strides()[axis]);
        }
    }

    /// Whether the array's header is as compiled in.
    pub(super) fn agrees(
        &mut self,
        array: Array<'_, 'py>,
        known: &[(Private, usize, i64)],
    ) -> bool {
        known.iter().all(|&(field, index, value)| match field {
            Private::Shape | Private::Strides => {
                let words = if field == Private::Shape { array.shape() } else { array.strides() };
                let agrees = words[index] as i64 == value;
                self.misfit.has_other_size |= !agrees;
                agrees
            }
            Private::Writable => i64::from(array.is_writable()) == value,
            Private::Origin => self.memory_of(array).2 == value,
            _ => false,
        })
    }

    /// The array's data, owner and origin, as compiled code is to see them.
    fn memory_of(&mut self, array: Array<'_, 'py>) -> (*mut u8, Memory, i64) {
        let mut adopted = self.exports.adopted.iter();
        if let Some(&(_, copy)) = adopted.find(|(it, _)| *it == address_of(array.object())) {
            return (copy.address(), copy, NO_ORIGIN);
        }
        match self.exports.viewed_by(array) {
            Some(export) => {
                (moved(array.data(), export.outside, export.block), export.block, NO_ORIGIN)
            }
            None => (array.data(), Memory::NULL, self.numbered.number_of(array.object())),
        }
    }

    pub(super) fn create_array(
        &mut self,
        body: Body<'a, 'py>,
        scalar_class: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let (shape, strides) = (body.words(Private::Shape)?, body.words(Private::Strides)?);
        let mut data = body.address(Private::Data)?.address();
        let base = match body.word(Private::Origin)? {
            _ if shape.contains(&0) => {
                data = std::ptr::null_mut();
                None
            }
            NO_ORIGIN => {
                let owner = body.address(Private::Owner)?.address();
                let export = self.export_block(if owner.is_null() { data } else { owner })?;
                data = moved(data, export.block, export.outside);
                Some(export.base.clone())
            }
            origin => Some(self.numbered.object(origin)?),
        };
        let writable = body.word(Private::Writable)? != 0;
        // SAFETY: the base holds the memory that the compiled array views, if that has elements.
        unsafe {
            new_array(
                scalar_class,
                &View { data, shape: &shape, strides: &strides, writable },
                base,
            )
        }
    }

    /// An array of bytes that views compiled code's memory.
    pub(super) fn lend_bytes(&mut self, start: Memory, count: usize) -> PyResult<Object<'py>> {
        let byte = self.py.import("numpy")?.getattr("uint8")?;
        let export = self.export_block(start.address())?;
        let data = moved(start.address(), export.block, export.outside);
        let view = View { data, shape: &[count as isize], strides: &[1], writable: true };
        // SAFETY: the base holds the block, in which the caller has that many bytes.
        unsafe { new_array(&byte, &view, Some(export.base.clone())) }
    }

    fn export_block(&mut self, inside: *mut u8) -> PyResult<&Export<'py>> {
        let Some(block) = self.context.block_of(inside) else {
            return Err(internal_error("an array's memory has no owner".to_owned()));
        };
        let start = block.start as usize;
        if !self.exports.by_block.contains_key(&start) {
            let (storage, outside) = match self.context.lease(inside) {
                Some(lease) => (BlockStorage::Leased { _lease: lease }, block.start),
                None => {
                    let words: Box<[_]> =
                        (0..block.size.div_ceil(16)).map(|_| UnsafeCell::new(0)).collect();
                    let outside = UnsafeCell::raw_get(words.as_ptr()).cast();
                    (BlockStorage::Copied { _words: words }, outside)
                }
            };
            let base = Bound::new(self.py, ArrayMemory { _storage: storage })?.into_any();
            // SAFETY: the block is a root from now on, and the base keeps the other side alive.
            let (inner, outside) = unsafe { (Memory::new(block.start), Memory::new(outside)) };
            if inner != outside {
                outside.copy_from(inner, block.size);
            }
            self.exports.by_block.insert(start, self.exports.all.len());
            self.exports.all.push(Export { base, block: inner, size: block.size, outside });
        }
        Ok(&self.exports.all[self.exports.by_block[&start]])
    }
}

impl Body<'_, '_> {
    /// Makes an array's header view a block of compiled code's own.
    pub(super) fn adopt_elements(self, data: Memory, owner: Memory) {
        for field in &self.record.fields {
            match (field.home, &field.value.slot) {
                (Home::Private(Private::Data), &Slot::Address(at)) => self.memory.write(at, data),
                (Home::Private(Private::Owner), &Slot::Address(at)) => self.memory.write(at, owner),
                (Home::Private(Private::Origin), &Slot::Int(at)) => {
                    self.memory.write(at, NO_ORIGIN)
                }
                _ => {}
            }
        }
    }
}

/// The same place in another copy of a block.
fn moved(address: *mut u8, from: Memory, to: Memory) -> *mut u8 {
    to.address().wrapping_add((address as usize).wrapping_sub(from.address() as usize))
}
