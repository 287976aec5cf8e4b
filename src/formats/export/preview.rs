//! The pixels that an export's files hold, kept for showing before anything is written.

use glam::Vec2;
use image::RgbaImage;

use crate::bake::Place;
use crate::raster::PixelEncoding;

/// Larger exports are previewed at a lower resolution.
const MAX_PREVIEW_PIXELS: f64 = 40e6;

/// An export's first animation. For a sheet that is all its frames, whichever label is playing.
#[derive(Clone, Debug)]
pub struct FramePreview {
    /// A sheet's pages, or else a whole image for each frame.
    pub images: Vec<PreviewImage>,
    /// Whether the images are pages.
    pub is_sheet: bool,
    /// At least one, in order.
    pub frames: Vec<PreviewFrame>,
    /// The frames' width and height before trimming.
    pub frame_size: [u32; 2],
    /// Where the effect's origin is in a frame.
    pub pivot: Vec2,
    /// Frames a second.
    pub frame_rate: f64,
    /// How the images' pixels are to be read.
    pub encoding: PixelEncoding,
}

/// One frame of a [`FramePreview`].
#[derive(Clone, Copy, Debug)]
pub struct PreviewFrame {
    /// Where it is among the images.
    pub place: Place,
    /// Where its top-left corner is in the untrimmed frame.
    pub corner: [u32; 2],
    /// How long it shows.
    pub seconds: f64,
}

/// Every `stride`-th pixel of every `stride`-th row of an image. No colour is changed by filtering.
#[derive(Clone, Debug)]
pub struct PreviewImage {
    /// The real width and height.
    pub size: [u32; 2],
    stride: u32,
    pixels: RgbaImage,
}

impl PreviewImage {
    /// The stride at which images of these sizes fit a preview together.
    pub(super) fn choose_stride(sizes: impl IntoIterator<Item = [u32; 2]>) -> u32 {
        let pixel_count: f64 = sizes.into_iter().map(|[width, height]| f64::from(width) * f64::from(height)).sum();
        ((pixel_count / MAX_PREVIEW_PIXELS).sqrt().ceil() as u32).max(1)
    }

    pub(super) fn new(size: [u32; 2], stride: u32) -> Self {
        Self { size, stride, pixels: RgbaImage::new(size[0].div_ceil(stride), size[1].div_ceil(stride)) }
    }

    pub(super) fn from_image(image: &RgbaImage, stride: u32) -> Self {
        let mut preview = Self::new(image.dimensions().into(), stride);
        preview.copy_band(0, image);
        preview
    }

    /// `band` is the image's rows from `top` on.
    pub(super) fn copy_band(&mut self, top: u32, band: &RgbaImage) {
        for y in top.div_ceil(self.stride)..(top + band.height()).div_ceil(self.stride) {
            for x in 0..self.pixels.width() {
                self.pixels[(x, y)] = band[(x * self.stride, y * self.stride - top)];
            }
        }
    }

    /// The nearest kept pixel to one of the real image.
    pub fn get_pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(x / self.stride, y / self.stride)].0
    }
}
