//! Single-precision `exp` on a 128-bit SIMD instruction set in the style of the Cell SPU.
//!
//! With `x = (8 n + k) ln(2) / 8 + r`, the result is `2^n * 2^(k/8) * e^r`. The eight values of
//! `2^(k/8)` fill two registers, where a byte shuffle looks them up.
//!
//! `cargo run -p stellate-graph --example spu_exp [schedule|table|dot|c]`

use std::array::from_fn;
use std::f64::consts::LN_2;

use stellate_graph::{Graph, Machine, Node, Port, Timing, dsl};

/// Four words, the first of them the leftmost. Instructions decide whether they are floats.
type Quadword = [u32; 4];
type Register<'g> = Node<'g, Spu, Quadword>;

fn floats(words: Quadword) -> [f32; 4] {
    words.map(f32::from_bits)
}

fn splat(value: f32) -> Quadword {
    [value.to_bits(); 4]
}

/// Each byte of the pattern picks one of the 32 bytes of `a` and `b`.
fn shuffle(a: Quadword, b: Quadword, pattern: Quadword) -> Quadword {
    let bytes: Vec<u8> = a.iter().chain(&b).flat_map(|word| word.to_be_bytes()).collect();
    pattern.map(|word| u32::from_be_bytes(word.to_be_bytes().map(|at| bytes[usize::from(at & 31)])))
}

dsl! {
    struct Spu;
    impl[] Instructions for Quadword {
        fn a(x, y: Quadword) -> Quadword as Add { from_fn(|i| x[i].wrapping_add(y[i])) } c "spu_add($0, $1)";
        fn and(x, y: Quadword) -> Quadword as BitAnd { from_fn(|i| x[i] & y[i]) } c "spu_and($0, $1)";
        /// Floats times `2^scale`, as integers, rounded towards zero.
        fn cflts(x, scale: i32) -> Quadword {
            floats(x).map(|x| (x * 2f32.powi(scale)) as i32 as u32)
        } c "spu_convts($0, $1)";
        fn fcgt(x, y: Quadword) -> Quadword {
            from_fn(|i| if floats(x)[i] > floats(y)[i] { u32::MAX } else { 0 })
        } c "spu_cmpgt($0, $1)";
        fn fm(x, y: Quadword) -> Quadword as Mul {
            from_fn(|i| (floats(x)[i] * floats(y)[i]).to_bits())
        } c "spu_mul($0, $1)";
        fn fma(x, y: Quadword, z: Quadword) -> Quadword {
            from_fn(|i| floats(x)[i].mul_add(floats(y)[i], floats(z)[i]).to_bits())
        } c "spu_madd($0, $1, $2)";
        fn roti(x, bits: u32) -> Quadword { x.map(|x| x.rotate_left(bits)) } c "spu_rl($0, $1)";
        /// Each bit from `y` where the mask has a one, and from `x` elsewhere.
        fn selb(x, y: Quadword, mask: Quadword) -> Quadword {
            from_fn(|i| x[i] & !mask[i] | y[i] & mask[i])
        } c "spu_sel($0, $1, $2)";
        fn shufb(x, y: Quadword, pattern: Quadword) -> Quadword {
            shuffle(x, y, pattern)
        } c "spu_shuffle($0, $1, $2)";
    }
}

/// Looks each word's low three bits up in a table of eight.
fn lookup(index: Register<'_>, table: [f32; 8]) -> Register<'_> {
    let offset = index.roti(2) & [0x1c; 4];
    let in_every_byte = offset.shufb(offset, [0x0303_0303, 0x0707_0707, 0x0b0b_0b0b, 0x0f0f_0f0f]);
    let half = |start: usize| -> Quadword { from_fn(|i| table[start + i].to_bits()) };
    index.builder().constant(half(0)).shufb(half(4), in_every_byte + [0x0001_0203; 4])
}

/// The coefficients start with the highest power's.
fn horner<'g>(x: Register<'g>, coefficients: &[f32]) -> Register<'g> {
    let highest = x.builder().constant(splat(coefficients[0]));
    coefficients[1..].iter().fold(highest, |sum, &next| sum.fma(x, splat(next)))
}

/// Like the SPU itself, it gives 0 in place of a subnormal.
fn exp() -> Graph<Spu, Quadword, Quadword> {
    // Adding this rounds a float to an integer.
    const ROUNDER: f32 = 12_582_912.0;
    const STEP: f64 = LN_2 / 8.0;
    Graph::<Spu, Quadword, Quadword>::build("exp", |g, x| {
        let shifted = x.named("x").fma(splat(STEP.recip() as f32), splat(ROUNDER));
        let steps = shifted.fma(splat(1.0), splat(-ROUNDER)).named("steps");
        let coarse = steps.fma(splat(-STEP as f32), x);
        let r = steps.fma(splat((f64::from(STEP as f32) - STEP) as f32), coarse).named("r");

        let index = steps.cflts(0).named("index");
        let root = lookup(index, from_fn(|k| (k as f64 / 8.0).exp2() as f32)).named("root");
        let excess = r * horner(r, &[1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0]);
        let mantissa = root.fma(excess, root).named("mantissa");
        let scaled = mantissa + (index.roti(20) & [0xff80_0000; 4]);

        let too_small = g.constant(splat(-87.336_54)).fcgt(x);
        let too_large = x.fcgt(splat(88.722_83));
        scaled.selb(splat(0.0), too_small).selb(splat(f32::INFINITY), too_large).named("exp")
    })
}

/// Arithmetic issues on the even port, and whatever moves bytes on the odd one.
fn machine() -> Machine {
    let timing = |name: &str| {
        let (port, latency) = match name {
            "a" | "and" | "fcgt" | "selb" => (0, 2),
            "roti" => (0, 4),
            "fm" | "fma" => (0, 6),
            "cflts" => (0, 7),
            "shufb" => (1, 4),
            "load" | "store" => (1, 6),
            _ => return None,
        };
        Some(Timing { port, latency, occupancy: 1 })
    };
    Machine { ports: vec![Port { name: "even", width: 1 }, Port { name: "odd", width: 1 }], timing }
}

fn main() -> Result<(), stellate_graph::ScheduleError> {
    let (graph, sample) = (exp(), [-1.0, 0.0, 1.0, 10.0].map(f32::to_bits));
    match std::env::args().nth(1).as_deref() {
        Some("table") => print!("{}", graph.trace(sample)),
        Some("dot") => print!("{}", graph.trace(sample).to_dot()),
        Some("c") => print!("{}", graph.to_c()),
        _ => print!("{}", graph.schedule(&machine())?),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use stellate_graph::Value;

    use super::*;

    fn samples(count: u32) -> impl Iterator<Item = Quadword> {
        (0..count).map(move |at| {
            from_fn(|lane| {
                (-87.33 + 176.05 * (4 * at + lane as u32) as f32 / (4 * count) as f32).to_bits()
            })
        })
    }

    #[test]
    fn agrees_with_libm_to_the_last_place() {
        let graph = exp();
        for x in samples(5000) {
            for (x, bits) in floats(x).into_iter().zip(graph.run(x)) {
                assert!(bits.abs_diff(x.exp().to_bits()) <= 1, "exp({x})");
            }
        }
        let extremes =
            graph.run([-100.0, 100.0, f32::NEG_INFINITY, f32::INFINITY].map(f32::to_bits));
        assert_eq!(floats(extremes), [0.0, f32::INFINITY, 0.0, f32::INFINITY]);
    }

    #[test]
    fn pipelined_loop_meets_its_bound_and_gives_the_same_results() {
        let graph = exp();
        let schedule = graph.schedule(&machine()).unwrap();
        assert_eq!(schedule.verify(&machine()), Ok(()));
        assert_eq!(schedule.interval, schedule.lower_bound);
        assert!(schedule.stages() > 1);
        let items: Vec<_> = samples(40).map(|x| vec![Value::new(x)]).collect();
        let plain: Vec<_> = items.iter().map(|item| graph.interpret(item).outputs()).collect();
        assert_eq!(schedule.run(&items), Some(plain));
    }
}
