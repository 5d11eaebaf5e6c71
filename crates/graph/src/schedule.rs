//! Modulo scheduling of a graph that is mapped over arrays.
//!
//! A new iteration starts every *interval* cycles, before the earlier ones have finished. So a step
//! at time `t` shares its port with every step at `t` modulo the interval. Iterations do not depend
//! on each other, which leaves the busiest port as the only lower bound.

use std::fmt;

use crate::{Hypergraph, Label, NodeId};

pub struct Machine {
    pub ports: Vec<Port>,
    /// By an operation's name. Inputs come from "load", and outputs go to "store".
    pub timing: fn(&str) -> Option<Timing>,
}

pub struct Port {
    pub name: &'static str,
    /// How many operations it can work on in one cycle.
    pub width: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// An index into [`Machine::ports`].
    pub port: usize,
    /// Cycles until the result can be used.
    pub latency: u32,
    /// Cycles for which it holds its port: 1 if it is fully pipelined.
    pub occupancy: u32,
}

/// Loads, edges and stores, by their positions in the graph. Constants stay in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Load(usize),
    Edge(usize),
    Store(usize),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub task: Task,
    pub timing: Timing,
    /// The cycle in which it issues, from the start of its iteration.
    pub time: u32,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub(crate) graph: Hypergraph,
    pub steps: Vec<Step>,
    pub interval: u32,
    pub lower_bound: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScheduleError {
    /// The machine has no timing for this operation, or no port that can take it.
    UnknownOperation(String),
    /// The value of this node is used before it is ready.
    TooEarly(String),
    Oversubscribed {
        port: &'static str,
        cycle: u32,
    },
}

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownOperation(name) => write!(f, "the machine cannot run `{name}`"),
            Self::TooEarly(node) => write!(f, "`{node}` is used before it is ready"),
            Self::Oversubscribed { port, cycle } => {
                write!(f, "port {port} is oversubscribed in cycle {cycle}")
            }
        }
    }
}

impl std::error::Error for ScheduleError {}

/// How many operations each port holds in each cycle of the interval.
struct Reservations<'m> {
    machine: &'m Machine,
    interval: u32,
    used: Vec<Vec<u32>>,
}

impl<'m> Reservations<'m> {
    fn new(machine: &'m Machine, interval: u32) -> Self {
        Self { machine, interval, used: vec![vec![0; interval as usize]; machine.ports.len()] }
    }

    /// Takes the port, or returns the cycle in which it is full.
    fn reserve(&mut self, timing: Timing, time: u32) -> Result<(), u32> {
        let mut used = self.used[timing.port].clone();
        for cycle in (time..time + timing.occupancy).map(|time| time % self.interval) {
            used[cycle as usize] += 1;
            if used[cycle as usize] > self.machine.ports[timing.port].width {
                return Err(cycle);
            }
        }
        self.used[timing.port] = used;
        Ok(())
    }
}

impl Hypergraph {
    /// Schedules the graph with the shortest interval that can be found.
    pub fn schedule(&self, machine: &Machine) -> Result<Schedule, ScheduleError> {
        let mut schedule =
            Schedule { graph: self.flattened(), steps: Vec::new(), interval: 1, lower_bound: 1 };
        let graph = &schedule.graph;
        let operations = (0..graph.edges.len())
            .filter(|&at| !matches!(graph.edges[at].label, Label::Constant(_)));
        let tasks = (0..graph.inputs.len()).map(Task::Load).chain(operations.map(Task::Edge));
        let mut work = vec![0u32; machine.ports.len()];
        for task in tasks.chain((0..graph.outputs.len()).map(Task::Store)).collect::<Vec<_>>() {
            let name = schedule.name_of(task);
            let has_port =
                |timing: &Timing| machine.ports.get(timing.port).is_some_and(|port| port.width > 0);
            let timing = (machine.timing)(name).filter(has_port);
            let timing = timing.ok_or_else(|| ScheduleError::UnknownOperation(name.to_owned()))?;
            work[timing.port] += timing.occupancy;
            schedule.steps.push(Step {
                task,
                timing: Timing { latency: timing.latency.max(1), ..timing },
                time: 0,
            });
        }
        let loads =
            work.iter().zip(&machine.ports).map(|(work, port)| work.div_ceil(port.width.max(1)));
        schedule.lower_bound = loads.fold(1, u32::max);
        schedule.interval = schedule.lower_bound;
        while !schedule.place_steps(machine) {
            schedule.interval += 1;
        }
        Ok(schedule)
    }
}

impl Schedule {
    /// Gives each step, in order, the first cycle in which its operands and its port are ready.
    fn place_steps(&mut self, machine: &Machine) -> bool {
        let mut reservations = Reservations::new(machine, self.interval);
        let mut ready = vec![0; self.graph.nodes.len()];
        for index in 0..self.steps.len() {
            let Step { task, timing, .. } = self.steps[index];
            let earliest = self.reads(task).iter().map(|node| ready[node.0]).max().unwrap_or(0);
            let mut times = earliest..earliest + self.interval;
            let Some(time) = times.find(|&time| reservations.reserve(timing, time).is_ok()) else {
                return false;
            };
            self.writes(task).iter().for_each(|node| ready[node.0] = time + timing.latency);
            self.steps[index].time = time;
        }
        true
    }

    /// Checks every dependence and every port.
    pub fn verify(&self, machine: &Machine) -> Result<(), ScheduleError> {
        let ready = self.ready_times();
        let mut reservations = Reservations::new(machine, self.interval);
        for step in &self.steps {
            if let Some(&node) = self.reads(step.task).iter().find(|node| ready[node.0] > step.time)
            {
                return Err(ScheduleError::TooEarly(self.graph.name_of(node)));
            }
            let port = machine.ports[step.timing.port].name;
            reservations
                .reserve(step.timing, step.time)
                .map_err(|cycle| ScheduleError::Oversubscribed { port, cycle })?;
        }
        Ok(())
    }

    /// How many iterations are in flight at once.
    pub fn stages(&self) -> u32 {
        self.steps.iter().map(|step| step.time / self.interval + 1).max().unwrap_or(1)
    }

    pub(crate) fn ready_times(&self) -> Vec<u32> {
        let mut ready = vec![0; self.graph.nodes.len()];
        for step in &self.steps {
            self.writes(step.task)
                .iter()
                .for_each(|node| ready[node.0] = step.time + step.timing.latency);
        }
        ready
    }

    pub fn name_of(&self, task: Task) -> &str {
        match task {
            Task::Load(_) => "load",
            Task::Edge(at) => self.graph.edges[at].name(),
            Task::Store(_) => "store",
        }
    }

    pub(crate) fn reads(&self, task: Task) -> &[NodeId] {
        match task {
            Task::Load(_) => &[],
            Task::Edge(at) => &self.graph.edges[at].inputs,
            Task::Store(at) => &self.graph.outputs[at..=at],
        }
    }

    pub(crate) fn writes(&self, task: Task) -> &[NodeId] {
        match task {
            Task::Load(at) => &self.graph.inputs[at..=at],
            Task::Edge(at) => &self.graph.edges[at].outputs,
            Task::Store(_) => &[],
        }
    }
}

impl fmt::Display for Schedule {
    /// The interval beside its bound, then the kernel, with each step's stage in brackets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (interval, bound, stages) = (self.interval, self.lower_bound, self.stages());
        writeln!(
            f,
            "{}: initiation interval {interval} (lower bound {bound}), {stages} stages",
            self.graph.name
        )?;
        for (cycle, issues) in self.pipelined().kernel.iter().enumerate() {
            write!(f, "{cycle:4}")?;
            for issue in issues {
                write!(f, "  {}[{}]", self.name_of(self.steps[issue.step].task), issue.stage)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
