//! Frame animation from a sheet, with the model of Egret's MovieClip.

mod playback;
mod reel;

use glam::Vec2;
pub use playback::Play;
pub(crate) use playback::Playback;
pub(crate) use reel::Reel;

use crate::base::builtin::Builtin;
use crate::base::color::Color;
use crate::base::error::{Result, bail};
use crate::base::limits::{CLIP_FRAMES, IMAGE_SIDE};
use crate::base::params::{ANY, COUNT, PIXELS, SECONDS, Spec, choice, settings};
use crate::base::texture::Texture;

pub(crate) const FRAME_RATE: Spec = ANY.within(0.001, 10_000.0).unit("fps").step(0.1).suggest(24.0);
const FRAME_NUMBER: Spec = COUNT.at_least(1.0).step(0.1).limit(CLIP_FRAMES);
const SHEET_PIXELS: Spec = COUNT.unit("px").limit(IMAGE_SIDE);

settings! {
    /// Frames cut from a sheet, with named ranges to play.
    pub struct Clip {
        "Playback" {
            /// The label that plays. With none, the whole clip does.
            label: Option<String> = None => ANY;
            /// Frames a second.
            frame_rate: f64 = 24.0 => FRAME_RATE;
            /// How many rounds it plays. Left out, it is the label's own count, or for ever.
            times: Option<u32> = None => COUNT.at_least(1.0).step(0.05);
        }
        "Labels" {
            /// Named ranges of frames.
            labels: Vec<Label> = Vec::new() => ANY.limit(CLIP_FRAMES);
        }
        "Sheet" {
            /// The image that the frames are cut from.
            texture: Texture = Builtin::Square.into() => ANY;
            /// The point of the frames that stands at the layer's position.
            pivot: Vec2 = Vec2::ZERO => PIXELS;
            /// Tints the frames.
            color: Color = Color::WHITE => ANY;
            /// Keeps pixels square when scaled, for pixel art.
            crisp: bool = false => ANY;
        }
        "Frames" {
            /// The pictures, in order.
            frames: Vec<Frame> = Vec::new() => ANY.shared_limit(CLIP_FRAMES);
        }
    }
}

settings! {
    /// One picture of a clip.
    pub struct Frame with comments {
        "" {
            /// Where it is in the sheet. A frame with none is blank.
            region: Option<Region> = None => ANY;
            /// Where its top-left corner is drawn.
            offset: Vec2 = Vec2::ZERO => PIXELS;
            /// How many frame numbers it lasts.
            hold: u32 = 1 => FRAME_NUMBER.step(0.05);
            /// A length of its own for each of those numbers, at the clip's frame rate.
            seconds: Option<f64> = None => SECONDS.at_least(0.0001).step(0.002).suggest(0.1);
            /// Reported to the game when the frame is entered.
            event: Option<String> = None => ANY;
            /// Another page of the sheet, if the picture is not on the clip's own.
            texture: Option<Texture> = None => ANY;
        }
    }
}

settings! {
    /// A rectangle of whole pixels in a sheet.
    #[derive(Copy, Eq, Hash)]
    pub struct Region {
        "" {
            /// Its left edge.
            x: u32 = 0 => SHEET_PIXELS;
            /// Its top edge.
            y: u32 = 0 => SHEET_PIXELS;
            /// The picture's width when upright.
            width: u32 = 0 => SHEET_PIXELS;
            /// The picture's height when upright.
            height: u32 = 0 => SHEET_PIXELS;
            /// The picture lies turned a quarter clockwise in the sheet.
            rotated: bool = false => ANY;
        }
    }
}

settings! {
    /// A named range of frames. Frames count from 1, with holds expanded.
    pub struct Label with comments {
        "" {
            /// What the game calls it.
            name: String = String::new() => ANY;
            /// Its first frame.
            first: u32 = 1 => FRAME_NUMBER.always_saved();
            /// Its last frame. Left out, it is the clip's last.
            last: Option<u32> = None => FRAME_NUMBER;
            /// The order in which its frames play.
            direction: Direction = Direction::Forward => ANY;
            /// Overrides the clip's frame rate.
            frame_rate: Option<f64> = None => FRAME_RATE;
            /// How many rounds it plays unless told otherwise. Left out, it plays for ever.
            times: Option<u32> = None => COUNT.at_least(1.0).step(0.05);
        }
    }
}

choice! {
    /// The order of a label's frames.
    #[derive(Copy, Eq)]
    pub enum Direction {
        /// First to last.
        Forward,
        /// Last to first.
        Reverse,
        /// There and back, showing each end once.
        PingPong,
        /// Back and there, starting at the last frame.
        PingPongReverse,
    }
}

impl Region {
    pub(crate) fn has_pixels(&self) -> bool {
        self.width > 0 && self.height > 0
    }

    /// The width and height that it covers in the sheet.
    pub fn footprint(&self) -> [u32; 2] {
        if self.rotated { [self.height, self.width] } else { [self.width, self.height] }
    }
}

impl Label {
    /// Its first and last frame in a clip of `frame_count` frames.
    pub fn range(&self, frame_count: u32) -> (u32, u32) {
        (self.first, self.last.unwrap_or(frame_count))
    }
}

impl Clip {
    /// The number of frames, with holds expanded.
    pub fn frame_count(&self) -> u32 {
        self.frames.iter().fold(0, |count, frame| count.saturating_add(frame.hold))
    }

    /// The label called `name`.
    pub fn find_label(&self, name: &str) -> Option<&Label> {
        self.labels.iter().find(|label| label.name == name)
    }

    /// The index in `frames` of the picture that frame `number` shows.
    pub fn picture_of(&self, number: u32) -> Option<usize> {
        let mut last_number = 0;
        self.frames.iter().position(|frame| {
            last_number += frame.hold;
            number <= last_number
        })
    }

    pub(crate) fn check_labels(&self) -> Result<()> {
        let count = self.frame_count();
        let mut names = std::collections::HashSet::new();
        for label in &self.labels {
            let (name, (first, last)) = (&label.name, label.range(count));
            if first.max(last) > count {
                bail!("label {name:?} reaches frame {}, but the clip has {count} frames", first.max(last));
            }
            if first > last {
                bail!("label {name:?} ends at frame {last}, before its first frame {first}");
            }
            if !names.insert(name) {
                bail!("two labels are called {name:?}");
            }
        }
        Ok(())
    }
}
