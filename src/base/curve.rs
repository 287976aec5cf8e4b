use glam::Vec2;

/// A value over a span that runs from 0 to 1, held beyond the first and last keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// At least one `(place, value)`, in order of place. Two keys at one place make a step.
    pub keys: Vec<Vec2>,
    /// Joins the keys with a curve that never overshoots them, in place of straight lines.
    pub smooth: bool,
}

type Shape = (&'static str, bool, &'static [(f32, f32)]);

/// Presets name these, so a shape never changes.
const SHAPES: &[Shape] = &[
    ("linear", false, &[(0.0, 0.0), (1.0, 1.0)]),
    ("ease_in", true, &[(0.0, 0.0), (0.5, 0.25), (1.0, 1.0)]),
    ("ease_out", true, &[(0.0, 0.0), (0.5, 0.75), (1.0, 1.0)]),
    ("ease_in_out", true, &[(0.0, 0.0), (0.25, 0.125), (0.5, 0.5), (0.75, 0.875), (1.0, 1.0)]),
    ("snap", true, &[(0.0, 0.0), (0.15, 0.55), (0.4, 0.88), (1.0, 1.0)]),
    ("constant", false, &[(0.0, 1.0), (1.0, 1.0)]),
    ("fall", false, &[(0.0, 1.0), (1.0, 0.0)]),
    ("late_fall", true, &[(0.0, 1.0), (0.6, 1.0), (1.0, 0.0)]),
    ("bell", true, &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
    ("pop", true, &[(0.0, 0.0), (0.15, 1.0), (1.0, 0.0)]),
    ("plateau", true, &[(0.0, 0.0), (0.15, 1.0), (0.75, 1.0), (1.0, 0.0)]),
    ("blade", true, &[(0.0, 0.0), (0.8, 1.0), (1.0, 0.0)]),
    ("twinkle", true, &[(0.0, 0.0), (0.1, 1.0), (0.3, 0.3), (0.45, 0.9), (0.6, 0.2), (0.75, 0.7), (1.0, 0.0)]),
];

impl Default for Curve {
    fn default() -> Self {
        Self::from_shape(&SHAPES[0])
    }
}

impl Curve {
    /// Straight lines through `(place, value)` keys.
    pub fn polyline(keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self { keys: keys.into_iter().map(Vec2::from).collect(), smooth: false }
    }

    /// The value 1 throughout.
    pub fn constant() -> Self {
        Self::polyline([(0.0, 1.0), (1.0, 1.0)])
    }

    fn from_shape(&(_, smooth, keys): &Shape) -> Self {
        Self { smooth, ..Self::polyline(keys.iter().copied()) }
    }

    /// The common shapes and their names.
    pub fn shapes() -> impl Iterator<Item = (&'static str, Self)> {
        SHAPES.iter().map(|shape| (shape.0, Self::from_shape(shape)))
    }

    /// The common shape of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        SHAPES.iter().find(|shape| shape.0.eq_ignore_ascii_case(name)).map(Self::from_shape)
    }

    /// Its name, if it is one of the common shapes.
    pub fn name(&self) -> Option<&'static str> {
        Self::shapes().find(|(_, shape)| shape == self).map(|(name, _)| name)
    }

    /// The form that is quick to evaluate.
    pub fn ramp(&self) -> Ramp {
        let pieces =
            self.keys.windows(2).enumerate().filter(|(_, pair)| pair[0].y != pair[1].y).map(|(index, pair)| {
                let Vec2 { x: width, y: rise } = pair[1] - pair[0];
                let terms = if self.smooth {
                    let (leaving, arriving) = (self.slope(index) * width, self.slope(index + 1) * width);
                    [leaving, 3.0 * rise - 2.0 * leaving - arriving, leaving + arriving - 2.0 * rise]
                } else {
                    [rise, 0.0, 0.0]
                };
                Piece { start: pair[0].x, width, per_width: 1.0 / width.max(1e-9), terms }
            });

        Ramp {
            first: self.keys.first().map_or(0.0, |key| key.y),
            pieces: pieces.collect(),
            smooth: self.smooth,
            highest: self.keys.iter().map(|key| key.y).fold(f32::MIN, f32::max),
        }
    }

    /// The slope of the parabola through a key and its two nearest neighbours, limited so as not to overshoot.
    fn slope(&self, key: usize) -> f32 {
        let chord = |index: usize| {
            let step = self.keys[index + 1] - self.keys[index];
            (step.x.max(1e-6), step.y / step.x.max(1e-6))
        };
        let last = self.keys.len() - 1;
        if last == 1 {
            return chord(0).1;
        }
        let middle = key.clamp(1, last - 1);
        let ((width_a, slope_a), (width_b, slope_b)) = (chord(middle - 1), chord(middle));
        let bend = (slope_b - slope_a) / (width_a + width_b);
        let limited = |slope: f32, by: f32| slope.clamp((3.0 * by).min(0.0), (3.0 * by).max(0.0));
        match key {
            0 => limited(slope_a - bend * width_a, slope_a),
            _ if key == last => limited(slope_b + bend * width_b, slope_b),
            _ => limited(limited(slope_a + bend * width_a, slope_a), slope_b),
        }
    }
}

/// A [`Curve`] as a first value plus a sum of clamped cubics, which needs no search and so suits SIMD.
#[derive(Clone, Debug)]
pub struct Ramp {
    pub(crate) first: f32,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) smooth: bool,
    pub(crate) highest: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub start: f32,
    pub width: f32,
    pub per_width: f32,
    /// Factors of t, t² and t³, for t from 0 to 1 across the piece.
    pub terms: [f32; 3],
}

impl Ramp {
    /// Whether its value is its place.
    pub(crate) fn is_identity(&self) -> bool {
        matches!(self.pieces[..], [Piece { start: 0.0, width: 1.0, terms: [1.0, 0.0, 0.0], .. }] if self.first == 0.0)
    }

    /// The value at `place`.
    #[inline]
    pub fn at(&self, place: f32) -> f32 {
        self.pieces.iter().fold(self.first, |sum, piece| {
            let t = ((place - piece.start) * piece.per_width).clamp(0.0, 1.0);
            sum + t * (piece.terms[0] + t * (piece.terms[1] + t * piece.terms[2]))
        })
    }
}

/// In order: the ends of `cells` even parts of 0 to 1, and every place where the formula of one of `ramps` changes.
pub(crate) fn knots<'a>(ramps: impl IntoIterator<Item = &'a Ramp>, cells: u32) -> Vec<f32> {
    let own = ramps
        .into_iter()
        .flat_map(|ramp| &ramp.pieces)
        .flat_map(|piece| [piece.start, (piece.start + piece.width).min(1.0)]);
    let mut knots: Vec<f32> = (0..=cells).map(|cell| cell as f32 / cells as f32).chain(own).collect();
    knots.sort_by_cached_key(|&knot| place_order(knot));
    knots.dedup();
    knots
}

/// Orders places of zero or more. Sorts by this cached key share their code, which keeps WebAssembly small.
pub(crate) fn place_order(place: f32) -> u32 {
    place.abs().to_bits()
}
