//! The state inside a `random.Random`. Going through `getstate` would take 625 objects a call.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::access::Object;

pub const WORDS: usize = 624;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State {
    pub position: i32,
    pub words: [u32; WORDS],
}

#[repr(C)]
struct RawRandom {
    header: ffi::PyObject,
    state: State,
}

/// The C class, if its instances are laid out as expected.
fn known_class(py: Python<'_>) -> Option<&Py<PyAny>> {
    static CLASS: PyOnceLock<Option<Py<PyAny>>> = PyOnceLock::new();
    let probe = || {
        let class = py.import("_random").ok()?.getattr("Random").ok()?;
        let size: usize = class.getattr("__basicsize__").ok()?.extract().ok()?;
        let probe = class.call1((1,)).ok().filter(|_| size == size_of::<RawRandom>())?;
        let public: Vec<u32> = probe.call_method0("getstate").ok()?.extract().ok()?;
        // SAFETY: the object is as large as the structure, which holds only numbers.
        let state = unsafe { &(*probe.as_ptr().cast::<RawRandom>()).state };
        let private = state.words.iter().copied().chain([state.position as u32]);
        private.eq(public).then(|| class.unbind())
    };
    CLASS.get_or_init(py, probe).as_ref()
}

pub fn layout_is_known(py: Python<'_>) -> bool {
    known_class(py).is_some()
}

fn raw_state(generator: &Object<'_>) -> *mut State {
    let class = known_class(generator.py()).expect("generators are foreign otherwise");
    // SAFETY: both pointers are those of live objects, and the test admits only the known layout.
    unsafe {
        assert!(ffi::PyType_IsSubtype(generator.get_type_ptr(), class.as_ptr().cast()) != 0);
        &raw mut (*generator.as_ptr().cast::<RawRandom>()).state
    }
}

pub fn read(generator: &Object<'_>) -> State {
    // SAFETY: the GIL keeps other threads away from the state.
    unsafe { raw_state(generator).read() }
}

pub fn position(generator: &Object<'_>) -> i32 {
    // SAFETY: the GIL keeps other threads away from the state.
    unsafe { (*raw_state(generator)).position }
}

pub fn write(generator: &Object<'_>, state: &State) {
    assert!((0..=WORDS as i32).contains(&state.position));
    // SAFETY: the GIL keeps other threads away, and the position is within the words.
    unsafe { raw_state(generator).write(*state) }
}
