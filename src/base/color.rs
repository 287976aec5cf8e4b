use glam::Vec4;

/// An sRGB colour with straight alpha, each channel from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub Vec4);

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Color {
    /// Opaque white: the tint that changes nothing.
    pub const WHITE: Self = Self(Vec4::ONE);

    /// A colour from its four channels.
    pub const fn new(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self(Vec4::new(red, green, blue, alpha))
    }

    /// A colour from 8-bit RGBA.
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(Vec4::from_array(bytes.map(f32::from)) / 255.0)
    }

    /// The nearest 8-bit RGBA.
    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        // Adding 2^23 leaves the rounded value in the low mantissa bits, with no slow float-to-int cast.
        let rounded = self.0.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 8_388_608.0;
        [rounded.x.to_bits() as u8, rounded.y.to_bits() as u8, rounded.z.to_bits() as u8, rounded.w.to_bits() as u8]
    }

    /// What each channel of white comes to under this tint, from 0 to 255.
    #[inline]
    pub(crate) fn brightest(self) -> [f32; 4] {
        (self.0.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).to_array()
    }

    /// Reads `RGB`, `RGBA`, `RRGGBB` or `RRGGBBAA`, with or without a leading `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let digits = digits.collect::<Option<Vec<u8>>>()?;
        let per_channel = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut bytes = [255; 4];
        for (byte, channel) in bytes.iter_mut().zip(digits.chunks(per_channel)) {
            *byte = channel[0] * 16 + channel[per_channel - 1];
        }
        Some(Self::from_bytes(bytes))
    }

    /// `#rrggbb`, or `#rrggbbaa` if it is not opaque.
    pub fn to_hex(self) -> String {
        match self.to_bytes() {
            [red, green, blue, 255] => format!("#{red:02x}{green:02x}{blue:02x}"),
            bytes => format!("#{:08x}", u32::from_be_bytes(bytes)),
        }
    }
}

impl std::ops::Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0)
    }
}

/// Colours at places from 0 to 1, joined by straight lines and held beyond the ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// At least one, in order of place.
    pub stops: Vec<(f32, Color)>,
}

impl Default for Gradient {
    fn default() -> Self {
        Color::WHITE.into()
    }
}

impl From<Color> for Gradient {
    fn from(color: Color) -> Self {
        Self { stops: vec![(0.0, color)] }
    }
}

impl Gradient {
    /// The colour at `place`.
    #[inline]
    pub fn at(&self, place: f32) -> Color {
        let next = self.stops.partition_point(|stop| stop.0 <= place);
        match (self.stops.get(next.wrapping_sub(1)), self.stops.get(next)) {
            (Some(a), Some(b)) => Color(a.1.0.lerp(b.1.0, (place - a.0) / (b.0 - a.0))),
            (Some(only), None) | (None, Some(only)) => only.1,
            (None, None) => Color::WHITE,
        }
    }

    pub(crate) fn ramp(&self) -> ColorRamp {
        let steps = self.stops.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        ColorRamp {
            first: self.stops.first().map_or(Vec4::ONE, |stop| stop.1.0),
            steps: steps
                .map(|pair| (pair[0].0, (pair[1].0 - pair[0].0).max(1e-9).recip(), (pair[1].1.0 - pair[0].1.0).into()))
                .collect(),
        }
    }
}

/// A [`Gradient`] as a first colour plus a sum of clamped changes, which needs no search and so suits SIMD.
#[derive(Clone, Debug)]
pub(crate) struct ColorRamp {
    pub first: Vec4,
    pub steps: Vec<ColorStep>,
}

/// Where it starts, one over its width, and its change.
pub(crate) type ColorStep = (f32, f32, [f32; 4]);
