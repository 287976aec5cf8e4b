use std::path::Path as FilePath;

use glam::Vec2;

use crate::base::blend::Blend;
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::params::{ANY, COUNT, DEGREES, FACTOR, FRACTION, PIXELS, Param, SECONDS, Value, choice, settings};
use crate::base::pose::Pose;
use crate::base::random::hash_name;
use crate::base::texture::Texture;
use crate::clip::Clip;
use crate::particles::Particles;
use crate::path::{Follow, Path};
use crate::streak::Streak;

/// The format version that this release writes, and the highest that it reads.
pub const VERSION: u32 = 1;

settings! {
    /// An effect's settings, as a preset file holds them. [`Effect::new`](crate::Effect::new) checks them.
    pub struct Preset with comments {
        "File" {
            /// The version of the format.
            version: u32 = VERSION => COUNT.within(1.0, VERSION as f64).always_saved();
        }
        "Effect" {
            /// Picks one of the effect's random variations.
            seed: u32 = 0 => COUNT.always_saved();
            /// When emission ends, or the period of a loop. Left out, it is the end of the last layer, or endless.
            duration: Option<f64> = None => SECONDS.at_least(0.001);
            /// Starts again after the duration, while what earlier rounds emitted lives on.
            r#loop: bool = false => ANY;
            /// Starts a loop or an endless effect as if it had always been running.
            prewarm: bool = false => ANY;
        }
        "Layers" {
            /// Back to front.
            layers: Vec<Layer> = Vec::new() => ANY.limit(limits::LAYERS).always_saved();
        }
    }
}

settings! {
    /// One part of an effect.
    pub struct Layer with comments {
        "Name" {
            /// Unique in the effect. Left out, it is the kind.
            name: String = String::new() => ANY.always_saved();
            /// A hidden layer draws nothing, but others can still follow it or emit from it.
            hidden: bool = false => ANY;
        }
        "Layer" {
            /// How its colour meets what is under it.
            blend: Blend = Blend::Normal => ANY;
            /// Fades the whole layer.
            opacity: f32 = 1.0 => FRACTION;
                        /// A factor on the opacity, from the layer's start to its end. An endless layer stays at the first value.
            fade: Option<Curve> = None => FRACTION;
            /// When it begins.
            start: f64 = 0.0 => SECONDS;
            /// How long it emits or shows.
            duration: Option<f64> = None => SECONDS;
                    }
        "Along a path" {
            /// Carries it along a path layer.
            follow: Option<Follow> = None => ANY;

        }
        "Transform" {
            /// Its place in the effect, or beside the point that it follows.
            position: Vec2 = Vec2::ZERO => PIXELS;
            /// Turns it clockwise.
            rotation: f32 = 0.0 => DEGREES;
            /// Scales sizes, distances and speeds.
            scale: f32 = 1.0 => FACTOR;
            /// Particles move with the layer, and a streak with the effect, in place of staying where they were left.
            attached: bool = false => ANY;
            /// Picks this layer's random variation. Left out, it is a hash of the name.
            seed: Option<u32> = None => COUNT.always_saved();
        }
        "Kind" {
            /// What it draws.
            kind: Kind = Kind::default() => ANY.always_saved();
        }
    }
}

choice! {
    /// The four kinds of layer.
    #[expect(clippy::large_enum_variant, reason = "an effect has few layers, and boxes would burden every match")]
    pub enum Kind {
        /// Sprites that are born, move and die.
        Particles(Particles),
        /// A ribbon behind a moving anchor.
        Streak(Streak),
        /// Strokes to draw, follow or trace.
        Path(Path),
        /// Frame animation from a sheet.
        Clip(Clip),
    }
}

impl Kind {
    /// The kind in lower case, as JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Particles(_) => "particles",
            Self::Streak(_) => "streak",
            Self::Path(_) => "path",
            Self::Clip(_) => "clip",
        }
    }
}

impl Layer {
    /// A layer with default settings.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, ..Self::default() }
    }

    /// Its own position, rotation and scale.
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation, scale: self.scale, mirrored: false }
    }

    /// Calls `visit` with each name of another layer that it holds.
    pub fn for_each_reference(&mut self, mut visit: impl FnMut(&mut String)) {
        self.value().for_each_leaf(&ANY, &mut |value, spec| {
            if let (Value::Text(name), Some(_)) = (value, spec.names_layer) {
                visit(name);
            }
        });
    }

    /// Reads one layer, or a list of them, from RON text.
    pub fn list_from_ron(text: &str) -> Result<Vec<Self>> {
        super::read::layers(text)
    }

    /// The layer as RON text.
    pub fn to_ron(&self) -> String {
        super::write::value_to_ron(self.clone().value())
    }
}

impl Preset {
    /// A preset of these layers, with default settings.
    pub fn of(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().collect(), ..Self::default() }
    }

    /// Reads a preset's text, without checking its values.
    pub fn from_ron(text: &str) -> Result<Self> {
        super::read::preset(text)
    }

    /// The preset's text: one field a line, with defaults left out.
    pub fn to_ron(&self) -> String {
        super::write::preset(self.clone())
    }

    /// The index of the layer called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    /// `wanted`, or if a layer has that name already, `wanted` with the first free number after it.
    pub fn unused_name(&self, wanted: &str) -> String {
        let taken: std::collections::HashSet<&str> = self.layers.iter().map(|layer| layer.name.as_str()).collect();
        let stem = wanted
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(wanted, |(stem, _)| stem);
        let numbered = (2..).map(|number: u32| format!("{stem} {number}"));
        std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|name| !taken.contains(name.as_str()))
            .unwrap_or_default()
    }

    /// Gives each layer the name and the seed that it gets by leaving them out.
    pub(crate) fn fill_in(&mut self) {
        for index in 0..self.layers.len() {
            if self.layers[index].name.is_empty() {
                self.layers[index].name = self.unused_name(self.layers[index].kind.name());
            }
            let layer = &mut self.layers[index];
            layer.seed = layer.seed.or_else(|| Some(hash_name(&layer.name)));
        }
    }

    /// Calls `visit` with each texture that it names.
    pub fn for_each_texture(&mut self, mut visit: impl FnMut(&mut Texture)) {
        self.value().for_each_leaf(&ANY, &mut |value, _| {
            if let Value::Texture(texture) = value {
                visit(texture);
            }
        });
    }

    /// The different textures that it names, in order of first use.
    pub fn textures(&self) -> Vec<Texture> {
        let (mut seen, mut textures) = (std::collections::HashSet::new(), Vec::new());
        self.clone().for_each_texture(|texture| textures.extend(seen.insert(texture.clone()).then(|| texture.clone())));
        textures
    }

    /// Joins the directory of the preset `file` to the path of each texture file. For a symbolic link that is the
    /// directory of its target, unless only the link has the texture beside it.
    pub fn resolve_textures_beside(&mut self, file: &FilePath) {
        let target = super::resolve_link(file);
        self.for_each_texture(|texture| {
            let Texture::File(path) = texture else { return };
            let join = |file: &FilePath| file.parent().unwrap_or(file).join(&**path);
            let beside_target = target.as_deref().map(join).filter(|found| found.exists() || !join(file).exists());
            *texture = Texture::file(beside_target.unwrap_or_else(|| join(file)));
        });
    }
}
