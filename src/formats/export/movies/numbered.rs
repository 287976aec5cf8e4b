//! A PNG file for each frame.

use super::{Destination, FrameSequence, FrameSource, Job, Parcel};
use crate::base::error::Result;
use crate::base::limits::BAKE_FRAMES;
use crate::formats::export::earlier_export::EarlierExport;
use crate::formats::stream_png;

/// The encoder streams, so only the image counts.
const BYTES_PER_PIXEL: u64 = 4;

/// Returns the numbered files that the export owns: its own, and those that an earlier one had after them.
pub fn write_numbered_frames(job: &Job, destination: &Destination, parcel: &mut Parcel) -> Result<EarlierExport> {
    let frames = FrameSequence::new(job, &job.options.frames, BYTES_PER_PIXEL)?;
    let (rate, order) = frames.sequence.ticks()?;
    BAKE_FRAMES.check(order.len() as u64)?;
    let (stem, timed) = (parcel.stem.clone(), order.iter().map(|&index| (index, rate.recip())).collect::<Vec<_>>());
    let (get_name, mut files) = (|position: usize| format!("{stem}_{position:04}.png"), Vec::new());
    frames.encode_frames(
        &timed,
        destination,
        parcel,
        |position, image| {
            destination.stage_companion(&get_name(position), |writer| stream_png(writer, frames.size, [Ok(&*image)]))
        },
        |file, _| {
            files.push(file);
            Ok(())
        },
    )?;
    parcel.staged = files;
    if matches!(frames.source, FrameSource::Clip(_)) {
        parcel.note(format!("play the frames at {rate} fps"));
    }
    let paths = (0..).map(|position| (position, destination.directory.join(get_name(position))));
    let owned = paths.take_while(|(position, path)| *position < order.len() || path.is_file());
    Ok(EarlierExport { files: owned.map(|(_, path)| path).collect() })
}
