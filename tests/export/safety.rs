//! What an export leaves on the disk, whatever goes wrong.

use streakline::bake::Progress;
use streakline::formats::export::{EXPORTERS, Exporter, Family, Job, Options, Output};
use streakline::formats::output::Sources;

use crate::fixtures::{SPARKS, read_tree};
use crate::support::{Folder, preset_file};

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_cores() {
    let folder = Folder::new();
    for exporter in EXPORTERS {
        let input = preset_file(if exporter.name == "tmx" { "trace-lock" } else { "star-burst" });
        for threads in ["1", "3"] {
            let output = format!("{threads}/{}/{}", exporter.name, exporter.file_name("fx"));
            let arguments = ["export", &input, "--format", exporter.name, "--fps=10", "--approximate", "-o", &output];
            folder.command(&arguments).env("RAYON_NUM_THREADS", threads).assert().success();
        }
    }
    assert!(read_tree(&folder, "1") == read_tree(&folder, "3") && folder.list("1").len() == EXPORTERS.len());
}

#[test]
fn a_failed_or_cancelled_export_leaves_earlier_files_whole() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    folder.export("fx.ron --format texturepacker -o out/fx.json");
    std::fs::remove_file(folder.path("out/fx.anims.json")).unwrap();
    std::fs::create_dir(folder.path("out/fx.anims.json")).unwrap();
    let before = read_tree(&folder, "out");
    folder.refuses("fx.ron --format texturepacker --fps 10 -o out/fx.json", &["fx.anims.json"]);
    folder.refuses("fx.ron --format egret -o out/fx.png", &["fx.png", "needed for its image"]);

    let (effect, progress) = (folder.effect("fx.ron"), Progress::default());
    progress.cancel();
    let job = Job { effect: &effect, options: &Options::default(), progress: &progress };
    for name in ["egret", "gif", "libgdx-particle"] {
        let outcome = Exporter::named(name)
            .unwrap()
            .prepare(&job, Output { path: &folder.path("out/fx.json"), is_named: true, sources: &Sources::default() });
        assert!(outcome.unwrap_err().cause.contains("cancelled"));
    }
    assert!(read_tree(&folder, "out") == before);
}

#[test]
fn an_export_never_overwrites_its_sources() {
    let folder = Folder::new();
    folder.write_clip("");
    let before = read_tree(&folder, "");
    for (format, output) in
        [("egret", "art.json"), ("apng", "new/../art.png"), ("gif", "clip.ron"), ("bundle", "clip.ron")]
    {
        folder.refuses(&format!("clip.ron --format {format} --repack --force -o {output}"), &["overwrite"]);
    }
    assert!(read_tree(&folder, "") == before);
}

#[test]
fn many_files_go_into_one_folder_and_a_bad_one_does_not_stop_the_rest() {
    let folder = Folder::new();
    ["a/fx.ron", "b/FX.ron"].iter().for_each(|name| _ = folder.write(name, SPARKS));
    folder.write("bad.ron", "(layers: 3)");
    folder.refuses("a/fx.ron bad.ron b/FX.ron --format egret --fps 5 -o out", &["bad.ron", "1 of 3"]);
    assert_eq!(folder.list("out"), ["FX-2.json", "FX-2.png", "fx.json", "fx.png"]);
    folder.export("a/fx.ron b/FX.ron --format frames --fps 4 -o film");
    assert_eq!(folder.list("film/fx"), ["fx_0000.png", "fx_0001.png"]);
}

#[test]
fn names_stay_text_and_place_no_file() {
    let folder = Folder::new();
    let name = "../..\\x: \"<&]]>\n\u{1}火";
    folder.write_clip(&format!("labels: [(name: {name:?}, first: 2)]"));
    let one = folder.read("clip.ron").replace("\"hit\"", &format!("{name:?}"));
    let layer = one.trim_start_matches("(layers: [").trim_end_matches("])");
    folder.write("clip.ron", format!("(layers: [{}, {layer}])", layer.replace("\"hero\"", &format!("{name:?}"))));
    for exporter in EXPORTERS.iter().filter(|exporter| exporter.family() == Family::Sheet) {
        let output = format!("out/{}/{}", exporter.name, exporter.file_name("a&b #1 火"));
        folder.run(&["export", "clip.ron", "--format", exporter.name, "-o", &output]);
    }
    assert_eq!((folder.list("").len(), folder.list("out").len()), (3, 6));
    assert_eq!(folder.effect("out/egret/a&b #1 火.json").preset().layers[0].name, name);
    for format in ["aseprite", "texturepacker"] {
        folder.run(&["check", &format!("out/{format}/a&b #1 火.json")]);
    }
    for (file, bytes) in read_tree(&folder, "out/cocos").iter().filter(|file| file.0.ends_with(".plist")) {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        assert!(roxmltree::Document::parse_with_options(str::from_utf8(bytes).unwrap(), options).is_ok(), "{file}");
    }
    let atlas = folder.read("out/libgdx/a&b #1 火.atlas");
    assert!(atlas.starts_with("a&b _1 u706b.png\n") && folder.path("out/libgdx/a&b _1 u706b.png").is_file());
    let keys = ["size", "format", "filter", "repeat", "index", "bounds", "offsets", "microseconds"];
    assert!(
        atlas.lines().all(|line| !line.is_empty() && line.split_once(':').is_none_or(|field| keys.contains(&field.0)))
    );
    assert!(folder.read("out/godot/a&b #1 火.tres").contains(r#"&"../..\\x: \"<&]]>\n\u0001火""#));
}
