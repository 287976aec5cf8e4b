//! Egret and Cocos exports, as the engines' models play them.

use streakline::Color;
use streakline::raster::{self, Textures, View};

use super::engines::cocos_renderer::draw_particle;
use super::engines::{FRAME_RATES, Model};
use super::playback::{MAX_COUNT_ERROR, Target, format_preset};
use crate::fixtures::{difference, drawn};
use crate::support::{Dice, Folder};

const COCOS: [Target; 2] = [Target::Creator, Target::Cocos2dX];
const SKY: Color = Color::new(0.4, 0.65, 0.85, 1.0);
const IMAGE_SIDE: u32 = 160;

#[test]
fn a_burst_has_its_count_at_any_frame_rate() {
    let any_rate = [15.0, 24.0, 30.0, 60.0, 144.0];
    let targets = [(Target::Egret, &any_rate[..]), (Target::Creator, &any_rate), (Target::Cocos2dX, &FRAME_RATES)];
    for (target, frame_rates) in targets {
        for (count, life) in [(40, "0.6"), (1, "0.6"), (300, "(0.4, 1.5)")] {
            let directory = target.export(&format_preset("", "", &format!("bursts: [(count: {count})], life: {life}")));
            for &fps in frame_rates {
                assert_eq!(target.load_model(&directory).count_particles(fps, 0.2), count, "{target:?} at {fps} fps");
            }
            assert_eq!(drawn(&directory.effect(target.get_output()), 0.2).sprites().len(), count, "{target:?}");
        }
    }
    let directory = Target::Egret.export(&format_preset("", "", "bursts: [(count: 40)], life: 0.6"));
    let notes = Target::Egret.try_export(&directory, "fx.ron", &[]).unwrap();
    assert!(notes.contains("system.emissionRate = 0.01") && notes.contains("start(1)"), "{notes}");
}

#[test]
fn rates_and_bursts_keep_their_live_count() {
    let presets = [
        format_preset("", "", "rate: 60, life: 0.5"),
        format_preset("", "duration: 1.5", "rate: 200, life: (0.5, 1.5)"),
        format_preset("", "duration: 0.05", "rate: 600, life: 0.6"),
        format_preset("", "duration: 0.11", "rate: 300, life: (0.5, 1)"),
        format_preset("", "", "bursts: [(count: 200)], life: (0, 1)"),
        format_preset("", "", "bursts: [(count: 20, sites: 3), (count: 10)], life: 1"),
        format_preset("", "", "bursts: [(count: 4, every: 0.05, rounds: 0)], life: 1"),
    ];
    for target in [Target::Egret, Target::Creator, Target::Cocos2dX] {
        target.assert_counts_match(&presets);
    }
}

#[test]
fn a_sparse_rate_is_kept() {
    for rate in [0.25, 1.0, 2.4, 5.0] {
        let preset = format_preset("", "", &format!("rate: {rate}, life: 1"));
        for target in [Target::Egret, Target::Creator, Target::Cocos2dX] {
            if target == Target::Cocos2dX && rate <= 1.0 {
                target.assert_rejects(&preset, "`rate`");
                continue;
            }
            let frames = target.load_model(&target.export(&preset)).run_frames(30.0, 3000, &mut Dice(1));
            let engine_rate = frames.iter().map(|frame| frame.expired_count).sum::<usize>() as f64 / 100.0;
            assert!((engine_rate / rate - 1.0).abs() <= MAX_COUNT_ERROR, "{target:?}: {engine_rate} for {rate}");
        }
    }
}

/// The differences from the editor's image of the engine's, and of the reopened export's, for a motionless particle.
fn measure_image_errors(target: Target, directory: &Folder) -> [u8; 2] {
    let system = target.load_system(directory);
    let particle = system.list_particles(60.0, 0.2, &mut Dice(1))[0];
    let [expected, reopened] = ["fx.ron", "out.plist"].map(|file| {
        let list = drawn(&directory.effect(file), 0.2);
        raster::render(&list, &Textures::default(), &View::centred([IMAGE_SIDE; 2]), Some(SKY)).unwrap()
    });
    [draw_particle(&system, &directory.path(""), &particle, IMAGE_SIDE, SKY.0), reopened]
        .map(|image| difference(&expected, &image))
}

#[test]
fn every_blend_mode_and_texture_looks_the_same_in_both_cocos_engines() {
    let blends = [
        ("Normal", 0.6),
        ("Add", 0.6),
        ("Screen", 1.0),
        ("Multiply", 1.0),
        ("Custom(source: SourceAlpha, destination: One)", 0.6),
        ("Custom(source: SourceAlpha, destination: OneMinusSourceAlpha)", 0.6),
        ("Custom(source: One, destination: One)", 0.6),
    ];
    // The glow and the spark have transparent borders, which Creator would trim.
    let textures = [r#""star""#, r#""glow""#, r#""spark""#, r#""beam", aspect: 2, size: 64"#];
    for (target, (blend, opacity)) in COCOS.into_iter().flat_map(|target| blends.map(|blend| (target, blend))) {
        for texture in textures {
            let size = if texture.contains("size") { "" } else { "size: 128" };
            let particles =
                format!(r##"bursts: [(count: 1)], color: "#ff8040", opacity: {opacity}, texture: {texture}, {size}"##);
            let directory = target.export(&format_preset("", &format!("blend: {blend}"), &particles));
            let errors = measure_image_errors(target, &directory);
            assert!(errors.iter().all(|&error| error <= 4), "{target:?}, {blend}, {texture}: {errors:?}");
        }
    }
}

#[test]
fn a_steady_stream_of_stars_is_drawn_as_stars() {
    for target in COCOS {
        let directory = target.export(&format_preset("", "", r#"rate: 60, life: 0.5, speed: 100, texture: "star""#));
        let system = target.load_system(&directory);
        let particle = system.list_particles(60.0, 1.0, &mut Dice(1))[0];
        let centered = super::engines::Particle { position: glam::DVec2::ZERO, ..particle };
        let image = draw_particle(&system, &directory.path(""), &centered, 16, SKY.0);
        assert_eq!([image[(8, 8)].0, image[(1, 1)].0], [[255; 4], SKY.to_bytes()], "{target:?}");
    }
}

#[test]
fn creator_cannot_hold_a_position_or_a_slow_fade() {
    let positioned = format_preset("", "position: (60, -40)", "rate: 20");
    Target::Creator.assert_rejects(&positioned, "`position`");
    let particles =
        Target::Cocos2dX.load_model(&Target::Cocos2dX.export(&positioned)).list_particles(60.0, 1.0, &mut Dice(1));
    assert_eq!(particles[0].position, glam::dvec2(60.0, -40.0));

    // With each case, the channel that fades, and whether Creator's model keeps within 15% of the fade.
    let fades = [
        ("opacity: (from: 1, to: 0)", 10.0, 3, false),
        ("opacity: (from: 1, to: 0)", 3.0, 3, false),
        (r##"color: [(0, "#ffffff"), (1, "#00ffff")]"##, 7.0, 0, false),
        ("opacity: (from: 1, to: 0)", 2.0, 3, true),
        ("opacity: (from: 1, to: 0)", 0.5, 3, true),
    ];
    for (fade, life, channel, is_held) in fades {
        let preset = format_preset("", "", &format!("bursts: [(count: 1)], life: {life}, {fade}"));
        let measure_error = |target: Target, directory: &Folder| {
            let samples = FRAME_RATES.into_iter().flat_map(|fps| [0.4, 0.6, 0.8].map(|progress| (fps, progress)));
            let errors = samples.map(|(fps, progress)| {
                let particles = target.load_model(directory).list_particles(fps, life * progress, &mut Dice(1));
                (particles[0].color[channel] - (1.0 - progress)).abs()
            });
            errors.fold(0.0, f64::max)
        };
        let directory = Target::Cocos2dX.export(&preset);
        assert!(measure_error(Target::Cocos2dX, &directory) < 0.04, "{preset}");
        let notes = Target::Creator.try_export(&directory, "fx.ron", &["--approximate"]).unwrap();
        assert_eq!(notes.contains("8-bit"), !is_held, "{preset}");
        assert_eq!(measure_error(Target::Creator, &directory) <= 0.15, is_held, "{preset}");
    }
    Target::Creator.assert_rejects(&format_preset("", "", "rate: 5, life: 10, opacity: (from: 1, to: 0.9)"), "8-bit");
}

#[test]
fn blend_modes_that_an_engine_cannot_hold_are_rejected() {
    let with_blend = |blend: &str| format_preset("", &format!("blend: {blend}"), "rate: 20, opacity: 0.5");
    COCOS.into_iter().for_each(|target| target.assert_rejects(&with_blend("Multiply"), "`blend`"));
    Target::Creator.assert_rejects(&with_blend("Custom(source: Zero, destination: OneMinusSourceAlpha)"), "`Zero`");
    Target::Cocos2dX.assert_rejects(&with_blend("Custom(source: One, destination: OneMinusSourceAlpha)"), "`blend`");
}

#[test]
fn a_layer_fade_is_never_dropped_in_silence() {
    for target in Target::ALL {
        target.assert_rejects(&format_preset("", r#"duration: 10, fade: "fall""#, "rate: 20"), "`fade`");
        // An endless layer stays at the first value of its fade.
        let directory = target.export(&format_preset("", "fade: [(0, 0.6), (1, 0)]", "rate: 20"));
        let alpha = target.load_model(&directory).list_particles(60.0, 1.0, &mut Dice(1))[0].color[3];
        assert!((alpha - 0.6).abs() < 0.01, "{target:?}: {alpha}");
    }
}
