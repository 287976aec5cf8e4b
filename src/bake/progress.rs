use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::prelude::*;

use crate::base::error::{Result, bail};

/// How far a job has come. Another thread can watch it, and cancel the job.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// The share of the frames that are drawn, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    /// Makes the job fail at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails if the job has been cancelled.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            bail!("it was cancelled");
        }
        Ok(())
    }

    /// Runs `make` for each index on all cores, and gives the results to `take` in order. At most `batch` are held at
    /// once.
    pub(crate) fn in_order<T: Send>(
        &self,
        count: usize,
        batch: usize,
        make: impl Fn(usize) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.total.fetch_add(count, Relaxed);
        for first in (0..count).step_by(batch) {
            let made = (first..count.min(first + batch)).into_par_iter().map(|index| {
                self.go_on()?;
                make(index).inspect(|_| _ = self.done.fetch_add(1, Relaxed))
            });
            // Collecting every result first makes the same error win on each run.
            made.collect::<Vec<_>>().into_iter().try_for_each(|result| take(result?))?;
        }
        Ok(())
    }
}
