//! Formats that hold an effect's own parameters.

mod collections;
mod designer;
#[allow(unused, reason = "the import tests use the rest")]
#[path = "../../common/engines/mod.rs"]
mod engines;
mod gdx;
mod playback;

use serde_json::json;
use streakline::preset::{Kind, Preset};
use streakline::{Effect, Sprite};

use crate::fixtures::{difference, drawn, picture};
use crate::loaders::as_json;
use crate::support::{Folder, preset_file};

const PARTICLE_FILES: [(&str, &str); 3] =
    [("plist", "cocos.plist"), ("egret-particle", "egret.json"), ("libgdx-particle", "libgdx.p")];

/// The mean count of sprites at `time` over several seeds, and the means of what shows of them.
fn census(effect: &Effect, time: f64) -> [f32; 9] {
    const SEEDS: u32 = 24;
    let seeded = |seed| Effect::new(Preset { seed, ..effect.preset().clone() }).unwrap();
    let sprites: Vec<_> = (0..SEEDS).flat_map(|seed| drawn(&seeded(seed), time).sprites().to_vec()).collect();
    let mean = |of: fn(&Sprite) -> f32| sprites.iter().map(of).sum::<f32>() / sprites.len().max(1) as f32;
    [
        sprites.len() as f32 / SEEDS as f32,
        mean(|sprite| sprite.position.x),
        mean(|sprite| sprite.position.y),
        mean(|sprite| sprite.position.length()),
        mean(|sprite| sprite.size.x),
        mean(|sprite| sprite.rotation),
        mean(|sprite| sprite.color[0].into()),
        mean(|sprite| sprite.color[2].into()),
        mean(|sprite| sprite.color[3].into()),
    ]
}

/// `slack` is a share of each figure's scale: its own size, or for a position the distance from the origin.
#[track_caller]
fn assert_alike(own: &Effect, other: &Effect, times: &[f64], slack: f32, what: &str) {
    for &time in times {
        let (a, b) = (census(own, time), census(other, time));
        let scale = |at: usize| if (1..=2).contains(&at) { a[3] * 2.0 } else { a[at].abs() };
        assert!((0..9).all(|at| (a[at] - b[at]).abs() <= scale(at) * slack + 1.0), "{what} at {time}:\n{a:?}\n{b:?}");
    }
}

fn with_layer(layer: &str, particles: &str) -> Folder {
    let folder = Folder::new();
    folder.write("fx.ron", playback::format_preset("", layer, particles));
    folder
}

#[test]
fn particles_that_every_format_holds_come_back_alike() {
    let fountain = "rate: 200, life: (0.8, 1.2), direction: (-80, -40), speed: (100, 140), gravity: (10, 150),
        shape: Box(size: (40, 10)), size: (from: (20, 30), to: 4), rotation: (from: 10, to: (80, 100)), opacity: (from: 1, to: 0.2)";
    let cases = [
        ("", fountain),
        ("duration: 0.5, scale: 2, opacity: 0.5, blend: Add", fountain),
        ("rotation: 30", "bursts: [(count: 60)], life: 2, direction: (0, 20), radius: (from: 0, to: 90), spin: 45"),
    ];
    for (layer, particles) in cases {
        let folder = with_layer(layer, particles);
        for (format, file) in PARTICLE_FILES {
            folder.export(&format!("fx.ron --format {format} -o {file}"));
            assert_alike(
                &folder.effect("fx.ron"),
                &folder.effect(file),
                &[0.4, 1.1],
                0.08,
                &format!("{format}, {layer}"),
            );
        }
    }
}

#[test]
fn a_plist_has_every_key_with_y_up_and_its_light_is_the_same() {
    let particles = r##"rate: 30, life: (1, 3), direction: (-100, -60), speed: 50, gravity: (5, 80), tangential: (10, 30),
        size: (8, 12), color: [(0, "#ff0000"), (1, "#0000ff00")]"##;
    let folder = with_layer("", particles);
    folder.export("fx.ron --format plist --target cocos2d-x -o out.plist");
    let keys = as_json(&plist::Value::from_file(folder.path("out.plist")).unwrap());
    let wanted = json!({
        "maxParticles": 60.0, "particleLifespan": 2.0, "particleLifespanVariance": 1.0, "duration": -1.0, "angle": 80.0,
        "angleVariance": 20.0, "gravityy": -80.0, "tangentialAcceleration": -20.0, "tangentialAccelVariance": 10.0,
        "startParticleSize": 10.0, "finishParticleSize": -1.0, "startColorRed": 1.0, "finishColorAlpha": 0.0,
        "blendFuncSource": 1, "blendFuncDestination": 771, "yCoordFlipped": 1, "emitterType": 0.0, "minRadiusVariance": 0.0,
    });
    wanted.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&keys[key], value, "{key}"));
    assert_eq!(keys.as_object().unwrap().len(), 55);

    for aspect in ["1", "0.5", "2"] {
        let folder =
            with_layer("blend: Add", &format!("bursts: [(count: 1)], size: 40, opacity: 0.6, aspect: {aspect}"));
        folder.export("fx.ron --format plist -o out.plist");
        let [own, reopened] = ["fx.ron", "out.plist"].map(|file| picture(&folder.effect(file), 0.5, 100));
        assert!(difference(&own, &reopened) <= 6, "{aspect}");
    }
}

#[test]
fn the_star_burst_reaches_libgdx_looking_the_same() {
    let folder = Folder::new();
    folder.write("fx.ron", std::fs::read(preset_file("star-burst")).unwrap());
    assert_eq!(folder.export("fx.ron --format libgdx-particle -o out.p"), "");
    let reopened = folder.effect("out.p");
    assert_alike(&folder.effect("fx.ron"), &reopened, &[0.05, 0.2, 0.4, 0.55], 0.08, "the star burst");
    let born = drawn(&reopened, 0.0);
    let colors: std::collections::HashSet<_> = born.sprites().iter().map(|sprite| sprite.color).collect();
    assert!(born.sprites().len() == 30 && colors.len() >= 12 && colors.iter().flatten().all(|&level| level >= 178));
    for layer in &reopened.preset().layers {
        let Kind::Particles(particles) = &layer.kind else { unreachable!() };
        let alone = Effect::new(Preset::of([layer.clone()])).unwrap();
        let dying = drawn(&alone, f64::from(particles.life.0) - 1e-4).sprites()[0];
        assert!((99.9..110.1).contains(&dying.position.length()) && (0.3..0.7).contains(&particles.life.0));
        assert!((dying.size.x - 5.0).abs() < 0.1 && (dying.rotation - 360.0).abs() < 0.2);
    }
    // The engine reads by position, and takes a third empty line or a fraction in a count as an error.
    let file = folder.read("out.p");
    assert!(file.is_ascii() && file.ends_with(".png\n") && !file.contains("\n\n\n\n"));
    let titles = "Delay,Duration,Count,Emission,Life,Life Offset,X Offset,Y Offset,Spawn Shape,Spawn Width,Spawn Height,\
        X Scale,Y Scale,Velocity,Angle,Rotation,Wind,Gravity,Tint,Transparency,Options,Image Paths";
    for emitter in file.split("\n\n\n") {
        let own = emitter.lines().filter(|line| line.starts_with("- ")).map(|line| line.trim_matches(['-', ' ']));
        assert_eq!(own.collect::<Vec<_>>().join(","), titles);
        assert!(emitter.contains("- Count - \nmin: 2\nmax: 2\n"));
    }
}

#[test]
fn libgdx_takes_drag_curves_shapes_and_repeats() {
    let cases = [
        (
            "",
            r#"rate: 120, life: (0.5, 1), direction: (0, 90), speed: 300, drag: (1, 3), gravity: (0, 200), spin: (0, 90)"#,
        ),
        (
            "position: (30, -20)",
            r#"rate: 80, rate_curve: "bell", shape: Line(angle: 30), size: (from: 30, curve: "pop")"#,
        ),
        ("start: 0.1", r#"bursts: [(count: 40, rounds: 3)], shape: Ring(), outward: true, direction: 0, speed: 80"#),
        (
            "",
            r##"bursts: [(count: 40, rounds: 0)], direction: 0, radius: (from: 0, to: 90, curve: "snap"), palette: ["#f00", "#00f"]"##,
        ),
    ];
    for (layer, particles) in cases {
        let folder = with_layer(layer, particles);
        folder.export("fx.ron --format libgdx-particle -o out.p");
        assert_alike(&folder.effect("fx.ron"), &folder.effect("out.p"), &[0.85, 1.35], 0.12, particles);
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused_by_name_unless_approximated() {
    let folder =
        with_layer("", r#"rate: 20, turbulence: (), size: (from: 30, curve: "bell"), radial: 9, red: (0.5, 1)"#);
    let faults: [&[&str]; 3] =
        [&["`size`", "`red`", "`cocos`"], &["`size`", "no tint", "`egret`"], &["`radial`", "`libgdx`"]];
    for ((format, file), words) in PARTICLE_FILES.into_iter().zip(faults) {
        folder.refuses(
            &format!("fx.ron --format {format} -o {file}"),
            &[words, &["fx.ron", "`turbulence`", "Bake"]].concat(),
        );
        assert!(!folder.path(file).exists());
        assert!(folder.export(&format!("fx.ron --format {format} --approximate -o {file}")).contains("`turbulence`"));
        assert!(census(&folder.effect(file), 2.0)[4] > 10.0);
    }
    folder.refuses("fx.ron --format tmx -o out.tmx", &["no path"]);
    folder.write("fx.ron", std::fs::read(preset_file("fireworks")).unwrap());
    folder.refuses("fx.ron --format libgdx-particle -o out.p", &["`area`"]);
}

#[test]
fn a_path_comes_back_from_tmx() {
    let folder = Folder::new();
    let strokes = "(points: [(10, 20), (90.25, 30), (40, 300)], checkpoints: [(10, 20), (40, 300)]),
        (points: [(0, 0), (50, 0), (50, 50)], closed: true, tension: 1)";
    folder.write(
        "fx.ron",
        format!("(layers: [(position: (5, -5), scale: 2, kind: Path(tension: 0.25, strokes: [{strokes}]))])"),
    );
    folder.export("fx.ron --format tmx -o out.tmx");
    let Kind::Path(path) = folder.effect("out.tmx").preset().layers[0].kind.clone() else { unreachable!() };
    let points = |points: &[streakline::Vec2]| points.iter().map(|point| point.to_array()).collect::<Vec<_>>();
    assert_eq!(points(&path.strokes[0].points), [[25.0, 35.0], [185.5, 55.0], [85.0, 595.0]]);
    assert_eq!(points(&path.strokes[0].checkpoints), [[25.0, 35.0], [85.0, 595.0]]);
    assert_eq!((path.tension, path.strokes[1].tension, path.strokes[1].closed), (0.25, Some(1.0), true));
    folder.write("fx.ron", folder.read("fx.ron").replace("checkpoints:", "corners: [1], checkpoints:"));
    folder.refuses("fx.ron --format tmx -o out.tmx", &["`corners`"]);
}

#[test]
fn a_bundle_works_without_the_files_that_it_was_made_from() {
    let folder = Folder::new();
    folder.write_clip("");
    let wanted = picture(&folder.effect("clip.ron"), 0.35, 32);
    folder.export("clip.ron --format bundle -o out/hero");
    folder.export("clip.ron --format bundle -o out/named/fx.ron");
    std::fs::remove_file(folder.path("art.png")).unwrap();
    assert_eq!(folder.list("out/hero"), [".streakline_bundle", "art.png", "hero.ron"]);
    assert!(
        ["out/hero/hero.ron", "out/named/fx.ron"].iter().all(|file| picture(&folder.effect(file), 0.35, 32) == wanted)
    );
    folder.refuses("clip.ron --format bundle -o again", &["art.png"]);
}
