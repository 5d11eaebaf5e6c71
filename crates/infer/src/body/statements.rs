//! One rule for each operation of the flow graph; most hand over to their own module.

use stellate_diagnostics::Blame;
use stellate_ir as ir;
use stellate_program::Name;
use stellate_program::flow::{Op, Statement, Var};

use super::emit::Parts;
use super::{Body, Flow, Val};
use crate::shapes::ELEMENT;
use crate::types::{Atom, Family};

const FIRST_CAPACITY: usize = 4;

impl Body<'_, '_> {
    pub(super) fn evaluate(&mut self, op: &Op) -> Flow {
        match *op {
            Op::None => Ok(self.none()),
            Op::Unbound => Ok(self.constant(Atom::Unbound)),
            Op::Literal(literal) => Ok(self.constant(Atom::Known(literal))),
            Op::Copy(var) => Ok(self.get(var)),
            Op::Bound { var, name, enclosing } => self.require_bound(var, name, enclosing),
            Op::Library(name) => self.library(&name),
            Op::Global(name) => self.global(name),
            Op::SetGlobal(name, var) => self.write_member(self.module(), name, &self.get(var)),
            Op::Import(name) => self.import(name),
            Op::EnclosingClass => match self.definition.enclosing_class {
                Some(class) => Ok(self.constant(Atom::Class(class))),
                None => self.fail("RuntimeError", "super(): __class__ cell not found"),
            },
            Op::Closure { ref code, ref captures } => {
                let routine = self.p.nested_routine(code, self.site.instance);
                let closure = self.allocate(Family::Closure(routine));
                for &(name, var) in captures {
                    self.store_field(&closure, name, &self.get(var));
                }
                Ok(closure)
            }
            Op::Capture(name) => {
                let value = self.load_field(&self.running_closure(), name)?;
                // Where a closure took it from says nothing of where it came from.
                self.loaded_from.remove(&value.id);
                Ok(value)
            }
            Op::SetCapture(name, var) => {
                self.store_field(&self.running_closure(), name, &self.get(var));
                Ok(self.none())
            }
            Op::Attr(object, name) => self.attribute(&self.get(object), name),
            Op::SetAttr(object, name, value) => {
                self.set_attribute(&self.get(object), name, Some(&self.get(value)))
            }
            Op::DelAttr(object, name) => self.set_attribute(&self.get(object), name, None),
            Op::Item(container, key) => self.item(&self.get(container), &self.get(key)),
            Op::SetItem(container, key, value) => {
                self.change_item(&self.get(container), &[self.get(key), self.get(value)])
            }
            Op::DelItem(container, key) => self.change_item(&self.get(container), &[self.get(key)]),
            Op::Tuple(ref items) => {
                let items: Vec<Val> = items.iter().map(|&var| self.get(var)).collect();
                self.tuple_display(&items)
            }
            Op::List(ref items) => {
                let items: Vec<Val> = items.iter().map(|&var| self.get(var)).collect();
                self.list_display(&items)
            }
            Op::Unpack { value, count, star } => self.unpack(&self.get(value), count, star),
            Op::Unary(op, var) => self.unary_operator(op, &self.get(var)),
            Op::Binary { op, left, right, in_place, width } => {
                self.binary_operator(op, &self.get(left), &self.get(right), in_place, width)
            }
            Op::Compare(op, left, right) => self.compare(op, &self.get(left), &self.get(right)),
            Op::Is(left, right) => self.identical(&self.get(left), &self.get(right), true),
            Op::Contains { container, item } => {
                self.contains(&self.get(container), &self.get(item))
            }
            Op::Not(var) => {
                let truth = self.truth(&self.get(var))?;
                Ok(self.negate(&truth))
            }
            Op::Call { callee, ref args } => self.call_statement(&self.get(callee), args),
            Op::Poll => {
                self.emit_fallible(ir::Op::Poll, &[]);
                Ok(self.none())
            }
            Op::Caught => {
                let token = self.compute(ir::Op::Caught, ir::Type::Ptr);
                Ok(self.scalar(Atom::Token, token))
            }
            Op::Matches { token, classes } => self.matches(&self.get(token), &self.get(classes)),
            Op::Exception { token, classes } => {
                self.exception(&self.get(token), classes.map(|var| self.get(var)).as_ref())
            }
            Op::Refuse(ref diagnostic) => self.refuse((**diagnostic).clone()),
        }
    }

    /// Each field is set once, so the length stays known unless the program changes it.
    fn list_display(&mut self, items: &[Val]) -> Flow {
        let (length, shape) = (self.known_int(items.len()), self.shape_here(Family::Buffer));
        let cell = self.p.field_cell(shape, ELEMENT.into());
        // The buffer's size depends on the type of every element.
        items.iter().for_each(|item| self.p.widen(cell, item.ty, None));
        // An empty list is nearly always appended to.
        let capacity =
            if items.is_empty() { self.known_int(FIRST_CAPACITY) } else { length.clone() };
        let buffer = self.new_buffer(shape, &capacity)?;
        for (index, item) in (0..).zip(items) {
            self.store(buffer.parts[0], cell, Some(ir::Operand::word(index)), item);
        }
        let class = self.p.named_class("builtins.list");
        let list = self.new_instance(class, None)?;
        for (name, value) in [("%items", &buffer), ("%length", &length), ("%capacity", &capacity)] {
            self.store_field(&list, name.into(), value);
        }
        Ok(list)
    }

    pub(super) fn note_assignment(&mut self, statement: &Statement, value: &Val) {
        let assigned = match statement.op {
            _ if self.definition.is_hidden() => None,
            Op::Unbound => None,
            Op::SetAttr(_, name, var) | Op::SetGlobal(name, var) => Some((name, self.get(var).ty)),
            _ => statement.target.and_then(|var| Some((self.definition.code.vars[var]?, value.ty))),
        };
        self.out.assignments.extend(assigned.map(|(name, ty)| (statement.span, name, ty)));
    }

    fn module(&self) -> stellate_program::world::Handle {
        self.definition.module.expect("only the entry has no module")
    }

    fn running_closure(&self) -> Val {
        self.closure.clone().expect("code with captures runs as a function object")
    }

    pub(super) fn library(&mut self, name: &str) -> Flow {
        match self.p.library(name.into()) {
            Some(ty) => Ok(self.value(ty, Parts::new())),
            None => self.internal_error(format!("the prelude has no `{name}`")),
        }
    }

    fn require_bound(&mut self, var: Var, name: Name, enclosing: bool) -> Flow {
        let value = self.get(var);
        let bound = self.p.types.filter(value.ty, |atom| atom != Atom::Unbound);
        if bound != value.ty {
            let is_bound = self.is_member(&value, &mut |_, atom| atom != Atom::Unbound);
            let (class, kind, place) = match enclosing {
                true => ("NameError", "free", " in enclosing scope"),
                false => ("UnboundLocalError", "local", ""),
            };
            let message = format!(
                "cannot access {kind} variable '{name}' where it is not associated with a value{place}"
            );
            self.require(&is_bound, class, &message, &[])?;
            self.narrow_variable(var, bound);
        }
        Ok(self.get(var))
    }

    fn global(&mut self, name: Name) -> Flow {
        let module = self.module();
        let Some(value) = self.read_member(module, name)? else {
            return self.missing_from_prelude(module, name);
        };
        self.unless(&value, Atom::Unbound, &mut |body| {
            let builtins = body.p.world.builtins(module);
            let Some(builtin) = body.read_member(builtins, name)? else {
                return body.missing_from_prelude(builtins, name);
            };
            body.unless(&builtin, Atom::Unbound, &mut |body| {
                if body.definition.is_hidden() {
                    return body
                        .internal_error(format!("the prelude uses the undefined name `{name}`"));
                }
                // Another path may define it, though this call never takes that path.
                if !body.definition.code.file.text.contains(&format!("global {name}")) {
                    body.suspect(
                        "undefined-name",
                        "NameError",
                        format!("`{name}` is not defined"),
                        &[],
                    );
                }
                body.fail("NameError", &format!("name '{name}' is not defined"))
            })
        })
    }

    fn import(&mut self, name: Name) -> Flow {
        match self.p.world.import(self.module(), name) {
            Ok(module) => Ok(self.constant(Atom::Module(module))),
            Err(reason) if self.handler.is_some() && reason.contains("No module named") => {
                self.fail("ModuleNotFoundError", &reason)
            }
            Err(reason) => {
                let headline = format!("cannot import `{name}`: {reason}");
                self.refuse(stellate_diagnostics::Diagnostic::new(
                    "import",
                    Blame::Program,
                    headline,
                ))
            }
        }
    }
}
