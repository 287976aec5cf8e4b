//! Sheets that can be opened again, and clips that keep their own frames.

use streakline::Effect;
use streakline::preset::{Direction, Kind};

use crate::fixtures::{SPARKS, difference, drawn, list_clips, picture};
use crate::support::Folder;

const REOPENED: [&str; 3] = ["egret", "aseprite", "texturepacker"];

/// The first clip that has `label`, playing it; at `rate`, for a format that holds none.
fn playing(effect: &Effect, label: &str, rate: Option<f64>) -> Effect {
    let mut preset = effect.preset().clone();
    preset.layers.retain(|layer| matches!(&layer.kind, Kind::Clip(clip) if clip.find_label(label).is_some()));
    let Kind::Clip(clip) = &mut preset.layers[0].kind else { unreachable!() };
    (clip.label, clip.frame_rate) = (Some(label.into()), rate.unwrap_or(clip.frame_rate));
    preset.layers[0].hidden = false;
    Effect::new(preset).unwrap()
}

/// A frame of the test clip is as many pixels wide as its number.
fn numbers(effect: &Effect, count: u32) -> Vec<u32> {
    (0..count).map(|tick| drawn(effect, (f64::from(tick) + 0.5) / 10.0).sprites()[0].size.x as u32).collect()
}

#[test]
fn labels_keep_their_direction_and_rate() {
    let folder = Folder::new();
    let cases: [(&str, &[u32]); 4] = [
        ("direction: PingPong", &[3, 4, 5, 6, 7, 6, 5, 4, 3]),
        ("direction: Reverse", &[7, 6, 5, 4, 3, 7]),
        ("direction: PingPongReverse", &[7, 6, 5, 4, 3, 4, 5, 6, 7]),
        ("frame_rate: 5", &[3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 3]),
    ];
    for (settings, wanted) in cases {
        folder.write_clip(&format!(r#"label: "go", labels: [(name: "go", first: 3, last: 7, {settings})]"#));
        assert_eq!(numbers(&folder.effect("clip.ron"), wanted.len() as u32), wanted);
        for format in REOPENED {
            folder.export(&format!("clip.ron --format {format} -o out.json"));
            let rate = folder.read_json("out.json")["meta"]["playback"]["go"]["frameRate"].as_f64();
            let reopened = playing(&folder.effect("out.json"), "go", rate);
            assert_eq!(numbers(&reopened, wanted.len() as u32), wanted, "{format}, {settings}");
        }
    }
}

#[test]
fn a_clip_keeps_its_own_frames_labels_and_events() {
    let folder = Folder::new();
    folder.write_clip(
        r#"labels: [(name: "b", first: 5, direction: PingPong, times: 2), (name: "a", first: 1, last: 4)]"#,
    );
    folder.export("clip.ron --format aseprite -o a.json");
    let clip = list_clips(&folder.effect("a.json")).remove(0).1;
    let labels: Vec<_> = clip.labels.iter().map(|own| (&*own.name, own.range(8), own.direction, own.times)).collect();
    assert_eq!(labels, [("b", (5, 8), Direction::PingPong, Some(2)), ("a", (1, 4), Direction::Forward, None)]);
    assert_eq!((clip.frame_count(), clip.frame_rate), (8, 10.0));

    folder.export("clip.ron --format egret -o e.json");
    let hero = &folder.read_json("e.json")["mc"]["hero"];
    let labels = serde_json::json!([{"name": "a", "frame": 1, "end": 4}, {"name": "b", "frame": 9, "end": 14}]);
    assert_eq!((&hero["labels"], &hero["events"]), (&labels, &serde_json::json!([{"name": "hit", "frame": 4}])));
    assert_eq!(
        (&hero["frameRate"], &hero["frames"][1]["x"], &hero["frames"][1]["y"]),
        (&10.into(), &(-3).into(), &(-2).into())
    );
}

#[test]
fn uneven_frames_become_whole_ticks() {
    let folder = Folder::new();
    let frame = |width, seconds| format!("(region: (width: {width}, height: 2), seconds: {seconds})");
    let frames = [frame(1, 0.1), "(seconds: 0.15)".into(), frame(2, 0.05)].join(",");
    folder.write("clip.ron", format!(r#"(layers: [(name: "c", kind: Clip(frames: [{frames}]))])"#));
    folder.export("clip.ron --format egret -o out.json");
    let clip = &folder.read_json("out.json")["mc"]["c"];
    let entries: Vec<_> = clip["frames"]
        .as_array()
        .unwrap()
        .iter()
        .map(|frame| (frame["res"].as_str().unwrap(), frame["duration"].as_u64()))
        .collect();
    assert_eq!((&clip["frameRate"], entries), (&20.into(), vec![("p0", Some(2)), ("p1", Some(3)), ("p2", None)]));
}

#[test]
fn a_layers_transform_and_tint_are_drawn_into_its_own_frames() {
    let folder = Folder::new();
    folder.write_clip(r##"color: "#80ff80", crisp: true"##);
    folder
        .write("clip.ron", folder.read("clip.ron").replace("kind:", "scale: 2, rotation: 90, position: (5, 7), kind:"));
    folder.export("clip.ron --format egret -o out.json");
    let (own, reopened) = (folder.effect("clip.ron"), folder.effect("out.json"));
    assert_eq!(list_clips(&reopened)[0].1.frame_count(), 8);
    assert!([0.05, 0.75].iter().all(|&time| difference(&picture(&own, time, 64), &picture(&reopened, time, 64)) <= 1));
}

#[test]
fn a_baked_sheet_opens_again_as_the_same_pictures() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    for (format, page) in REOPENED.into_iter().zip([2048, 2048, 256]) {
        folder.export(&format!("fx.ron --format {format} --fps 20 --largest-page {page} -o {format}/fx.json"));
        let reopened = playing(&folder.effect(&format!("{format}/fx.json")), "fx", Some(20.0));
        assert_eq!(list_clips(&reopened)[0].1.frame_count(), 10);
        for time in [0.0, 0.15, 0.45] {
            let wanted = picture(&folder.effect("fx.ron"), time, 256);
            assert!(difference(&picture(&reopened, time + 0.01, 256), &wanted) <= 2, "{format} at {time}");
        }
    }
    assert!(folder.path("texturepacker/fx.page2.png").exists());
}
