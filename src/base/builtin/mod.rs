//! Generated textures, so that most presets need no other file. All are grey, to be tinted.
//! A sheet's name ends in its columns and rows.

mod paint;
mod pictures;
mod sheets;

use glam::{Vec2, vec2};
use paint::{edge, falloff, white};
use pictures::*;
use sheets::*;

use super::pose::distance_to_segment;

/// Brightness and opacity at a point whose coordinates run from -1 to 1.
type Painter = fn(Vec2) -> (f32, f32);

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident $name:literal $size:tt $painter:expr;)*) => {
        /// A texture that comes with the library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        impl Builtin {
            /// Every built-in texture.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const TABLE: &[(&str, [u32; 2], Painter)] = &[$(($name, $size, $painter)),*];
    };
}

builtins! {
    /// A soft round light.
    Glow "glow" [64, 64] |p| white(falloff(p.length()).powi(2) * (0.55 + 0.45 * falloff(p.length() * 2.0)));
    /// A bright point with a faint halo, for stretching.
    Spark "spark" [32, 32] |p| white(falloff(p.length() * 1.7) + 0.4 * falloff(p.length()).powi(2));
    /// A solid disc.
    Dot "dot" [64, 64] |p| white(edge(p.length() - 0.92, 0.12));
    /// A five-pointed star.
    Star "star" [128, 128] star;
    /// A four-pointed glint.
    Flare "flare" [128, 128] flare;
    /// A thin glowing circle.
    Ring "ring" [256, 256] |p| white(falloff((p.length() - 0.88).abs() * 36.0) + 0.35 * falloff((p.length() - 0.88).abs() * 9.0));
    /// A shock wave: sharp outside, fading inward.
    Wave "wave" [256, 256] |p| white(edge(p.length() - 0.95, 0.05) * (p.length() / 0.95).min(1.0).powi(7));
    /// A puff of smoke.
    Smoke "smoke" [128, 128] smoke;
    /// A ragged tongue of flame, pointing up.
    Flame "flame" [64, 64] flame;
    /// A long diamond, pointing right.
    Shard "shard" [64, 64] |p| white(edge(p.y.abs() + (p.x - 0.35).max((0.35 - p.x) * 0.46) * 1.5 - 0.92, 0.14));
    /// A faceted crystal, pointing right.
    Crystal "crystal" [192, 96] crystal;
    /// A solid square, to its very edge.
    Square "square" [4, 4] |_| white(1.0);
    /// A plus sign.
    Plus "plus" [64, 64] |p| white(edge(distance_to_segment(vec2(p.abs().max_element(), p.abs().min_element()), Vec2::ZERO, vec2(0.66, 0.0)) - 0.25, 0.1));
    /// A heart.
    Heart "heart" [64, 64] heart;
    /// A leaf or petal, pointing right.
    Leaf "leaf" [64, 64] |p| (0.85 + 0.15 * edge(p.y, 0.1), edge(vec2(p.x, p.y.abs() + 0.62).length() - 1.12, 0.08));
    /// A snowflake.
    Flake "flake" [64, 64] flake;
    /// A coin with a rim and a stamp.
    Coin "coin" [64, 64] coin;
    /// A soap bubble.
    Bubble "bubble" [128, 128] |p| white(edge(p.length() - 0.95, 0.05) * (0.06 + 0.8 * p.length().powi(8)) + falloff(p.distance(vec2(-0.38, -0.42)) * 5.0));
    /// Rays of light from a centre.
    Rays "rays" [256, 256] rays;
    /// A shaft of light that fades upward.
    Beam "beam" [64, 128] |p| white(falloff(p.x.abs()) * ((p.y + 1.0) / 1.8).powf(1.6) * edge(p.y - 0.85, 0.28));
    /// The spiral arms of a vortex.
    Swirl "swirl" [256, 256] swirl;
    /// A curved cut with two points, bulging to the right.
    Crescent "crescent" [128, 256] crescent;
    /// A magic circle.
    Sigil "sigil" [384, 384] sigil;
    /// A sheet: a cloud that billows and breaks up.
    Puff "puff_6x6" [576, 576] |p| puff(Cell::of(p, 6, 6));
    /// A sheet: a flame that licks upward and burns away.
    Blaze "blaze_6x4" [384, 384] |p| blaze(Cell::of(p, 6, 4));
    /// A sheet: half a turn of a coin, which loops.
    SpinningCoin "coin_4x3" [256, 192] |p| spinning_coin(Cell::of(p, 4, 3));
    /// A sheet: different arcs of lightning, pointing right.
    Arcs "arc_2x4" [512, 384] |p| arc(Cell::of(p, 2, 4));
    /// A sheet: different chips of stone or ice.
    Rocks "rock_2x2" [128, 128] |p| rock(Cell::of(p, 2, 2));
    /// A sheet: different runes.
    Runes "rune_4x4" [192, 192] |p| rune(Cell::of(p, 4, 4));
    /// For ribbons: solid, with smooth edges.
    Line "line" [4, 64] |p| white((0.98 - p.y.abs()) / 0.13);
    /// For ribbons: a bright core in a soft glow.
    Streak "streak" [4, 64] |p| white(0.6 * falloff(p.y.abs()).powi(2) + 0.6 * falloff(p.y.abs() * 3.0));
    /// For ribbons: dashes, when tiled.
    Dash "dash" [64, 32] |p| white(edge(p.x.abs() - 0.6, 0.08) * edge(p.y.abs() - 0.85, 0.2));
    /// For ribbons: strands of energy that tile.
    Wisp "wisp" [256, 64] wisp;
    /// For ribbons: lightning that tiles.
    Bolt "bolt" [512, 128] bolt;
    /// For ribbons: a sword's sweep, sharp on the left of travel and frayed on the right.
    Slash "slash" [256, 128] slash;
}

impl Builtin {
    /// The built-in texture of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
    }

    /// The name that presets use.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    /// The columns and rows of a texture that is a sheet of frames, as its name says.
    pub fn grid(self) -> Option<[u32; 2]> {
        let (columns, rows) = self.name().rsplit_once('_')?.1.split_once('x')?;
        Some([columns.parse().ok()?, rows.parse().ok()?])
    }

    /// Width and height in pixels.
    pub fn size(self) -> [u32; 2] {
        TABLE[self as usize].1
    }

    /// RGBA bytes with straight alpha, top row first.
    pub fn pixels(self) -> Vec<u8> {
        let (_, [width, height], paint) = TABLE[self as usize];
        let byte = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() as u8;
        let pixel = |index: u32| {
            let centre = vec2((index % width) as f32, (index / width) as f32) + 0.5;
            let (brightness, opacity) = paint(centre / vec2(width as f32, height as f32) * 2.0 - 1.0);
            [byte(brightness), byte(brightness), byte(brightness), byte(opacity)]
        };
        (0..width * height).flat_map(pixel).collect()
    }
}
