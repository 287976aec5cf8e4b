//! The presets that come with the program.

use crate::base::error::Result;
use crate::base::texture::Texture;
use crate::effect::Preset;

/// A preset that is compiled in.
#[derive(Clone, Copy, Debug)]
pub struct GalleryEntry {
    /// Its file in `presets/`, without `.ron`.
    pub name: &'static str,
    /// That file's text.
    pub text: &'static str,
}

macro_rules! gallery {
    ($($name:literal),* $(,)?) => {
        &[$(GalleryEntry { name: $name, text: include_str!(concat!("../../presets/", $name, ".ron")) }),*]
    };
}

/// Every preset in `presets/`, in the order in which the editor shows them.
pub const GALLERY: &[GalleryEntry] = gallery![
    "motion-streak",
    "sword-slash",
    "explosion",
    "portal",
    "rocket",
    "lightning-strike",
    "campfire",
    "coin-burst",
    "hit-spark",
    "claw-swipe",
    "ground-slam",
    "muzzle-flash",
    "laser-beam",
    "homing-missile",
    "fireball",
    "frost-nova",
    "healing",
    "magic-circle",
    "charge-up",
    "energy-shield",
    "poison-pool",
    "water-splash",
    "smoke-poof",
    "chimney-smoke",
    "rain",
    "snow",
    "cherry-petals",
    "level-up",
    "coin-collect",
    "confetti",
    "star-burst",
    "fireworks",
    "rainbow-trail",
    "fairy-dust",
    "sparkle-heart",
    "trace-lock",
    "movie-clip",
];

/// The images in `assets/` that those presets use.
const IMAGES: &[(&str, &[u8])] = &[("slime.png", include_bytes!("../../assets/slime.png"))];

impl GalleryEntry {
    /// The preset, with its images embedded.
    pub fn preset(&self) -> Result<Preset> {
        let mut preset = Preset::from_ron(self.text)?;
        preset.for_each_texture(|texture| {
            let Texture::File(path) = texture else { return };
            if let Some((name, bytes)) = IMAGES.iter().find(|(name, _)| path.ends_with(name)) {
                *texture = Texture::embedded(*name, bytes.to_vec());
            }
        });
        Ok(preset)
    }

    /// The comment at the top of its file.
    pub fn description(&self) -> String {
        self.text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// Its name as words, such as "Star burst".
    pub fn title(&self) -> String {
        let words = self.name.replace('-', " ");
        words[..1].to_uppercase() + &words[1..]
    }
}
