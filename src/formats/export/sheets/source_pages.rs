//! Writes clips back over the sheets that they came with, which are copied byte for byte.

use std::collections::HashMap;
use std::path::Path;

use image::{ImageFormat, RgbaImage};

use super::{Page, SheetFormat, StagedSheet};
use crate::Texture;
use crate::bake::{ClipBake, Packing, Place};
use crate::base::error::{Error, Result};
use crate::clip::Region;
use crate::formats::export::names::to_egret_texture_stem;
use crate::formats::export::{Destination, Job, Parcel, PreviewImage};
use crate::formats::output::resolve_path;
use crate::raster::{decode_image, read_image_size};

/// Clips that use less of a sheet's visible pixels than this were taken out of it, and get a sheet of their own.
const MIN_USED_FRACTION: f64 = 0.25;

impl SheetFormat {
    /// `None` if the frames have to be packed: their pixels change, or the job or the format needs another layout.
    pub(super) fn stage_source_pages(
        &self,
        clips: &ClipBake,
        job: &Job,
        destination: &Destination,
        parcel: &mut Parcel,
    ) -> Result<Option<StagedSheet>> {
        let packing = &job.options.packing;
        let is_default_layout = *packing == Packing { largest_page: packing.largest_page, ..Packing::default() };
        if !self.is_imported || job.options.repack || !is_default_layout {
            return Ok(None);
        }
        let Some((regions, animations)) = clips.list_regions()? else { return Ok(None) };
        let (mut sheets, mut page_indices) = (Vec::<(&Texture, Vec<Region>)>::new(), HashMap::new());
        for (texture, region) in regions.regions.iter().flatten() {
            let index = *page_indices.entry(texture).or_insert(sheets.len());
            sheets.resize(sheets.len().max(index + 1), (texture, Vec::new()));
            sheets[index].1.push(*region);
        }
        let region_count = regions.regions.iter().flatten().count();
        let is_image_sequence = sheets.len() > 1 && region_count == sheets.len();
        let has_rotated = regions.regions.iter().flatten().any(|(_, region)| region.rotated);
        if sheets.is_empty()
            || is_image_sequence
            || (self.one_page && sheets.len() > 1)
            || (has_rotated && !self.rotates)
        {
            return Ok(None);
        }
        let sizes = sheets.iter().map(|(texture, _)| read_image_size(texture)).collect::<Result<Vec<_>>>()?;
        if sizes.as_flattened().iter().any(|&side| packing.largest_page.is_some_and(|max_side| side > max_side)) {
            return Ok(None);
        }

        let (stride, mut previews) = (PreviewImage::choose_stride(sizes.iter().copied()), Vec::new());
        let (mut pages, mut files, mut blank) = (Vec::new(), Vec::new(), None);
        for (index, (texture, used)) in sheets.iter().enumerate() {
            job.progress.go_on()?;
            let Some(bytes) = read_png_bytes(texture)? else { return Ok(None) };
            let mut image = decode_image(texture)?;
            previews.extend(destination.is_dry_run.then(|| PreviewImage::from_image(&image, stride)));
            blank = blank.or_else(|| {
                Some(Place { page: index, corner: find_transparent_pixel(&image)?, size: [1; 2], rotated: false })
            });
            if !destination.is_write_back && measure_used_fraction(&mut image, used) < MIN_USED_FRACTION {
                return Ok(None);
            }
            let page = self.name_page(parcel, index, sizes[index]);
            pages.push(Page {
                image: find_source_name(texture, &page, destination).unwrap_or(page.image.clone()),
                ..page
            });
            files.push((pages[index].image.clone(), bytes));
        }
        let get_place = |source: &Option<(Texture, Region)>| match source {
            Some((texture, region)) => Some(Place {
                page: page_indices[texture],
                corner: [region.x, region.y],
                size: [region.width, region.height],
                rotated: region.rotated,
            }),
            None => blank,
        };
        let Some(places) = regions.regions.iter().map(get_place).collect() else { return Ok(None) };
        let get_name = |source: &Option<(Texture, Region)>| {
            source
                .as_ref()
                .and_then(|(texture, region)| destination.output.sources.get_region_name(texture, *region))
                .map(String::from)
        };
        parcel.companions.extend(files);
        let region_names = regions.regions.iter().map(get_name).collect();
        Ok(Some(StagedSheet { animations, places, pages, previews, encoding: clips.encoding, region_names }))
    }
}

/// `None` unless the texture is a PNG file.
fn read_png_bytes(texture: &Texture) -> Result<Option<Vec<u8>>> {
    let bytes = match texture {
        Texture::Builtin(_) => return Ok(None),
        Texture::Embedded(image) => image.bytes.clone(),
        Texture::File(file) => std::fs::read(file).map_err(|error| Error::at(file, error))?,
    };
    Ok(image::guess_format(&bytes).is_ok_and(|format| format == ImageFormat::Png).then_some(bytes))
}

/// The name that the sheet keeps: its own when it stays in place, and `NAME_tex.png` beside Egret's `NAME_mc.json`.
fn find_source_name(texture: &Texture, page: &Page, destination: &Destination) -> Option<String> {
    let Texture::File(file) = texture else { return None };
    let name = file.file_name()?.to_str()?;
    if destination.is_write_back && resolve_path(&destination.directory.join(name)) == resolve_path(file) {
        return Some(name.into());
    }
    let follows_convention = Path::new(name).file_stem()?.to_str()?.ends_with("_tex");
    to_egret_texture_stem(&page.stem).filter(|_| follows_convention).map(|stem| stem + ".png")
}

/// A transparent pixel for blank frames, among transparent neighbours so that filtering finds no colour.
fn find_transparent_pixel(image: &RgbaImage) -> Option<[u32; 2]> {
    let is_transparent = |x: u32, y: u32| image.get_pixel_checked(x, y).is_none_or(|pixel| pixel[3] == 0);
    let around = |center: u32| center.saturating_sub(1)..=center + 1;
    let mut pixels = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] == 0);
    pixels.find(|&(x, y, _)| around(y).all(|y| around(x).all(|x| is_transparent(x, y)))).map(|(x, y, _)| [x, y])
}

/// The fraction of the visible pixels of `image` that lie in `regions`. It erases those regions.
fn measure_used_fraction(image: &mut RgbaImage, regions: &[Region]) -> f64 {
    let count_visible = |image: &RgbaImage| image.pixels().filter(|pixel| pixel[3] != 0).count() as f64;
    let (total, stride) = (count_visible(image), image.width() as usize);
    for region in regions {
        let [width, height] = region.footprint().map(|side| side as usize);
        let rows = image.as_chunks_mut::<4>().0.chunks_exact_mut(stride).skip(region.y as usize).take(height);
        rows.for_each(|row| row[region.x as usize..][..width].fill([0; 4]));
    }
    1.0 - count_visible(image) / total.max(1.0)
}
