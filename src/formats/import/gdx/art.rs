//! A libGDX emitter's images, as one texture.

use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::sections::Emitter;
use crate::base::error::{Result, bail};
use crate::base::limits::IMAGE_SIDE;
use crate::base::texture::Texture;
use crate::formats::import::input::base_name;
use crate::formats::import::numbered::without_extension;
use crate::formats::import::{Input, images};
use crate::particles::{Particles, Sheet, SheetPlay};
use crate::raster::{decode_image, read_image_size};

/// Sets the texture, the aspect and perhaps a sheet. `note` is told what differs.
pub fn dress(input: &Input, emitter: &Emitter, particles: &mut Particles, note: &dyn Fn(&str)) -> Result<()> {
    let options = emitter.section("Options")?;
    let play = match options.text("spriteMode").as_deref() {
        None | Some("single") => None,
        Some("random") => Some(SheetPlay::Random),
        Some("animated") => Some(SheetPlay::OverLife),
        Some(other) => bail!("`spriteMode` is \"{other:.40}\", which is not single, random or animated"),
    };
    let names = emitter.images.iter().take(if play.is_some() { usize::MAX } else { 1 }).map(|path| base_name(path));
    // An atlas knows its pictures without their extension.
    let find = |name: &str| input.image(&[name.to_owned(), format!("{}.png", without_extension(name))]);
    let textures: Vec<_> = names.clone().map(find).collect();
    let Some(first) = textures.first() else {
        note("it names no image, so a built-in glow stands in for the one that the game supplies");
        return Ok(());
    };
    let sizes = match textures.iter().map(read_image_size).collect::<Result<Vec<_>>>() {
        Ok(sizes) => sizes,
        Err(_) => {
            if textures.len() > 1 {
                let names = names.collect::<Vec<_>>().join(", ");
                note(&format!("its images cannot all be read, so import it again once they can: {names}"));
            }
            particles.texture = textures.iter().find(|one| read_image_size(one).is_err()).unwrap_or(first).clone();
            return Ok(());
        }
    };
    (particles.texture, particles.aspect) = (first.clone(), images::aspect(first));
    let is_premultiplied = options.flag("premultipliedAlpha")?;
    if textures.len() == 1 && !is_premultiplied {
        return Ok(());
    }
    if play == Some(SheetPlay::OverLife) && sizes.iter().any(|size| size[0] != sizes[0][0]) {
        note("its frames differ in width, and are all shown at the same one");
    }
    let (mut sheet, [columns, rows]) = join(&textures, &sizes, particles.height.is_some())?;
    particles.aspect = (sheet.height() / rows) as f32 / (sheet.width() / columns) as f32;
    if is_premultiplied && unpremultiply(&mut sheet) && !options.flag("additive")? {
        note("its image is not premultiplied as it claims, so it covers more of what is under it than in libGDX");
    }
    let frames = Some(textures.len() as u32).filter(|&count| count < columns * rows);
    particles.sheet =
        play.filter(|_| textures.len() > 1).map(|play| Sheet { columns, rows, frames, play, ..Sheet::default() });
    let stem = without_extension(base_name(emitter.images[0]));
    particles.texture =
        images::embed(&format!("{stem}-{}", if textures.len() > 1 { "sheet" } else { "straight" }), &sheet)?;
    Ok(())
}

/// A grid of the images at one width, each centred in its cell or stretched to fill it; and its columns and rows.
fn join(textures: &[Texture], sizes: &[[u32; 2]], stretched: bool) -> Result<(RgbaImage, [u32; 2])> {
    let width = sizes.iter().map(|size| size[0]).fold(1, u32::max);
    let scaled = |size: &[u32; 2]| (size[1] * width).div_ceil(size[0].max(1));
    let height = sizes.iter().map(scaled).fold(1, u32::max);
    // A square grid, unless cells of this size need more or fewer columns to fit.
    let [max_columns, max_rows] = [width, height].map(|side| (IMAGE_SIDE.max as u32 / side).max(1));
    let min_columns = (textures.len() as u32).div_ceil(max_rows);
    let columns = ((textures.len() as f32).sqrt().ceil() as u32).min(max_columns).max(min_columns);
    let rows = (textures.len() as u32).div_ceil(columns);
    let side = (u64::from(columns) * u64::from(width)).max(u64::from(rows) * u64::from(height));
    IMAGE_SIDE.check(side).map_err(|error| error.within("its images, joined into one sheet"))?;
    let mut sheet = RgbaImage::new(columns * width, rows * height);
    for ((texture, size), index) in textures.iter().zip(sizes).zip(0..) {
        let own_height = if stretched { height } else { scaled(size) };
        let image = imageops::resize(&decode_image(texture)?, width, own_height, FilterType::Triangle);
        let (x, y) = (index % columns * width, index / columns * height + (height - own_height) / 2);
        imageops::replace(&mut sheet, &image, x.into(), y.into());
    }
    Ok((sheet, [columns, rows]))
}

/// Takes premultiplied pixels to straight alpha. Says whether any was brighter than its alpha, which is then raised.
pub fn unpremultiply(image: &mut RgbaImage) -> bool {
    let mut raised = false;
    for image::Rgba(pixel) in image.pixels_mut() {
        let alpha = pixel.iter().copied().fold(0, u8::max);
        raised |= alpha - pixel[3] > 8;
        *pixel = pixel.map(|level| (u32::from(level) * 255 / u32::from(alpha.max(1))) as u8);
        pixel[3] = alpha;
    }
    raised
}
