//! The crossing of one run of an ensemble, which leaves the interpreter's objects as they were.
//!
//! Copying in already gives a run its own objects and variables, so it is enough not to copy back.
//! The rest is for what an ordinary call shares: random generators are swapped for the run's own,
//! and arrays that may be written are moved to the heap. An original that leaves again, say in the
//! result, is first replaced by a copy, which then takes the changes.

use std::ops::Range;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PySet};
use rustc_hash::FxHashSet;
use stellate_ir::RecordId;

use super::Crossing;
use super::body::Body;
use super::memory::Memory;
use crate::ensemble::written_arrays::WrittenArrays;
use crate::live::access::{Object, address_of};
use crate::live::arrays::Array;
use crate::live::kinds::Storage;
use crate::plan::{Shape, Slot};

/// A moved array keeps its place within this many bytes, and so its alignment.
const ALIGNMENT: usize = 16;

pub struct Privacy<'py> {
    /// The run's `_ensemble.copies.Copies`.
    copies: Object<'py>,
    /// How many pairs were copied in at entry.
    entered: usize,
    /// The addresses of the objects among them that may be handed out as they are.
    released: FxHashSet<usize>,
    /// The interpreter's memory that has been moved, and where to.
    moved: Vec<(Range<usize>, Memory)>,
    has_copied: bool,
}

impl<'py> Privacy<'py> {
    pub fn new(copies: Object<'py>) -> Self {
        let released = FxHashSet::default();
        Self { copies, entered: 0, released, moved: Vec::new(), has_copied: false }
    }

    /// Fails if the run is no longer wanted.
    pub fn poll(&self) -> PyResult<()> {
        self.copies.call_method0(intern!(self.copies.py(), "poll")).map(drop)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Memory> {
        self.moved.iter().map(|&(_, block)| block)
    }
}

impl<'py> Crossing<'_, 'py> {
    /// The run's own random generator in place of this one. Other objects have no substitute.
    pub(super) fn substitute(
        &mut self,
        records: &[RecordId],
        object: &Object<'py>,
    ) -> PyResult<Option<Object<'py>>> {
        let Some(privacy) = &mut self.privacy else { return Ok(None) };
        let has_hidden_state = |&record: &RecordId| {
            use Shape::{Adapted, Instance};
            let shape = &self.plan.records[record].shape;
            matches!(shape, Adapted { .. } | Instance { storage: Storage::Random, .. })
        };
        if !records.iter().any(has_hidden_state) {
            return Ok(None);
        }
        let own = privacy.copies.call_method1(intern!(self.py, "substitute"), (object,))?;
        let own = Some(own).filter(|own| !own.is_none());
        privacy.released.extend(own.iter().map(address_of));
        Ok(own)
    }

    /// Ends the entry of a private run by moving the arrays that it may write to.
    pub fn move_arrays(&mut self, written: &WrittenArrays) -> PyResult<()> {
        let mut moved = Vec::new();
        for (span, members) in self.groups_to_move(written) {
            let slack = span.start % ALIGNMENT;
            let owner = self.allocate(slack + span.len(), false)?;
            let copy = owner.element(slack, 1);
            // SAFETY: overlapping arrays lie in one allocation, so all of the span is theirs.
            copy.copy_from(unsafe { Memory::new(span.start as *mut u8) }, span.len());
            for position in members {
                let pair = &self.pairs[position];
                let body =
                    Body::new(self.py, self.plan, &self.plan.records[pair.record], pair.memory);
                // SAFETY: only arrays are grouped.
                let data = unsafe { Array::new(&pair.object) }.data() as usize;
                body.adopt_elements(copy.element(data - span.start, 1), owner);
            }
            moved.push((span, copy));
        }
        if let Some(privacy) = &mut self.privacy {
            (privacy.entered, privacy.moved) = (self.pairs.len(), moved);
        }
        Ok(())
    }

    /// The spans that overlapping arrays cover, with their pairs, where one may be written.
    fn groups_to_move(&mut self, written: &WrittenArrays) -> Vec<(Range<usize>, Vec<usize>)> {
        let targets = self.written_pairs(written);
        if targets.is_empty() {
            return Vec::new();
        }
        let mut spans = Vec::new();
        for (position, pair) in self.pairs.iter().enumerate() {
            if let Shape::Array { .. } = self.plan.records[pair.record].shape {
                // SAFETY: the object has the record's shape.
                let array = unsafe { Array::new(&pair.object) };
                let is_written = array.is_writable() && targets.contains(&position);
                spans.extend(array.span().map(|span| (span, position, is_written)));
            }
        }
        spans.sort_by_key(|(span, ..)| span.start);
        let mut groups: Vec<(Range<usize>, Vec<usize>, bool)> = Vec::new();
        for (span, position, is_written) in spans {
            match groups.last_mut() {
                Some((all, members, any_is_written)) if span.start < all.end => {
                    all.end = all.end.max(span.end);
                    members.push(position);
                    *any_is_written |= is_written;
                }
                _ => groups.push((span, vec![position], is_written)),
            }
        }
        groups
            .into_iter()
            .filter(|group| group.2)
            .map(|(span, members, _)| (span, members))
            .collect()
    }

    /// A union may hold something else at the offset of an array. That matches no array's pair.
    fn written_pairs(&mut self, written: &WrittenArrays) -> FxHashSet<usize> {
        let mut headers = Vec::new();
        let mut follow = |holder: Memory, offsets: &[u32]| {
            headers.extend(offsets.iter().map(|&at| holder.follow(at)));
        };
        follow(self.statics, &written.in_statics);
        for pair in self.pairs.iter() {
            follow(pair.memory, &written.in_records[pair.record]);
            for field in &self.plan.records[pair.record].fields {
                field.value.slot.walk(&mut |slot| {
                    if let Slot::Buffer { at, layout } = *slot
                        && !written.in_buffers[layout].is_empty()
                        && let start = pair.memory.follow(at)
                        && let Some(block) = self.context.block_of(start.address())
                    {
                        let stride = self.plan.buffers[layout].stride;
                        let bytes = block.start as usize + block.size - start.address() as usize;
                        for index in 0..bytes / stride {
                            follow(start.element(index, stride), &written.in_buffers[layout]);
                        }
                    }
                });
            }
        }
        headers.into_iter().filter_map(|header| self.pairs.of_memory(header)).collect()
    }

    /// Whether the pair's object is one that this run must neither change nor hand out.
    pub(super) fn is_original(&self, position: usize) -> bool {
        self.privacy.as_ref().is_some_and(|privacy| {
            position < privacy.entered
                && !privacy.released.contains(&address_of(&self.pairs[position].object))
        })
    }

    /// Puts copies in the place of an original and of those that it reaches, as far as they lead to
    /// something that the run may have changed.
    pub(super) fn release(&mut self, position: usize) -> PyResult<()> {
        let Some(privacy) = &mut self.privacy else { return Ok(()) };
        let (py, copies) = (self.py, privacy.copies.clone());
        if !std::mem::replace(&mut privacy.has_copied, true) {
            copies.call_method1(intern!(py, "note_changes"), self.changes()?)?;
        }
        let root = self.pairs[position].object.clone();
        let made = copies.call_method1(intern!(py, "copy_from"), (&root,))?;
        let made: Vec<(Object<'py>, Object<'py>)> = made.extract()?;
        let replaced: Vec<_> = made
            .into_iter()
            .filter_map(|(original, copy)| Some((self.pairs.of_object(&original)?, copy)))
            .collect();
        let mut released = vec![address_of(&root)];
        for (position, copy) in replaced {
            released.push(address_of(&copy));
            self.pairs.replace_object(position, copy);
            self.queue(position);
        }
        let pair = &self.pairs[position];
        let record = &self.plan.records[pair.record];
        if record.mutable && pair.object.is(&root) {
            let problem =
                format!("a run changes a `{}` and returns it, which cannot be copied", record.name);
            return Err(PyTypeError::new_err(problem));
        }
        self.privacy.iter_mut().for_each(|privacy| privacy.released.extend(&released));
        Ok(())
    }

    /// The addresses of the originals and of those that may have changed, and the moved memory as
    /// pairs of its old address and an array of its bytes.
    fn changes(&mut self) -> PyResult<(Bound<'py, PySet>, Bound<'py, PySet>, Bound<'py, PyList>)> {
        let (entered, changed) = (PySet::empty(self.py)?, PySet::empty(self.py)?);
        for (_, pair) in self.pairs.iter().enumerate().filter(|&(at, _)| self.is_original(at)) {
            entered.add(address_of(&pair.object))?;
            if self.plan.records[pair.record].mutable {
                changed.add(address_of(&pair.object))?;
            }
        }
        let moved = PyList::empty(self.py);
        for (span, copy) in self.privacy.as_ref().map(|it| it.moved.clone()).unwrap_or_default() {
            moved.append((span.start, self.lend_bytes(copy, span.len())?))?;
        }
        Ok((entered, changed, moved))
    }
}
