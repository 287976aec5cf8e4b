use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::arguments::{self, Variation};
use super::{open, print};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::time::flicks;
use crate::effect::Kind;
use crate::{Color, DrawList, Event, Player, Sprite, Vec2, Vertex};

const STEPS: Limit = Limit { max: 100_000_000, name: "steps of --fps" };

#[derive(Args)]
pub struct Sample {
    file: PathBuf,
    /// The times, in seconds
    #[arg(long, required = true, value_delimiter = ',', value_name = "T", value_parser = arguments::seconds)]
    at: Vec<f64>,
    /// Play to each time in steps of 1/F, which reports events, in place of seeking
    #[arg(long, value_name = "F", value_parser = arguments::frame_rate)]
    fps: Option<f64>,
    #[command(flatten)]
    variation: Variation,
}

impl Sample {
    pub fn run(self) -> Result<()> {
        let in_file = |error: Error| error.in_file(&self.file);
        let effect = self.variation.apply(&open(&self.file)?.effect).map_err(in_file)?;
        let (mut player, mut list) = (Player::new(&effect), DrawList::new());
        for &time in &self.at {
            let mut events = Vec::new();
            match self.fps {
                Some(fps) => play_to(&mut player, time, fps, &mut events).map_err(in_file)?,
                None => player.seek(time),
            }
            let layers = (0..effect.preset().layers.len()).map(|index| LayerShown::new(&player, index, &mut list));
            let moment = Moment { time, events: events.iter().map(json_event).collect(), layers: layers.collect() };
            print(serde_json::to_string(&moment).map_err(Error::new)?)?;
        }
        Ok(())
    }
}

fn play_to(player: &mut Player, time: f64, fps: f64, events: &mut Vec<Event>) -> Result<()> {
    if flicks(time) < flicks(player.time()) {
        player.restart();
    }
    STEPS.check(((time - player.time()) * fps) as u64)?;
    loop {
        events.extend(player.advance((time - player.time()).min(fps.recip())));
        if flicks(time - player.time()) <= 0 {
            return Ok(());
        }
    }
}

fn json_event(event: &Event) -> Value {
    json!({ "kind": event.kind.name(), "layer": event.layer.as_deref(), "name": event.name.as_deref(), "time": event.time })
}

#[derive(Serialize)]
struct Moment<'a> {
    time: f64,
    events: Value,
    layers: Vec<LayerShown<'a>>,
}

/// These are typed, because a `Value` for each of a million sprites takes seconds and gigabytes.
#[derive(Default, Serialize)]
struct LayerShown<'a> {
    name: &'a str,
    kind: &'a str,
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprites: Option<Vec<SpriteShown>>,
    /// A clip that shows no frame has `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strokes: Option<Vec<Vec<[f32; 2]>>>,
    #[serde(flatten)]
    mesh: Option<MeshShown>,
}

#[derive(Serialize)]
struct SpriteShown {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    rotation: f32,
    color: [f32; 4],
}

#[derive(Serialize)]
struct MeshShown {
    vertices: Vec<VertexShown>,
    indices: Vec<u32>,
}

#[derive(Serialize)]
struct VertexShown {
    x: f32,
    y: f32,
    u: f32,
    v: f32,
    color: [f32; 4],
}

impl<'a> LayerShown<'a> {
    fn new(player: &'a Player, index: usize, list: &mut DrawList) -> Self {
        let layer = &player.effect().preset().layers[index];
        list.clear();
        player.draw_layer(index, list);
        let sprites =
            |is_turned| Some(list.sprites().iter().map(|sprite| SpriteShown::new(sprite, is_turned)).collect());
        let vertices = list.vertices().iter().map(VertexShown::new);
        let mesh = Some(MeshShown { vertices: vertices.collect(), indices: list.indices().to_vec() });
        let bare = Self { name: &layer.name, kind: layer.kind.name(), hidden: layer.hidden, ..Self::default() };
        match &layer.kind {
            Kind::Particles(particles) => {
                Self { sprites: sprites(false), mesh: mesh.filter(|_| particles.trail.is_some()), ..bare }
            }
            Kind::Clip(clip) => {
                let frame = player.clip_frame(index);
                let region = frame.and_then(|number| clip.frames[clip.picture_of(number)?].region);
                Self { sprites: sprites(region.is_some_and(|region| region.rotated)), frame: Some(frame), ..bare }
            }
            Kind::Streak(_) => Self { mesh, ..bare },
            Kind::Path(_) => {
                let pose = player.layer_pose(index).unwrap_or_default();
                let lines = player.effect().route(index).into_iter().flat_map(|route| route.strokes());
                let strokes = lines.map(|line| line.points().iter().map(|&point| pair(pose.apply(point))).collect());
                Self { strokes: Some(strokes.collect()), mesh, ..bare }
            }
        }
    }
}

impl SpriteShown {
    /// How a picture lies in its sheet is no part of what is shown, so one that `is_turned` there is set upright.
    fn new(sprite: &Sprite, is_turned: bool) -> Self {
        let ([x, y], [across, down]) = (pair(sprite.position), pair(sprite.size));
        let (width, height, turn) = if is_turned { (down, across, 90.0) } else { (across, down, 0.0) };
        Self { x, y, width, height, rotation: sprite.rotation + turn, color: Color::from_bytes(sprite.color).0.into() }
    }
}

impl VertexShown {
    fn new(vertex: &Vertex) -> Self {
        let ([x, y], [u, v]) = (pair(vertex.position), pair(vertex.uv));
        Self { x, y, u, v, color: Color::from_bytes(vertex.color).0.into() }
    }
}

/// Adding zero takes the sign off a negative zero.
fn pair(vector: Vec2) -> [f32; 2] {
    (vector + 0.0).into()
}
