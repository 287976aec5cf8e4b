//! What is selected: a layer, and parts of it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::clip::Clip;
use crate::effect::{Kind, Layer, Preset};
use crate::path::Path;

/// A stroke's index, and the index of a point in it.
pub type PointId = (usize, usize);

#[derive(Default)]
pub struct Selection {
    pub layer: Option<usize>,
    pub stroke: Option<usize>,
    pub points: BTreeSet<PointId>,
    /// Indices into a clip's `frames`.
    pub pictures: Option<RangeInclusive<usize>>,
    pub label: Option<usize>,
}

impl Selection {
    /// The first layer that shows.
    pub fn first_in(preset: &Preset) -> Self {
        Self { layer: preset.layers.iter().position(|layer| !layer.hidden), ..Self::default() }
    }

    pub fn select(&mut self, layer: Option<usize>) {
        if self.layer != layer {
            *self = Self { layer, ..Self::default() };
        }
    }

    pub fn select_point(&mut self, point: PointId) {
        (self.stroke, self.points) = (Some(point.0), [point].into());
    }

    pub fn layer_in<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Layer> {
        preset.layers.get_mut(self.layer?)
    }

    pub fn path_in<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Path> {
        if let Kind::Path(path) = &mut self.layer_in(preset)?.kind { Some(path) } else { None }
    }

    pub fn clip_in<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Clip> {
        if let Kind::Clip(clip) = &mut self.layer_in(preset)?.kind { Some(clip) } else { None }
    }

    pub fn kind<'a>(&self, preset: &'a Preset) -> Option<&'a Kind> {
        Some(&preset.layers.get(self.layer?)?.kind)
    }

    /// Drops whatever an edit or an undo has removed.
    pub fn prune(&mut self, preset: &Preset) {
        self.select(self.layer.zip(preset.layers.len().checked_sub(1)).map(|(layer, last)| layer.min(last)));
        let (strokes, frames, labels) = match self.kind(preset) {
            Some(Kind::Path(path)) => (&path.strokes[..], 0, 0),
            Some(Kind::Clip(clip)) => (&[][..], clip.frames.len(), clip.labels.len()),
            _ => (&[][..], 0, 0),
        };
        self.stroke = self.stroke.filter(|&stroke| stroke < strokes.len());
        self.points.retain(|&(stroke, point)| strokes.get(stroke).is_some_and(|stroke| point < stroke.points.len()));
        self.pictures = self.pictures.take().filter(|pictures| *pictures.end() < frames);
        self.label = self.label.filter(|&label| label < labels);
    }
}
