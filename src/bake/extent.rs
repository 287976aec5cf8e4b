//! What a frame covers, measured from its draw list before any pixel is drawn.

use glam::Vec2;

use crate::raster::View;
use crate::{Blend, DrawList, Geometry};

/// The top-left and bottom-right corners of a rectangle.
pub type Bounds = (Vec2, Vec2);

pub fn unite(rectangles: impl IntoIterator<Item = Bounds>) -> Option<Bounds> {
    rectangles.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FrameExtent {
    /// Contains every pixel that is drawn. `None` for a blank frame.
    pub outer: Option<Bounds>,
    /// With each sprite at half its size, which allows for the transparent margins that trimming removes.
    pub inner: Option<Bounds>,
    /// Equal for frames that draw the same.
    pub content_hash: u64,
    /// Equal for frames that may differ only in position.
    pub appearance_hash: u64,
    /// The memory of its draw list, with room for the list's growth.
    pub list_bytes: u64,
}

impl FrameExtent {
    pub fn measure(list: &DrawList) -> Self {
        let empty = (Vec2::MAX, Vec2::MIN);
        let (mut outer, mut inner, mut position_hash, mut appearance_hash) = (empty, empty, 0, 0);
        let mut include = |center: Vec2, half_size: Vec2, appearance: &[u32]| {
            outer = (outer.0.min(center - half_size), outer.1.max(center + half_size));
            inner = (inner.0.min(center - half_size / 2.0), inner.1.max(center + half_size / 2.0));
            position_hash = mix_hash(position_hash, bytemuck::cast_slice(&[center]));
            appearance_hash = mix_hash(appearance_hash, appearance);
        };
        for batch in list.batches() {
            let Geometry::Sprites(range) = &batch.geometry else { continue };
            // Raw blend factors can ignore alpha.
            let ignores_alpha = matches!(batch.material.blend, Blend::Custom(_));
            for sprite in list.sprites()[range.clone()].iter().filter(|sprite| sprite.color[3] > 0 || ignores_alpha) {
                let (axis, size) = (Vec2::from_angle(sprite.rotation.to_radians()).abs(), sprite.size.abs() / 2.0);
                let half_size = axis * size.x + Vec2::new(axis.y, axis.x) * size.y;
                include(sprite.position, half_size, &bytemuck::cast_ref::<_, [u32; 8]>(sprite)[2..]);
            }
        }
        for vertex in list.vertices() {
            include(vertex.position, Vec2::ZERO, &bytemuck::cast_ref::<_, [u32; 5]>(vertex)[2..]);
        }
        let textures = list.batches().iter().map(|batch| &batch.material);
        let appearance_hash = textures.fold(appearance_hash, |hash, material| {
            std::hash::BuildHasher::hash_one(
                &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
                (hash, material),
            )
        });
        Self {
            outer: (outer != empty).then_some(outer),
            inner: (inner != empty).then_some(inner),
            content_hash: appearance_hash ^ position_hash,
            appearance_hash,
            list_bytes: 2
                * (size_of_val(list.sprites()) + size_of_val(list.vertices()) + size_of_val(list.indices())) as u64,
        }
    }
}

/// A collision only makes a size estimate too low, which the checks on the drawn frames then correct.
fn mix_hash(hash: u64, words: &[u32]) -> u64 {
    words.iter().fold(hash, |hash, &word| (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The part of `view` that `bounds` covers, which is at least one pixel, and that part's top-left corner in `view`.
pub fn crop_view(view: &View, bounds: Option<Bounds>) -> (View, [u32; 2]) {
    let size = Vec2::from(view.size.map(|side| side as f32));
    let (min, max) = bounds.map_or_else(Default::default, |(min, max)| (view.to_image(min), view.to_image(max)));
    let min = min.floor().max(Vec2::ZERO).min(size - 1.0);
    let max = max.ceil().min(size).max(min + 1.0);
    (View { size: (max - min).as_uvec2().into(), origin: view.origin - min, scale: view.scale }, min.as_uvec2().into())
}

/// If the centred `view` cuts into `bounds`: a note that says so, with the scale at which it would not.
pub fn describe_crop(view: &View, bounds: Option<Bounds>) -> Option<String> {
    let (min, max) = bounds?;
    let (needed, size) = (min.abs().max(max.abs()) * 2.0 * view.scale, Vec2::from(view.size.map(|side| side as f32)));
    // A fraction of a pixel on each side is not visible.
    needed.cmpgt(size + 1.0).any().then(|| {
        let (scale, [width, height]) = (round_down(view.scale * (size / needed).min_element()), needed.ceil().to_array());
        format!("the effect needs {width}x{height} around its origin, and is cropped to {}x{}; all of it fits with --scale {scale}", size.x, size.y)
    })
}

/// Rounds down to two significant digits.
pub fn round_down(number: f32) -> f32 {
    let precision = 10f64.powi(1 - f64::from(number).log10().floor() as i32);
    ((f64::from(number) * precision + 1e-4).floor() / precision) as f32
}
