//! Formats of whole frames, which are drawn, encoded and written a few at a time.

mod apng;
mod gif;
mod numbered;

pub use apng::write_apng;
pub use gif::write_gif;
use glam::Vec2;
use image::RgbaImage;
pub use numbered::write_numbered_frames;

use super::{Destination, FramePreview, Job, Parcel, PreviewFrame, PreviewImage};
use crate::Blend;
use crate::bake::{
    self, Bake, BlendSupport, ClipBake, Container, Flipbook, MemoryReservation, Place, Progress, Sequence,
};
use crate::base::error::Result;
use crate::base::limits::BAKE_FRAMES;
use crate::effect::{Effect, Kind, Layer, Preset};
use crate::raster::PixelEncoding;

/// The frames of an effect, drawn as they are needed.
struct FrameSequence<'a> {
    source: FrameSource,
    sequence: Sequence,
    size: [u32; 2],
    pivot: Vec2,
    /// The blend mode that the whole effect has, if it has one.
    common_blend: Option<Blend>,
    notes: Vec<String>,
    max_in_flight: usize,
    progress: &'a Progress,
    _reservation: MemoryReservation,
}

enum FrameSource {
    Bake(Box<Bake>),
    Clip(Flipbook),
}

/// The index of a frame in its source, and the seconds that it shows for.
type TimedFrame = (usize, f64);

impl<'a> FrameSequence<'a> {
    /// A lone clip keeps its own timing, unless `options` give one. Drawing and encoding take `bytes_per_pixel`.
    fn new(job: &Job<'a>, options: &bake::Options, bytes_per_pixel: u64) -> Result<Self> {
        let (Job { effect, progress, .. }, container) = (*job, Container::Stream { bytes_per_pixel });
        let is_timed = options.frame_rate.or(options.seconds).is_some() || options.start > 0.0;
        let visible: Vec<_> = effect.preset().layers.iter().filter(|layer| !layer.hidden).collect();
        let lone_clip = match visible[..] {
            [layer @ Layer { kind: Kind::Clip(_), .. }] if !is_timed => {
                Effect::new(Preset::of([layer.clone()])).ok().filter(bake::is_clips_alone)
            }
            _ => None,
        };
        if let Some(clip) = lone_clip {
            let bake = ClipBake::new(&clip, options, BlendSupport::default(), progress)?;
            let budget = bake.plan.check(container)?;
            let (_reservation, flipbook) = (budget.reserve(), bake.flipbook(container, progress)?);
            let animation = &flipbook.animations[0];
            let (sequence, size, pivot) = (animation.default_sequence(), animation.size, animation.pivot);
            BAKE_FRAMES.check(sequence.steps.len() as u64)?;
            // A clip's canvas can be larger than what its frames cover.
            let max_in_flight =
                budget.with_frame_bytes(u64::from(size[0]) * u64::from(size[1]) * bytes_per_pixel)?.max_in_flight();
            let (source, common_blend, notes) =
                (FrameSource::Clip(flipbook), bake.blends.find_common_mode(), bake.notes);
            return Ok(Self {
                source,
                sequence,
                size,
                pivot,
                common_blend,
                notes,
                max_in_flight,
                progress,
                _reservation,
            });
        }
        let bake = Bake::new(effect, options, container, BlendSupport::default(), progress)?;
        let (bake::Timing { count, frame_rate, .. }, budget) = (&bake.timing, bake.plan.check(container)?);
        // People look at these files, so even an effect that ends plays again.
        let steps = (0..*count).map(|index| (index, frame_rate.recip())).collect();
        Ok(Self {
            sequence: Sequence { steps, frame_rate: *frame_rate, times: None },
            size: bake.view.size,
            pivot: bake.view.origin,
            common_blend: bake.blends.find_common_mode(),
            notes: bake.notes.clone(),
            source: FrameSource::Bake(Box::new(bake)),
            max_in_flight: budget.max_in_flight(),
            progress,
            _reservation: budget.reserve(),
        })
    }

    fn draw_frame(&self, index: usize) -> Result<RgbaImage> {
        match &self.source {
            FrameSource::Bake(bake) => bake.frame(index),
            FrameSource::Clip(flipbook) => Ok(flipbook.frame(&flipbook.animations[0], index)),
        }
    }

    /// Calls `encode` on all cores with each frame's position in `frames` and its image, and `write` with the results in
    /// order. `encode` leaves the image as the file will show it, which is what a dry run previews.
    fn encode_frames<T: Send>(
        &self,
        frames: &[TimedFrame],
        destination: &Destination,
        parcel: &mut Parcel,
        encode: impl Fn(usize, &mut RgbaImage) -> Result<T> + Sync,
        mut write: impl FnMut(T, RgbaImage) -> Result<()>,
    ) -> Result<()> {
        let (stride, mut images) = (PreviewImage::choose_stride(frames.iter().map(|_| self.size)), Vec::new());
        let draw = |position: usize| {
            let mut image = self.draw_frame(frames[position].0)?;
            Ok((encode(position, &mut image)?, image))
        };
        self.progress.in_order(frames.len(), self.max_in_flight, draw, |(encoded, image)| {
            images.extend(destination.is_dry_run.then(|| PreviewImage::from_image(&image, stride)));
            write(encoded, image)
        })?;
        let preview_frames = frames.iter().enumerate().map(|(page, &(_, seconds))| PreviewFrame {
            place: Place { page, size: self.size, ..Place::default() },
            corner: [0; 2],
            seconds,
        });
        parcel.preview = destination.is_dry_run.then(|| FramePreview {
            images,
            is_sheet: false,
            frames: preview_frames.collect(),
            frame_size: self.size,
            pivot: self.pivot,
            frame_rate: self.sequence.frame_rate,
            encoding: PixelEncoding::default(),
        });
        parcel.add_animation("", frames.len(), frames.iter().map(|frame| frame.1).sum());
        parcel.notes.splice(0..0, self.notes.iter().cloned());
        Ok(())
    }
}
