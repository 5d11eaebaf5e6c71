//! Loads and stores of fields, variables and buffer elements.

use cranelift_entity::EntityRef;
use stellate_ir::{Address, Op, Operand, RecordId, Region, Type};
use stellate_program::Name;
use stellate_program::world::Handle;

use super::emit::Parts;
use super::{Body, Flow, Val};
use crate::seeding::Entry;
use crate::shapes::{CellId, ShapeId, Source};
use crate::types::{Atom, Family, Ty};

/// Memory that has no cell.
#[derive(Clone, Copy)]
pub enum RawRegion {
    /// The elements of all arrays, which may overlap whatever their types.
    Arrays,
    Private,
    Text,
    Runtime,
}

impl RawRegion {
    pub const NAMES: [&str; 4] = ["arrays", "private", "text", "runtime"];

    pub fn at(self, base: Operand, index: Operand, scale: u32, offset: usize) -> Address {
        Address { base, index, scale, offset: offset as u32, region: Region::new(self as usize) }
    }
}

fn cell_address(base: Operand, cell: CellId, is_flag: bool) -> Address {
    let region = Region::new(RawRegion::NAMES.len() + 2 * cell.index() + usize::from(is_flag));
    Address { base, index: Operand::word(0), scale: 0, offset: 0, region }
}

/// The cell that a provisional region stands for, and whether it is that cell's presence flag.
pub fn decode_region(region: Region) -> Option<(CellId, bool)> {
    let number = region.index().checked_sub(RawRegion::NAMES.len())?;
    Some((CellId::new(number / 2), number % 2 == 1))
}

impl Body<'_, '_> {
    pub(super) fn cell_type(&mut self, cell: CellId) -> Ty {
        self.p.read_cell(cell, self.site.instance)
    }

    /// Loads from a field or a variable, or from the element of a buffer at `index`.
    pub(super) fn load(&mut self, base: Operand, cell: CellId, index: Option<Operand>) -> Flow {
        let ty = self.cell_type(cell);
        if ty == Ty::NEVER {
            return self.unreachable();
        }
        let address = self.address(base, cell, index);
        let value = self.load_at(address, ty);
        self.loaded_from.insert(value.id, cell);
        Ok(value)
    }

    pub(super) fn store(
        &mut self,
        base: Operand,
        cell: CellId,
        index: Option<Operand>,
        value: &Val,
    ) {
        let (hidden, position) = (self.definition.is_hidden(), self.position());
        let source = || Source::Store(position.clone());
        self.p.widen(cell, value.ty, if hidden { None } else { Some(&source) });
        self.p.stores += 1;
        let root = self.p.find_cell(cell);
        self.p.cells[root].first_store = self.p.cells[root].first_store.min(self.p.stores);
        self.out.written.push(cell);
        let ty = self.cell_type(cell);
        let value = self.convert(value, ty);
        let address = self.address(base, cell, index);
        self.store_at(address, &value);
    }

    /// Nulls the pointers of a buffer's element, which is not read again before it is set.
    pub(super) fn clear_pointers(&mut self, base: Operand, cell: CellId, index: Operand) {
        let (ty, start) = (self.cell_type(cell), self.address(base, cell, Some(index)));
        for (address, part) in self.part_addresses(start, ty) {
            if part == Type::Ptr {
                self.emit(Op::Store(address, Operand::Null), &[]);
            }
        }
    }

    fn address(&mut self, base: Operand, cell: CellId, index: Option<Operand>) -> Address {
        let address = cell_address(base, cell, false);
        let scale = self.p.layout(self.p.cell_type(cell)).size;
        index.map_or(address, |index| Address { index, scale, ..address })
    }

    fn part_addresses(&mut self, start: Address, ty: Ty) -> Vec<(Address, Type)> {
        let layout = self.p.layout(ty);
        let address = |offset| Address { offset: start.offset + offset, ..start };
        layout.offsets.iter().zip(&layout.parts).map(|(&at, &part)| (address(at), part)).collect()
    }

    pub(super) fn load_at(&mut self, start: Address, ty: Ty) -> Val {
        let addresses = self.part_addresses(start, ty);
        let parts: Parts =
            addresses.into_iter().map(|(at, part)| self.compute(Op::Load(at), part)).collect();
        self.value(ty, parts)
    }

    pub(super) fn store_at(&mut self, start: Address, value: &Val) {
        for ((address, _), &part) in
            self.part_addresses(start, value.ty).into_iter().zip(&value.parts)
        {
            self.emit(Op::Store(address, part), &[]);
        }
    }

    fn statics_for(&mut self, ty: Ty) -> Operand {
        match self.p.layout(ty).parts.is_empty() {
            true => Operand::Null,
            false => self.compute(Op::Statics, Type::Ptr),
        }
    }

    pub(super) fn load_static(&mut self, cell: CellId) -> Flow {
        let statics = self.statics_for(self.p.cell_type(cell));
        self.load(statics, cell, None)
    }

    pub(super) fn store_static(&mut self, cell: CellId, value: &Val) {
        let statics = self.compute(Op::Statics, Type::Ptr);
        self.store(statics, cell, None, value);
    }

    /// What a module or class holds under a name: *unbound* if nothing, and `None` if the prelude
    /// lacks it.
    pub(super) fn read_member(&mut self, namespace: Handle, name: Name) -> Flow<Option<Val>> {
        Ok(match self.p.member(namespace, name) {
            Entry::Variable(cell) => Some(self.load_static(cell)?),
            Entry::Constant(ty) => Some(self.value(ty, Parts::new())),
            Entry::Absent => Some(self.constant(Atom::Unbound)),
            Entry::Unsupported => None,
        })
    }

    pub(super) fn write_member(&mut self, namespace: Handle, name: Name, value: &Val) -> Flow {
        let Entry::Variable(cell) = self.p.member(namespace, name) else {
            let owner = self.p.world.name(namespace);
            return self.unsupported("library-write", format!("cannot rebind `{owner}.{name}`"));
        };
        self.store_static(cell, value);
        Ok(self.none())
    }

    pub(super) fn shape_of(&self, object: &Val) -> ShapeId {
        match self.atom(object) {
            Atom::Object(shape) | Atom::Buffer(shape) => shape,
            _ => unreachable!("the value is an object"),
        }
    }

    pub(super) fn field(&mut self, object: &Val, name: Name) -> CellId {
        let shape = self.shape_of(object);
        let is_new = self.p.is_view(shape)
            && self.p.shapes[shape].fields.iter().all(|(field, _)| *field != name);
        assert!(!is_new, "a frozen object has no field `{name}`");
        let cell = self.p.field_cell(shape, name);
        self.p.drain_seeds();
        cell
    }

    /// Loads a field that is always set.
    pub(super) fn load_field(&mut self, object: &Val, name: Name) -> Flow {
        let cell = self.field(object, name);
        let shape = self.shape_of(object);
        if !self.p.is_view(shape) {
            return self.load(object.parts[0], cell, None);
        }
        let known = self.p.cell_type(cell);
        if known != Ty::NEVER && self.p.layout(known).parts.is_empty() {
            return Ok(self.value(known, Parts::new()));
        }
        let storage = self.p.storage_of(shape);
        let stored = self.p.field_cell(storage, name);
        let value = self.load(object.parts[0], stored, None)?;
        Ok(self.convert(&value, known))
    }

    pub(super) fn store_field(&mut self, object: &Val, name: Name, value: &Val) {
        assert!(!self.p.is_view(self.shape_of(object)), "`{name}` of a frozen object is assigned");
        let cell = self.field(object, name);
        self.store(object.parts[0], cell, None, value);
        if self.p.has_presence_flag(self.shape_of(object), name) {
            self.set_presence(object, cell, true);
        }
    }

    pub(super) fn set_presence(&mut self, object: &Val, cell: CellId, present: bool) {
        self.out.written.push(cell);
        self.emit(
            Op::Store(cell_address(object.parts[0], cell, true), Operand::bool(present)),
            &[],
        );
    }

    /// Whether the object holds this attribute now.
    pub(super) fn is_present(&mut self, object: &Val, name: Name) -> Val {
        let cell = self.field(object, name);
        if self.cell_type(cell) == Ty::NEVER {
            return self.known_bool(false);
        }
        if !self.p.has_presence_flag(self.shape_of(object), name) {
            return self.known_bool(true);
        }
        let flag = self.compute(Op::Load(cell_address(object.parts[0], cell, true)), Type::Bool);
        self.scalar(Atom::Bool, flag)
    }

    /// The shape of the objects of a family that the current statement creates.
    pub(super) fn shape_here(&mut self, family: Family) -> ShapeId {
        if !self.p.has_shape_per_site(family) {
            return self.p.shared_shape(family);
        }
        if let Some(&shape) = self.p.site_shapes.get(&(self.site, family)) {
            return self.p.find_shape(shape);
        }
        let shape = self.p.new_shape(family);
        self.p.shapes[shape].creator = Some(self.site.instance);
        self.p.site_shapes.insert((self.site, family), shape);
        shape
    }

    pub(super) fn allocate_frozen(&mut self, family: Family, fields: &[(Name, Val)]) -> Val {
        let view =
            self.p.view(family, fields.iter().map(|(name, value)| (*name, value.ty)).collect());
        let storage = self.p.storage_of(view);
        let pointer = self.compute(Op::New(RecordId::new(storage.index())), Type::Ptr);
        let object = self.scalar(Atom::Object(storage), pointer);
        fields.iter().for_each(|(name, value)| self.store_field(&object, *name, value));
        self.scalar(Atom::Object(view), pointer)
    }

    pub(super) fn allocate(&mut self, family: Family) -> Val {
        let shape = self.shape_here(family);
        let pointer = self.compute(Op::New(RecordId::new(shape.index())), Type::Ptr);
        self.scalar(Atom::Object(shape), pointer)
    }
}
