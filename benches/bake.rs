//! Times packing and baking on all cores: `cargo bench --bench bake [-- NAME]`.
//!
//! It prints `streakline`, the workload, its number of frames and the nanoseconds a frame, separated by tabs. Each
//! figure is the fastest of three runs. docs/performance.md defines the workloads.

use std::hint::black_box;
use std::io::Cursor;
use std::time::Instant;

use image::{ImageFormat, Rgba, RgbaImage};
use streakline::bake::{self, Bake, BlendSupport, Container, FrameStore, Packing, Progress};
use streakline::formats::gallery::GALLERY;
use streakline::{Effect, Error};

const PACKED_FRAMES: usize = 120;

fn time<T>(name: &str, frames: usize, mut run: impl FnMut() -> T) -> T {
    let mut timed = || {
        let start = Instant::now();
        let result = black_box(run());
        (start.elapsed(), result)
    };
    let (best, result) = [timed(), timed(), timed()].into_iter().min_by_key(|run| run.0).expect("there are runs");
    println!("streakline\t{name}\t{frames}\t{:.0}", best.as_nanos() as f64 / frames as f64);
    result
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).expect("memory can be written");
    bytes.into_inner()
}

/// A soft disc that grows from frame to frame, with a grain that resists compression.
fn disc(index: usize) -> RgbaImage {
    let radius = 8.0 + 120.0 * (index + 1) as f64 / PACKED_FRAMES as f64;
    RgbaImage::from_fn(256, 256, |x, y| match (f64::from(x) - 127.5).hypot(f64::from(y) - 127.5) / radius {
        1.0.. => Rgba([0; 4]),
        out => Rgba([255, (204.0 - 153.0 * out) as u8, ((x ^ y) & 63) as u8, (255.0 * (1.0 - out)).ceil() as u8]),
    })
}

fn pack() -> Result<(), Error> {
    let files: Vec<_> = (0..PACKED_FRAMES).map(|index| png(&disc(index))).collect();
    let packing = Packing { padding: 1, extrude: 0, ..Packing::default() };
    let (sizes, bytes) = time("pack", PACKED_FRAMES, || {
        let decode = |index: usize| Ok(image::load_from_memory(&files[index]).map_err(Error::new)?.into_rgba8());
        let mut store = FrameStore::default();
        store.add_all(files.len(), &Progress::default(), decode)?;
        let pages = bake::pack(&store.into_images(), &packing, false)?.pages;
        let sizes: Vec<_> = pages.iter().map(RgbaImage::dimensions).collect();
        Ok::<_, Error>((sizes, pages.iter().map(|page| png(page).len()).sum::<usize>()))
    })?;
    let area: u32 = sizes.iter().map(|(width, height)| width * height).sum();
    eprintln!("sheets {sizes:?} = {area} px, {bytes} bytes");
    Ok(())
}

/// Real time is 16,666,667 ns a frame.
fn bake_preset(name: &str, effect: &Effect) -> Result<(), Error> {
    let options = bake::Options { frame_rate: Some(60.0), size: Some([512, 512]), ..bake::Options::default() };
    time(name, bake::Timing::new(effect, &options)?.count, || {
        let progress = Progress::default();
        let container = Container::Sheet { packing: &Packing::default(), one_page: false };
        let flipbook = Bake::new(effect, &options, container, BlendSupport::default(), &progress)?
            .flipbook("effect", container, &progress)?;
        bake::pack(&flipbook.images, &Packing::default(), false).map(drop)
    })
}

fn main() -> Result<(), Error> {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    if "pack".starts_with(&only) {
        pack()?;
    }
    for entry in GALLERY {
        let name = format!("bake-{}", entry.title().to_lowercase().replace(' ', "-"));
        if name.starts_with(&only) {
            bake_preset(&name, &Effect::new(entry.preset()?)?)?;
        }
    }
    Ok(())
}
