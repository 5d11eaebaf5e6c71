//! Carries a set's table to another process, since the order of its items can decide a result.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PySet, PyType};

use crate::live::access::Object;
use crate::live::sets::{self, Entry, Table};

/// For each entry of the table: `None` if it is empty, or else a list with its key, which a deleted
/// one lacks. Then where `pop` goes on.
type Layout<'py> = (Vec<Option<Vec<Object<'py>>>>, usize);

/// There is no layout if another process might hash a key differently.
#[pyfunction]
pub fn set_layout<'py>(set: &Object<'py>) -> Option<Layout<'py>> {
    let is_set = set.is_exact_instance_of::<PySet>() || set.is_exact_instance_of::<PyFrozenSet>();
    let table = (is_set && sets::layout_is_known(set.py())).then(|| Table::of(set))?;
    let describe = |entry: &Entry<'py>| match entry {
        Entry::Empty => None,
        Entry::Deleted => Some(Vec::new()),
        Entry::Used { key, .. } => Some(vec![key.clone()]),
    };
    let is_portable = table.keys().all(sets::has_portable_hash);
    is_portable.then(|| (table.entries.iter().map(describe).collect(), table.finger))
}

#[pyfunction]
pub fn set_from_layout<'py>(
    class: &Bound<'py, PyType>,
    entries: Vec<Option<Vec<Object<'py>>>>,
    finger: usize,
) -> PyResult<Object<'py>> {
    let py = class.py();
    let restore = |entry: Option<Vec<Object<'py>>>| match entry.map(|mut keys| keys.pop()) {
        None => Ok(Entry::Empty),
        Some(None) => Ok(Entry::Deleted),
        Some(Some(key)) => Ok(Entry::Used { hash: key.hash()?, key }),
    };
    let table =
        Table { entries: entries.into_iter().map(restore).collect::<PyResult<_>>()?, finger };
    let has_room = table.entries.iter().any(|entry| matches!(entry, Entry::Empty));
    if !(has_room && sets::layout_is_known(py) && table.suits_the_interpreter()?) {
        return Err(PyValueError::new_err("this is not the table of a set of this Python"));
    }
    let set = match class.is(py.get_type::<PyFrozenSet>()) {
        true => PyFrozenSet::empty(py)?.into_any(),
        false => PySet::empty(py)?.into_any(),
    };
    table.install(&set).map(|()| set)
}
