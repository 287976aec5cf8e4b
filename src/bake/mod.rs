//! An effect as frames, and frames on a sheet.
//!
//! A [`Bake`] draws an effect at even times, and a [`ClipBake`] takes an effect's own clip frames. Each measures its
//! frames first, so that its [`SizePlan`] can refuse what is too large before a pixel is drawn. A [`Flipbook`] holds
//! trimmed images and the order that they play in, and [`pack`] lays those images out on pages.

mod animation;
mod blending;
mod clip_regions;
mod clips;
mod extent;
mod flipbook;
mod layout;
mod looping;
mod memory;
mod pages;
mod progress;
mod sizing;
mod timing;

pub use animation::{Animation, Cel, Sequence};
pub(crate) use animation::{LISTED_FRAMES, even_rate, whole_units};
pub use blending::{BlendSupport, BlendUsage};
pub(crate) use clip_regions::ClipRegions;
pub use clips::{ClipBake, is_clips_alone};
pub use extent::describe_crop;
pub(crate) use extent::{Bounds, unite};
use extent::{FrameExtent, crop_view};
pub use flipbook::{Flipbook, FrameStore};
use glam::Vec2;
pub use layout::{Packing, Place};
pub use memory::MemoryBudget;
pub(crate) use memory::MemoryReservation;
pub(crate) use pages::PagePainter;
pub use pages::{Sheet, pack};
pub use progress::Progress;
pub use sizing::{Container, SizePlan};
pub use timing::Timing;

use crate::base::color::Color;
use crate::base::error::{Result, bail};
use crate::base::limits::IMAGE_SIDE;
use crate::clip::Label;
use crate::raster::{self, PixelEncoding, RgbaImage, TextureSizes, Textures, View};
use crate::{DrawList, Effect, EventKind, Player};

/// A bound on the draw list's memory for each live particle or trail node.
const LIST_BYTES_PER_PARTICLE: u64 = 128;

/// What part of an effect is baked, and how finely.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Frames a second. Left out, it is about 30.
    pub frame_rate: Option<f64>,
    /// The time of the first frame.
    pub start: f64,
    /// The length. Left out, it reaches the finish, or covers one round of a loop.
    pub seconds: Option<f64>,
    /// Bakes a looping or endless effect in its steady state, so that it repeats with no seam.
    pub seamless: bool,
    /// Picture pixels for each effect pixel.
    pub scale: f32,
    /// The frames' size, with the origin at the centre. Left out, the frames fit the effect.
    pub size: Option<[u32; 2]>,
    /// Left out, the frames are transparent.
    pub background: Option<Color>,
}

impl Default for Options {
    fn default() -> Self {
        Self { frame_rate: None, start: 0.0, seconds: None, seamless: true, scale: 1.0, size: None, background: None }
    }
}

impl Options {
    fn check(&self) -> Result<()> {
        let positive = [("frame rate", self.frame_rate), ("length", self.seconds), ("scale", Some(self.scale.into()))];
        for (name, value) in positive {
            if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
                bail!("the {name} must be above 0, not {value}");
            }
        }
        if !(self.start.is_finite() && self.start >= 0.0) {
            bail!("the start must be 0 or later, not {}", self.start);
        }
        if self.size.is_some_and(|size| size.contains(&0)) {
            bail!("the size must be at least 1x1");
        }
        Ok(())
    }

    /// `bounds` counts only if the size is left out.
    fn create_view(&self, bounds: Option<Bounds>) -> Result<View> {
        let view = View::new(self.size, bounds, self.scale);
        IMAGE_SIDE.check(view.size[0].max(view.size[1]).into()).map_err(|error| error.within("the frames' size"))?;
        Ok(view)
    }
}

/// A note, if the size in `options` cuts into `bounds`.
fn describe_size_crop(options: &Options, bounds: Option<Bounds>) -> Option<String> {
    describe_crop(&View::new(Some(options.size?), bounds, options.scale), bounds)
}

/// The top-left and bottom-right corners of what a bake with default options covers.
pub fn default_area(effect: &Effect) -> Option<(Vec2, Vec2)> {
    let (extents, _) = Timing::new(effect, &Options::default()).ok()?.measure(&Progress::default()).ok()?;
    unite(extents.iter().filter_map(|extent| extent.outer)).map(|(min, max)| (min.floor(), max.ceil()))
}

/// An effect that is ready to be drawn frame by frame, in any order.
#[derive(Debug)]
pub struct Bake {
    /// When its frames fall.
    pub timing: Timing,
    /// What they show.
    pub view: View,
    /// How their pixels are to be read.
    pub encoding: PixelEncoding,
    /// Their extents.
    pub plan: SizePlan,
    /// The blend modes that they are drawn with.
    pub blends: BlendUsage,
    /// Where they differ from the effect.
    pub notes: Vec<String>,
    textures: Textures,
}

impl Bake {
    /// Finds the frames' times and extents, and draws no pixel. It fails if they cannot fit `container`.
    pub fn new(
        effect: &Effect,
        options: &Options,
        container: Container,
        support: BlendSupport,
        progress: &Progress,
    ) -> Result<Self> {
        let (timing, texture_bytes) =
            (Timing::new(effect, options)?, TextureSizes::read(effect.preset())?.total_bytes());
        let (extents, blends) = timing.measure(progress)?;
        let bounds = unite(extents.iter().filter_map(|extent| extent.outer));
        let plan =
            SizePlan { animations: vec![extents], options: options.clone(), texture_bytes, stores_frames: false };
        plan.check(container)?;
        let (encoding, mut notes) = (blends.choose_encoding(options, support), timing.notes.clone());
        if bounds.is_none_or(|(min, max)| min == max) {
            notes.push("every frame is blank; a streak shows only while it follows a path".into());
        }
        notes.extend(describe_size_crop(options, bounds));
        notes.extend(blends.describe_losses(effect, &encoding, support));
        Ok(Self {
            timing,
            view: options.create_view(bounds)?,
            encoding,
            plan,
            blends,
            notes,
            textures: Textures::default(),
        })
    }

    /// The whole frame at `index`, counted from 0.
    pub fn frame(&self, index: usize) -> Result<RgbaImage> {
        raster::render_encoded(&self.timing.draw(index), &self.textures, &self.view, &self.encoding)
    }

    /// Draws every frame, on all cores. They become one animation, with one label, both called `name`.
    pub fn flipbook(&self, name: &str, container: Container, progress: &Progress) -> Result<Flipbook> {
        let Timing { count, frame_rate, loops, .. } = self.timing;
        let mut store = FrameStore::new(&self.plan, container)?;
        let images = store.add_cropped(count, progress, |index| {
            render_cropped(
                &self.timing.draw(index),
                &self.textures,
                &self.view,
                &self.plan.animations[0][index],
                &self.encoding,
            )
        })?;
        let create_cel = |(source_frame, (image_index, corner))| Cel {
            image_index,
            corner,
            seconds: frame_rate.recip(),
            event: None,
            source_frame,
        };
        let mut cels: Vec<_> = images.into_iter().enumerate().map(create_cel).collect();
        self.mark_events(&mut cels);
        let animation = Animation {
            name: name.into(),
            size: self.view.size,
            pivot: self.view.origin,
            frame_rate,
            cels,
            labels: vec![Label { name: name.into(), times: (!loops).then_some(1), ..Label::default() }],
            playing: Some(name.into()),
            times: None,
        };
        Ok(Flipbook { images: store.into_images(), animations: vec![animation] })
    }

    /// Puts each clip event on the first frame that is not before it.
    fn mark_events(&self, cels: &mut [Cel]) {
        let mut player = Player::new(&self.timing.effect);
        player.seek(self.timing.time(0));
        for (index, cel) in cels.iter_mut().enumerate() {
            let step = self.timing.time(index) - player.time();
            cel.event = player.advance(step).find(|event| event.kind == EventKind::Frame).and_then(|event| event.name);
        }
    }
}

impl Timing {
    /// What the frame at `index` draws.
    pub fn draw(&self, index: usize) -> DrawList {
        draw_at(&self.effect, self.time(index))
    }

    fn measure(&self, progress: &Progress) -> Result<(Vec<FrameExtent>, BlendUsage)> {
        let (mut extents, mut blends) = (Vec::new(), BlendUsage::default());
        let measure_frame = |index| {
            progress.go_on()?;
            let (mut player, mut list, mut used) = (Player::new(&self.effect), DrawList::new(), Vec::new());
            player.seek(self.time(index));
            for layer in 0..self.effect.preset().layers.len() {
                let (batch_count, last_batch) = (list.batches().len(), list.batches().last().cloned());
                player.draw_layer(layer, &mut list);
                // A layer's first batch merges with the one before it if their materials are equal.
                let first =
                    batch_count - usize::from(last_batch.is_some_and(|last| last != list.batches()[batch_count - 1]));
                used.extend(list.batches()[first..].iter().map(|batch| (layer, batch.material.blend)));
            }
            Ok((FrameExtent::measure(&list), used))
        };
        let budget = MemoryBudget {
            frame_bytes: self.effect.max_particles() * LIST_BYTES_PER_PARTICLE,
            ..MemoryBudget::default()
        };
        let _reservation = budget.reserve();
        Progress::default().in_order(self.count, budget.max_in_flight(), measure_frame, |(extent, used)| {
            extents.push(extent);
            used.into_iter().for_each(|(layer, blend)| blends.add(layer, blend));
            Ok(())
        })?;
        Ok((extents, blends))
    }
}

fn draw_at(effect: &Effect, time: f64) -> DrawList {
    let (mut player, mut list) = (Player::new(effect), DrawList::new());
    player.seek(time);
    player.draw(&mut list);
    list
}

/// Draws only the part of `view` that the frame covers. Also returns that part's top-left corner.
fn render_cropped(
    list: &DrawList,
    textures: &Textures,
    view: &View,
    extent: &FrameExtent,
    encoding: &PixelEncoding,
) -> Result<(RgbaImage, [u32; 2])> {
    let (view, corner) = if encoding.background.is_some() { (*view, [0; 2]) } else { crop_view(view, extent.outer) };
    Ok((raster::render_encoded(list, textures, &view, encoding)?, corner))
}
