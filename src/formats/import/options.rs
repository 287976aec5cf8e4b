//! Choices that apply to every file of an import.

use glam::Vec2;

use crate::base::error::{Error, Result};
use crate::clip::Clip;
use crate::effect::{Effect, Kind, Preset};
use crate::formats::SheetGrid;
use crate::{DrawList, Player};

/// How many moments of a particle effect are measured to fit it.
const MEASURED_MOMENTS: u32 = 12;

/// How other tools' files are read. The default changes nothing, and presets are never changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImportOptions {
    /// Replaces each clip's frame rate. Frames with a length of their own keep their proportions.
    pub frame_rate: Option<f64>,
    /// Ends each label that has no end on the frame before the next label.
    pub end_labels: bool,
    /// Cuts an image on this grid, in place of reading it as one frame or as part of a numbered sequence.
    pub grid: Option<SheetGrid>,
    /// Scales the import to fit this width and height, centred on the origin.
    pub fit: Option<[u32; 2]>,
    /// Turns particles' motion upside down, for files tuned in a player whose y points the other way.
    pub flip_y: bool,
}

/// A scale, and then a shift.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub scale: f32,
    pub shift: Vec2,
}

impl Placement {
    pub fn apply(self, point: Vec2) -> Vec2 {
        point * self.scale + self.shift
    }
}

/// The corners of the least upright rectangle that holds `points`.
pub(super) fn bounds(points: impl IntoIterator<Item = Vec2>) -> Option<(Vec2, Vec2)> {
    points.into_iter().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl ImportOptions {
    /// Where something with these corners goes.
    pub(super) fn placement(&self, (min, max): (Vec2, Vec2)) -> Placement {
        let Some(size) = self.fit else { return Placement { scale: 1.0, shift: Vec2::ZERO } };
        let scale = (Vec2::from(size.map(|side| side as f32)) / (max - min)).min_element();
        let scale = if scale.is_finite() { scale } else { 1.0 };
        Placement { scale, shift: -min.midpoint(max) * scale }
    }

    /// Paths are not touched here: they are fitted as they are read, so that their accuracy holds at the new size.
    pub(super) fn apply(&self, mut preset: Preset) -> Result<Effect> {
        for layer in &mut preset.layers {
            if let Kind::Clip(clip) = &mut layer.kind {
                self.retime(clip);
            }
        }
        let effect = Effect::new(preset)?;
        let Some(corners) = self.fit.and_then(|_| extent(&effect)) else { return Ok(effect) };
        let (placement, mut preset) = (self.placement(corners), effect.preset().clone());
        for layer in &mut preset.layers {
            (layer.position, layer.scale) = (placement.apply(layer.position), layer.scale * placement.scale);
        }
        Effect::new(preset).map_err(|error: Error| error.within("it cannot be fitted to that size"))
    }

    fn retime(&self, clip: &mut Clip) {
        if let Some(rate) = self.frame_rate {
            for seconds in clip.frames.iter_mut().filter_map(|frame| frame.seconds.as_mut()) {
                *seconds *= clip.frame_rate / rate;
            }
            clip.frame_rate = rate;
        }
        if self.end_labels {
            let mut starts: Vec<u32> = clip.labels.iter().map(|label| label.first).collect();
            starts.sort_unstable();
            let count = clip.frame_count();
            for label in &mut clip.labels {
                let next = starts.get(starts.partition_point(|&start| start <= label.first));
                label.last = label.last.or(Some(next.map_or(count, |next| next - 1)));
            }
        }
    }
}

/// The rectangle that the clips' frames and the particles cover.
fn extent(effect: &Effect) -> Option<(Vec2, Vec2)> {
    let mut corners = Vec::new();
    for layer in &effect.preset().layers {
        let Kind::Clip(clip) = &layer.kind else { continue };
        for (frame, region) in clip.frames.iter().filter_map(|frame| Some((frame, frame.region?))) {
            let corner = frame.offset - clip.pivot;
            corners.extend([corner, corner + Vec2::new(region.width as f32, region.height as f32)]);
        }
    }
    if effect.preset().layers.iter().any(|layer| matches!(layer.kind, Kind::Particles(_))) {
        let (mut player, span) = (Player::new(effect), effect.duration().unwrap_or(effect.memory() * 3.0));
        for moment in 1..=MEASURED_MOMENTS {
            let mut list = DrawList::new();
            player.seek(span * f64::from(moment) / f64::from(MEASURED_MOMENTS));
            player.draw(&mut list);
            let sprites = list.sprites().iter();
            let covered =
                bounds(sprites.flat_map(|sprite| [-0.5, 0.5].map(|half| sprite.position + sprite.size * half)));
            corners.extend(covered.into_iter().flat_map(|(min, max)| [min, max]));
        }
    }
    bounds(corners)
}
