//! Which real object is which compiled one.

use pyo3::PyResult;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stellate_ir::RecordId;

use super::memory::Memory;
use crate::errors::internal_error;
use crate::live::access::{Object, address_of};

/// So few entries are searched one by one, which spares a small call the tables.
const FEW: usize = 8;

pub struct Pair<'py> {
    pub object: Object<'py>,
    pub memory: Memory,
    pub record: RecordId,
    /// A copy of the memory as of the last time that the two agreed, if the record is mutable.
    pub before: Memory,
    /// The last copy-out that reached it.
    pub visit: u32,
    /// That copy-out has yet to write it.
    pub is_queued: bool,
    pub made_inside: bool,
    /// Only one list refers to the object, so copying in cannot meet it again.
    pub is_sole: bool,
    /// The object exists, and has yet to get its fields.
    pub is_blank: bool,
}

/// A table that catches up with new entries when it is next used.
#[derive(Default)]
struct Index {
    positions: FxHashMap<usize, u32>,
    covered: usize,
}

impl Index {
    #[inline]
    fn find<T>(
        &mut self,
        entries: &[T],
        key: usize,
        key_of: impl Fn(&T) -> usize,
    ) -> Option<usize> {
        if entries.len() <= FEW {
            return entries.iter().position(|entry| key_of(entry) == key);
        }
        for (position, entry) in entries.iter().enumerate().skip(self.covered) {
            self.positions.insert(key_of(entry), position as u32);
        }
        self.covered = entries.len();
        self.positions.get(&key).map(|&position| position as usize)
    }

    fn forget_from<T>(&mut self, entries: &[T], start: usize, key_of: impl Fn(&T) -> usize) {
        for entry in entries.get(start..self.covered).unwrap_or_default() {
            self.positions.remove(&key_of(entry));
        }
        self.covered = self.covered.min(start);
    }
}

#[derive(Default)]
pub struct Pairs<'py> {
    all: SmallVec<[Pair<'py>; 4]>,
    by_object: Index,
    by_memory: Index,
}

/// Sole objects share one useless key, which keeps the table within the processor's cache.
fn object_key(pair: &Pair<'_>) -> usize {
    if pair.is_sole { 0 } else { address_of(&pair.object) }
}

fn memory_key(pair: &Pair<'_>) -> usize {
    pair.memory.address() as usize
}

impl<'py> Pairs<'py> {
    pub fn add(
        &mut self,
        object: Object<'py>,
        memory: Memory,
        record: RecordId,
        made_inside: bool,
    ) -> usize {
        let (before, is_blank) = (Memory::NULL, made_inside);
        self.all.push(Pair {
            object,
            memory,
            record,
            before,
            visit: 0,
            is_sole: false,
            is_queued: false,
            made_inside,
            is_blank,
        });
        self.all.len() - 1
    }

    pub fn of_object(&mut self, object: &Object<'py>) -> Option<usize> {
        self.by_object.find(&self.all, address_of(object), object_key)
    }

    pub fn of_memory(&mut self, memory: Memory) -> Option<usize> {
        self.by_memory.find(&self.all, memory.address() as usize, memory_key)
    }

    pub fn replace_object(&mut self, position: usize, object: Object<'py>) {
        if self.by_object.positions.remove(&object_key(&self.all[position])).is_some() {
            self.by_object.positions.insert(address_of(&object), position as u32);
        }
        self.all[position].object = object;
    }

    /// Prepares for the interpreter making new references to any object.
    pub fn forget_which_are_sole(&mut self) {
        self.all.iter_mut().for_each(|pair| pair.is_sole = false);
        self.by_object = Index::default();
    }

    /// Takes away the pairs from this position on.
    pub fn split_off(&mut self, start: usize) -> Vec<Pair<'py>> {
        self.by_object.forget_from(&self.all, start, object_key);
        self.by_memory.forget_from(&self.all, start, memory_key);
        self.all.drain(start..).collect()
    }

    /// Drops the pairs from `start` on that fail the test, each before the next is tested.
    pub fn retain_from(&mut self, start: usize, keep: impl Fn(&Pair<'py>) -> bool) {
        if let Some(skipped) = self.all[start..].iter().position(|pair| !keep(pair)) {
            let rest = self.split_off(start + skipped);
            self.all.extend(rest.into_iter().filter(keep));
        }
    }
}

impl<'py> std::ops::Deref for Pairs<'py> {
    type Target = [Pair<'py>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl std::ops::DerefMut for Pairs<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all
    }
}

/// What compiled code holds by number: foreign values, and arrays whose memory it views.
#[derive(Default)]
pub struct Numbered<'py> {
    all: SmallVec<[Object<'py>; 4]>,
    index: Index,
}

impl<'py> Numbered<'py> {
    pub fn contains(&mut self, object: &Object<'py>) -> bool {
        self.index.find(&self.all, address_of(object), address_of).is_some()
    }

    pub fn number_of(&mut self, object: &Object<'py>) -> i64 {
        let known = self.index.find(&self.all, address_of(object), address_of);
        known.unwrap_or_else(|| {
            self.all.push(object.clone());
            self.all.len() - 1
        }) as i64
    }

    pub fn object(&self, number: i64) -> PyResult<Object<'py>> {
        let object = usize::try_from(number).ok().and_then(|number| self.all.get(number));
        object.cloned().ok_or_else(|| internal_error(format!("no object has the number {number}")))
    }
}
