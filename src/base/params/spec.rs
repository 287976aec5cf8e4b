//! Units and limits.

use crate::base::limits::{self, Limit};

/// The unit and limits of a parameter. They apply to every number in it.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// Shown after the number.
    pub unit: &'static str,
    /// The lowest value allowed.
    pub min: f64,
    /// The highest value allowed.
    pub max: f64,
    /// How much one point of dragging changes it.
    pub step: f64,
    /// Where an optional number starts when it is switched on.
    pub suggested: f64,
    /// Bounds the length of a list, or a count.
    pub limit: Option<Limit>,
    /// The limit bounds all such lists in an effect together.
    pub shares_limit: bool,
    /// The text names a layer of this kind.
    pub names_layer: Option<&'static str>,
    /// It is saved even at its default.
    pub always_saved: bool,
}

impl Spec {
    const fn new(unit: &'static str, min: f64, max: f64, step: f64) -> Self {
        Self {
            unit,
            min,
            max,
            step,
            suggested: 1.0,
            limit: None,
            shares_limit: false,
            names_layer: None,
            always_saved: false,
        }
    }

    pub(crate) const fn within(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    pub(crate) const fn shared_limit(self, limit: Limit) -> Self {
        Self { shares_limit: true, ..self.limit(limit) }
    }

    pub(crate) const fn at_least(self, min: f64) -> Self {
        Self { min, ..self }
    }

    pub(crate) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    pub(crate) const fn suggest(self, suggested: f64) -> Self {
        Self { suggested, ..self }
    }

    pub(crate) const fn limit(self, limit: Limit) -> Self {
        Self { limit: Some(limit), ..self }
    }

    pub(crate) const fn names_layer(self, kind: &'static str) -> Self {
        Self { names_layer: Some(kind), ..self }
    }

    pub(crate) const fn always_saved(self) -> Self {
        Self { always_saved: true, ..self }
    }
}

pub(crate) const ANY: Spec = Spec::new("", -1e6, 1e6, 0.01);
pub(crate) const PIXELS: Spec = Spec::new("px", -1e6, 1e6, 0.5);
pub(crate) const LENGTH: Spec = PIXELS.at_least(0.0);
pub(crate) const SPEED: Spec = Spec::new("px/s", -1e6, 1e6, 1.0);
pub(crate) const ACCELERATION: Spec = Spec::new("px/s²", -1e6, 1e6, 2.0);
pub(crate) const DEGREES: Spec = Spec::new("°", -1e6, 1e6, 1.0);
pub(crate) const SECONDS: Spec = Spec::new("s", 0.0, 1e6, 0.01);
pub(crate) const FRACTION: Spec = Spec::new("", 0.0, 1.0, 0.005);
pub(crate) const FACTOR: Spec = Spec::new("×", 0.0, 1000.0, 0.01);
pub(crate) const COUNT: Spec = Spec::new("", 0.0, u32::MAX as f64, 0.2);
pub(crate) const SHORT_LIST: Spec = ANY.limit(limits::SHORT_LIST);
