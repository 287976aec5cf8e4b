//! Cocos plist, Starling pex and Egret particle JSON, against models of their engines.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use streakline::formats::{ImportOptions, open, open_with};
use streakline::preset::{Align, Factor, Factors, Range};
use streakline::{Blend, vec2};

use crate::gdx::engines::designer::{Engine, ParticleSystem};
use crate::gdx::engines::{measure_count_error, select_frame_rates};
use crate::support::*;

type Numbers = BTreeMap<&'static str, f64>;

const BASE: [(&str, f64); 16] = [
    ("maxParticles", 2.0),
    ("duration", -1.0),
    ("particleLifespan", 2.0),
    ("angle", 60.0),
    ("speed", 120.0),
    ("gravityx", 15.0),
    ("gravityy", -80.0),
    ("maxRadius", 100.0),
    ("minRadius", 20.0),
    ("rotatePerSecond", 70.0),
    ("startParticleSize", 30.0),
    ("finishParticleSize", 10.0),
    ("rotationStart", 10.0),
    ("rotationEnd", 100.0),
    ("startColorAlpha", 1.0),
    ("finishColorAlpha", 0.5),
];

fn numbers(changes: &[(&'static str, f64)]) -> Numbers {
    BASE.iter().chain(changes).copied().collect()
}

/// The numbers in the words of a dialect, each with its own sense of up.
fn file(dialect: &str, numbers: &Numbers) -> String {
    let of = |key| numbers.get(key).copied().unwrap_or(0.0);
    let each = |line: fn(&str, f64) -> String| numbers.iter().map(|(key, value)| line(key, *value)).collect::<String>();
    match dialect {
        "plist" => format!("<plist><dict>{}</dict></plist>", each(|key, value| format!("<key>{key}</key><real>{value}</real>"))),
        "pex" => format!(
            r#"<particleEmitterConfig>{}<gravity x="{}" y="{}"/></particleEmitterConfig>"#,
            each(|key, value| format!(r#"<{key} value="{value}"/>"#)), of("gravityx"), of("gravityy")
        ),
        _ => serde_json::json!({
            "emitterVariance": {}, "gravity": {"x": of("gravityx"), "y": of("gravityy")}, "maxParticles": of("maxParticles"),
            "duration": of("duration") * 1000.0, "lifespan": of("particleLifespan") * 1000.0,
            "lifespanVariance": of("particleLifespanVariance") * 1000.0, "emitAngle": of("angle"), "speed": of("speed"),
            "radialAcceleration": of("radialAcceleration"), "tangentialAcceleration": of("tangentialAcceleration"),
            "startSize": 30, "endSize": 10, "startRotation": 10, "endRotation": 100, "startAlpha": 1, "endAlpha": 0.5,
        }).to_string(),
    }
}

/// The engine whose behavior an import follows. Of the Cocos engines, only Creator reads `emissionRate`.
fn load_model(dialect: &str, file: &Path) -> ParticleSystem {
    let load = |engine| ParticleSystem::load(engine, file);
    match dialect {
        "plist" if load(Engine::Creator).get_text("emissionRate").is_some() => load(Engine::Creator),
        "plist" => load(Engine::Cocos2dX),
        "pex" => load(Engine::Starling),
        _ => load(Engine::Egret),
    }
}

/// Describes the count errors of the import of `file`, if one is above 15% of the peak count.
fn find_count_failure(name: &str, dialect: &str, file: &Path) -> Option<String> {
    let (effect, model) = (open(file).unwrap().effect, load_model(dialect, file));
    let frame_rates = select_frame_rates(Some(model.get_number("duration")).filter(|&seconds| seconds > 0.0));
    let errors: Vec<_> = frame_rates.iter().map(|&fps| measure_count_error(&effect, &model, fps)).collect();
    let report = format!("{dialect} {name}: {errors:.3?} at {frame_rates:?} fps");
    println!("{report}");
    errors.iter().any(|&error| error > 0.15).then_some(report)
}

#[test]
fn a_particle_follows_its_engines_equations() {
    let folder = Folder::new();
    let (radial, tangential, radius_mode) =
        (("radialAcceleration", -90.0), ("tangentialAcceleration", 70.0), ("emitterType", 1.0));
    let flipped = ("yCoordFlipped", -1.0);
    let cases: [(&[&str], &[_]); 6] = [
        (&["plist", "pex", "egret"], &[]),
        (&["plist", "pex", "egret"], &[radial, tangential]),
        (&["plist", "pex"], &[radius_mode]),
        (&["plist"], &[radial, tangential, flipped]),
        (&["plist"], &[radius_mode, flipped]),
        (&["plist"], &[radius_mode, ("minRadius", -1.0)]),
    ];
    for (dialect, changes) in cases.iter().flat_map(|case| case.0.iter().map(|dialect| (*dialect, case.1))) {
        let numbers = numbers(changes);
        let effect = folder.open("fx", file(dialect, &numbers)).effect;
        let (model, birth) = (load_model(dialect, &folder.path("fx")), f64::from(dialect == "plist"));
        for age in [0.25, 1.0, 1.8] {
            // These steps are too fine to err.
            let (sprites, expected) =
                (sprites_at(&effect, birth + age), model.trace_position(age, 2.0, 20_000, &mut Dice(0)));
            let oldest = sprites.iter().min_by(|a, b| a.size.x.total_cmp(&b.size.x)).unwrap();
            assert!(
                oldest.position.as_dvec2().distance(expected) < 1.0,
                "{dialect} {changes:?} {age}: {oldest:?} {expected}"
            );
            let look = [oldest.size.x, oldest.rotation, oldest.color[3].into()].map(f64::from);
            let expected = [30.0 - 10.0 * age, 10.0 + 45.0 * age, 255.0 - 63.75 * age];
            assert!(look.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.6), "{dialect} {look:?}");
        }
    }
}

#[test]
fn the_live_count_keeps_to_the_engines() {
    let (folder, mut failures) = (Folder::new(), Vec::new());
    for dialect in ["plist", "pex", "egret"] {
        for [life, variance] in [[1.0, 0.0], [1.0, 1.0], [0.3, 1.5], [0.0, 1.0], [0.05, 0.8]] {
            for [most, duration] in [[200.0, -1.0], [200.0, 0.01], [200.0, 0.4], [200.0, 3.0], [8.0, -1.0]] {
                let keys = ["maxParticles", "particleLifespan", "particleLifespanVariance", "duration"];
                let case = [most, life, variance, duration];
                let path = folder.write("fx", file(dialect, &keys.into_iter().zip(case).collect()));
                failures.extend(find_count_failure(&format!("{case:?}"), dialect, &path));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn each_dialect_keeps_its_own_look() {
    let folder = Folder::with_sheet();
    let [plist, pex, egret] = ["fire.plist", "fire.pex", "egret-fire.json"].map(|name| folder.open(name, sample(name)));
    let glow = Blend::Custom(Factors { source: Factor::SourceAlpha, destination: Factor::One });
    assert_eq!([&plist, &pex, &egret].map(|opened| opened.effect.preset().layers[0].blend), [glow, glow, Blend::Add]);
    assert_eq!([&plist, &pex, &egret].map(|opened| settings!(opened, 0, Particles).aspect), [1.0, 0.5, 0.5]);
    assert_eq!(settings!(plist, 0, Particles).color.at(1.0 / 3.0).to_bytes(), [187, 102, 0, 255]);
    assert_eq!(settings!(pex, 0, Particles).size.to, Some(Range(8.0, 12.0)));
    assert_eq!(egret.effect.preset().layers[0].position, vec2(40.0, 10.0));
    assert_eq!(settings!(egret, 0, Particles).bounds.unwrap().centre, vec2(100.0, 0.0));
    let flipped =
        open_with(&folder.path("fire.pex"), ImportOptions { flip_y: true, ..ImportOptions::default() }).unwrap();
    assert_eq!(settings!(flipped, 0, Particles).gravity, vec2(15.0, -80.0));
    let aimed = settings!(folder.open("a", file("plist", &numbers(&[("rotationIsDir", 1.0)]))), 0, Particles);
    assert_eq!((aimed.align, aimed.rotation.to), (Align::Direction, Some(90.0.into())));
}

#[test]
fn plists_that_break_a_strict_reader_and_binary_ones_give_the_same_effect() {
    let (folder, clean) = (Folder::with_sheet(), sample("fire.plist"));
    let expected = folder.open("fx.plist", &clean).effect;
    let mut binary = Vec::new();
    plist::Value::from_reader_xml(clean.as_bytes()).unwrap().to_writer_binary(&mut binary).unwrap();
    let extras = "<dict><key>speed</key><real>1</real><key>maxRadius</key><real>__radius__</real>";
    let nested = "<key>metaData</key><dict><key>speed</key><real>7</real></dict></dict>";
    let odd = [
        clean.replace("real>", "integer>"),
        clean.replace("real>", "string>"),
        format!("\n{clean}>\0"),
        clean.replace("<dict>", extras),
        clean.replace("</dict>", nested),
    ];
    for bytes in odd.map(String::into_bytes).into_iter().chain([binary]) {
        assert_eq!(folder.open("fx.plist", bytes).effect.preset(), expected.preset());
    }
}

fn with_embedded(bytes: &[u8], repeats: usize) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..repeats).for_each(|_| gzip.write_all(bytes).unwrap());
    let data = BASE64_STANDARD.encode(gzip.finish().unwrap());
    sample("fire.plist").replace("</dict>", &format!("<key>textureImageData</key><string>\n {data}\n</string></dict>"))
}

#[test]
fn an_embedded_tiff_is_saved_as_a_png_and_never_over_another_file() {
    let (folder, mut tiff) = (Folder::new(), std::io::Cursor::new(Vec::new()));
    let image = image::RgbaImage::from_fn(3, 2, |x, y| image::Rgba([x as u8, y as u8, 200, 90]));
    image.write_to(&mut tiff, image::ImageFormat::Tiff).unwrap();
    folder.write("fx.plist", with_embedded(tiff.get_ref(), 1));
    folder.write("out/sheet.png", "mine");
    folder.run(&["import", "fx.plist", "-o", "out/fx.ron"]);
    assert_eq!((folder.read("out/sheet.png"), folder.image("out/sheet-2.png")), ("mine".into(), image));

    assert!(folder.open("fx.plist", with_embedded(b"no image", 1)).notes[0].contains("damaged"));
    folder.write("fx.plist", with_embedded(&[0; 1 << 20], 65));
    folder.fails(&["check", "fx.plist"], &["embedded image", "64 MB"]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_keep_to_their_engines_live_count() {
    let (mut failures, mut count) = (Vec::new(), 0);
    for (dialect, folder) in [("plist", "plist"), ("pex", "pex"), ("egret", "egret-particle")] {
        for (file, _) in
            manifest("MANIFEST-particles.tsv", folder).into_iter().filter(|row| !text(&row.0).ends_with(".png"))
        {
            failures.extend(find_count_failure(text(&file), dialect, &file));
            count += 1;
        }
    }
    assert!(failures.is_empty() && count == 25, "{count} {failures:#?}");
}
