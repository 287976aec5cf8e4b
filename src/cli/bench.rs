use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde_json::json;

use super::{open, print};
use crate::base::error::Result;
use crate::effect::Kind;
use crate::{DrawList, Player, Vec2};

const STEP: f64 = 1.0 / 60.0;
const WARM_FRAMES: u32 = 30;

#[derive(Args)]
pub struct Bench {
    file: PathBuf,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let effect = open(&self.file)?.effect;
        let layers = &effect.preset().layers;
        // A streak that follows no path draws nothing unless the game moves it.
        let needs_motion =
            layers.iter().any(|layer| !layer.hidden && layer.follow.is_none() && matches!(layer.kind, Kind::Streak(_)));
        let (mut player, mut list) = (Player::new(&effect), DrawList::new());
        let frame = |player: &mut Player, list: &mut DrawList| {
            if player.is_finished() {
                player.restart();
            }
            if needs_motion {
                player.move_to(Vec2::from_angle((player.time() * 3.0 % std::f64::consts::TAU) as f32) * 100.0);
            }
            player.advance(STEP);
            list.clear();
            let mut nodes = 0;
            for (index, layer) in layers.iter().enumerate() {
                let before = list.vertices().len();
                player.draw_layer(index, list);
                nodes += if matches!(layer.kind, Kind::Path(_)) { 0 } else { (list.vertices().len() - before) / 2 };
            }
            std::hint::black_box(&list).sprites().len() + nodes
        };

        let ends = effect.duration().is_some()
            && effect.period().is_none()
            && effect.preset().duration.is_none_or(|duration| duration < effect.memory() * 2.0);
        let settled = layers.iter().map(|layer| layer.start).fold(0.0, f64::max) + effect.memory();
        let played = if needs_motion { (effect.memory().min(70.0) / STEP) as u32 } else { 0 };
        player.seek(if ends { 0.0 } else { settled });
        (0..WARM_FRAMES + played).for_each(|_| _ = frame(&mut player, &mut list));
        if ends {
            player.restart();
        }

        let start = Instant::now();
        let items =
            (0..self.frames).map(|_| frame(&mut player, &mut list)).sum::<usize>() as f64 / f64::from(self.frames);
        let ns_per_frame = start.elapsed().as_nanos() as f64 / f64::from(self.frames);
        if self.json {
            return print(json!({ "frames": self.frames, "items": items, "ns_per_frame": ns_per_frame }));
        }
        let each = if items > 0.0 { format!(" ({:.2} ns each)", ns_per_frame / items) } else { String::new() };
        print(format_args!(
            "{}: {:.1} µs a frame for {items:.0} items{each}, over {} frames",
            self.file.display(),
            ns_per_frame / 1e3,
            self.frames
        ))
    }
}
