//! Keeps the bakes that run at the same time within the limit on pixel memory together.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::error::Result;
use crate::base::limits::{PIXEL_MEMORY, check_pixel_memory};

pub(super) const MAX_BYTES: u64 = PIXEL_MEMORY.max << 20;
/// More frames than this many bytes' worth are not drawn at once, however many cores there are.
const MAX_IN_FLIGHT_BYTES: u64 = 256 << 20;

static RESERVED_BYTES: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

/// The most memory that a bake takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryBudget {
    /// The decoded textures.
    pub texture_bytes: u64,
    /// The trimmed frames of a sheet.
    pub stored_bytes: u64,
    /// The draw list and the buffers of the largest frame.
    pub frame_bytes: u64,
}

impl MemoryBudget {
    /// With one frame drawn at a time.
    pub(super) fn min_bytes(&self) -> u64 {
        self.texture_bytes + self.stored_bytes + self.frame_bytes
    }

    /// The budget for frames of at least `frame_bytes`, unless that is past the limit.
    pub(crate) fn with_frame_bytes(self, frame_bytes: u64) -> Result<Self> {
        let budget = Self { frame_bytes: self.frame_bytes.max(frame_bytes), ..self };
        check_pixel_memory(budget.texture_bytes + budget.frame_bytes).map(|()| budget)
    }

    /// How many frames may be in memory at once.
    pub(crate) fn max_in_flight(&self) -> usize {
        let available = MAX_BYTES.saturating_sub(self.texture_bytes + self.stored_bytes).min(MAX_IN_FLIGHT_BYTES);
        ((available / self.frame_bytes.max(1)) as usize).clamp(1, rayon::current_num_threads() * 4)
    }

    /// Blocks until other threads' bakes leave this much memory free. A thread may hold one reservation at a time.
    pub(crate) fn reserve(&self) -> MemoryReservation {
        // A rayon worker may be running this job inside another that holds a reservation, so it must not block.
        if rayon::current_thread_index().is_some() {
            return MemoryReservation(0);
        }
        let bytes = (self.min_bytes() + self.frame_bytes * (self.max_in_flight() as u64 - 1)).min(MAX_BYTES);
        let reserved = RESERVED_BYTES.lock().unwrap_or_else(PoisonError::into_inner);
        *RELEASED
            .wait_while(reserved, |reserved| *reserved + bytes > MAX_BYTES)
            .unwrap_or_else(PoisonError::into_inner) += bytes;
        MemoryReservation(bytes)
    }
}

/// Dropping it releases the memory to other bakes.
#[derive(Debug)]
#[must_use]
pub(crate) struct MemoryReservation(u64);

impl Drop for MemoryReservation {
    fn drop(&mut self) {
        *RESERVED_BYTES.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
        RELEASED.notify_all();
    }
}
