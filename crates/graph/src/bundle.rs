//! The inputs or outputs of a graph or an operation: one value, or a tuple of bundles.

use crate::{Builder, Datum, Node, NodeId, Type, Value};

pub trait Bundle: Sized {
    /// The same structure, with a node in place of each value.
    type Nodes<'g, D: 'g>;

    fn types() -> Vec<Type>;
    fn into_values(self) -> Vec<Value>;
    /// Takes as many values as the bundle has, which must be of its types.
    fn from_values(values: &mut dyn Iterator<Item = &Value>) -> Self;
    #[doc(hidden)]
    fn ids<'g, D: 'g>(nodes: Self::Nodes<'g, D>) -> Vec<NodeId>;
    #[doc(hidden)]
    fn nodes<'g, D: 'g>(
        builder: Builder<'g, D>,
        ids: &mut dyn Iterator<Item = NodeId>,
    ) -> Self::Nodes<'g, D>;
}

impl<T: Datum> Bundle for T {
    type Nodes<'g, D: 'g> = Node<'g, D, T>;

    fn types() -> Vec<Type> {
        vec![Type::of::<T>()]
    }

    fn into_values(self) -> Vec<Value> {
        vec![Value::new(self)]
    }

    fn from_values(values: &mut dyn Iterator<Item = &Value>) -> Self {
        values.next().and_then(Value::get).expect("the values have the bundle's types")
    }

    fn ids<'g, D: 'g>(node: Node<'g, D, T>) -> Vec<NodeId> {
        vec![node.id()]
    }

    fn nodes<'g, D: 'g>(
        builder: Builder<'g, D>,
        ids: &mut dyn Iterator<Item = NodeId>,
    ) -> Node<'g, D, T> {
        builder.node(ids.next().expect("there is a node for each type"))
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Bundle),*> Bundle for ($($part,)*) {
            type Nodes<'g, D: 'g> = ($($part::Nodes<'g, D>,)*);

            fn types() -> Vec<Type> {
                [$($part::types()),*].concat()
            }

            fn into_values(self) -> Vec<Value> {
                [$(self.$index.into_values()),*].concat()
            }

            fn from_values(values: &mut dyn Iterator<Item = &Value>) -> Self {
                ($($part::from_values(values),)*)
            }

            fn ids<'g, D: 'g>(nodes: Self::Nodes<'g, D>) -> Vec<NodeId> {
                [$($part::ids(nodes.$index)),*].concat()
            }

            fn nodes<'g, D: 'g>(
                builder: Builder<'g, D>,
                ids: &mut dyn Iterator<Item = NodeId>,
            ) -> Self::Nodes<'g, D> {
                ($($part::nodes(builder, ids),)*)
            }
        }
    )*};
}

tuples! { (P 0, Q 1) (P 0, Q 1, R 2) (P 0, Q 1, R 2, S 3) }
