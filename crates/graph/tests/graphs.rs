//! Building, running, drawing, emitting and scheduling graphs of a small language.

use std::process::Command;

use stellate_graph::{
    Edge, Emitter, Graph, Lowering, Machine, Port, ScheduleError, Timing, Type, Value, dsl,
};
use stellate_ir as ir;

dsl! {
    struct Whole;
    impl[] Integers for i64 {
        fn plus(a, b: i64) -> i64 as Add { a + b } c "$0 + $1";
        fn times(a, b: i64) -> i64 as Mul { a * b } c "$0 * $1";
        fn div_rem(a, b: i64) -> (i64, i64) { (a / b, a % b) } c "$0 / $1", "$0 % $1";
    }
}

type Pair = (i64, i64);

fn digits() -> Graph<Whole, i64, Pair> {
    Graph::<Whole, i64, Pair>::build("digits", |_, n| {
        let (tens, units) = n.div_rem(10);
        (tens.named("tens"), units.named("units"))
    })
}

/// The sum of the digits of `a`, and `b` with its digits swapped.
fn shuffle() -> Graph<Whole, Pair, Pair> {
    Graph::<Whole, Pair, Pair>::build("shuffle \"digits\"", |g, (a, b)| {
        let _unused = a * b * 7;
        let (tens, units) = g.splice(&digits(), a.named("a; */ \"\\"));
        let (high, low) = g.nest(&digits(), b);
        (tens + units, 10i64 * low + high)
    })
}

fn names(edges: &[Edge]) -> Vec<&str> {
    edges.iter().map(Edge::name).filter(|&name| name != "constant").collect()
}

#[test]
fn graphs_are_spliced_or_nested_and_unused_paths_dropped() {
    let graph = shuffle();
    assert_eq!(graph.run((47, 12)), (11, 21));
    assert_eq!(names(graph.edges()), ["div_rem", "digits", "plus", "times", "plus"]);
    assert_eq!(names(graph.flattened().edges()), ["div_rem", "div_rem", "plus", "times", "plus"]);
}

#[test]
fn edges_follow_those_that_feed_them() {
    let graph = shuffle().flattened();
    let mut known = graph.inputs().to_vec();
    for edge in graph.edges() {
        assert!(edge.inputs.iter().all(|node| known.contains(node)));
        known.extend(&edge.outputs);
    }
    assert!(graph.outputs().iter().all(|node| known.contains(node)));
}

#[test]
fn trace_keeps_every_value() {
    let graph = digits();
    let trace = graph.trace(47);
    assert_eq!(trace.named("units").and_then(Value::get), Some(7i64));
    let table = "\
name   lane  value  hex
v0        0     47  000000000000002f
v1        0     10  000000000000000a
tens      0      4  0000000000000004
units     0      7  0000000000000007
";
    assert_eq!(trace.to_string(), table);
}

#[test]
fn drawing_shows_names_and_values_as_text() {
    let graph = shuffle();
    let dot = graph.trace((47, 12)).to_dot();
    assert!(dot.starts_with(r#"digraph "shuffle \"digits\"" {"#));
    assert!(dot.contains(r#"label="a; */ \"\\: i64\n47""#));
    assert!(dot.contains(r#"[shape=box3d, label="digits"]"#));
    assert!(graph.to_dot().contains(r#"label="tens: i64"]"#));
}

#[test]
fn c_gives_the_same_results() {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("main.c"), folder.path().join("main"));
    let main = "int main(void) { int64_t a, b; graph_shuffle__digits_(47, 12, &a, &b); return a + 2 * b; }";
    std::fs::write(&source, shuffle().to_c() + main).unwrap();
    assert!(Command::new("cc").arg(&source).arg("-o").arg(&program).status().unwrap().success());
    assert_eq!(Command::new(program).status().unwrap().code(), Some(11 + 2 * 21));
}

struct Words;

impl Lowering for Words {
    fn ir_type(&self, _: &Type) -> ir::Type {
        ir::Type::I64
    }

    fn constant(&mut self, value: &Value) -> ir::Operand {
        ir::Operand::word(value.get().unwrap())
    }

    fn operation(
        &mut self,
        name: &str,
        operands: &[ir::Operand],
        _: &[ir::Type],
        emitter: &mut Emitter,
    ) -> Vec<ir::Operand> {
        let ops: &[ir::BinaryOp] = match name {
            "plus" => &[ir::BinaryOp::Add],
            "times" => &[ir::BinaryOp::Mul],
            _ => &[ir::BinaryOp::UnsignedDiv, ir::BinaryOp::UnsignedMod],
        };
        ops.iter()
            .map(|&op| emitter.emit(ir::Op::Binary(op, operands[0], operands[1]), ir::Type::I64))
            .collect()
    }
}

#[test]
fn ir_has_an_instruction_for_each_output_of_an_operation() {
    let function = digits().to_ir(&mut Words);
    let block = function.blocks.values().next().unwrap();
    let (n, ten) = (ir::Operand::Value(block.params[0]), ir::Operand::word(10));
    let ops: Vec<_> = block.insts.iter().map(|inst| inst.op.clone()).collect();
    assert_eq!(
        ops,
        [ir::BinaryOp::UnsignedDiv, ir::BinaryOp::UnsignedMod].map(|op| ir::Op::Binary(op, n, ten))
    );
    let results = block.insts.iter().map(|inst| ir::Operand::Value(inst.results[0])).collect();
    assert_eq!(block.terminator, ir::Terminator::Return(results));
}

fn machine() -> Machine {
    let timing = |name: &str| {
        let (port, latency, occupancy) = match name {
            "plus" => (0, 1, 1),
            "times" => (0, 3, 1),
            "div_rem" => (0, 12, 4),
            _ => (1, 4, 1),
        };
        Some(Timing { port, latency, occupancy })
    };
    Machine {
        ports: vec![Port { name: "arithmetic", width: 1 }, Port { name: "memory", width: 2 }],
        timing,
    }
}

fn items(count: i64) -> Vec<Vec<Value>> {
    (0..count).map(|at| vec![Value::new(13 * at), Value::new(99 - at)]).collect()
}

#[test]
fn pipelined_loop_agrees_with_the_plain_one_at_every_length() {
    let graph = shuffle();
    let schedule = graph.schedule(&machine()).unwrap();
    assert_eq!(schedule.verify(&machine()), Ok(()));
    assert_eq!((schedule.interval, schedule.lower_bound), (11, 11));
    assert!(schedule.to_string().contains("initiation interval 11 (lower bound 11)"));
    let ramp = (schedule.stages() - 1) * schedule.interval;
    assert!(ramp > 0 && schedule.pipelined().prologue.len() == ramp as usize);
    for count in 0..12 {
        let plain = items(count).iter().map(|item| graph.interpret(item).outputs()).collect();
        assert_eq!(schedule.run(&items(count)), Some(plain));
    }
}

#[test]
fn broken_schedules_are_found_out() {
    let schedule = shuffle().schedule(&machine()).unwrap();
    let mut early = schedule.clone();
    early.steps.last_mut().unwrap().time -= 1;
    assert!(matches!(early.verify(&machine()), Err(ScheduleError::TooEarly(_))));
    assert_ne!(early.run(&items(9)), schedule.run(&items(9)));

    let mut crowded = schedule;
    crowded.interval -= 1;
    assert!(matches!(
        crowded.verify(&machine()),
        Err(ScheduleError::Oversubscribed { port: "arithmetic", .. })
    ));

    let unable = Machine { timing: |_| None, ..machine() };
    assert_eq!(
        digits().schedule(&unable).err(),
        Some(ScheduleError::UnknownOperation("load".into()))
    );
}
