//! Times each command, importer and exporter at a usual size and at ten times that:
//! `cargo bench --bench command_line [-- NAME]`.
//!
//! It prints `streakline`, the workload, its size and the milliseconds for the whole process, separated by tabs. Each
//! figure is the fastest of three runs. docs/performance.md says what each size counts.

mod features;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use streakline::Vec2;
use tempfile::TempDir;

/// Each format that holds frames, the file to write, and the file of it that can be imported again.
const BAKED: &[(&str, &str, Option<&str>)] = &[
    ("texturepacker", "out.json", Some("out.json")),
    ("aseprite", "out.json", Some("out.json")),
    ("egret", "out_mc.json", Some("out_mc.json")),
    ("godot", "out.tres", None),
    ("cocos", "out.plist", None),
    ("libgdx", "out.atlas", None),
    ("gif", "out.gif", None),
    ("apng", "out.png", None),
    ("frames", "out", None),
];

const SPARKS: &str = "rate: 200, life: (1, 2), speed: (20, 50), gravity: (0, 20), size: (from: 16, to: 2),
    color: [(0, \"#fc3\"), (1, \"#f300\")]";

struct Bench {
    only: String,
    folder: TempDir,
}

impl Bench {
    fn write(&self, name: &str, text: &str) {
        let file = self.folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(Path::new(""))).expect("a folder can be made");
        std::fs::write(file, text).expect("a file can be written");
    }

    /// Runs the program in the folder, and gives the milliseconds that it took.
    fn run(&self, arguments: &str) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_streakline"));
        command.args(arguments.split(' ')).current_dir(self.folder.path()).stdout(Stdio::null());
        let (start, output) = (Instant::now(), command.output().expect("the program runs"));
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64() * 1e3
    }

    fn time(&self, name: &str, size: usize, arguments: &str) {
        if name.contains(&self.only) {
            let best = (0..3).map(|_| self.run(arguments)).fold(f64::MAX, f64::min);
            println!("streakline\t{name}\t{size}\t{best:.1}");
        }
    }

    /// Times an export, and the import of what it wrote.
    fn round_trip(&self, format: &str, size: usize, arguments: &str, written: Option<&str>) {
        let export = format!("export {arguments} --format {format}");
        self.time(&format!("export-{format}"), size, &export);
        if let Some(written) = written.filter(|_| format!("import-{format}").contains(&self.only)) {
            self.run(&export);
            self.time(&format!("import-{format}"), size, &format!("import {written} -o back/{format}{size}"));
        }
    }
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn spiral(point: usize) -> Vec2 {
    Vec2::from_angle(point as f32 * 0.3) * (60.0 + point as f32 * 2.0).sqrt() * 8.0
}

fn frames(bench: &Bench, count: usize) {
    bench.write("sparks.ron", &format!("(layers: [(kind: Particles({SPARKS}))])"));
    for (format, file, readable) in BAKED {
        let (folder, seconds) = (format!("{format}{count}"), count as f64 / 30.0);
        let options = format!("--fps 30 --seconds {seconds} --no-loop --size 256x256 --largest-page 8192");
        let written = readable.map(|file| format!("{folder}/{file}"));
        bench.round_trip(format, count, &format!("sparks.ron -o {folder}/{file} {options}"), written.as_deref());
    }
    if "import-image".contains(&bench.only) {
        bench.run(&format!("export sparks.ron --format aseprite -o grid/out.json --seconds {} --fps 30 --no-loop --size 256x256 --largest-page 8192", count / 30));
        bench.time("import-image", count, &format!("import grid/out.png --grid 10x{} -o back/image.ron", count / 10));
    }
}

fn emitters(bench: &Bench, count: usize) {
    let layer = |index| format!("(name: \"{index}\", kind: Particles({SPARKS}))");
    bench.write("layers.ron", &format!("(layers: [{}])", listed(count, layer)));
    bench.time("check-layers", count, "check layers.ron");
    bench.time("sample", count, "sample layers.ron --at 2");
    bench.time("render", count, "render layers.ron --at 2 -o frame.png");
    bench.round_trip("libgdx-particle", count, "layers.ron --approximate -o gdx/out.p", Some("gdx/out.p"));
    // These formats hold one emitter a file.
    (0..count).for_each(|index| bench.write(&format!("each/{index}.ron"), &format!("(layers: [{}])", layer(index))));
    let files = listed(count, |index| format!("each/{index}.ron")).replace(',', " ");
    for format in ["plist", "egret-particle"] {
        let folder = format!("{format}{count}");
        bench.round_trip(format, count, &format!("{files} --approximate -o {folder}"), Some(&folder));
    }
    let values = [("maxParticles", 300), ("particleLifespan", 2), ("speed", 40), ("startParticleSize", 16)];
    let values: String = values.iter().map(|(key, value)| format!("<{key} value='{value}'/>")).collect();
    let pex = format!("<particleEmitterConfig>{values}</particleEmitterConfig>");
    (0..count).for_each(|index| bench.write(&format!("pex{count}/{index}.pex"), &pex));
    bench.time("import-pex", count, &format!("import pex{count} -o back/pex{count}"));
}

fn features(bench: &Bench, live: usize) {
    for (name, _, preset) in features::presets(live).into_iter().filter(|(_, circles, _)| !circles) {
        bench.write("feature.ron", &preset);
        bench.time(&format!("render-{name}"), live, "render feature.ron --at 5 --size 512x512 -o frame.png");
    }
}

fn paths(bench: &Bench, count: usize) {
    let pairs = |open: &str, close: &str| {
        listed(count, |point| format!("{open}{},{}{close}", spiral(point).x, spiral(point).y))
    };
    bench.write("path.ron", &format!("(layers: [(kind: Path(strokes: [(points: [{}])]))])", pairs("(", ")")));
    bench.time("check-path", count, "check path.ron");
    bench.write("gestures.json", &format!("[[{}]]", pairs("[", "]")));
    bench.time("trace", count, "trace path.ron --gestures gestures.json");
    bench.round_trip("bundle", count, "path.ron -o bundle/out.ron", None);
    bench.round_trip("tmx", count, "path.ron -o out.tmx", Some("out.tmx"));

    let (first, curves) = (
        spiral(0),
        listed(count, |point| {
            let (handle, end) = (spiral(point + 1) - (spiral(point + 2) - spiral(point)) / 6.0, spiral(point + 1));
            format!("{} {} {} {}", handle.x, handle.y, end.x, end.y)
        }),
    );
    let path = format!("<path stroke='red' fill='none' d='M{} {}S{curves}'/>", first.x, first.y);
    bench.write("curve.svg", &format!("<svg xmlns='http://www.w3.org/2000/svg'>{path}</svg>"));
    bench.time("import-svg", count, "import curve.svg -o svg.ron");

    let median = listed(10, |point| format!("[{}, {}]", 100 + point * 80, 400 + point * point * 3));
    let (medians, outlines) = (
        listed(10, |_| format!("[{median}]")),
        listed(10, |_| "\"M 90 380 Q 500 380 840 620 Q 500 480 90 420 Z\"".into()),
    );
    for character in 0..count / 100 {
        bench.write(
            &format!("hanzi/{character}.json"),
            &format!("{{\"strokes\": [{outlines}], \"medians\": [{medians}]}}"),
        );
    }
    bench.time("import-hanzi", count, &format!("import hanzi -o back/hanzi{count}"));
}

fn main() {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let bench = Bench { only, folder: TempDir::new().expect("there is a folder for temporary files") };
    for scale in [1, 10] {
        frames(&bench, 60 * scale);
        emitters(&bench, 10 * scale);
        paths(&bench, 1000 * scale);
        features(&bench, 10_000 * scale);
    }
}
