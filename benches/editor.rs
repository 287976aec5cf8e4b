//! Times the editor's own work on large effects, with no GPU: `cargo bench --bench editor [-- GROUP]`.
//!
//! It prints `streakline`, the workload, its size and the milliseconds for one frame or one action, separated by tabs.

mod features;

use std::time::Instant;

use eframe::egui::{self, Key, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use streakline::editor::{Command, Editor, Options};
use streakline::{DrawList, Effect, Player};
use tempfile::TempDir;

const ROUNDS: usize = 40;

/// An editor, and the folder that holds its file.
struct Bench(Harness<'static, Editor>, #[expect(dead_code, reason = "dropping it removes the folder")] TempDir);

impl Bench {
    fn start(preset: Option<&str>) -> Self {
        let folder = TempDir::new().expect("there is a folder for temporary files");
        let file = preset
            .map(|text| (folder.path().join("fx.ron"), text))
            .inspect(|(file, text)| std::fs::write(file, text).expect("it can be written to"));
        let options = Options { file: file.map(|(file, _)| file), ..Options::default() };
        let builder = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(1.0 / 60.0);
        Self(builder.build_eframe(|creation| Editor::new(creation, options)), folder)
    }

    fn open(preset: &str) -> Self {
        let mut bench = Self::start(Some(preset));
        bench.0.run_steps(130);
        bench
    }

    /// Each round of `act` is followed by the frames that its input takes.
    fn time(&mut self, name: &str, size: usize, mut act: impl FnMut(&mut Harness<Editor>, f32)) {
        time(name, size, |round| {
            act(&mut self.0, round as f32);
            self.0.step();
        });
    }

    fn time_drag(&mut self, name: &str, size: usize, from: Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.step();
        // It goes to and fro, far enough to change a value in every frame.
        self.time(name, size, |editor, round| {
            editor.hover_at(from + egui::vec2(10.0 + round + round % 2.0 * 12.0, 0.0))
        });
        self.0.drop_at(from + egui::vec2(50.0, 0.0));
        self.0.step();
    }

    /// Gravity changes every particle's flight.
    fn time_slider(&mut self, name: &str, size: usize) {
        let before = self.0.state().preset().clone();

        self.time_drag(name, size, self.place_of("Gravity y"));
        assert!(*self.0.state().preset() != before, "{name}: the drag missed the slider");
    }

    fn place_of(&self, control: &str) -> Pos2 {
        let mut named = self.0.get_all_by_label(control);
        named
            .find(|node| node.accesskit_node().role() != egui::Role::Label)
            .expect("the control is showing")
            .rect()
            .center()
    }
}

/// Reports the median of some rounds.
fn time(name: &str, size: usize, mut act: impl FnMut(usize)) {
    let round = |round| {
        let start = Instant::now();
        act(round);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..ROUNDS).map(round).collect();
    times.sort();
    report(name, size, times[ROUNDS / 2].as_secs_f64());
}

fn report(name: &str, size: usize, seconds: f64) {
    println!("streakline\teditor-{name}\t{size}\t{:.2}", seconds * 1e3);
}

fn particles(live: usize) {
    let settings = "life: (1, 2), speed: (50, 150), gravity: (0, 100), size: (from: 16, to: 2), spin: (-180, 180), color: [(0, \"#fc3\"), (1, \"#f300\")]";
    let preset = format!("(prewarm: true, layers: [(kind: Particles(rate: {}, {settings}))])", live as f64 / 1.5);
    let (mut player, mut list) = (Player::new(&Effect::from_ron(&preset).expect("it is valid")), DrawList::new());
    time("draw-alone", live, |_| {
        player.advance(1.0 / 60.0);
        list.clear();
        player.draw(&mut list);
    });
    let mut bench = Bench::open(&preset);
    bench.time("play", live, |_, _| {});
    bench.time_slider("slider", live);
    bench.time_drag("scrub", live, bench.place_of("Scrubber"));
}

fn features(live: usize) {
    for (name, _, preset) in features::presets(live).into_iter().filter(|(_, circles, _)| !circles) {
        let mut bench = Bench::open(&preset);
        bench.time(&format!("play-{name}"), live, |_, _| {});
        bench.time_slider(&format!("slider-{name}"), live);
        bench.time_drag(&format!("scrub-{name}"), live, bench.place_of("Scrubber"));
    }
}

fn path(points: usize) {
    let spiral = (0..points)
        .map(|point| streakline::Vec2::from_angle(point as f32 * 0.3) * (60.0 + point as f32 * 2.0).sqrt() * 8.0);
    let listed: String = spiral.map(|point| format!("({}, {}),", point.x, point.y)).collect();
    let mut bench = Bench::open(&format!("(layers: [(kind: Path(strokes: [(points: [{listed}])]))])"));
    let start = bench.0.state().to_screen([60f32.sqrt() * 8.0, 0.0]);
    bench.0.key_press(Key::P);
    bench.time_drag("pen-drag", points, start);
    bench.time("undo", points, |editor, round| {
        editor.state_mut().send(if round % 2.0 == 0.0 { Command::Undo } else { Command::Redo })
    });
    bench.0.key_press(Key::T);
    bench.time_drag("trace", points, start);
}

fn clip(frames: usize) {
    let listed: String =
        (0..frames).map(|frame| format!("(region: (x: {}, width: 32, height: 32)),", frame % 32)).collect();
    let mut bench = Bench::open(&format!(
        "(layers: [(kind: Clip(texture: \"glow\", labels: [(name: \"a\", last: 3)], frames: [{listed}]))])"
    ));
    bench.time("frame-strip", frames, |_, _| {});
    bench.time_drag("label-drag", frames, bench.place_of("End of label a"));
}

fn start_up() {
    let start = Instant::now();
    let mut bench = Bench::start(None);
    report("start-up", 1, start.elapsed().as_secs_f64());
    bench.0.run_steps(20);
    bench.time("gallery", 1, |_, _| {});
}

fn main() {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let groups: [(&str, fn()); 5] = [
        ("start-up", start_up),
        ("particles", || [100_000, 1_000_000].into_iter().for_each(particles)),
        ("features", || [10_000, 100_000].into_iter().for_each(features)),
        ("path", || [1000, 10_000].into_iter().for_each(path)),
        ("clip", || [500, 5000].into_iter().for_each(clip)),
    ];
    groups.iter().filter(|(name, _)| name.starts_with(&only)).for_each(|(_, run)| run());
}
