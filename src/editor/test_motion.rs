//! Built-in motions to preview a streak or an emitter on. They are never saved.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::effect::{Kind, Layer, Preset};
use crate::path::{Follow, Path, Stroke};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TestMotion {
    /// Moves only the layers that would otherwise show nothing.
    #[default]
    Auto,
    Still,
    Circle,
    FigureEight,
    Zigzag,
}

impl TestMotion {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Auto, "Own paths, or a test motion"),
        (Self::Still, "Own paths only"),
        (Self::Circle, "Circle"),
        (Self::FigureEight, "Figure eight"),
        (Self::Zigzag, "Zigzag"),
    ];

    fn moves(self, layer: &Layer) -> bool {
        match (self, &layer.kind) {
            (Self::Still, _) | (_, Kind::Path(_) | Kind::Clip(_)) => false,
            (Self::Auto, Kind::Streak(_)) => layer.follow.is_none(),
            (Self::Auto, Kind::Particles(particles)) => layer.follow.is_none() && particles.spacing.is_some(),
            (_, Kind::Streak(_)) => true,
            (_, Kind::Particles(particles)) => particles.source.is_none(),
        }
    }

    fn stroke(self) -> Stroke {
        let round = |shape: fn(f32) -> Vec2| Stroke::through((0..16).map(|step| shape(step as f32 / 16.0 * TAU)));
        let open = match self {
            Self::Circle => round(|angle| Vec2::from_angle(angle) * 150.0),
            Self::Zigzag => {
                let points = [
                    (-240.0, 90.0),
                    (-150.0, -90.0),
                    (-60.0, 40.0),
                    (30.0, -90.0),
                    (120.0, 40.0),
                    (240.0, -90.0),
                    (200.0, 110.0),
                ];
                Stroke { tension: Some(1.0), ..Stroke::through(points) }
            }
            _ => round(|angle| vec2(220.0 * angle.sin(), 90.0 * (2.0 * angle).sin())),
        };
        Stroke { closed: true, ..open }
    }

    /// Adds a hidden path after the other layers, for those that it moves to follow.
    pub fn apply(self, preset: &mut Preset) {
        let name = preset.unused_name("test motion");
        for layer in preset.layers.iter_mut().filter(|layer| self.moves(layer)) {
            layer.follow = Some(Follow { path: name.clone(), seconds: 2.0, repeat: true, ..Follow::default() });
        }
        let path = Path { strokes: vec![self.stroke()], ..Path::default() };
        preset.layers.push(Layer { hidden: true, ..Layer::new(name, Kind::Path(path)) });
    }

    pub fn moves_any(self, preset: &Preset) -> bool {
        preset.layers.iter().any(|layer| self.moves(layer))
    }
}
