use serde_json::Value;
use streakline::formats::open;
use streakline::preset::Kind;
use streakline::{DrawList, Effect, EventKind, Play, Player};

use crate::support::*;

/// The pictures are A A B blank C A, which lie at x = 1, 2 and 3 in the sheet.
const CLIP: &str = r#"{"mc": {"": {"frames": []}, "fx": {"frameRate": "10",
  "labels": [{"name": "a", "frame": 1, "end": 2}, {"name": "b", "frame": 3, "end": 5}, {"name": "one", "frame": 3, "end": 3},
    {"name": "open", "frame": 5}, {"name": "long", "frame": 5, "end": 9}, {"name": "a", "frame": 4}],
  "events": [{"name": "go", "frame": 1}, {"name": "held", "frame": 2}, {"name": "lost", "frame": 3}, {"name": "@hit", "frame": 3}],
  "frames": [{"res": "A", "x": -1.7, "y": "2.9", "duration": 2}, {"res": "B"}, {}, {"res": "C"}, {"frame": 1}]}},
 "res": {"A": {"x": 1, "y": 0, "w": 2, "h": 2}, "B": {"x": 2, "y": 0, "w": 2, "h": 2}, "C": {"x": 3, "y": 0, "w": 2, "h": 2}}}"#;

fn with_clip(name: &str, image: &str) -> Folder {
    let folder = Folder::new();
    folder.write(name, format!("\u{feff}{CLIP}"));
    folder.write_image(image, [8, 2], |x, _| [x as u8, 0, 0, 255]);
    folder
}

#[test]
fn holds_references_blanks_and_events_play_as_in_egret() {
    let folder = with_clip("fx.json", "fx.png");
    let mut player = Player::new(&open(&folder.path("fx.json")).unwrap().effect);
    let mut ticks = Vec::new();
    for _ in 0..6 {
        let events: Vec<_> = player
            .advance(if ticks.is_empty() { 0.0 } else { 0.1 })
            .map(|event| event.name.unwrap().to_string())
            .collect();
        let mut list = DrawList::new();
        player.draw(&mut list);
        ticks.push((
            list.sprites().first().map(|sprite| (sprite.region[0], sprite.position.to_array())),
            events.concat(),
        ));
    }
    let (a, b, c) = (Some((1, [0.0, 3.0])), Some((2, [1.0, 1.0])), Some((3, [1.0, 1.0])));
    assert_eq!(
        ticks,
        [(a, "go"), (a, "held"), (b, "@hit"), (None, ""), (c, ""), (a, "")]
            .map(|(picture, events)| (picture, events.to_owned()))
    );
}

#[test]
fn import_writes_a_preset_with_its_sheet_beside_it() {
    let folder = with_clip("src/Fx_mc.json", "src/FX_TEX.PNG");
    folder.run(&["import", "src/Fx_mc.json", "-o", "out/fx.ron"]);
    let source = folder.json(&["check", "src/Fx_mc.json", "--json"]).remove(0);
    assert_eq!(describe(&source["layers"][0]), "10 fps, 6 frames, labels a=1..2 b=3..5 one=3..3 open=5..6 long=5..6");
    folder.fails(&["import", "src/Fx_mc.json", "-o", "src/Fx_mc.json"], &["overwrite"]);
    std::fs::remove_dir_all(folder.path("src")).unwrap();
    assert_eq!(folder.json(&["check", "out/fx.ron", "--json"])[0]["layers"], source["layers"]);
}

#[test]
fn broken_clips_are_refused_with_the_cause() {
    let folder = with_clip("fx.json", "fx.png");
    let faults = [
        ("{\"res\": \"B\"}", "{\"res\": \"Z\"}", "no picture called \"Z\""),
        ("{\"frame\": 1}]", "{\"frame\": 7}]", "frame 7"),
        ("\"duration\": 2", "\"duration\": 2000000000", "100,000 clip frames"),
        ("\"10\"", "\"fast\"", "`frameRate`"),
        ("\"res\": {", "\"res\": {,", "line 6"),
    ];
    for (good, bad, cause) in faults {
        folder.write("fx.json", CLIP.replace(good, bad));
        folder.fails(&["check", "fx.json"], &["fx.json", cause]);
    }
}

#[test]
fn json_too_big_to_hold_is_refused_but_text_within_it_is_not_counted() {
    let folder = with_clip("fx.json", "fx.png");
    let with_extra = |extra: String| CLIP.replacen('{', &format!("{{\"extra\": {extra},"), 1);
    for (entry, count, limit) in [("{},", 700_000, "700,000 objects"), ("0,", 3_000_000, "3,000,000 values")] {
        folder.write("fx.json", with_extra(format!("[{}0]", entry.repeat(count))));
        folder.fails(&["check", "fx.json"], &["fx.json", limit]);
    }
    folder.write("fx.json", with_extra(format!("\"\\\"{}\"", "{},".repeat(800_000))));
    folder.run(&["check", "fx.json"]);
}

fn describe(layer: &Value) -> String {
    let labels = layer["labels"]
        .as_array()
        .unwrap()
        .iter()
        .map(|label| format!(" {}={}..{}", label["name"].as_str().unwrap(), label["first"], label["last"]));
    let labels: String = labels.collect();
    format!(
        "{} fps, {} frames{}{labels}",
        layer["frame_rate"].as_f64().unwrap(),
        layer["frames"],
        if labels.is_empty() { "" } else { ", labels" }
    )
}

/// A clip as the manifest describes it, in the words of `describe`.
fn expected(described: &str) -> String {
    let parts: Vec<_> = described
        .split(';')
        .next()
        .unwrap()
        .split(", ")
        .filter(|part| !part.ends_with("entries") && !part.starts_with("events"))
        .collect();
    let count = parts[1].trim_end_matches(" frames");
    parts
        .join(", ")
        .split(' ')
        .map(|word| if word.ends_with("..") { format!("{word}{count}") } else { word.into() })
        .collect::<Vec<_>>()
        .join(" ")
}

fn assert_plays_every_label(effect: &Effect) {
    let mut preset = effect.preset().clone();
    preset.layers.iter_mut().for_each(|layer| layer.hidden = false);
    let mut player = Player::new(&Effect::new(preset.clone()).unwrap());
    for (index, layer) in preset.layers.iter().enumerate() {
        let Kind::Clip(clip) = &layer.kind else { panic!("{} is not a clip", layer.name) };
        let labels = clip.labels.iter().map(|label| (Play::label(&label.name), label.range(clip.frame_count())));
        for (play, (first, last)) in labels.chain([(Play::default(), (1, clip.frame_count()))]) {
            player.clip(&layer.name).unwrap().play(play.times(1)).unwrap();
            for number in first..=last {
                assert_eq!(player.clip_frame(index), Some(number));
                let finished = player
                    .advance(1.0 / clip.frame_rate)
                    .any(|event| event.kind == EventKind::Finished && event.layer.as_deref() == Some(&layer.name));
                assert_eq!(finished, number == last);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_clips_match_their_manifest() {
    let (folder, mut counts) = (Folder::new(), [0, 0]);
    for (file, notes) in manifest("MANIFEST-clips.tsv", "egret-clip").into_iter().filter(|row| row.1 != "image") {
        let is_refused = notes.starts_with("MUST BE REFUSED");
        counts[usize::from(is_refused)] += 1;
        if is_refused {
            folder.fails(
                &["check", text(&file)],
                &[text(&file), if notes.contains("StarlingSwf") { "StarlingSwf" } else { "sprite sheet" }],
            );
            continue;
        }
        let checked = folder.json(&["check", text(&file), "--json"]).remove(0);
        let found: Vec<_> = checked["layers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|layer| (layer["name"].as_str().unwrap(), describe(layer)))
            .collect();
        let clips = notes
            .split("clip '")
            .skip(1)
            .map(|clip| clip.split_once("': ").unwrap())
            .filter(|clip| !clip.1.contains(" 0 frames"));
        assert_eq!(found, clips.map(|(name, described)| (name, expected(described))).collect::<Vec<_>>());
        assert_plays_every_label(&open(&file).unwrap().effect);
    }
    assert_eq!(counts, [21, 2]);
}
