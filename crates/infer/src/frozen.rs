//! Objects whose fields never change, such as the headers of arrays.
//!
//! Unifying their shapes would cost every 3-vector its known length as soon as one met a longer
//! array. So all objects of such a family share one layout, which stores every field, and a *view*
//! says what is known about some of them. Views are compared by content, and two that meet give a
//! third. Converting between them is free.

use stellate_program::Name;
use stellate_program::world::Handle;

use crate::program::Program;
use crate::seeding::Entry;
use crate::shapes::ShapeId;
use crate::types::{Atom, Family, Ty};

impl Program<'_> {
    pub fn is_frozen_class(&mut self, class: Handle) -> bool {
        self.class(class).in_prelude
            && matches!(self.member(class, "%frozen".into()), Entry::Constant(_))
    }

    pub fn is_view(&self, shape: ShapeId) -> bool {
        self.shapes[shape].is_view
    }

    /// The shape that decides where the fields of a shape's objects lie.
    pub fn storage_of(&mut self, shape: ShapeId) -> ShapeId {
        if self.is_view(shape) { self.shared_shape(self.types.family(shape)) } else { shape }
    }

    pub fn view(&mut self, family: Family, mut fields: Vec<(Name, Ty)>) -> ShapeId {
        fields.sort_by_key(|&(name, _)| name);
        let types: Vec<Ty> = fields.iter().map(|&(_, ty)| ty).collect();
        let key = (family, self.types.list(&types));
        if let Some(&view) = self.views.get(&key) {
            return view;
        }
        let (view, storage) = (self.new_shape(family), self.shared_shape(family));
        self.shapes[view].is_view = true;
        self.views.insert(key, view);
        for (name, ty) in fields {
            let general = self.types.general(ty);
            for (shape, ty) in [(view, ty), (storage, general)] {
                let cell = self.field_cell(shape, name);
                self.widen(cell, ty, None);
            }
        }
        view
    }

    pub fn view_fields(&self, view: ShapeId) -> Vec<(Name, Ty)> {
        self.shapes[view].fields.iter().map(|&(name, cell)| (name, self.cell_type(cell))).collect()
    }

    pub fn join_views(&mut self, a: ShapeId, b: ShapeId) -> ShapeId {
        let pairs = self.view_fields(a).into_iter().zip(self.view_fields(b));
        let fields =
            pairs.map(|((name, ours), (_, theirs))| (name, self.join(ours, theirs))).collect();
        self.view(self.types.family(a), fields)
    }

    /// The type with each view replaced by what `change` makes of it.
    pub fn map_views(
        &mut self,
        ty: Ty,
        change: &mut dyn FnMut(&mut Self, ShapeId) -> ShapeId,
    ) -> Ty {
        let mut views = self.types.shapes_in(ty);
        views.retain(|&shape| self.is_view(shape));
        let changed: Vec<(ShapeId, ShapeId)> =
            views.into_iter().map(|view| (view, change(self, view))).collect();
        self.types.map_leaves(ty, &mut |atom| {
            let found = changed.iter().find(|&&(view, _)| atom == Atom::Object(view));
            found.map_or(atom, |&(_, new)| Atom::Object(new))
        })
    }

    /// The type with no known value left in it, nor in its views.
    pub fn without_knowledge(&mut self, ty: Ty) -> Ty {
        let ty = self.types.general(ty);
        self.map_views(ty, &mut |program, view| {
            let mut fields = program.view_fields(view);
            fields.iter_mut().for_each(|(_, ty)| *ty = program.types.general(*ty));
            program.view(program.types.family(view), fields)
        })
    }
}
