//! The keys of a run's random streams.
//!
//! They are NumPy's `SeedSequence(seed, spawn_key=(index,)).generate_state(8)`. NumPy itself would
//! take a third of a run's overhead for that, and need not be installed.

use std::{array, iter};

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

const POOL: usize = 4;

/// A hash whose multiplier moves on with each word.
struct Scrambler {
    multiplier: u32,
    step: u32,
}

impl Scrambler {
    fn scramble(&mut self, word: u32) -> u32 {
        let masked = word ^ self.multiplier;
        self.multiplier = self.multiplier.wrapping_mul(self.step);
        folded(masked.wrapping_mul(self.multiplier))
    }
}

fn folded(word: u32) -> u32 {
    word ^ (word >> 16)
}

fn mixed(old: u32, new: u32) -> u32 {
    folded(old.wrapping_mul(0xCA01_F9DD).wrapping_sub(new.wrapping_mul(0x4973_F715)))
}

fn words(number: &BigUint, at_least: usize) -> impl Iterator<Item = u32> {
    let digits = number.iter_u32_digits();
    let count = digits.len().max(at_least);
    digits.chain(iter::repeat(0)).take(count)
}

/// Eight words in little-endian order.
#[pyfunction]
pub fn stream_keys(py: Python<'_>, seed: BigUint, index: BigUint) -> Bound<'_, PyBytes> {
    let mut entropy = words(&seed, POOL).chain(words(&index, 1));
    let mut input = Scrambler { multiplier: 0x43B0_D7E5, step: 0x931E_8875 };
    let mut pool: [u32; POOL] = array::from_fn(|_| input.scramble(entropy.next().unwrap_or(0)));
    for source in 0..POOL {
        for target in (0..POOL).filter(|&target| target != source) {
            pool[target] = mixed(pool[target], input.scramble(pool[source]));
        }
    }
    for word in entropy {
        pool = pool.map(|old| mixed(old, input.scramble(word)));
    }
    let mut output = Scrambler { multiplier: 0x8B51_F9DD, step: 0x58F3_8DED };
    let keys: [_; 2 * POOL] = array::from_fn(|at| output.scramble(pool[at % POOL]).to_le_bytes());
    PyBytes::new(py, keys.as_flattened())
}
