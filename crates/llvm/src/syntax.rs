//! How LLVM spells types, values and names.

use std::fmt::{self, Display, Formatter};

use stellate_ir::{DataId, Operand, Type};

#[derive(Clone, Copy)]
pub struct Ty(pub Type);

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Type::Bool => f.write_str("i1"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::F32 => f.write_str("float"),
            Type::F64 => f.write_str("double"),
            Type::Ptr => f.write_str("ptr"),
        }
    }
}

/// A register or a constant. It displays with its type, and its `atom` without.
#[derive(Clone, Copy, PartialEq)]
pub struct Val {
    pub ty: Type,
    pub atom: Atom,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Atom {
    Register(u32),
    Int(i64),
    /// The bits of an `f64`, which is how LLVM writes both float types.
    Float(u64),
    Null,
    Data(DataId),
    Context,
}

impl Val {
    pub const CONTEXT: Val = Val { ty: Type::Ptr, atom: Atom::Context };
    pub const NULL: Val = Val { ty: Type::Ptr, atom: Atom::Null };

    pub fn int(ty: Type, number: i64) -> Self {
        Self { ty, atom: Atom::Int(number) }
    }

    pub fn word(number: i64) -> Self {
        Self::int(Type::I64, number)
    }

    pub fn bool(truth: bool) -> Self {
        Self::int(Type::Bool, truth.into())
    }

    pub fn zero(ty: Type) -> Self {
        Self::constant(Operand::zero(ty))
    }

    pub fn constant(operand: Operand) -> Self {
        match operand {
            Operand::Int(ty, number) => Self::int(ty, number),
            Operand::Float(Type::F32, bits) => {
                let rounded = f64::from(f64::from_bits(bits) as f32);
                Self { ty: Type::F32, atom: Atom::Float(rounded.to_bits()) }
            }
            Operand::Float(ty, bits) => Self { ty, atom: Atom::Float(bits) },
            Operand::Null => Self::NULL,
            Operand::Data(data) => Self { ty: Type::Ptr, atom: Atom::Data(data) },
            // LLVM's own undefined values could poison whatever is computed from them.
            Operand::Undefined(ty) => Self::zero(ty),
            Operand::Value(value) => unreachable!("{value} is used before it is defined"),
        }
    }

    pub fn as_int(self) -> Option<i64> {
        if let Atom::Int(number) = self.atom { Some(number) } else { None }
    }
}

impl Display for Val {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Ty(self.ty), self.atom)
    }
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Atom::Register(number) => write!(f, "%v{number}"),
            Atom::Int(number) => write!(f, "{number}"),
            Atom::Float(bits) => write!(f, "0x{bits:016X}"),
            Atom::Null => f.write_str("null"),
            Atom::Data(data) => write!(f, "@{data}"),
            Atom::Context => f.write_str("%context"),
        }
    }
}

/// The type that holds a function's results: nothing, one value or a structure.
#[derive(Clone, Copy)]
pub struct Results<'a>(pub &'a [Type]);

impl Display for Results<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("void"),
            [only] => Ty(*only).fmt(f),
            all => write!(f, "{{{}}}", commas(all.iter().map(|&ty| Ty(ty)))),
        }
    }
}

pub fn commas(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            if index > 0 {
                f.write_str(", ")?;
            }
            item.fmt(f)?;
        }
        Ok(())
    })
}

/// Any bytes as a string literal.
pub fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str("\"")?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).fmt(f)?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str("\"")
    })
}
