//! The engines that play Particle Designer's model. Starling and Egret are started as the manual's recipes start them.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, dvec2};

use super::{Frame, Model, Particle, get_frame_milliseconds};
use crate::support::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Creator,
    Cocos2dX,
    Starling,
    Egret,
}

pub struct ParticleSystem {
    pub engine: Engine,
    /// The file's scalars, under a plist's names in lower case and with times in seconds.
    entries: BTreeMap<String, String>,
}

/// Times are in seconds.
struct LiveParticle {
    life: f64,
    age: f64,
    step_count: usize,
}

/// Egret's names for a plist's, where they differ.
const EGRET_NAMES: [(&str, &str); 12] = [
    ("lifespan", "particlelifespan"),
    ("emitangle", "angle"),
    ("startsize", "startparticlesize"),
    ("endsize", "finishparticlesize"),
    ("startalphavariance", "startcolorvariancealpha"),
    ("endalphavariance", "finishcolorvariancealpha"),
    ("startalpha", "startcoloralpha"),
    ("endalpha", "finishcoloralpha"),
    ("emittervariance", "sourcepositionvariance"),
    ("emitter", "sourceposition"),
    ("radialaccelerationvariance", "radialaccelvariance"),
    ("tangentialaccelerationvariance", "tangentialaccelvariance"),
];

fn read_plist(bytes: &[u8]) -> Vec<(String, String)> {
    let mut xml = bytes.to_vec();
    if bytes.starts_with(b"bplist") {
        xml.clear();
        plist::Value::from_reader(std::io::Cursor::new(bytes)).unwrap().to_writer_xml(&mut xml).unwrap();
    }
    let read_entry = |entry: &str| {
        let (key, rest) = entry.split_once("</key>")?;
        Some((key.to_owned(), rest.split(['<', '>']).nth(2)?.to_owned()))
    };
    String::from_utf8(xml).unwrap().split("<key>").filter_map(read_entry).collect()
}

fn read_pex(bytes: &[u8]) -> Vec<(String, String)> {
    let document = roxmltree::Document::parse(std::str::from_utf8(bytes).unwrap()).unwrap();
    let entries = document.root_element().children().flat_map(|element| {
        let get_name = move |part: &str| format!("{}{}", element.tag_name().name(), part.trim_start_matches("value"));
        element.attributes().map(move |attribute| (get_name(attribute.name()), attribute.value().to_owned()))
    });
    entries.collect()
}

fn read_egret(bytes: &[u8]) -> Vec<(String, String)> {
    let json: serde_json::Map<String, serde_json::Value> = serde_json::from_slice(bytes).unwrap();
    let mut entries = Vec::new();
    for (key, value) in json.into_iter().filter(|entry| entry.0 != "emitterType") {
        let key = key.to_lowercase();
        let rename = |(own, name): &(&str, &str)| Some(format!("{name}{}", key.strip_prefix(own)?));
        let name = EGRET_NAMES.iter().find_map(rename).unwrap_or(key.clone());
        let unit = if key.starts_with("lifespan") || key == "duration" || key == "emissionrate" { 1000.0 } else { 1.0 };
        entries.extend(value.as_f64().map(|number| (name.clone(), (number / unit).to_string())));
        entries.extend(
            ["x", "y"].into_iter().filter_map(|axis| Some((format!("{name}{axis}"), value.get(axis)?.to_string()))),
        );
    }
    entries
}

impl ParticleSystem {
    pub fn load(engine: Engine, file: &Path) -> Self {
        let bytes = std::fs::read(file).unwrap();
        let entries = match engine {
            Engine::Creator | Engine::Cocos2dX => read_plist(&bytes),
            Engine::Starling => read_pex(&bytes),
            Engine::Egret => read_egret(&bytes),
        };
        Self { engine, entries: entries.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect() }
    }

    pub fn get_text(&self, key: &str) -> Option<&str> {
        self.entries.get(&key.to_lowercase()).map(|text| text.trim())
    }

    pub fn get_number(&self, key: &str) -> f64 {
        self.get_text(key).and_then(|text| text.parse().ok()).unwrap_or(0.0)
    }

    fn is_cocos(&self) -> bool {
        matches!(self.engine, Engine::Creator | Engine::Cocos2dX)
    }

    /// The base life, and the seconds between spawns.
    fn get_life_and_interval(&self) -> (f64, f64) {
        let [life, count, own_rate] =
            ["particleLifespan", "maxParticles", "emissionRate"].map(|key| self.get_number(key));
        match self.engine {
            Engine::Creator if own_rate > 0.0 => (life, own_rate.recip()),
            Engine::Creator | Engine::Cocos2dX => (life, life / count.trunc()),
            Engine::Starling => (life.max(0.01), life.max(0.01) / (count - 1.0)),
            Engine::Egret => (life.max(1e-5), if own_rate > 0.0 { own_rate } else { life.max(1e-5) / count }),
        }
    }

    /// Every frame, and the particles that are alive after the last.
    fn simulate(&self, fps: f64, frame_count: usize, rng: &mut Dice) -> (Vec<Frame>, Vec<LiveParticle>) {
        let (base_life, interval) = self.get_life_and_interval();
        let (max_count, variance) =
            (self.get_number("maxParticles") as usize, self.get_number("particleLifespanVariance"));
        let duration =
            self.get_text("duration").map(|_| self.get_number("duration")).filter(|&duration| duration >= 0.0);
        let (mut live, mut frames, mut counter, mut elapsed) = (Vec::<LiveParticle>::new(), Vec::new(), 0.0, 0.0);
        for frame in 0..frame_count {
            let step =
                if self.engine == Engine::Egret { get_frame_milliseconds(fps, frame) / 1000.0 } else { fps.recip() };
            let mut spawn = |age: f64| LiveParticle { life: base_life + variance * rng.roll(), age, step_count: 0 };
            let remove_expired = |live: &mut Vec<LiveParticle>| {
                let expired = live.extract_if(.., |particle| particle.age >= particle.life - 1e-9);
                expired.filter(|particle| particle.life > 0.0).count()
            };
            let mut expired_count = if self.engine == Engine::Starling { remove_expired(&mut live) } else { 0 };
            if self.is_cocos() {
                // Cocos tests the duration after it emits, and its counter stands still while the pool is full.
                if duration.is_none_or(|duration| elapsed <= duration + 1e-9) && live.len() < max_count {
                    counter += step;
                    while live.len() < max_count && counter > interval {
                        live.push(spawn(0.0));
                        counter -= interval;
                    }
                }
            } else if duration.is_none_or(|duration| elapsed < duration - 1e-9) {
                counter += step;
                while counter > 1e-12 && live.len() < max_count {
                    // Starling gives a particle its exact age within the frame.
                    let age = if self.engine == Engine::Starling { counter - step } else { 0.0 };
                    live.extend(Some(spawn(age)).filter(|particle| particle.life > 0.0));
                    counter -= interval;
                }
                // Spawns that find the pool full are dropped.
                counter -= ((counter - 1e-12) / interval).ceil().max(0.0) * interval;
            }
            elapsed += step;
            // Egret removes a particle in the frame after its life ends, and Cocos in that frame.
            expired_count += if self.engine == Engine::Egret { remove_expired(&mut live) } else { 0 };
            live.iter_mut().for_each(|particle| {
                (particle.age, particle.step_count) = (particle.age + step, particle.step_count + 1)
            });
            expired_count += if self.is_cocos() { remove_expired(&mut live) } else { 0 };
            frames.push(Frame { visible_count: live.len(), expired_count, restart_count: 0 });
        }
        (frames, live)
    }

    fn sample(&self, key: &str, rng: &mut Dice) -> f64 {
        self.get_number(key)
            + self.get_number(&format!("{}Variance", key.replace("Acceleration", "Accel"))) * rng.roll()
    }

    /// The position, with y down, of a particle that has reached `age` of its `life` in `step_count` equal steps.
    pub fn trace_position(&self, age: f64, life: f64, step_count: usize, rng: &mut Dice) -> DVec2 {
        let get_pair = |key: &str| DVec2::from(["x", "y"].map(|axis| self.get_number(&format!("{key}{axis}"))));
        let has_flip = self.engine == Engine::Cocos2dX && self.get_text("yCoordFlipped").is_some();
        let (flip, angle) = (if has_flip { self.get_number("yCoordFlipped") } else { 1.0 }, self.sample("angle", rng));
        let mut position = get_pair("sourcePositionVariance") * dvec2(rng.roll(), rng.roll());
        if self.get_number("emitterType") == 1.0 {
            let [start, end, orbit] = ["maxRadius", "minRadius", "rotatePerSecond"].map(|key| self.sample(key, rng));
            let end = if self.is_cocos() && self.get_number("minRadius") == -1.0 { start } else { end };
            let radius = start + (end - start) * age / life;
            position = DVec2::from_angle((angle + orbit * age).to_radians()) * -radius * dvec2(1.0, flip);
        } else {
            let keys = ["speed", "radialAcceleration", "tangentialAcceleration"];
            let ([speed, radial, tangential], step) = (keys.map(|key| self.sample(key, rng)), age / step_count as f64);
            let (mut velocity, gravity) = (DVec2::from_angle(angle.to_radians()) * speed, get_pair("gravity"));
            for _ in 0..step_count {
                let outward = position.normalize_or_zero();
                velocity += (gravity + outward * radial + outward.perp() * tangential) * step;
                position += velocity * flip * step;
            }
        }
        let has_origin = matches!(self.engine, Engine::Cocos2dX | Engine::Egret);
        (position + get_pair("sourcePosition") * f64::from(has_origin))
            * dvec2(1.0, if self.is_cocos() { -1.0 } else { 1.0 })
    }

    fn trace_channel(&self, channel: &str, live: &LiveParticle, rng: &mut Dice) -> f64 {
        let [start, end] = ["start", "finish"].map(|end| {
            let [middle, variance] =
                ["", "Variance"].map(|part| self.get_number(&format!("{end}Color{part}{channel}")));
            let level = middle + variance * rng.roll();
            if self.is_cocos() { level.clamp(0.0, 1.0) } else { level }
        });
        match self.engine {
            Engine::Egret if channel != "Alpha" => 1.0,
            // Creator stores the channel in a byte after each frame.
            Engine::Creator => {
                let change = (end - start) * 255.0 / live.life * live.age / live.step_count as f64;
                let step = |level: f64, _| (level + change).round_ties_even().clamp(0.0, 255.0);
                (0..live.step_count).fold((start * 255.0).round(), step) / 255.0
            }
            _ => (start + (end - start) * live.age / live.life).clamp(0.0, 1.0),
        }
    }
}

impl Model for ParticleSystem {
    fn run_frames(&self, fps: f64, frame_count: usize, rng: &mut Dice) -> Vec<Frame> {
        self.simulate(fps, frame_count, rng).0
    }

    fn list_particles(&self, fps: f64, time: f64, rng: &mut Dice) -> Vec<Particle> {
        let live = self.simulate(fps, (time * fps).round() as usize, rng).1;
        let trace_particle = |live: &LiveParticle| {
            let [start, end] = ["startParticleSize", "finishParticleSize"].map(|key| self.sample(key, rng).max(0.0));
            let end = if self.is_cocos() && self.get_number("finishParticleSize") == -1.0 { start } else { end };
            Particle {
                position: self.trace_position(live.age, live.life, live.step_count, rng),
                size: (start + (end - start) * live.age / live.life).max(0.0),
                color: ["Red", "Green", "Blue", "Alpha"].map(|channel| self.trace_channel(channel, live, rng)),
            }
        };
        live.iter().map(trace_particle).collect()
    }
}
