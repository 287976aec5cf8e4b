//! What holds for every importer: recognition, refusal, and files that are saved oddly or damaged.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use streakline::formats::open;

use crate::support::*;

const SAMPLES: [(&str, &str); 9] = [
    ("aseprite.json", "aseprite"),
    ("atlas.json", "texturepacker"),
    ("character.json", "hanzi"),
    ("egret-fire.json", "egret-particle"),
    ("fire.pex", "pex"),
    ("fire.plist", "plist"),
    ("map.tmx", "tmx"),
    ("sparks.p", "libgdx-particle"),
    ("strokes.svg", "svg"),
];
const ODD_NUMBERS: [&str; 12] =
    ["0", "-1", "0.5", "1e-30", "3600", "99999", "4294967296", "1e11", "-1e38", "1e999", "NaN", ""];

/// With its keys in reverse order of the alphabet, and its numbers in quotes.
fn resaved(json: Value) -> Value {
    match json {
        Value::Number(number) => number.to_string().into(),
        Value::Array(entries) => entries.into_iter().map(resaved).collect(),
        Value::Object(mut object) => {
            object.sort_keys();
            object.into_iter().rev().map(|(key, value)| (key, resaved(value))).collect()
        }
        other => other,
    }
}

fn other_spellings(text: &str) -> Vec<String> {
    let text = text.trim_start_matches('\u{feff}');
    let mut spellings = vec![format!("\u{feff}{text}"), text.replace('\r', "").replace('\n', "\r\n")];
    spellings.extend(serde_json::from_str(text).map(|json| resaved(json).to_string()));
    spellings
}

#[test]
fn a_file_is_known_by_its_content_however_it_was_saved() {
    let folder = Folder::with_sheet();
    for (name, format) in SAMPLES {
        let clean = folder.open("fx.dat", sample(name));
        assert_eq!(clean.format, format);
        for text in other_spellings(&sample(name)) {
            assert_eq!(folder.open("fx.dat", text).effect.preset(), clean.effect.preset(), "{name}");
        }
    }
}

#[test]
fn look_alikes_are_refused_with_what_they_seem_to_be() {
    let folder = Folder::new();
    let files = [
        ("<plist><dict><key>frames</key><dict/></dict></plist>", "Cocos sprite atlas"),
        ("<?xml version=\"1.0\"?><!-- <map> --><tileset/>", "Tiled tileset"),
        ("fx.png\nsize:8,8\nfilter:Linear,Linear\n", "libGDX atlas"),
        ("<svg><path stroke=\"red\" d=\"M0 0A1e30 1e30 0 1 1 1e29 5\"/></svg>", "too large"),
        ("// mine\n{}", "not valid JSON"),
        ("{\"anims\": []}", "Phaser"),
        ("<plist><dict><key>maxParticles", "not valid XML"),
        ("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\"/>", "no visible paths"),
        (&sample("sparks.p")[..400], "cut short"),
    ];
    for (contents, seems) in files {
        folder.write("fx", contents);
        folder.fails(&["check", "fx"], &["fx", seems]);
    }
}

#[test]
fn deep_nesting_is_an_error_like_any_other() {
    let folder = Folder::new();
    for (root, tag) in [("svg", "g"), ("map", "group"), ("plist", "dict"), ("particleEmitterConfig", "a")] {
        let (opening, closing) = (format!("<{tag}>").repeat(200_000), format!("</{tag}>").repeat(200_000));
        folder.write("deep", format!("<{root} xmlns=\"http://www.w3.org/2000/svg\">{opening}{closing}</{root}>"));
        folder.fails(&["check", "deep"], &["deep"]);
    }
}

/// Changes a number, drops a stretch or repeats one, at a place given as a share of the text.
fn mutate(text: &mut String, (kind, place, size): (u8, f64, usize)) {
    let start = (place * text.len() as f64) as usize;
    let end = (start + size).min(text.len());
    match (kind, text[start..].find(|letter: char| letter.is_ascii_digit())) {
        (0, _) => text.replace_range(start..end, ""),
        (1, _) => text.insert_str(start, &text.clone()[start..end]),
        (_, Some(offset)) => {
            let digits =
                text[start + offset..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
            text.replace_range(start + offset..start + offset + digits, ODD_NUMBERS[size % ODD_NUMBERS.len()]);
        }
        _ => text.truncate(start),
    }
}

/// PROPTEST_CASES sets how many damaged copies of each sample are tried.
#[test]
fn a_damaged_file_is_refused_by_name_or_gives_a_sound_effect() {
    let folder = Folder::with_sheet();
    for (name, _) in SAMPLES {
        let config = Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
        let changes = prop::collection::vec((0..10u8, 0.0..1.0, 0..48usize), 1..4);
        let outcome = TestRunner::new(config).run(&changes, |changes| {
            let mut contents = sample(name);
            changes.into_iter().for_each(|change| mutate(&mut contents, change));
            match open(&folder.write(name, contents)) {
                Err(error) => prop_assert_eq!(error.file, Some(folder.path(name))),
                Ok(opened) => {
                    prop_assert!(streakline::Effect::from_ron(&opened.effect.preset().to_ron()).is_ok());
                    let sprites = sprites_at(&opened.effect, 0.3);
                    prop_assert!(sprites.iter().all(|sprite| sprite.position.is_finite() && sprite.size.is_finite()));
                }
            }
            Ok(())
        });
        assert!(outcome.is_ok(), "{name}: {outcome:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_file_opens_or_is_refused_as_its_manifest_says() {
    let (folder, mut count) = (Folder::new(), 0);
    let clips = [
        ("egret-clip", "egret"),
        ("aseprite", "aseprite"),
        ("texturepacker", "texturepacker"),
        ("tmx", "tmx"),
        ("svg", "svg"),
    ];
    let particles =
        [("plist", "plist"), ("pex", "pex"), ("egret-particle", "egret-particle"), ("gdx-p", "libgdx-particle")];
    let kinds = clips
        .map(|kind| ("MANIFEST-clips.tsv", kind))
        .into_iter()
        .chain(particles.map(|kind| ("MANIFEST-particles.tsv", kind)));
    for (list, (subfolder, format)) in kinds {
        for (file, notes) in manifest(list, subfolder).into_iter().filter(|row| !text(&row.0).ends_with(".txt")) {
            count += 1;
            if notes.starts_with("MUST BE REFUSED") {
                folder.fails(&["check", text(&file)], &["seems to be"]);
                continue;
            }
            let (opened, is_image) = (open(&file).unwrap(), text(&file).ends_with(".png"));
            assert_eq!(opened.format, if is_image { "image" } else { format });
            if notes.contains("texture not included") {
                folder.fails(&["check", text(&file)], &["missing"]);
            } else if !is_image {
                folder.run(&["import", text(&file), "-o", "fx.ron"]);
                folder.run(&["check", "fx.ron"]);
            }
        }
    }
    assert_eq!(count, 143);
}
