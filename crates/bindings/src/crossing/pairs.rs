//! Which real object is which compiled one.

use rustc_hash::FxHashMap;
use stellate_ir::RecordId;

use super::memory::Memory;
use crate::live::access::{Object, address_of};

/// So few pairs are searched one by one, which spares a small call the tables.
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
    /// The object exists, and has yet to get its fields.
    pub is_blank: bool,
}

/// A table that catches up with new pairs when it is next used.
#[derive(Default)]
struct Index {
    positions: FxHashMap<usize, u32>,
    covered: usize,
}

impl Index {
    fn find(
        &mut self,
        pairs: &[Pair<'_>],
        key: usize,
        key_of: impl Fn(&Pair<'_>) -> usize,
    ) -> Option<usize> {
        if pairs.len() <= FEW {
            return pairs.iter().position(|pair| key_of(pair) == key);
        }
        for (position, pair) in pairs.iter().enumerate().skip(self.covered) {
            self.positions.insert(key_of(pair), position as u32);
        }
        self.covered = pairs.len();
        self.positions.get(&key).map(|&position| position as usize)
    }

    fn forget_from(
        &mut self,
        pairs: &[Pair<'_>],
        start: usize,
        key_of: impl Fn(&Pair<'_>) -> usize,
    ) {
        for pair in pairs.get(start..self.covered).unwrap_or_default() {
            self.positions.remove(&key_of(pair));
        }
        self.covered = self.covered.min(start);
    }
}

#[derive(Default)]
pub struct Pairs<'py> {
    all: Vec<Pair<'py>>,
    by_object: Index,
    by_memory: Index,
}

fn object_key(pair: &Pair<'_>) -> usize {
    address_of(&pair.object)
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

    /// Takes away the pairs from this position on.
    pub fn split_off(&mut self, start: usize) -> Vec<Pair<'py>> {
        self.by_object.forget_from(&self.all, start, object_key);
        self.by_memory.forget_from(&self.all, start, memory_key);
        self.all.split_off(start)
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
