//! Building a graph from Rust, with its types checked by Rust.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use crate::{Bundle, Datum, Hypergraph, Label, NodeId, Operation, Trace, Value};

/// A graph of the language `D`, from the inputs `I` to the outputs `O`.
pub struct Graph<D, I, O> {
    graph: Arc<Hypergraph>,
    signature: PhantomData<fn(D, I) -> O>,
}

/// The graph that is being built. Each has a lifetime `'g` that no other can share.
pub struct Builder<'g, D> {
    graph: &'g RefCell<Hypergraph>,
    brand: PhantomData<fn(&'g D) -> &'g D>,
}

/// A value of type `T` in the graph `'g`.
pub struct Node<'g, D, T> {
    builder: Builder<'g, D>,
    id: NodeId,
    ty: PhantomData<T>,
}

/// A node, or a literal that becomes one.
pub trait Operand<'g, D, T> {
    fn into_node(self, builder: Builder<'g, D>) -> Node<'g, D, T>;
}

impl<D: 'static, I: Bundle, O: Bundle> Graph<D, I, O> {
    /// Paths that lead to no output are dropped.
    pub fn build(
        name: &str,
        body: impl for<'g> FnOnce(Builder<'g, D>, I::Nodes<'g, D>) -> O::Nodes<'g, D>,
    ) -> Self {
        let graph = RefCell::new(Hypergraph::with_inputs(name, I::types()));
        let builder = Builder { graph: &graph, brand: PhantomData };
        let inputs = graph.borrow().inputs.clone();
        let outputs = O::ids(body(builder, I::nodes(builder, &mut inputs.into_iter())));
        let graph = Hypergraph { outputs, ..graph.into_inner() };
        Self { graph: Arc::new(graph.without_unused()), signature: PhantomData }
    }

    pub fn run(&self, inputs: I) -> O {
        O::from_values(&mut self.trace(inputs).outputs().iter())
    }

    /// Runs the graph and keeps every value.
    pub fn trace(&self, inputs: I) -> Trace<'_> {
        self.graph.interpret(&inputs.into_values())
    }
}

impl<D, I, O> Deref for Graph<D, I, O> {
    type Target = Hypergraph;

    fn deref(&self) -> &Hypergraph {
        &self.graph
    }
}

impl<'g, D> Builder<'g, D> {
    pub fn constant<T: Datum>(self, value: T) -> Node<'g, D, T> {
        self.add::<T>(Label::Constant(Value::new(value)), Vec::new())
    }

    /// Copies another graph into this one, as a call that is inlined.
    pub fn splice<I: Bundle, O: Bundle>(
        self,
        callee: &Graph<D, I, O>,
        arguments: I::Nodes<'g, D>,
    ) -> O::Nodes<'g, D> {
        let outputs = self.graph.borrow_mut().splice(callee, &I::ids(arguments), false);
        O::nodes(self, &mut outputs.into_iter())
    }

    /// Uses another graph as one operation.
    pub fn nest<I: Bundle, O: Bundle>(
        self,
        callee: &Graph<D, I, O>,
        arguments: I::Nodes<'g, D>,
    ) -> O::Nodes<'g, D> {
        self.add::<O>(Label::Nested(callee.graph.clone()), I::ids(arguments))
    }

    /// For [`crate::dsl!`], which sees to it that the operation fits the inputs and `O`.
    #[doc(hidden)]
    pub fn apply<O: Bundle>(self, operation: Operation, inputs: Vec<NodeId>) -> O::Nodes<'g, D> {
        self.add::<O>(Label::Operation(operation), inputs)
    }

    fn add<O: Bundle>(self, label: Label, inputs: Vec<NodeId>) -> O::Nodes<'g, D> {
        let outputs = self.graph.borrow_mut().add_edge(label, inputs, O::types());
        O::nodes(self, &mut outputs.into_iter())
    }

    pub(crate) fn node<T>(self, id: NodeId) -> Node<'g, D, T> {
        Node { builder: self, id, ty: PhantomData }
    }
}

impl<'g, D, T> Node<'g, D, T> {
    /// Names the node in tables and drawings.
    pub fn named(self, name: &str) -> Self {
        self.builder.graph.borrow_mut().nodes[self.id.0].name = Some(name.to_owned());
        self
    }

    pub fn builder(self) -> Builder<'g, D> {
        self.builder
    }

    #[doc(hidden)]
    pub fn id(self) -> NodeId {
        self.id
    }
}

impl<'g, D, T> Operand<'g, D, T> for Node<'g, D, T> {
    fn into_node(self, _: Builder<'g, D>) -> Self {
        self
    }
}

impl<'g, D, T: Datum> Operand<'g, D, T> for T {
    fn into_node(self, builder: Builder<'g, D>) -> Node<'g, D, T> {
        builder.constant(self)
    }
}

// Deriving these would ask `D` and `T` to be `Copy` too.
impl<D> Clone for Builder<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Builder<'_, D> {}

impl<D, T> Clone for Node<'_, D, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D, T> Copy for Node<'_, D, T> {}
