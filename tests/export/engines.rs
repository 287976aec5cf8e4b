//! Real engines load the exports. .ci/prepare-export installs them.

use std::process::Command;

use serde_json::json;

use crate::fixtures::SPARKS;
use crate::support::Folder;

const FRAMES: [u32; 4] = [0, 3, 6, 9];

const BLACK: &str = "000000";
const SKY: &str = "6aa5d8";

#[test]
#[ignore = "needs Chromium and the npm packages in tests/export/engines"]
fn browser_engines_draw_what_render_draws() {
    let directory = Folder::new();
    directory.write("mix.ron", SPARKS);
    directory.write("glow.ron", SPARKS.replace(r#"name: "stars","#, r#"name: "stars", blend: Add,"#));
    for blend in ["Multiply", "Screen"] {
        directory.write(&format!("{blend}.ron"), format!(
            r##"(layers: [(blend: {blend}, kind: Particles(bursts: [(count: 5)], life: 0.5, scatter: (60, 60), speed: 60,
            size: 70, texture: "dot", color: "#ff8040c0"))])"##
        ));
    }
    let mut cases = vec![
        ("pixi", "mix.ron --format texturepacker", "fx.json", BLACK),
        ("pixi", "mix.ron --format texturepacker --largest-page 256", "fx.json", BLACK),
        ("pixi", "mix.ron --format texturepacker --premultiplied", "fx.json", SKY),
        ("pixi", "mix.ron --format texturepacker --premultiplied --largest-page 256", "fx.json", SKY),
        ("phaser", "mix.ron --format texturepacker", "fx.json", BLACK),
        ("phaser", "glow.ron --format texturepacker --largest-page 256", "fx.multiatlas.json", SKY),
        ("phaser", "mix.ron --format aseprite", "fx.json", BLACK),
        ("cocos", "mix.ron --format cocos", "fx.animations.plist", BLACK),
        ("cocos", "mix.ron --format cocos --largest-page 256", "fx.animations.plist", BLACK),
    ];
    for arguments in
        ["glow.ron --format texturepacker", "Multiply.ron --format texturepacker", "Screen.ron --format texturepacker"]
    {
        cases.extend(["pixi", "phaser"].map(|engine| (engine, arguments, "fx.json", SKY)));
    }
    let jobs = cases.iter().enumerate().map(|(case, (engine, arguments, file, background))| {
        let main = if *engine == "cocos" { "fx.plist" } else { "fx.json" };
        directory.export(&format!("{arguments} --fps 20 -o {case}/{main}"));
        json!({
            "engine": engine,
            "format": arguments.split(' ').nth(2),
            "premultiplied": arguments.contains("--premultiplied"),
            "background": format!("#{background}"),
            "folder": case.to_string(),
            "file": file,
            "frames": FRAMES,
        })
    });
    directory.write("jobs.json", jobs.collect::<serde_json::Value>().to_string());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/engines/draw.js");
    let run = Command::new("node").arg(script).arg(directory.path("")).output().expect("Node is installed");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));

    for (index, case @ (_, arguments, _, background)) in cases.iter().enumerate() {
        for frame in FRAMES {
            let (preset, time) = (arguments.split(' ').next().unwrap(), f64::from(frame) / 20.0);
            let command =
                format!("render {preset} --at {time} --size 256x256 --background {background} -o expected.png");
            directory.run(&command.split(' ').collect::<Vec<_>>());
            let (expected, actual) =
                (directory.image("expected.png"), directory.image(&format!("{index}/drawn-{frame}.png")));
            let empty = &expected[(0, 0)];
            let drawn = expected.pixels().zip(actual.pixels()).filter(|&pair| pair != (empty, empty));
            let close: Vec<_> = drawn.map(|(a, b)| (0..3).all(|at| a[at].abs_diff(b[at]) <= 3)).collect();
            let share = close.iter().filter(|&&close| close).count() as f64 / close.len() as f64;
            println!("{case:?}, frame {frame}: {:.2}% of {} pixels", share * 100.0, close.len());
            assert!(share >= 0.99 && close.len() > 500, "{case:?}, frame {frame}: {share}");
        }
        let timing = directory.read_json(&format!("{index}/timing.json"));
        assert!(
            timing["frames"] == 10 && (timing["seconds"].as_f64().unwrap() - 0.5).abs() < 1e-3,
            "{case:?}: {timing}"
        );
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_reads_and_draws_the_map() {
    let folder = Folder::new();
    let strokes =
        "(points: [(40, 60), (300, 60), (300, 200)]), (points: [(60, 120), (160, 220)], checkpoints: [(110, 170)])";
    folder.write("fx.ron", format!("(layers: [(kind: Path(tension: 1, width: 2, strokes: [{strokes}]))])"));
    folder.export("fx.ron --format tmx -o a&b.tmx");
    let tiled = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder.path("")).env("QT_QPA_PLATFORM", "offscreen");
        let run = command.env("HOME", folder.path("home")).output().expect("Tiled is installed");
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    };
    tiled("tiled", &["--export-map", "json", "a&b.tmx", "map.json"]);
    let layers = &folder.read_json("map.json")["layers"];
    let (stroke, checkpoint) = (&layers[1]["objects"][1], &layers[2]["objects"][3]);
    assert_eq!((&layers[1]["name"], &layers[2]["name"]), (&json!("path"), &json!("points")));
    assert_eq!(stroke["polyline"], json!([{"x": 60, "y": 120}, {"x": 160, "y": 220}]));
    let whole = |name: &str, value: u32| json!({"name": name, "type": "int", "value": value});
    assert_eq!(checkpoint["properties"], json!([whole("group", 2), whole("index", 1)]));
    assert_eq!((&checkpoint["x"], &checkpoint["y"]), (&json!(110), &json!(170)));

    // Tiled has its own pen, so the two pictures are compared by where they have ink.
    tiled("tmxrasterizer", &["--hide-layer", "points", "a&b.tmx", "map.png"]);
    folder.run(&["render", "fx.ron", "--at", "0", "--size", "1024x512", "-o", "ink.png"]);
    let (map, ink) = (folder.image("map.png"), folder.image("ink.png"));
    let inked: Vec<_> =
        ink.enumerate_pixels().filter(|pixel| pixel.2[3] > 128).map(|(x, y, _)| (x - 512, y - 256)).collect();
    let is_near_a_line = |&(x, y): &(u32, u32)| (x - 2..=x + 2).any(|x| (y - 2..=y + 2).any(|y| map[(x, y)][3] > 0));
    assert!(inked.len() > 500 && inked.iter().all(is_near_a_line));
}
