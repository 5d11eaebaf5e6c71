//! A graph without its Rust types: what the interpreter, the scheduler and the emitters work on.

use std::sync::Arc;

use crate::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) usize);

/// What a DSL declares about one operation.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub name: &'static str,
    pub evaluate: fn(&[Value]) -> Vec<Value>,
    /// A C expression for each output, in which `$0` is the first input.
    pub c: &'static [&'static str],
}

#[derive(Clone, Debug)]
pub enum Label {
    Constant(Value),
    Operation(Operation),
    Nested(Arc<Hypergraph>),
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub label: Label,
    pub inputs: Vec<NodeId>,
    pub outputs: Vec<NodeId>,
}

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    pub ty: Type,
    pub name: Option<String>,
}

/// Each node is an input, or an output of exactly one edge.
#[derive(Clone, Debug)]
pub struct Hypergraph {
    pub(crate) name: String,
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) inputs: Vec<NodeId>,
    pub(crate) outputs: Vec<NodeId>,
}

impl Edge {
    pub fn name(&self) -> &str {
        match &self.label {
            Label::Constant(_) => "constant",
            Label::Operation(operation) => operation.name,
            Label::Nested(graph) => &graph.name,
        }
    }
}

impl Hypergraph {
    pub(crate) fn with_inputs(name: &str, types: impl IntoIterator<Item = Type>) -> Self {
        let nodes: Vec<NodeData> =
            types.into_iter().map(|ty| NodeData { ty, name: None }).collect();
        let inputs = (0..nodes.len()).map(NodeId).collect();
        Self { name: name.to_owned(), nodes, edges: Vec::new(), inputs, outputs: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn inputs(&self) -> &[NodeId] {
        &self.inputs
    }

    pub fn outputs(&self) -> &[NodeId] {
        &self.outputs
    }

    /// The edges in topological order: each comes after those that make its inputs.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn type_of(&self, node: NodeId) -> &Type {
        &self.nodes[node.0].ty
    }

    /// The name that the node was given, or else one made of its number.
    pub fn name_of(&self, node: NodeId) -> String {
        self.nodes[node.0].name.clone().unwrap_or_else(|| format!("v{}", node.0))
    }

    pub(crate) fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub(crate) fn types_of(&self, nodes: &[NodeId]) -> Vec<Type> {
        nodes.iter().map(|&node| self.type_of(node).clone()).collect()
    }

    pub(crate) fn add_edge(
        &mut self,
        label: Label,
        inputs: Vec<NodeId>,
        types: Vec<Type>,
    ) -> Vec<NodeId> {
        let first = self.nodes.len();
        self.nodes.extend(types.into_iter().map(|ty| NodeData { ty, name: None }));
        let outputs: Vec<NodeId> = (first..self.nodes.len()).map(NodeId).collect();
        self.edges.push(Edge { label, inputs, outputs: outputs.clone() });
        outputs
    }

    /// Copies the edges that `other`'s outputs depend on, and returns those outputs.
    pub(crate) fn splice(
        &mut self,
        other: &Self,
        arguments: &[NodeId],
        open_nested: bool,
    ) -> Vec<NodeId> {
        let mut copies = vec![None; other.nodes.len()];
        let copied = |copies: &[Option<NodeId>], nodes: &[NodeId]| -> Vec<NodeId> {
            nodes.iter().map(|node| copies[node.0].expect("edges are in order")).collect()
        };
        let record =
            |graph: &mut Self, copies: &mut [Option<NodeId>], old: &[NodeId], new: &[NodeId]| {
                for (old, &new) in old.iter().zip(new) {
                    copies[old.0] = Some(new);
                    let name = &mut graph.nodes[new.0].name;
                    *name = name.take().or_else(|| other.nodes[old.0].name.clone());
                }
            };
        record(self, &mut copies, &other.inputs, arguments);
        for edge in other.used_edges() {
            let inputs = copied(&copies, &edge.inputs);
            let outputs = match &edge.label {
                Label::Nested(inner) if open_nested => self.splice(inner, &inputs, true),
                label => self.add_edge(label.clone(), inputs, other.types_of(&edge.outputs)),
            };
            record(self, &mut copies, &edge.outputs, &outputs);
        }
        copied(&copies, &other.outputs)
    }

    fn used_edges(&self) -> Vec<&Edge> {
        let mut is_used = vec![false; self.nodes.len()];
        self.outputs.iter().for_each(|node| is_used[node.0] = true);
        let mut edges = Vec::new();
        for edge in self.edges.iter().rev() {
            if edge.outputs.iter().any(|node| is_used[node.0]) {
                edge.inputs.iter().for_each(|node| is_used[node.0] = true);
                edges.push(edge);
            }
        }
        edges.reverse();
        edges
    }

    fn copy(&self, open_nested: bool) -> Self {
        let mut copy = Self::with_inputs(&self.name, self.types_of(&self.inputs));
        copy.outputs = copy.splice(self, &copy.inputs.clone(), open_nested);
        copy
    }

    pub(crate) fn without_unused(&self) -> Self {
        self.copy(false)
    }

    /// The same computation with every nested graph spliced in.
    pub fn flattened(&self) -> Self {
        // Opening a nested graph can show that one of its inputs is not needed.
        self.copy(true).without_unused()
    }
}
