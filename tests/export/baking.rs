use streakline::bake::{self, Bake, BlendSupport, Container, Options, Progress, Timing};
use streakline::formats::gallery::GALLERY;
use streakline::{Effect, vec2};

use crate::fixtures::{SPARKS, difference, drawn, over, picture};
use crate::support::Folder;

const STREAM: Container = Container::Stream { bytes_per_pixel: 4 };

fn effect(text: &str) -> Effect {
    Effect::from_ron(text).unwrap()
}

fn bake(effect: &Effect, options: &Options) -> Bake {
    Bake::new(effect, options, STREAM, BlendSupport::default(), &Progress::default()).unwrap()
}

#[test]
fn half_transparent_pixels_stay_white() {
    let folder = Folder::new();
    let square = r#"Particles(bursts: [(count: 1)], texture: "square", size: 16)"#;
    folder.write("fx.ron", format!("(layers: [(opacity: 0.5, position: (0.5, 0.25), kind: {square})])"));
    folder.export("fx.ron --format frames --seconds 0.1 --size 32x32 -o fx");
    folder.export("fx.ron --format texturepacker -o sheet.json");
    for (name, [x, y]) in [("fx/fx_0000.png", [16, 16]), ("sheet.png", [8, 8])] {
        let image = folder.image(name);
        assert!(image[(x, y)].0.iter().zip([255, 255, 255, 128]).all(|(own, wanted)| own.abs_diff(wanted) <= 1));
        assert!(over(&image, 255).iter().all(|&channel| channel >= 254));
    }
}

#[test]
fn additive_light_is_right_over_black_and_unlit_pixels_are_transparent() {
    let sparks = effect(SPARKS);
    let bake = bake(&sparks, &Options { size: Some([256; 2]), ..Options::default() });
    for index in [0, 4, 9] {
        let (frame, wanted) = (bake.frame(index).unwrap(), picture(&sparks, index as f64 / 30.0, 256));
        assert!(difference(&over(&frame, 0), &wanted) <= 1);
        assert_eq!(frame[(0, 0)].0, [0; 4]);
    }
}

#[test]
fn endless_and_looping_effects_bake_with_no_seam() {
    let layers = "layers: [(kind: Particles(rate: 20, life: 2.5, speed: 40))]";
    for (text, seconds) in
        [(format!("(seed: 7, {layers})"), Some(1.0)), (format!("(seed: 7, duration: 1, loop: true, {layers})"), None)]
    {
        let bake = bake(&effect(&text), &Options { frame_rate: Some(30.0), seconds, ..Options::default() });
        assert_eq!(bake.timing.count, 30);
        assert!((0..30).all(|index| bake.timing.draw(index).sprites().len().abs_diff(50) <= 1));
        assert!(difference(&bake.frame(30).unwrap(), &bake.frame(0).unwrap()) <= 1);
        // Across the seam each particle moves on by one frame's travel, as it does anywhere else.
        let (last, first) = (bake.timing.draw(29), bake.timing.draw(0));
        let goes_on = |old: &&streakline::Sprite| {
            first.sprites().iter().any(|new| (new.position.distance(old.position) - 40.0 / 30.0).abs() < 0.01)
        };
        assert!(last.sprites().iter().filter(goes_on).count() >= 49);
    }
}

#[test]
fn an_endless_effect_loops_over_whole_rounds_of_its_path() {
    let text = r#"(layers: [
        (name: "ring", hidden: true, kind: Path(strokes: [(closed: true, points: [(50, 0), (0, 50), (-50, 0), (0, -50)])])),
        (follow: (path: "ring", seconds: 1.25, repeat: true), kind: Streak())])"#;
    let usual = Timing::new(&effect(text), &Options::default()).unwrap();
    assert!((usual.count as f64 / usual.frame_rate - 1.25).abs() < 1e-9 && usual.notes.is_empty());
    let wanted = drawn(&effect(text), 2.5).bounds().unwrap();
    let first = usual.draw(0).bounds().unwrap();
    assert!(first.0.distance(wanted.0) < 0.5 && first.1.distance(wanted.1) < 0.5, "{first:?} {wanted:?}");
    let cut_short = Timing::new(&effect(text), &Options { seconds: Some(0.5), ..Options::default() }).unwrap();
    assert!(cut_short.notes[0].contains("the loop jumps"));
}

/// The particles that spawn in one loop of a bake, per second. Each must live for exactly `life` seconds.
fn measure_baked_rate(timing: &Timing, layer: usize, life: f64) -> f64 {
    let count_live = |index: usize| {
        let (mut player, mut list) = (streakline::Player::new(&timing.effect), streakline::DrawList::new());
        player.seek((index as f64 + 0.5) / 2000.0 * timing.count as f64 / timing.frame_rate);
        player.draw_layer(layer, &mut list);
        list.sprites().len() as f64
    };
    (0..2000).map(count_live).sum::<f64>() / 2000.0 / life
}

#[test]
fn a_loop_keeps_the_rate_of_sparse_emitters() {
    let particles = |settings: &str| format!("(kind: Particles(life: 0.5, {settings})),");
    let hidden_source = r#"(name: "drop", hidden: true, kind: Particles(rate: 0.3, life: 0.1)),"#;
    let cases = [
        (particles("rate: 0.1"), vec![0.1]),
        (particles("rate: 1.4"), vec![1.4]),
        (particles("rate: 30") + &particles("rate: 0.3") + &particles("rate: 0.7"), vec![30.0, 0.3, 0.7]),
        (
            particles("bursts: [(count: 2, every: 1, rounds: 0)]")
                + &particles("bursts: [(count: 7, every: 0.7, rounds: 0)]"),
            vec![2.0, 10.0],
        ),
        (particles(r#"rate: 0.5, rate_curve: "linear", cycle: 1.5"#), vec![0.25]),
        (particles(r#"source: (layer: "drop"), bursts: [(count: 10)]"#) + hidden_source, vec![3.0]),
    ];
    for (layers, rates) in cases {
        for frame_rate in [None, Some(24.0)] {
            let timing =
                Timing::new(&effect(&format!("(layers: [{layers}])")), &Options { frame_rate, ..Options::default() })
                    .unwrap();
            for (layer, &expected) in rates.iter().enumerate() {
                let actual = measure_baked_rate(&timing, layer, 0.5);
                assert!(
                    (actual / expected - 1.0).abs() <= 0.05 && timing.notes.is_empty(),
                    "{layers}: {actual} for {expected}, {:?}",
                    timing.notes
                );
            }
        }
    }
    let too_short = Options { seconds: Some(1.0), ..Options::default() };
    assert!(
        Timing::new(&effect(&format!("(layers: [{}])", particles("rate: 0.1"))), &too_short).unwrap().notes[0]
            .contains("but 1.000")
    );
}

#[test]
fn the_command_line_bakes_what_render_draws() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    folder.export("fx.ron --format frames --seconds 0.5 --fps 24 --size 64x64 -o out");
    assert_eq!(folder.list("out").len(), 12);
    for (index, time) in [(0, "0"), (6, "0.25"), (9, "0.375")] {
        folder.run(&["render", "fx.ron", "--at", time, "--size", "64x64", "-o", "wanted.png"]);
        assert!(difference(&folder.image(&format!("out/out_{index:04}.png")), &folder.image("wanted.png")) <= 1);
    }
    folder.refuses("gone.ron --format frames -o out", &["gone.ron"]);
    folder.refuses("fx.ron --format frames -o fx.ron/out", &["fx.ron/out", "not a directory"]);
}

#[test]
fn the_area_fits_the_effect_and_blank_frames_keep_their_time() {
    let square =
        r#"Particles(bursts: [(count: 1, at: 0.5)], life: 0.5, texture: "square", size: 10, direction: 0, speed: 100)"#;
    let effect = effect(&format!("(layers: [(position: (30, 20), kind: {square})])"));
    let options = Options { frame_rate: Some(10.0), scale: 2.0, ..Options::default() };
    let flipbook = bake(&effect, &options).flipbook("fx", STREAM, &Progress::default()).unwrap();
    let animation = &flipbook.animations[0];
    assert_eq!((animation.size, animation.pivot), ([100, 20], vec2(-50.0, -30.0)));
    let cels: Vec<_> = animation.cels.iter().map(|cel| (cel.image_index, cel.corner[0])).collect();
    assert_eq!(cels, [(0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (1, 0), (1, 20), (1, 40), (1, 60), (1, 80)]);
    assert_eq!(flipbook.images.iter().map(|image| image.dimensions()).collect::<Vec<_>>(), [(1, 1), (20, 20)]);
    // The last frame at 30 fps comes 14/30 s after the birth.
    assert_eq!(bake::default_area(&effect), Some((vec2(25.0, 15.0), vec2(82.0, 25.0))));
}

#[test]
fn every_gallery_preset_has_a_default_bake_that_needs_no_warning() {
    for entry in GALLERY {
        let effect = Effect::new(entry.preset().unwrap()).unwrap();
        let timing = Timing::new(&effect, &Options::default()).unwrap();
        assert!(timing.notes.is_empty() && timing.count > 1, "{}: {:?}", entry.title(), timing.notes);
        assert!(bake::default_area(&effect).is_some(), "{}", entry.title());
    }
}

#[test]
fn limits_and_bad_options_are_refused_by_name() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    folder.refuses("fx.ron --format gif --seconds 1000 -o out.gif", &["fx.ron", "10,000 frames a bake"]);
    folder.refuses("fx.ron --format gif --size 20000x1 -o out.gif", &["16,384 px a side"]);
    folder.refuses("fx.ron --format egret --scale 1000 -o out.json", &["16,384 px a side"]);
    for wrong in ["--fps=0", "--seconds=0", "--scale=NaN", "--size=0x4", "--format=flash"] {
        folder.command(&["export", "fx.ron", "--format", "gif", "-o", "out.gif", wrong]).assert().code(2);
    }
    let usual = Options::default();
    for options in [
        Options { scale: f32::NAN, ..usual },
        Options { seconds: Some(-1.0), ..usual },
        Options { start: f64::INFINITY, ..usual },
    ] {
        assert!(Timing::new(&effect(SPARKS), &options).is_err());
    }
    assert_eq!(folder.list(""), ["fx.ron"]);
    folder.write("empty.ron", "(layers: [])");
    assert!(folder.export("empty.ron --format godot -o out.tres").contains("every frame is blank"));
}
