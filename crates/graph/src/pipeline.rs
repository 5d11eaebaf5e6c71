//! The loop that a schedule stands for, and a simulator that runs it cycle by cycle.

use std::collections::BTreeMap;

use crate::{Label, NodeId, Schedule, Task, Value};

/// A step in some cycle. It works on the iteration that started `stage` intervals ago.
#[derive(Clone, Copy, Debug)]
pub struct Issue {
    pub step: usize,
    pub stage: u32,
}

/// What issues in each cycle. The prologue starts the stages one by one, the kernel repeats with
/// all of them at work, and the epilogue lets them run out.
#[derive(Clone, Debug)]
pub struct Loop {
    pub prologue: Vec<Vec<Issue>>,
    pub kernel: Vec<Vec<Issue>>,
    pub epilogue: Vec<Vec<Issue>>,
}

impl Schedule {
    pub fn pipelined(&self) -> Loop {
        let interval = |is_active: &dyn Fn(u32) -> bool| {
            let mut cycles = vec![Vec::new(); self.interval as usize];
            for (step, data) in self.steps.iter().enumerate() {
                let stage = data.time / self.interval;
                cycles[(data.time % self.interval) as usize]
                    .extend(is_active(stage).then_some(Issue { step, stage }));
            }
            cycles
        };
        Loop {
            prologue: (1..self.stages())
                .flat_map(|started| interval(&|stage| stage < started))
                .collect(),
            kernel: interval(&|_| true),
            epilogue: (1..self.stages())
                .flat_map(|finished| interval(&|stage| stage >= finished))
                .collect(),
        }
    }

    /// Maps the graph over the items with the pipelined loop, and returns each item's outputs.
    ///
    /// A result reaches its register only after its latency, and each node has only as many
    /// rotating registers as its lifetime needs. So a wrong schedule gives wrong values, or `None`
    /// if it reads a register that was never written.
    pub fn run(&self, items: &[Vec<Value>]) -> Option<Vec<Vec<Value>>> {
        let Some(repeats) = (items.len() + 1).checked_sub(self.stages() as usize) else {
            // Too few items to fill the pipeline.
            return Some(items.iter().map(|item| self.graph.interpret(item).outputs()).collect());
        };
        let Loop { prologue, kernel, epilogue } = self.pipelined();
        let cycles =
            prologue.iter().chain(std::iter::repeat_n(&kernel, repeats).flatten()).chain(&epilogue);
        let mut registers = self.registers();
        let mut in_flight: BTreeMap<usize, Vec<(NodeId, usize, Value)>> = BTreeMap::new();
        let mut results = vec![vec![None; self.graph.outputs.len()]; items.len()];
        for (cycle, issues) in cycles.enumerate() {
            for (node, iteration, value) in in_flight.remove(&cycle).unwrap_or_default() {
                let copies = registers[node.0].len();
                registers[node.0][iteration % copies] = Some(value);
            }
            for issue in issues {
                let step = &self.steps[issue.step];
                let iteration = cycle / self.interval as usize - issue.stage as usize;
                let read =
                    |node: &NodeId| registers[node.0][iteration % registers[node.0].len()].clone();
                let mut operands =
                    self.reads(step.task).iter().map(read).collect::<Option<Vec<_>>>()?;
                let values = match step.task {
                    Task::Load(at) => vec![items[iteration][at].clone()],
                    Task::Edge(at) => self.graph.edges[at].evaluate(&operands),
                    Task::Store(at) => {
                        results[iteration][at] = operands.pop();
                        continue;
                    }
                };
                let written = self
                    .writes(step.task)
                    .iter()
                    .zip(values)
                    .map(|(&node, value)| (node, iteration, value));
                in_flight.entry(cycle + step.timing.latency as usize).or_default().extend(written);
            }
        }
        results.into_iter().map(|outputs| outputs.into_iter().collect()).collect()
    }

    /// For each node, a register for each of its values that are alive at once.
    fn registers(&self) -> Vec<Vec<Option<Value>>> {
        let ready = self.ready_times();
        let mut registers = vec![vec![None]; ready.len()];
        for step in &self.steps {
            for node in self.reads(step.task) {
                let copies = step.time.saturating_sub(ready[node.0]) / self.interval + 1;
                let copies = registers[node.0].len().max(copies as usize);
                registers[node.0].resize(copies, None);
            }
        }
        for edge in &self.graph.edges {
            if let Label::Constant(value) = &edge.label {
                registers[edge.outputs[0].0] = vec![Some(value.clone())];
            }
        }
        registers
    }
}
