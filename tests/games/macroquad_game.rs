//! The example game in a real window.

use std::path::Path;
use std::process::{Child, Command};

use streakline::formats::save;
use streakline::preset::Kind;
use streakline::{Color, Effect};

use crate::support::{ROOT, eventually};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// How many of the screen's pixels are this colour, give or take rounding.
fn count_pixels(color: [u8; 3]) -> usize {
    let arguments = ["-silent", "-window", "root", "-depth", "8", "rgb:-"];
    let pixels = Command::new("import").args(arguments).output().expect("ImageMagick is installed").stdout;
    let is_alike = |pixel: &&[u8]| pixel.iter().zip(color).all(|(&seen, wanted)| seen.abs_diff(wanted) <= 3);
    pixels.chunks(3).filter(is_alike).count()
}

#[test]
#[ignore = "needs an X display, OpenGL, ImageMagick and `cargo build --example macroquad_game`"]
fn a_preset_saved_while_the_game_runs_changes_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["trace-lock", "movie-clip", "motion-streak", "star-burst"] {
        let effect = Effect::load(format!("{ROOT}/presets/{name}.ron")).unwrap();
        save(effect.preset(), &folder.path().join(name).with_extension("ron")).unwrap();
    }
    let program = Path::new(env!("CARGO_BIN_EXE_streakline")).with_file_name("examples/macroquad_game");
    let _game = Running(Command::new(program).arg(folder.path()).spawn().expect("the example is built"));
    eventually("background", || (count_pixels([0x14, 0x18, 0x24]) > 100_000).then_some(()));
    assert_eq!(count_pixels([255, 0, 255]), 0);

    let file = folder.path().join("trace-lock.ron");
    let mut preset = Effect::load(&file).unwrap().preset().clone();
    let letter = preset.find("letter").unwrap();
    let Kind::Path(path) = &mut preset.layers[letter].kind else { panic!("the letter is a path") };
    (path.guide, path.width) = (Some(Color::new(1.0, 0.0, 1.0, 1.0)), 30.0);
    save(&preset, &file).unwrap();
    // The T has 480 px of line, and most of its width is solid.
    eventually("magenta guide", || (count_pixels([255, 0, 255]) > 480 * 20).then_some(()));
}
