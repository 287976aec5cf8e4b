//! A plain sheet of equal cells, as a clip.

use glam::Vec2;

use crate::base::texture::Texture;
use crate::clip::{Clip, Frame, Region};
use crate::raster::Bitmap;

const MOST_GUESSED: u32 = 64;
const SMALLEST_GUESSED_CELL: u32 = 8;
/// A pixel with less alpha than this counts as empty.
const FAINT: u8 = 8;

/// How a sheet is divided. Cells are read left to right, and then down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetGrid {
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
}

impl SheetGrid {
    /// The finest even grid whose lines all run through empty pixels and whose strips are not empty. Failing that, a
    /// strip of squares if the sheet is shaped like one.
    pub fn guess(sheet: &Bitmap) -> Self {
        let [width, height] = sheet.size;
        let (mut used_columns, mut used_rows) = (vec![false; width as usize], vec![false; height as usize]);
        for (index, _) in sheet.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] >= FAINT) {
            (used_columns[index % width as usize], used_rows[index / width as usize]) = (true, true);
        }
        let finest = |used: &[bool]| {
            let fits = |&count: &u32| {
                let cell = used.len() / count as usize;
                let cuts_nothing = || (1..count as usize).all(|line| !used[line * cell] || !used[line * cell - 1]);
                used.len().is_multiple_of(count as usize)
                    && cuts_nothing()
                    && used.chunks(cell).all(|strip| strip.contains(&true))
            };
            (1..=MOST_GUESSED.min(used.len() as u32 / SMALLEST_GUESSED_CELL)).rfind(fits).unwrap_or(1)
        };
        match (finest(&used_columns), finest(&used_rows)) {
            (1, 1) if width.is_multiple_of(height) => Self { columns: width / height, rows: 1 },
            (columns, rows) => Self { columns, rows },
        }
    }

    /// The size of one cell in a sheet of `size`. Pixels that are left over are not used.
    pub fn cell(&self, size: [u32; 2]) -> [u32; 2] {
        [size[0] / self.columns.max(1), size[1] / self.rows.max(1)]
    }

    /// A clip of the cells, centred on its pivot. Empty cells at the end are left out.
    pub fn cut(&self, texture: &Texture, sheet: &Bitmap) -> Clip {
        let [width, height] = self.cell(sheet.size);
        let corners =
            (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (column * width, row * height)));
        let mut regions: Vec<_> = corners.map(|(x, y)| Region { x, y, width, height, rotated: false }).collect();
        let is_used = |region: &Region| {
            let mut rows = sheet.pixels.chunks(sheet.size[0] as usize).skip(region.y as usize).take(height as usize);
            rows.any(|row| row[region.x as usize..][..width as usize].iter().any(|pixel| pixel[3] > 0))
        };
        regions.truncate(regions.iter().rposition(is_used).map_or(1, |last| last + 1));
        let frames = regions.into_iter().map(|region| Frame { region: Some(region), ..Frame::default() });
        Clip {
            texture: texture.clone(),
            pivot: Vec2::new((width / 2) as f32, (height / 2) as f32),
            frames: frames.collect(),
            ..Clip::default()
        }
    }
}
