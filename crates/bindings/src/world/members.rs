//! What modules, classes and functions hold under a name.

use pyo3::exceptions::{PyBaseException, PyException};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyModule};
use stellate_program::world::{Handle, Member, Value};
use stellate_program::{Literal, Name};
use stellate_python::{ClassId, Item};

use super::literals::Literals;
use super::values::Resolved;
use super::{Entity, LiveWorld};
use crate::guards::{Guard, Place};
use crate::library;
use crate::live::access::{self, Class, Object, address_of, package_module};
use crate::live::kinds::Kind;
use crate::live::parts::DefaultAt;

/// C classes have these as a matter of course, and their stand-ins need not.
const ROUTINE_SLOTS: [&str; 4] = ["__new__", "__getattribute__", "__setattr__", "__delattr__"];

impl<'py> LiveWorld<'py> {
    pub(super) fn find_member(&mut self, namespace: Handle, name: Name) -> PyResult<Member> {
        let default = name.strip_prefix("default:");
        match (self.entities[namespace].clone(), default) {
            (Entity::Module { globals, module }, _) => {
                self.module_member(namespace, &globals, module.as_ref(), name)
            }
            (Entity::Namespace { object, adapter }, _) => {
                let (kept, key) = (self.kept.keep(&object), self.kept.keep_name(self.py, &name));
                self.variable(
                    namespace,
                    name,
                    &object,
                    Place::Adapted { adapter, object: kept, key },
                )
            }
            (Entity::Mirror(module), _) => self.item_member(
                namespace,
                name,
                Some(Item::Real { module, attributes: vec![name] }),
            ),
            (Entity::File(file), _) => {
                let item = library::try_ask(|prelude| prelude.global(file, name))?;
                self.item_member(namespace, name, item)
            }
            (Entity::Natives, _) => Ok(Member::Constant(Value::Native(name))),
            (Entity::Class { .. }, _) => self.class_member(namespace, name),
            (Entity::StandIn { function, .. }, Some(parameter)) => {
                let item = library::try_ask(|prelude| prelude.default(function, parameter.into()))?;
                self.item_member(namespace, name, item)
            }
            (Entity::Function { body, .. }, Some(parameter)) => {
                let (function, at) = (self.kept.keep(&body), DefaultAt::find(&body, parameter)?);
                self.variable(namespace, name, &body, Place::Default { function, at })
            }
            (Entity::Function { object, .. }, None) if name.starts_with("attribute:") => {
                self.guard_attribute(&object, "__dict__")?;
                let attributes = object.getattr("__dict__")?;
                let key = self.kept.keep_name(self.py, name.trim_start_matches("attribute:"));
                let place = Place::Entry { dict: self.kept.keep(&attributes), key };
                self.variable(namespace, name, &object, place)
            }
            (Entity::Object(_) | Entity::StandIn { .. } | Entity::Function { .. }, _) => {
                Ok(Member::Absent)
            }
        }
    }

    fn variable(
        &mut self,
        namespace: Handle,
        name: Name,
        holder: &Object<'py>,
        place: Place,
    ) -> PyResult<Member> {
        self.places.insert((namespace, name), place);
        let part = place.read(self.py, &self.kept)?;
        self.describe_at((address_of(holder), name), &part, Literals::All).map(Member::Variable)
    }

    fn item_member(
        &mut self,
        namespace: Handle,
        name: Name,
        item: Option<Item>,
    ) -> PyResult<Member> {
        match item {
            None => Ok(Member::Absent),
            Some(Item::Real { module, attributes }) => match self.resolve(module, &attributes)? {
                Resolved::Value(value) => Ok(Member::Constant(value)),
                Resolved::Real(object) => self.fixed(namespace, name, &object),
                Resolved::Missing => Ok(Member::Absent),
            },
            Some(item) => self.item_value(&item).map(Member::Constant),
        }
    }

    /// A name that always refers to this object.
    fn fixed(&mut self, namespace: Handle, name: Name, object: &Object<'py>) -> PyResult<Member> {
        let value = self.describe(object, Literals::All)?;
        if is_constant(&value) {
            return Ok(Member::Constant(value));
        }
        self.places.insert((namespace, name), Place::Fixed(self.kept.keep(object)));
        Ok(Member::Variable(value))
    }

    fn module_member(
        &mut self,
        namespace: Handle,
        globals: &Bound<'py, PyDict>,
        module: Option<&Object<'py>>,
        name: Name,
    ) -> PyResult<Member> {
        // NumPy's `__getattr__` imports submodules on first use, which puts them in its globals.
        if let Some(module) = module
            && globals.contains("__getattr__")?
            && module.hasattr(name.as_str())?
            && !globals.contains(name.as_str())?
        {
            return Ok(Member::Unsupported);
        }
        let (dict, key) = (self.kept.keep(globals), self.kept.keep_name(self.py, &name));
        self.variable(namespace, name, globals, Place::Entry { dict, key })
    }

    fn class_member(&mut self, class: Handle, name: Name) -> PyResult<Member> {
        match self.sides_of(class)? {
            (real, _) if name == "%qualname" => {
                let qualified =
                    real.map_or(self.name_of(class), |real| Ok(real.qualname()?.to_str()?.into()))?;
                Ok(Member::Constant(Value::Literal(Literal::Str(qualified))))
            }
            (real, Some(stand_in)) => self.stand_in_member(class, real.as_ref(), stand_in, name),
            (Some(real), None) if access::is_written_in_python(&real) => {
                self.python_class_member(class, &real, name)
            }
            (Some(real), None) => missing_member(&real, name, false),
            (None, None) => Ok(Member::Absent),
        }
    }

    fn stand_in_member(
        &mut self,
        class: Handle,
        real: Option<&Class<'py>>,
        stand_in: ClassId,
        name: Name,
    ) -> PyResult<Member> {
        let Some(real) = real else {
            let item = library::try_ask(|prelude| prelude.member(stand_in, name))?;
            return self.item_member(class, name, item);
        };
        if access::is_written_in_python(real) && !name.starts_with('%') {
            let members = access::class_dict(real)?;
            let source = package_module(self.py, "_source")?;
            if let Some(member) = members.get_item(name.as_str())?
                && source.call_method1("is_users_function", (member,))?.is_truthy()?
            {
                return self.python_class_member(class, real, name);
            }
            self.guard_entry(&members, &name)?;
        }
        match library::inherited_member(stand_in, name)? {
            Some((owner, item)) => {
                // The lookup will come to a real base by itself, and perhaps to an override first.
                let owner = self.stand_in_handle(owner)?;
                let base = self.sides_of(owner)?.0.filter(|_| owner != class);
                let comes_later = base.is_some_and(|base| real.mro().iter().any(|it| it.is(&base)));
                self.item_member(class, name, (!comes_later).then_some(item))
            }
            None => missing_member(real, name, true),
        }
    }

    fn python_class_member(
        &mut self,
        class: Handle,
        real: &Class<'py>,
        name: Name,
    ) -> PyResult<Member> {
        let members = access::class_dict(real)?;
        if let Some(substitute) = substitute(real, &members, name)? {
            self.guard_entry(&members, &name)?;
            if let Some(original) = members.get_item(name.as_str())? {
                let original = original.getattr_opt("__func__")?.unwrap_or(original);
                if matches!(Kind::of(&original)?, Kind::Function) {
                    self.guard_attribute(&original, "__defaults__")?;
                }
            }
            return substitute.first().map_or(Ok(Member::Absent), |it| self.fixed(class, name, it));
        }
        match members.get_item(name.as_str())? {
            _ if name.starts_with('%') => return Ok(Member::Absent),
            Some(member) if access::is_slot_descriptor(&member) => {
                self.guard_entry(&members, &name)?;
                return Ok(Member::Absent);
            }
            Some(_) if name == "__dict__" || name == "__weakref__" => {
                return Ok(Member::Unsupported);
            }
            _ => {}
        }
        let (dict, key) = (self.kept.keep(&members), self.kept.keep_name(self.py, &name));
        let place = Place::ClassEntry { class: self.kept.keep(real), dict, key };
        self.variable(class, name, real, place)
    }

    fn guard_entry(&mut self, dict: &Bound<'py, PyDict>, name: &str) -> PyResult<()> {
        let value = dict.get_item(name)?.map(|value| self.kept.keep(&value));
        let (dict, key) = (self.kept.keep(dict), self.kept.keep_name(self.py, name));
        self.guards.insert(Guard::Entry { dict, key, value });
        Ok(())
    }

    pub(super) fn builtins_of(&mut self, module: Handle) -> PyResult<Handle> {
        let Entity::Module { globals, .. } = &self.entities[module] else {
            return Ok(self.mirror_handle("builtins".into()));
        };
        match globals.get_item("__builtins__")? {
            Some(builtins) if builtins.is_instance_of::<PyDict>() => self.globals_handle(&builtins),
            Some(builtins) if builtins.is_instance_of::<PyModule>() => {
                self.module_handle(&builtins)
            }
            _ => self.module_handle(self.py.import("builtins")?.as_any()),
        }
    }

    pub(super) fn import_module(
        &mut self,
        from: Handle,
        name: Name,
    ) -> PyResult<Result<Handle, String>> {
        let package = match self.entities[from].clone() {
            Entity::File(file) if name.starts_with('.') => {
                let imported = library::ask(|prelude| prelude.import(file, name));
                return Ok(
                    match imported.map(|file| self.item_value(&Item::File(file))).transpose()? {
                        Some(Value::Module(module)) => Ok(module),
                        _ => Err(format!("the prelude has no module `{name}`")),
                    },
                );
            }
            Entity::Module { globals, .. } => globals.get_item("__package__")?,
            _ => return Ok(Ok(self.mirror_handle(name))),
        };
        match self.py.import("importlib")?.call_method1("import_module", (name.as_str(), package)) {
            Ok(module) if module.is_instance_of::<PyModule>() => {
                self.module_handle(&module).map(Ok)
            }
            Ok(_) => Ok(Err(format!("`{name}` is not a module"))),
            Err(error) if error.is_instance_of::<PyException>(self.py) => {
                Ok(Err(error.value(self.py).to_string()))
            }
            Err(interrupt) => Err(interrupt),
        }
    }
}

/// What `_generated.substitute` has in place of a member, for the classes that concern it.
fn substitute<'py>(
    class: &Class<'py>,
    members: &Bound<'py, PyDict>,
    name: Name,
) -> PyResult<Option<Vec<Object<'py>>>> {
    for mark in ["__dataclass_fields__", "_fields", "_member_map_", "_is_protocol"] {
        if members.contains(mark)? {
            let generated = package_module(class.py(), "_generated")?;
            return generated.call_method1("substitute", (class, name.as_str()))?.extract();
        }
    }
    Ok(None)
}

/// What to say about a name that no stand-in of a real class defines.
fn missing_member(class: &Class<'_>, name: Name, has_stand_in: bool) -> PyResult<Member> {
    let inherits_well =
        !has_stand_in && name == "__init__" && class.is_subclass_of::<PyBaseException>()?;
    let is_routine = ROUTINE_SLOTS.contains(&name.as_str()) && !access::is_written_in_python(class);
    let exists = access::class_dict(class)?.contains(name.as_str())?;
    Ok(if exists && !is_routine && !inherits_well { Member::Unsupported } else { Member::Absent })
}

fn is_constant(value: &Value) -> bool {
    match value {
        Value::Struct { items, .. } => items.iter().all(is_constant),
        _ => matches!(
            value,
            Value::None
                | Value::NotImplemented
                | Value::Literal(_)
                | Value::Function(_)
                | Value::Class(_)
                | Value::Module(_)
                | Value::Intrinsic(_)
                | Value::Native(_)
        ),
    }
}
