//! The tables behind NumPy's random distributions, which the prelude samples inline.
//!
//! The streams depend on every bit, so the tables are computed without the platform's libm. The
//! ziggurats are those of Marsaglia and Tsang, "The Ziggurat Method for Generating Random
//! Variables" (2000), with 256 layers.

mod extended;

use std::array::from_fn;
use std::sync::LazyLock;

use extended::Extended;

use crate::natives::natives;

natives! {
    Pure ziggurat_table(which: i64) -> *mut u8 = ziggurat_table;
    Pure small_log_factorial(count: i64) -> f64 = small_log_factorial;
    Pure exp_single(x: f64) -> f64 = exp_single;
    Pure log1p_single(x: f64) -> f64 = log1p_single;
}

const LAYERS: usize = 256;

/// Layer 0 is the base with the tail, layer 1 the top, and the rest descend from there.
#[repr(C)]
struct Ziggurat {
    /// A random integer below this lies under the curve at any height.
    limits: [u64; LAYERS],
    /// What one unit of that integer is worth.
    steps: [f64; LAYERS],
    /// The density at the layer's right edge.
    heights: [f64; LAYERS],
}

/// The normal and exponential ziggurats for `f64`, then for `f32`.
fn ziggurat_table(which: i64) -> *mut u8 {
    static TABLES: LazyLock<[Ziggurat; 4]> = LazyLock::new(ziggurats);
    std::ptr::from_ref(&TABLES[which as usize % 4]).cast_mut().cast()
}

/// `log(count!)`, correctly rounded, for a count from 0 to 125, and NaN for others.
fn small_log_factorial(count: i64) -> f64 {
    static TABLE: LazyLock<[f64; 126]> = LazyLock::new(|| {
        let mut sum = Extended::from(0.0);
        from_fn(|count| {
            sum = sum + Extended::from(count.max(1) as f64).ln();
            sum.rounded()
        })
    });
    TABLE.get(count as usize).copied().unwrap_or(f64::NAN)
}

fn exp_single(x: f64) -> f64 {
    (x as f32).exp().into()
}

fn log1p_single(x: f64) -> f64 {
    (x as f32).ln_1p().into()
}

fn ziggurats() -> [Ziggurat; 4] {
    let normal = normal_layers();
    let exponential = exponential_layers();
    let whole = |limit: Extended| limit.rounded().round_ties_even() as u64;
    [
        normal.ziggurat(52, whole),
        exponential.ziggurat(53, |limit| limit.floor() & !1),
        normal.ziggurat(23, whole).narrowed(),
        exponential.ziggurat(23, whole).narrowed().with_published_rounding(),
    ]
}

struct Layers {
    edges: [Extended; LAYERS],
    heights: [Extended; LAYERS],
}

/// NumPy's table was computed in `f64`, and so is this.
fn normal_layers() -> Layers {
    const TAIL: f64 = 3.654152885361009;
    const AREA: f64 = 0.004928673233974652;
    // For this layer, the `exp` that made NumPy's table was one unit off.
    const MISROUNDED: usize = 38;

    let (mut edges, mut heights) = ([TAIL; LAYERS], [1.0; LAYERS]);
    for layer in (1..LAYERS).rev() {
        let edge = edges[layer];
        let height = Extended::from(-0.5 * edge * edge).exp().rounded();
        heights[layer] = if layer == MISROUNDED { height.next_up() } else { height };
        edges[layer - 1] = match layer {
            1 => AREA / heights[LAYERS - 1],
            _ => (-2.0 * Extended::from(AREA / edge + heights[layer]).ln().rounded()).sqrt(),
        };
    }
    Layers { edges: edges.map(Extended::from), heights: heights.map(Extended::from) }
}

fn exponential_layers() -> Layers {
    let tail = Extended::from(7.69711747013105) + Extended::from(-3.6248703662397484e-16);
    let one = Extended::from(1.0);
    let (mut edges, mut heights) = ([tail; LAYERS], [(-tail).exp(); LAYERS]);
    (edges[0], heights[0]) = (tail + one, one);
    let area = edges[0] * heights[LAYERS - 1];
    for layer in (1..LAYERS - 1).rev() {
        heights[layer] = heights[layer + 1] + area / edges[layer + 1];
        edges[layer] = -heights[layer].ln();
    }
    Layers { edges, heights }
}

impl Layers {
    fn ziggurat(&self, bits: u32, to_integer: impl Fn(Extended) -> u64) -> Ziggurat {
        let range = (1_u64 << bits) as f64;
        let limits = from_fn(|layer| {
            let inner = self.edges[(layer + LAYERS - 1) % LAYERS];
            let share = inner / self.edges[layer];
            if layer == 1 { 0 } else { to_integer(share * Extended::from(range)) }
        });
        let steps = self.edges.map(|edge| edge.rounded() / range);
        Ziggurat { limits, steps, heights: self.heights.map(Extended::rounded) }
    }
}

impl Ziggurat {
    fn narrowed(self) -> Self {
        let narrow = |value: f64| f64::from(value as f32);
        Self { steps: self.steps.map(narrow), heights: self.heights.map(narrow), ..self }
    }

    /// NumPy rounds four entries of its exponential `f32` table the other way.
    fn with_published_rounding(mut self) -> Self {
        let nudge = |value: &mut f64, units: i32| {
            *value = f32::from_bits((*value as f32).to_bits().wrapping_add_signed(units)).into();
        };
        nudge(&mut self.steps[226], 1);
        nudge(&mut self.heights[128], -1);
        nudge(&mut self.heights[154], 1);
        nudge(&mut self.heights[171], -1);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checksum(words: impl Iterator<Item = u64>) -> u64 {
        words.fold(0, |sum, word| sum.wrapping_mul(1_000_003).wrapping_add(word))
    }

    /// The sums are of the tables in NumPy 2.4's `libnpyrandom.a`.
    #[test]
    fn tables_are_numpys() {
        let sums = ziggurats().map(|table| {
            let floats = table.steps.into_iter().chain(table.heights);
            checksum(table.limits.into_iter().chain(floats.map(f64::to_bits)))
        });
        assert_eq!(
            sums,
            [0x2c2927134e6f765b, 0x027799333ce0d1f6, 0x9c3019691974c3b3, 0x95cbf85308eb0475]
        );
        let logarithms = (0..126).map(|count| small_log_factorial(count).to_bits());
        assert_eq!(checksum(logarithms), 0xda5d2c06d26b06d2);
    }
}
