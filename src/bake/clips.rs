//! A flipbook of an effect's own clip frames, with their labels, rates and events.

use std::collections::HashMap;

use image::{RgbaImage, imageops};
use rayon::prelude::*;

use super::clip_regions::create_animation;
use super::extent::{FrameExtent, unite};
use super::{
    Animation, BlendSupport, BlendUsage, ClipRegions, Container, Flipbook, FrameStore, Options, Progress, SizePlan,
    describe_size_crop, draw_at, render_cropped,
};
use crate::base::error::Result;
use crate::clip::{Clip, Frame, Region};
use crate::effect::{Kind, Layer, Preset};
use crate::raster::{PixelEncoding, TextureSizes, Textures, decode_image, premultiply};
use crate::{Color, Effect, Texture};

/// Sheets are decoded for copying in groups of at most this many bytes, or one at a time.
const MAX_DECODED_BYTES: u64 = 128 << 20;

/// Whether every layer is a clip, and there is a frame to show.
pub fn is_clips_alone(effect: &Effect) -> bool {
    effect.preset().layers.iter().all(|layer| matches!(layer.kind, Kind::Clip(_))) && !list_clips(effect).is_empty()
}

/// Each clip layer that has frames, with its index, the hidden ones last.
fn list_clips(effect: &Effect) -> Vec<(usize, &Layer, &Clip)> {
    let clips = effect.preset().layers.iter().enumerate().filter_map(|(index, layer)| match &layer.kind {
        Kind::Clip(clip) if !clip.frames.is_empty() => Some((index, layer, clip)),
        _ => None,
    });
    let mut clips: Vec<_> = clips.collect();
    clips.sort_by_key(|(_, layer, _)| layer.hidden);
    clips
}

/// An effect's clips, measured and ready to be copied or redrawn frame by frame. The options of time are not used.
#[derive(Debug)]
pub struct ClipBake {
    /// How the frames' pixels are to be read.
    pub encoding: PixelEncoding,
    /// The extents of the frames.
    pub plan: SizePlan,
    /// The blend modes of the clips.
    pub blends: BlendUsage,
    /// Where the frames differ from the clips.
    pub notes: Vec<String>,
    effect: Effect,
    /// Each clip alone, showing frame n at n seconds, or `None` if its pixels can be copied.
    redrawn: Vec<Option<Effect>>,
    texture_sizes: TextureSizes,
}

impl ClipBake {
    /// Reads the textures' headers, and measures every frame.
    pub fn new(effect: &Effect, options: &Options, support: BlendSupport, progress: &Progress) -> Result<Self> {
        options.check()?;
        let (texture_sizes, clips, mut blends) =
            (TextureSizes::read(effect.preset())?, list_clips(effect), BlendUsage::default());
        clips.iter().for_each(|&(index, layer, _)| blends.add(index, layer.blend));
        let encoding = blends.choose_encoding(options, support);
        let mut notes = blends.describe_losses(effect, &encoding, support);
        let (mut animations, mut redrawn) = (Vec::new(), Vec::new());
        for (_, layer, clip) in clips {
            progress.go_on()?;
            let isolated = isolate_frames(layer, clip)?;
            let measure = |index| FrameExtent::measure(&draw_at(&isolated, index as f64));
            let extents: Vec<_> = (0..clip.frames.len()).into_par_iter().map(measure).collect();
            let crop = describe_size_crop(options, unite(extents.iter().filter_map(|extent| extent.outer)));
            notes.extend(crop.map(|note| format!("layer {:?}: {note}", layer.name)));
            let is_unchanged = (options.scale, options.size, options.background) == (1.0, None, None)
                && (layer.scale, layer.rotation, layer.opacity) == (1.0, 0.0, 1.0)
                && (layer.blend, clip.color) == (encoding.blend, Color::WHITE);
            animations.push(extents);
            redrawn.push((!is_unchanged).then_some(isolated));
        }
        let texture_bytes = match redrawn.iter().any(Option::is_some) {
            true => texture_sizes.total_bytes(),
            false => texture_sizes.total_bytes().min(MAX_DECODED_BYTES).max(texture_sizes.max_bytes()),
        };
        let plan = SizePlan { animations, options: options.clone(), texture_bytes, stores_frames: true };
        Ok(Self { encoding, plan, blends, notes, effect: effect.clone(), redrawn, texture_sizes })
    }

    /// The clips over the regions of their own sheets, if none has to be redrawn.
    pub(crate) fn list_regions(&self) -> Result<Option<(ClipRegions, Vec<Animation>)>> {
        if self.redrawn.iter().any(Option::is_some) {
            return Ok(None);
        }
        let mut regions = ClipRegions::default();
        let animations =
            list_clips(&self.effect).into_iter().map(|(_, layer, clip)| add_clip(&mut regions, layer, clip));
        let animations = animations.collect::<Result<_>>()?;
        Ok(Some((regions, animations)))
    }

    /// An animation for each clip layer, the hidden ones last. It fails if they cannot fit `container`.
    pub fn flipbook(&self, container: Container, progress: &Progress) -> Result<Flipbook> {
        let mut store = FrameStore::new(&self.plan, container)?;
        let (mut regions, mut animations, textures) = (ClipRegions::default(), Vec::new(), Textures::default());
        for (((_, layer, clip), redrawn), extents) in
            list_clips(&self.effect).into_iter().zip(&self.redrawn).zip(&self.plan.animations)
        {
            let Some(isolated) = redrawn else {
                animations.push(add_clip(&mut regions, layer, clip)?);
                continue;
            };
            let view = self.plan.options.create_view(unite(extents.iter().filter_map(|extent| extent.outer)))?;
            let images = store.add_cropped(extents.len(), progress, |index| {
                render_cropped(&draw_at(isolated, index as f64), &textures, &view, &extents[index], &self.encoding)
            })?;
            animations.push(create_animation(layer, clip, images.into_iter(), view.size, view.origin));
        }
        drop(textures);
        let copied = self.copy_regions(&regions, &mut store, progress)?;
        let unchanged = animations.iter_mut().zip(&self.redrawn).filter(|(_, redrawn)| redrawn.is_none());
        for cel in unchanged.flat_map(|(animation, _)| &mut animation.cels) {
            let (image_index, [x, y]) = copied[cel.image_index];
            (cel.image_index, cel.corner) = (image_index, [cel.corner[0] + x, cel.corner[1] + y]);
        }
        Ok(Flipbook { images: store.into_images(), animations })
    }

    /// Returns each region's image index, and that image's top-left corner within the region.
    fn copy_regions(
        &self,
        regions: &ClipRegions,
        store: &mut FrameStore,
        progress: &Progress,
    ) -> Result<Vec<(usize, [u32; 2])>> {
        let (mut groups, mut group_indices, mut group_bytes) = (vec![Vec::new()], HashMap::new(), 0);
        for (index, source) in regions.regions.iter().enumerate() {
            let group = source.as_ref().map_or(0, |(texture, _)| {
                *group_indices.entry(texture).or_insert_with(|| {
                    let bytes = self.texture_sizes.get_bytes(texture);
                    if group_bytes > 0 && group_bytes + bytes > MAX_DECODED_BYTES {
                        groups.push(Vec::new());
                        group_bytes = 0;
                    }
                    group_bytes += bytes;
                    groups.len() - 1
                })
            });
            groups[group].push(index);
        }
        let mut copied = vec![Default::default(); regions.regions.len()];
        for (group, indices) in groups.iter().enumerate() {
            let textures = group_indices.par_iter().filter(|entry| *entry.1 == group);
            let sheets: HashMap<&Texture, RgbaImage> =
                textures.map(|(&texture, _)| Ok((texture, decode_image(texture)?))).collect::<Result<_>>()?;
            let images = store.add_all(indices.len(), progress, |index| {
                let source = regions.regions[indices[index]].as_ref();
                let mut image = source
                    .map_or_else(|| RgbaImage::new(1, 1), |(texture, region)| cut_upright(&sheets[texture], *region));
                if self.encoding.premultiplied {
                    premultiply(image.as_chunks_mut().0);
                }
                Ok(image)
            })?;
            indices.iter().zip(images).for_each(|(&index, image)| copied[index] = image);
        }
        Ok(copied)
    }
}

fn add_clip(regions: &mut ClipRegions, layer: &Layer, clip: &Clip) -> Result<Animation> {
    regions.add_clip(layer, clip).map_err(|error| error.within(format_args!("layer {:?}", layer.name)))
}

fn isolate_frames(layer: &Layer, clip: &Clip) -> Result<Effect> {
    let frames = clip.frames.iter().map(|frame| Frame { hold: 1, seconds: None, ..frame.clone() }).collect();
    let kind = Kind::Clip(Clip { frames, frame_rate: 1.0, label: None, labels: Vec::new(), ..clip.clone() });
    Effect::new(Preset::of([Layer { kind, hidden: false, start: 0.0, duration: None, ..layer.clone() }]))
}

fn cut_upright(sheet: &RgbaImage, region: Region) -> RgbaImage {
    let [width, height] = region.footprint();
    let cut = imageops::crop_imm(sheet, region.x, region.y, width, height).to_image();
    if region.rotated { imageops::rotate270(&cut) } else { cut }
}
