//! Notices a function whose calls spend their time on copying rather than on running.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::locked;

/// Copying is worth a warning once it has recurred, has added up, and dwarfs the running.
const FEWEST_CALLS: u64 = 10;
const LEAST_COPYING: Duration = Duration::from_millis(50);
const LEAST_RATIO: u32 = 4;

#[derive(Default)]
pub struct CallTimes {
    /// The last call copied objects. Other calls are so quick that reading the clock would show.
    is_watched: AtomicBool,
    is_dominated: AtomicBool,
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    calls: u64,
    whole: Duration,
    running: Duration,
}

impl CallTimes {
    pub fn is_watched(&self) -> bool {
        self.is_watched.load(Ordering::Relaxed)
    }

    pub fn watch(&self, copies_objects: bool) {
        self.is_watched.store(copies_objects, Ordering::Relaxed);
    }

    pub fn add(&self, whole: Duration, running: Duration) {
        let mut totals = locked(&self.totals);
        totals.calls += 1;
        totals.whole += whole;
        totals.running += running;
        let copying = totals.whole.saturating_sub(totals.running);
        let is_dominated = totals.calls >= FEWEST_CALLS
            && copying >= LEAST_COPYING.max(totals.running * LEAST_RATIO);
        self.is_dominated.store(is_dominated, Ordering::Relaxed);
    }

    /// The percentage of the time that has gone to copying, if that is worth a warning.
    pub fn excessive_copying(&self) -> Option<u32> {
        self.is_dominated.load(Ordering::Relaxed).then(|| {
            let totals = locked(&self.totals);
            (100.0 * (1.0 - totals.running.div_duration_f64(totals.whole))) as u32
        })
    }
}
