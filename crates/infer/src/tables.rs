//! The program-wide tables that instructions refer to.

use std::hash::Hash;

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use stellate_ir::{DataId, Extern, ExternId, Failure, FailureId};
use stellate_program::Name;
use stellate_program::world::Handle;
use stellate_runtime::abi;

use crate::boundary::Reach;
use crate::instances::InstanceId;
use crate::program::Program;
use crate::types::Ty;

#[derive(Default)]
pub struct Tables {
    pub data: Table<Name, DataId, Vec<u8>>,
    pub externs: Table<&'static str, ExternId, Extern>,
    pub failures: Table<Failure, FailureId, Failure>,
    /// By the number that the runtime's record of an exception holds.
    pub exceptions: Vec<Option<Raisable>>,
    /// The instances that depend on which exceptions there are.
    pub handlers: Vec<InstanceId>,
    pub host_calls: Vec<HostCallTypes>,
    /// The names that the user's code passes to `**kwargs`, and the instances that depend on them.
    pub keywords: Vec<Name>,
    pub keyword_readers: Vec<InstanceId>,
}

#[derive(Clone, Copy)]
pub struct Raisable {
    pub class: Handle,
    /// A check raises it, and so leaves no object.
    pub by_check: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct HostCallTypes {
    pub request: Ty,
    pub result: Ty,
    pub reach: Reach,
}

pub struct Table<K, Id: EntityRef, V> {
    ids: FxHashMap<K, Id>,
    pub entries: PrimaryMap<Id, V>,
}

impl<K, Id: EntityRef, V> Default for Table<K, Id, V> {
    fn default() -> Self {
        Self { ids: FxHashMap::default(), entries: PrimaryMap::new() }
    }
}

impl<K: Eq + Hash, Id: EntityRef, V> Table<K, Id, V> {
    pub fn intern(&mut self, key: K, make: impl FnOnce() -> V) -> Id {
        *self.ids.entry(key).or_insert_with(|| self.entries.push(make()))
    }
}

impl Program<'_> {
    pub fn register_runtime_exceptions(&mut self) {
        self.tables.exceptions = vec![None; abi::FIRST_PROGRAM_CLASS as usize];
        let numbered = [
            (abi::MEMORY_ERROR, "builtins.MemoryError"),
            (abi::RECURSION_ERROR, "builtins.RecursionError"),
        ];
        for (number, name) in numbered {
            let class = self.named_class(name);
            self.tables.exceptions[number as usize] = Some(Raisable { class, by_check: true });
        }
    }

    pub fn exception_number(&mut self, class: Handle, by_check: bool) -> u32 {
        let known = &mut self.tables.exceptions;
        let found = known.iter().position(|entry| entry.is_some_and(|entry| entry.class == class));
        let number = found.unwrap_or_else(|| {
            known.push(None);
            known.len() - 1
        });
        if known[number].is_none_or(|entry| by_check && !entry.by_check) {
            known[number] = Some(Raisable { class, by_check });
            self.invalidate_handlers();
        }
        number as u32
    }

    pub fn host_call_number(&mut self, call: HostCallTypes) -> usize {
        if self.tables.host_calls.iter().all(|known| known.reach != call.reach) {
            self.invalidate_handlers();
        }
        let calls = &mut self.tables.host_calls;
        calls.iter().position(|known| *known == call).unwrap_or_else(|| {
            calls.push(call);
            calls.len() - 1
        })
    }

    pub fn note_keyword(&mut self, name: Name, from_prelude: bool) {
        if !from_prelude && !self.tables.keywords.contains(&name) {
            self.tables.keywords.push(name);
            let readers = std::mem::take(&mut self.tables.keyword_readers);
            self.invalidate(readers);
        }
    }

    fn invalidate_handlers(&mut self) {
        let handlers = std::mem::take(&mut self.tables.handlers);
        self.invalidate(handlers);
    }

    pub fn string_data(&mut self, text: Name) -> DataId {
        self.tables.data.intern(text, || {
            let length = (text.chars().count() as i64).to_ne_bytes();
            length
                .into_iter()
                .chain(text.chars().flat_map(|c| u32::from(c).to_ne_bytes()))
                .collect()
        })
    }
}
