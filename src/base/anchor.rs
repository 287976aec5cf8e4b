//! What a layer is told about its surroundings when it draws.

use super::color::Color;
use super::history::History;
use super::places::Places;
use super::pose::Pose;
use super::time::{Flicks, NEVER, Window};

/// A moment at which the anchor's motion is not smooth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Break {
    pub time: Flicks,
    /// The anchor may be elsewhere, or lifted, one flick earlier. Otherwise it only changes direction.
    pub may_jump: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    /// It has been where it is at present at all times that matter.
    Settled,
    /// It has been in one place, but there is input that the clock has not yet reached.
    Leaving,
    /// It has been lifted at all times that matter.
    Lifted,
    Moving,
}

/// A layer's place through time.
pub trait Anchor {
    /// Takes up to [`Places::ROWS`] times, and is quickest when they are in order.
    fn at(&self, times: &[Flicks]) -> Places;
    /// The pose of the whole effect.
    fn effect_pose(&self) -> Pose;
    /// The player's past, if the anchor has been exactly where the player has.
    fn recording(&self) -> Option<&History>;
    /// Appends the breaks in `from + 1..=to`, in any order.
    fn breaks(&self, from: Flicks, to: Flicks, breaks: &mut Vec<Break>);
    /// Tells `visit` the pixels travelled by the ends of `times`, and by each time between at which the speed changes.
    /// They never fall as time goes on. A speed that changes all the time is told no more often than `least_step`.
    fn mileposts(
        &self,
        times: (Flicks, Flicks),
        round_start: Flicks,
        least_step: Flicks,
        visit: &mut dyn FnMut(Flicks, f64),
    );
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub now: Flicks,
    pub window: Window,
    pub anchor: &'a dyn Anchor,
    /// The anchor's pose at the player's present time, with input that the clock has not yet reached.
    pub present: Pose,
    pub stance: Stance,
    /// The effect's and the layer's seeds, combined.
    pub seed: u32,
    /// The player's tint and the layer's opacity.
    pub tint: Color,
    pub attached: bool,
    pub share: Share,
    pub spawn_interval: SpawnInterval,
}

/// The spawn times of the particles to draw, both included, and whether the player was mirrored then.
#[derive(Clone, Copy, Debug)]
pub struct SpawnInterval {
    pub first: Flicks,
    pub last: Flicks,
    pub is_mirrored: bool,
}

impl SpawnInterval {
    #[inline(always)]
    pub fn unbounded(is_mirrored: bool) -> Self {
        Self { first: -NEVER, last: NEVER, is_mirrored }
    }
}

/// One of several equal parts of a layer's births, so that threads can divide them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub index: u64,
    pub count: u64,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}
