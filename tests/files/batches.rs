//! `import` on many files.

use streakline::formats::open;
use streakline::vec2;

use crate::support::*;

const OPEN_LABELS: &str = r#"{"mc": {"fx": {"labels": [{"name": "c", "frame": 5}, {"name": "a", "frame": 1}, {"name": "b", "frame": 2, "end": 6}],
  "frames": [{"res": "A", "duration": 8}]}}, "res": {"A": {"x": 0, "y": 0, "w": 20, "h": 10}}, "file": "sheet.png"}"#;

#[test]
fn a_folder_keeps_its_subfolders_and_goes_on_past_failures() {
    let folder = Folder::new();
    folder.write("in/broken.json", "{\"frames\": ");
    folder.write("in/notes.txt", "not an effect");
    folder.write("in/deep/er/sparks.effect", sample("sparks.p").replace("sheet", "dot1"));
    folder.write("in/map.tmx", sample("map.tmx"));
    for name in ["deep/er/dot1", "deep/er/dot2", "puff/01", "puff/02", "logo"] {
        folder.write_image(&format!("in/{name}.png"), [4, 4], |_, _| [255; 4]);
    }
    folder.fails(&["import", "in", "-o", "out"], &["broken.json", "not valid JSON", "1 of 4"]);
    std::fs::remove_dir_all(folder.path("in")).unwrap();
    let written = walkdir::WalkDir::new(folder.path("out")).sort_by_file_name().into_iter().map(Result::unwrap);
    let files: Vec<_> = written.filter(|entry| entry.path().is_file()).map(|entry| entry.into_path()).collect();
    let names = ["deep/er/dot1.png", "deep/er/sparks.ron", "map.ron", "puff/01.png", "puff/02.png", "puff/puff.ron"];
    assert_eq!(files, names.map(|name| folder.path(&format!("out/{name}"))));
    folder.run(&["check", "out/deep/er/sparks.ron", "out/map.ron", "out/puff/puff.ron"]);
}

#[test]
fn colliding_names_and_the_inputs_are_never_written_over() {
    let folder = Folder::with_sheet();
    folder.write("a/Fire.plist", sample("fire.plist"));
    folder.write("b/fire.pex", sample("fire.pex"));
    folder.write("b/map.tmx", sample("map.tmx"));
    folder.fails(&["import", "a/Fire.plist", "b", "-o", "out"], &["Fire.plist", "fire.pex", "collides"]);
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
    folder.write("b/map.ron", "mine");
    folder.fails(&["import", "b", "-o", "b"], &["map.tmx", "overwrite"]);
    folder.fails(&["import", "b/map.tmx", "-o", "b/map.tmx"], &["overwrite"]);
    assert_eq!([folder.read("b/map.ron"), folder.read("b/map.tmx")], ["mine".into(), sample("map.tmx")]);
}

#[test]
fn options_apply_to_the_whole_batch() {
    let folder = Folder::with_sheet();
    ["a.json", "b.json"].iter().for_each(|name| _ = folder.write(name, OPEN_LABELS));
    folder.run(&["import", "a.json", "b.json", "-o", "out", "--fps", "12", "--end-labels", "--size", "100x100"]);
    for name in ["out/a.ron", "out/b.ron"] {
        let opened = open(&folder.path(name)).unwrap();
        let (clip, sprite) = (settings!(opened, 0, Clip), sprites_at(&opened.effect, 0.0)[0]);
        assert_eq!(clip.frame_rate, 12.0);
        assert_eq!(clip.labels.iter().map(|label| label.range(8)).collect::<Vec<_>>(), [(5, 8), (1, 1), (2, 6)]);
        assert_eq!((sprite.position, sprite.size), (vec2(0.0, 0.0), vec2(100.0, 50.0)));
    }
}

#[test]
fn with_an_image_missing_import_names_it_and_check_fails() {
    let folder = Folder::new();
    for name in ["aseprite.json", "atlas.json", "fire.plist", "fire.pex", "egret-fire.json", "sparks.p"] {
        folder.write(name, sample(name));
        let said = folder.command(&["import", name, "-o", "out.ron"]).assert().success().get_output().stderr.clone();
        assert!(String::from_utf8(said).unwrap().to_lowercase().contains("sheet.png: the image is missing"), "{name}");
        folder.fails(&["check", name], &[name, "missing"]);
        folder.fails(&["render", "out.ron", "--at", "1", "-o", "a.png"], &["missing"]);
    }
}

#[test]
fn equally_named_images_get_numbers_in_the_order_of_their_effects() {
    let directory = Folder::new();
    let inputs: Vec<_> = (0..70).map(|index| format!("in/{index}/fx{index}.json")).collect();
    for (input, index) in inputs.iter().zip(0..) {
        directory.write(input, OPEN_LABELS);
        directory.write_image(&format!("in/{index}/sheet.png"), [20, 10], |_, _| [index % 50, 0, 0, 255]);
    }
    let arguments: Vec<_> = ["import", "-o", "out"].into_iter().chain(inputs.iter().map(String::as_str)).collect();
    for _ in 0..2 {
        directory.run(&arguments);
        assert_eq!(directory.path("out").read_dir().unwrap().count(), 70 + 50);
    }
    assert!(
        directory.read("out/fx7.ron").contains("sheet-8.png") && directory.read("out/fx57.ron").contains("sheet-8.png")
    );
    assert_eq!(directory.image("out/sheet-8.png")[(0, 0)][0], 7);
}
