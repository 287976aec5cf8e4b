use std::path::{Path, PathBuf};

use serde_json::Value;
use streakline::formats::{Opened, open};
use streakline::{DrawList, Effect, Player, Sprite};
use tempfile::TempDir;

/// An empty folder in which the program is run, with no display.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder with the image that the samples name.
    pub fn with_sheet() -> Self {
        let folder = Self::new();
        folder.write_image("sheet.png", [32, 16], |x, y| [x as u8, y as u8, 0, 255]);
        folder
    }

    /// Writes a file and opens it.
    #[track_caller]
    pub fn open(&self, name: &str, contents: impl AsRef<[u8]>) -> Opened {
        open(&self.write(name, contents)).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write_image(&self, name: &str, size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> PathBuf {
        let image = image::RgbaImage::from_fn(size[0], size[1], |x, y| image::Rgba(pixel(x, y)));
        streakline::formats::write_png(&self.path(name), &image).unwrap();
        self.path(name)
    }

    pub fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn command(&self, arguments: &[&str]) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_streakline"));
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").args(arguments);
        command
    }

    /// Runs a command that must succeed, and gives what it printed.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    /// As `run`, for a command that prints a line of JSON for each result.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        self.run(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Runs a command that must exit with status 1, saying all of `words` on standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str], words: &[&str]) {
        let message = String::from_utf8(self.command(arguments).assert().code(1).get_output().stderr.clone()).unwrap();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub fn preset_file(name: &str) -> String {
    format!("{}/presets/{name}.ron", env!("CARGO_MANIFEST_DIR"))
}

/// The folder of other people's files, which is not part of this project.
pub fn corpus() -> PathBuf {
    std::env::var_os("STREAKLINE_CORPUS").expect("STREAKLINE_CORPUS names the corpus folder").into()
}

/// Each file that a manifest lists under `folder`, with what it says of it.
pub fn manifest(name: &str, folder: &str) -> Vec<(PathBuf, String)> {
    let rows = std::fs::read_to_string(corpus().join(name)).unwrap();
    let row =
        |line: &str| (corpus().join(line.split('\t').next().unwrap()), line.rsplit('\t').next().unwrap().to_owned());
    rows.lines().filter(|line| line.starts_with(&format!("{folder}/"))).map(row).collect()
}

/// One of our own small files in another tool's format.
pub fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/files/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The settings of the layer at an index, which must be of this kind.
macro_rules! settings {
    ($opened:expr, $index:expr, $kind:ident) => {
        match &$opened.effect.preset().layers[$index].kind {
            streakline::preset::Kind::$kind(settings) => settings.clone(),
            other => panic!("it is a {} layer", other.name()),
        }
    };
}
pub(crate) use settings;

pub fn sprites_at(effect: &Effect, time: f64) -> Vec<Sprite> {
    let (mut player, mut list) = (Player::new(effect), DrawList::new());
    player.seek(time);
    player.draw(&mut list);
    list.sprites().to_vec()
}

/// Seeded numbers from -1 to 1.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self) -> f64 {
        // SplitMix64, whose streams are unrelated even for neighbouring seeds.
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }
}
