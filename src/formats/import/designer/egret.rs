//! Egret's particle JSON: the gravity mode under other names, with times in milliseconds and no tint.

use std::collections::BTreeMap;

use glam::Vec2;
use serde_json::Value;

use super::{Dialect, Emitter, look};
use crate::base::blend::{Blend, Factor, Factors};
use crate::base::error::{Result, bail};
use crate::effect::{Kind, Preset};
use crate::formats::import::Input;
use crate::formats::import::json::Fields;
use crate::particles::Area;

/// Egret's name, a plist's names for the value and its variance, and the factor between them.
const NAMES: [(&str, &str, &str, f64); 13] = [
    ("maxParticles", "maxParticles", "", 1.0),
    ("duration", "duration", "", 1000.0),
    ("lifespan", "particleLifespan", "particleLifespanVariance", 1000.0),
    ("speed", "speed", "speedVariance", 1.0),
    ("emitAngle", "angle", "angleVariance", 1.0),
    ("startSize", "startParticleSize", "startParticleSizeVariance", 1.0),
    ("endSize", "finishParticleSize", "finishParticleSizeVariance", 1.0),
    ("startRotation", "rotationStart", "rotationStartVariance", 1.0),
    ("endRotation", "rotationEnd", "rotationEndVariance", 1.0),
    ("radialAcceleration", "radialAcceleration", "radialAccelVariance", 1.0),
    ("tangentialAcceleration", "tangentialAcceleration", "tangentialAccelVariance", 1.0),
    ("startAlpha", "startColorAlpha", "startColorVarianceAlpha", 1.0),
    ("endAlpha", "finishColorAlpha", "finishColorVarianceAlpha", 1.0),
];

pub fn recognises(input: &Input) -> bool {
    input.json().is_ok_and(|json| json.field("emitterVariance").is_some() && json.field("lifespan").is_some())
}

pub fn read(input: &Input) -> Result<Preset> {
    let json = input.json()?;
    let blend = match json.number("blendMode")?.unwrap_or(0.0) {
        0.0 => Blend::Normal,
        1.0 => Blend::Add,
        2.0 => Blend::Custom(Factors { source: Factor::Zero, destination: Factor::OneMinusSourceAlpha }),
        other => bail!("`blendMode` is {other}, where 0 is normal, 1 adds and 2 erases"),
    };
    if json.number("emitterType")?.is_some_and(|mode| mode != 0.0) {
        input.note("its radius mode is not used, as Egret's runtime has only the gravity mode");
    }
    let texture = look::texture(input, json.text("texture").as_deref(), None)?;
    let emitter = Emitter {
        dialect: Dialect::Egret,
        numbers: numbers(input, json)?,
        y_is_up: false,
        fits_image: false,
        texture,
        blend,
    };
    let mut layer = emitter.into_layer(input)?;
    layer.position = json.pair("emitter", ["x", "y"])?.unwrap_or_default();
    if let (Some(true), Kind::Particles(particles)) = (json.flag("useEmitterRect")?, &mut layer.kind) {
        let corner = json.pair("emitterRect", ["x", "y"])?.unwrap_or_default();
        let size = json.pair("emitterRect", ["width", "height"])?.unwrap_or_default();
        particles.bounds = Some(Area { centre: corner + size / 2.0, size: size.abs() });
        input.note(
            "particles are hidden whole when their centre leaves `emitterRect`, where Egret cuts them at its edge",
        );
    }
    Ok(Preset::of([layer]))
}

fn numbers(input: &Input, json: &Value) -> Result<BTreeMap<String, f64>> {
    let mut numbers = BTreeMap::new();
    for (own, value, variance, factor) in NAMES {
        for (own, name) in [(own.to_owned(), value), (format!("{own}Variance"), variance)] {
            numbers.extend(json.number(&own)?.map(|number| (name.to_owned(), number / factor)));
        }
    }
    if let Some(interval) = json.number("emissionRate")?.filter(|&interval| interval > 0.0) {
        input.note("it spawns every `emissionRate` ms, which in Egret the game must assign to the particle system");
        numbers.insert("emissionRate".into(), 1000.0 / interval);
    }
    for (own, name) in [("emitterVariance", "sourcePositionVariance"), ("gravity", "gravity")] {
        let Vec2 { x, y } = json.pair(own, ["x", "y"])?.unwrap_or_default();
        numbers.extend([(format!("{name}x"), x.into()), (format!("{name}y"), y.into())]);
    }
    for (own, name) in [("start", "start"), ("end", "finish")] {
        for channel in ["Red", "Green", "Blue"] {
            numbers.insert(format!("{name}Color{channel}"), 1.0);
            if json.number(&format!("{own}{channel}"))?.is_some_and(|level| level != 255.0) {
                input.note("its colours are not used, as Egret's runtime draws no tint");
            }
        }
    }
    Ok(numbers)
}
