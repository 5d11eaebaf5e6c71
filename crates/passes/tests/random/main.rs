//! Random programs must do the same before and after optimisation.
//!
//! Set `STELLATE_RANDOM_PROGRAMS` to try more of them.

mod generator;
mod interpreter;

use stellate_passes::{Settings, optimize};

#[test]
fn optimisation_keeps_behaviour() {
    let count = std::env::var("STELLATE_RANDOM_PROGRAMS").map_or(150, |it| it.parse().unwrap());
    for seed in 0..count {
        let text = generator::program(seed);
        let mut module = stellate_ir::parse(&text).unwrap();
        let expected = interpreter::run(&module).unwrap();
        optimize(&mut module, &Settings::default());
        assert_eq!(interpreter::run(&module), Ok(expected), "seed {seed}:\n{text}\n{module}");
    }
}
