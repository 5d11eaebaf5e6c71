//! The clock that makes a running program look for Ctrl-C.
//!
//! A thread interrupts the watched programs at each tick, and they ask their host whether a signal
//! has arrived. A signal handler of our own would be replaced whenever Python code installs one
//! (Jupyter does so for each cell), so every call would have to check it with a system call for
//! each signal. The clock costs a call two stores, and serves all signals alike.
//!
//! The thread ends when it has been idle for a while, and before a fork, so that a process which
//! forks its workers is not multi-threaded on our account.

use std::cell::Cell;
use std::mem::{self, MaybeUninit};
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::abi::INTERRUPTED;

const TICK: Duration = Duration::from_millis(50);
const IDLE_TICKS: u32 = 20;

static CLOCK: Mutex<Clock> = Mutex::new(Clock { targets: Vec::new(), thread: None });
/// Whether the clock has a thread, for reading without the lock.
static TICKING: AtomicBool = AtomicBool::new(false);

struct Clock {
    targets: Vec<Arc<Target>>,
    thread: Option<JoinHandle<()>>,
}

struct Target {
    /// The address of a context's stack limit.
    stack_limit: usize,
    watched: AtomicBool,
}

/// A context's place on the clock's list.
pub struct Watch(Arc<Target>);

impl Watch {
    /// # Safety
    /// `stack_limit` outlives the result.
    pub unsafe fn new(stack_limit: &AtomicUsize) -> Self {
        static FORK_HANDLERS: Once = Once::new();
        // SAFETY: the handlers are plain functions that live as long as the process.
        FORK_HANDLERS.call_once(|| unsafe {
            libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork_in_child));
        });
        let stack_limit = ptr::from_ref(stack_limit) as usize;
        let target = Arc::new(Target { stack_limit, watched: AtomicBool::new(false) });
        lock().targets.push(target.clone());
        Self(target)
    }

    pub fn start(&self) {
        self.0.watched.store(true, SeqCst);
        if !TICKING.load(SeqCst) {
            start_thread();
        }
    }

    pub fn stop(&self) {
        self.0.watched.store(false, Relaxed);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        lock().targets.retain(|target| !Arc::ptr_eq(target, &self.0));
    }
}

impl Clock {
    /// Returns whether any program was being watched.
    fn interrupt_watched(&self) -> bool {
        let mut any = false;
        for target in self.targets.iter().filter(|target| target.watched.load(SeqCst)) {
            // SAFETY: a target leaves the list, under the lock, before its stack limit is freed.
            unsafe { &*(target.stack_limit as *const AtomicUsize) }.store(INTERRUPTED, Relaxed);
            any = true;
        }
        any
    }
}

fn lock() -> MutexGuard<'static, Clock> {
    CLOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cold]
fn start_thread() {
    let mut clock = lock();
    if clock.thread.is_none() {
        // Without a thread the program still runs, and the next call tries again.
        clock.thread = thread::Builder::new().name("stellate-clock".into()).spawn(tick).ok();
        TICKING.store(clock.thread.is_some(), SeqCst);
    }
}

fn tick() {
    block_signals();
    let mut idle_ticks = 0;
    loop {
        thread::park_timeout(TICK);
        let mut clock = lock();
        if clock.thread.as_ref().is_none_or(|it| it.thread().id() != thread::current().id()) {
            return;
        }
        // Cleared before the last look, so that a program which starts now is either seen here or
        // starts a new thread.
        TICKING.store(idle_ticks < IDLE_TICKS, SeqCst);
        idle_ticks = if clock.interrupt_watched() { 0 } else { idle_ticks + 1 };
        if idle_ticks > IDLE_TICKS {
            clock.thread = None;
            return;
        }
        TICKING.store(true, SeqCst);
    }
}

/// Leaves the process's signals to the threads that expect them.
fn block_signals() {
    let mut all = MaybeUninit::uninit();
    // SAFETY: `sigfillset` initialises the set, and the mask is this thread's own.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), ptr::null_mut());
    }
}

thread_local! {
    static HELD_FOR_FORK: Cell<Option<MutexGuard<'static, Clock>>> = const { Cell::new(None) };
}

extern "C" fn before_fork() {
    let running = lock().thread.take();
    if let Some(handle) = running {
        handle.thread().unpark();
        // The thread has nothing to report.
        let _ = handle.join();
    }
    HELD_FOR_FORK.set(Some(lock()));
}

/// Programs that are running start the clock again when they handle this interrupt.
extern "C" fn after_fork() {
    if let Some(clock) = HELD_FOR_FORK.take() {
        TICKING.store(clock.thread.is_some(), SeqCst);
        clock.interrupt_watched();
    }
}

extern "C" fn after_fork_in_child() {
    if let Some(mut clock) = HELD_FOR_FORK.take() {
        // A thread that was started just before the fork does not exist here.
        mem::forget(clock.thread.take());
        HELD_FOR_FORK.set(Some(clock));
    }
    after_fork();
}
