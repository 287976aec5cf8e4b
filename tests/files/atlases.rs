//! Clips from Aseprite, TexturePacker and plain images.

use streakline::formats::{ImportOptions, SheetGrid, open, open_with};
use streakline::preset::{Clip, Direction, Region};
use streakline::{Texture, vec2};

use crate::support::*;

#[test]
fn aseprite_frames_keep_their_lengths_places_and_tags() {
    let folder = Folder::with_sheet();
    let opened = folder.open("run.json", sample("aseprite.json"));
    let shown = |time| sprites_at(&opened.effect, time).first().map(|sprite| (sprite.region, sprite.position)).unwrap();
    // One pixel of padding goes from each side, and the 16x12 canvas is centred.
    assert_eq!(shown(0.09), ([1, 1, 6, 4], vec2(-2.0, -4.0)));
    assert_eq!([0.11, 0.34, 0.36, 0.46].map(|time| shown(time).0[0]), [11, 11, 21, 1]);
    let clip = settings!(opened, 0, Clip);
    assert_eq!(clip.texture, Texture::file(folder.path("sheet.png")));
    let labels: Vec<_> = clip.labels.iter().map(|label| (label.range(3), label.direction, label.times)).collect();
    assert_eq!(labels, [((1, 3), Direction::PingPong, Some(2)), ((2, 3), Direction::Reverse, None)]);
    assert!(opened.notes[1].contains("\"back\" did not fit"), "{:?}", opened.notes);
}

#[test]
fn a_new_frame_rate_keeps_the_proportions_of_frames() {
    let file = (Folder::with_sheet(), sample("aseprite.json"));
    let options = ImportOptions { frame_rate: Some(20.0), ..ImportOptions::default() };
    let effect = open_with(&file.0.write("run.json", file.1), options).unwrap().effect;
    assert_eq!([0.04, 0.06, 0.17, 0.18].map(|time| sprites_at(&effect, time)[0].region[0]), [1, 11, 11, 21]);
}

#[test]
fn texture_packer_gives_a_clip_for_each_animation_and_series() {
    let folder = Folder::with_sheet();
    let opened = folder.open("atlas.json", sample("atlas.json"));
    let layers: Vec<_> = opened.effect.preset().layers.iter().map(|layer| (&*layer.name, layer.hidden)).collect();
    assert_eq!(layers, [("blink", false), ("fx/spin", true)]);
    assert_eq!([0.5, 1.5, 2.5].map(|frame| sprites_at(&opened.effect, frame / 24.0)[0].region[0]), [24, 24, 20]);
    let spin = settings!(opened, 1, Clip);
    assert_eq!(spin.frames[1].region, Some(Region { x: 0, y: 0, width: 4, height: 2, rotated: true }));
    assert_eq!(spin.frames[1].offset - spin.pivot, vec2(1.0 - 2.0, 3.0 - 8.0));
}

#[test]
fn timing_and_events_in_the_metadata_are_kept() {
    let folder = Folder::with_sheet();
    let events =
        |clip: &Clip| clip.frames.iter().map(|frame| frame.event.clone().unwrap_or_default()).collect::<Vec<_>>();
    let playback =
        r#""meta": {"playback": {"blink": {"frameRate": 8, "times": 2, "events": [{"frame": 1, "name": "shut"}]}},"#;
    let clip = settings!(folder.open("a.json", sample("atlas.json").replace("\"meta\": {", playback)), 0, Clip);
    assert_eq!((clip.frame_rate, clip.labels[0].times), (8.0, Some(2)));
    assert_eq!(events(&clip), ["", "shut", ""]);
    let cels = r#""meta": {"layers": [{"cels": [{"frame": 2, "data": "step"}, {"frame": 0, "opacity": 9}]}],"#;
    let clip = settings!(folder.open("a.json", sample("aseprite.json").replace("\"meta\": {", cels)), 0, Clip);
    assert_eq!(events(&clip), ["", "", "step"]);
}

#[test]
fn a_rotated_frame_is_drawn_upright() {
    let folder = Folder::with_sheet();
    folder.write("a.json", r#"{"textures": [{"image": "sheet.png", "frames": [{"frame": {"x": 5, "y": 3, "w": 4, "h": 2}, "rotated": "true"}]}]}"#);
    folder.run(&["render", "a.json", "--at", "0", "--size", "4x2", "-o", "a.png"]);
    for (u, v, pixel) in folder.image("a.png").enumerate_pixels() {
        assert_eq!(pixel.0, [(5 + 2 - 1 - v) as u8, (3 + u) as u8, 0, 255]);
    }
}

#[test]
fn an_animation_may_run_over_several_pages() {
    let folder = Folder::with_sheet();
    let page = |name: &str, rest: &str| {
        format!(r#"{{"frames": {{"{name}": {{"frame": {{"x": 0, "y": 0, "w": 2, "h": 2}}}}}}{rest}}}"#)
    };
    let first = page(
        "a",
        r#", "animations": {"go": ["a", "b"]}, "meta": {"image": "sheet.png", "related_multi_packs": ["Two.json"]}"#,
    );
    folder.write("one.json", &first);
    folder.fails(&["check", "one.json"], &["one.json", "no page has a frame called \"b\""]);
    folder.write("two.json", page("b", ""));
    let second = folder.write_image("two.png", [2, 2], |_, _| [9; 4]);
    assert_eq!(settings!(folder.open("one.json", first), 0, Clip).frames[1].texture, Some(Texture::file(second)));
}

#[test]
fn an_image_is_a_frame_a_grid_or_part_of_a_sequence() {
    let folder = Folder::with_sheet();
    assert_eq!(sprites_at(&open(&folder.path("sheet.png")).unwrap().effect, 9.0)[0].size, vec2(32.0, 16.0));
    let options = ImportOptions { grid: Some(SheetGrid { columns: 4, rows: 2 }), ..ImportOptions::default() };
    let cut = open_with(&folder.path("sheet.png"), options).unwrap().effect;
    assert_eq!(sprites_at(&cut, 5.5 / 24.0)[0].region, [8, 8, 8, 8]);
    folder.fails(&["import", "sheet.png", "--grid", "33x1", "-o", "a.ron"], &["sheet.png", "33x1", "32x16"]);

    for number in [1, 2, 10] {
        folder.write_image(&format!("puff_{number}.png"), [number, 4], |_, _| [255; 4]);
    }
    let opened = open(&folder.path("puff_2.png")).unwrap();
    assert_eq!([0.5, 1.5, 2.5].map(|frame| sprites_at(&opened.effect, frame / 24.0)[0].size.x), [1.0, 2.0, 10.0]);
    assert_eq!(opened.effect.preset().layers[0].name, "puff");
    assert_eq!(opened.notes[1], "the sequence goes from puff_2.png straight to puff_10.png");
    folder.run(&["import", "puff_1.png", "puff_2.png", "puff_10.png", "-o", "out/a.ron"]);
    assert_eq!(settings!(open(&folder.path("out/a.ron")).unwrap(), 0, Clip).frames.len(), 3);
}

#[test]
#[ignore = "needs the corpus"]
fn real_aseprite_files_match_their_manifest() {
    let files: Vec<_> = manifest("MANIFEST-clips.tsv", "aseprite").into_iter().filter(|row| row.1 != "image").collect();
    assert_eq!(files.len(), 6);
    for (file, notes) in files {
        let clip = settings!(open(&file).unwrap(), 0, Clip);
        let seconds: f64 = clip.frames.iter().map(|frame| frame.seconds.unwrap_or(clip.frame_rate.recip())).sum();
        let mut facts = vec![format!(" {} frames", clip.frame_count()), format!(" {:.0} ms", seconds * 1000.0)];
        facts.extend((!clip.labels.is_empty()).then(|| format!(" {} tags", clip.labels.len())));
        for label in clip.labels.iter().filter(|_| notes.contains("tags:")) {
            let direction = format!("{:?}", label.direction).to_lowercase();
            facts.push(format!("{}={}..{}/{direction}", label.name, label.first - 1, label.last.unwrap() - 1));
        }
        assert!(facts.iter().all(|fact| notes.contains(fact)), "{facts:?} in {notes}");
    }
}
