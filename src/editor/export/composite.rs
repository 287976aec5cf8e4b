//! Turns an export's pixels into images for the dialog.

use eframe::egui::{Color32, ColorImage};

use crate::Blend;
use crate::formats::export::{FramePreview, PreviewFrame, PreviewImage};
use crate::raster::PixelEncoding;

/// Pages and frames are shown with at most this many pixels a side.
const MAX_SIDE: u32 = 1024;

/// The trimmed frame as a game draws it over `background`, with the blend mode that the export records.
pub fn composite_frame(preview: &FramePreview, frame: &PreviewFrame, background: Color32) -> ColorImage {
    let (place, image) = (frame.place, &preview.images[frame.place.page]);
    let ([left, top], height) = (place.corner, place.size[1]);
    sample_image(place.size, |x, y| {
        let pixel = if place.rotated {
            image.get_pixel(left + height - 1 - y, top + x)
        } else {
            image.get_pixel(left + x, top + y)
        };
        let source = to_premultiplied(pixel, &preview.encoding);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let [color, alpha, under] = [source[channel], source.a(), background[channel]].map(u32::from);
            let scaled = match preview.encoding.blend {
                Blend::Add => (color + under) * 255,
                Blend::Multiply => under * (color + 255 - alpha),
                Blend::Screen => color * 255 + under * (255 - color),
                Blend::Normal | Blend::Custom(_) => color * 255 + under * (255 - alpha),
            };
            ((scaled + 127) / 255).min(255) as u8
        });
        Color32::from_rgb(red, green, blue)
    })
}

/// A page with its transparency.
pub fn shrink_page(page: &PreviewImage, encoding: &PixelEncoding) -> ColorImage {
    sample_image(page.size, |x, y| to_premultiplied(page.get_pixel(x, y), encoding))
}

fn to_premultiplied(mut pixel: [u8; 4], encoding: &PixelEncoding) -> Color32 {
    if !encoding.premultiplied {
        crate::raster::premultiply(std::slice::from_mut(&mut pixel));
    }
    Color32::from_rgba_premultiplied(pixel[0], pixel[1], pixel[2], pixel[3])
}

fn sample_image([width, height]: [u32; 2], get_color: impl Fn(u32, u32) -> Color32) -> ColorImage {
    let stride = width.max(height).div_ceil(MAX_SIDE);
    let coordinates = |side: u32| (0..side).step_by(stride as usize);
    let pixels =
        coordinates(height).flat_map(|y| coordinates(width).map(move |x| (x, y))).map(|(x, y)| get_color(x, y));
    ColorImage::new([width, height].map(|side| side.div_ceil(stride) as usize), pixels.collect())
}
