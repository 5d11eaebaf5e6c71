//! Seeds the random streams of a run.
//!
//! The keys are NumPy's `SeedSequence(seed, spawn_key=(index,)).generate_state(8)`. NumPy
//! itself would take longer for all this than a run's whole overhead, and need not be installed.

use std::{array, iter};

use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use stellate_runtime::library::twister::words_from_key;

use crate::live::access::Object;
use crate::live::twister;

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

/// The key for `random`, and then that for `np.random`.
#[pyfunction]
pub fn stream_keys(seed: BigUint, index: BigUint) -> [[u32; POOL]; 2] {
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
    array::from_fn(|_| pool.map(|word| output.scramble(word)))
}

/// Sets the words of a `random.Random` as `seed_run` does those of the global one.
#[pyfunction]
pub fn seed_python_stream(generator: &Object<'_>, seed: BigUint, index: BigUint) {
    let [key, _] = stream_keys(seed, index);
    // Python takes the key as one number, which has no leading zeros.
    let length = key.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1);
    let words = words_from_key(&key[..length]);
    twister::write(generator, &twister::State { position: twister::WORDS as i32, words });
}

/// The words and the position that `seed_run` gives NumPy's global generator, as they lie in memory.
#[pyfunction]
pub fn numpy_stream_state(py: Python<'_>, seed: BigUint, index: BigUint) -> Bound<'_, PyBytes> {
    let [_, key] = stream_keys(seed, index);
    let mut state = [(twister::WORDS as u32).to_ne_bytes(); twister::WORDS + 1];
    state[..twister::WORDS].copy_from_slice(&words_from_key(&key).map(u32::to_ne_bytes));
    PyBytes::new(py, state.as_flattened())
}
