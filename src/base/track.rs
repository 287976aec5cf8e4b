use super::curve::Curve;
use super::params::{ANY, settings};

/// A value drawn evenly between two ends, once for each particle. Written as `5` or `(3, 7)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range(pub f32, pub f32);

impl From<f32> for Range {
    fn from(value: f32) -> Self {
        Self(value, value)
    }
}

impl Range {
    /// Exactly zero.
    pub const ZERO: Self = Self(0.0, 0.0);

    /// Whether both ends are the same.
    #[inline]
    pub fn is_fixed(self) -> bool {
        self.0 == self.1
    }

    /// The lower end.
    pub fn min(self) -> f32 {
        self.0.min(self.1)
    }

    /// The higher end.
    pub fn max(self) -> f32 {
        self.0.max(self.1)
    }

    /// Halfway between the ends.
    pub fn mean(self) -> f32 {
        (self.0 + self.1) / 2.0
    }

    /// The greatest distance from zero.
    pub fn reach(self) -> f32 {
        self.0.abs().max(self.1.abs())
    }
}

settings! {
    /// A value over a particle's life. A plain number or range stands for `from` alone.
    pub struct Track {
        "" {
            /// The value at birth.
            from: Range = Range::ZERO => ANY.always_saved();
            /// The value at death, drawn separately.
            to: Option<Range> = None => ANY;
            /// `to` is added to `from`, so it says how much the value changes.
            relative: bool = false => ANY;
            /// With `to`, the way from one value (0) to the other (1). Without it, a factor on `from`.
            curve: Option<Curve> = None => ANY;
        }
    }
}

impl Track {
    /// A straight line between two values.
    pub fn between(from: impl Into<Range>, to: impl Into<Range>) -> Self {
        Self { from: from.into(), to: Some(to.into()), ..Self::default() }
    }

    /// Whether a particle keeps the value it was born with.
    pub fn is_steady(&self) -> bool {
        self.to.is_none() && self.curve.is_none()
    }
}

impl From<Range> for Track {
    fn from(from: Range) -> Self {
        Self { from, ..Self::default() }
    }
}

impl From<f32> for Track {
    fn from(value: f32) -> Self {
        Range::from(value).into()
    }
}
