//! What `explain` returns: a report that shows itself in a terminal and in a notebook.

use pyo3::prelude::*;
use stellate_explain::Report;

/// The source with its inferred types, and with what still costs time in loops.
#[pyclass(frozen, module = "stellate._core")]
pub struct Explanation(pub Report);

#[pymethods]
impl Explanation {
    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn _repr_html_(&self) -> String {
        self.0.to_html()
    }
}
