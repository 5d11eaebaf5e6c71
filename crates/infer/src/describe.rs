//! Builds the [`Boundary`] from the final types.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};
use stellate_diagnostics::Position;
use stellate_ir::{RecordId, Region};
use stellate_program::Literal;
use stellate_program::world::Value;

use crate::boundary::{
    Boundary, BufferId, BufferLayout, ExceptionClass, Field, HostCall, Presence, RecordKind,
    RecordLayout, Repr, Variable,
};
use crate::instances::InstanceId;
use crate::layout::Form;
use crate::program::Program;
use crate::records::Placement;
use crate::shapes::{CellId, ELEMENT, ShapeId};
use crate::types::{Atom, Family, Ty};

struct Describer<'a, 'w> {
    p: &'a mut Program<'w>,
    placement: &'a mut Placement,
    written: FxHashSet<CellId>,
    buffer_ids: FxHashMap<ShapeId, BufferId>,
    buffers: Vec<ShapeId>,
}

pub fn describe(
    program: &mut Program<'_>,
    placement: &mut Placement,
    reached: &[InstanceId],
) -> Boundary {
    let stores = reached.iter().flat_map(|&id| &program.instances[id].output.written);
    let written = stores.map(|&cell| program.find_cell(cell)).collect();
    Describer {
        p: program,
        placement,
        written,
        buffer_ids: FxHashMap::default(),
        buffers: Vec::new(),
    }
    .boundary()
}

impl Describer<'_, '_> {
    fn boundary(mut self) -> Boundary {
        let mut boundary =
            Boundary { statics_size: self.placement.statics_size, ..Boundary::default() };
        boundary.arguments =
            self.p.arguments.clone().into_iter().map(|cell| self.cell(cell)).collect();
        boundary.argument_regions =
            self.p.arguments.clone().into_iter().map(|cell| self.region(cell)).collect();
        boundary.result = self.p.result.map(|cell| self.cell(cell)).unwrap_or_default();
        for (namespace, name, cell) in self.p.variables.clone() {
            let (repr, written) = (self.cell(cell), self.written.contains(&cell));
            let region = self.region(cell);
            boundary.variables.push(Variable { namespace, name, repr, region, written });
        }
        for raisable in self.p.tables.exceptions.clone() {
            boundary.exceptions.push(raisable.map(|raisable| {
                let shape = self
                    .p
                    .shared_shapes
                    .get(&Family::Instance { class: raisable.class, variant: None })
                    .copied();
                ExceptionClass {
                    class: raisable.class,
                    record: shape.map(|shape| self.placement.record(self.p, shape)),
                }
            }));
        }
        for call in self.p.tables.host_calls.clone() {
            let result_offset = self.p.result_offset(call.request);
            let (request, result) = (self.at(call.request, 0), self.at(call.result, result_offset));
            boundary.host_calls.push(HostCall { request, result, reach: call.reach });
        }
        // Each description may mention further records and buffers.
        loop {
            if let Some(&shape) = self.placement.shapes.get(boundary.records.len()) {
                boundary.records.push(self.record(RecordId::new(boundary.records.len()), shape));
            } else if let Some(&shape) = self.buffers.get(boundary.buffers.len()) {
                boundary.buffers.push(self.buffer(shape));
            } else {
                return boundary;
            }
        }
    }

    fn record(&mut self, id: RecordId, shape: ShapeId) -> RecordLayout {
        let kind = match self.p.types.family(shape) {
            Family::Instance { class, variant } => {
                RecordKind::Instance { class, variant: variant.map(|ty| self.constant(ty)) }
            }
            Family::Closure(routine) => {
                match (self.p.routines[routine].host, self.p.nested_definition(routine)) {
                    (Some(function), _) => RecordKind::HostClosure(function),
                    (None, definition) => {
                        let definition = definition.expect("nested code comes with its source");
                        let code = &definition.code;
                        RecordKind::Closure {
                            definition: Position { file: code.file.clone(), span: code.span },
                            name: code.name,
                            module: definition.module.expect("only the entry has no module"),
                            options: definition.options.unwrap_or_default(),
                        }
                    }
                }
            }
            Family::Buffer => unreachable!("a buffer has no record"),
        };
        let known = if self.p.is_view(shape) { self.p.view_fields(shape) } else { Vec::new() };
        let known = known.into_iter().map(|(name, ty)| (name, self.known_items(ty))).collect();
        let shape = self.p.storage_of(shape);
        let mut fields = Vec::new();
        for (name, cell) in self.p.ordered_fields(shape) {
            let has_flag =
                self.p.has_presence_flag(shape, name) && self.p.cell_type(cell) != Ty::NEVER;
            let presence = has_flag.then(|| Presence {
                at: self.placement.offset(self.p, cell, true),
                region: self.placement.region(self.p, cell, true),
            });
            fields.push(Field {
                name,
                repr: self.cell(cell),
                region: self.region(cell),
                presence,
                written: self.written.contains(&cell),
            });
        }
        let record = &self.placement.records[id];
        let complete = self.p.shapes[shape].complete;
        RecordLayout {
            kind,
            tag: record.tag,
            size: record.size,
            has_pointers: record.has_pointers,
            fields,
            complete,
            known,
        }
    }

    fn known_items(&self, ty: Ty) -> Vec<Option<Literal>> {
        match self.p.types.only(ty) {
            Some(Atom::Known(literal)) => vec![Some(literal)],
            Some(Atom::Struct(_, items)) => {
                self.p.types.items(items).iter().flat_map(|&item| self.known_items(item)).collect()
            }
            _ => vec![None],
        }
    }

    fn buffer(&mut self, shape: ShapeId) -> BufferLayout {
        let cell = self.p.field_cell(shape, ELEMENT.into());
        let ty = self.p.cell_type(cell);
        let layout = self.p.layout(ty);
        let written = self.written.contains(&cell);
        BufferLayout {
            element: self.at(ty, 0),
            region: self.region(cell),
            stride: layout.size,
            has_pointers: layout.has_pointers(),
            written,
        }
    }

    fn cell(&mut self, cell: CellId) -> Repr {
        let offset = self.placement.offset(self.p, cell, false);
        self.at(self.p.cell_type(cell), offset)
    }

    fn region(&mut self, cell: CellId) -> Region {
        self.placement.region(self.p, cell, false)
    }

    fn at(&mut self, ty: Ty, start: u32) -> Repr {
        let offsets: Vec<u32> =
            self.p.layout(ty).offsets.iter().map(|offset| start + offset).collect();
        self.repr(ty, &offsets)
    }

    /// `offsets` has an entry for each part of the type.
    fn repr(&mut self, ty: Ty, offsets: &[u32]) -> Repr {
        let atoms = self.p.types.atoms(ty);
        match &self.p.layout(ty).form {
            Form::Plain => atoms.first().map_or(Repr::Never, |&atom| self.atom(atom, offsets)),
            Form::Pointer => self.objects(&atoms, offsets[0]),
            Form::Tagged(members) => {
                let member = |(&atom, used): (&Atom, &Vec<usize>)| {
                    let offsets: Vec<u32> = used.iter().map(|&part| offsets[part]).collect();
                    (self.p.types.tag(atom), self.atom(atom, &offsets))
                };
                Repr::Tagged {
                    at: offsets[0],
                    members: atoms.iter().zip(members).map(member).collect(),
                }
            }
        }
    }

    fn objects(&mut self, atoms: &[Atom], at: u32) -> Repr {
        let record = |&atom| match atom {
            Atom::Object(shape) => Some(self.placement.record(self.p, shape)),
            _ => None,
        };
        Repr::Object {
            at,
            records: atoms.iter().filter_map(record).collect(),
            nullable: atoms.contains(&Atom::None),
        }
    }

    fn atom(&mut self, atom: Atom, offsets: &[u32]) -> Repr {
        match atom {
            Atom::Known(literal) => Repr::Literal(literal),
            Atom::Bool => Repr::Bool(offsets[0]),
            Atom::Int => Repr::Int(offsets[0]),
            Atom::Wide => Repr::Wide(offsets[0]),
            Atom::Big => Repr::Big(offsets[0]),
            Atom::Float => Repr::Float(offsets[0]),
            Atom::Str => Repr::Str(offsets[0]),
            Atom::Address | Atom::Token => Repr::Address(offsets[0]),
            Atom::Foreign(name) => Repr::Foreign { at: offsets[0], name },
            Atom::Object(_) => self.objects(&[atom], offsets[0]),
            Atom::Buffer(shape) => {
                let shape = self.p.find_shape(shape);
                let layout = *self.buffer_ids.entry(shape).or_insert_with(|| {
                    self.buffers.push(shape);
                    BufferId::new(self.buffers.len() - 1)
                });
                Repr::Buffer { at: offsets[0], layout }
            }
            Atom::Struct(class, _) => Repr::Struct { class, items: self.components(atom, offsets) },
            Atom::Method(..) => {
                let mut pair = self.components(atom, offsets).into_iter().map(Box::new);
                Repr::Method {
                    function: pair.next().unwrap_or_default(),
                    receiver: pair.next().unwrap_or_default(),
                }
            }
            Atom::Done | Atom::Exact(_) | Atom::Keywords(..) => Repr::Internal,
            _ => {
                let ty = self.p.types.single(atom);
                Repr::Constant(self.constant(ty))
            }
        }
    }

    fn components(&mut self, atom: Atom, mut offsets: &[u32]) -> Vec<Repr> {
        let mut reprs = Vec::new();
        for &ty in self.p.types.components(atom).iter() {
            let own;
            (own, offsets) = offsets.split_at(self.p.layout(ty).parts.len());
            reprs.push(self.repr(ty, own));
        }
        reprs
    }

    /// The one value of a type that needs no storage.
    fn constant(&self, ty: Ty) -> Value {
        match self.p.types.only(ty) {
            Some(Atom::Unbound) => Value::Unbound,
            Some(Atom::None) => Value::None,
            Some(Atom::NotImplemented) => Value::NotImplemented,
            Some(Atom::Known(literal)) => Value::Literal(literal),
            Some(Atom::Function(function)) => Value::Function(function),
            Some(Atom::Class(class)) => Value::Class(class),
            Some(Atom::Module(module)) => Value::Module(module),
            Some(Atom::Intrinsic(name)) => Value::Intrinsic(name),
            Some(Atom::Native(name)) => Value::Native(name),
            Some(Atom::Struct(class, items)) => Value::Struct {
                class,
                items: self.p.types.items(items).iter().map(|&item| self.constant(item)).collect(),
            },
            other => unreachable!("{other:?} is not a constant"),
        }
    }
}
