//! Formats of frames packed on pages. Each has a file here that describes the same [`Atlas`] in its own words.

mod aseprite;
mod atlas;
mod cocos;
mod egret;
mod godot;
mod libgdx;
mod pages;
mod source_pages;
mod texture_packer;

pub use aseprite::ASEPRITE;
use atlas::{Atlas, Entry, Page, Track};
pub use cocos::COCOS;
pub use egret::EGRET;
pub use godot::GODOT;
pub use libgdx::LIBGDX;
pub use texture_packer::TEXTURE_PACKER;

use super::json::{json_bytes, number};
use super::names::{file_stem, to_ascii_stem};
use super::{Destination, FramePreview, Job, Names, Parcel, PreviewFrame, PreviewImage};
use crate::Blend;
use crate::bake::{self, Animation, Bake, BlendSupport, ClipBake, Container, Place};
use crate::base::error::Result;
use crate::raster::PixelEncoding;

#[derive(Debug)]
pub struct SheetFormat {
    one_page: bool,
    /// It has no pivots, and its engine centres each frame.
    centred: bool,
    /// It can be opened, so clips that are written back keep their sheet.
    is_imported: bool,
    /// It can state that a frame lies rotated in its page.
    rotates: bool,
    /// Its engine reads the file in the platform's encoding, and uploads pages as they are.
    is_libgdx: bool,
    /// The modes other than normal that its engine can draw with.
    blend_modes: &'static [Blend],
    describe: fn(&Atlas, &mut Parcel) -> Result<()>,
}

/// A sheet whose pages have been staged.
struct StagedSheet {
    animations: Vec<Animation>,
    places: Vec<Place>,
    region_names: Vec<Option<String>>,
    pages: Vec<Page>,
    /// For a dry run, one for each page.
    previews: Vec<PreviewImage>,
    encoding: PixelEncoding,
}

impl SheetFormat {
    const fn new(describe: fn(&Atlas, &mut Parcel) -> Result<()>) -> Self {
        let blend_modes = &[Blend::Add, Blend::Multiply, Blend::Screen];
        Self {
            one_page: false,
            centred: false,
            is_imported: false,
            rotates: false,
            is_libgdx: false,
            blend_modes,
            describe,
        }
    }

    pub fn write(&self, job: &Job, destination: &Destination, parcel: &mut Parcel) -> Result<()> {
        let StagedSheet { mut animations, places, region_names, pages, previews, encoding } =
            self.stage_pages(job, destination, parcel)?;
        if self.centred {
            animations.iter_mut().for_each(Animation::centre_on_pivot);
        }
        parcel.preview = destination.is_dry_run.then(|| create_preview(&animations[0], &places, previews, encoding));
        let prefixes = Atlas::create_prefixes(&parcel.stem, &animations);
        let atlas = Atlas { animations, places, region_names, pages, prefixes, encoding };
        if encoding.blend != Blend::Normal {
            parcel.note(format!(
                "the game must draw it with the blend mode \"{}\", which the file records",
                atlas.get_blend_name()
            ));
        }
        (self.describe)(&atlas, parcel)
    }

    /// Clips alone keep their own frames, unless the options pick a span of time.
    fn stage_pages(&self, job: &Job, destination: &Destination, parcel: &mut Parcel) -> Result<StagedSheet> {
        let (Job { effect, progress, .. }, options, packing) = (*job, &job.options.frames, &job.options.packing);
        let support = BlendSupport { modes: self.blend_modes, premultiplied: Some(packing.premultiplied) };
        if !bake::is_clips_alone(effect) || options.seconds.is_some() || options.start > 0.0 {
            let mut bake =
                Bake::new(effect, options, Container::Sheet { packing, one_page: self.one_page }, support, progress)?;
            self.adapt_encoding(&mut bake.encoding);
            parcel.notes.append(&mut bake.notes);
            let stem = parcel.stem.clone();
            let draw = |container: Container| bake.flipbook(&stem, container, progress);
            return self.stage_new_pages((&bake.plan, bake.encoding), draw, job, destination, parcel);
        }
        let mut clips = ClipBake::new(effect, options, support, progress)?;
        self.adapt_encoding(&mut clips.encoding);
        parcel.notes.append(&mut clips.notes);
        let sheet = match self.stage_source_pages(&clips, job, destination, parcel)? {
            Some(sheet) => sheet,
            None => {
                let draw = |container: Container| clips.flipbook(container, progress);
                self.stage_new_pages((&clips.plan, clips.encoding), draw, job, destination, parcel)?
            }
        };
        if options.frame_rate.is_some_and(|rate| sheet.animations.iter().any(|own| own.frame_rate != rate)) {
            parcel.note("clips keep their own frames and rates; set a length as well to bake them at another rate");
        }
        Ok(sheet)
    }

    /// No pair of blend factors multiplies or screens with straight alpha.
    fn adapt_encoding(&self, encoding: &mut PixelEncoding) {
        encoding.premultiplied |= self.is_libgdx && matches!(encoding.blend, Blend::Multiply | Blend::Screen);
    }

    fn name_page(&self, parcel: &Parcel, index: usize, size: [u32; 2]) -> Page {
        let stem = if self.is_libgdx { to_ascii_stem(&parcel.stem) } else { parcel.stem.clone() };
        let stem = if index == 0 { stem } else { format!("{stem}.page{}", index + 1) };
        Page { image: format!("{stem}.png"), stem, size }
    }
}

fn create_preview(
    animation: &Animation,
    places: &[Place],
    images: Vec<PreviewImage>,
    encoding: PixelEncoding,
) -> FramePreview {
    let sequence = animation.sequence(None);
    let frames = sequence.steps.iter().map(|&(index, seconds)| {
        let cel = &animation.cels[index];
        PreviewFrame { place: places[cel.image_index], corner: cel.corner, seconds }
    });
    let (frame_size, pivot, frame_rate) = (animation.size, animation.pivot, sequence.frame_rate);
    FramePreview { images, is_sheet: true, frames: frames.collect(), frame_size, pivot, frame_rate, encoding }
}
