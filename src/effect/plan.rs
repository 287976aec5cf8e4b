//! A preset's layers prepared for drawing, with their references resolved and their times worked out.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Kind, Layer, Preset};
use crate::base::curve::{Curve, Ramp};
use crate::base::error::{Error, Result, bail, nearest_name};
use crate::base::limits::LIVE_PARTICLES;
use crate::base::time::{Flicks, NEVER, SECOND, Window, flicks};
use crate::clip::{Playback, Reel};
use crate::particles::{Emitter, Shape, Trigger};
use crate::path::{Ink, Route, Travel};
use crate::streak::Brush;

/// A loop whose layers all end at once still has this period.
const SHORTEST_PERIOD: Flicks = SECOND / 1000;

#[derive(Debug)]
pub struct Plan {
    pub layers: Vec<LayerPlan>,
    pub duration: Option<Flicks>,
    pub period: Option<Flicks>,
    /// How far back anchors are looked up.
    pub memory: Flicks,
    /// A bound on the particles and trail nodes that are alive at once.
    pub max_particles: u64,
    pub has_clips: bool,
}

#[derive(Debug)]
pub struct LayerPlan {
    pub name: Arc<str>,
    pub ready: Ready,
    /// The index of the path layer that it follows, and how.
    pub follow: Option<(usize, Travel)>,
    pub window: Window,
    fade: Option<Ramp>,
    /// A bound on when its first round is over, which may be `NEVER`. A plain path has no say in when the effect ends.
    pub end: Option<Flicks>,
}

#[derive(Debug)]
pub enum Ready {
    Streak(Brush),
    Path(Ink),
    Clip(Reel, Playback),
    Particles(Arc<Emitter>, Option<Brood>),
}

/// How a sub-emitter hangs on its parent layer.
#[derive(Clone, Copy, Debug)]
pub struct Brood {
    pub parent: usize,
    pub trigger: Trigger,
    pub delay: Flicks,
    pub length: Flicks,
    /// How long after a parent's death a child may still be born.
    pub overhang: Flicks,
}

impl LayerPlan {
    /// The factor on the layer's opacity at `time`.
    #[inline(always)]
    pub fn fade_at(&self, time: Flicks) -> f32 {
        self.fade.as_ref().map_or(1.0, |fade| fade.at(self.progress(time)))
    }

    fn progress(&self, time: Flicks) -> f32 {
        let length = self.end.filter(|&end| end < NEVER).map_or(self.window.length, |end| end - self.window.start);
        (self.window.local(time) as f64 / length.max(1) as f64) as f32
    }
}

struct Planner<'a> {
    preset: &'a Preset,
    indices: HashMap<&'a str, usize>,
    routes: Vec<Option<Arc<Route>>>,
}

impl Plan {
    pub fn new(preset: &Preset) -> Result<Self> {
        let paths =
            || preset.layers.iter().map(|layer| if let Kind::Path(path) = &layer.kind { Some(path) } else { None });
        let step_count = paths().flatten().map(Route::count_steps).sum();
        let planner = Planner {
            preset,
            indices: preset.layers.iter().enumerate().map(|(index, layer)| (layer.name.as_str(), index)).collect(),
            routes: paths().map(|path| Some(Arc::new(Route::among(path?, step_count)))).collect(),
        };
        let layers = preset.layers.iter().enumerate().map(|(index, layer)| {
            planner.layer(index, layer).map_err(|error| error.within(format_args!("layer {:?}", layer.name)))
        });
        let mut plan = Self {
            layers: layers.collect::<Result<_>>()?,
            duration: None,
            period: None,
            memory: 0,
            max_particles: 0,
            has_clips: false,
        };
        plan.has_clips = plan.layers.iter().any(|layer| matches!(layer.ready, Ready::Clip(..)));
        plan.refuse_cycles()?;
        plan.set_times(preset);
        plan.max_particles = plan.count_particles();
        LIVE_PARTICLES
            .check(plan.max_particles)
            .map_err(|error| error.within("the particles' counts, rates and lives"))?;
        Ok(plan)
    }

    /// The emitter that a sub-emitter's particles come from.
    pub fn parent_of(&self, brood: &Brood) -> &Emitter {
        match &self.layers[brood.parent].ready {
            Ready::Particles(emitter, _) => emitter,
            _ => unreachable!("a source is checked to be particles"),
        }
    }

    fn refuse_cycles(&self) -> Result<()> {
        let followed = |index: &usize| self.layers[*index].follow.as_ref().map(|follow| follow.0);
        for (index, layer) in self.layers.iter().enumerate() {
            if std::iter::successors(followed(&index), followed).take(self.layers.len()).any(|leader| leader == index) {
                bail!("layer {:?}: follow: it follows itself, directly or in a cycle", layer.name);
            }
        }
        Ok(())
    }

    fn set_times(&mut self, preset: &Preset) {
        for index in 0..self.layers.len() {
            self.layers[index].end = self.layer_end(&self.layers[index]).map(|end| end.min(NEVER));
        }
        let shown = self.layers.iter().zip(&preset.layers).filter(|(_, layer)| !layer.hidden);
        let last_end = shown.filter_map(|(layer, _)| layer.end).max().filter(|&end| end < NEVER);
        self.duration = preset.duration.map(flicks).or(last_end);
        self.period = self.duration.filter(|_| preset.r#loop).map(|duration| duration.max(SHORTEST_PERIOD));
        let cut = self.period.or(preset.duration.map(flicks));
        for layer in &mut self.layers {
            let window = &mut layer.window;
            window.prewarmed = preset.prewarm && (self.period.is_some() || window.length == NEVER);
            window.length = cut.map_or(window.length, |cut| window.length.min((cut - window.start).max(0)));
            window.period = self.period;
        }
        self.memory = self.layers.iter().map(|layer| self.layer_memory(layer)).max().unwrap_or(0);
    }

    fn layer_memory(&self, layer: &LayerPlan) -> Flicks {
        match &layer.ready {
            Ready::Streak(brush) => brush.reach(),
            Ready::Particles(emitter, None) => emitter.longest_life(),
            Ready::Particles(emitter, Some(brood)) => {
                self.parent_of(brood).longest_life() + brood.overhang + emitter.longest_life()
            }
            Ready::Path(_) | Ready::Clip(..) => 0,
        }
    }

    fn layer_end(&self, layer: &LayerPlan) -> Option<Flicks> {
        let Window { start, length, .. } = layer.window;
        let travel_end = layer.follow.as_ref().map(|(_, travel)| travel.end());
        let own_length = (length < NEVER).then_some(length);
        let active = match &layer.ready {
            Ready::Streak(_) => length.min(travel_end.unwrap_or(NEVER)),
            Ready::Path(ink) => own_length.or(ink.reveal_end().max(travel_end))?,
            Ready::Clip(_, playback) => own_length.unwrap_or(playback.end().max(travel_end.unwrap_or(0))),
            Ready::Particles(emitter, None) => emitter.last_birth(length),
            Ready::Particles(_, Some(brood)) => {
                let parent = self.layers[brood.parent].window;
                return Some(parent.start + self.parent_of(brood).last_birth(parent.length) + self.layer_memory(layer));
            }
        };
        Some(start + active + self.layer_memory(layer))
    }

    fn count_particles(&self) -> u64 {
        let live = self.layers.iter().map(|layer| {
            let (emitter, brood) = match &layer.ready {
                Ready::Particles(emitter, brood) => (emitter, brood),
                Ready::Streak(brush) => return f64::from(brush.settings.tail * brush.settings.smoothing),
                Ready::Path(_) | Ready::Clip(..) => return 0.0,
            };
            let born = |emitter: &Emitter, window: Window| {
                let length = if window.has_past() { NEVER } else { window.length };
                emitter.most_births(self.layer_memory(layer), length, self.period)
            };
            let particles = match brood {
                None => born(emitter, layer.window),
                Some(brood) => {
                    born(self.parent_of(brood), self.layers[brood.parent].window)
                        * emitter.most_births(emitter.longest_life(), brood.length, None).max(1.0)
                }
            };
            particles * emitter.items_each()
        });
        live.sum::<f64>() as u64
    }
}

impl Planner<'_> {
    fn find(&self, name: &str, kind: &str) -> Result<usize> {
        let layers = &self.preset.layers;
        match self.indices.get(name) {
            Some(&index) if layers[index].kind.name() == kind => Ok(index),
            Some(&index) => bail!("{name:?} is a {} layer, not a {kind} layer", layers[index].kind.name()),
            None => match nearest_name(
                name,
                layers.iter().filter(|layer| layer.kind.name() == kind).map(|layer| layer.name.as_str()),
            ) {
                Some(nearest) => bail!("there is no layer called {name:?}; the nearest is {nearest:?}"),
                None => bail!("there is no layer called {name:?}, and no {kind} layer at all"),
            },
        }
    }

    fn route(&self, name: &str) -> Result<(usize, Arc<Route>)> {
        let index = self.find(name, "path")?;
        Ok((index, self.routes[index].clone().ok_or_else(|| Error::new("it has no strokes"))?))
    }

    fn layer(&self, index: usize, layer: &Layer) -> Result<LayerPlan> {
        let follow = layer.follow.as_ref().map(|follow| {
            let (path, route) = self.route(&follow.path).map_err(|error| error.within("follow"))?;
            Ok::<_, Error>((path, Travel::following(route, follow)))
        });
        let ready = match &layer.kind {
            Kind::Streak(streak) => Ready::Streak(Brush::new(streak, layer.blend)),
            Kind::Path(path) => Ready::Path(Ink::new(path, self.route(&layer.name)?.1, layer.blend)),
            Kind::Clip(clip) => {
                let reel = Reel::new(clip, layer.blend);
                let playback = Playback::of_preset(&reel).map_err(|error| error.within("label"))?;
                Ready::Clip(reel, playback)
            }
            Kind::Particles(particles) => {
                let path = match &particles.shape {
                    Shape::Path(shape) => Some(self.route(&shape.path).map_err(|error| error.within("shape"))?),
                    _ => None,
                };
                let path = path.map(|(index, route)| (route, self.preset.layers[index].pose()));
                let until_the_end =
                    self.preset.duration.filter(|_| particles.source.is_none()).map(|duration| duration - layer.start);
                let emitter = Emitter::new(particles, layer.blend, layer.duration.or(until_the_end), path);
                let brood = self.brood(index, &emitter).map_err(|error| error.within("source"))?;
                Ready::Particles(Arc::new(emitter), brood)
            }
        };
        let follow = follow.transpose()?;
        // Emission by `spacing` is over when the follower has arrived and the last burst has gone off.
        let default_length = match (&ready, &follow) {
            (Ready::Particles(emitter, _), Some((_, travel))) => emitter.get_active_length(travel.end()),
            _ => NEVER,
        };
        let window = Window {
            start: flicks(layer.start),
            length: layer.duration.map_or(default_length, flicks),
            ..Window::ALWAYS
        };
        Ok(LayerPlan {
            name: layer.name.as_str().into(),
            ready,
            follow,
            window,
            fade: layer.fade.as_ref().map(Curve::ramp),
            end: None,
        })
    }

    fn brood(&self, index: usize, emitter: &Emitter) -> Result<Option<Brood>> {
        let source_of = |index: usize| match &self.preset.layers[index].kind {
            Kind::Particles(particles) => particles.source.as_ref().map(|source| (source, particles)),
            _ => None,
        };
        let (layer, Some((source, particles))) = (&self.preset.layers[index], source_of(index)) else {
            return Ok(None);
        };
        let parent = self.find(&source.layer, "particles")?;
        if source_of(parent).is_some() {
            bail!("{:?} has a source itself, and sub-emitters nest one level only", source.layer);
        }
        if layer.follow.is_some() || particles.spacing.is_some() {
            bail!("a sub-emitter goes where its parent does, so it cannot have `follow` or `spacing`");
        }
        let (trigger, delay) = (source.on, flicks(layer.start));
        let length = emitter.brood_length(trigger, layer.duration);
        Ok(Some(Brood { parent, trigger, delay, length, overhang: emitter.brood_overhang(trigger, delay, length) }))
    }
}
