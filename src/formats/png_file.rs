//! Encodes PNG files, a band of rows at a time.

use std::io::Write;
use std::path::Path;

use image::RgbaImage;

use super::write_atomically;
use crate::base::error::{Error, Result};

const CHUNK_BYTES: usize = 1 << 16;

/// Writes `image` as a PNG file, atomically.
pub fn write_png(file: &Path, image: &RgbaImage) -> Result<()> {
    write_atomically(file, &encode_png(image).map_err(|error| error.in_file(file))?)
}

/// `image` as the bytes of a PNG file.
pub(crate) fn encode_png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream_png(&mut bytes, image.dimensions().into(), [Ok(image)]).map(|()| bytes)
}

/// Encodes an image of `size` from `bands`, which are its rows from the top in groups of any height.
pub(crate) fn stream_png(
    output: &mut dyn Write,
    [width, height]: [u32; 2],
    bands: impl IntoIterator<Item = Result<impl std::borrow::Borrow<RgbaImage>>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().map_err(Error::new)?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES).map_err(Error::new)?;
    for band in bands {
        stream.write_all(band?.borrow()).map_err(Error::new)?;
    }
    stream.finish().map_err(Error::new)?;
    writer.finish().map_err(Error::new)
}
