//! Drawings in the DOT language: ellipses for nodes, and boxes for edges.

use crate::{Hypergraph, Label, NodeId, Trace};

impl Hypergraph {
    pub fn to_dot(&self) -> String {
        draw(self, None)
    }
}

impl Trace<'_> {
    /// The drawing, with each node's value in it.
    pub fn to_dot(&self) -> String {
        draw(self.graph, Some(self))
    }
}

fn draw(graph: &Hypergraph, trace: Option<&Trace<'_>>) -> String {
    let mut lines = vec![format!("digraph {} {{", quoted(&graph.name))];
    let mut constants = vec![None; graph.nodes.len()];
    for (index, edge) in graph.edges.iter().enumerate() {
        if let Label::Constant(value) = &edge.label {
            constants[edge.outputs[0].0] = Some(value.summary());
            continue;
        }
        let shape = if matches!(edge.label, Label::Nested(_)) { "box3d" } else { "box" };
        lines.push(format!("  e{index} [shape={shape}, label={}];", quoted(edge.name())));
        let position = |nodes: &[NodeId], at: usize| {
            if nodes.len() > 1 { format!(" [label={at}]") } else { String::new() }
        };
        for (at, node) in edge.inputs.iter().enumerate() {
            lines.push(format!("  n{} -> e{index}{};", node.0, position(&edge.inputs, at)));
        }
        for (at, node) in edge.outputs.iter().enumerate() {
            lines.push(format!("  e{index} -> n{}{};", node.0, position(&edge.outputs, at)));
        }
    }
    for (node, constant) in graph.node_ids().zip(constants) {
        let is_boundary = graph.inputs.contains(&node) || graph.outputs.contains(&node);
        let style = match constant {
            Some(_) => "shape=plaintext",
            None if is_boundary => "peripheries=2",
            None => "shape=ellipse",
        };
        let label = constant.unwrap_or_else(|| {
            let value =
                trace.map(|trace| format!("\n{}", trace.value(node).summary())).unwrap_or_default();
            format!("{}: {}{value}", graph.name_of(node), graph.type_of(node).name)
        });
        lines.push(format!("  n{} [{style}, label={}];", node.0, quoted(&label)));
    }
    lines.join("\n") + "\n}\n"
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
