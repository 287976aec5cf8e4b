//! The text of one libGDX emitter. The engine reads it by position, so every line counts.

use std::fmt::Display;

use glam::Vec3;

use crate::base::curve::Curve;
use crate::base::track::{Range, Track};
use crate::formats::export::native::tracks::{Keys, from_to, polyline};

/// libGDX's value: a low and a high range, and a curve from one to the other.
pub struct Scaled {
    low: Range,
    high: Range,
    relative: bool,
    keys: Keys,
}

impl Scaled {
    pub fn curved(high: Range, keys: Keys) -> Self {
        Self { low: Range::ZERO, high, relative: false, keys }
    }

    pub fn steady(value: Range) -> Self {
        Self::curved(value, vec![(0.0, 1.0)])
    }

    /// For an offset, of which only the low range is read.
    pub fn low(low: Range) -> Self {
        Self { low, ..Self::steady(Range::ZERO) }
    }

    pub fn of(track: &Track) -> Self {
        match from_to(track) {
            Track { from, to: None, .. } => Self::steady(from),
            Track { from, to: Some(to), relative, curve } => {
                Self { low: from, high: to, relative, keys: polyline(&curve.unwrap_or_else(Curve::default)) }
            }
        }
    }

    pub fn with_low(self, low: Range) -> Self {
        Self { low, ..self }
    }

    pub fn with_two_keys(mut self) -> Self {
        if let [(_, level)] = self.keys[..] {
            self.keys.push((1.0, level));
        }
        self
    }
}

pub struct Text(String);

impl Text {
    pub fn new(name: String) -> Self {
        Self(name + "\n")
    }

    /// Some titles end in a space, as libGDX writes them.
    pub fn title(&mut self, title: &str) {
        self.0 += &format!("- {title} -{}\n", if matches!(title, "Delay" | "Image Paths") { "" } else { " " });
    }

    pub fn field(&mut self, key: impl Display, value: impl Display) {
        self.0 += &format!("{key}: {value}\n");
    }

    fn number(&mut self, key: impl Display, number: f32) {
        self.field(key, format_args!("{:?}", number + 0.0));
    }

    fn range(&mut self, key: &str, range: Range) {
        self.number(format_args!("{key}Min"), range.0);
        self.number(format_args!("{key}Max"), range.1);
    }

    fn list(&mut self, key: &str, numbers: Vec<f32>) {
        self.field(format_args!("{key}Count"), numbers.len());
        numbers.into_iter().enumerate().for_each(|(index, number)| self.number(format_args!("{key}{index}"), number));
    }

    pub fn delay(&mut self, delay: Option<Range>) {
        self.title("Delay");
        self.field("active", delay.is_some());
        delay.into_iter().for_each(|delay| self.range("low", delay));
    }

    pub fn duration(&mut self, duration: Range) {
        self.title("Duration");
        self.range("low", duration);
    }

    pub fn count(&mut self, floor: u32, cap: u32) {
        self.title("Count");
        self.field("min", floor);
        self.field("max", cap);
    }

    pub fn scaled(&mut self, title: &str, value: &Scaled) {
        self.title(title);
        self.body(value);
    }

    pub fn optional(&mut self, title: &str, value: Option<&Scaled>) {
        self.title(title);
        self.field("active", value.is_some());
        value.into_iter().for_each(|value| self.body(value));
    }

    fn body(&mut self, value: &Scaled) {
        self.range("low", value.low);
        self.range("high", value.high);
        self.field("relative", value.relative);
        self.list("scaling", value.keys.iter().map(|key| key.1).collect());
        self.list("timeline", value.keys.iter().map(|key| key.0).collect());
    }

    pub fn tint(&mut self, stops: &[(f32, Vec3)]) {
        self.title("Tint");
        self.list("colors", stops.iter().flat_map(|stop| stop.1.to_array()).collect());
        self.list("timeline", stops.iter().map(|stop| stop.0).collect());
    }

    /// Joining these with two line breaks leaves the two empty lines that the engine expects between emitters.
    pub fn finish(mut self, images: &[String]) -> String {
        self.title("Image Paths");
        self.0 + &images.join("\n") + "\n"
    }
}
