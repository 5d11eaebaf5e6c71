//! Intrinsics for buffers, raw memory and the characters of strings.

use stellate_ir::{Address, BinaryOp, Cast, Op, Operand, OverflowOp, Type};
use stellate_program::Literal;
use stellate_runtime::abi::STR_HEADER;

use crate::body::storage::RawRegion;
use crate::body::{Body, Flow, Val};
use crate::shapes::{CellId, ELEMENT, ShapeId};
use crate::types::{Atom, Family, Ty};

/// How a number lies in raw memory or travels to C.
#[derive(Clone, Copy)]
pub struct Format {
    pub ty: Type,
    signed: bool,
}

pub fn length_address(text: Operand) -> Address {
    RawRegion::Text.at(text, Operand::word(0), 1, 0)
}

impl Body<'_, '_> {
    /// Only the element of `buffer_set` stays a union here.
    pub(super) fn buffer_intrinsic(&mut self, name: &str, values: &[Val]) -> Option<Flow> {
        if let ("buffer_set", [buffer, index, value]) = (name, values) {
            return Some(self.split_pair(buffer, index, &mut |body, buffer, index| {
                let (cell, index) = (body.element(&buffer)?, body.word(&index)?);
                body.store(buffer.parts[0], cell, Some(index), value);
                Ok(body.none())
            }));
        }
        name.contains("buffer").then(|| {
            self.split_all(values, &mut |body, values| match (name, values) {
                ("new_buffer", [capacity]) => {
                    let shape = body.shape_here(Family::Buffer);
                    body.new_buffer(shape, capacity)
                }
                ("new_buffer_like", [other, capacity]) => {
                    body.element(other)?;
                    body.new_buffer(body.shape_of(other), capacity)
                }
                ("buffer_get", [buffer, index]) => {
                    let (cell, index) = (body.element(buffer)?, body.word(index)?);
                    if body.cell_type(cell) == Ty::NEVER {
                        // Only a fault of the prelude, or `checks=False`, leads here.
                        return body
                            .fail("IndexError", "read from a container that is always empty");
                    }
                    body.load(buffer.parts[0], cell, Some(index))
                }
                ("buffer_move", [target, at, source, start, count]) => {
                    body.buffer_move(target, at, source, start, count)
                }
                ("buffer_clear", [buffer, index]) => {
                    let (cell, index) = (body.element(buffer)?, body.word(index)?);
                    body.clear_pointers(buffer.parts[0], cell, index);
                    Ok(body.none())
                }
                _ => body.internal_error(format!(
                    "no intrinsic `{name}` takes {} arguments",
                    values.len()
                )),
            })
        })
    }

    fn element(&mut self, buffer: &Val) -> Flow<CellId> {
        match self.atom(buffer) {
            Atom::Buffer(_) => Ok(self.field(buffer, ELEMENT.into())),
            _ => self.wrong_kind("a buffer", buffer),
        }
    }

    /// `count * size + header`, or -1, which no allocation accepts, if that overflows.
    fn byte_count(&mut self, count: Operand, size: u32, header: usize) -> Operand {
        if let Operand::Int(_, count) = count {
            let bytes =
                count.checked_mul(size.into()).and_then(|bytes| bytes.checked_add(header as i64));
            return Operand::word(bytes.unwrap_or(-1));
        }
        let product = self.emit(
            Op::Overflowing(OverflowOp::Mul, count, Operand::word(size.into())),
            &[Type::I64, Type::Bool],
        );
        let total = if header == 0 {
            product[0]
        } else {
            self.binary(BinaryOp::Add, product[0], Operand::word(header as i64))
        };
        self.select(product[1], Operand::word(-1), total)
    }

    pub(super) fn new_memory(&mut self, bytes: Operand, has_pointers: bool) -> Operand {
        self.emit_fallible(Op::NewBuffer { bytes, has_pointers }, &[Type::Ptr])[0]
    }

    pub(in crate::body) fn new_buffer(&mut self, shape: ShapeId, capacity: &Val) -> Flow {
        let cell = self.p.field_cell(shape, ELEMENT.into());
        let (element, capacity) = (self.cell_type(cell), self.word(capacity)?);
        let layout = self.p.layout(element);
        // A known element takes no room, but a list that CPython could not hold is still refused.
        let bytes = self.byte_count(capacity, layout.size.max(1), 0);
        let pointer = self.new_memory(bytes, layout.has_pointers());
        Ok(self.scalar(Atom::Buffer(shape), pointer))
    }

    fn buffer_move(
        &mut self,
        target: &Val,
        at: &Val,
        source: &Val,
        start: &Val,
        count: &Val,
    ) -> Flow {
        self.element(target)?;
        self.element(source)?;
        self.p.unify(self.shape_of(target), self.shape_of(source));
        let cell = self.element(target)?;
        self.out.written.push(cell);
        let element = self.cell_type(cell);
        let size = self.p.layout(element).size;
        let mut bytes = Vec::new();
        for number in [at, start, count] {
            let number = self.word(number)?;
            bytes.push(self.binary(BinaryOp::MulExact, number, Operand::word(size.into())));
        }
        if element != Ty::NEVER && size > 0 {
            let to = self.compute(Op::Offset(target.parts[0], bytes[0]), Type::Ptr);
            let from = self.compute(Op::Offset(source.parts[0], bytes[1]), Type::Ptr);
            self.emit(Op::Move { to, from, bytes: bytes[2] }, &[]);
        }
        Ok(self.none())
    }

    pub(super) fn memory_intrinsic(&mut self, name: &str, values: &[Val]) -> Option<Flow> {
        let region =
            if name.ends_with("_private") { RawRegion::Private } else { RawRegion::Arrays };
        let mut rule = || -> Flow<Option<Val>> {
            Ok(Some(match (name, values) {
                ("new_memory", [size]) => {
                    let size = self.word(size)?;
                    let memory = self.new_memory(size, false);
                    self.scalar(Atom::Address, memory)
                }
                ("offset", [address, size]) => {
                    let moved = Op::Offset(self.address_of(address)?, self.word(size)?);
                    let moved = self.compute(moved, Type::Ptr);
                    self.scalar(Atom::Address, moved)
                }
                ("load" | "load_private", [format, address, size]) => {
                    let (format, at) = (
                        self.format(format)?,
                        region.at(self.address_of(address)?, self.word(size)?, 1, 0),
                    );
                    let stored = self.compute(Op::Load(at), format.ty);
                    self.out_of_format(format, stored)
                }
                ("store" | "store_private", [format, address, size, value]) => {
                    let (format, at) = (
                        self.format(format)?,
                        region.at(self.address_of(address)?, self.word(size)?, 1, 0),
                    );
                    let stored = self.in_format(format, value)?;
                    self.emit(Op::Store(at, stored), &[]);
                    self.none()
                }
                ("narrow", [format, value]) => {
                    let format = self.format(format)?;
                    let stored = self.in_format(format, value)?;
                    self.out_of_format(format, stored)
                }
                ("move_memory", [to, from, size]) => {
                    let op = Op::Move {
                        to: self.address_of(to)?,
                        from: self.address_of(from)?,
                        bytes: self.word(size)?,
                    };
                    self.emit(op, &[]);
                    self.none()
                }
                ("address_to_int", [address]) => {
                    let address = self.address_of(address)?;
                    let number = self.cast(Cast::Bits, address, Type::I64);
                    self.scalar(Atom::Int, number)
                }
                ("int_to_address", [number]) => {
                    let address = match self.word(number)? {
                        Operand::Int(_, 0) => Operand::Null,
                        number => self.cast(Cast::Bits, number, Type::Ptr),
                    };
                    self.scalar(Atom::Address, address)
                }
                ("call_pointer", [result, formats, address, arguments @ ..]) => {
                    self.call_pointer(result, formats, address, arguments)?
                }
                _ => return self.text_intrinsic(name, values),
            }))
        };
        rule().transpose()
    }

    fn text_intrinsic(&mut self, name: &str, values: &[Val]) -> Flow<Option<Val>> {
        let character = |text, index| RawRegion::Text.at(text, index, 4, STR_HEADER);
        let code_point = Format { ty: Type::I32, signed: false };
        let known: Vec<Option<Literal>> = values.iter().map(|value| self.literal(value)).collect();
        Ok(Some(match (name, values, &known[..]) {
            ("str_length", _, [Some(Literal::Str(text))]) => self.known_int(text.chars().count()),
            ("str_length", [text], _) => {
                let at = length_address(self.text_of(text)?);
                let length = self.compute(Op::Load(at), Type::I64);
                self.scalar(Atom::Int, length)
            }
            ("str_at", _, &[Some(Literal::Str(text)), Some(Literal::Int(index))])
                if index >= 0 && (index as usize) < text.chars().count() =>
            {
                self.known_int(text.chars().nth(index as usize).map_or(0, u32::from))
            }
            ("str_at", [text, index], _) => {
                let at = character(self.text_of(text)?, self.word(index)?);
                let stored = self.compute(Op::Load(at), Type::I32);
                self.out_of_format(code_point, stored)
            }
            ("new_str", [length], _) => {
                let length = self.word(length)?;
                let bytes = self.byte_count(length, 4, STR_HEADER);
                let text = self.new_memory(bytes, false);
                self.emit(Op::Store(length_address(text), length), &[]);
                self.scalar(Atom::Str, text)
            }
            ("str_put", [text, index, value], _) => {
                let store = Op::Store(
                    character(self.text_of(text)?, self.word(index)?),
                    self.in_format(code_point, value)?,
                );
                self.emit(store, &[]);
                self.none()
            }
            _ => return Ok(None),
        }))
    }

    /// A string, or the one that a subclass of `str` packs.
    pub(super) fn text_of(&mut self, value: &Val) -> Flow<Operand> {
        match self.atom(value).general() {
            Atom::Str => Ok(self.operand(value)),
            Atom::Struct(class, _) if self.p.inherits(class, "builtins.str") => {
                let inner = self.components(value).remove(0);
                self.text_of(&inner)
            }
            _ => self.wrong_kind("str", value),
        }
    }

    pub(super) fn address_of(&mut self, value: &Val) -> Flow<Operand> {
        match self.atom(value).general() {
            Atom::None => Ok(Operand::Null),
            Atom::Address
            | Atom::Buffer(_)
            | Atom::Object(_)
            | Atom::Token
            | Atom::Str
            | Atom::Big => Ok(self.operand(value)),
            _ => self.wrong_kind("an address", value),
        }
    }

    fn format(&mut self, name: &Val) -> Flow<Format> {
        let name = self.known_text(name)?;
        let ty = match (name.as_str(), name[1..].parse()) {
            ("bool", _) => Type::Bool,
            ("f32", _) => Type::F32,
            ("f64", _) => Type::F64,
            ("address", _) => Type::Ptr,
            (_, Ok(bits @ (8 | 16 | 32 | 64))) => Type::Int(bits),
            _ => return self.internal_error(format!("`{name}` is not a format")),
        };
        Ok(Format { ty, signed: name.starts_with('i') })
    }

    fn out_of_format(&mut self, format: Format, stored: Operand) -> Val {
        let (atom, operand) = match format.ty {
            Type::Bool => (Atom::Bool, stored),
            Type::Ptr => (Atom::Address, stored),
            Type::F32 | Type::F64 => (Atom::Float, self.cast(Cast::FloatResize, stored, Type::F64)),
            Type::Int(_) if format.signed => {
                (Atom::Int, self.cast(Cast::SignExtend, stored, Type::I64))
            }
            Type::Int(_) => (Atom::Int, self.cast(Cast::ZeroExtend, stored, Type::I64)),
        };
        self.scalar(atom, operand)
    }

    fn in_format(&mut self, format: Format, value: &Val) -> Flow<Operand> {
        Ok(match format.ty {
            Type::Bool => {
                let truth = self.truth(value)?;
                self.operand(&truth)
            }
            Type::Ptr => self.address_of(value)?,
            Type::F32 | Type::F64 => {
                let real = self.real(value)?;
                self.cast(Cast::FloatResize, real, format.ty)
            }
            Type::Int(_) => {
                let word = self.low_word(value)?;
                self.cast(Cast::Truncate, word, format.ty)
            }
        })
    }

    fn call_pointer(
        &mut self,
        result: &Val,
        formats: &Val,
        address: &Val,
        arguments: &[Val],
    ) -> Flow {
        let address = self.address_of(address)?;
        let mut operands = Vec::new();
        for (format, argument) in self.components(formats).iter().zip(arguments) {
            let format = self.format(format)?;
            let operand = self.in_format(format, argument)?;
            // C expects an argument narrower than an `int` to have been extended.
            operands.push(match format.ty {
                Type::Bool | Type::Int(..32) => self.cast(
                    if format.signed { Cast::SignExtend } else { Cast::ZeroExtend },
                    operand,
                    Type::I32,
                ),
                _ => operand,
            });
        }
        if self.known_text(result)? == "void" {
            self.emit(Op::CallPointer(address, operands), &[]);
            return Ok(self.none());
        }
        let format = self.format(result)?;
        let returned = self.compute(Op::CallPointer(address, operands), format.ty);
        Ok(self.out_of_format(format, returned))
    }
}
