//! Rust's operators on nodes. A DSL gives one a meaning with `as Add` in [`crate::dsl!`].

use std::ops;

use crate::{Datum, Node, Operand};

/// The language gives `Operator` a meaning for operands of type `T`.
pub trait Overloads<Operator, T>: Sized {
    fn apply<'g>(left: Node<'g, Self, T>, right: Node<'g, Self, T>) -> Node<'g, Self, T>;
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        pub enum $name {}

        impl<'g, D: Overloads<$name, T>, T: Datum, R: Operand<'g, D, T>> ops::$name<R> for Node<'g, D, T> {
            type Output = Self;

            fn $method(self, right: R) -> Self {
                D::apply(self, right.into_node(self.builder()))
            }
        }

        literals_on_the_left!($name $method: i32, u32, i64, u64, f32, f64);
    )*};
}

macro_rules! literals_on_the_left {
    ($name:ident $method:ident: $($ty:ty),*) => {$(
        impl<'g, D: Overloads<$name, $ty>> ops::$name<Node<'g, D, $ty>> for $ty {
            type Output = Node<'g, D, $ty>;

            fn $method(self, right: Self::Output) -> Self::Output {
                D::apply(right.builder().constant(self), right)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl, Shr shr);
