//! Times the runtime on one thread: `cargo bench --bench runtime [-- NAME]`.
//!
//! It prints `streakline`, the workload, its size and the nanoseconds an item, separated by tabs. Each figure is the
//! fastest of nine batches of frames at 60 a second. docs/performance.md defines the workloads.

mod features;

use std::hint::black_box;
use std::time::Instant;

use streakline::{DrawList, Effect, Player, Triangles, Vec2};

const STEP: f64 = 1.0 / 60.0;
const BATCHES: usize = 9;

const FOUNTAIN: &str = "life: (1, 2), speed: (50, 150), gravity: (0, 100), size: (from: 16, to: 2), spin: (-180, 180),
    color: [(0, (1, 0.8, 0.2, 1)), (1, (1, 0.2, 0, 0))]";

const ROUTE: &str = "(name: \"route\", hidden: true, kind: Path(strokes: [(closed: true, points: [(0, 0), (200, -90), (300, 40), (90, 160)])]))";

const FOLLOW: &str = "follow: (path: \"route\", repeat: true),";

fn effect(layers: &str) -> Effect {
    Effect::from_ron(&format!("(layers: [{layers}])")).expect("the workloads are valid")
}

fn fountain(live: usize) -> Effect {
    effect(&format!("(kind: Particles(rate: {}, {FOUNTAIN}))", live as f64 / 1.5))
}

struct Bench {
    only: Option<String>,
}

impl Bench {
    /// `frame` does one frame's work, and says how many items that was.
    fn time(&self, name: &str, size: usize, mut frame: impl FnMut() -> usize) {
        if self.only.as_ref().is_some_and(|only| !name.starts_with(only)) {
            return;
        }
        (0..150.min(15_000_000 / size)).for_each(|_| _ = frame());
        let batch = |_| {
            let start = Instant::now();
            let items: usize = (0..(1_000_000 / size).max(10)).map(|_| frame()).sum();
            start.elapsed().as_nanos() as f64 / items as f64
        };
        println!("streakline\t{name}\t{size}\t{:.2}", (0..BATCHES).map(batch).fold(f64::MAX, f64::min));
    }

    /// Times advance and draw for `count` players, each of which `steer` may move first.
    fn play(&self, name: &str, size: usize, effect: &Effect, count: usize, mut steer: impl FnMut(usize, &mut Player)) {
        let (mut players, mut list) = (vec![Player::new(effect); count], DrawList::new());
        for (index, player) in players.iter_mut().enumerate() {
            player.set_seed(index as u32);
            player.seek(if effect.duration().is_none() { 5.0 } else { index as f64 * 0.7 / count as f64 });
        }
        self.time(name, size, || {
            list.clear();
            for (index, player) in players.iter_mut().enumerate() {
                steer(index, player);
                player.advance(STEP);
                player.draw(&mut list);
            }
            black_box(&list).sprites().len() + list.vertices().len() / 2
        });
    }
}

fn circle(index: usize, player: &mut Player) {
    let (radius, angle) = (40.0 + (index % 20) as f32, player.time() as f32 * 3.0);
    player.move_to(Vec2::from_angle(angle) * radius);
}

fn main() {
    let bench = Bench { only: std::env::args().skip(1).find(|argument| !argument.starts_with('-')) };
    for live in [1000, 100_000, 1_000_000] {
        bench.play("fountain-draw", live, &fountain(live), 1, |_, _| {});
    }

    let large = fountain(100_000);
    let (mut player, mut list, mut triangles) = (Player::new(&large), DrawList::new(), Triangles::default());
    bench.time("fountain-triangles", 100_000, || {
        player.advance(STEP);
        list.clear();
        player.draw(&mut list);
        triangles.fill(&list, |_| [1, 1]);
        black_box(&triangles).vertices().len() / 4
    });
    bench.time("seek", 100_000, || {
        let (mut player, mut list) = (Player::new(&fountain(100_000)), DrawList::new());
        player.seek(60.0);
        player.draw(&mut list);
        black_box(&list).sprites().len()
    });

    let burst = Effect::from_ron(include_str!("../presets/star-burst.ron")).expect("the preset is valid");
    let restart = |index: usize, player: &mut Player| {
        if player.is_finished() {
            player.restart();
            player.teleport([index as f32, 100.0]);
        }
    };
    bench.play("star-burst-players", 60_000, &burst, 2000, restart);

    // The players restart every 0.7 s or so. One emitter has as many stars of the same ages if it bursts in each frame.
    let as_one =
        include_str!("../presets/star-burst.ron").replace("count: 30", "count: 1430, every: 0.01667, rounds: 0");
    bench.play("star-burst-emitter", 60_000, &Effect::from_ron(&as_one).expect("the preset is valid"), 1, |_, _| {});

    let trail = "kind: Streak(stroke: 8, tail: 64, color: [(0, \"#f000\"), (1, \"#ff0\")])";
    bench.play("trails", 64_000, &effect(&format!("({trail})")), 1000, circle);
    bench.play("streak-few", 6400, &effect(&format!("({trail})")), 100, circle);
    let uneven = |index, player: &mut Player| {
        player.set_speed(1.0 + (player.time() * 1e4).sin() * 0.2);
        circle(index, player);
    };
    bench.play("streak-uneven-frames", 6400, &effect(&format!("({trail})")), 100, uneven);
    bench.play("streak-off-centre", 6400, &effect(&format!("(position: (30, 0), {trail})")), 100, circle);
    bench.play("streak-follow", 6400, &effect(&format!("({FOLLOW} {trail}), {ROUTE}")), 100, |_, _| {});

    for live in [1000, 100_000] {
        for (name, circles, preset) in features::presets(live) {
            let effect = Effect::from_ron(&preset).expect("the workloads are valid");
            let steer: fn(usize, &mut Player) = if circles { circle } else { |_, _| {} };
            bench.play(&format!("feature-{name}"), live, &effect, 1, steer);
        }
    }
    gallery(&bench);
}

/// Each preset, for which an item is a whole frame.
fn gallery(bench: &Bench) {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/presets")).expect("the presets are there");
    for file in files.flatten().map(|entry| entry.path()) {
        let effect = Effect::load(&file).expect("the preset is valid");
        let (mut player, mut list) = (Player::new(&effect), DrawList::new());
        bench.time(&format!("preset-{}", file.file_stem().unwrap_or_default().display()), 1000, || {
            if player.is_finished() {
                player.restart();
            }
            player.advance(STEP);
            list.clear();
            player.draw(black_box(&mut list));
            1
        });
    }
}
