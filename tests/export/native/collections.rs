//! Every gallery preset, every corpus file and random presets, exported and played by the models of the engines.

use streakline::formats::open;
use streakline::preset::{Kind, Layer, Particles, Preset};

use super::playback::{Target, format_preset, write_preset};
use crate::support::{Dice, Folder, manifest, text};

fn list_gallery() -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|file| file.extension() == Some("ron".as_ref())).collect()
}

/// Exports `file`, and returns whether `target` holds it. A rejection must name its causes.
fn check_export(target: Target, file: &std::path::Path, name: &str, failures: &mut Vec<String>) -> bool {
    let directory = Folder::new();
    let result = target.try_export(&directory, text(file), &[]);
    match &result {
        Ok(_) => failures.extend(target.find_count_failure(&directory, &open(file).unwrap().effect, name)),
        Err(error) => {
            assert!(error.contains("cannot hold:\n  ") || error.contains("no layer of them"), "{error}");
            println!("{target:?} rejects {name}: {}", error.lines().nth(1).unwrap_or_default().trim());
        }
    }
    result.is_ok()
}

#[test]
fn gallery_presets_play_right_or_are_rejected() {
    let (mut failures, mut exported_count) = (Vec::new(), 0);
    for file in list_gallery() {
        for target in Target::ALL {
            exported_count += usize::from(check_export(target, &file, text(&file), &mut failures));
        }
    }
    assert!(failures.is_empty() && exported_count > 0, "{failures:#?}");
}

#[test]
#[ignore = "slow"]
fn approximated_gallery_presets_reopen() {
    for file in list_gallery() {
        for target in Target::ALL {
            let directory = Folder::new();
            match target.try_export(&directory, text(&file), &["--approximate"]) {
                Ok(_) => assert!(!directory.effect(target.get_output()).preset().layers.is_empty()),
                Err(error) => assert!(error.contains("no layer of them"), "{error}"),
            }
        }
    }
}

/// Few whole presets export, so this takes each particle layer alone, with its emission and nothing that is rejected.
#[test]
#[ignore = "slow"]
fn the_emission_of_each_gallery_layer_plays_right_or_is_rejected() {
    let (mut failures, mut exported_counts) = (Vec::new(), [0; 4]);
    for file in list_gallery() {
        let preset = open(&file).unwrap().effect.preset().clone();
        for layer in &preset.layers {
            let Kind::Particles(own) = layer.kind.clone() else { continue };
            let Particles { rate, bursts, life, cycle, rate_curve, life_curve, gravity, .. } = own;
            let particles =
                Particles { rate, bursts, life, cycle, rate_curve, life_curve, gravity, ..Default::default() };
            let (start, duration) = (layer.start, layer.duration);
            let layers = vec![Layer { start, duration, ..Layer::new("fx", Kind::Particles(particles)) }];
            let (directory, alone) = (Folder::new(), Preset { layers, prewarm: false, ..preset.clone() });
            let input = directory.write("fx.ron", alone.to_ron());
            let name = format!("{} {:?}", file.file_name().unwrap().display(), layer.name);
            for (target, count) in Target::ALL.into_iter().zip(&mut exported_counts) {
                *count += usize::from(check_export(target, &input, &name, &mut failures));
            }
        }
    }
    println!("{:?} exported {exported_counts:?} layers", Target::ALL);
    assert!(failures.is_empty() && !exported_counts.contains(&0), "{failures:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn other_peoples_particles_are_written_back() {
    let sources = [
        ("gdx-p", "libgdx-particle", Target::LibGdx),
        ("egret-particle", "egret-particle", Target::Egret),
        ("plist", "plist", Target::Cocos2dX),
        ("plist", "plist", Target::Creator),
    ];
    let (mut failures, mut counts) = (Vec::new(), Vec::new());
    for (source, format, target) in sources {
        let rows = manifest("MANIFEST-particles.tsv", source).into_iter();
        let rows: Vec<_> = rows.filter(|row| ![".png", ".txt"].iter().any(|end| text(&row.0).ends_with(end))).collect();
        counts.push(rows.len());
        for (file, description) in rows {
            let directory = Folder::new();
            let result = target.try_export(&directory, text(&file), &[]);
            if description.starts_with("MUST BE REFUSED") {
                assert!(result.is_err(), "{}", file.display());
                continue;
            }
            let opened = open(&file).unwrap();
            assert_eq!(opened.format, format);
            if let Err(error) = result {
                println!("{target:?} rejects {error}");
                // Creator's color steps are the one thing that it cannot hold of a plist. The rest must still be right.
                let is_slow_fade =
                    error.lines().filter(|line| line.starts_with("  ")).all(|line| line.contains("8-bit"));
                if target != Target::Creator || !is_slow_fade {
                    failures.push(error);
                    continue;
                }
                target.try_export(&directory, text(&file), &["--approximate"]).unwrap();
            }
            failures.extend(target.find_count_failure(&directory, &opened.effect, text(&file)));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert_eq!(counts, [13, 5, 14, 14]);
}

/// A random preset that uses each of the parameters that bear on timing.
fn sample_preset(rng: &mut Dice) -> String {
    let mut choose = |choices: &[&'static str]| choices[((rng.roll() + 1.0) / 2.0 * choices.len() as f64) as usize];
    let effect =
        choose(&["", "", "loop: true", "loop: true, duration: 0.4", "loop: true, duration: 2.3", "duration: 3"]);
    let layer = [choose(&["", "", "start: 0.25,"]), choose(&["", "duration: 0.2", "duration: 1.1"])].concat();
    let particles = [
        choose(&["", "rate: 3,", "rate: 45,", "rate: 400,"]),
        choose(&[
            "",
            "bursts: [(count: 12)],",
            "bursts: [(count: 7, at: 0.1, every: 0.35, rounds: 0)],",
            "bursts: [(count: 30, every: 0.5, rounds: 4, sites: 2)],",
        ]),
        choose(&["life: 0.25,", "life: (0.2, 0.9),", "life: 1.5,", "life: (1, 3),"]),
        choose(&["", "", r#"rate_curve: "twinkle","#, "rate_curve: [(0, 0), (0.5, 0), (0.5, 1), (0.8, 1), (0.8, 0)],"]),
        choose(&["", "", "cycle: 0.5,", "cycle: 2,"]),
        choose(&[
            "",
            "",
            "gravity: (0, 10),",
            r##"palette: ["#f00", "#0f0", "#00f"],"##,
            "life_curve: [(0, 1), (1, 0.5)],",
        ]),
    ];
    format_preset(effect, &layer, &particles.concat())
}

#[test]
fn random_timings_play_right_or_are_rejected() {
    let case_count = std::env::var("PROPTEST_CASES").map_or(40, |count| count.parse().unwrap());
    let (mut rng, mut failures, mut exported_count) = (Dice(14), Vec::new(), 0);
    for preset in std::iter::repeat_with(|| sample_preset(&mut rng)).take(case_count) {
        let directory = write_preset(&preset);
        for target in Target::ALL {
            exported_count += usize::from(check_export(target, &directory.path("fx.ron"), &preset, &mut failures));
        }
    }
    assert!(failures.is_empty() && exported_count >= case_count, "{exported_count} {failures:#?}");
}
