//! GIF, which has 256 colours a frame, no partial alpha, and delays in hundredths of a second.

use std::collections::HashSet;

use image::RgbaImage;
use quantette::deps::palette::Srgb;
use quantette::{ImageRef, PaletteSize, Pipeline};

use super::{Destination, FrameSequence, Job, Parcel, TimedFrame};
use crate::bake::{self, whole_units};
use crate::base::error::{Error, Result};
use crate::formats::export::earlier_export::GENERATOR;
use crate::{Blend, Color};

/// The image, the quantiser's copies of it, and the indexed and compressed frame.
const BYTES_PER_PIXEL: u64 = 32;
/// Browsers play any shorter delay, in hundredths of a second, as a tenth of a second.
const MIN_DELAY: u64 = 2;
const TRANSPARENT_INDEX: u8 = 255;

pub fn write_gif(job: &Job, destination: &Destination, parcel: &mut Parcel) -> Result<()> {
    let frames = prepare_frames(job, parcel)?;
    let (steps, timed) = (&frames.sequence.steps, merge_short_frames(&frames.sequence.steps));
    if timed.len() < steps.len() {
        parcel.note(format!("a GIF plays at 50 fps at most, so it has {} of the {} frames", timed.len(), steps.len()));
    }
    let ([width, height], threshold) = (frames.size.map(|side| side as u16), job.options.alpha_threshold.unwrap_or(1));
    let file = destination.stage_main(|output| {
        let mut encoder = gif::Encoder::new(output, width, height, &[]).map_err(Error::new)?;
        match frames.sequence.times {
            None => encoder.set_repeat(gif::Repeat::Infinite),
            Some(1) => Ok(()),
            Some(times) => encoder.set_repeat(gif::Repeat::Finite((times - 1).try_into().unwrap_or(u16::MAX))),
        }
        .map_err(Error::new)?;
        encoder.write_raw_extension(gif::Extension::Comment.into(), &[GENERATOR.as_bytes()]).map_err(Error::new)?;
        let encode = |position: usize, image: &mut RgbaImage| {
            let delay = (timed[position].1 * 100.0).round() as u16;
            let mut frame =
                gif::Frame { delay, dispose: gif::DisposalMethod::Background, ..quantize(image, threshold)? };
            frame.make_lzw_pre_encoded();
            Ok(frame)
        };
        let write = |frame, _| encoder.write_lzw_pre_encoded_frame(&frame).map_err(Error::new);
        frames.encode_frames(&timed, destination, parcel, encode, write)?;
        encoder.into_inner().map(drop).map_err(Error::new)
    })?;
    parcel.staged.push(file);
    Ok(())
}

/// Frames with partial alpha get an opaque background, unless the job has a threshold to cut them out by.
fn prepare_frames<'a>(job: &Job<'a>, parcel: &mut Parcel) -> Result<FrameSequence<'a>> {
    let options = &job.options.frames;
    let frames = FrameSequence::new(job, options, BYTES_PER_PIXEL)?;
    let is_opaque = options.background.is_some_and(|color| color.0.w >= 1.0);
    if is_opaque || job.options.alpha_threshold.is_some() || !has_partial_alpha(&frames)? {
        return Ok(frames);
    }
    // What only darkens would be invisible over black.
    let (level, name) = if frames.common_blend == Some(Blend::Multiply) { (1.0, "white") } else { (0.0, "black") };
    drop(frames);
    parcel.note(format!(
        "a GIF has no partial alpha, so it is drawn over {name}; set --background, or --alpha-threshold for a cut-out"
    ));
    let tint = options.background.map_or(glam::Vec4::ZERO, |color| color.0);
    let background = Some(Color(glam::Vec3::splat(level).lerp(tint.truncate(), tint.w).extend(1.0)));
    FrameSequence::new(job, &bake::Options { background, ..*options }, BYTES_PER_PIXEL)
}

fn has_partial_alpha(frames: &FrameSequence) -> Result<bool> {
    for &(index, _) in &frames.sequence.steps {
        frames.progress.go_on()?;
        if frames.draw_frame(index)?.pixels().any(|pixel| !matches!(pixel[3], 0 | u8::MAX)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Rounds the lengths to hundredths of a second, and lets a frame that is too short show for the next one's time too.
fn merge_short_frames(steps: &[TimedFrame]) -> Vec<TimedFrame> {
    let mut merged: Vec<(usize, u64)> = Vec::new();
    for (step, delay) in steps.iter().zip(whole_units(steps.iter().map(|step| step.1), 100.0)) {
        match merged.last_mut() {
            Some(last) if last.1 < MIN_DELAY => last.1 += delay,
            _ => merged.push((step.0, delay)),
        }
    }
    if let Some((_, delay)) = merged.pop_if(|last| last.1 < MIN_DELAY) {
        match merged.last_mut() {
            Some(last) => last.1 += delay,
            None => merged.push((steps[0].0, MIN_DELAY)),
        }
    }
    merged.into_iter().map(|(index, delay)| (index, delay as f64 / 100.0)).collect()
}

/// Makes the pixels with at least `threshold` as alpha opaque and the others transparent, and reduces `image` to a
/// palette of its own.
fn quantize(image: &mut RgbaImage, threshold: u8) -> Result<gif::Frame<'static>> {
    let (width, height) = (image.width() as u16, image.height() as u16);
    let pixels = image.as_chunks_mut().0;
    for pixel in pixels.iter_mut() {
        *pixel = if pixel[3] < threshold { [0; 4] } else { [pixel[0], pixel[1], pixel[2], u8::MAX] };
    }
    let (mut colors, opaque) = (HashSet::new(), || pixels.iter().filter(|pixel| pixel[3] != 0));
    // Pixel art keeps its exact colours.
    let mut previous = None;
    if opaque().all(|pixel| {
        previous.replace(pixel) == Some(pixel) || !colors.insert(*pixel) || colors.len() <= TRANSPARENT_INDEX.into()
    }) {
        return Ok(gif::Frame::from_rgba_speed(width, height, image, 30));
    }
    let colors: Vec<_> = opaque().map(|&[red, green, blue, _]| Srgb::new(red, green, blue)).collect();
    let (palette, indices) = Pipeline::new()
        .palette_size(PaletteSize::from_u8_clamped(TRANSPARENT_INDEX - 1))
        .ditherer(None)
        .dedup(true)
        .input_image(ImageRef::new(colors.len() as u32, 1, &colors).map_err(Error::new)?)
        .output_srgb8_indexed_image()
        .into_parts();
    let mut palette: Vec<[u8; 3]> = palette.iter().map(|color| [color.red, color.green, color.blue]).collect();
    palette.resize(256, [0; 3]);
    // The background keeps its exact colour. As a cluster's mean it would flicker from frame to frame.
    let (background, background_index, mut indices) = (pixels[0], TRANSPARENT_INDEX - 1, indices.into_iter());
    palette[usize::from(background_index)] = [background[0], background[1], background[2]];
    let assign_index = |pixel: &mut [u8; 4]| {
        if pixel[3] == 0 {
            return TRANSPARENT_INDEX;
        }
        let index = indices.next().filter(|_| *pixel != background).unwrap_or(background_index);
        pixel[..3].copy_from_slice(&palette[usize::from(index)]);
        index
    };
    let indices: Vec<_> = pixels.iter_mut().map(assign_index).collect();
    Ok(gif::Frame::from_palette_pixels(width, height, indices, palette.into_flattened(), Some(TRANSPARENT_INDEX)))
}
