//! The images that imported files name or hold.

use std::io::{BufRead, Cursor, Read, Seek};
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, general_purpose};
use image::{ImageFormat, ImageReader, RgbaImage};

use crate::base::error::{Error, Result};
use crate::base::limits::{IMAGE_SIDE, TEXT_BYTES};
use crate::base::texture::Texture;
use crate::raster::{decode_image, read_image_size};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    general_purpose::PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent).with_decode_allow_trailing_bits(true),
);

/// Whether `file` starts as an image does.
pub fn is_image(file: &Path) -> bool {
    file.is_file()
        && ImageReader::open(file).and_then(ImageReader::with_guessed_format).is_ok_and(|read| read.format().is_some())
}

/// Height as a share of the width, or 1 if the image cannot be read.
pub fn aspect(texture: &Texture) -> f32 {
    read_image_size(texture).map_or(1.0, |[width, height]| (height as f32 / width.max(1) as f32).min(1000.0))
}

/// An image that a save writes as `stem.png`.
pub fn embed(stem: &str, image: &RgbaImage) -> Result<Texture> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(Error::new)?;
    Ok(Texture::embedded(format!("{stem}.png"), bytes.into_inner()))
}

/// Particle Designer's embedded image: base64, perhaps of gzip or zlib, of any image. It becomes a PNG, which games load.
/// The outer error is a limit, and the inner one says how the data is damaged.
pub fn unpack(stem: &str, base64: &str) -> Result<Result<Texture>> {
    let packed = match BASE64.decode(base64.split_ascii_whitespace().collect::<String>()) {
        Ok(packed) => packed,
        Err(error) => return Ok(Err(Error::new(error).within("it is not base64"))),
    };
    let stream: Box<dyn Read> = match packed[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        [0x78, ..] => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        _ => Box::new(&packed[..]),
    };
    let mut bytes = Vec::new();
    if let Err(error) = stream.take(TEXT_BYTES.max + 1).read_to_end(&mut bytes) {
        return Ok(Err(Error::new(error).within("it does not inflate")));
    }
    TEXT_BYTES.check(bytes.len() as u64).map_err(|error| error.within("the embedded image's inflated size"))?;
    if let Ok((width, height)) = header_size(ImageReader::new(Cursor::new(&bytes))) {
        IMAGE_SIDE.check(width.max(height).into()).map_err(|error| error.within("the embedded image"))?;
    }
    let is_png = image::guess_format(&bytes).is_ok_and(|format| format == ImageFormat::Png);
    let texture = Texture::embedded(format!("{stem}.png"), bytes);
    Ok(decode_image(&texture).and_then(|image| if is_png { Ok(texture) } else { embed(stem, &image) }))
}

fn header_size(reader: ImageReader<impl BufRead + Seek>) -> Result<(u32, u32)> {
    let reader = reader.with_guessed_format().map_err(Error::new)?;
    reader.into_dimensions().map_err(|error| Error::new(error).within("it cannot be read as an image"))
}
