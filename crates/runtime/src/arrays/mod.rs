//! Bulk work on arrays, whose rank is a run-time value here.
//!
//! The prelude passes shapes and strides (in bytes) as rows of words in one block of memory, and
//! answers for them: every address that they reach lies within a live array.

mod layout;
mod loops;
mod reduce;
mod sort;

crate::natives::natives! {
    Pure array_axis_order(rank: i64, inside: i64, outside: i64, from_first: bool) -> i64
        = layout::axis_order;
    Writes array_reshape(layout: *mut u8, rank: i64, old_rank: i64) -> bool = layout::reshape;
    Writes array_copy(target: *mut u8, source: *mut u8, size: i64, rank: i64, layout: *mut u8)
        = layout::copy;
    Allocates array_shape_message(template: &[u32], shapes: *mut u8) -> Vec<u32>
        = layout::shape_message;

    Pure array_single_power(base: f64, exponent: f64) -> f64 = loops::single_power;
    Pure array_single_hypot(x: f64, y: f64) -> f64 = loops::single_hypot;
    Pure array_apply_unary(entry: *mut u8, size: i64, x: f64) -> f64 = loops::apply_unary;
    Pure array_apply_binary(entry: *mut u8, size: i64, x: f64, y: f64) -> f64 = loops::apply_binary;
    Writes array_map_unary(
        entry: *mut u8, count: i64, x: *mut u8, x_stride: i64, out: *mut u8, out_stride: i64,
    ) = loops::map_unary;
    Writes array_map_binary(
        entry: *mut u8, count: i64, x: *mut u8, x_stride: i64, y: *mut u8, y_stride: i64,
        out: *mut u8, out_stride: i64,
    ) = loops::map_binary;
    Writes array_map_matrices(entry: *mut u8, layout: *mut u8, x: *mut u8, y: *mut u8, z: *mut u8)
        = loops::map_matrices;
    Writes array_dot(
        entry: *mut u8, count: i64, x: *mut u8, x_stride: i64, y: *mut u8, y_stride: i64,
        out: *mut u8,
    ) = loops::dot;
    Reads array_real_dot(
        entry: *mut u8, size: i64, count: i64, x: *mut u8, x_stride: i64, y: *mut u8, y_stride: i64,
    ) -> f64 = loops::real_dot;
    Pure array_short_dot(
        entry: *mut u8, size: i64, count: i64,
        x0: f64, x1: f64, x2: f64, x3: f64, y0: f64, y1: f64, y2: f64, y3: f64,
    ) -> f64 = loops::short_dot;

    Reads array_reduce_line(
        entry: *mut u8, size: i64, start: f64, data: *mut u8, stride: i64, count: i64,
    ) -> f64 = reduce::line;
    Writes array_reduce(
        entry: *mut u8, size: i64, source: *mut u8, totals: *mut u8, rank: i64, layout: *mut u8,
        was_cast: bool, starts_from_first: bool,
    ) = reduce::along_axes;

    Allocates array_sort(entry: *mut u8, size: i64, data: *mut u8, stride: i64, count: i64)
        = sort::sort;
    Allocates array_argsort(
        entry: *mut u8, size: i64, data: *mut u8, stride: i64, count: i64,
        positions: *mut u8, position_stride: i64,
    ) = sort::argsort;
}

/// Elements that lie evenly spaced.
#[derive(Clone, Copy)]
struct Line {
    data: *mut u8,
    stride: isize,
}

impl Line {
    #[inline]
    fn new(data: *mut u8, stride: i64) -> Self {
        Self { data, stride: stride as isize }
    }

    #[inline]
    fn skip(self, count: usize) -> Self {
        Self { data: self.data.wrapping_offset(self.stride * count as isize), ..self }
    }

    /// # Safety
    /// Both lines hold `count` elements of `size` bytes.
    unsafe fn copy_from(self, source: Line, count: usize, size: usize) {
        let copy_each = |size: usize| {
            for index in 0..count {
                // SAFETY: the caller promises both elements.
                unsafe { self.skip(index).data.copy_from(source.skip(index).data, size) };
            }
        };
        if self.stride == size as isize && source.stride == size as isize {
            // SAFETY: as above, and the elements are adjacent.
            unsafe { self.data.copy_from(source.data, count * size) };
        } else if size == 8 {
            // A constant size turns each copy into a load and a store.
            copy_each(8);
        } else {
            copy_each(size);
        }
    }
}

/// # Safety
/// `layout` holds `N` rows of `rank` words, which outlive the result.
unsafe fn rows<'a, const N: usize>(layout: *mut u8, rank: i64) -> [&'a [i64]; N] {
    let rank = rank as usize;
    // SAFETY: each row lies within the block.
    std::array::from_fn(|row| unsafe {
        std::slice::from_raw_parts(layout.cast::<i64>().add(row * rank), rank)
    })
}
