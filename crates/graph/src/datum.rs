//! The values that flow through a graph, and their types.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::Arc;

/// A type of value. It is implemented for `bool`, the numbers, and arrays as SIMD registers.
pub trait Datum: Any + Copy + Debug + Send + Sync {
    fn lanes(&self) -> Vec<Lane>;
    fn c_type() -> String;
    /// What C must see before it can use the type.
    fn c_declaration() -> Option<String> {
        None
    }
    fn c_literal(&self) -> String;
}

/// One element of a value, as a debug table shows it. Equal lanes hold the same bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane {
    pub text: String,
    pub hex: String,
}

#[derive(Clone, Debug)]
pub struct Type {
    id: TypeId,
    pub c_name: fn() -> String,
    pub c_declaration: fn() -> Option<String>,
    pub name: &'static str,
}

impl Type {
    pub fn of<T: Datum>() -> Self {
        let name = std::any::type_name::<T>();
        Self { id: TypeId::of::<T>(), c_name: T::c_type, c_declaration: T::c_declaration, name }
    }

    pub fn is<T: Datum>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }
}

/// A value of any type.
#[derive(Clone, Debug)]
pub struct Value(Arc<dyn Erased>);

trait Erased: Any + Debug + Send + Sync {
    fn erased_lanes(&self) -> Vec<Lane>;
    fn erased_c_literal(&self) -> String;
}

impl<T: Datum> Erased for T {
    fn erased_lanes(&self) -> Vec<Lane> {
        self.lanes()
    }

    fn erased_c_literal(&self) -> String {
        self.c_literal()
    }
}

impl Value {
    pub fn new(datum: impl Datum) -> Self {
        Self(Arc::new(datum))
    }

    pub fn get<T: Datum>(&self) -> Option<T> {
        (&*self.0 as &dyn Any).downcast_ref().copied()
    }

    pub fn lanes(&self) -> Vec<Lane> {
        self.0.erased_lanes()
    }

    pub fn c_literal(&self) -> String {
        self.0.erased_c_literal()
    }

    /// The lanes on one line, or one of them if all are the same.
    pub fn summary(&self) -> String {
        let mut texts: Vec<String> = self.lanes().into_iter().map(|lane| lane.text).collect();
        if texts.iter().all(|text| *text == texts[0]) {
            texts.truncate(1);
        }
        texts.join(" ")
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.lanes() == other.lanes()
    }
}

macro_rules! scalars {
    ($($ty:ty, $c:literal, |$x:ident| $bits:expr, $literal:expr;)*) => {$(
        impl Datum for $ty {
            fn lanes(&self) -> Vec<Lane> {
                let $x = *self;
                let hex = format!("{:01$x}", $bits, 2 * size_of::<Self>());
                vec![Lane { text: format!("{self:?}"), hex }]
            }

            fn c_type() -> String {
                $c.to_owned()
            }

            fn c_literal(&self) -> String {
                let $x = *self;
                $literal
            }
        }
    )*};
}

scalars! {
    bool, "bool", |x| u8::from(x), x.to_string();
    u8, "uint8_t", |x| x, format!("{x}u");
    i32, "int32_t", |x| x, format!("(int32_t){x:#x}u");
    u32, "uint32_t", |x| x, format!("{x:#x}u");
    i64, "int64_t", |x| x, format!("(int64_t){x:#x}ull");
    u64, "uint64_t", |x| x, format!("{x:#x}ull");
    f32, "float", |x| x.to_bits(), format!("(float){}", c_double(x.into()));
    f64, "double", |x| x.to_bits(), c_double(x);
}

fn c_double(x: f64) -> String {
    match x {
        f64::INFINITY => "INFINITY".to_owned(),
        f64::NEG_INFINITY => "(-INFINITY)".to_owned(),
        _ if x.is_nan() => "NAN".to_owned(),
        _ => format!("({x:e})"),
    }
}

/// In C it is a vector of GCC and Clang, so `N` must be a power of two.
impl<T: Datum, const N: usize> Datum for [T; N] {
    fn lanes(&self) -> Vec<Lane> {
        self.iter().flat_map(T::lanes).collect()
    }

    fn c_type() -> String {
        format!("{}_x{N}", T::c_type())
    }

    fn c_declaration() -> Option<String> {
        let (element, name, bytes) = (T::c_type(), Self::c_type(), size_of::<Self>());
        Some(format!("typedef {element} {name} __attribute__((vector_size({bytes})));"))
    }

    fn c_literal(&self) -> String {
        format!("({}){{{}}}", Self::c_type(), self.each_ref().map(T::c_literal).join(", "))
    }
}
