//! What the runs of an ensemble need besides a private crossing.

mod seeds;
mod set_layouts;
pub mod written_arrays;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(seeds::stream_keys, module)?)?;
    module.add_function(wrap_pyfunction!(seeds::seed_python_stream, module)?)?;
    module.add_function(wrap_pyfunction!(seeds::numpy_stream_state, module)?)?;
    module.add_function(wrap_pyfunction!(set_layouts::set_layout, module)?)?;
    module.add_function(wrap_pyfunction!(set_layouts::set_from_layout, module)?)
}
