//! Running a graph, and the table of all that it computed.

use std::fmt;

use crate::{Edge, Hypergraph, Label, NodeId, Value};

/// The value of every node in one run. It displays as a table with a row for each lane.
pub struct Trace<'a> {
    pub(crate) graph: &'a Hypergraph,
    values: Vec<Value>,
}

impl Edge {
    pub(crate) fn evaluate(&self, inputs: &[Value]) -> Vec<Value> {
        match &self.label {
            Label::Constant(value) => vec![value.clone()],
            Label::Operation(operation) => (operation.evaluate)(inputs),
            Label::Nested(graph) => graph.interpret(inputs).outputs(),
        }
    }
}

impl Hypergraph {
    /// # Panics
    /// If the values are not of the inputs' types. [`crate::Graph::trace`] rules that out.
    pub fn interpret(&self, inputs: &[Value]) -> Trace<'_> {
        assert_eq!(
            inputs.len(),
            self.inputs.len(),
            "`{}` takes another number of inputs",
            self.name
        );
        // Nodes are numbered in the order in which they get their values.
        let mut trace = Trace { graph: self, values: inputs.to_vec() };
        for edge in &self.edges {
            let outputs = edge.evaluate(&trace.values_of(&edge.inputs));
            trace.values.extend(outputs);
        }
        trace
    }
}

impl Trace<'_> {
    pub fn value(&self, node: NodeId) -> &Value {
        &self.values[node.0]
    }

    /// The value of the first node with this name.
    pub fn named(&self, name: &str) -> Option<&Value> {
        self.graph
            .node_ids()
            .find(|&node| self.graph.name_of(node) == name)
            .map(|node| self.value(node))
    }

    pub fn outputs(&self) -> Vec<Value> {
        self.values_of(&self.graph.outputs)
    }

    fn values_of(&self, nodes: &[NodeId]) -> Vec<Value> {
        nodes.iter().map(|&node| self.value(node).clone()).collect()
    }
}

impl fmt::Display for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![["name", "lane", "value", "hex"].map(String::from)];
        for node in self.graph.node_ids() {
            for (index, lane) in self.value(node).lanes().into_iter().enumerate() {
                let name = if index == 0 { self.graph.name_of(node) } else { String::new() };
                rows.push([name, index.to_string(), lane.text, lane.hex]);
            }
        }
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let (names, values) = (width(0), width(2));
        rows.iter().try_for_each(|[name, lane, value, hex]| {
            writeln!(f, "{name:names$}  {lane:>4}  {value:>values$}  {hex}")
        })
    }
}
