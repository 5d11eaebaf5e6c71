//! Calls from compiled code into the interpreter, with a copy out before and a copy in after.

use std::mem;

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use rustc_hash::FxHashMap;
use stellate_infer::boundary::Reach;

use super::body::Body;
use super::inward::Stored;
use super::memory::Memory;
use super::objects_out::Purpose;
use super::pairs::Pair;
use super::{Crossing, Stop};
use crate::live::access::{self, CollectorPause, Object};
use crate::live::forms::foreign_name;
use crate::live::kinds::Storage;
use crate::live::parts::{self, Part, Private};
use crate::live::sets::Table;
use crate::plan::{Field, Home, HostCall, Record, Shape, Slot};

struct Request<'py> {
    function: Object<'py>,
    arguments: Bound<'py, PyTuple>,
    keywords: Option<Bound<'py, PyDict>>,
}

/// The keys of the dicts and sets as the interpreter got them, by the position of their pair.
type Keys<'py> = FxHashMap<usize, Vec<Object<'py>>>;

impl<'a, 'py> Crossing<'a, 'py> {
    /// # Safety
    /// `block` holds the request of the program's host call number `index`.
    pub unsafe fn call_host(&mut self, index: usize, block: *mut u8) -> PyResult<()> {
        // SAFETY: the caller vouches for the layout, and compiled code waits with the block.
        let (call, block) = (&self.plan.host_calls[index], unsafe { Memory::new(block) });
        let old_pairs = if call.reach == Reach::Everything { 0 } else { self.pairs.len() };
        if mem::take(&mut self.marks_sole) {
            self.pairs.forget_which_are_sole();
        }
        self.streams.unlock()?;
        let outcome = self.exchange(call, block);
        self.pairs.retain_from(old_pairs, |pair| is_needed(self.plan, pair));
        self.exports.prune();
        self.streams.lock()?;
        outcome
    }

    fn exchange(&mut self, call: &HostCall, block: Memory) -> PyResult<()> {
        let request = self.show(call, block)?;
        let seen: Vec<usize> = match call.reach {
            Reach::ReadsArguments => Vec::new(),
            Reach::Arguments => self.outbox.queue.clone(),
            Reach::Everything => (0..self.pairs.len()).collect(),
        };
        let keys = self.keys_of(&seen)?;
        let result = request.function.call(&request.arguments, request.keywords.as_ref());
        self.exports.collect();
        let old_pairs = self.pairs.len();
        let refreshed = self.refresh(&seen, &keys, call.reach);
        self.settle(refreshed, old_pairs, |this| {
            Ok(PyRuntimeError::new_err(format!(
                "`{}` changed {} in a way that the running compiled code cannot follow; keep its \
                 type, or give it a value of the new type before the compiled call",
                foreign_name(&request.function)?,
                this.misfit
            )))
        })?;
        let (result, old_pairs) = (result?, self.pairs.len());
        let stored = self.store_result(&call.result, block, &result, old_pairs);
        self.settle(stored, old_pairs, |_| {
            Ok(PyTypeError::new_err(format!(
                "`{}` returned a `{}`, which is not the type that compiled code expects of it",
                foreign_name(&request.function)?,
                result.get_type().name()?
            )))
        })
    }

    /// Copies out the request, and all else that the call may see.
    fn show(&mut self, call: &HostCall, block: Memory) -> PyResult<Request<'py>> {
        let _pause = CollectorPause::new(self.py);
        if call.reach == Reach::Everything {
            self.outbox.begin(Purpose::ShowAll);
            self.queue_everything()?;
            self.remember_statics()?;
        } else {
            self.outbox.begin(Purpose::ShowSome);
        }
        let request = self.load_bound(&call.request, block);
        self.flush()?;
        let (function, arguments, keywords): (Object<'py>, _, Bound<'py, PyTuple>) =
            request?.extract()?;
        Ok(Request {
            function: function.cast::<PyString>().map_or(Ok(function.clone()), resolve)?,
            arguments,
            keywords: (!keywords.is_empty())
                .then(|| PyDict::from_sequence(&keywords))
                .transpose()?,
        })
    }

    fn store_result(
        &mut self,
        slot: &Slot,
        block: Memory,
        result: &Object<'py>,
        old_pairs: usize,
    ) -> Stored {
        // A caller that expects None has no use for the result.
        if matches!(*slot, Slot::Constant(expected) if self.kept(expected).is_none()) {
            return Ok(());
        }
        self.adopt_fresh_arrays(result)?;
        self.accepts_any_foreign = true;
        let stored = self.store(slot, block, result).and_then(|()| self.fill_new_pairs(old_pairs));
        self.accepts_any_foreign = false;
        self.exports.adopted.clear();
        stored
    }

    /// Turns a failure into an exception, and drops the pairs that it left half filled.
    fn settle(
        &mut self,
        stored: Stored,
        old_pairs: usize,
        misfit: impl FnOnce(&Self) -> PyResult<PyErr>,
    ) -> PyResult<()> {
        let Err(stop) = stored else { return Ok(()) };
        self.pairs.split_off(old_pairs);
        self.shared_dicts.clear();
        Err(match stop {
            Stop::Misfit => misfit(self)?,
            Stop::Busy(_) => PyRuntimeError::new_err(
                "compiled code was given a random generator that another thread is drawing from",
            ),
            Stop::Error(error) => *error,
        })
    }

    fn keys_of(&self, positions: &[usize]) -> PyResult<Keys<'py>> {
        let mut keys = Keys::default();
        for &position in positions {
            let pair = &self.pairs[position];
            if let Some(listed) = live_keys(&self.plan.records[pair.record], &pair.object)? {
                keys.insert(position, listed);
            }
        }
        Ok(keys)
    }

    /// Copies in again. Compiled code may catch the error of a misfit and go on, so nothing that it
    /// can see changes until all has been found to fit.
    fn refresh(&mut self, positions: &[usize], keys: &Keys<'py>, reach: Reach) -> Stored {
        let old_pairs = self.pairs.len();
        let mut statics = None;
        if reach == Reach::Everything {
            self.check_guards()?;
            let draft = self.duplicate(self.statics, self.plan.statics_size, true)?;
            self.store_variables(draft)?;
            statics = Some(draft);
        }
        let mut drafts = Vec::with_capacity(positions.len());
        for &position in positions {
            drafts
                .extend(self.draft(position, keys.get(&position))?.map(|draft| (position, draft)));
        }
        self.fill_new_pairs(old_pairs)?;
        for (position, draft) in drafts {
            let pair = &self.pairs[position];
            pair.memory.copy_from(draft, self.plan.records[pair.record].size);
            self.remember(position)?;
        }
        if let Some(draft) = statics {
            self.statics.copy_from(draft, self.plan.statics_size);
            self.remember_statics()?;
        }
        Ok(())
    }

    /// What the compiled half of a pair should hold now, unless it cannot have changed.
    fn draft(
        &mut self,
        position: usize,
        old_keys: Option<&Vec<Object<'py>>>,
    ) -> Result<Option<Memory>, Stop> {
        let pair = &self.pairs[position];
        let (object, record) = (pair.object.clone(), &self.plan.records[pair.record]);
        let (memory, made_inside) = (pair.memory, pair.made_inside);
        match record.shape {
            Shape::Closure { .. } if record.has_dict => {}
            Shape::Closure { .. } | Shape::HostError | Shape::Internal => return Ok(None),
            Shape::Array { .. } if made_inside => return Ok(None),
            _ if !self.has_shape(&object, &record.shape)? => {
                let found = Part::Object(object);
                return Err(self.blame(
                    Stop::Misfit,
                    Some(record.name),
                    "__class__".into(),
                    &found,
                ));
            }
            _ => {}
        }
        let draft = self.duplicate(memory, record.size, record.has_pointers)?;
        let keeps_structure =
            self.refill_in_place(Body::new(self.py, self.plan, record, draft), &object, old_keys)?;
        self.fill(record, draft, &object, |field| {
            !(keeps_structure && is_structure(field) || holds_internal_value(field))
        })?;
        // Compiled code counts on an array's header never changing.

        if matches!(record.shape, Shape::Array { .. })
            && let Some(field) = record.fields.iter().find(|it| draft.differs(memory, &it.value))
        {
            return Err(self.blame(Stop::Misfit, Some(record.name), field.name, &Part::Unbound));
        }
        Ok(Some(draft))
    }

    /// Compiled code may be iterating over a container, so as long as its keys or its length stay,
    /// so do the positions of its items. The result says whether they have.
    fn refill_in_place(
        &mut self,
        body: Body<'a, 'py>,
        object: &Object<'py>,
        old_keys: Option<&Vec<Object<'py>>>,
    ) -> Result<bool, Stop> {
        let storage = body.record.storage();
        if let (Some(old), Some(new)) = (old_keys, live_keys(body.record, object)?)
            && (old.len() != new.len() || old.iter().zip(&new).any(|(old, new)| !old.is(new)))
        {
            return Ok(false);
        }
        let (field, items) = match storage {
            Storage::Set | Storage::FrozenSet | Storage::Tuple => return Ok(true),
            Storage::Deque => (Private::Items, parts::deque_items(object)?),
            Storage::Dict | Storage::DefaultDict | Storage::OrderedDict => {
                (Private::Values, storage.dict_values(object.cast()?)?)
            }
            _ => return Ok(false),
        };
        let (positions, &Slot::Buffer { at, layout }) = (body.positions()?, body.slot(field)?)
        else {
            return Ok(false);
        };
        if positions.len() != items.len() {
            return Ok(false);
        }
        let buffer = &self.plan.buffers[layout];
        let start =
            self.allocate(body.count(Private::Capacity)? * buffer.stride, buffer.has_pointers)?;
        for (position, item) in positions.into_iter().zip(items) {
            self.store(&buffer.element.slot, start.element(position, buffer.stride), &item)
                .map_err(|stop| {
                    self.blame(
                        stop,
                        Some(body.record.name),
                        field.name().into(),
                        &Part::Object(item),
                    )
                })?;
        }
        body.memory.write(at, start);
        Ok(true)
    }
}

fn is_structure(field: &Field) -> bool {
    matches!(field.home, Home::Private(private) if private != Private::Factory)
}

fn holds_internal_value(field: &Field) -> bool {
    matches!(field.value.slot, Slot::Internal(_))
}

fn live_keys<'py>(record: &Record, object: &Object<'py>) -> PyResult<Option<Vec<Object<'py>>>> {
    Ok(match record.storage() {
        storage @ (Storage::Dict | Storage::DefaultDict | Storage::OrderedDict) => {
            Some(storage.dict_keys(object.cast()?)?.iter().collect())
        }
        Storage::Set => Some(Table::of(object).keys().cloned().collect()),
        _ => None,
    })
}

/// Whether dropping a pair could be noticed. If not, a long run of host calls must not keep it.
fn is_needed(plan: &crate::plan::Plan, pair: &Pair<'_>) -> bool {
    let record = &plan.records[pair.record];
    if access::is_shared(&pair.object) {
        return true;
    }
    match record.shape {
        Shape::Instance { class, builtin_base, .. } if record.has_dict => {
            let is_field = |key: Object<'_>| {
                let mut homes = record.fields.iter().map(|field| field.home);
                homes.any(|home| matches!(home, Home::Entry(name) if key.is(&plan.kept[name])))
            };
            !(pair.made_inside || class == builtin_base)
                || !access::instance_dict(&pair.object)
                    .is_ok_and(|dict| dict.keys().iter().all(is_field))
        }
        Shape::Instance { class, builtin_base, .. } => !pair.made_inside && class != builtin_base,
        Shape::Adapted { .. } | Shape::HostClosure { .. } => true,
        // An array whose memory compiled code views is shared with the table of numbered objects.
        Shape::Array { .. } => false,
        _ => !pair.made_inside,
    }
}

/// The object with a dotted name, whose modules are imported as needed.
fn resolve<'py>(name: &Bound<'py, PyString>) -> PyResult<Object<'py>> {
    let (py, name) = (name.py(), name.to_str()?);
    let mut steps = name.split('.');
    let mut path = steps.next().unwrap_or_default().to_owned();
    let mut object = access::loaded_module(py, &path)?
        .map_or_else(|| py.import(&path).map(Bound::into_any), Ok)?;
    for step in steps {
        path = format!("{path}.{step}");
        object = match object.getattr(step) {
            Err(_) if object.hasattr("__path__")? => py.import(&path)?.into_any(),
            attribute => attribute?,
        };
    }
    Ok(object)
}
