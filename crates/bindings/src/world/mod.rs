//! Answers inference's questions from live objects and the prelude.
//!
//! A world serves one compilation. Whatever its answers assume is either a variable of the
//! program, whose place it remembers, or one of its guards.

mod classes;
mod functions;
pub mod literals;
mod members;
mod objects;
pub mod standalone;
mod values;

use std::panic;

use cranelift_entity::PrimaryMap;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rustc_hash::{FxHashMap, FxHashSet};
use stellate_diagnostics::Diagnostic;
use stellate_program::world::{ClassInfo, FunctionInfo, Handle, Member, Value, World};
use stellate_program::{Name, Options};
use stellate_python::{ClassId, FileId, FunctionId};

use self::literals::{Attempt, History};
use crate::guards::{Guard, Keeper, Place};
use crate::library;
use crate::live::access::{Object, text_attribute};
use crate::live::forms;

/// What a handle stands for.
#[derive(Clone)]
pub enum Entity<'py> {
    Object(Object<'py>),
    /// A function's globals need not belong to a module.
    Module {
        globals: Bound<'py, PyDict>,
        module: Option<Object<'py>>,
    },
    Namespace {
        object: Object<'py>,
        adapter: &'static Py<PyAny>,
    },
    /// A real module as the prelude sees it: stand-ins first, whatever has been rebound.
    Mirror(Name),
    File(FileId),
    Natives,
    Class {
        real: Option<Object<'py>>,
        stand_in: Option<ClassId>,
    },
    /// `object` is `body` itself, or the jitted function around it.
    Function {
        object: Object<'py>,
        body: Object<'py>,
        options: Option<Options>,
    },
    StandIn {
        function: FunctionId,
        real: Option<Object<'py>>,
    },
}

/// What tells entities apart. Addresses stay unique, since the entity holds the object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Address(usize),
    Globals(usize),
    Closure { code: usize, globals: usize, class: usize, options: Option<Options> },
    Mirror(Name),
    File(FileId),
    Natives,
    Class(ClassId),
    StandIn(FunctionId),
}

pub struct LiveWorld<'py> {
    pub py: Python<'py>,
    pub entities: PrimaryMap<Handle, Entity<'py>>,
    handles: FxHashMap<Identity, Handle>,
    pub kept: Keeper,
    pub guards: FxHashSet<Guard>,
    pub places: FxHashMap<(Handle, Name), Place>,
    /// Objects whose form is slow to find out, and will be asked for at each entry.
    pub landmarks: Vec<Object<'py>>,
    /// The functions whose code inference has read.
    pub bodies: Vec<Object<'py>>,
    pub history: History,
    members: FxHashMap<(Handle, Name), Member>,
    layouts: FxHashMap<usize, objects::Layout<'py>>,
    attempt: Attempt,
    bigint: bool,
}

impl<'py> LiveWorld<'py> {
    pub fn new(py: Python<'py>, history: History, attempt: Attempt, options: Options) -> Self {
        Self {
            py,
            entities: PrimaryMap::new(),
            handles: FxHashMap::default(),
            kept: Keeper::default(),
            guards: FxHashSet::default(),
            places: FxHashMap::default(),
            landmarks: Vec::new(),
            bodies: Vec::new(),
            history,
            members: FxHashMap::default(),
            layouts: FxHashMap::default(),
            attempt,
            bigint: options.bigint,
        }
    }

    fn intern(&mut self, identity: Identity, entity: impl FnOnce() -> Entity<'py>) -> Handle {
        *self.handles.entry(identity).or_insert_with(|| self.entities.push(entity()))
    }

    fn guard_attribute(&mut self, object: &Object<'py>, name: &str) -> PyResult<()> {
        let value = self.kept.keep(&object.getattr(name)?);
        let (object, name) = (self.kept.keep(object), self.kept.keep_name(self.py, name));
        self.guards.insert(Guard::Attribute { object, name, value });
        Ok(())
    }

    fn full_name_of(&self, handle: Handle) -> PyResult<Name> {
        match &self.entities[handle] {
            Entity::Class { real: Some(object), .. }
            | Entity::StandIn { real: Some(object), .. }
            | Entity::Function { body: object, .. } => {
                Ok(forms::foreign_name(object)?.as_str().into())
            }
            _ => self.name_of(handle),
        }
    }

    pub fn name_of(&self, handle: Handle) -> PyResult<Name> {
        let named = |object: &Object<'_>| text_attribute(object, "__name__");
        let name = match &self.entities[handle] {
            Entity::Class { real: Some(object), .. } | Entity::Function { body: object, .. } => {
                named(object)
            }
            Entity::Object(object) | Entity::Namespace { object, .. } => named(&object.get_type()),
            Entity::Module { globals, .. } => {
                globals.get_item("__name__")?.map(|it| it.to_string())
            }
            &Entity::Mirror(name) => return Ok(name),
            &Entity::File(file) => return Ok(library::ask(|prelude| prelude.file_name(file))),
            &Entity::Class { stand_in: Some(class), .. } => {
                return library::try_ask(|prelude| prelude.class(class).map(|class| class.name));
            }
            &Entity::StandIn { function, .. } => {
                return Ok(library::ask(|prelude| prelude.function(function).name));
            }
            Entity::Natives => Some("native".to_owned()),
            Entity::Class { .. } => None,
        };
        Ok(name.as_deref().unwrap_or("?").into())
    }
}

/// Inference has no use for Python's errors, so they unwind through it to [`crate::compile`].
fn or_unwind<T>(answer: PyResult<T>) -> T {
    answer.unwrap_or_else(|error| panic::resume_unwind(Box::new(error)))
}

impl World for LiveWorld<'_> {
    fn member(&mut self, namespace: Handle, name: Name) -> Member {
        if let Some(member) = self.members.get(&(namespace, name)) {
            return member.clone();
        }
        let member = or_unwind(self.find_member(namespace, name));
        self.members.insert((namespace, name), member.clone());
        member
    }

    fn builtins(&mut self, module: Handle) -> Handle {
        or_unwind(self.builtins_of(module))
    }

    fn field(&mut self, object: Handle, name: Name) -> Option<Value> {
        or_unwind(self.describe_field(object, name))
    }

    fn field_names(&mut self, object: Handle, private: bool) -> Vec<Name> {
        or_unwind(self.list_fields(object, private))
    }

    fn class(&mut self, class: Handle) -> ClassInfo {
        or_unwind(self.class_info(class))
    }

    fn is_subclass(&mut self, class: Handle, base: Handle) -> bool {
        or_unwind(self.derives_from(class, base))
    }

    fn function(&mut self, function: Handle) -> Result<FunctionInfo, Box<Diagnostic>> {
        or_unwind(self.function_info(function))
    }

    fn name(&mut self, handle: Handle) -> Name {
        or_unwind(self.name_of(handle))
    }

    fn full_name(&mut self, handle: Handle) -> Name {
        or_unwind(self.full_name_of(handle))
    }

    fn import(&mut self, from: Handle, name: Name) -> Result<Handle, String> {
        or_unwind(self.import_module(from, name))
    }

    fn library(&mut self, name: Name) -> Option<Value> {
        or_unwind(self.library_value(&name))
    }
}
