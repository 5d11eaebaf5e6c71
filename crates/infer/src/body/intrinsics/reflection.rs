//! Intrinsics that ask about types, or make and take apart objects.

use stellate_ir::{Cast, Operand, Type};
use stellate_program::Name;

use crate::body::{Body, Flow, Val};
use crate::types::{Atom, Ty};

const UNKNOWN_VARIANT: &str = "the dtype and rank of an array must be known while compiling";

impl Body<'_, '_> {
    /// Intrinsics that take unions whole.
    pub(super) fn type_intrinsic(&mut self, name: &str, values: &[Val]) -> Option<Flow> {
        let mut test = |value, accept: fn(Atom) -> bool| {
            Ok(self.is_member(value, &mut |_, atom| accept(atom)))
        };
        Some(match (name, values) {
            ("is_word", [value]) => test(value, |atom| atom.general() == Atom::Int),
            ("is_big", [value]) => test(value, |atom| atom == Atom::Big),
            ("is_packed", [value]) => test(value, |atom| matches!(atom, Atom::Struct(..))),
            ("is_done", [value]) => test(value, |atom| atom == Atom::Done),
            ("is_foreign", [value]) => test(value, |atom| matches!(atom, Atom::Foreign(_))),
            ("is_keyword_record", [value]) => {
                test(value, |atom| matches!(atom, Atom::Keywords(..)))
            }
            ("is_instance", [value, classes]) => self.is_instance(value, classes),
            ("is_subclass", [class, bases]) => self.is_subclass(class, bases),
            ("is_known", [value]) => {
                let is_known = self.p.layout(value.ty).parts.is_empty();
                Ok(self.known_bool(is_known))
            }
            ("is_callable", [value]) => self.split(value, &mut |body, value| {
                let atom = body.atom(&value);
                body.class_for("test whether one can call", &value)?;
                let is_function =
                    matches!(atom, Atom::Method(..) | Atom::Class(_) | Atom::Intrinsic(_));
                let is_callable = is_function
                    || body.p.routine_of(atom).is_some()
                    || body.has_method(atom, "__call__");
                Ok(body.known_bool(is_callable))
            }),
            ("has_method", [value, name]) => self.known_text(name).and_then(|name| {
                // What a foreign value can do is unknown, so the answer would be a guess.
                let atoms = self.p.types.atoms(value.ty);
                match atoms.iter().find(|atom| matches!(atom, Atom::Foreign(_))) {
                    Some(&atom) if !name.starts_with('%') => {
                        let foreign = self.scalar(atom, Operand::word(0));
                        self.refuse_foreign("operate on", &foreign)
                    }
                    _ => Ok(self.is_member(value, &mut |body, atom| body.has_method(atom, &name))),
                }
            }),
            ("call_method", [value, name, arguments @ ..]) => {
                self.known_text(name).and_then(|name| self.call_method(value, &name, arguments))
            }
            ("promotes_ints", []) => Ok(self.known_bool(self.options.bigint)),
            ("is_fastmath", []) => Ok(self.known_bool(self.options.fastmath)),
            ("done", []) => Ok(self.constant(Atom::Done)),
            ("any_foreign", []) => {
                Ok(self.scalar(Atom::Foreign("object".into()), Operand::word(0)))
            }
            ("forget", [value]) => Ok(self.forget(value)),
            ("each_type", [function, arguments @ ..]) => self
                .split_all(arguments, &mut |body, arguments| body.call_with(function, arguments)),
            ("same_object", [left, right]) => self.identical(left, right, false),
            ("select", [test, then, otherwise]) => {
                self.truth(test).map(|test| self.select_value(&test, then, otherwise))
            }
            ("pack", [class, items @ ..]) => {
                self.split(class, &mut |body, class| match body.atom(&class) {
                    Atom::Class(class) => {
                        let packed = body.pack(class, items);
                        body.within_limits(packed)
                    }
                    _ => body.wrong_kind("a class", &class),
                })
            }
            ("set_attribute", [target, name, value]) => {
                self.with_attribute_name(target, name, true, &mut |body, target, name| {
                    body.set_attribute(target, name, Some(value))
                })
            }
            ("set_field", [target, name, value]) => {
                self.with_attribute_name(target, name, true, &mut |body, target, name| {
                    body.split(target, &mut |body, target| {
                        body.set_without_hook(&target, name, Some(value))
                    })
                })
            }
            ("own_field", [value, name]) => {
                self.with_attribute_name(value, name, false, &mut |body, value, name| {
                    body.split(value, &mut |body, value| match body.may_hold(&value, name) {
                        true => body
                            .field_or_else(&value, name, &mut |body| Ok(body.constant(Atom::Done))),
                        false => Ok(body.constant(Atom::Done)),
                    })
                })
            }
            ("set_own_field", [target, name, value]) => {
                self.with_attribute_name(target, name, true, &mut |body, target, name| {
                    body.split(target, &mut |body, target| {
                        if !body.may_hold(&target, name) {
                            return body.wrong_kind("an object with a `__dict__`", &target);
                        }
                        body.store_field(&target, name, value);
                        Ok(body.none())
                    })
                })
            }
            ("get_attribute", [value, name]) => {
                self.with_attribute_name(value, name, false, &mut |body, value, name| {
                    body.attribute(value, name)
                })
            }
            ("get_attribute", [value, name, default]) => {
                self.with_attribute_name(value, name, false, &mut |body, value, name| {
                    let found = body.attribute_or_done(value, name)?;
                    body.unless(&found, Atom::Done, &mut |_| Ok(default.clone()))
                })
            }
            ("has_attribute", [value, name]) => {
                self.with_attribute_name(value, name, false, &mut |body, value, name| {
                    body.split(value, &mut |body, value| {
                        let found = body.attribute_or_done(&value, name)?;
                        Ok(body.is_member(&found, &mut |_, atom| atom != Atom::Done))
                    })
                })
            }
            _ => return None,
        })
    }

    fn with_name(&mut self, name: &Val, rule: &mut dyn FnMut(&mut Self, Name) -> Flow) -> Flow {
        let name = self.known_text(name)?;
        rule(self, name)
    }

    fn select_value(&mut self, test: &Val, then: &Val, otherwise: &Val) -> Val {
        let [test] = test.parts[..] else {
            let holds = self.literal(test) == Some(stellate_program::Literal::Bool(true));
            return if holds { then.clone() } else { otherwise.clone() };
        };
        let ty = self.p.join(then.ty, otherwise.ty);
        let pairs = self.convert(then, ty).parts.into_iter().zip(self.convert(otherwise, ty).parts);
        let parts = pairs.map(|(then, otherwise)| self.select(test, then, otherwise)).collect();
        self.value(ty, parts)
    }

    fn attribute_or_done(&mut self, value: &Val, name: Name) -> Flow {
        self.split(value, &mut |body, value| {
            let atom = body.atom(&value);
            let owner = body.p.class_of(atom).and_then(|class| body.owner_of(class, &name));
            // The user's own code may raise the `AttributeError`.
            if owner.is_some_and(|owner| !body.p.class(owner).in_prelude)
                || body.has_method(atom, "__getattr__")
            {
                let name = body.known_str(name);
                return body.call_library("calling.computed_attribute", &[value, name]);
            }
            body.find_attribute(&value, name, &mut |body| Ok(body.constant(Atom::Done)))
        })
    }

    pub(super) fn object_intrinsic(&mut self, name: &str, values: &[Val]) -> Option<Flow> {
        let first = self.atom(values.first()?);
        Some(match (name, first, values) {
            ("allocate", Atom::Class(class), [_]) => self.new_instance(class, None),
            ("allocate", Atom::Class(class), [_, variant]) => match self.atom(variant) {
                Atom::None => self.new_instance(class, None),
                _ if variant.parts.is_empty() => self.new_instance(class, Some(variant.ty)),
                _ => self.unsupported("unknown-variant", UNKNOWN_VARIANT.into()),
            },
            ("variant_of", Atom::Object(shape), [_]) => Ok(match self.p.types.family(shape) {
                crate::types::Family::Instance { variant: Some(variant), .. } => {
                    self.value(variant, Default::default())
                }
                _ => self.none(),
            }),
            ("items_of", Atom::Struct(..) | Atom::Method(..), [packed]) => {
                let items = self.components(packed);
                Ok(self.tuple(&items))
            }
            ("count_items", Atom::Struct(_, items), [_]) => {
                Ok(self.known_int(self.p.types.items(items).len()))
            }
            ("delete_attribute", _, [target, name]) => {
                self.with_name(name, &mut |body, name| body.set_attribute(target, name, None))
            }
            ("delete_field", _, [target, name]) => {
                self.with_name(name, &mut |body, name| body.set_without_hook(target, name, None))
            }
            ("has_field", _, [value, name]) => {
                self.with_name(name, &mut |body, name| match body.may_hold(value, name) {
                    true => Ok(body.is_present(value, name)),
                    false => Ok(body.known_bool(false)),
                })
            }
            ("field_names", _, [value]) => {
                let names: Vec<Val> =
                    self.field_names(value).into_iter().map(|name| self.known_str(name)).collect();
                Ok(self.tuple(&names))
            }
            ("bind", _, [function, receiver]) => Ok(self.bound_method(function, receiver)),
            ("keyword_items", Atom::Keywords(..), [record]) => {
                let pairs = self.keyword_pairs(record);
                Ok(self.pairs_tuple(&pairs))
            }
            ("keyword_items", _, [mapping]) => {
                self.call_library("calling.mapping_items", std::slice::from_ref(mapping))
            }
            ("with_keywords", Atom::Struct(..), [pairs]) => self.with_keywords(pairs),
            ("with_keywords", _, [pairs]) => {
                self.call_library("builtins.dict", std::slice::from_ref(pairs))
            }
            ("split_known", _, [text, separator]) => self.with_name(text, &mut |body, text| {
                let separator = body.known_text(separator)?;
                let pieces: Vec<Val> =
                    text.split(separator.as_str()).map(|piece| body.known_str(piece)).collect();
                Ok(body.tuple(&pieces))
            }),
            ("object_at", Atom::Object(_), [_, address]) => {
                self.address_of(address).map(|at| self.scalar(first, at))
            }
            ("identity", _, [value]) => self.identity(value),
            ("name_of" | "full_name_of", _, [value]) => self.name_of(value, name == "full_name_of"),
            _ => return None,
        })
    }

    /// The attributes that objects of this type may hold.
    pub(super) fn field_names(&mut self, value: &Val) -> Vec<Name> {
        let Atom::Object(shape) = self.atom(value) else { return Vec::new() };
        if !self.p.shapes[self.p.find_shape(shape)].complete {
            self.p.complete(shape);
            self.p.drain_seeds();
        }
        let shape = self.p.find_shape(shape);
        self.p.shapes[shape].listers.push(self.site.instance);
        let mut names = Vec::new();
        for (name, cell) in self.p.ordered_fields(shape) {
            if !name.starts_with('%') && self.cell_type(cell) != Ty::NEVER {
                names.push(name);
            }
        }
        names
    }

    pub(super) fn frozen_object(
        &mut self,
        class: &Val,
        variant: &Val,
        fields: &[(Name, Val)],
    ) -> Flow {
        let (Some(Atom::Class(class)), []) = (self.p.types.only(class.ty), &variant.parts[..])
        else {
            return self.unsupported("unknown-variant", UNKNOWN_VARIANT.into());
        };
        let private =
            |(name, value): &(Name, Val)| (Name::from(&format!("%{name}")), value.clone());
        let fields: Vec<_> = fields.iter().map(private).collect();
        Ok(self.allocate_frozen(
            crate::types::Family::Instance { class, variant: Some(variant.ty) },
            &fields,
        ))
    }

    fn with_keywords(&mut self, pairs: &Val) -> Flow {
        let mut keywords = Vec::new();
        for pair in self.components(pairs) {
            let pair = self.components(&pair);
            keywords.push((self.known_text(&pair[0])?, pair[1].clone()));
        }
        Ok(self.keyword_record(&keywords))
    }

    fn identity(&mut self, value: &Val) -> Flow {
        let atom = self.atom(value);
        let number = match atom.general() {
            Atom::Object(_) | Atom::Buffer(_) | Atom::Str => {
                let pointer = self.operand(value);
                self.cast(Cast::Bits, pointer, Type::I64)
            }
            // No object has so low an address.
            _ if atom.is_singleton() => Operand::word(16 * i64::from(self.p.types.tag(atom))),
            Atom::Foreign(_) => return self.refuse_foreign("take the identity of", value),
            _ => {
                let headline = format!(
                    "compiled code does not keep the identity of a {}",
                    self.type_name(value)
                );
                return self.unsupported("value-identity", headline);
            }
        };
        Ok(self.scalar(Atom::Int, number))
    }

    fn name_of(&mut self, value: &Val, full: bool) -> Flow {
        let name = match self.atom(value) {
            Atom::Class(class) if !full => self.p.class(class).name,
            Atom::Class(handle) | Atom::Function(handle) if full => self.p.world.full_name(handle),
            Atom::Module(handle) | Atom::Function(handle) => self.p.world.name(handle),
            atom => match self
                .p
                .routine_of(atom)
                .map(|(routine, _)| (routine, self.p.routines[routine].host))
            {
                Some((_, Some(host))) => self.p.world.name(host),
                Some((routine, None)) => match self.p.definition(routine) {
                    Ok(definition) => definition.code.name,
                    Err(refusal) => return self.refuse(*refusal),
                },
                None => return self.wrong_kind("a class, a function or a module", value),
            },
        };
        Ok(self.known_str(name))
    }
}
