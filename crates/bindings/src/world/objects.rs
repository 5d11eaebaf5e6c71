//! The fields of live objects.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use stellate_program::world::{Handle, Value};
use stellate_program::{Literal, Name};

use super::literals::Literals;
use super::{Entity, LiveWorld};
use crate::dispatcher;
use crate::errors::internal_error;
use crate::live::access::{self, Class, Object, address_of};
use crate::live::arrays::Array;
use crate::live::forms;
use crate::live::kinds::{Kind, Storage};
use crate::live::parts::{self, DefaultAt, Part, Private};

/// Axes and lists up to these lengths are compiled in, so that loops over small vectors unroll.
const LONGEST_KNOWN_AXIS: isize = 4;
const LONGEST_KNOWN_LIST: i64 = 16;

/// Where the instances of a class keep their fields.
#[derive(Clone)]
pub struct Layout<'py> {
    kind: Kind,
    has_dict: bool,
    slots: Rc<[(String, Object<'py>)]>,
}

impl<'py> LiveWorld<'py> {
    fn object_and_layout(&mut self, handle: Handle) -> PyResult<(Object<'py>, Layout<'py>)> {
        let Entity::Object(object) = self.entities[handle].clone() else {
            return Err(internal_error(format!("`{}` has no fields", self.name_of(handle)?)));
        };
        let class = object.get_type();
        let mut layout = match self.layouts.entry(address_of(&class)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(Layout::of(&class)?).clone(),
        };
        if layout.kind.has_exceptions() {
            layout.kind = Kind::of(&object)?;
        }
        Ok((object, layout))
    }

    pub(super) fn describe_field(&mut self, handle: Handle, name: Name) -> PyResult<Option<Value>> {
        let (object, layout) = self.object_and_layout(handle)?;
        let site = (object.get_type_ptr() as usize, name);
        let part = match (layout.kind.storage(), name.strip_prefix('%')) {
            (None, _) if let Some(name) = name.strip_prefix("attribute:") => {
                access::instance_dict(&object)?.get_item(name)?.map(Part::Object)
            }
            (None, _) => closure_field(&dispatcher::unwrapped(&object).0, &name)?.map(Part::Object),
            (Some(Storage::Adapted(adapter)), Some(name)) => {
                parts::adapted_part(adapter, &object, &PyString::new(self.py, &format!("_{name}")))?
            }
            (Some(storage), Some(_)) => match storage.field_named(&name) {
                Some(field) if matches!(storage, Storage::Array) => {
                    // SAFETY: only `numpy.ndarray` has this storage.
                    return self
                        .describe_array_field(unsafe { Array::new(&object) }, field)
                        .map(Some);
                }
                Some(field) => Some(storage.read(&object, field)?),
                None => None,
            },
            (Some(_), None) => layout.attribute(&object, &name)?.map(Part::Object),
        };
        if let (Some(Storage::List), Some(Part::Int(length @ 1..=LONGEST_KNOWN_LIST))) =
            (layout.kind.storage(), &part)
            && self.history.allows_known_sizes()
        {
            return Ok(Some(Value::Literal(Literal::Int((*length).into()))));
        }
        part.map(|part| self.describe_at(site, &part, Literals::Bools)).transpose()
    }

    fn describe_array_field(&mut self, array: Array<'_, 'py>, field: Private) -> PyResult<Value> {
        let word = |number: isize, known| match known {
            true => Value::Literal(Literal::Int(number as i128)),
            false => Value::Int,
        };
        let longest = if self.history.allows_known_sizes() { LONGEST_KNOWN_AXIS } else { 0 };
        let is_known = |length: &isize| (1..=longest).contains(length);
        match field {
            Private::Shape => {
                self.tuple(array.shape().iter().map(|n| word(*n, is_known(n))).collect())
            }
            Private::Strides => {
                let number = array.scalar_class().map_or(Ok(None), |it| forms::number_of(&it))?;
                let unit = number.map_or(0, |number| number.size() as isize);
                let mut axes = array.shape().iter().zip(array.strides());
                let is_broadcast = axes.any(|(&length, &stride)| length > 1 && stride == 0);
                // A stride is known if it spans one element, or one row of a known size.
                let strides = array.strides().iter().enumerate().map(|(axis, &stride)| {
                    let row = &array.shape()[axis + 1..];
                    let spans_row =
                        row.iter().all(is_known) && stride == unit * row.iter().product::<isize>();
                    word(stride, !is_broadcast && (stride == unit || spans_row))
                });
                self.tuple(strides.collect())
            }
            Private::Writable => Ok(Value::Literal(Literal::Bool(array.is_writable()))),
            Private::Origin => Ok(Value::Int),
            _ => Ok(Value::Address),
        }
    }

    pub(super) fn list_fields(&mut self, handle: Handle, private: bool) -> PyResult<Vec<Name>> {
        let (object, layout) = self.object_and_layout(handle)?;
        let names: Vec<String> = match (layout.kind.storage(), private) {
            (None, true) => Vec::new(),
            (None, false) => closure_fields(&dispatcher::unwrapped(&object).0)?,
            (Some(Storage::Adapted(adapter)), true) => {
                let names: Vec<String> = adapter.bind(self.py).getattr("names")?.extract()?;
                names.iter().map(|name| name.replacen('_', "%", 1)).collect()
            }
            (Some(storage), true) => {
                return Ok(storage.fields().iter().map(|field| field.name().into()).collect());
            }
            (Some(_), false) => layout.attribute_names(&object)?,
        };
        Ok(names.iter().map(|name| name.as_str().into()).collect())
    }
}

impl<'py> Layout<'py> {
    fn of(class: &Class<'py>) -> PyResult<Self> {
        Ok(Self {
            kind: Kind::of_instances(class)?,
            has_dict: access::has_instance_dict(class)?,
            slots: access::slots_of(class)?.into(),
        })
    }

    fn attribute(&self, object: &Object<'py>, name: &str) -> PyResult<Option<Object<'py>>> {
        match self.slots.iter().find(|(slot, _)| slot == name) {
            Some((_, descriptor)) => access::read_slot(descriptor, object),
            None if self.has_dict => access::instance_dict(object)?.get_item(name),
            None => Ok(None),
        }
    }

    fn attribute_names(&self, object: &Object<'py>) -> PyResult<Vec<String>> {
        let mut names = Vec::new();
        for (name, descriptor) in self.slots.iter() {
            names.extend(access::read_slot(descriptor, object)?.map(|_| name.clone()));
        }
        if self.has_dict {
            names.extend(access::instance_dict(object)?.keys().iter().map(|key| key.to_string()));
        }
        Ok(names)
    }
}

fn closure_field<'py>(function: &Object<'py>, name: &str) -> PyResult<Option<Object<'py>>> {
    if let Some(parameter) = name.strip_prefix("default:") {
        return DefaultAt::find(function, parameter)?.read(function);
    }
    let index = parts::free_variables(function)?.iter().position(|variable| variable == name);
    index.map(|index| parts::cell(function, index)).transpose()
}

fn closure_fields(function: &Object<'_>) -> PyResult<Vec<String>> {
    let mut names = parts::free_variables(function)?;
    names.retain(|name| name != "__class__");
    for parameter in parts::parameter_names(function)? {
        if DefaultAt::find(function, &parameter)?.read(function)?.is_some() {
            names.push(format!("default:{parameter}"));
        }
    }
    Ok(names)
}
