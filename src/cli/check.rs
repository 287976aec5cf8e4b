use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::{json_number, open, print, report};
use crate::base::error::{Result, bail};
use crate::effect::{Effect, Kind};
use crate::formats::Opened;
use crate::path::{Stroke, StrokeLine};
use crate::raster::TextureSizes;

#[derive(Args)]
pub struct Check {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut failures = 0;
        for file in &self.files {
            let opened = open(file);
            let verdict = opened.clone().and_then(|opened| {
                TextureSizes::verify(opened.effect.preset()).map(drop).map_err(|error| error.in_file(file))
            });
            if let Err(error) = &verdict {
                report(error);
                failures += 1;
            }
            match &opened {
                _ if self.json => print(json_line(file, opened.as_ref().ok(), &verdict))?,
                Ok(opened) if verdict.is_ok() => print(summary(file, opened))?,
                _ => {}
            }
        }
        if failures > 0 {
            bail!("{failures} of {} files failed the check", self.files.len());
        }
        Ok(())
    }
}

fn json_line(file: &Path, opened: Option<&Opened>, verdict: &Result<()>) -> Value {
    let layers = opened
        .iter()
        .flat_map(|opened| (0..opened.effect.preset().layers.len()).map(|index| json_layer(&opened.effect, index)));
    let mut line = json!({
        "file": file.to_string_lossy(),
        "ok": verdict.is_ok(),
        "format": opened.map(|opened| opened.format),
        "layers": layers.collect::<Value>(),
        "duration": opened.and_then(|opened| opened.effect.duration()),
        "notes": opened.map_or(&[][..], |opened| &opened.notes),
    });
    if let Err(error) = verdict {
        line["error"] = error.cause.as_str().into();
    }
    line
}

fn json_layer(effect: &Effect, index: usize) -> Value {
    let layer = &effect.preset().layers[index];
    let mut entry = json!({ "name": layer.name, "kind": layer.kind.name(), "hidden": layer.hidden });
    match (&layer.kind, effect.route(index)) {
        (Kind::Clip(clip), _) => {
            let count = clip.frame_count();
            let labels = clip
                .labels
                .iter()
                .map(|label| json!({ "name": label.name, "first": label.first, "last": label.range(count).1 }));
            entry["frames"] = count.into();
            entry["frame_rate"] = clip.frame_rate.into();
            entry["labels"] = labels.collect();
        }
        (Kind::Path(path), Some(route)) => {
            let stroke = |(stroke, line): (&Stroke, &StrokeLine)| {
                let checkpoints = if stroke.checkpoints.is_empty() { &stroke.points } else { &stroke.checkpoints };
                json!({
                    "points": json_points(stroke.points.iter().copied()),
                    "checkpoints": json_points(checkpoints.iter().copied()),
                    "length": json_number(line.length()),
                    "closed": stroke.closed,
                })
            };
            entry["strokes"] = path.strokes.iter().zip(route.strokes()).map(stroke).collect();
        }
        _ => {}
    }
    entry
}

fn summary(file: &Path, opened: &Opened) -> String {
    let length = match (opened.effect.period(), opened.effect.duration()) {
        (Some(period), _) => format!("a loop of {period:.2} s"),
        (None, Some(duration)) => format!("{duration:.2} s"),
        (None, None) => "endless".into(),
    };
    let layers = opened.effect.preset().layers.iter().map(|layer| {
        let detail = match &layer.kind {
            Kind::Streak(streak) => format!("stroke {}, tail {}", streak.stroke, streak.tail),
            Kind::Path(path) => format!("strokes {}, points {}", path.strokes.len(), path.point_count()),
            Kind::Clip(clip) => {
                format!("frames {}, {} fps, labels {}", clip.frame_count(), clip.frame_rate, clip.labels.len())
            }
            Kind::Particles(particles) => format!("rate {}, bursts {}", particles.rate, particles.bursts.len()),
        };
        format!("\n  {} {:?}: {detail}{}", layer.kind.name(), layer.name, if layer.hidden { ", hidden" } else { "" })
    });
    format!("{}: ok, {}, {length}{}", file.display(), opened.format, layers.collect::<String>())
}

fn json_points(points: impl IntoIterator<Item = crate::Vec2>) -> serde_json::Value {
    points.into_iter().map(|point| serde_json::json!([json_number(point.x), json_number(point.y)])).collect()
}
