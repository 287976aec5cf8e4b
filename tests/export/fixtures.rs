//! Effects and comparisons that several tests use.

use std::collections::BTreeMap;

use image::RgbaImage;
use streakline::preset::{Clip, Kind};
use streakline::raster::{self, Textures, View};
use streakline::{Color, DrawList, Effect, Player};

use crate::support::Folder;

pub const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);

/// Additive and normal particles, off to one side of the origin.
pub const SPARKS: &str = r##"(seed: 3, layers: [
    (name: "glow", blend: Add, position: (24, -10), kind: Particles(bursts: [(count: 40)], life: (0.3, 0.5),
        speed: (60, 160), size: (from: 40, to: 10), color: [(0, "#ffc040"), (1, "#ff200000")])),
    (name: "stars", kind: Particles(bursts: [(count: 8)], life: 0.5, speed: 120, texture: "star", size: 24)),
])"##;

pub const LONG_BURST: &str = "(layers: [(kind: Particles(bursts: [(count: 60)], life: 2, speed: 100))])";
pub const SHORT_BURST: &str = "(layers: [(kind: Particles(bursts: [(count: 10)], life: 0.5, speed: 100))])";

/// The bytes of each file under `root`, by its path from there with forward slashes.
pub fn read_tree(directory: &Folder, root: &str) -> BTreeMap<String, Vec<u8>> {
    let root = directory.path(root);
    let paths =
        walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths
        .map(|path| {
            (path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), std::fs::read(&path).unwrap())
        })
        .collect()
}

/// Each clip, with its layer's name.
pub fn list_clips(effect: &Effect) -> Vec<(String, Clip)> {
    let layers = effect.preset().layers.iter();
    layers
        .filter_map(
            |layer| if let Kind::Clip(clip) = &layer.kind { Some((layer.name.clone(), clip.clone())) } else { None },
        )
        .collect()
}

impl Folder {
    /// Runs `export` with arguments that are separated by spaces, and gives its notes.
    #[track_caller]
    pub fn export(&self, arguments: &str) -> String {
        let arguments: Vec<_> = ["export"].into_iter().chain(arguments.split(' ')).collect();
        String::from_utf8(self.command(&arguments).assert().success().get_output().stderr.clone()).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        self.fails(&["export"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), words);
    }

    #[track_caller]
    pub fn effect(&self, name: &str) -> Effect {
        streakline::formats::open(&self.path(name)).unwrap().effect
    }

    pub fn read_json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Writes `clip.ron`: eight frames at 10 fps, in which frame n is n px wide and has n × 30 as its red.
    pub fn write_clip(&self, settings: &str) {
        self.write_image("art.png", [80, 6], |x, _| [(x / 10 + 1) as u8 * 30, 40, 200, 255]);
        let frame = |n: u32| {
            let event = if n == 4 { r#"event: "hit""# } else { "" };
            format!("(region: (x: {}, width: {n}, height: 6), offset: (-3, -{n}), {event})", n * 10 - 10)
        };
        let frames = (1..=8).map(frame).collect::<Vec<_>>().join(",");
        let clip = format!(r#"Clip(texture: "art.png", frame_rate: 10, frames: [{frames}], {settings})"#);
        self.write("clip.ron", format!(r#"(layers: [(name: "hero", kind: {clip})])"#));
    }
}

pub fn drawn(effect: &Effect, time: f64) -> DrawList {
    let (mut player, mut list) = (Player::new(effect), DrawList::new());
    player.seek(time);
    player.draw(&mut list);
    list
}

/// Over black, with the origin at the centre.
pub fn picture(effect: &Effect, time: f64, side: u32) -> RgbaImage {
    raster::render(&drawn(effect, time), &Textures::default(), &View::centred([side; 2]), Some(BLACK)).unwrap()
}

/// The greatest difference in any channel.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// `image` with straight alpha, blended normally over a grey level.
pub fn over(image: &RgbaImage, level: u8) -> RgbaImage {
    let mut flat = image.clone();
    for pixel in flat.pixels_mut() {
        let alpha = f32::from(pixel[3]) / 255.0;
        pixel.0 = pixel.0.map(|own| (f32::from(own) * alpha + f32::from(level) * (1.0 - alpha)).round() as u8);
        pixel[3] = 255;
    }
    flat
}
