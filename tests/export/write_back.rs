//! Clips that are opened, edited and written back stay editable.

use serde_json::{Value, json};
use streakline::formats::{open, save};
use streakline::preset::{Clip, Kind, Label};
use streakline::{Effect, raster::TextureSizes};

use crate::fixtures::{difference, list_clips, picture, read_tree};
use crate::support::{Folder, corpus, manifest, text};

/// Writes `hero_mc.json` and `hero_tex.png`: 15 images that are each held for 6 ticks, on a sheet with no padding.
fn create_held_clip() -> Folder {
    let directory = Folder::new();
    directory.write_image("hero_tex.png", [150, 10], |x, y| [x as u8, y as u8 * 20, 90, if y == 0 { 0 } else { 255 }]);
    let frames: Value =
        (0..15).map(|index| json!({"res": format!("R{index}"), "x": -5, "y": -index, "duration": 6})).collect();
    let regions: serde_json::Map<_, _> =
        (0..15).map(|index| (format!("R{index}"), json!({"x": index * 10, "y": 0, "w": 10, "h": 10}))).collect();
    directory.write(
        "hero_mc.json",
        json!({"mc": {"hero": {"frameRate": 60, "frames": frames}}, "res": regions}).to_string(),
    );
    directory
}

fn relabel(effect: &Effect, directory: &Folder, frame_rate: f64, label_rate: f64) {
    let mut preset = effect.preset().clone();
    let Kind::Clip(clip) = &mut preset.layers[0].kind else { panic!("the first layer is not a clip") };
    clip.labels.push(Label { name: "kick".into(), last: Some(24), frame_rate: Some(label_rate), ..Label::default() });
    clip.frame_rate = frame_rate;
    save(&preset, &directory.path("edited.ron")).unwrap();
}

fn list_durations(clip: &Value) -> Vec<u64> {
    clip["frames"].as_array().unwrap().iter().map(|entry| entry["duration"].as_u64().unwrap_or(1)).collect()
}

#[track_caller]
fn assert_relabelling_keeps_holds_and_sheet(file: &std::path::Path, sheet: &std::path::Path) {
    let directory = Folder::new();
    relabel(&open(file).unwrap().effect, &directory, 48.0, 30.0);
    assert!(directory.export("edited.ron --format egret -o out.json").contains("frames 91 to 128"));
    let clip = directory.read_json("out.json")["mc"].as_object().unwrap().values().next().unwrap().clone();
    // Each of the label's four images lasts 6 / 30 s, which is 9.6 ticks of the clip.
    assert_eq!(list_durations(&clip), [&[6; 15][..], &[10, 9, 10, 9]].concat());
    assert_eq!(
        (&clip["frameRate"], clip["labels"].as_array().unwrap().last().unwrap()),
        (&json!(48), &json!({"name": "kick", "frame": 91, "end": 128}))
    );
    assert!(std::fs::read(directory.path("out.png")).unwrap() == std::fs::read(sheet).unwrap());
}

#[test]
fn a_relabelled_egret_clip_keeps_its_holds_and_its_sheet() {
    let source = create_held_clip();
    assert_relabelling_keeps_holds_and_sheet(&source.path("hero_mc.json"), &source.path("hero_tex.png"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_relabelled_real_clip_keeps_its_holds_and_its_sheet() {
    let file = corpus().join("egret-clip/chunli/chunli.json");
    assert_relabelling_keeps_holds_and_sheet(&file, &file.with_extension("png"));
}

#[test]
fn a_label_that_is_faster_than_its_clip_multiplies_the_rate() {
    let directory = create_held_clip();
    relabel(&directory.effect("hero_mc.json"), &directory, 2.0, 36.0);
    assert!(directory.export("edited.ron --format egret -o out.json").contains("written at 6 fps"));
    assert_eq!(list_durations(&directory.read_json("out.json")["mc"]["hero"]), [&[18; 15][..], &[1; 4]].concat());
}

#[test]
fn names_stay_when_a_clip_is_written_back() {
    let directory = create_held_clip();
    directory.export("hero_mc.json --format egret -o out/hero_mc.json");
    let [source, written] = ["hero_mc.json", "out/hero_mc.json"].map(|name| directory.read_json(name));
    assert_eq!((&written["res"], &written["mc"]["hero"]["frames"]), (&source["res"], &source["mc"]["hero"]["frames"]));
    assert_eq!(directory.list("out"), ["hero_mc.json", "hero_tex.png"]);

    directory.export("hero_mc.json --format egret --repack -o out/hero_mc.json");
    assert_eq!(directory.list("out"), ["hero_mc.json", "hero_mc.png"]);
    assert!(
        difference(
            &picture(&directory.effect("out/hero_mc.json"), 0.55, 64),
            &picture(&directory.effect("hero_mc.json"), 0.55, 64)
        ) == 0
    );

    let entry = json!({"frame": {"x": 0, "y": 0, "w": 150, "h": 10}});
    let atlas = json!({"frames": {"a": entry, "b": entry}, "animations": {"run": ["a"], "walk": ["b", "a"]}, "meta": {"image": "hero_tex.png"}});
    directory.write("atlas.json", atlas.to_string());
    directory.export("atlas.json --format texturepacker -o out/atlas.json");
    assert_eq!(
        directory.read_json("out/atlas.json")["animations"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["run", "walk"]
    );
}

#[test]
fn a_clip_is_written_over_its_own_file_only_by_force() {
    let directory = create_held_clip();
    let before = read_tree(&directory, "");
    directory.refuses("hero_mc.json --format egret -o hero_mc.json", &["hero_mc.json", "--force"]);
    directory.refuses("hero_mc.json --format aseprite --force -o hero_mc.json", &["made from"]);
    assert!(read_tree(&directory, "") == before);
    directory.export("hero_mc.json --format egret --force -o hero_mc.json");
    let after = read_tree(&directory, "");
    assert!(
        after.len() == 2
            && after["hero_tex.png"] == before["hero_tex.png"]
            && after["hero_mc.json"] != before["hero_mc.json"]
    );
}

#[test]
fn a_few_frames_of_a_large_sheet_get_a_sheet_of_their_own() {
    let directory = create_held_clip();
    directory.write(
        "one.ron",
        r#"(layers: [(kind: Clip(texture: "hero_tex.png", frames: [(region: (x: 20, width: 10, height: 10))]))])"#,
    );
    directory.export("one.ron --format egret -o one.json");
    assert_eq!(directory.image("one.png").dimensions(), (12, 11));
}

#[test]
fn a_repeat_count_plays_in_formats_that_have_none() {
    let directory = Folder::with_sheet();
    let entry = |x: u32| json!({"frame": {"x": x, "y": 0, "w": 8, "h": 8}, "duration": 100});
    let tag = json!({"name": "blink", "from": 0, "to": 1, "direction": "forward", "repeat": "3"});
    directory.write(
        "fx.json",
        json!({"frames": [entry(0), entry(8)], "meta": {"image": "sheet.png", "frameTags": [tag]}}).to_string(),
    );
    directory.export("fx.json --format godot -o a.tres");
    let resource = directory.read("a.tres");
    let textures: String = resource.split("SubResource(\"f").skip(1).map(|rest| &rest[..1]).collect();
    assert!(textures == "010101" && resource.contains("\"loop\": false"), "{resource}");
    directory.export("fx.json --format libgdx -o b.atlas");
    assert_eq!(directory.read("b.atlas").matches("blink\nindex:").count(), 6);
    assert!(directory.export("fx.json --format egret -o c.json").contains(r#"gotoAndPlay("blink", 3)"#));
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_clip_is_written_back_over_its_own_sheet() {
    for (source, format) in [("egret-clip", "egret"), ("aseprite", "aseprite"), ("texturepacker", "texturepacker")] {
        let rows = manifest("MANIFEST-clips.tsv", source);
        assert!(!rows.is_empty());
        for (file, description) in rows.iter().filter(|(_, description)| description != "image") {
            let (directory, name) = (Folder::new(), file.display());
            let export = ["export", text(file), "--format", format, "-o", "out.json"];
            if description.starts_with("MUST BE REFUSED") {
                directory.fails(&export, &[text(file)]);
                continue;
            }
            directory.run(&export);
            let (original, reopened) = (open(file).unwrap().effect, directory.effect("out.json"));
            TextureSizes::verify(reopened.preset()).unwrap();
            let read_sheets = |effect: &Effect| {
                let files =
                    effect.preset().textures().into_iter().map(|texture| std::fs::read(texture.to_string()).unwrap());
                files.collect::<std::collections::BTreeSet<_>>()
            };
            assert!(read_sheets(&original) == read_sheets(&reopened), "{name}: the sheet changed");
            let [original, reopened] = [&original, &reopened].map(|effect| {
                let mut clips = list_clips(effect);
                clips.sort_by(|a, b| a.0.cmp(&b.0));
                clips
            });
            assert_eq!(original.len(), reopened.len(), "{name}");
            for ((original_name, original), (reopened_name, reopened)) in original.iter().zip(&reopened) {
                // An Aseprite clip is named after its file.
                assert!(original_name == reopened_name || format == "aseprite", "{name}: {reopened_name}");
                assert_eq!(describe_clip(original), describe_clip(reopened), "{name}, clip {original_name}");
            }
        }
    }
}

/// Its labels, and each frame's region, position, hold, milliseconds and event.
fn describe_clip(clip: &Clip) -> Vec<String> {
    let mut lines: Vec<_> = clip
        .labels
        .iter()
        .map(|label| format!("{} {:?} {:?}", label.name, label.range(clip.frame_count()), label.direction))
        .collect();
    lines.sort();
    lines.extend(clip.frames.iter().map(|frame| {
        // A blank frame comes back as a transparent pixel.
        let image = frame
            .region
            .filter(|region| region.width * region.height > 1)
            .map(|region| (region, ((frame.offset - clip.pivot) * 64.0).round() + 0.0));
        format!(
            "{image:?} {} {:.1} {:?}",
            frame.hold,
            frame.seconds.unwrap_or(clip.frame_rate.recip()) * 1000.0,
            frame.event
        )
    }));
    lines
}
