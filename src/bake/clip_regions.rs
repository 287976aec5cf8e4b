//! Clips as animations over regions of their own sheets, with no pixel copied.

use std::collections::HashMap;

use glam::{Vec2, vec2};

use super::extent::{Bounds, unite};
use super::{Animation, Cel};
use crate::Texture;
use crate::base::error::Result;
use crate::base::limits::IMAGE_SIDE;
use crate::clip::{Clip, Frame, Region};
use crate::effect::Layer;

/// Distinct regions of sheets, in the order of their first use. `None` is a blank frame.
#[derive(Debug, Default)]
pub struct ClipRegions {
    pub regions: Vec<Option<(Texture, Region)>>,
    indices: HashMap<Option<(Texture, Region)>, usize>,
}

impl ClipRegions {
    /// The clip as an animation whose cels index [`regions`](Self::regions).
    pub fn add_clip(&mut self, layer: &Layer, clip: &Clip) -> Result<Animation> {
        let get_bounds = |frame: &Frame| {
            let (region, corner) = (get_region(frame)?, frame.offset.round());
            Some((corner, corner + vec2(region.width as f32, region.height as f32)))
        };
        let (min, max) = find_canvas(unite(clip.frames.iter().filter_map(get_bounds)), clip.pivot);
        IMAGE_SIDE.check((max - min).max_element() as u64).map_err(|error| error.within("the frames' size"))?;
        let images = clip.frames.iter().map(|frame| {
            let source =
                get_region(frame).map(|region| (frame.texture.as_ref().unwrap_or(&clip.texture).clone(), region));
            let index = *self.indices.entry(source).or_insert_with_key(|source| {
                self.regions.push(source.clone());
                self.regions.len() - 1
            });
            (index, (get_bounds(frame).map_or(min, |bounds| bounds.0) - min).as_uvec2().into())
        });
        Ok(create_animation(layer, clip, images, (max - min).as_uvec2().into(), clip.pivot - layer.position - min))
    }
}

/// `images` has the image index and the top-left corner of each of the clip's frames.
pub(super) fn create_animation(
    layer: &Layer,
    clip: &Clip,
    images: impl Iterator<Item = (usize, [u32; 2])>,
    size: [u32; 2],
    pivot: Vec2,
) -> Animation {
    let cels = clip.frames.iter().zip(images).enumerate().flat_map(|(source_frame, (frame, (image_index, corner)))| {
        let seconds = frame.seconds.unwrap_or(clip.frame_rate.recip());
        let mut event = frame.event.as_deref().filter(|name| !name.is_empty()).map(Into::into);
        (0..frame.hold).map(move |_| Cel { image_index, corner, seconds, event: event.take(), source_frame })
    });
    Animation {
        name: layer.name.clone(),
        size,
        pivot,
        frame_rate: clip.frame_rate,
        cels: cels.collect(),
        labels: clip.labels.clone(),
        playing: clip.label.clone(),
        times: clip.times,
    }
}

fn get_region(frame: &Frame) -> Option<Region> {
    frame.region.filter(Region::has_pixels)
}

/// A clip keeps no canvas of its own. Where its frames lie within one that is centred on the pivot, or at least to
/// the lower right of zero, that is the canvas that they were drawn on.
fn find_canvas(frames: Option<Bounds>, pivot: Vec2) -> Bounds {
    let (min, max) = frames.unwrap_or((Vec2::ZERO, Vec2::ONE));
    let centered = (2.0 * pivot).round();
    let start = if min.min_element() < 0.0 { min } else { Vec2::ZERO };
    let end = if start == Vec2::ZERO && max.cmple(centered).all() { centered } else { max };
    if (end - start).max_element() <= IMAGE_SIDE.max as f32 { (start, end) } else { (min, max) }
}
