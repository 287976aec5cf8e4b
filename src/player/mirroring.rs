//! When the game flipped the player, so that what was left behind keeps its orientation.

use crate::base::anchor::SpawnInterval;
use crate::base::time::{Flicks, NEVER};

#[derive(Clone, Debug, Default)]
pub struct MirrorHistory {
    pub is_mirrored: bool,
    /// The first moment after each recent flip, in order.
    flip_times: Vec<Flicks>,
}

impl MirrorHistory {
    /// Applies `is_mirrored` from `time` on, or with `None` at all times.
    pub fn set(&mut self, is_mirrored: bool, time: Option<Flicks>) {
        if std::mem::replace(&mut self.is_mirrored, is_mirrored) != is_mirrored
            && let Some(time) = time
            && self.flip_times.pop_if(|last| *last == time).is_none()
        {
            self.flip_times.push(time);
        }
    }

    #[inline]
    pub fn flip_times(&self) -> &[Flicks] {
        &self.flip_times
    }

    #[inline]
    pub fn forget_before(&mut self, time: Flicks) {
        if self.flip_times.first().is_some_and(|&first| first < time) {
            self.flip_times.retain(|&flip| flip >= time);
        }
    }

    pub fn is_mirrored_at(&self, time: Flicks) -> bool {
        self.get_interval(self.flip_times.partition_point(|&flip| flip <= time)).is_mirrored
    }

    /// The time between two flips. `index` is from 0, before the first flip, to the number of flips.
    pub fn get_interval(&self, index: usize) -> SpawnInterval {
        SpawnInterval {
            first: index.checked_sub(1).map_or(-NEVER, |previous| self.flip_times[previous]),
            last: self.flip_times.get(index).map_or(NEVER, |next| next - 1),
            is_mirrored: self.is_mirrored != ((self.flip_times.len() - index) % 2 == 1),
        }
    }
}
