//! Tuples of known length, and the other values that are only their items side by side.

use stellate_ir::{BinaryOp as IrBinary, Condition, Operand};
use stellate_program::flow::BinaryOp;
use stellate_program::world::Handle;

use super::emit::Parts;
use super::scalars::known_integer;
use super::{Body, Flow, Val};
use crate::types::{Atom, Ty};

/// A longer tuple is kept on the heap, so that one that grows in a loop has a finite type.
const LONGEST: usize = 32;
const MOST_LENGTHS: usize = 2;
/// Likewise for one that is nested in a loop, as in `path = (node, path)`.
const DEEPEST: usize = 5;
/// The prelude's own nests must stay apart, so they only have a limit.
const DEEPEST_IN_PRELUDE: usize = 60;

impl Body<'_, '_> {
    pub(super) fn pack(&mut self, class: Handle, items: &[Val]) -> Val {
        let types: Vec<Ty> = items.iter().map(|item| item.ty).collect();
        let atom = Atom::Struct(class, self.p.types.list(&types));
        let ty = self.p.types.single(atom);
        self.value(ty, items.iter().flat_map(|item| item.parts.iter().copied()).collect())
    }

    pub(super) fn tuple(&mut self, items: &[Val]) -> Val {
        let class = self.p.named_class("builtins.tuple");
        self.pack(class, items)
    }

    pub(super) fn tuple_display(&mut self, items: &[Val]) -> Flow {
        let tuple = self.tuple(items);
        if self.definition.is_hidden() || self.p.types.depth(tuple.ty) <= DEEPEST {
            return self.within_limits(tuple);
        }
        self.move_to_heap(tuple)
    }

    fn move_to_heap(&mut self, tuple: Val) -> Flow {
        let list = self.call_library("builtins.list", &[tuple])?;
        self.call_library("builtins.tuple", &[list])
    }

    /// Forgets the length of a tuple that has had several, since it is probably growing in a loop.
    pub(super) fn of_unknown_length(&mut self, value: &Val) -> Flow<Option<Val>> {
        let is_packed = |body: &mut Self, atom| matches!(atom, Atom::Struct(class, _) if body.p.is_named(class, "builtins.tuple"));
        let lengths =
            self.p.types.atoms(value.ty).iter().filter(|&&atom| is_packed(self, atom)).count();
        if self.definition.is_hidden() || lengths <= MOST_LENGTHS {
            return Ok(None);
        }
        let moved =
            self.split(value, &mut |body, value| match is_packed(body, body.atom(&value)) {
                true => body.move_to_heap(value),
                false => Ok(value),
            });
        moved.map(Some)
    }

    pub(super) fn within_limits(&mut self, packed: Val) -> Flow {
        if self.p.types.depth(packed.ty) > DEEPEST_IN_PRELUDE || packed.parts.len() > 4096 {
            let headline = format!("a {} is nested ever more deeply", self.type_name(&packed));
            return self.unsupported("endless-nesting", headline);
        }
        Ok(packed)
    }

    /// The values that a compound value is made of.
    pub(super) fn components(&mut self, value: &Val) -> Vec<Val> {
        let mut parts = value.parts.iter().copied();
        let types = self.p.types.components(self.atom(value));
        let component = |&ty| {
            let own: Parts = parts.by_ref().take(self.p.layout(ty).parts.len()).collect();
            self.value(ty, own)
        };
        types.iter().map(component).collect()
    }

    /// The items of a tuple of known length, unless its class overrides `method`.
    pub(super) fn tuple_items(&mut self, value: &Val, method: &str) -> Option<Vec<Val>> {
        let Atom::Struct(class, _) = self.atom(value) else { return None };
        let is_plain = self.p.is_named(class, "builtins.tuple")
            || self.p.inherits(class, "builtins.tuple")
                && !self.overrides(class, method, "builtins.tuple");
        is_plain.then(|| self.components(value))
    }

    pub(super) fn concatenate(&mut self, op: BinaryOp, left: &Val, right: &Val) -> Option<Val> {
        if op != BinaryOp::Add {
            return None;
        }
        let items =
            [self.tuple_items(left, "__add__")?, self.tuple_items(right, "__radd__")?].concat();
        // One that the user's code lengthens may be growing in a loop, with a type for each length.
        let longest = if self.definition.is_hidden() { LONGEST } else { LONGEST / 4 };
        if items.len() <= longest {
            return Some(self.tuple(&items));
        }
        None
    }

    /// Indexes by an integer, or slices by known bounds.
    pub(super) fn tuple_item(&mut self, items: &[Val], key: &Val) -> Option<Flow> {
        let atom = self.atom(key);
        let length = items.len() as i128;
        if let Some(index) = known_integer(atom) {
            let item = usize::try_from(if index < 0 { index + length } else { index })
                .ok()
                .and_then(|at| items.get(at));
            return Some(
                item.cloned()
                    .map_or_else(|| self.fail("IndexError", "tuple index out of range"), Ok),
            );
        }
        if matches!(atom, Atom::Int | Atom::Bool) {
            return Some(self.select_item(items, key));
        }
        let Atom::Struct(class, bounds) = atom else { return None };
        if !self.p.is_named(class, "builtins.slice") {
            return None;
        }
        let bound = |&ty| match self.p.types.only(ty)? {
            Atom::None => Some(None),
            atom => known_integer(atom).map(Some),
        };
        let bounds: Vec<Option<i128>> =
            self.p.types.items(bounds).iter().map(bound).collect::<Option<_>>()?;
        let step = bounds[2].unwrap_or(1);
        let (lowest, highest) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let clamp = |at: i128| (if at < 0 { at + length } else { at }).clamp(lowest, highest);
        let start = bounds[0].map_or(if step > 0 { lowest } else { highest }, clamp);
        let stop = bounds[1].map_or(if step > 0 { highest } else { lowest }, clamp);
        let indices = std::iter::successors(Some(start), |at| at.checked_add(step));
        let chosen = indices.take_while(|&at| if step > 0 { at < stop } else { at > stop });
        (step != 0).then(|| {
            Ok(self.tuple(&chosen.map(|at| items[at as usize].clone()).collect::<Vec<_>>()))
        })
    }

    fn select_item(&mut self, items: &[Val], index: &Val) -> Flow {
        let (index, length) = (self.as_signed(index), Operand::word(items.len() as i64));
        let (is_negative, wrapped) = (
            self.test(Condition::Lt, index, Operand::word(0)),
            self.binary(IrBinary::Add, index, length),
        );
        let index = self.select(is_negative, wrapped, index);
        let is_within = self.test(Condition::Below, index, length);
        self.require_that(is_within, "IndexError", "tuple index out of range")?;
        let Some((first, rest)) = items.split_first() else { return self.unreachable() };
        let ty = items.iter().fold(Ty::NEVER, |ty, item| self.p.join(ty, item.ty));
        let mut parts = self.convert(first, ty).parts;
        for (at, item) in (1..).zip(rest) {
            let is_this = self.test(Condition::Eq, index, Operand::word(at));
            for (part, candidate) in parts.iter_mut().zip(self.convert(item, ty).parts) {
                *part = self.select(is_this, candidate, *part);
            }
        }
        Ok(self.value(ty, parts))
    }

    pub(super) fn unpack(&mut self, value: &Val, count: usize, star: Option<usize>) -> Flow {
        self.split(value, &mut |body, value| {
            let items = match (body.tuple_items(&value, "__iter__"), star) {
                (Some(items), _) => body.unpack_tuple(items, count, star)?,
                (None, Some(star)) => body.unpack_around(&value, star, count - star - 1)?,
                (None, None) => {
                    let expected = body.known_int(count);
                    let unpacker = body.call_library("support.Unpacker", &[value, expected])?;
                    let items = (0..count)
                        .map(|_| body.call_method(&unpacker, "%take", &[]))
                        .collect::<Flow<_>>()?;
                    body.call_method(&unpacker, "%finish", &[])?;
                    items
                }
            };
            Ok(body.tuple(&items))
        })
    }

    fn unpack_tuple(
        &mut self,
        mut items: Vec<Val>,
        count: usize,
        star: Option<usize>,
    ) -> Flow<Vec<Val>> {
        let (least, got) = (count - usize::from(star.is_some()), items.len());
        if got < least {
            let qualifier = if star.is_some() { "at least " } else { "" };
            return self.fail(
                "ValueError",
                &format!("not enough values to unpack (expected {qualifier}{least}, got {got})"),
            );
        }
        if let Some(star) = star {
            let middle: Vec<Val> = items.drain(star..star + got - least).collect();
            let middle = self.tuple(&middle);
            items.insert(star, self.call_library("builtins.list", &[middle])?);
        } else if got > count {
            let detail =
                if self.p.python_minor() >= 14 { format!(", got {got}") } else { String::new() };
            return self.fail(
                "ValueError",
                &format!("too many values to unpack (expected {count}{detail})"),
            );
        }
        Ok(items)
    }

    fn unpack_around(&mut self, value: &Val, before: usize, after: usize) -> Flow<Vec<Val>> {
        let arguments = [value.clone(), self.known_int(before), self.known_int(after)];
        let list = self.call_library("support.unpack_starred", &arguments)?;
        let first = self.known_int(0);
        let mut items = Vec::new();
        for _ in 0..before {
            items.push(self.call_method(&list, "pop", std::slice::from_ref(&first))?);
        }
        items.push(list.clone());
        for _ in 0..after {
            items.insert(before + 1, self.call_method(&list, "pop", &[])?);
        }
        Ok(items)
    }
}
