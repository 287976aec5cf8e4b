//! Draws `assets/slime.png`, the sheet of the movie-clip preset: `cargo run --example draw_slime`.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use image::{Rgba, RgbaImage};
use streakline::{Color, Vec2, vec2};

const CELL: [u32; 2] = [128, 160];
const COLUMNS: u32 = 8;
/// Where in a cell the slime sits.
const GROUND: Vec2 = vec2(64.0, 148.0);

#[derive(Clone, Copy, Default)]
struct Stance {
    /// Above zero it is tall and thin, and below zero flat and wide.
    stretch: f32,
    lift: f32,
    lean: f32,
    /// From open (0) to shut (1).
    blink: f32,
    /// From its own colour (0) to white (1).
    flash: f32,
}

/// Eight frames of idling, ten of a jump and six of being hit.
fn stances() -> Vec<Stance> {
    let idle = (0..8).map(|frame| Stance {
        stretch: 0.07 * (frame as f32 / 8.0 * TAU).sin(),
        blink: f32::from(frame == 6),
        ..Stance::default()
    });
    let jump = [
        (-0.18, 0.0),
        (-0.32, 0.0),
        (0.26, 12.0),
        (0.18, 38.0),
        (0.03, 54.0),
        (-0.05, 57.0),
        (0.1, 44.0),
        (0.22, 16.0),
        (-0.3, 0.0),
        (-0.1, 0.0),
    ];
    let jump =
        jump.map(|(stretch, lift)| Stance { stretch, lift, blink: f32::from(stretch < -0.2), ..Stance::default() });
    let hit = (0..6).map(|frame| {
        let (fading, swing) = (1.0 - frame as f32 / 6.0, (frame as f32 * PI * 0.6).cos());
        Stance {
            stretch: -0.16 * fading * swing,
            lean: 0.3 * fading * swing,
            blink: f32::from(frame < 4),
            flash: 0.85 * fading.powi(3),
            lift: 0.0,
        }
    });
    idle.chain(jump).chain(hit).collect()
}

/// Premultiplied colour at a point measured from the ground.
fn paint(stance: Stance, point: Vec2) -> Color {
    let mut pixel = Color::new(0.0, 0.0, 0.0, 0.0);
    let mut lay = |rgb: [f32; 3], cover: f32| {
        pixel.0 = pixel.0.lerp(Color::new(rgb[0], rgb[1], rgb[2], 1.0).0, cover.clamp(0.0, 1.0))
    };
    // Coverage of an ellipse, with a border about a pixel wide.
    let oval = |point: Vec2, centre: Vec2, radii: Vec2| {
        (0.5 - (((point - centre) / radii).length() - 1.0) * radii.min_element()).clamp(0.0, 1.0)
    };

    lay([0.0, 0.0, 0.0], 0.3 * oval(point, Vec2::ZERO, vec2(42.0, 8.0) * (1.0 - stance.lift / 130.0)));
    let raised = point + vec2(0.0, stance.lift);
    let body =
        vec2((raised.x + raised.y * stance.lean) * (1.0 + stance.stretch).powf(0.7), raised.y / (1.0 + stance.stretch));
    let dome = |inset: f32| oval(body, vec2(0.0, -20.0), vec2(44.0, if body.y < -20.0 { 48.0 } else { 21.0 }) - inset);
    let height = (-body.y / 68.0).clamp(0.0, 1.0);
    lay([0.05, 0.27, 0.33], dome(0.0));
    lay([0.13, 0.66, 0.6], dome(3.0));
    lay(
        [0.25 + 0.3 * height, 0.85 + 0.12 * height, 0.66 + 0.1 * height],
        dome(3.0) * oval(body, vec2(-4.0, -36.0), vec2(41.0, 31.0)),
    );
    lay([1.0; 3], 0.8 * oval(body + vec2(body.y + 52.0, 0.0) * 0.7, vec2(-17.0, -52.0), vec2(7.0, 5.5)));
    for side in [-1.0, 1.0] {
        lay([1.0, 0.55, 0.6], 0.55 * oval(body, vec2(side * 26.0, -20.0), vec2(6.5, 3.8)));
        lay(
            [0.04, 0.14, 0.22],
            oval(body, vec2(side * 15.0, -29.0), vec2(5.2 + stance.blink, 7.5 - 5.8 * stance.blink)),
        );
        lay([1.0; 3], (1.0 - stance.blink) * oval(body, vec2(side * 15.0 - 1.5, -32.0), Vec2::splat(2.2)));
    }
    lay(
        [0.04, 0.14, 0.22],
        oval(body, vec2(0.0, -21.0), vec2(6.0, 5.0)) * (1.0 - oval(body, vec2(0.0, -24.5), vec2(7.5, 5.0))),
    );
    lay([1.0; 3], stance.flash * dome(0.0));
    pixel
}

fn main() -> streakline::Result<()> {
    let stances = stances();
    let rows = (stances.len() as u32).div_ceil(COLUMNS);
    let sheet = RgbaImage::from_fn(CELL[0] * COLUMNS, CELL[1] * rows, |x, y| {
        let stance = stances[(y / CELL[1] * COLUMNS + x / CELL[0]) as usize];
        let Color(color) = paint(stance, vec2((x % CELL[0]) as f32, (y % CELL[1]) as f32) + 0.5 - GROUND);
        Rgba(Color((color / color.w.max(1e-6)).with_w(color.w)).to_bytes())
    });
    streakline::formats::write_png(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/slime.png"), &sheet)
}
