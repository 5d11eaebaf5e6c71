//! The hash table inside a `set`, which decides the order of iteration and has no public access.

use std::{ptr, slice};

use pyo3::exceptions::PyMemoryError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyFrozenSet, PyInt, PySet, PyTuple};

use super::access::{Object, as_float};

const SMALL_TABLE: usize = 8;
const DELETED_HASH: isize = -1;

#[repr(C)]
struct RawSet {
    header: ffi::PyObject,
    fill: usize,
    used: usize,
    mask: usize,
    table: *mut RawEntry,
    hash: isize,
    finger: usize,
    small_table: [RawEntry; SMALL_TABLE],
    weak_references: *mut ffi::PyObject,
}

#[repr(C)]
struct RawEntry {
    key: *mut ffi::PyObject,
    hash: isize,
}

pub enum Entry<'py> {
    Empty,
    Used { key: Object<'py>, hash: isize },
    Deleted,
}

pub struct Table<'py> {
    pub entries: Vec<Entry<'py>>,
    /// Where `pop` goes on searching.
    pub finger: usize,
}

/// The address of the key that marks deleted entries, if sets are laid out as expected.
fn deleted_key(py: Python<'_>) -> Option<usize> {
    static KEY: PyOnceLock<Option<usize>> = PyOnceLock::new();
    *KEY.get_or_init(py, || {
        let size: usize = py.get_type::<PySet>().getattr("__basicsize__").ok()?.extract().ok()?;
        let probe = PySet::new(py, [1, 2]).ok().filter(|_| size == size_of::<RawSet>())?;
        probe.discard(1).ok()?;
        // SAFETY: the object is as large as the structure, and no pointer in it is followed.
        let raw = unsafe { &*probe.as_ptr().cast::<RawSet>() };
        let as_expected = (raw.fill, raw.used, raw.mask) == (2, 1, SMALL_TABLE - 1)
            && ptr::eq(raw.table, raw.small_table.as_ptr())
            && (raw.small_table[1].hash, raw.small_table[2].hash) == (DELETED_HASH, 2);
        as_expected.then_some(raw.small_table[1].key as usize)
    })
}

pub fn layout_is_known(py: Python<'_>) -> bool {
    deleted_key(py).is_some()
}

fn raw_set(set: &Object<'_>) -> *mut RawSet {
    assert!(layout_is_known(set.py()));
    assert!(set.is_instance_of::<PySet>() || set.is_instance_of::<PyFrozenSet>());
    set.as_ptr().cast()
}

/// The numbers in a table's header.
pub struct Counts {
    pub fill: usize,
    pub used: usize,
    pub mask: usize,
    pub finger: usize,
}

pub fn counts(set: &Object<'_>) -> Counts {
    // SAFETY: `raw_set` has checked the class and the layout.
    let raw = unsafe { &*raw_set(set) };
    Counts { fill: raw.fill, used: raw.used, mask: raw.mask, finger: raw.finger }
}

impl<'py> Table<'py> {
    pub fn of(set: &Object<'py>) -> Self {
        // SAFETY: `raw_set` has checked the class and the layout, and the set owns each key that
        // is not the mark of a deleted entry.
        unsafe {
            let raw = &*raw_set(set);
            let entries =
                slice::from_raw_parts(raw.table, raw.mask + 1).iter().map(|entry| {
                    match (entry.key.is_null(), entry.hash) {
                        (true, _) => Entry::Empty,
                        (false, DELETED_HASH) => Entry::Deleted,
                        (false, hash) => {
                            Entry::Used { key: Bound::from_borrowed_ptr(set.py(), entry.key), hash }
                        }
                    }
                });
            Self { entries: entries.collect(), finger: raw.finger }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &Object<'py>> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Used { key, .. } => Some(key),
            _ => None,
        })
    }

    /// Whether CPython would find each key where it is.
    pub fn suits_the_interpreter(&self) -> PyResult<bool> {
        for entry in &self.entries {
            if let Entry::Used { key, hash } = entry
                && key.hash()? != *hash
            {
                return Ok(false);
            }
        }
        Ok(self.entries.len() >= SMALL_TABLE && self.entries.len().is_power_of_two())
    }

    /// Makes this the table of a set, or of a frozenset that is still empty. The table must
    /// [suit the interpreter](Self::suits_the_interpreter).
    pub fn install(self, set: &Object<'py>) -> PyResult<()> {
        if let Ok(set) = set.cast::<PySet>() {
            set.clear();
        }
        let deleted = deleted_key(set.py()).unwrap_or_default() as *mut ffi::PyObject;
        let size = self.entries.len();
        // SAFETY: `raw_set` has checked the class and the layout. The set is empty and uses its
        // small table, so nothing leaks; it takes over the keys, and frees a large table itself.
        unsafe {
            let raw = &mut *raw_set(set);
            assert!(raw.fill == 0 && size >= SMALL_TABLE);
            if size > SMALL_TABLE {
                let table = ffi::PyMem_Calloc(size, size_of::<RawEntry>());
                if table.is_null() {
                    return Err(PyMemoryError::new_err(()));
                }
                raw.table = table.cast();
            }
            (raw.mask, raw.finger, raw.hash) = (size - 1, self.finger, -1);
            for (index, entry) in self.entries.into_iter().enumerate() {
                let (key, hash) = match entry {
                    Entry::Empty => continue,
                    Entry::Deleted => (deleted, DELETED_HASH),
                    Entry::Used { key, hash } => (key.into_ptr(), hash),
                };
                raw.table.add(index).write(RawEntry { key, hash });
                raw.fill += 1;
                raw.used += usize::from(hash != DELETED_HASH);
            }
        }
        Ok(())
    }
}

/// Whether the prelude is certain to compute CPython's hash for the key.
pub fn has_portable_hash(key: &Object<'_>) -> bool {
    fn within(key: &Object<'_>, depth: u32) -> bool {
        if let Ok(items) = key.cast_exact::<PyTuple>() {
            return depth > 0 && items.iter().all(|item| within(&item, depth - 1));
        }
        if let Ok(number) = key.cast_exact::<PyComplex>() {
            return !number.real().is_nan() && !number.imag().is_nan();
        }
        key.is_exact_instance_of::<PyInt>()
            || key.is_instance_of::<PyBool>()
            || as_float(key).is_some_and(|number| !number.is_nan())
    }
    within(key, 8)
}

/// Gives `target` the contents of `source`, in the same order now and after further changes.
#[pyfunction]
pub fn copy_set<'py>(source: &Bound<'py, PySet>, target: &Bound<'py, PySet>) -> PyResult<()> {
    if layout_is_known(source.py()) {
        return Table::of(source).install(target);
    }
    target.clear();
    source.iter().try_for_each(|key| target.add(key))
}
