//! Animated PNG.

use super::{Destination, FrameSequence, Job, Parcel};
use crate::base::error::{Error, Result};
use crate::formats::export::earlier_export::GENERATOR;

/// The image, and its compressed copy in a growing buffer.
const BYTES_PER_PIXEL: u64 = 12;

pub fn write_apng(job: &Job, destination: &Destination, parcel: &mut Parcel) -> Result<()> {
    let frames = FrameSequence::new(job, &job.options.frames, BYTES_PER_PIXEL)?;
    let steps = &frames.sequence.steps;
    let file = destination.stage_main(|output| {
        let mut encoder = png::Encoder::new(output, frames.size[0], frames.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        encoder.set_animated(steps.len() as u32, frames.sequence.times.unwrap_or(0)).map_err(Error::new)?;
        encoder.add_text_chunk("Software".into(), GENERATOR.into()).map_err(Error::new)?;
        let mut writer = encoder.write_header().map_err(Error::new)?;
        frames.encode_frames(
            steps,
            destination,
            parcel,
            |position, _| Ok(to_fraction(steps[position].1)),
            |(numerator, denominator), image| {
                writer
                    .set_frame_delay(numerator, denominator)
                    .and_then(|()| writer.write_image_data(&image))
                    .map_err(Error::new)
            },
        )?;
        writer.finish().map_err(Error::new)
    })?;
    parcel.staged.push(file);
    Ok(())
}

/// The last convergent of the continued fraction of `seconds` whose numerator and denominator fit 16 bits.
fn to_fraction(seconds: f64) -> (u16, u16) {
    let max = f64::from(u16::MAX);
    let (mut rest, mut previous, mut best) = (seconds.clamp(max.recip(), max), (0.0, 1.0), (1.0, 0.0));
    loop {
        let whole = (rest + 1e-9).floor();
        let next = (whole * best.0 + previous.0, whole * best.1 + previous.1);
        if next.0.max(next.1) > max {
            return (best.0 as u16, best.1 as u16);
        }
        (rest, previous, best) = ((rest - whole).max(1e-12).recip(), best, next);
    }
}
