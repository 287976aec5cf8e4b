//! The sizes past which input is refused.

use super::error::{Result, bail};

/// A named upper bound.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest amount allowed.
    pub max: u64,
    /// What is counted.
    pub name: &'static str,
}

impl Limit {
    /// Fails, naming the limit, if `amount` is past it.
    pub fn check(self, amount: u64) -> Result<()> {
        if amount > self.max {
            bail!("{amount} is past the limit of {}", self);
        }
        Ok(())
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = self.max.to_string();
        for (index, digit) in digits.chars().enumerate() {
            let starts_group = index > 0 && (digits.len() - index).is_multiple_of(3);
            write!(f, "{}{digit}", if starts_group { "," } else { "" })?;
        }
        write!(f, " {}", self.name)
    }
}

/// Size of a preset or any other text file.
pub const TEXT_BYTES: Limit = Limit { max: 64 << 20, name: "bytes (64 MB) a text file" };
/// Layers in an effect.
pub const LAYERS: Limit = Limit { max: 1024, name: "layers" };
/// Particles alive at once in an effect, counting each node of their trails.
pub const LIVE_PARTICLES: Limit = Limit { max: 4_000_000, name: "live particles" };
/// Nodes in one streak.
pub const STREAK_NODES: Limit = Limit { max: 4096, name: "nodes a streak" };
/// Control points in an effect.
pub const CONTROL_POINTS: Limit = Limit { max: 100_000, name: "control points" };
/// Points in one stroke's outline, whose triangles can take time by the square of it.
pub const OUTLINE_POINTS: Limit = Limit { max: 4096, name: "points an outline" };
/// Frames in all the clips of an effect, with holds expanded.
pub const CLIP_FRAMES: Limit = Limit { max: 100_000, name: "clip frames" };
/// Width or height of a texture or a rendered frame.
pub const IMAGE_SIDE: Limit = Limit { max: 16_384, name: "px a side" };
/// Pixels in the distinct, trimmed frames of a sheet.
pub const SHEET_MEGAPIXELS: Limit = Limit { max: 256, name: "million pixels a sheet" };
/// Decoded textures, stored frames and the frame being drawn, together. It keeps a bake under 2 GB.
pub const PIXEL_MEMORY: Limit = Limit { max: 1280, name: "MB of pixel memory" };
/// Frames in a bake.
pub const BAKE_FRAMES: Limit = Limit { max: 10_000, name: "frames a bake" };
/// Keys in a curve or stops in a gradient.
pub const CURVE_KEYS: Limit = Limit { max: 256, name: "keys a curve or gradient" };
/// Bursts in a layer or colours in a palette.
pub const SHORT_LIST: Limit = Limit { max: 256, name: "entries" };
/// List entries of all kinds in a preset.
pub const PRESET_ENTRIES: Limit = Limit { max: 4_000_000, name: "list entries a preset" };
/// Values in a JSON file that is imported. With the next limit, it keeps the parsed file under 1 GB.
pub const JSON_VALUES: Limit = Limit { max: 3_000_000, name: "values a JSON file" };
/// Objects in a JSON file that is imported.
pub const JSON_OBJECTS: Limit = Limit { max: 700_000, name: "objects a JSON file" };

/// Fails if `bytes` is past [`PIXEL_MEMORY`].
pub fn check_pixel_memory(bytes: u64) -> Result<()> {
    PIXEL_MEMORY.check(bytes.div_ceil(1 << 20)).map_err(|error| error.within("the memory required"))
}

/// Fails if `pixel_count` is past [`SHEET_MEGAPIXELS`].
pub fn check_sheet_pixels(pixel_count: u64) -> Result<()> {
    SHEET_MEGAPIXELS.check(pixel_count.div_ceil(1_000_000)).map_err(|error| error.within("the frames' total area"))
}
