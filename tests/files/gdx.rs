//! libGDX particle files, against a model of the engine.

#[allow(unused, reason = "the export tests use the rest")]
#[path = "../common/engines/mod.rs"]
pub mod engines;

use engines::gdx::{Emitter, ParticleEffect};
use engines::{Model, measure_count_error, select_frame_rates};
use glam::{DVec2, dvec2};
use streakline::preset::{Preset, Range, Shape, SheetPlay};
use streakline::{Effect, Player, vec2};

use crate::support::*;

/// The text with some values replaced. `change` gets a section, a key and the line before.
fn edited(text: &str, change: impl Fn(&str, &str, &str) -> Option<String>) -> String {
    let (mut section, mut before) = ("", "");
    let lines = text.lines().map(|line| {
        section = line.strip_prefix("- ").map_or(section, |title| title.trim_end_matches([' ', '-']));
        let (key, value) = line.split_once(": ").unwrap_or_default();
        let changed = change(section, key, std::mem::replace(&mut before, value));
        changed.map_or_else(|| format!("{line}\n"), |value| format!("{key}: {value}\n"))
    });
    lines.collect()
}

fn with_values(text: &str, values: &[(&str, &str, &str)]) -> String {
    edited(text, |section, key, _| {
        values.iter().rfind(|row| row.0 == section && key.starts_with(row.1)).map(|row| row.2.into())
    })
}

fn each_layer(text: &str) -> impl Iterator<Item = (Effect, Emitter)> {
    let layers = Folder::with_sheet().open("fx.p", text).effect.preset().layers.clone();
    let emitters = ParticleEffect::parse(text).0;
    assert_eq!(layers.len(), emitters.len());
    layers.into_iter().map(|layer| Effect::new(Preset::of([layer])).unwrap()).zip(emitters)
}

/// Cuts each emitter down to its first particle, with no variance, and follows it.
fn assert_follows_the_equations(text: &str) {
    let fixed = edited(text, |_, key, before| key.ends_with("Max").then(|| before.into()));
    let alone = [
        ("Emission", "low", "0"),
        ("Emission", "high", "0"),
        ("Count", "min", "0"),
        ("Life Offset", "active", "false"),
        ("Spawn Shape", "shape", "point"),
    ];
    let longer = [("Life", "low", "1500"), ("Life", "high", "1500"), ("Life", "relative", "false")];
    for (effect, emitter) in each_layer(&with_values(&with_values(&fixed, &alone), &longer)) {
        let value = |section, place| emitter.sample(section, &mut Dice(0)).value_at(place);
        let [speed, angle, wind, gravity] =
            ["Velocity", "Angle", "Wind", "Gravity"].map(|section| emitter.sample(section, &mut Dice(0)));
        for place in [0.1, 0.5, 0.9] {
            let velocity = |progress: f64| {
                let [speed, angle, wind, gravity] = [speed, angle, wind, gravity].map(|value| value.value_at(progress));
                DVec2::from_angle(angle.to_radians()) * speed + dvec2(wind, gravity)
            };
            let travel: DVec2 =
                (0..5000).map(|step| velocity(place * (f64::from(step) + 0.5) / 5000.0) * 1.5 * place / 5000.0).sum();
            let start = dvec2(emitter.get_number("X Offset", "lowMin"), emitter.get_number("Y Offset", "lowMin"));
            let expected = (start + travel * emitter.get_number("Velocity", "active")) * dvec2(1.0, -1.0);
            let sprites = sprites_at(&effect, value("Delay", 0.0) / 1000.0 + 1.5 * place);
            assert_eq!(sprites.len(), 1);
            assert!(sprites[0].position.as_dvec2().distance(expected) < 1.0, "{sprites:?} {expected}");
            assert!(
                (f64::from(sprites[0].size.x) - (value("X Scale", place) + value("Scale", place)).max(0.0)).abs() < 0.1
            );
            assert!(
                (f64::from(sprites[0].color[3]) - value("Transparency", place).clamp(0.0, 1.0) * 255.0).abs() < 1.0
            );
        }
    }
}

fn count_failures(name: &str, text: &str) -> Vec<String> {
    let failure = |(index, (effect, emitter)): (usize, (Effect, Emitter))| {
        // Topping up to a floor favours the short draws of a life that a cycle shares, which separate draws cannot.
        let [independent, min_life, max_life] =
            ["independent", "highMin", "highMax"].map(|key| emitter.get_number("Life", key));
        let allowed = if independent == 0.0 && min_life != max_life && emitter.get_number("Count", "min") > 0.0 {
            0.2
        } else {
            0.15
        };
        let max_count = emitter.get_number("Count", "max") as usize;
        let frame_rates = select_frame_rates(
            Some(emitter.get_number("Duration", "lowMax") / 1000.0).filter(|&seconds| seconds > 0.0),
        );
        let (peak_count, model) = (find_peak_count(&effect), ParticleEffect(vec![emitter]));
        let errors: Vec<_> = frame_rates.iter().map(|&fps| measure_count_error(&effect, &model, fps)).collect();
        let report =
            format!("{name} #{index}: {errors:.3?} at {frame_rates:?} fps, and {peak_count} of {max_count} alive");
        println!("{report}");
        (errors.iter().any(|&error| error > allowed) || peak_count > max_count).then_some(report)
    };
    each_layer(text).enumerate().filter_map(failure).collect()
}

/// The greatest live count with several seeds, at times that are not aligned to frames.
fn find_peak_count(effect: &Effect) -> usize {
    let mut player = Player::new(effect);
    let times = (0..1500)
        .map(|index| f64::from(index) * 0.0071)
        .chain((0..500).map(|index| 3600.0 + f64::from(index) * 0.0071));
    let counts = times.zip(0..).map(|(time, index)| {
        player.set_seed(index % 7);
        player.seek(time);
        player.live_particles()
    });
    counts.max().unwrap()
}

#[test]
fn time_at_rate_zero_is_paid_out_as_in_the_engine() {
    let keys = "scalingCount: 3\nscaling0: 1\nscaling1: 1\nscaling2: 0\ntimelineCount: 3\ntimeline0: 0\ntimeline1: 0.05\ntimeline2: 0.05\n";
    let text = sample("sparks.p");
    let (start, end) = (text.find("scalingCount").unwrap(), text.find("- Life -").unwrap());
    let values = [("Delay", "low", "0"), ("Count", "max", "393"), ("Emission", "high", "600"), ("Life", "high", "600")];
    let text = with_values(&format!("{}{keys}{}", &text[..start], &text[end..]), &values);
    let (effect, _) = each_layer(&text).next().unwrap();
    // The real engine shows 30, 393 and 393. In the first cycle, a frame more or less is 10 particles.
    let model = ParticleEffect::parse(&text);
    for counts in [
        [0.2, 1.2, 2.2].map(|time| sprites_at(&effect, time).len()),
        [0.2, 1.2, 2.2].map(|time| model.count_particles(60.0, time)),
    ] {
        assert!(counts[0].abs_diff(30) <= 1 && counts[1..] == [393, 393], "{counts:?}");
    }
    let delayed = with_values(&text, &[("Delay", "low", "300")]);
    let failures = [count_failures("backlog", &text), count_failures("backlog with a delay", &delayed)].concat();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_full_pool_with_random_lives_never_exceeds_max() {
    let mut failures = Vec::new();
    for [min_count, max_count, rate] in [
        ["10", "10", "250"],
        ["1", "1", "250"],
        ["0", "3", "20"],
        ["0", "120", "250"],
        ["900", "900", "250"],
        ["0", "3000", "9000"],
    ] {
        let values = [
            ("Delay", "low", "0"),
            ("Count", "min", min_count),
            ("Count", "max", max_count),
            ("Emission", "high", rate),
            ("Emission", "scaling0", "1"),
            ("Emission", "scaling1", "1"),
            ("Life", "highMin", "500"),
            ("Life", "highMax", "1000"),
        ];
        failures.extend(count_failures(max_count, &with_values(&sample("sparks.p"), &values)));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_particle_follows_the_engines_equations() {
    assert_follows_the_equations(&sample("sparks.p"));
    let fixed = edited(&sample("sparks.p"), |_, key, before| key.ends_with("Max").then(|| before.into()));
    let (effect, _) =
        each_layer(&with_values(&fixed, &[("Count", "max", "1"), ("Options", "continuous", "false")])).next().unwrap();
    // Half way through a life of 0.6 s, anticlockwise: the rotation, and the angle that it is aligned to.
    assert!((sprites_at(&effect, 0.4)[0].rotation + 50.0 + 140.0).abs() < 0.1);
}

#[test]
fn the_live_count_keeps_to_the_engines() {
    let mut failures = Vec::new();
    for continuous in ["true", "false"] {
        for [least, most] in [["0", "200"], ["0", "20"], ["60", "60"], ["40", "200"]] {
            for [duration, delay, shortest] in
                [["1000", "0", "600"], ["1000", "500", "600"], ["50", "0", "1200"], ["3000", "0", "1200"]]
            {
                let values = [
                    ("Options", "continuous", continuous),
                    ("Count", "min", least),
                    ("Count", "max", most),
                    ("Duration", "low", duration),
                    ("Delay", "low", delay),
                    ("Life", "highMin", shortest),
                ];
                let name = format!("{:?}", values.map(|row| row.2));
                failures.extend(count_failures(&name, &with_values(&sample("sparks.p"), &values)));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn shapes_turn_to_y_down() {
    let folder = Folder::with_sheet();
    let shaped =
        |shape: &str| folder.open("fx.p", with_values(&sample("sparks.p"), &[("Spawn Shape", "shape", shape)]));
    assert_eq!(shaped("line").effect.preset().layers[0].position, vec2(10.0 + 15.0, -20.0 - 5.0));
    let Shape::Ring(ring) = settings!(shaped("ellipse\nedges: true\nside: top"), 0, Particles).shape else { panic!() };
    assert_eq!((ring.radius, ring.aspect, ring.arc), (15.0, 1.0 / 3.0, Range(0.0, 179.0)));
}

#[test]
fn several_images_become_a_sheet_and_premultiplied_ones_straight() {
    let folder = Folder::with_sheet();
    folder.write_image("second.png", [32, 16], |_, _| [60, 30, 0, 120]);
    let options = [("Options", "spriteMode", "animated"), ("Options", "premultipliedAlpha", "true")];
    let opened = folder.open("fx.p", with_values(&sample("sparks.p"), &options) + "../Second.png\n");
    let particles = settings!(opened, 0, Particles);
    let (sheet, image) = (particles.sheet.unwrap(), streakline::raster::decode_image(&particles.texture).unwrap());
    assert_eq!((sheet.columns, sheet.rows, sheet.play, particles.aspect), (2, 1, SheetPlay::OverLife, 0.5));
    assert_eq!([image[(5, 3)].0, image[(40, 3)].0], [[5, 3, 0, 255], [127, 63, 0, 120]]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_follow_the_engine() {
    let files = manifest("MANIFEST-particles.tsv", "gdx-p").into_iter().filter(|row| text(&row.0).ends_with(".p"));
    let texts: Vec<_> = files.map(|(file, _)| (std::fs::read_to_string(&file).unwrap(), file)).collect();
    assert_eq!(texts.len(), 13);
    texts.iter().for_each(|(contents, _)| assert_follows_the_equations(contents));
    let failures: Vec<_> = texts.iter().flat_map(|(contents, file)| count_failures(text(file), contents)).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
