//! Bakes that are large: they fit in memory, or are refused from their bounds with settings that work.

use streakline::bake::{Bake, BlendSupport, Container, Options, Packing, Progress};
use streakline::formats::gallery::GALLERY;
use streakline::{Effect, preset::Preset};

use crate::fixtures::SPARKS;
use crate::support::{Folder, preset_file};

const WIDE: &str = "(layers: [(kind: Particles(bursts: [(count: 50)], life: 5, speed: 1500))])";
const FALL: &str = "(layers: [(kind: Particles(bursts: [(count: 50)], life: 4, speed: 600, gravity: (0, 980)))])";

/// Runs the program with 2 GB of address space, and returns its exit status and standard error.
#[cfg(target_os = "linux")]
fn run_capped(directory: &Folder, arguments: &str) -> (Option<i32>, String) {
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", "ulimit -v 2000000; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_streakline")])
        .args(arguments.split(' '));
    // Each thread takes address space of its own, whether or not it uses memory.
    let output = command.env("RAYON_NUM_THREADS", "2").current_dir(directory.path("")).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

/// The options that a refusal suggests last.
fn parse_advice(message: &str) -> &str {
    message.trim_end().rsplit_once("with ").unwrap_or_else(|| panic!("no advice in: {message}")).1
}

#[test]
fn an_impossible_sheet_is_refused_before_a_frame_is_drawn() {
    for (text, one_page) in [(WIDE, false), (WIDE, true), (FALL, false), (FALL, true)] {
        let (container, effect) =
            (Container::Sheet { packing: &Packing::default(), one_page }, Effect::from_ron(text).unwrap());
        let progress = Progress::default();
        let plan = |scale| {
            Bake::new(&effect, &Options { scale, ..Options::default() }, container, BlendSupport::default(), &progress)
        };
        let message = plan(1.0).unwrap_err().cause;
        let scale = parse_advice(&message).strip_prefix("--scale ").unwrap().parse().unwrap();
        assert!(plan(scale).is_ok() && plan(scale * 1.5).is_err() && progress.fraction() == 0.0, "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_suggested_settings_work_in_2_gb() {
    let directory = Folder::new();
    directory.write("wide.ron", WIDE);
    directory.write("fall.ron", FALL);
    for arguments in [
        "wide.ron --format godot --fps 2 -o wide.tres",
        "fall.ron --format egret --fps 2 --largest-page 2048 -o fall.json",
        "fall.ron --format libgdx --fps 2 --background 000000 -o opaque.atlas",
    ] {
        let (status, message) = run_capped(&directory, &format!("export {arguments}"));
        assert_eq!(status, Some(1), "{message}");
        assert_eq!(
            run_capped(&directory, &format!("export {arguments} {}", parse_advice(&message))).0,
            Some(0),
            "{message}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_largest_size_works_or_is_refused_by_a_named_limit() {
    let directory = Folder::new();
    directory.write("fx.ron", SPARKS);
    let export = |options: &str| run_capped(&directory, &format!("export fx.ron --size 16384x16384 {options}"));
    assert_eq!(export("--format godot -o fx.tres").0, Some(0));
    for (options, limit) in [
        ("--format gif -o fx.gif", "1,280 MB of pixel memory"),
        ("--format apng -o movie.png", "1,280 MB of pixel memory"),
        ("--format egret --background 000000 -o clip.json", "a page of 16384x16384"),
    ] {
        let (status, message) = export(options);
        assert!(status == Some(1) && message.contains(limit) && message.contains(" --size "), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs 1.2 GB of memory"]
fn the_largest_frame_and_texture_fit_in_2_gb() {
    let directory = Folder::new();
    directory.write("fx.ron", SPARKS);
    assert_eq!(
        run_capped(&directory, "export fx.ron --format frames --size 16384x16384 --seconds 0.06 -o frames").0,
        Some(0)
    );
    // One bit a pixel in the file, and 1 GB decoded.
    let mut encoder = png::Encoder::new(std::fs::File::create(directory.path("huge.png")).unwrap(), 16384, 16384);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0xff; 16384 * 16384 / 8]).unwrap();
    directory.write("fx.ron", r#"(layers: [(kind: Particles(bursts: [(count: 1)], life: 0.1, texture: "huge.png"))])"#);
    directory.write(
        "clip.ron",
        r#"(layers: [(kind: Clip(texture: "huge.png", frames: [(region: (width: 9, height: 9))]))])"#,
    );
    for command in
        ["check fx.ron", "export fx.ron --format godot -o fx.tres", "export clip.ron --format egret -o clip.json"]
    {
        assert_eq!(run_capped(&directory, command), (Some(0), String::new()), "{command}");
    }
    let (status, message) = run_capped(&directory, "render fx.ron --at 0 --size 16384x16384 -o fx.png");
    assert!(status == Some(1) && message.contains("1,280 MB of pixel memory"), "{message}");
}

#[test]
fn a_page_that_is_too_small_suggests_a_page_and_a_scale_that_fit() {
    let directory = Folder::new();
    directory.write("fx.ron", SPARKS);
    let output =
        directory.command(&["export", "fx.ron", "--format=egret", "--largest-page=256", "-o", "fx.json"]).output();
    let message = String::from_utf8(output.unwrap().stderr).unwrap();
    let (page_advice, scale_advice) = message.split_once(", or ").unwrap();
    directory.export(&format!("fx.ron --format egret {} -o fx.json", parse_advice(page_advice)));
    directory.export(&format!("fx.ron --format egret --largest-page 256 {} -o fx.json", parse_advice(scale_advice)));
    directory.refuses("fx.ron --format godot --largest-page 64 -o fx.tres", &["a frame of", "64x64", "would fit"]);
}

#[test]
fn every_gallery_preset_fits_one_page_at_defaults() {
    for entry in GALLERY {
        let (container, preset): (_, Preset) =
            (Container::Sheet { packing: &Packing::default(), one_page: true }, entry.preset().unwrap());
        let bake = Bake::new(
            &Effect::new(preset).unwrap(),
            &Options::default(),
            container,
            BlendSupport::default(),
            &Progress::default(),
        );
        assert!(bake.is_ok(), "{}: {:?}", entry.name, bake.err());
    }
    let directory = Folder::new();
    directory.run(&["export", &preset_file("explosion"), "--format", "aseprite", "-o", "fx.json"]);
    let (width, height) = image::image_dimensions(directory.path("fx.png")).unwrap();
    assert!(width.max(height) > 2048 && directory.effect("fx.json").preset().layers.len() == 1);
}

#[test]
fn a_size_that_crops_says_so_and_names_a_scale_that_does_not() {
    let directory = Folder::new();
    directory.write("fx.ron", SPARKS);
    for command in
        ["export fx.ron --format frames --background 000000 -o out", "render fx.ron --at 0.3 -o out/out_0009.png"]
    {
        let run = |options: &str| {
            let output = directory
                .command(&format!("{command} --size 64x48 {options}").split_whitespace().collect::<Vec<_>>())
                .assert()
                .success();
            String::from_utf8(output.get_output().stderr.clone()).unwrap()
        };
        let note = run("");
        assert!(
            note.contains("cropped to 64x48") && directory.image("out/out_0009.png").dimensions() == (64, 48),
            "{note}"
        );
        assert_eq!(run(parse_advice(&note)), "");
    }
}
