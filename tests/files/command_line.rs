use serde_json::json;

use crate::support::*;

const ROUTE_AND_TAIL: &str = r#"(layers: [
    (name: "route", kind: Path(tolerance: 10, strokes: [(points: [(0, 0), (60, 0)])])),
    (name: "tail", follow: (path: "route", seconds: 1.0), kind: Streak(stroke: 10, tail: 11)),
    (name: "idle", hidden: true, kind: Particles(rate: 10)),
])"#;

#[test]
fn check_summarises_each_file_and_goes_on_past_a_bad_one() {
    let folder = Folder::new();
    folder.write("good.txt", ROUTE_AND_TAIL);
    folder.write("bad.ron", "(layers: [(kind: Streak(texture: \"gone.png\"))])");
    let output =
        folder.command(&["check", "bad.ron", "none.ron", "good.txt", "--json"]).assert().code(1).get_output().clone();
    let lines: Vec<serde_json::Value> =
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines.iter().map(|line| (line["file"].as_str().unwrap(), line["ok"] == true)).collect::<Vec<_>>(),
        [("bad.ron", false), ("none.ron", false), ("good.txt", true)]
    );
    assert_eq!(lines[2]["layers"][0]["strokes"][0]["length"], 60.0);
    assert_eq!(lines[2]["layers"][0]["strokes"][0]["checkpoints"], json!([[0.0, 0.0], [60.0, 0.0]]));
    assert_eq!(lines[2]["layers"][2]["kind"], "particles");
    folder.fails(&["check", "bad.ron"], &["bad.ron", "gone.png", "missing"]);
}

#[test]
fn sample_gives_the_same_by_seeking_and_by_playing() {
    let folder = Folder::new();
    folder.write("fx.ron", ROUTE_AND_TAIL);
    let sought = folder.json(&["sample", "fx.ron", "--at", "0.5,0.777,2"]);
    assert_eq!(
        sought[0]["layers"][1]["vertices"][20],
        json!({"x": 30.0, "y": -5.0, "u": 1.0, "v": 0.0, "color": [1.0, 1.0, 1.0, 1.0]})
    );
    assert_eq!(sought[0]["layers"][2]["sprites"], json!([]));
    for fps in ["30", "60", "144", "29.97"] {
        let played = folder.json(&["sample", "fx.ron", "--at", "0.5,0.777,2", "--fps", fps]);
        (0..3).for_each(|line| assert_eq!(played[line]["layers"], sought[line]["layers"]));
        let events: Vec<_> = played
            .iter()
            .flat_map(|line| line["events"].as_array().unwrap())
            .map(|event| (&event["kind"], &event["layer"]))
            .collect();
        assert_eq!(events, [(&json!("finished"), &json!(null))]);
    }
}

#[test]
fn sample_plays_a_label_n_times_and_takes_a_seed() {
    let folder = Folder::new();
    let lines = folder.json(&[
        "sample",
        &preset_file("movie-clip"),
        "--at",
        "0,9",
        "--fps",
        "60",
        "--label",
        "jump",
        "--times",
        "2",
    ]);
    assert_eq!((&lines[0]["layers"][0]["frame"], &lines[1]["layers"][0]["frame"]), (&json!(9), &json!(18)));
    let kinds: Vec<_> =
        lines[1]["events"].as_array().unwrap().iter().map(|event| event["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["frame", "frame", "round", "frame", "frame", "round", "finished", "finished"]);
    folder.fails(
        &["sample", &preset_file("movie-clip"), "--at", "0", "--label", "fly"],
        &["movie-clip.ron", "\"fly\"", "\"jump\""],
    );
    let stars = |seed| folder.run(&["sample", &preset_file("star-burst"), "--at", "0.2", "--seed", seed]);
    assert!(stars("1") == stars("1") && stars("1") != stars("2"));
}

#[test]
fn trace_prints_the_verdict() {
    let folder = Folder::new();
    folder.write("fx.ron", ROUTE_AND_TAIL);
    folder.write("g.json", "\u{feff}[[[60, 0], [0, 0]], [], [[0, 0], [\"30\", 0]]]");
    let verdict = folder.json(&["trace", "fx.ron", "--gestures", "g.json"]).remove(0);
    assert_eq!(
        (&verdict["finished"], &verdict["strokes_done"], &verdict["progress"]),
        (&json!(false), &json!(0), &json!(0.5))
    );
    assert_eq!(verdict["events"][0], json!({"kind": "refused", "stroke": 0, "reason": "wrong_direction"}));
    folder.write("g.json", "[[[0, 0], [60, 0]]]");
    assert_eq!(folder.json(&["trace", "fx.ron", "--gestures", "g.json"])[0]["finished"], true);
    folder.write("g.json", "[[[0, 0, 0]]]");
    folder.fails(&["trace", "fx.ron", "--gestures", "g.json"], &["g.json", "[x, y]"]);
}

#[test]
fn bench_counts_the_steady_state_and_restarts_what_finishes() {
    let folder = Folder::new();
    folder.write("fx.ron", "(layers: [(kind: Particles(rate: 100, life: 5))])");
    let result = folder.json(&["bench", "fx.ron", "--frames", "20", "--json"]).remove(0);
    assert_eq!((&result["frames"], &result["items"]), (&json!(20), &json!(500.0)));
    // Thirty stars live 0.5 s on average, out of each 0.7 s or so.
    let items = folder.json(&["bench", &preset_file("star-burst"), "--json"])[0]["items"].as_f64().unwrap();
    assert!((18.0..25.0).contains(&items), "{items}");
}

#[test]
fn a_wrong_call_exits_with_2_and_a_missing_display_with_1() {
    let folder = Folder::new();
    for call in [
        &["sample", "fx.ron"][..],
        &["sample", "fx.ron", "--at", "NaN"],
        &["render", "fx.ron", "--at", "0", "-o", "a.png", "--size", "0x4"],
        &["check"],
    ] {
        folder.command(call).assert().code(2);
    }
    if cfg!(target_os = "linux") {
        folder.fails(&[], &["editor"]);
    }
}

#[test]
fn a_closed_pipe_gives_a_message() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_streakline"));
    let output = program.args(["sample", &preset_file("star-burst"), "--at", "0"]).stdout(writer).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("standard output"),
        "{output:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_files_that_never_end_give_a_message() {
    let folder = Folder::new();
    folder.fails(
        &["render", &preset_file("star-burst"), "--at", "0", "-o", "/dev/full"],
        &["/dev/full", "No space left"],
    );
    folder.fails(&["check", "/dev/zero"], &["/dev/zero", "64 MB"]);
    folder.write("fx.ron", "(layers: [(kind: Streak(texture: \"/dev/zero\"))])");
    folder.fails(&["check", "fx.ron"], &["fx.ron", "/dev/zero"]);
}

#[test]
fn only_images_are_read_or_copied_and_only_within_the_limit() {
    let folder = Folder::new();
    folder.write("secret.png", "not an image");
    folder.write("fx.ron", "(layers: [(kind: Streak(texture: \"secret.png\"))])");
    folder.fails(&["check", "fx.ron"], &["secret.png", "image"]);
    folder.run(&["import", "fx.ron", "-o", "out/fx.ron"]);
    assert!(!folder.path("out/secret.png").exists());

    folder.write_image("secret.png", [16_384, 1], |_, _| [0; 4]);
    folder.run(&["check", "fx.ron"]);
    // A GIF header that claims 60,000 px a side.
    folder.write("secret.png", b"GIF89a\x60\xea\x60\xea\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x00;");
    folder.fails(&["check", "fx.ron"], &["secret.png", "16,384 px a side"]);
    folder.fails(
        &["render", &preset_file("star-burst"), "--at", "0", "-o", "a.png", "--size", "16385x9"],
        &["16,384 px a side"],
    );
}
