//! Paints trimmed frames onto the pages of a sheet.

use std::ops::Range;

use image::RgbaImage;
use rayon::prelude::*;

use super::{Packing, Place};
use crate::base::error::Result;

/// Packed frames.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The images.
    pub pages: Vec<RgbaImage>,
    /// Where each frame is.
    pub places: Vec<Place>,
}

/// Packs `images` as tightly as it can, none of them rotated, and paints whole pages.
pub fn pack(images: &[RgbaImage], packing: &Packing, one_page: bool) -> Result<Sheet> {
    let sizes: Vec<_> = images.iter().map(|image| image.dimensions().into()).collect();
    let layout = packing.lay_out(&sizes, one_page)?;
    let painters = PagePainter::create_all(images, &layout.places, &layout.page_sizes, packing);
    let pages = painters.par_iter().map(|painter| painter.paint_rows(0..painter.size[1])).collect();
    Ok(Sheet { pages, places: layout.places })
}

/// Paints any rows of one page, so that a page can be encoded without ever being whole in memory.
pub(crate) struct PagePainter<'a> {
    pub size: [u32; 2],
    frames: Vec<(&'a RgbaImage, Place)>,
    packing: &'a Packing,
}

impl<'a> PagePainter<'a> {
    pub fn create_all(
        images: &'a [RgbaImage],
        places: &[Place],
        page_sizes: &[[u32; 2]],
        packing: &'a Packing,
    ) -> Vec<Self> {
        let mut painters: Vec<_> = page_sizes.iter().map(|&size| Self { size, frames: Vec::new(), packing }).collect();
        images.iter().zip(places).for_each(|(image, &place)| painters[place.page].frames.push((image, place)));
        painters
    }

    pub fn paint_rows(&self, rows: Range<u32>) -> RgbaImage {
        let mut band = RgbaImage::new(self.size[0], rows.end - rows.start);
        let (pixels, extrude) = (band.as_chunks_mut().0, self.packing.extrude);
        for &(image, Place { corner: [left, top], size: [width, height], .. }) in &self.frames {
            for y in (top - extrude).max(rows.start)..(top + height + extrude).min(rows.end) {
                let start = (y - rows.start) as usize * self.size[0] as usize + (left - extrude) as usize;
                let (before, rest) = pixels[start..][..(width + 2 * extrude) as usize].split_at_mut(extrude as usize);
                let (row, after) = rest.split_at_mut(width as usize);
                copy_row(image, y.saturating_sub(top).min(height - 1), row, !self.packing.premultiplied);
                before.fill(row[0]);
                after.fill(row[row.len() - 1]);
            }
        }
        band
    }
}

/// With `bleeds`, a transparent pixel takes the colour of its most opaque neighbour. An engine that filters before it
/// multiplies by alpha would otherwise mix black into every edge.
fn copy_row(image: &RgbaImage, y: u32, target: &mut [[u8; 4]], bleeds: bool) {
    let width = target.len();
    let get_row = |y: u32| &image.as_raw().as_chunks::<4>().0[y.min(image.height() - 1) as usize * width..][..width];
    let (above, row, below) = (get_row(y.saturating_sub(1)), get_row(y), get_row(y + 1));
    target.copy_from_slice(row);
    // Alpha is the high byte, so the greatest word is the most opaque pixel.
    let column = |x: usize| [above[x], row[x], below[x]].map(u32::from_le_bytes).into_iter().fold(0, u32::max);
    for (x, pixel) in target.iter_mut().enumerate().filter(|(_, pixel)| bleeds && pixel[3] == 0) {
        let neighbor = column(x.saturating_sub(1)).max(column(x)).max(column((x + 1).min(width - 1)));
        *pixel = (neighbor & 0x00ff_ffff).to_le_bytes();
    }
}
