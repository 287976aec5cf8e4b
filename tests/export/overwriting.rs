//! Which existing files a command replaces or removes.

use streakline::formats::export::EXPORTERS;

use crate::fixtures::{LONG_BURST, SHORT_BURST, read_tree};
use crate::support::{Folder, preset_file, sample};

fn create_bursts() -> Folder {
    let directory = Folder::new();
    directory.write("long.ron", LONG_BURST);
    directory.write("spark.ron", SHORT_BURST);
    directory
}

/// The command must name `files`, offer `--force` and change nothing. With `--force` it must change them.
#[track_caller]
fn assert_needs_force(directory: &Folder, command: &str, files: &[&str]) {
    let (arguments, before): (Vec<_>, _) = (command.split(' ').collect(), read_tree(directory, ""));
    directory.fails(&arguments, &[files, &["--force"]].concat());
    assert!(read_tree(directory, "") == before, "{command}");
    directory.run(&[&arguments[..], &["--force"]].concat());
    let after = read_tree(directory, "");
    assert!(files.iter().all(|file| after[*file] != before[*file]), "{command}");
}

#[test]
fn an_unrelated_file_beside_the_output_needs_force() {
    for (format, output, companion) in [
        ("godot", "spark.tres", "spark.png"),
        ("libgdx", "spark.atlas", "spark.png"),
        ("texturepacker", "spark.json", "spark.anims.json"),
        ("cocos", "spark.plist", "spark.animations.plist"),
        ("libgdx-particle", "spark.p", "spark_particle1.png"),
    ] {
        let directory = create_bursts();
        directory.write(companion, "someone's work");
        assert_needs_force(&directory, &format!("export spark.ron --format {format} -o {output}"), &[companion]);
    }
}

#[test]
fn a_named_output_of_another_kind_needs_force() {
    for exporter in EXPORTERS.iter().filter(|exporter| !exporter.writes_directory()) {
        let (directory, output) = (Folder::new(), exporter.file_name("out"));
        directory.write(
            "fx.ron",
            std::fs::read(preset_file(if exporter.name == "tmx" { "trace-lock" } else { "star-burst" })).unwrap(),
        );
        // A still PNG is of no exporter's kind.
        directory.write_image(&output, [2, 2], |_, _| [255; 4]);
        assert_needs_force(
            &directory,
            &format!("export fx.ron --format {} --fps 4 --approximate -o {output}", exporter.name),
            &[&output],
        );
    }
    let directory = create_bursts();
    directory.write("package.json", r#"{"name": "game"}"#);
    assert_needs_force(&directory, "export spark.ron --format egret -o package.json", &["package.json"]);
    assert_needs_force(&directory, "render spark.ron --at 0.1 -o long.ron", &["long.ron"]);
}

#[test]
fn another_tools_file_is_replaced_only_by_name_and_its_image_only_by_force() {
    let directory = create_bursts();
    let resource = "[gd_resource type=\"SpriteFrames\" format=3]\n[ext_resource type=\"Texture2D\" path=\"spark.png\" id=\"1_x\"]\n";
    directory.write("a/spark.tres", resource);
    directory.export("spark.ron --format godot -o a/spark.tres");
    assert!(directory.read("a/spark.tres").contains("AtlasTexture"));
    directory.write("b/spark.tres", resource);
    assert_needs_force(&directory, "export spark.ron long.ron --format godot -o b", &["b/spark.tres"]);
    directory.write("c/spark.tres", resource);
    directory.write("c/spark.png", "drawn by hand");
    assert_needs_force(&directory, "export spark.ron --format godot -o c/spark.tres", &["c/spark.png"]);
}

#[test]
fn a_new_export_replaces_the_earlier_one_and_removes_its_surplus() {
    for exporter in EXPORTERS.iter().filter(|exporter| !["tmx", "bundle"].contains(&exporter.name)) {
        let directory = create_bursts();
        let (format, name) = (exporter.name, exporter.file_name("é&fx"));
        let page = if ["egret", "aseprite"].contains(&format) { 2048 } else { 512 };
        for root in ["reused", "fresh"] {
            ["é&fx.page99.png", "é&fx/é&fx_notes.png"]
                .iter()
                .for_each(|name| _ = directory.write(&format!("{root}/{name}"), "unrelated"));
        }
        directory.export(&format!(
            "long.ron --format {format} --fps 8 --largest-page {page} --approximate -o reused/{name}"
        ));
        let earlier = read_tree(&directory, "reused");
        for root in ["reused", "fresh"] {
            directory.export(&format!("spark.ron --format {format} --fps 8 --approximate -o {root}/{name}"));
        }
        let (reused, fresh) = (read_tree(&directory, "reused"), read_tree(&directory, "fresh"));
        assert!(reused == fresh && reused != earlier, "{format}: {:?}", reused.keys());
    }
}

#[test]
fn a_batch_replaces_its_own_earlier_exports() {
    for format in ["godot", "cocos", "libgdx", "egret", "texturepacker", "gif", "apng", "frames"] {
        let directory = create_bursts();
        directory.export(&format!("spark.ron long.ron --format {format} --fps 4 -o out"));
        let earlier = read_tree(&directory, "out");
        directory.export(&format!("spark.ron long.ron --format {format} --fps 4 --scale 0.5 -o out"));
        assert!(read_tree(&directory, "out") != earlier, "{format}");
    }
}

#[test]
fn an_import_into_a_directory_keeps_an_edited_preset() {
    let directory = Folder::with_sheet();
    ["x.plist", "y.plist"].iter().for_each(|name| _ = directory.write(name, sample("fire.plist")));
    for _ in 0..2 {
        directory.run(&["import", "x.plist", "-o", "out/"]);
    }
    let edit = || directory.write("out/x.ron", directory.read("out/x.ron").replace("seed: 0", "seed: 9"));
    edit();
    assert_needs_force(&directory, "import x.plist -o out", &["out/x.ron"]);
    edit();
    assert_needs_force(&directory, "import y.plist x.plist -o out", &["out/x.ron"]);
    edit();
    directory.run(&["import", "x.plist", "-o", "out/x.ron"]);
    assert!(directory.read("out/x.ron").contains("seed: 0"));
    assert_needs_force(&directory, "import x.plist -o y.plist", &["y.plist"]);
}

#[test]
fn a_bundle_replaces_only_what_a_bundle_wrote() {
    let directory = create_bursts();
    directory.write("hero/hero.ron", LONG_BURST);
    directory.write("hero/notes.txt", "mine");
    directory.write_clip("");
    assert_needs_force(&directory, "export clip.ron --format bundle -o hero", &["hero/hero.ron"]);
    assert_needs_force(&directory, "export spark.ron --format bundle -o long.ron", &["long.ron"]);
    directory.write_image("art.png", [80, 6], |_, _| [7; 4]);
    directory.export("clip.ron --format bundle -o hero");
    assert!(directory.image("hero/art.png") == directory.image("art.png"));
    directory.export("spark.ron --format bundle -o hero");
    assert_eq!(directory.list("hero"), [".streakline_bundle", "hero.ron", "notes.txt"]);
}

#[test]
fn two_outputs_with_one_path_are_refused() {
    let directory = create_bursts();
    directory.write("long.page2.ron", SHORT_BURST);
    directory.refuses(
        "long.ron long.page2.ron --format godot --fps 8 --largest-page 512 -o out",
        &["long.page2.png", "two outputs"],
    );
    assert!(!directory.path("out").exists());
}

#[cfg(unix)]
mod interruption {
    use std::process::{Child, Command};

    use super::*;

    /// Returns once the export has written some frames.
    fn start_long_export(directory: &Folder) -> Child {
        let arguments = "export long.ron --format frames --fps 4000 --size 1024x1024 -o out".split(' ');
        let child = Command::new(env!("CARGO_BIN_EXE_streakline"))
            .current_dir(directory.path(""))
            .args(arguments)
            .spawn()
            .unwrap();
        let has_started = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            walkdir::WalkDir::new(directory.path("out")).into_iter().count() > 8
        });
        assert!(has_started);
        child
    }

    #[test]
    fn ctrl_c_leaves_no_file() {
        let directory = create_bursts();
        let mut child = start_long_export(&directory);
        assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(directory.list(""), ["long.ron", "spark.ron"]);
    }

    #[test]
    fn the_next_export_removes_a_killed_ones_files_but_not_a_running_ones() {
        let directory = create_bursts();
        let mut child = start_long_export(&directory);
        let count_hidden = || directory.list("out").iter().filter(|name| name.starts_with('.')).count();
        directory.export("spark.ron --format frames --fps 4 -o out");
        let hidden_while_running = count_hidden();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!((hidden_while_running, count_hidden()), (1, 1));
        directory.export("spark.ron --format frames --fps 4 -o out");
        assert_eq!(directory.list("out"), ["out_0000.png", "out_0001.png"]);
    }
}

#[test]
fn an_export_with_the_same_bytes_updates_its_modification_times() {
    let directory = Folder::new();
    directory.write("fx.ron", SHORT_BURST);
    directory.export("fx.ron --format godot -o fx.tres");
    let paths = ["fx.tres", "fx.png"].map(|name| directory.path(name));
    for path in &paths {
        std::fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    directory.export("fx.ron --format godot -o fx.tres");
    assert!(paths.iter().all(|path| path.metadata().unwrap().modified().unwrap() > std::time::UNIX_EPOCH));
}
