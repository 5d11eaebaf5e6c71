//! A graph as a C function.

use std::collections::BTreeSet;

use crate::{Hypergraph, Label, NodeId};

const HEADERS: &str = "#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n";

impl Hypergraph {
    /// `void graph_NAME(inputs..., pointers to outputs...)`. Compile it with `-ffp-contract=off`, or
    /// the compiler may fuse operations that the graph rounds apart.
    pub fn to_c(&self) -> String {
        let graph = self.flattened();
        let c_type = |node| (graph.type_of(node).c_name)();
        let variable = |node: NodeId| match &graph.nodes[node.0].name {
            Some(name) => format!("v{}_{}", node.0, identifier(name)),
            None => format!("v{}", node.0),
        };
        let declarations: BTreeSet<String> =
            graph.nodes.iter().filter_map(|node| (node.ty.c_declaration)()).collect();
        let inputs =
            graph.inputs.iter().map(|&node| format!("{} {}", c_type(node), variable(node)));
        let outputs = graph
            .outputs
            .iter()
            .enumerate()
            .map(|(at, &node)| format!("{} *out{at}", c_type(node)));
        let parameters: Vec<String> = inputs.chain(outputs).collect();

        let mut lines: Vec<String> = declarations.into_iter().collect();
        lines.push(format!("void graph_{}({}) {{", identifier(&graph.name), parameters.join(", ")));
        for edge in &graph.edges {
            let operands: Vec<String> = edge.inputs.iter().map(|&node| variable(node)).collect();
            for (at, &output) in edge.outputs.iter().enumerate() {
                let value = match &edge.label {
                    Label::Constant(value) => value.c_literal(),
                    Label::Operation(operation) => fill(operation.c[at], &operands),
                    Label::Nested(_) => unreachable!("the graph is flat"),
                };
                lines.push(format!("    {} const {} = {value};", c_type(output), variable(output)));
            }
        }
        lines.extend(
            graph
                .outputs
                .iter()
                .enumerate()
                .map(|(at, &node)| format!("    *out{at} = {};", variable(node))),
        );
        format!("{HEADERS}\n{}\n}}\n", lines.join("\n"))
    }
}

fn identifier(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

/// Going backwards replaces `$10` before `$1`.
fn fill(template: &str, operands: &[String]) -> String {
    let numbered = operands.iter().enumerate().rev();
    numbered
        .fold(template.to_owned(), |text, (at, operand)| text.replace(&format!("${at}"), operand))
}
