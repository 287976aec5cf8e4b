//! A clip with its holds expanded, measured in beats: one beat is one frame at the clip's own rate.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::{Clip, Frame, Region};
use crate::base::anchor::Scene;
use crate::base::blend::Blend;
use crate::base::draw_list::{DrawList, Material, Sprite};

/// A [`Clip`], ready to play. Frames are indexed from 0 here.
#[derive(Debug)]
pub struct Reel {
    pub clip: Clip,
    blend: Blend,
    /// Each expanded frame's index in `clip.frames`.
    pictures: Vec<u32>,
    /// The beat at which each expanded frame starts, and then the end of the last.
    pub starts: Vec<f64>,
    /// The frames that have an event, in order.
    pub events: Vec<(usize, Arc<str>)>,
}

impl Reel {
    pub fn new(clip: &Clip, blend: Blend) -> Self {
        let (mut pictures, mut starts, mut events, mut beat) = (Vec::new(), vec![0.0], Vec::new(), 0.0);
        for (frame, picture) in clip.frames.iter().zip(0..) {
            if let Some(name) = frame.event.as_deref().filter(|name| !name.is_empty()) {
                events.push((pictures.len(), name.into()));
            }
            for _ in 0..frame.hold {
                beat += frame.seconds.map_or(1.0, |seconds| seconds * clip.frame_rate);
                pictures.push(picture);
                starts.push(beat);
            }
        }
        Self { clip: clip.clone(), blend, pictures, starts, events }
    }

    pub fn frame_count(&self) -> usize {
        self.pictures.len()
    }

    pub fn draw(&self, index: usize, scene: &Scene, list: &mut DrawList) {
        let Frame { region, offset, texture, .. } = &self.clip.frames[self.pictures[index] as usize];
        let Some(region) = region.filter(Region::has_pixels) else { return };
        let pose = scene.present;
        let [width, height] = region.footprint();
        let centre = *offset - self.clip.pivot + vec2(region.width as f32, region.height as f32) / 2.0;
        let sprite = Sprite {
            position: pose.apply(centre),
            size: Vec2::new(width as f32 * pose.handedness(), height as f32) * pose.scale,
            rotation: pose.rotation - if region.rotated { 90.0 * pose.handedness() } else { 0.0 },
            color: (self.clip.color * scene.tint).to_bytes(),
            region: [region.x, region.y, width, height].map(|pixels| pixels as u16),
        };
        let texture = texture.as_ref().unwrap_or(&self.clip.texture).clone();
        list.push_sprite(
            &Material { grid: None, crisp: self.clip.crisp, ..Material::new(texture, self.blend) },
            sprite,
        );
    }
}
