//! The control-flow graphs of a module, for Graphviz.

use std::fmt::{self, Formatter};

use crate::{Cfg, Module, Terminator};

impl Module {
    pub fn to_dot(&self) -> String {
        fmt::from_fn(|f| self.write_dot(f)).to_string()
    }

    fn write_dot(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph program {{\n  node [shape=box, fontname=monospace];")?;
        for (id, function) in &self.functions {
            writeln!(f, "  subgraph cluster_{id} {{")?;
            writeln!(f, "    label=\"{id} {}\";", escape(&function.name))?;
            for block in Cfg::new(function).order {
                let text = fmt::from_fn(|f| self.write_block(f, function, block)).to_string();
                writeln!(f, "    {id}_{block} [label=\"{}\"];", escape(&text))?;
                let terminator = &function.blocks[block].terminator;
                let styles = match terminator {
                    Terminator::Branch { .. } => [" [label=yes]", " [label=no]"],
                    _ => ["", " [style=dashed]"],
                };
                for (target, style) in terminator.targets().zip(styles) {
                    writeln!(f, "    {id}_{block} -> {id}_{}{style};", target.block)?;
                }
            }
            writeln!(f, "  }}")?;
        }
        writeln!(f, "}}")
    }
}

/// Text for a quoted label, with its lines set flush left.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
