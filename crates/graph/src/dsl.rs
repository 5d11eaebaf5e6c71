//! The macro that declares a language.

/// Declares a language and its operations. See the [crate's example](crate).
///
/// Each `impl[generics] Trait for Type` block makes a trait of methods on the nodes of that type.
/// An operation gives its signature (the first operand has the block's type), optionally the
/// operator that stands for it, its meaning in Rust, and a C expression for each output. Any operand
/// but the first may be a literal.
#[macro_export]
macro_rules! dsl {
    (
        $(#[$about:meta])* $visible:vis struct $dsl:ident;
        $(impl $generics:tt $methods:ident for $ty:ty { $($operations:tt)* })*
    ) => {
        $(#[$about])* $visible struct $dsl;
        $($crate::dsl!(@block $visible $dsl $methods $ty, $generics $generics $($operations)*);)*
    };

    (
        @block $visible:vis $dsl:ident $methods:ident $ty:ty, $generics:tt [$($parameter:ident: $bound:path),*]
        $(
            $(#[$about:meta])*
            fn $name:ident($first:ident $(, $operand:ident: $operand_ty:ty)*) -> $result:ty
            $(as $operator:ident)? { $($meaning:tt)* } c $($c:literal),+;
        )*
    ) => {
        $visible trait $methods<'g, $($parameter: $bound),*>: Sized {$(
            $(#[$about])*
            fn $name(self $(, $operand: impl $crate::Operand<'g, $dsl, $operand_ty>)*)
                -> <$result as $crate::Bundle>::Nodes<'g, $dsl>;
        )*}

        impl<'g, $($parameter: $bound),*> $methods<'g, $($parameter),*> for $crate::Node<'g, $dsl, $ty> {$(
            fn $name(self $(, $operand: impl $crate::Operand<'g, $dsl, $operand_ty>)*)
                -> <$result as $crate::Bundle>::Nodes<'g, $dsl>
            {
                let inputs = vec![self.id() $(, $operand.into_node(self.builder()).id())*];
                let evaluate = |values: &[$crate::Value]| {
                    let values = &mut values.iter();
                    let $first = <$ty as $crate::Bundle>::from_values(values);
                    $(let $operand = <$operand_ty as $crate::Bundle>::from_values(values);)*
                    let result: $result = { $($meaning)* };
                    $crate::Bundle::into_values(result)
                };
                let operation = $crate::Operation { name: stringify!($name), evaluate, c: &[$($c),+] };
                self.builder().apply::<$result>(operation, inputs)
            }
        )*}

        $($($crate::dsl!(@operator $dsl $ty, $generics $operator $name);)?)*
    };

    (@operator $dsl:ident $ty:ty, [$($generics:tt)*] $operator:ident $name:ident) => {
        impl<$($generics)*> $crate::operators::Overloads<$crate::operators::$operator, $ty> for $dsl {
            fn apply<'g>(
                left: $crate::Node<'g, Self, $ty>,
                right: $crate::Node<'g, Self, $ty>,
            ) -> $crate::Node<'g, Self, $ty> {
                left.$name(right)
            }
        }
    };
}
