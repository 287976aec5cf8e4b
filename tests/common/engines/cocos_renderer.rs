//! How Cocos Creator and Cocos2d-x texture and blend one particle of a plist.

use std::path::Path;

use glam::{Vec2, Vec4, Vec4Swizzles, uvec2};
use image::{Rgba, Rgba32FImage, RgbaImage, imageops};

use super::Particle;
use super::designer::{Engine, ParticleSystem};

/// Creator's importer trims border rows and columns whose alpha is nowhere above this.
const TRIM_THRESHOLD: f32 = 1.5 / 255.0;

fn load_texture(system: &ParticleSystem, directory: &Path) -> Rgba32FImage {
    let mut texture = image::open(directory.join(system.get_text("textureFileName").unwrap())).unwrap().into_rgba32f();
    if system.engine == Engine::Cocos2dX {
        texture.pixels_mut().for_each(|pixel| pixel.0 = premultiply(pixel.0.into()).into());
        return texture;
    }
    let kept = || texture.enumerate_pixels().filter(|pixel| pixel.2[3] > TRIM_THRESHOLD).map(|(x, y, _)| uvec2(x, y));
    let (min, max) = (kept().reduce(|a, b| a.min(b)).unwrap(), kept().reduce(|a, b| a.max(b)).unwrap());
    imageops::crop_imm(&texture, min.x, min.y, max.x - min.x + 1, max.y - min.y + 1).to_image()
}

fn premultiply(color: Vec4) -> Vec4 {
    (color.xyz() * color.w).extend(color.w)
}

fn evaluate_factor(gl_number: f64, source: Vec4, destination: Vec4) -> Vec4 {
    match gl_number as u32 {
        0 => Vec4::ZERO,
        1 => Vec4::ONE,
        768 => source,
        769 => 1.0 - source,
        770 => source.wwww(),
        771 => 1.0 - source.wwww(),
        774 => destination,
        775 => 1.0 - destination,
        other => panic!("the model has no blend factor {other}"),
    }
}

/// A square image, `side` pixels wide and with the origin at its center, of an unrotated `particle` over `background`.
pub fn draw_particle(
    system: &ParticleSystem,
    directory: &Path,
    particle: &Particle,
    side: u32,
    background: Vec4,
) -> RgbaImage {
    let (texture, factors) = (load_texture(system, directory), ["Source", "Destination"]);
    let factors = factors.map(|name| system.get_number(&format!("blendFunc{name}")));
    let (proportions, color) =
        (uvec2(texture.width(), texture.height()).as_vec2(), particle.color.map(|level| level as f32));
    let is_creator = system.engine == Engine::Creator;
    let size = particle.size as f32 * if is_creator { proportions / proportions.max_element() } else { Vec2::ONE };
    let color = if !is_creator && factors == [1.0, 771.0] { premultiply(color.into()) } else { color.into() };
    RgbaImage::from_fn(side, side, |x, y| {
        let uv = (uvec2(x, y).as_vec2() + 0.5 - side as f32 / 2.0 - particle.position.as_vec2()) / size + 0.5;
        let blended = imageops::sample_bilinear(&texture, uv.x, uv.y).map_or(background, |texel| {
            let source = Vec4::from(texel.0) * color;
            let [first, second] = factors.map(|factor| evaluate_factor(factor, source, background));
            source * first + background * second
        });
        Rgba(blended.with_w(1.0).to_array().map(|level| (level * 255.0).round() as u8))
    })
}
