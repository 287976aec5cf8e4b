//! libGDX's `ParticleEmitter.update`, after `load` and one `start`.

use std::collections::BTreeMap;

use glam::{DVec2, dvec2};

use super::{Frame, Model, Particle, get_frame_milliseconds};
use crate::support::Dice;

/// The emitters of a `.p` file.
pub struct ParticleEffect(pub Vec<Emitter>);

#[derive(Clone)]
pub struct Emitter {
    /// By section and key, with booleans as 0 and 1.
    numbers: BTreeMap<String, BTreeMap<String, f64>>,
    values: BTreeMap<String, Value>,
    shape: String,
}

/// A section with a low and a high range, and a curve between them. An inactive one is 0.
#[derive(Clone, Default)]
struct Value {
    ranges: [[f64; 2]; 2],
    relative: bool,
    keys: Vec<[f64; 2]>,
}

/// A `Value` whose two ends have been sampled.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    low: f64,
    difference: f64,
    keys: &'a [[f64; 2]],
}

/// Times are in ms.
struct LiveParticle {
    spawn_frame: usize,
    /// The fraction of the cycle at which it spawned.
    cycle_progress: f64,
    life: f64,
    offset: f64,
    remaining: f64,
}

impl Sample<'_> {
    pub fn value_at(&self, progress: f64) -> f64 {
        let next_index = self.keys.partition_point(|key| key[0] <= progress).max(1);
        let level = match self.keys.get(next_index - 1..=next_index) {
            Some([a, b]) if b[0] > a[0] => a[1] + (b[1] - a[1]) * (progress - a[0]) / (b[0] - a[0]),
            Some([a, _]) => a[1],
            _ => self.keys.last().map_or(0.0, |key| key[1]),
        };
        self.low + self.difference * level
    }
}

impl ParticleEffect {
    pub fn parse(text: &str) -> Self {
        Self(text.split("- Delay -").skip(1).map(Emitter::parse).collect())
    }
}

impl Emitter {
    fn parse(text: &str) -> Self {
        let (mut section, mut emitter) =
            ("Delay", Self { numbers: [].into(), values: [].into(), shape: String::new() });
        for line in text.lines().map(str::trim) {
            match line.split_once(": ") {
                Some(("shape", shape)) => emitter.shape = shape.into(),
                Some((key, value)) => {
                    let number = value.parse().unwrap_or(f64::from(value == "true"));
                    emitter.numbers.entry(section.into()).or_default().insert(key.into(), number);
                }
                None => section = line.strip_prefix("- ").map_or(section, |title| title.trim_end_matches([' ', '-'])),
            }
        }
        let read_value = |section: &String| {
            let get = |key: String| emitter.get_number(section, &key);
            let ranges = ["low", "high"].map(|end| ["Min", "Max"].map(|side| get(format!("{end}{side}"))));
            let read_key = |index| ["timeline", "scaling"].map(|list| get(format!("{list}{index}")));
            let keys = (0..get("timelineCount".into()) as usize).map(read_key).collect();
            let relative = get("relative".into()) == 1.0 && section != "Transparency";
            (section.clone(), Value { ranges, relative, keys })
        };
        emitter.values = emitter.numbers.keys().map(read_value).collect();
        emitter
    }

    pub fn get_number(&self, section: &str, key: &str) -> f64 {
        self.numbers.get(section).and_then(|numbers| numbers.get(key)).copied().unwrap_or(0.0)
    }

    pub fn sample(&self, section: &str, rng: &mut Dice) -> Sample<'_> {
        let Some(value) = self.values.get(section) else { return Sample { low: 0.0, difference: 0.0, keys: &[] } };
        let is_integer = matches!(section, "Emission" | "Life" | "Life Offset");
        let [low, high] = value.ranges.map(|[min, max]| min + (max - min) * (rng.roll() + 1.0) / 2.0);
        let [low, high] = if is_integer { [low.trunc(), high.trunc()] } else { [low, high] };
        Sample { low, difference: if value.relative { high } else { high - low }, keys: &value.keys }
    }

    /// Every frame, and the particles that are alive after the last.
    fn simulate(&self, fps: f64, frame_count: usize, rng: &mut Dice) -> (Vec<Frame>, Vec<LiveParticle>) {
        let [min_count, max_count] = ["min", "max"].map(|key| self.get_number("Count", key) as usize);
        let is_continuous = self.get_number("Options", "continuous") == 1.0;
        let independent =
            ["Life", "Life Offset"].map(|section| (section, self.get_number(section, "independent") == 1.0));
        let sample_cycle = |rng: &mut Dice| {
            let [delay, duration] = ["Delay", "Duration"].map(|section| self.sample(section, rng).low);
            (delay, duration, self.sample("Emission", rng), independent.map(|(section, _)| self.sample(section, rng)))
        };
        let (mut delay, mut duration, mut emission, mut lives) = sample_cycle(rng);
        // `start` subtracts the initial duration, 1 ms, from the timer.
        let (mut delay_timer, mut timer, mut elapsed, mut is_first) = (0.0, -1.0, 0.0f64, true);
        let (mut live, mut frames, mut restart_count) = (Vec::<LiveParticle>::new(), Vec::new(), 0);
        for frame in 0..frame_count {
            let step = get_frame_milliseconds(fps, frame);
            // The cycle's progress at each spawn of this frame.
            let mut spawns = Vec::new();
            if delay_timer < delay {
                delay_timer += step;
            } else {
                if std::mem::take(&mut is_first) && max_count > 0 {
                    spawns.push(timer / duration);
                }
                let is_running = timer < duration;
                if is_running {
                    timer += step;
                } else if is_continuous {
                    (timer, delay_timer, restart_count) = (timer - duration, 0.0, restart_count + 1);
                    (delay, duration, emission, lives) = sample_cycle(rng);
                }
                if is_running || is_continuous {
                    elapsed += step;
                    let (progress, active_count) = (timer / duration, live.len() + spawns.len());
                    let interval = 1000.0 / emission.value_at(progress);
                    let mut count = 0;
                    if interval > 0.0 && elapsed >= interval {
                        count = ((elapsed / interval) as usize).min(max_count - active_count);
                        // The counter is an integer, so both operations truncate.
                        elapsed = ((elapsed - count as f64 * interval + 1e-6).trunc() % interval).trunc();
                    }
                    let count = count.max(min_count.min(max_count).saturating_sub(active_count));
                    spawns.extend(std::iter::repeat_n(progress, count));
                }
            }
            for cycle_progress in spawns {
                let [life, offset] = [0, 1].map(|index| {
                    let (section, is_independent) = independent[index];
                    if is_independent { self.sample(section, rng) } else { lives[index] }
                        .value_at(cycle_progress)
                        .trunc()
                });
                let offset = offset.min(life - 1.0).max(0.0);
                live.push(LiveParticle { spawn_frame: frame, cycle_progress, life, offset, remaining: life - offset });
            }
            live.iter_mut().for_each(|particle| particle.remaining -= step);
            let expired = live.extract_if(.., |particle| particle.remaining <= 0.0);
            let expired_count = expired.filter(|particle| particle.life > 1.0).count();
            frames.push(Frame { visible_count: live.len(), expired_count, restart_count });
        }
        (frames, live)
    }

    /// Steps one particle from its spawn to the frame before `frame_count`.
    fn trace_particle(&self, live: &LiveParticle, fps: f64, frame_count: usize, rng: &mut Dice) -> Particle {
        let sections = ["X Offset", "Y Offset", "Spawn Width", "Spawn Height", "Velocity", "Angle", "Wind", "Gravity"];
        let [x, y, width, height, speed, mut angle, wind, gravity] = sections.map(|section| self.sample(section, rng));
        let extent = dvec2(width.value_at(live.cycle_progress), height.value_at(live.cycle_progress));
        let (random, has_edges) = (dvec2(rng.roll(), rng.roll()), self.get_number("Spawn Shape", "edges") == 1.0);
        let on_circle = DVec2::from_angle(random.x * std::f64::consts::PI);
        let mut position = dvec2(x.low, y.low)
            + match self.shape.as_str() {
                "square" => extent * random / 2.0,
                "line" => extent * (random.x + 1.0) / 2.0,
                "ellipse" => extent / 2.0 * on_circle * if has_edges { 1.0 } else { random.y.abs().sqrt() },
                _ => DVec2::ZERO,
            };
        if has_edges && angle.keys.len() <= 1 {
            angle = Sample { low: random.x * 180.0, difference: 0.0, keys: &[] };
        }
        let mut age = 0.0;
        for step in
            [live.offset].into_iter().chain((live.spawn_frame..frame_count).map(|at| get_frame_milliseconds(fps, at)))
        {
            age += step;
            let [speed, angle, wind, gravity] =
                [speed, angle, wind, gravity].map(|value| value.value_at(age / live.life));
            let velocity = DVec2::from_angle(angle.to_radians()) * speed + dvec2(wind, gravity);
            position += velocity * step / 1000.0 * self.get_number("Velocity", "active");
        }
        let progress = age / live.life;
        let [size, old_size, alpha] =
            ["X Scale", "Scale", "Transparency"].map(|at| self.sample(at, rng).value_at(progress));
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let read_key = |(index, key): (usize, &[f64; 2])| {
                [key[0], self.get_number("Tint", &format!("colors{}", index * 3 + channel))]
            };
            let keys: Vec<_> = self.values["Tint"].keys.iter().enumerate().map(read_key).collect();
            Sample { low: 0.0, difference: 1.0, keys: &keys }.value_at(progress)
        });
        Particle { position: position * dvec2(1.0, -1.0), size: size + old_size, color: [red, green, blue, alpha] }
    }
}

impl Model for ParticleEffect {
    fn run_frames(&self, fps: f64, frame_count: usize, rng: &mut Dice) -> Vec<Frame> {
        let mut totals = vec![Frame::default(); frame_count];
        for emitter in &self.0 {
            for (total, frame) in totals.iter_mut().zip(emitter.simulate(fps, frame_count, rng).0) {
                total.visible_count += frame.visible_count;
                total.expired_count += frame.expired_count;
                total.restart_count = total.restart_count.max(frame.restart_count);
            }
        }
        totals
    }

    fn list_particles(&self, fps: f64, time: f64, rng: &mut Dice) -> Vec<Particle> {
        let (frame_count, mut particles) = ((time * fps).round() as usize, Vec::new());
        for emitter in &self.0 {
            let live = emitter.simulate(fps, frame_count, rng).1;
            particles.extend(live.iter().map(|particle| emitter.trace_particle(particle, fps, frame_count, rng)));
        }
        particles
    }
}
