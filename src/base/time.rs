//! The clock counts whole flicks, so that steps at any common frame rate add up exactly.

/// Time in units of 1/705,600,000 s.
pub type Flicks = i64;

pub const SECOND: Flicks = 705_600_000;
/// Later than any time the clock reaches, yet safe to add a few times.
pub const NEVER: Flicks = i64::MAX / 8;

/// NaN becomes zero.
#[inline]
pub fn flicks(seconds: f64) -> Flicks {
    // Without SSE4 `round` is a library call.
    ((seconds * SECOND as f64 + 0.5f64.copysign(seconds)) as Flicks).clamp(-NEVER, NEVER)
}

#[inline]
pub fn seconds(flicks: Flicks) -> f64 {
    flicks as f64 / SECOND as f64
}

/// When a layer is active on the player's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub start: Flicks,
    /// How long it is active in each round, or `NEVER`.
    pub length: Flicks,
    /// The period of a looping effect.
    pub period: Option<Flicks>,
    /// It has always been running: earlier rounds of a loop, or the past of an endless layer, exist.
    pub prewarmed: bool,
    /// When the game stopped the effect, or `NEVER`.
    pub stop: Flicks,
}

impl Window {
    pub const ALWAYS: Self = Self { start: 0, length: NEVER, period: None, prewarmed: false, stop: NEVER };

    /// The time at which the layer starts in the round that holds `time`.
    #[inline]
    pub fn round_start(&self, time: Flicks) -> Flicks {
        self.start + self.period.map_or(0, |period| time - time.rem_euclid(period))
    }

    /// Time since the layer's start in the current round; negative before it.
    #[inline]
    pub fn local(&self, time: Flicks) -> Flicks {
        time - self.round_start(time)
    }

    /// Whether one unbroken run reaches back before the start.
    #[inline]
    pub fn has_past(&self) -> bool {
        self.prewarmed && self.period.is_none()
    }

    /// The first moment of activity.
    #[inline]
    pub fn first(&self) -> Flicks {
        if self.prewarmed { -NEVER } else { self.start }
    }

    /// The moment after the last activity, or `NEVER`.
    #[inline]
    pub fn end(&self) -> Flicks {
        if self.period.is_some() { self.stop } else { self.stop.min(self.start + self.length) }
    }

    /// Whether it loops, and rests for a part of each round.
    #[inline]
    pub fn has_gaps(&self) -> bool {
        self.period.is_some_and(|period| self.start > 0 || self.length < period)
    }

    pub fn is_active(&self, time: Flicks) -> bool {
        let local = self.local(time);
        (self.first()..self.stop).contains(&time) && local < self.length && (local >= 0 || self.has_past())
    }

    /// The layer's start time in each round that overlaps `from..=to`, earliest first.
    #[inline]
    pub fn rounds(&self, from: Flicks, to: Flicks) -> impl Iterator<Item = Flicks> + use<> {
        let (start, period) = (self.start, self.period.unwrap_or(0));
        let numbers = match self.period {
            Some(period) => from.max(self.first()).div_euclid(period)..to.min(self.stop).div_euclid(period) + 1,
            None => 0..1,
        };
        numbers.map(move |round| start + round * period)
    }
}
