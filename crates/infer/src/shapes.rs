//! The heap as inference sees it.
//!
//! A *cell* holds the type of one attribute, global or buffer element, and only ever widens. A
//! *shape* maps attribute names to cells. A user's class has one shape. A container has one for
//! each place that creates it, and shapes are unified when their objects flow together, so that a
//! value is never converted behind an alias.

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use stellate_diagnostics::Position;
use stellate_program::Name;
use stellate_program::world::Handle;

use crate::instances::InstanceId;
use crate::program::Program;
use crate::seeding::Path;
use crate::types::{Atom, Family, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShapeId(u32);
entity_impl!(ShapeId, "shape");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(u32);
entity_impl!(CellId, "cell");

#[derive(Default)]
pub struct Shape {
    pub merged_into: Option<ShapeId>,
    pub fields: Vec<(Name, CellId)>,
    cells: FxHashMap<Name, CellId>,
    /// The objects of this shape that exist at entry.
    pub live: Vec<Handle>,
    /// How many containers lie around those objects.
    pub nesting: u32,
    pub creator: Option<InstanceId>,
    /// The instances whose arguments mention this shape.
    pub users: Vec<InstanceId>,
    /// The instances that depend on which fields there are.
    pub listers: Vec<InstanceId>,
    /// Every attribute of the live objects has a field.
    pub complete: bool,
    pub exposed: bool,
    /// See `frozen`.
    pub is_view: bool,
}

pub struct Cell {
    merged_into: Option<CellId>,
    pub name: Name,
    pub ty: Ty,
    /// The instances that read or write it: both depend on its layout.
    readers: Vec<InstanceId>,
    /// Where each kind of value first came from, by tag.
    pub sources: Vec<(u32, Source)>,
    /// Orders a record's fields by their first store.
    pub first_store: u32,
    pub missing_on_host: bool,
    /// The interpreter may write it during the call, so it holds no known value.
    pub exposed: bool,
}

#[derive(Clone)]
pub enum Source {
    Store(Position),
    Entry(Path),
}

/// The one field of a buffer's shape.
pub const ELEMENT: &str = "%element";

impl Program<'_> {
    pub fn new_shape(&mut self, family: Family) -> ShapeId {
        self.types.register_shape(family);
        self.shapes.push(Shape::default())
    }

    /// The shape that all objects of a family share, where they do.
    pub fn shared_shape(&mut self, family: Family) -> ShapeId {
        if let Some(&shape) = self.shared_shapes.get(&family) {
            return self.find_shape(shape);
        }
        let shape = self.new_shape(family);
        self.shared_shapes.insert(family, shape);
        shape
    }

    pub fn has_shape_per_site(&mut self, family: Family) -> bool {
        match family {
            Family::Instance { class, .. } => {
                // A handler finds an exception's type from its class alone.
                self.class(class).in_prelude && !self.is_exception(class)
            }
            Family::Closure(_) | Family::Buffer => true,
        }
    }

    pub fn new_cell(&mut self, name: Name) -> CellId {
        self.cells.push(Cell {
            merged_into: None,
            name,
            ty: Ty::NEVER,
            readers: Vec::new(),
            sources: Vec::new(),
            first_store: u32::MAX,
            missing_on_host: false,
            exposed: false,
        })
    }

    pub fn find_shape(&self, mut shape: ShapeId) -> ShapeId {
        while let Some(parent) = self.shapes[shape].merged_into {
            shape = parent;
        }
        shape
    }

    pub fn find_cell(&self, mut cell: CellId) -> CellId {
        while let Some(parent) = self.cells[cell].merged_into {
            cell = parent;
        }
        cell
    }

    /// The cell of a field, created on first use. Seeding it is left to `drain_seeds`.
    pub fn field_cell(&mut self, shape: ShapeId, name: Name) -> CellId {
        let shape = self.find_shape(shape);
        if let Some(&cell) = self.shapes[shape].cells.get(&name) {
            return self.find_cell(cell);
        }
        let cell = self.new_cell(name);
        self.add_field(shape, name, cell);
        cell
    }

    fn add_field(&mut self, shape: ShapeId, name: Name, cell: CellId) {
        let data = &mut self.shapes[shape];
        data.fields.push((name, cell));
        data.cells.insert(name, cell);
        self.unseeded.extend(data.live.iter().map(|&object| (object, cell)));
        let listers = data.listers.clone();
        if data.exposed {
            self.expose_cell(cell);
        }
        self.invalidate(listers);
    }

    pub fn cell_type(&self, cell: CellId) -> Ty {
        self.cells[self.find_cell(cell)].ty
    }

    /// The cell's type; `reader` is compiled again if that widens.
    pub fn read_cell(&mut self, cell: CellId, reader: InstanceId) -> Ty {
        let cell = self.find_cell(cell);
        let data = &mut self.cells[cell];
        if data.readers.last() != Some(&reader) {
            data.readers.push(reader);
        }
        data.ty
    }

    pub fn widen(&mut self, cell: CellId, ty: Ty, source: Option<&dyn Fn() -> Source>) {
        loop {
            let root = self.find_cell(cell);
            let before = self.cells[root].ty;
            let mut joined = self.join(before, ty);
            // Joining unifies shapes, which may have reached this very cell.
            if self.find_cell(root) != root || self.cells[root].ty != before {
                continue;
            }
            let exposed = self.cells[root].exposed;
            if exposed {
                joined = self.without_knowledge(joined);
            }
            self.cells[root].ty = joined;
            if joined == before || joined == self.canonical(before) {
                return;
            }
            for &atom in source.map(|_| self.types.atoms(ty)).as_deref().unwrap_or_default() {
                let tag = self.types.tag(atom);
                let sources = &mut self.cells[root].sources;
                if sources.iter().all(|(seen, _)| *seen != tag) {
                    sources.extend(source.map(|source| (tag, source())));
                }
            }
            let readers = std::mem::take(&mut self.cells[root].readers);
            self.invalidate(readers);
            if exposed {
                self.expose(joined);
            }
            return;
        }
    }

    /// The type with each shape replaced by its representative.
    pub fn canonical(&mut self, ty: Ty) -> Ty {
        let shapes = &self.shapes;
        let find = |mut shape: ShapeId| {
            while let Some(parent) = shapes[shape].merged_into {
                shape = parent;
            }
            shape
        };
        self.types.map_leaves(ty, &mut |atom| match atom {
            Atom::Object(shape) => Atom::Object(find(shape)),
            Atom::Buffer(shape) => Atom::Buffer(find(shape)),
            other => other,
        })
    }

    pub fn same_type(&mut self, left: Ty, right: Ty) -> bool {
        left == right || self.canonical(left) == self.canonical(right)
    }

    /// The least type that holds both. Shapes of one family that meet here are unified.
    pub fn join(&mut self, left: Ty, right: Ty) -> Ty {
        if left == right || right == Ty::NEVER {
            return left;
        }
        let mut atoms = self.types.atoms(left).to_vec();
        for &atom in self.types.atoms(right).iter() {
            let tag = self.types.tag(atom);
            match atoms.iter().position(|&member| self.types.tag(member) == tag) {
                Some(index) => atoms[index] = self.join_atoms(atoms[index], atom),
                None => atoms.push(atom),
            }
        }
        let joined = self.types.union(atoms);
        self.canonical(joined)
    }

    fn join_atoms(&mut self, left: Atom, right: Atom) -> Atom {
        match (left, right) {
            _ if left == right => left,
            (Atom::Object(a), Atom::Object(b)) if self.is_view(a) => {
                Atom::Object(self.join_views(a, b))
            }
            (Atom::Object(a), Atom::Object(b)) | (Atom::Buffer(a), Atom::Buffer(b)) => {
                self.unify(a, b);
                left
            }
            _ => {
                let (ours, theirs) = (self.types.components(left), self.types.components(right));
                let joined: Vec<Ty> =
                    ours.iter().zip(theirs.iter()).map(|(&a, &b)| self.join(a, b)).collect();
                self.types.with_components(left, &joined).general()
            }
        }
    }

    pub fn unify(&mut self, a: ShapeId, b: ShapeId) {
        let (a, b) = (self.find_shape(a), self.find_shape(b));
        if a == b {
            return;
        }
        // The older one stays, so that the instances keyed by it stay in use.
        let (kept, gone) = (a.min(b), a.max(b));
        let merged = Shape { merged_into: Some(kept), ..Shape::default() };
        let old = std::mem::replace(&mut self.shapes[gone], merged);

        for &(name, cell) in &self.shapes[kept].fields {
            if !old.cells.contains_key(&name) {
                self.unseeded.extend(old.live.iter().map(|&object| (object, cell)));
            }
        }
        let mut pairs = Vec::new();
        for &(name, cell) in &old.fields {
            match self.shapes[kept].cells.get(&name) {
                Some(&ours) => pairs.push((ours, cell)),
                None => self.add_field(kept, name, cell),
            }
        }
        self.shapes[kept].live.extend(&old.live);
        self.shapes[kept].users.extend(&old.users);
        self.invalidate(old.listers);
        self.rekey(old.users);
        for (ours, theirs) in pairs {
            self.unify_cells(ours, theirs);
        }
        if old.complete || self.shapes[self.find_shape(kept)].complete {
            self.complete(kept);
        }
        if old.exposed {
            self.expose_shape(kept);
        }
    }

    fn unify_cells(&mut self, a: CellId, b: CellId) {
        let (kept, gone) = (self.find_cell(a), self.find_cell(b));
        if kept == gone {
            return;
        }
        let old = &mut self.cells[gone];
        old.merged_into = Some(kept);
        let (ty, exposed, missing) = (old.ty, old.exposed, old.missing_on_host);
        let (readers, sources) =
            (std::mem::take(&mut old.readers), std::mem::take(&mut old.sources));
        self.cells[kept].missing_on_host |= missing;
        self.cells[kept].sources.extend(sources);
        self.widen(kept, ty, None);
        if exposed {
            self.expose_cell(kept);
        }
        let kept = self.find_cell(kept);
        if self.same_type(ty, self.cells[kept].ty) {
            self.cells[kept].readers.extend(readers);
        } else {
            self.invalidate(readers);
        }
    }

    /// Lets the interpreter change whatever is reachable from a value of this type.
    pub fn expose(&mut self, ty: Ty) {
        for shape in self.types.shapes_in(ty) {
            // Neither a closure's captures nor the fields of a variant ever change.
            if let Family::Instance { variant: None, .. } | Family::Buffer =
                self.types.family(shape)
            {
                self.expose_shape(shape);
            } else {
                let shape = self.find_shape(shape);
                if self.passed_through.insert(shape) {
                    for (_, cell) in self.shapes[shape].fields.clone() {
                        self.expose(self.cell_type(cell));
                    }
                }
            }
        }
    }

    pub fn expose_shape(&mut self, shape: ShapeId) {
        let shape = self.find_shape(shape);
        if !std::mem::replace(&mut self.shapes[shape].exposed, true) {
            for (_, cell) in self.shapes[shape].fields.clone() {
                self.expose_cell(cell);
            }
        }
    }

    pub fn expose_cell(&mut self, cell: CellId) {
        let cell = self.find_cell(cell);
        let ty = self.cells[cell].ty;
        let may_be_a_flag = !self.cells[cell].name.starts_with('%');
        if !(self.keep_literals && may_be_a_flag) {
            if std::mem::replace(&mut self.cells[cell].exposed, true) {
                return;
            }
            self.widen(cell, ty, None);
        }
        self.expose(ty);
    }
}
