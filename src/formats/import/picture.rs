//! A plain image as a clip: cut on a grid, with the rest of its numbered sequence, or as one frame.

use std::path::{Path, PathBuf};

use glam::Vec2;

use super::Input;
use super::numbered::Numbered;
use crate::base::error::{Result, bail};
use crate::base::limits::CLIP_FRAMES;
use crate::base::texture::Texture;
use crate::clip::{Clip, Frame, Region};
use crate::effect::{Kind, Layer, Preset};
use crate::formats::SheetGrid;
use crate::raster::decode_image;

pub fn recognises(input: &Input) -> bool {
    // Some image formats start with plain letters, as the name of a libGDX emitter may.
    image::guess_format(input.bytes).is_ok() && input.text().is_err()
}

pub fn read(input: &Input) -> Result<Preset> {
    if input.bytes.starts_with(b"GIF") || input.bytes.windows(4).take(256).any(|chunk| chunk == b"acTL") {
        input.note("only the first frame of an animated image is used");
    }
    let (name, clip) = match input.options.grid {
        Some(grid) => (input.stem(), cut(input, grid)?),
        None => {
            let files = input.directories.find_sequence(input.file);
            if files.len() > 1 {
                input.note(format!("it is read with its numbered neighbours, as a sequence of {} frames", files.len()));
            }
            (if files.len() > 1 { sequence_name(input.file) } else { input.stem() }, join(input, &files)?)
        }
    };
    Ok(Preset::of([Layer::new(name, Kind::Clip(clip))]))
}

fn cut(input: &Input, grid: SheetGrid) -> Result<Clip> {
    CLIP_FRAMES.check(u64::from(grid.columns) * u64::from(grid.rows))?;
    let texture = Texture::file(input.file);
    let sheet = decode_image(&texture)?;
    let (SheetGrid { columns, rows }, (width, height)) = (grid, sheet.dimensions());
    if !(1..=width).contains(&columns) || !(1..=height).contains(&rows) {
        bail!("a grid of {columns}x{rows} does not fit its {width}x{height} pixels");
    }
    if !width.is_multiple_of(columns) || !height.is_multiple_of(rows) {
        input.note(format!("a grid of {columns}x{rows} does not divide {width}x{height} pixels; the rest is not used"));
    }
    Ok(grid.cut(&texture, &sheet.into()))
}

/// Each image is a frame, centred.
fn join(input: &Input, files: &[PathBuf]) -> Result<Clip> {
    CLIP_FRAMES.check(files.len() as u64)?;
    let mut clip = Clip { texture: Texture::file(&files[0]), ..Clip::default() };
    for file in files {
        let texture = Texture::file(file);
        let [width, height] = crate::raster::read_image_size(&texture)?;
        let centre = Vec2::new((width / 2) as f32, (height / 2) as f32);
        if clip.frames.is_empty() {
            clip.pivot = centre;
        }
        clip.frames.push(Frame {
            region: Some(Region { width, height, ..Region::default() }),
            offset: clip.pivot - centre,
            texture: (texture != clip.texture).then_some(texture),
            ..Frame::default()
        });
        input.depends_on(file);
    }
    let number = |file: &PathBuf| Numbered::of(&file_name(file)).number.unwrap_or_default();
    if let Some(pair) = files.windows(2).find(|pair| number(&pair[1]) - number(&pair[0]) != 1) {
        let [before, after] = [&pair[0], &pair[1]].map(|file| file_name(file));
        input.note(format!("the sequence goes from {before} straight to {after}"));
    }
    Ok(clip)
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What the sequence that `file` is part of is called: its name without the number, or else its folder's name.
pub fn sequence_name(file: &Path) -> String {
    match Numbered::of(&file_name(file)).title() {
        "" => file_name(std::path::absolute(file).unwrap_or_default().parent().unwrap_or(file)),
        title => title.into(),
    }
}
