//! Finds where each picture goes on the pages of a sheet.

use binpack2d::Dimension;
use binpack2d::maxrects::{Heuristic, MaxRectsBin};
use rayon::prelude::*;

use crate::base::error::{Error, Result, bail};
use crate::base::limits::IMAGE_SIDE;

/// The packer's time grows with the square of its load, so more pictures than this are first joined into rows.
const MOST_BLOCKS: usize = 300;
/// The page widths that are tried, as shares of the side of a square of the pictures' area.
const WIDTHS: [f64; 8] = [1.0, 1.05, 1.1, 1.2, 1.3, 1.45, 0.9, 0.8];
const MOST_BORDER: u32 = 64;
/// Every GPU takes a texture of this side.
const DEFAULT_PAGE_SIDE: u32 = 2048;

/// How pictures are laid out.
#[derive(Clone, Debug, PartialEq)]
pub struct Packing {
    /// The longest side of a page. Left out, it is 2048, or as large as needed in a format that has one page.
    pub largest_page: Option<u32>,
    /// Makes each side of a page a power of two.
    pub power_of_two: bool,
    /// Transparent pixels between neighbours, beyond their extruded edges.
    pub padding: u32,
    /// How far each picture's edge is repeated outward, so that filtering finds no neighbour there.
    pub extrude: u32,
    /// The images have premultiplied alpha.
    pub premultiplied: bool,
}

impl Default for Packing {
    fn default() -> Self {
        Self { largest_page: None, power_of_two: false, padding: 2, extrude: 1, premultiplied: false }
    }
}

/// Where a picture is in a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The index of its page.
    pub page: usize,
    /// Its top-left corner.
    pub corner: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    /// It lies a quarter turn clockwise in the page, as only a frame of a source sheet can.
    pub rotated: bool,
}

pub struct Layout {
    pub page_sizes: Vec<[u32; 2]>,
    pub places: Vec<Place>,
}

/// Pictures side by side, with their borders, that are placed as one.
struct Block {
    size: [u32; 2],
    /// Each picture's index, and its distance from the block's left edge.
    members: Vec<(usize, u32)>,
}

/// A page's size, and where each block is on it if it is.
type Filled = ([u32; 2], Vec<Option<[u32; 2]>>);

impl Packing {
    /// Fails if an image is larger than a page, or if `one_page` is too few.
    pub(crate) fn lay_out(&self, sizes: &[[u32; 2]], one_page: bool) -> Result<Layout> {
        self.check_capacity(sizes, one_page)?;
        let max_side = self.get_max_side(one_page);
        let first_side = if self.largest_page.is_some() { max_side } else { DEFAULT_PAGE_SIDE };
        let mut sides =
            std::iter::successors(Some(first_side), |side| Some(side * 2)).take_while(|&side| side <= max_side);
        let layout = sides.find_map(|side| Self { largest_page: Some(side), ..*self }.try_lay_out(sizes, one_page));
        layout.ok_or_else(|| describe_overfull_page(sizes, max_side))
    }

    /// As [`lay_out`](Self::lay_out) fails, but judging by sides and area alone.
    pub(super) fn check_capacity(&self, sizes: &[[u32; 2]], one_page: bool) -> Result<()> {
        IMAGE_SIDE.check(self.largest_page.unwrap_or(0).into()).map_err(|error| error.within("the largest page"))?;
        if self.largest_page == Some(0) || self.padding.max(self.extrude) > MOST_BORDER {
            bail!("a page must be at least 1 px, and padding and extrusion at most {MOST_BORDER} px");
        }
        let side = self.get_max_side(one_page);
        if let Some([width, height]) = sizes.iter().filter(|size| !self.fits_page(size, side)).max() {
            bail!("a frame of at least {width}x{height} and its border do not fit a page of {side}x{side}");
        }
        let area: u64 = sizes.iter().map(|size| u64::from(size[0]) * u64::from(size[1])).sum();
        if one_page && area > u64::from(side).pow(2) { Err(describe_overfull_page(sizes, side)) } else { Ok(()) }
    }

    /// The longest side that a page may have.
    pub(crate) fn get_max_side(&self, one_page: bool) -> u32 {
        let side = self.largest_page.unwrap_or(if one_page { IMAGE_SIDE.max as u32 } else { DEFAULT_PAGE_SIDE });
        if self.power_of_two { 1 << side.max(1).ilog2() } else { side }
    }

    fn side(&self) -> u32 {
        self.get_max_side(false)
    }

    fn fits_page(&self, size: &[u32; 2], side: u32) -> bool {
        size[0].max(size[1]) + 2 * self.extrude <= side
    }

    fn try_lay_out(&self, sizes: &[[u32; 2]], one_page: bool) -> Option<Layout> {
        if !sizes.iter().all(|size| self.fits_page(size, self.side())) {
            return None;
        }
        let mut blocks = self.blocks(sizes);
        let mut layout = Layout { page_sizes: Vec::new(), places: vec![Place::default(); sizes.len()] };
        while !blocks.is_empty() {
            let (page_size, corners) = match self.fit_all(&blocks) {
                Some(filled) => filled,
                None if one_page => return None,
                None => self.fill(&blocks, self.side(), Heuristic::BestShortSideFit),
            };
            let mut corners = corners.into_iter();
            blocks.retain(|block| {
                let Some([x, y]) = corners.next().flatten() else { return true };
                for &(index, left) in &block.members {
                    let corner = [x + left + self.extrude, y + self.extrude];
                    layout.places[index] =
                        Place { page: layout.page_sizes.len(), corner, size: sizes[index], rotated: false };
                }
                false
            });
            layout.page_sizes.push(page_size);
        }
        Some(layout)
    }

    /// Tallest first.
    fn blocks(&self, sizes: &[[u32; 2]]) -> Vec<Block> {
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse((sizes[index][1], sizes[index][0])));
        let most_members = sizes.len().div_ceil(MOST_BLOCKS);
        let mut blocks: Vec<Block> = Vec::new();
        for index in order {
            let [width, height] = sizes[index].map(|side| side + 2 * self.extrude + self.padding);
            match blocks.last_mut() {
                Some(row) if row.members.len() < most_members && row.size[0] + width <= self.side() / 4 => {
                    row.members.push((index, row.size[0]));
                    row.size[0] += width;
                }
                _ => blocks.push(Block { size: [width, height], members: vec![(index, 0)] }),
            }
        }
        blocks
    }

    /// The smallest page that was found to hold all of `blocks`.
    fn fit_all(&self, blocks: &[Block]) -> Option<Filled> {
        let square = blocks.iter().map(|block| f64::from(block.size[0]) * f64::from(block.size[1])).sum::<f64>().sqrt();
        if square > f64::from(self.side() + self.padding) {
            return None;
        }
        let widest = blocks.iter().map(|block| block.size[0] - self.padding).max()?;
        let width = |share: f64| self.rounded(((square * share) as u32).max(widest)).min(self.side());
        let mut trials = WIDTHS.map(|share| (width(share), Heuristic::BottomLeftRule)).to_vec();
        trials.extend([Heuristic::BottomLeftRule, Heuristic::BestShortSideFit].map(|rule| (self.side(), rule)));
        trials.dedup();
        let filled = trials.into_par_iter().map(|(width, rule)| self.fill(blocks, width, rule));
        filled
            .filter(|(_, corners)| corners.iter().all(Option::is_some))
            .min_by_key(|([width, height], _)| (width * height, width.abs_diff(*height)))
    }

    fn fill(&self, blocks: &[Block], width: u32, rule: Heuristic) -> Filled {
        // The last column and row need no padding after them.
        let mut bin = MaxRectsBin::new((width + self.padding) as i32, (self.side() + self.padding) as i32);
        let mut used = [1; 2];
        let corners = blocks.iter().map(|block| {
            let placed = bin.insert(&Dimension::with_id(0, block.size[0] as i32, block.size[1] as i32, 0), rule)?;
            let corner = [placed.x() as u32, placed.y() as u32];
            used = [0, 1].map(|axis| used[axis].max(corner[axis] + block.size[axis] - self.padding));
            Some(corner)
        });
        let corners = corners.collect();
        (used.map(|side| self.rounded(side)), corners)
    }

    fn rounded(&self, side: u32) -> u32 {
        if self.power_of_two { side.next_power_of_two() } else { side }
    }
}

fn describe_overfull_page(sizes: &[[u32; 2]], side: u32) -> Error {
    Error::new(format_args!("this format has one page, and {} frames do not fit {side}x{side}", sizes.len()))
}
