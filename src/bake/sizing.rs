//! Decides from the frames' extents whether a bake fits the limits, and finds settings with which it would.

use std::collections::HashSet;

use super::extent::{FrameExtent, crop_view, round_down, unite};
use super::{MemoryBudget, Options, Packing};
use crate::base::error::{Error, Result};
use crate::base::limits::{IMAGE_SIDE, SHEET_MEGAPIXELS, check_pixel_memory, check_sheet_pixels};

/// A sheet's frame exists as drawn and as trimmed.
const SHEET_BYTES_PER_PIXEL: u64 = 8;
/// The smallest scale that the command line accepts.
const MIN_SCALE: f32 = 0.001;
/// Suggested settings fit with frames this much larger, as the packer may lay out slightly smaller frames less well.
const SAFETY_FACTOR: f32 = 1.02;

/// What the frames of a bake are written as.
#[derive(Clone, Copy, Debug)]
pub enum Container<'a> {
    /// Trimmed and packed on pages.
    Sheet {
        /// How they are laid out.
        packing: &'a Packing,
        /// The format has only one page.
        one_page: bool,
    },
    /// Whole, and one at a time.
    Stream {
        /// What drawing and encoding a frame takes.
        bytes_per_pixel: u64,
    },
}

/// How the size of a trimmed frame is estimated.
#[derive(Clone, Copy, PartialEq)]
enum Estimate {
    /// A bake that fails on this is refused without being drawn.
    Low,
    /// A bake that passes on this is sure to fit.
    High,
}

/// The extents of all the frames of an export.
#[derive(Clone, Debug)]
pub struct SizePlan {
    /// For each animation, whose frames share a canvas.
    pub(super) animations: Vec<Vec<FrameExtent>>,
    pub(super) options: Options,
    pub(super) texture_bytes: u64,
    /// The frames are trimmed and kept in memory, also for a stream.
    pub(super) stores_frames: bool,
}

impl SizePlan {
    /// Fails, with settings that would work, if the frames cannot fit `container`.
    pub fn check(&self, container: Container) -> Result<MemoryBudget> {
        let low = self
            .evaluate(&self.options, container, Estimate::Low)
            .map_err(|error| self.add_advice(error, container))?;
        let high = self.measure(&self.options, container, Estimate::High).map_or(low, |(budget, _)| budget);
        Ok(MemoryBudget { stored_bytes: high.stored_bytes.min(SHEET_MEGAPIXELS.max * 4_000_000), ..high })
    }

    /// Appends the page size and the scale with which the frames would fit to the cause of `error`.
    pub fn add_advice(&self, error: Error, container: Container) -> Error {
        let ways: Vec<_> = self.suggest_page(container).into_iter().chain(self.suggest_scale(container)).collect();
        match &ways[..] {
            [] => error,
            _ => Error { cause: format!("{}; it would fit {}", error.cause, ways.join(", or ")), ..error },
        }
    }

    fn suggest_page(&self, container: Container) -> Option<String> {
        let Container::Sheet { packing, one_page } = container else { return None };
        let larger = packing.get_max_side(one_page).checked_ilog2()? + 1..=IMAGE_SIDE.max.ilog2();
        let side = larger.map(|power| 1 << power).find(|&side| {
            let packing = &Packing { largest_page: Some(side), ..*packing };
            self.evaluate(&self.options, Container::Sheet { packing, one_page }, Estimate::High).is_ok()
        })?;
        Some(format!("with --largest-page {side}"))
    }

    fn suggest_scale(&self, container: Container) -> Option<String> {
        let rescale = |scale: f32| {
            let resize = |side: u32| ((side as f32 * (scale / self.options.scale)).ceil() as u32).max(1);
            Options { scale, size: self.options.size.map(|size| size.map(resize)), ..self.options }
        };
        let next_lower = |scale: &f32| Some(round_down(scale * 0.99)).filter(|&scale| scale >= MIN_SCALE);
        let scales: Vec<_> = std::iter::successors(next_lower(&self.options.scale), next_lower).collect();
        let is_too_large =
            |scale: &f32| self.evaluate(&rescale(scale * SAFETY_FACTOR), container, Estimate::High).is_err();
        let Options { scale, size, .. } = rescale(*scales.get(scales.partition_point(is_too_large))?);
        Some(size.map_or_else(
            || format!("with --scale {scale}"),
            |[width, height]| format!("with --scale {scale} --size {width}x{height}"),
        ))
    }

    fn evaluate(&self, options: &Options, container: Container, estimate: Estimate) -> Result<MemoryBudget> {
        let (budget, sizes) = self.measure(options, container, estimate)?;
        if let Container::Sheet { packing, one_page } = container {
            packing.check_capacity(&sizes, one_page)?;
        }
        check_sheet_pixels(budget.stored_bytes / 4)?;
        check_pixel_memory(budget.min_bytes())?;
        if let (Container::Sheet { packing, one_page: true }, Estimate::High) = (container, estimate) {
            packing.lay_out(&sizes, true)?;
        }
        Ok(budget)
    }

    /// The memory that is needed, and for a sheet the size of each distinct frame.
    fn measure(
        &self,
        options: &Options,
        container: Container,
        estimate: Estimate,
    ) -> Result<(MemoryBudget, Vec<[u32; 2]>)> {
        let count_pixels = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
        let (mut frame_bytes, mut sizes, mut seen) = (0, Vec::new(), HashSet::new());
        for frames in &self.animations {
            let view = options.create_view(unite(frames.iter().filter_map(|frame| frame.outer)))?;
            let get_size =
                |bounds| if options.background.is_some() { view.size } else { crop_view(&view, bounds).0.size };
            for frame in frames {
                let buffer_bytes = match container {
                    Container::Stream { bytes_per_pixel } => count_pixels(view.size) * bytes_per_pixel,
                    Container::Sheet { .. } => count_pixels(get_size(frame.outer)) * SHEET_BYTES_PER_PIXEL,
                };
                frame_bytes = frame_bytes.max(buffer_bytes + frame.list_bytes);
                let (hash, bounds) = match estimate {
                    Estimate::Low if options.background.is_none() => (frame.appearance_hash, frame.inner),
                    _ => (frame.content_hash, frame.outer),
                };
                let is_stored = self.stores_frames || matches!(container, Container::Sheet { .. });
                if is_stored && seen.insert((hash, get_size(bounds))) {
                    sizes.push(get_size(bounds));
                }
            }
        }
        let stored_bytes = sizes.iter().map(|&size| count_pixels(size) * 4).sum();
        Ok((MemoryBudget { texture_bytes: self.texture_bytes, stored_bytes, frame_bytes }, sizes))
    }
}
