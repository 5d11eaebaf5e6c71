//! The machine stack: how deep a program may go, and the words that the collector must see.

use std::arch::asm;
use std::cell::Cell;
use std::ops::Range;

use crate::mapping::Mapping;

/// Room below the limit for natives, and for frames that do not check the limit.
const SLACK: usize = 320 << 10;
/// Assumed for each frame that the host's recursion limit allows.
const FRAME_BYTES: usize = 512;
/// Endless recursion stops here unless the host asks for more, even if the stack has no limit.
const USUAL_DEPTH: usize = 8 << 20;
const GREATEST_DEPTH: usize = 1 << 30;
const GUARD: usize = 64 << 10;
/// Covers the frames between reading the stack pointer and switching stacks.
const SWITCH_MARGIN: usize = 4 << 10;

/// Where one run of a program lies on the stack.
#[derive(Clone, Copy)]
pub struct Extent {
    /// All of the program's frames are below this address.
    base: usize,
    pub limit: usize,
    /// The unused part of the thread's own stack (its lowest address and its size), if the program
    /// runs on another.
    home: Option<(usize, usize)>,
}

/// A larger stack than the thread's own, kept from one call to the next.
#[derive(Default)]
pub struct SpareStack(Cell<Option<Mapping>>);

impl SpareStack {
    /// Runs `body` with room for `frames` frames. It must not unwind.
    pub fn with_room<R>(&self, frames: usize, body: impl FnOnce(Extent) -> R) -> R {
        let wanted = frames.saturating_mul(FRAME_BYTES).min(GREATEST_DEPTH);
        let left = stacker::remaining_stack().unwrap_or(0);
        if left < wanted + SLACK
            && let Some(stack) = self.take(wanted + SLACK + GUARD)
        {
            let Range { start, end } = stack.range();
            let home = left.checked_sub(2 * SWITCH_MARGIN).map(|size| {
                ((pointer() - left).next_multiple_of(SWITCH_MARGIN), size & !(SWITCH_MARGIN - 1))
            });
            let extent = Extent { base: end, limit: start + GUARD + SLACK, home };
            // SAFETY: the mapping is aligned, writable above its guard, and used by nothing else.
            let result = unsafe { psm::on_stack(start as *mut u8, end - start, || body(extent)) };
            self.0.set(Some(stack));
            return result;
        }
        let base = pointer();
        let depth = left.saturating_sub(SLACK).min(wanted.max(USUAL_DEPTH));
        body(Extent { base, limit: base - depth, home: None })
    }

    fn take(&self, size: usize) -> Option<Mapping> {
        let kept = self.0.take().filter(|stack| stack.range().len() >= size);
        kept.or_else(|| Mapping::new(size).inspect(|stack| stack.guard(GUARD)))
    }

    pub fn release(&self) {
        self.0.set(None);
    }
}

impl Extent {
    /// Runs `body` on the thread's own stack, where the host expects to be: CPython compares the
    /// stack pointer with the thread's bounds. It must not unwind.
    pub fn at_home<R>(&self, body: impl FnOnce() -> R) -> R {
        match self.home {
            // SAFETY: this part of the thread's stack is idle until the program returns.
            Some((lowest, size)) => unsafe { psm::on_stack(lowest as *mut u8, size, body) },
            None => body(),
        }
    }

    /// Visits every word in which the program, or a native that it called, may hold a pointer.
    ///
    /// # Safety
    /// The caller runs within this extent, and not [`Self::at_home`].
    #[inline(never)]
    pub unsafe fn for_each_word(&self, mut visit: impl FnMut(usize)) {
        // A register that was overwritten since the program's call has been saved on the stack.
        callee_saved_registers().into_iter().for_each(&mut visit);
        for slot in (pointer()..self.base).step_by(size_of::<usize>()) {
            // SAFETY: the stack is mapped from its pointer up to the base.
            visit(unsafe { (slot as *const usize).read_volatile() });
        }
    }
}

/// The stack pointer.
pub fn pointer() -> usize {
    psm::stack_pointer() as usize & !(size_of::<usize>() - 1)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn callee_saved_registers() -> [usize; 6] {
    let mut saved = [0; 6];
    // SAFETY: this writes six words to `saved`, and nothing else.
    unsafe {
        asm!(
            "mov [rax], rbx",
            "mov [rax + 8], rbp",
            "mov [rax + 16], r12",
            "mov [rax + 24], r13",
            "mov [rax + 32], r14",
            "mov [rax + 40], r15",
            in("rax") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    saved
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn callee_saved_registers() -> [usize; 19] {
    let mut saved = [0; 19];
    // SAFETY: this writes nineteen words to `saved`, and nothing else.
    unsafe {
        asm!(
            "stp x19, x20, [x0]",
            "stp x21, x22, [x0, 16]",
            "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]",
            "stp x27, x28, [x0, 64]",
            "stp d8, d9, [x0, 80]",
            "stp d10, d11, [x0, 96]",
            "stp d12, d13, [x0, 112]",
            "stp d14, d15, [x0, 128]",
            "str x29, [x0, 144]",
            in("x0") saved.as_mut_ptr(),
            options(nostack, preserves_flags),
        );
    }
    saved
}
