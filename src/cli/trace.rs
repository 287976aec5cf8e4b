use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::{json_number, open, print};
use crate::base::error::{Error, Result};
use crate::effect::{decode_text, read_limited};
use crate::{TraceEvent, Vec2, vec2};

#[derive(Args)]
pub struct Trace {
    file: PathBuf,
    /// JSON with a list of [x, y] points for each press
    #[arg(long, value_name = "G.json")]
    gestures: PathBuf,
}

impl Trace {
    pub fn run(self) -> Result<()> {
        let mut tracer = open(&self.file)?.effect.tracer(None).map_err(|error| error.in_file(&self.file))?;
        for press in read_gestures(&self.gestures).map_err(|error| error.in_file(&self.gestures))? {
            let Some((&first, rest)) = press.split_first() else { continue };
            tracer.down(first);
            rest.iter().for_each(|&point| tracer.move_to(point));
            tracer.up();
        }
        let events: Value = tracer.events().map(json_event).collect();
        print(json!({
            "finished": tracer.is_finished(),
            "strokes_done": tracer.strokes_done(),
            "progress": json_number(tracer.progress()),
            "events": events,
        }))
    }
}

fn read_gestures(file: &Path) -> Result<Vec<Vec<Vec2>>> {
    let presses: Vec<Vec<[Value; 2]>> = serde_json::from_str(decode_text(&read_limited(file)?)?)
        .map_err(|error| Error::new(format_args!("expected a list of [x, y] points for each press: {error}")))?;
    let coordinate = |value: &Value| {
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        number
            .filter(|number| number.abs() <= 1e9)
            .map(|number| number as f32)
            .ok_or_else(|| Error::new(format_args!("{value} is not a coordinate")))
    };
    presses.iter().map(|press| press.iter().map(|[x, y]| Ok(vec2(coordinate(x)?, coordinate(y)?))).collect()).collect()
}

fn json_event(event: TraceEvent) -> Value {
    match event {
        TraceEvent::Grabbed { stroke } => json!({ "kind": "grabbed", "stroke": stroke }),
        TraceEvent::Checkpoint { stroke, checkpoint } => {
            json!({ "kind": "checkpoint", "stroke": stroke, "checkpoint": checkpoint })
        }
        TraceEvent::StrokeDone { stroke, accuracy } => {
            json!({ "kind": "stroke_done", "stroke": stroke, "accuracy": json_number(accuracy) })
        }
        TraceEvent::Refused { stroke, reason } => {
            json!({ "kind": "refused", "stroke": stroke, "reason": reason.name() })
        }
        TraceEvent::Finished => json!({ "kind": "finished" }),
    }
}
