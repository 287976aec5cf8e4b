//! Frames with their transparent margins trimmed, each stored once.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use image::{RgbaImage, imageops};

use super::{Animation, Container, MemoryBudget, Progress, SizePlan};
use crate::base::error::Result;
use crate::base::limits::{check_pixel_memory, check_sheet_pixels};

/// Trimmed images, and the animations that show them.
#[derive(Clone, Debug)]
pub struct Flipbook {
    /// No two are alike, and a blank frame is one transparent pixel.
    pub images: Vec<RgbaImage>,
    /// The first is the one that plays.
    pub animations: Vec<Animation>,
}

/// Collects a flipbook's distinct images.
#[derive(Debug, Default)]
pub struct FrameStore<'a> {
    images: Vec<RgbaImage>,
    by_hash: HashMap<u64, Vec<usize>>,
    pixels: u64,
    budget: MemoryBudget,
    /// Each image is checked against these as it is added.
    limits: Option<(&'a SizePlan, Container<'a>)>,
}

impl<'a> FrameStore<'a> {
    /// Fails if the frames of `plan` cannot fit `container`.
    pub(super) fn new(plan: &'a SizePlan, container: Container<'a>) -> Result<Self> {
        Ok(Self { budget: plan.check(container)?, limits: Some((plan, container)), ..Self::default() })
    }

    /// Gets `count` frames from `draw`, on all cores, and trims them. Gives each one's picture, and where that
    /// picture's top-left corner was in the frame.
    pub fn add_all(
        &mut self,
        count: usize,
        progress: &Progress,
        draw: impl Fn(usize) -> Result<RgbaImage> + Sync,
    ) -> Result<Vec<(usize, [u32; 2])>> {
        self.add_cropped(count, progress, |index| Ok((draw(index)?, [0; 2])))
    }

    /// As [`add_all`](Self::add_all), where `draw` returns a part of the frame and that part's top-left corner.
    pub(super) fn add_cropped(
        &mut self,
        count: usize,
        progress: &Progress,
        draw: impl Fn(usize) -> Result<(RgbaImage, [u32; 2])> + Sync,
    ) -> Result<Vec<(usize, [u32; 2])>> {
        let (mut added, hasher) = (Vec::with_capacity(count), RandomState::clone(self.by_hash.hasher()));
        let premultiplied = matches!(self.limits, Some((_, Container::Sheet { packing, .. })) if packing.premultiplied);
        let draw_trimmed = |index| {
            let (part, [left, top]) = draw(index)?;
            let blank = || (RgbaImage::new(1, 1), [0; 2]);
            let (image, corner) =
                trim(&part, premultiplied).map_or_else(blank, |(image, [x, y])| (image, [left + x, top + y]));
            Ok((hasher.hash_one(image.as_raw()), image, corner))
        };
        progress.in_order(count, self.budget.max_in_flight(), draw_trimmed, |(hash, image, corner)| {
            added.push((self.index_of(hash, image)?, corner));
            Ok(())
        })?;
        Ok(added)
    }

    /// The images, in the order of their first use.
    pub fn into_images(self) -> Vec<RgbaImage> {
        self.images
    }

    fn index_of(&mut self, hash: u64, image: RgbaImage) -> Result<usize> {
        let alike = self.by_hash.entry(hash).or_default();
        let is_same = |other: &RgbaImage| other.width() == image.width() && other.as_raw() == image.as_raw();
        if let Some(&index) = alike.iter().find(|&&index| is_same(&self.images[index])) {
            return Ok(index);
        }
        self.pixels += u64::from(image.width()) * u64::from(image.height());
        if let Some((plan, container)) = self.limits {
            let fits_page = match container {
                Container::Sheet { packing, one_page } => {
                    packing.check_capacity(&[image.dimensions().into()], one_page)
                }
                Container::Stream { .. } => Ok(()),
            };
            fits_page
                .and(check_sheet_pixels(self.pixels))
                .and(check_pixel_memory(MemoryBudget { stored_bytes: self.pixels * 4, ..self.budget }.min_bytes()))
                .map_err(|error| plan.add_advice(error, container))?;
        }
        alike.push(self.images.len());
        self.images.push(image);
        Ok(self.images.len() - 1)
    }
}

impl Flipbook {
    /// The whole frame at `index`, counted from 0, of one of its animations.
    pub fn frame(&self, animation: &Animation, index: usize) -> RgbaImage {
        let (cel, [width, height]) = (&animation.cels[index], animation.size);
        let mut frame = RgbaImage::new(width, height);
        imageops::replace(&mut frame, &self.images[cel.image_index], cel.corner[0].into(), cel.corner[1].into());
        frame
    }
}

fn rows(image: &RgbaImage) -> std::slice::ChunksExact<'_, [u8; 4]> {
    image.as_raw().as_chunks().0.chunks_exact(image.width().max(1) as usize)
}

/// `None` for a blank frame. With straight alpha, colour under zero alpha is dropped, so that frames which look alike
/// are alike. Premultiplied, it is additive light.
fn trim(image: &RgbaImage, premultiplied: bool) -> Option<(RgbaImage, [u32; 2])> {
    let visible_bits = if premultiplied { u32::MAX } else { 0xff00_0000 };
    let shows = |pixel: &[u8; 4]| u32::from_le_bytes(*pixel) & visible_bits != 0;
    let (mut left, mut right, mut top, mut bottom) = (usize::MAX, 0, usize::MAX, 0);
    for (y, row) in rows(image).enumerate() {
        // Most rows of most frames are blank, which is quicker to find with no early exit.
        if row.iter().fold(0, |bits, pixel| bits | u32::from_le_bytes(*pixel)) & visible_bits == 0 {
            continue;
        }
        let first = row[..left.min(row.len())].iter().position(shows).unwrap_or(left);
        right += row[right..].iter().rposition(shows).map_or(0, |last| last + 1);
        (left, top, bottom) = (left.min(first), top.min(y), y + 1);
    }
    if bottom == 0 {
        return None;
    }
    let mut kept = RgbaImage::new((right - left) as u32, (bottom - top) as u32);
    let kept_rows = kept.as_chunks_mut().0.chunks_exact_mut(right - left);
    for (kept_row, row) in kept_rows.zip(rows(image).skip(top)) {
        for (kept, pixel) in kept_row.iter_mut().zip(&row[left..right]) {
            *kept = if shows(pixel) { *pixel } else { [0; 4] };
        }
    }
    Some((kept, [left as u32, top as u32]))
}
