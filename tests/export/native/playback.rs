//! Exports an effect and loads the result into the model of its engine.

use streakline::Effect;

use super::engines::designer::{Engine, ParticleSystem};
use super::engines::gdx::ParticleEffect;
use super::engines::{FRAME_RATES, Model, measure_count_error};
use crate::support::Folder;

/// The exporters promise a live count within this fraction of its peak.
pub const MAX_COUNT_ERROR: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    LibGdx,
    Egret,
    Creator,
    Cocos2dX,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::LibGdx, Self::Egret, Self::Creator, Self::Cocos2dX];

    pub fn get_output(self) -> &'static str {
        match self {
            Self::LibGdx => "out.p",
            Self::Egret => "out.json",
            Self::Creator | Self::Cocos2dX => "out.plist",
        }
    }

    /// Exports the file `input` with the command line, and returns its notes or its error.
    pub fn try_export(self, directory: &Folder, input: &str, options: &[&str]) -> Result<String, String> {
        let format: &[&str] = match self {
            Self::LibGdx => &["libgdx-particle"],
            Self::Egret => &["egret-particle"],
            Self::Creator => &["plist"],
            Self::Cocos2dX => &["plist", "--target", "cocos2d-x"],
        };
        let arguments = [&["export", input, "-o", self.get_output(), "--format"], format, options].concat();
        let output = directory.command(&arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{message}");
        if output.status.success() { Ok(message) } else { Err(message) }
    }

    pub fn load_system(self, directory: &Folder) -> ParticleSystem {
        let engine = match self {
            Self::Egret => Engine::Egret,
            Self::Creator => Engine::Creator,
            Self::Cocos2dX => Engine::Cocos2dX,
            Self::LibGdx => panic!("libGDX does not use Particle Designer's model"),
        };
        ParticleSystem::load(engine, &directory.path(self.get_output()))
    }

    pub fn load_model(self, directory: &Folder) -> Box<dyn Model> {
        match self {
            Self::LibGdx => Box::new(ParticleEffect::parse(&directory.read(self.get_output()))),
            _ => Box::new(self.load_system(directory)),
        }
    }

    /// Exports `preset`, which this target must hold.
    #[track_caller]
    pub fn export(self, preset: &str) -> Folder {
        let directory = write_preset(preset);
        self.try_export(&directory, "fx.ron", &[]).unwrap_or_else(|error| panic!("{self:?}, {preset}: {error}"));
        directory
    }

    /// Asserts that exporting `preset` is rejected with a message that contains `expected`, and noted if approximated.
    #[track_caller]
    pub fn assert_rejects(self, preset: &str, expected: &str) {
        let directory = write_preset(preset);
        let error = self.try_export(&directory, "fx.ron", &[]).expect_err(preset);
        assert!(error.contains(expected), "{error}");
        assert!(self.try_export(&directory, "fx.ron", &["--approximate"]).unwrap().contains(expected));
        directory.effect(self.get_output());
    }

    /// Compares the export in `directory`, as its engine plays it, with `effect` and with its own import. Returns a
    /// description of the count errors if one is too large.
    pub fn find_count_failure(self, directory: &Folder, effect: &Effect, name: &str) -> Option<String> {
        let model = self.load_model(directory);
        let errors = FRAME_RATES.map(|fps| measure_count_error(effect, &*model, fps));
        let reopened_error = measure_count_error(&directory.effect(self.get_output()), &*model, 60.0);
        let report = format!("{self:?} {name}: {errors:.3?} at {FRAME_RATES:?} fps, reopened {reopened_error:.3}");
        println!("{report}");
        errors.into_iter().chain([reopened_error]).any(|error| error > MAX_COUNT_ERROR).then_some(report)
    }

    #[track_caller]
    pub fn assert_counts_match(self, presets: &[String]) {
        let find_failure = |preset: &String| {
            let directory = self.export(preset);
            self.find_count_failure(&directory, &directory.effect("fx.ron"), preset)
        };
        let failures: Vec<_> = presets.iter().filter_map(find_failure).collect();
        assert!(failures.is_empty(), "{failures:#?}");
    }
}

/// A preset of one particle layer, from the fields of the effect, of the layer and of its particles.
pub fn format_preset(effect: &str, layer: &str, particles: &str) -> String {
    format!(r#"(layers: [(name: "fx", kind: Particles({particles}), {layer})], {effect})"#)
}

pub fn write_preset(preset: &str) -> Folder {
    let directory = Folder::new();
    directory.write("fx.ron", preset);
    directory
}
