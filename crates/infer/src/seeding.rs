//! Types of the values that exist at entry.
//!
//! Only the attributes that compiled code touches are looked at. An object that is found waits in a
//! queue, so that long chains and cycles need no recursion.

use std::rc::Rc;

use stellate_program::Name;
use stellate_program::world::{Handle, Member, Value};

use crate::program::Program;
use crate::shapes::{CellId, ELEMENT, ShapeId, Source};
use crate::types::{Atom, Family, Ty};

/// Containers nested more deeply than this share a shape, so a linked structure has a finite type.
const DEEPEST_OWN_SHAPE: u32 = 6;

/// How the user would reach a live value.
#[derive(Clone, Copy)]
pub struct Path {
    pub owner: Option<Handle>,
    pub name: Name,
    pub index: Option<u32>,
}

pub struct LiveObject {
    shape: ShapeId,
    pub path: Path,
}

/// What a namespace holds under a name.
#[derive(Clone, Copy)]
pub enum Entry {
    Variable(CellId),
    Constant(Ty),
    Absent,
    Unsupported,
}

impl Program<'_> {
    pub fn member(&mut self, namespace: Handle, name: Name) -> Entry {
        if let Some(&entry) = self.members.get(&(namespace, name)) {
            return entry;
        }
        let entry = match self.world.member(namespace, name) {
            Member::Absent => Entry::Absent,
            Member::Unsupported => Entry::Unsupported,
            Member::Constant(value) => Entry::Constant(self.constant_type(&value)),
            Member::Variable(value) => {
                let cell = self.seeded_cell(name, &value);
                self.variables.push((namespace, name, cell));
                if self.everything_exposed {
                    self.expose_cell(cell);
                }
                Entry::Variable(cell)
            }
        };
        self.members.insert((namespace, name), entry);
        entry
    }

    pub fn constant_type(&mut self, value: &Value) -> Ty {
        let path = Path { owner: None, name: Name::default(), index: None };
        self.type_of(value, Ty::NEVER, path, 0)
    }

    pub fn seeded_cell(&mut self, name: Name, value: &Value) -> CellId {
        let cell = self.new_cell(name);
        self.seed(cell, value, Path { owner: None, name, index: None }, 0);
        self.drain_seeds();
        cell
    }

    pub fn drain_seeds(&mut self) {
        while let Some((object, cell)) = self.unseeded.pop_front() {
            let name = self.cells[cell].name;
            match self.world.field(object, name) {
                Some(value) => {
                    let nesting = self.shapes[self.find_shape(self.live[&object].shape)].nesting;
                    self.seed(
                        cell,
                        &value,
                        Path { owner: Some(object), name, index: None },
                        nesting,
                    );
                }
                None => {
                    let cell = self.find_cell(cell);
                    self.cells[cell].missing_on_host = true;
                }
            }
        }
    }

    /// Gives the shape a field for every attribute of its live objects.
    pub fn complete(&mut self, shape: ShapeId) {
        let shape = self.find_shape(shape);
        self.shapes[shape].complete = true;
        for object in self.shapes[shape].live.clone() {
            self.add_fields_of(shape, object, false);
        }
    }

    fn add_fields_of(&mut self, shape: ShapeId, object: Handle, private: bool) {
        for name in self.world.field_names(object, private) {
            self.field_cell(shape, name);
        }
    }

    fn seed(&mut self, cell: CellId, value: &Value, path: Path, nesting: u32) {
        let ty = self.type_of(value, self.cell_type(cell), path, nesting);
        self.widen(cell, ty, Some(&|| Source::Entry(path)));
    }

    /// `beside` is the type of the other values in the same place, whose shapes are reused.
    fn type_of(&mut self, value: &Value, beside: Ty, path: Path, nesting: u32) -> Ty {
        let atom = match value {
            Value::None => Atom::None,
            Value::NotImplemented => Atom::NotImplemented,
            Value::Unbound => Atom::Unbound,
            Value::Literal(literal) => Atom::Known(*literal),
            Value::Bool => Atom::Bool,
            Value::Int => Atom::Int,
            Value::Wide => Atom::Wide,
            Value::Big => Atom::Big,
            Value::Float => Atom::Float,
            Value::Str => Atom::Str,
            Value::Address => Atom::Address,
            Value::Function(function) => Atom::Function(*function),
            Value::Class(class) => Atom::Class(*class),
            Value::Module(module) => Atom::Module(*module),
            Value::Intrinsic(name) => Atom::Intrinsic(*name),
            Value::Native(name) => Atom::Native(*name),
            Value::Foreign { name, .. } => Atom::Foreign(*name),
            Value::Struct { class, items } => {
                let others = self.components_beside(beside, |atom, length| {
                    matches!(atom, Atom::Struct(other, _) if other == *class)
                        && length == items.len()
                });
                let mut types = Vec::with_capacity(items.len());
                for (index, item) in items.iter().enumerate() {
                    let beside = others.as_ref().map_or(Ty::NEVER, |others| others[index]);
                    types.push(self.type_of(item, beside, path, nesting));
                }
                Atom::Struct(*class, self.types.list(&types))
            }
            Value::Method { function, receiver } => {
                let others =
                    self.components_beside(beside, |atom, _| matches!(atom, Atom::Method(..)));
                let [a, b] = others.map_or([Ty::NEVER; 2], |others| [others[0], others[1]]);
                Atom::Method(
                    self.type_of(function, a, path, nesting),
                    self.type_of(receiver, b, path, nesting),
                )
            }
            Value::Object { class, identity, variant } => {
                let variant = variant.as_ref().map(|variant| self.constant_type(variant));
                let family = Family::Instance { class: *class, variant };
                Atom::Object(match self.is_frozen_class(*class) {
                    true => self.live_view(*identity, family),
                    false => self.live_shape(*identity, family, beside, path, nesting),
                })
            }
            Value::Closure { function, identity } => {
                let family = Family::Closure(self.host_routine(*function));
                Atom::Object(self.live_shape(*identity, family, beside, path, nesting))
            }
            Value::Buffer(elements) => {
                let shape = self.shape_beside(beside, Family::Buffer);
                let shape = shape.unwrap_or_else(|| self.new_shape(Family::Buffer));
                let cell = self.field_cell(shape, ELEMENT.into());
                for (index, element) in elements.iter().enumerate() {
                    self.seed(cell, element, Path { index: Some(index as u32), ..path }, nesting);
                }
                Atom::Buffer(shape)
            }
        };
        self.types.single(atom)
    }

    fn components_beside(
        &self,
        beside: Ty,
        fits: impl Fn(Atom, usize) -> bool,
    ) -> Option<Rc<[Ty]>> {
        self.types.atoms(beside).iter().find_map(|&atom| {
            let components = self.types.components(atom);
            fits(atom, components.len()).then_some(components)
        })
    }

    fn shape_beside(&self, beside: Ty, family: Family) -> Option<ShapeId> {
        self.types.atoms(beside).iter().find_map(|&atom| match atom {
            Atom::Object(shape) | Atom::Buffer(shape) if self.types.family(shape) == family => {
                Some(self.find_shape(shape))
            }
            _ => None,
        })
    }

    fn live_view(&mut self, object: Handle, family: Family) -> ShapeId {
        let mut fields = Vec::new();
        for name in self.world.field_names(object, true) {
            let value = self.world.field(object, name);
            fields.extend(value.map(|value| (name, self.constant_type(&value))));
        }
        self.view(family, fields)
    }

    fn live_shape(
        &mut self,
        object: Handle,
        family: Family,
        beside: Ty,
        path: Path,
        nesting: u32,
    ) -> ShapeId {
        if let Some(known) = self.live.get(&object) {
            return self.find_shape(known.shape);
        }
        let shape = self.shape_beside(beside, family).unwrap_or_else(|| {
            if !self.has_shape_per_site(family) {
                return self.shared_shape(family);
            }
            let deep = nesting >= DEEPEST_OWN_SHAPE;
            let shape = if deep { self.shared_shape(family) } else { self.new_shape(family) };
            self.shapes[shape].nesting = nesting + 1;
            shape
        });
        self.live.insert(object, LiveObject { shape, path });
        let data = &mut self.shapes[shape];
        data.live.push(object);
        self.unseeded.extend(data.fields.iter().map(|&(_, cell)| (object, cell)));
        let (is_first, complete) = (data.live.len() == 1, data.complete);
        if is_first && matches!(family, Family::Instance { .. }) {
            // The host needs every private field to rebuild a container.
            self.add_fields_of(shape, object, true);
        }
        if complete {
            self.add_fields_of(shape, object, false);
        }
        shape
    }

    /// The path as source text, such as `sim.cells[3].mass`.
    pub fn path_text(&self, path: Path) -> String {
        const LONGEST: usize = 12;
        let mut steps = Vec::new();
        let mut next = Some(path);
        while let Some(Path { owner, name, index }) = next {
            if steps.len() == LONGEST {
                steps.push("(...)".to_owned());
                break;
            }
            steps.push(match (owner, index) {
                (None, _) => name.to_string(),
                (_, Some(index)) if name == "%items" => format!("[{index}]"),
                (_, Some(_)) => "[...]".to_owned(),
                _ if name.starts_with('%') => String::new(),
                _ => format!(".{name}"),
            });
            next = owner.map(|owner| self.live[&owner].path);
        }
        steps.into_iter().rev().collect()
    }
}
