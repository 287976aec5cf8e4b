//! Decodes image files, within the limit on pixel memory.

use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::base::builtin::Builtin;
use crate::base::error::{Error, Result, bail, nearest_name};
use crate::base::limits::{IMAGE_SIDE, check_pixel_memory};
use crate::base::texture::Texture;

/// A texture as an image with straight alpha. Files are recognised by their content.
pub fn decode_image(texture: &Texture) -> Result<RgbaImage> {
    if let Texture::Builtin(builtin) = texture {
        let [width, height] = builtin.size();
        return RgbaImage::from_raw(width, height, builtin.pixels())
            .ok_or_else(|| Error::new("a built-in texture has the wrong size"));
    }
    with_decoder(texture, |decoder, is_png| {
        if is_png && decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count() {
            return decode_in_place(decoder);
        }
        // These decoders hold their own copy of the pixels.
        let (width, height) = decoder.dimensions();
        check_pixel_memory(decoder.total_bytes() * 2 + u64::from(width) * u64::from(height) * 4)?;
        Ok(DynamicImage::from_decoder(decoder).map_err(describe_unreadable)?.into_rgba8())
    })
}

/// A texture's width and height, from its header.
pub fn read_image_size(texture: &Texture) -> Result<[u32; 2]> {
    match texture {
        Texture::Builtin(builtin) => Ok(builtin.size()),
        _ => with_decoder(texture, |decoder, _| Ok(decoder.dimensions().into())),
    }
}

/// Calls `read` with a decoder for an image of a valid size, and with whether it is a PNG.
fn with_decoder<T>(texture: &Texture, read: impl FnOnce(Box<dyn ImageDecoder + '_>, bool) -> Result<T>) -> Result<T> {
    match texture {
        Texture::Builtin(_) => bail!("a built-in texture has no file"),
        Texture::Embedded(image) => {
            read_stream(Cursor::new(&image.bytes), read).map_err(|error| error.in_file(Path::new(&image.name)))
        }
        Texture::File(file) => {
            open_file(file).and_then(|stream| read_stream(stream, read)).map_err(|error| error.in_file(file))
        }
    }
}

fn open_file(file: &Path) -> Result<impl BufRead + Seek> {
    // Opening a pipe or a device could block for ever.
    if file.is_file() {
        return std::fs::File::open(file).map(BufReader::new).map_err(Error::new);
    }
    let bare_name = file.file_name().filter(|_| file.extension().is_none()).map(|name| name.to_string_lossy());
    match bare_name.and_then(|name| nearest_name(&name, Builtin::ALL.iter().map(|builtin| builtin.name()))) {
        Some(builtin) => bail!("the image is missing; the nearest built-in texture is {builtin:?}"),
        None => bail!("the image is missing"),
    }
}

fn read_stream<T>(
    stream: impl BufRead + Seek,
    read: impl FnOnce(Box<dyn ImageDecoder + '_>, bool) -> Result<T>,
) -> Result<T> {
    let mut reader = ImageReader::new(stream).with_guessed_format().map_err(describe_unreadable)?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(IMAGE_SIDE.max * IMAGE_SIDE.max * 4 + (1 << 20));
    reader.limits(limits);
    let is_png = reader.format() == Some(ImageFormat::Png);
    let decoder = reader.into_decoder().map_err(describe_unreadable)?;
    let (width, height) = decoder.dimensions();
    IMAGE_SIDE.check(width.max(height).into())?;
    if width == 0 || height == 0 {
        bail!("the image has no pixels");
    }
    read(Box::new(decoder), is_png)
}

/// Decodes 8-bit pixels into the start of the RGBA buffer and widens them from its end, so that no second copy exists.
fn decode_in_place(decoder: Box<dyn ImageDecoder + '_>) -> Result<RgbaImage> {
    let ((width, height), color_type, length) = (decoder.dimensions(), decoder.color_type(), decoder.total_bytes());
    let mut image = RgbaImage::new(width, height);
    let bytes: &mut [u8] = &mut image;
    decoder.read_image_boxed(&mut bytes[..length as usize]).map_err(describe_unreadable)?;
    match color_type {
        ColorType::L8 => widen(bytes, |[gray]| [gray, gray, gray, u8::MAX]),
        ColorType::La8 => widen(bytes, |[gray, alpha]| [gray, gray, gray, alpha]),
        ColorType::Rgb8 => widen(bytes, |[red, green, blue]| [red, green, blue, u8::MAX]),
        _ => {}
    }
    Ok(image)
}

fn widen<const CHANNELS: usize>(bytes: &mut [u8], to_rgba: impl Fn([u8; CHANNELS]) -> [u8; 4]) {
    for index in (0..bytes.len() / 4).rev() {
        bytes.as_chunks_mut().0[index] = to_rgba(bytes.as_chunks().0[index]);
    }
}

fn describe_unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("it cannot be read as an image: {error}"))
}
