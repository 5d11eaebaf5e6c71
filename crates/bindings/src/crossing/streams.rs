//! Keeps two threads from drawing from one random stream at the same time.
//!
//! A `random.Random` is copied in, so a call claims it until it has been copied back. The
//! generators that adapters present are stepped in place, under a lock of their own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::intern;
use pyo3::prelude::*;

use super::Stop;
use crate::live::access::{Object, address_of};
use crate::live::kinds::{Kind, Storage};
use crate::locked;

/// How often a waiting thread lets Ctrl-C in.
const PATIENCE: Duration = Duration::from_millis(50);

type Claims = rustc_hash::FxHashMap<usize, ThreadId>;
static CLAIMS: Mutex<Claims> = Mutex::new(Claims::with_hasher(rustc_hash::FxBuildHasher));
static RELEASED: Condvar = Condvar::new();
/// Waking nobody would still cost each call a system call.
static WAITING: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub struct Streams<'py> {
    claimed: Vec<Object<'py>>,
    /// Sorted by address, so that all threads take them in one order.
    locks: Vec<Object<'py>>,
    /// Those that are held now.
    held: Vec<Object<'py>>,
}

impl<'py> Streams<'py> {
    pub fn claim(&mut self, generator: &Object<'py>) -> Result<(), Stop> {
        let (mut claims, this_thread) = (locked(&CLAIMS), thread::current().id());
        match claims.get(&address_of(generator)) {
            // An outer call has it, and is waiting for this one.
            Some(&owner) if owner == this_thread => {}
            Some(_) => return Err(Stop::Busy(address_of(generator))),
            None => {
                claims.insert(address_of(generator), this_thread);
                self.claimed.push(generator.clone());
            }
        }
        Ok(())
    }

    pub fn add_lock_of(&mut self, object: &Object<'py>) -> PyResult<()> {
        let Kind::Stored(Storage::Adapted(adapter)) = Kind::of(object)? else { return Ok(()) };
        let lock =
            adapter.bind(object.py()).call_method1(intern!(object.py(), "lock"), (object,))?;
        self.locks.extend(Some(lock).filter(|lock| !lock.is_none()));
        Ok(())
    }

    pub fn lock(&mut self) -> PyResult<()> {
        if self.locks.is_empty() {
            return Ok(());
        }
        self.locks.sort_by_key(address_of);
        self.locks.dedup_by_key(|lock| address_of(lock));
        for lock in &self.locks {
            lock.call_method0(intern!(lock.py(), "acquire"))?;
            self.held.push(lock.clone());
        }
        Ok(())
    }

    pub fn unlock(&mut self) -> PyResult<()> {
        while let Some(lock) = self.held.pop() {
            lock.call_method0(intern!(lock.py(), "release"))?;
        }
        Ok(())
    }
}

impl Drop for Streams<'_> {
    fn drop(&mut self) {
        // Locks are still held only if an error is on its way, which matters more than another.
        let _ = self.unlock();
        if !self.claimed.is_empty() {
            let mut claims = locked(&CLAIMS);
            for generator in &self.claimed {
                claims.remove(&address_of(generator));
            }
            if WAITING.load(Ordering::Relaxed) > 0 {
                RELEASED.notify_all();
            }
        }
    }
}

/// Waits until no thread has a claim on the generator at this address.
pub fn wait_for(py: Python<'_>, generator: usize) -> PyResult<()> {
    let is_still_claimed = || {
        let claimed = |claims: &mut Claims| claims.contains_key(&generator);
        WAITING.fetch_add(1, Ordering::Relaxed);
        let waited = RELEASED.wait_timeout_while(locked(&CLAIMS), PATIENCE, claimed);
        WAITING.fetch_sub(1, Ordering::Relaxed);
        waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    };
    while py.detach(is_still_claimed) {
        py.check_signals()?;
    }
    Ok(())
}

/// Only the thread that forked lives on in a child, so the claims of the others are void.
#[pyfunction]
pub fn forget_other_threads() {
    let this_thread = thread::current().id();
    locked(&CLAIMS).retain(|_, owner| *owner == this_thread);
}
