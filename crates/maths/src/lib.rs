//! `exp`, `log`, `sin`, `cos`, `tanh` and `pow` as code graphs, within 1 ULP in both precisions.
//!
//! A graph describes one lane, with no branch and no instruction of any one target, so a loop that
//! it is inlined into can be vectorised. It needs a fused multiply-add, and must not be reassociated.

#[rustfmt::skip]
#[expect(clippy::approx_constant, reason = "the file is generated")]
mod coefficients;
mod exponential;
mod extended;
mod interleave;
mod lanes;
mod logarithm;
mod lower;
mod power;
mod waves;

use stellate_graph::{Graph, Hypergraph};

pub use crate::interleave::interleaving;
use crate::lanes::{Lanes, Real, Value};
pub use crate::lower::lower;

/// The graph of a function by its name in C: `exp`, or `expf` in single precision.
pub fn graph(name: &str) -> Option<Hypergraph> {
    Some(match name {
        "exp" => unary::<f64>(name, exponential::exp),
        "expf" => unary::<f32>(name, exponential::exp),
        "log" => unary::<f64>(name, logarithm::log),
        "logf" => unary::<f32>(name, logarithm::log),
        "sin" => unary(name, waves::sin),
        "sinf" => unary(name, waves::sin_single),
        "cos" => unary(name, waves::cos),
        "cosf" => unary(name, waves::cos_single),
        "tanh" => unary(name, exponential::tanh),
        "tanhf" => unary(name, exponential::tanh_single),
        "pow" => binary(name, power::pow),
        "powf" => binary(name, power::pow_single),
        _ => return None,
    })
}

fn unary<T: Real>(name: &str, body: for<'g> fn(Value<'g, T>) -> Value<'g, T>) -> Hypergraph {
    (*Graph::<Lanes, T, T>::build(name, |_, x| body(x.named("x")).named(name))).clone()
}

fn binary<T: Real>(
    name: &str,
    body: for<'g> fn(Value<'g, T>, Value<'g, T>) -> Value<'g, T>,
) -> Hypergraph {
    (*Graph::<Lanes, (T, T), T>::build(name, |_, (x, y)| {
        body(x.named("x"), y.named("y")).named(name)
    }))
    .clone()
}

#[cfg(test)]
mod tests {
    use stellate_graph::Value;

    /// The accuracy of the compiled functions is measured in `tests/test_vector_maths.py`.
    #[test]
    fn interpreted_graphs_are_next_to_libm() {
        type Reference = fn(f64) -> f64;
        let libm: [(&str, Reference); 6] = [
            ("exp", f64::exp),
            ("log", f64::ln),
            ("sin", f64::sin),
            ("cos", f64::cos),
            ("tanh", f64::tanh),
            ("pow", |x| x.powf(x)),
        ];
        for (name, reference) in libm {
            let (double, single) =
                (super::graph(name).unwrap(), super::graph(&format!("{name}f")).unwrap());
            for x in [1e-30f32, 0.001, 0.75, 1.0, 3.125, 19.5, 1e22] {
                let run = |graph: &super::Hypergraph, x: Value| {
                    graph.interpret(&vec![x; graph.inputs().len()]).outputs().remove(0)
                };
                let expected = reference(x.into());
                let wide: f64 = run(&double, Value::new(f64::from(x))).get().unwrap();
                assert!(wide.to_bits().abs_diff(expected.to_bits()) <= 2, "{name}({x})");
                let narrow: f32 = run(&single, Value::new(x)).get().unwrap();
                assert!(
                    narrow.to_bits().abs_diff((expected as f32).to_bits()) <= 1,
                    "{name}f({x})"
                );
            }
        }
    }
}
