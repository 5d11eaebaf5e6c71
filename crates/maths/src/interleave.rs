//! How many iterations of a loop should run side by side.
//!
//! A function's chain of dependence is far longer than its work, and a processor looks only so far
//! ahead. The stages of its modulo schedule say how many iterations it takes to keep the ports busy.

use stellate_graph::{Hypergraph, Machine, Port, Timing};

/// More would only spill registers.
const MOST: u32 = 4;

pub fn interleaving(graph: &Hypergraph) -> u32 {
    let schedule = graph.schedule(&typical_core()).expect("every operation has a timing");
    1 << schedule.stages().min(MOST).ilog2()
}

/// The SIMD unit of recent x86 and Arm cores, roughly.
fn typical_core() -> Machine {
    let timing = |name: &str| {
        let (port, latency, occupancy) = match name {
            "plus" | "minus" | "times" | "fma" | "rounded" | "double" | "single" => (0, 4, 1),
            "over" => (1, 13, 5),
            "load" | "store" => (2, 7, 1),
            "entry" => (2, 15, 4),
            _ => (3, 1, 1),
        };
        Some(Timing { port, latency, occupancy })
    };
    let ports = [("float", 2), ("divider", 1), ("memory", 2), ("bits", 2)];
    Machine { ports: ports.map(|(name, width)| Port { name, width }).into(), timing }
}
