use streakline::formats::{gallery::GALLERY, open, save};
use streakline::preset::{Kind, Layer, Preset, Streak};
use streakline::{Effect, Texture};

use crate::support::*;

fn with_texture(texture: Texture) -> Preset {
    Preset::of([Layer::new("tail", Kind::Streak(Streak { texture, ..Streak::default() }))])
}

#[test]
fn e2_texture_paths_move_with_the_folder() {
    let folder = Folder::new();
    let spark = folder.write_image("a/tex/spark.png", [8, 8], |x, y| [x as u8 * 30, y as u8 * 30, 9, 200]);
    let mut preset = Preset::from_ron("(layers: [(kind: Particles(bursts: [(count: 5)], speed: 40))])").unwrap();
    preset.for_each_texture(|texture| *texture = Texture::file(&spark));
    save(&preset, &folder.path("a/fx.ron")).unwrap();
    assert!(folder.read("a/fx.ron").contains("texture: \"tex/spark.png\""));
    folder.run(&["render", "a/fx.ron", "--at", "0.5", "-o", "before.png"]);
    std::fs::rename(folder.path("a"), folder.path("b")).unwrap();
    Folder::new().run(&[
        "render",
        text(&folder.path("b/fx.ron")),
        "--at",
        "0.5",
        "-o",
        text(&folder.path("after.png")),
    ]);
    assert_eq!(folder.image("before.png"), folder.image("after.png"));

    save(open(&folder.path("b/fx.ron")).unwrap().effect.preset(), &folder.path("c/d/fx.ron")).unwrap();
    assert!(folder.read("c/d/fx.ron").contains("texture: \"../../b/tex/spark.png\""));
}

#[test]
fn an_embedded_image_never_replaces_another_file_or_leaves_the_folder() {
    let folder = Folder::new();
    folder.write("out/spark.png", "someone else's");
    for name in ["spark.png", "../spark.png", "C:\\art\\spark.png"] {
        save(&with_texture(Texture::embedded(name, b"ours".to_vec())), &folder.path("out/fx.ron")).unwrap();
        assert!(folder.read("out/fx.ron").contains("\"spark-2.png\""));
    }
    assert_eq!(
        (folder.read("out/spark.png"), folder.read("out/spark-2.png")),
        ("someone else's".into(), "ours".into())
    );
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 3);
}

#[test]
#[cfg(unix)]
fn a_save_keeps_permissions_follows_a_link_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.write("real.ron", "()");
    let set_mode = |mode| std::fs::set_permissions(&real, std::fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o640);
    symlink(&real, folder.path("link.ron")).unwrap();
    save(&Preset { seed: 5, ..Preset::default() }, &folder.path("link.ron")).unwrap();
    assert!(folder.path("link.ron").is_symlink() && folder.read("real.ron").contains("seed: 5"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    set_mode(0o440);
    assert!(save(&Preset::default(), &real).unwrap_err().to_string().contains("read-only"));
    assert!(folder.read("real.ron").contains("seed: 5"));
}

#[test]
fn the_compiled_gallery_is_the_presets_folder_and_needs_no_files() {
    assert_eq!(GALLERY.len(), std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).unwrap().count());
    for entry in GALLERY {
        let effect = Effect::new(entry.preset().unwrap()).unwrap();
        assert!(
            !effect.preset().textures().iter().any(|texture| matches!(texture, Texture::File(_))),
            "{}",
            entry.name
        );
        streakline::raster::Textures::default().check(effect.preset()).unwrap();
        assert!(!entry.description().is_empty(), "{}", entry.name);
    }
}

#[test]
#[cfg(unix)]
fn a_symbolic_link_finds_and_saves_textures_beside_its_target() {
    let directory = Folder::new();
    directory.write_image("real/sheet.png", [32, 16], |_, _| [255; 4]);
    directory.write("real/fx.ron", r#"(layers: [(kind: Streak(texture: "sheet.png"))])"#);
    directory.write("real/fire.plist", sample("fire.plist"));
    directory.write("real/sheet.json", r#"{"mc": {"a": {"frames": [{"res": "r"}]}}, "res": {"r": {"w": 4, "h": 4}}}"#);
    for (target, link) in [("fx.ron", "link.ron"), ("fire.plist", "link.plist"), ("sheet.json", "link.json")] {
        std::os::unix::fs::symlink(format!("real/{target}"), directory.path(link)).unwrap();
        directory.run(&["check", link]);
    }
    let effect = Effect::load(directory.path("link.ron")).unwrap();
    save(effect.preset(), &directory.path("link.ron")).unwrap();
    assert!(directory.read("real/fx.ron").contains("texture: \"sheet.png\""));
    std::fs::rename(directory.path("real/sheet.png"), directory.path("sheet.png")).unwrap();
    directory.run(&["check", "link.ron", "link.plist"]);
}
