//! Egret's particle JSON: the gravity mode alone, with times in milliseconds and no tint.

use glam::{Vec2, Vec4};
use image::RgbaImage;
use serde_json::{Value, json};

use super::pool::{BRIEF_SECONDS, Engine};
use super::{Design, Job, Parcel, give_or_take};
use crate::base::blend::{Blend, Factor, Factors};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::formats::export::json::{json_bytes, number};
use crate::formats::export::native::art;
use crate::formats::export::native::tracks::times;
use crate::particles::Particles;

const ERASE: Factors = Factors { source: Factor::Zero, destination: Factor::OneMinusSourceAlpha };

pub fn egret_particle(job: &Job, parcel: &mut Parcel) -> Result<()> {
    let mut design = Design::new(job, "egret", "bounds", parcel)?;
    let Particles { direction, size, gravity, radial, tangential, bounds, .. } = design.particles().clone();
    let (pool, layer) = (design.pool(Engine::Egret), design.emitter.layer);
    let blend_mode = match layer.blend {
        Blend::Normal => 0,
        Blend::Add => 1,
        Blend::Custom(ERASE) => 2,
        other => {
            design.fault("a `blend` other than normal, add or erase");
            u32::from(other.factors().destination == Factor::One || other == Blend::Screen)
        }
    };
    // The clock counts whole milliseconds, and a frame emits if any time is left. In a brief emitter one more matters.
    let duration = pool.seconds.map(|seconds| {
        if seconds < BRIEF_SECONDS { (seconds * 1000.0 - 0.5).floor().max(1.0) } else { (seconds * 1000.0).round() }
    });
    let mut file = json!({
        "emitter": point(layer.position),
        "emitterVariance": point(design.spawn_reach()),
        "gravity": point(gravity),
        "maxParticles": number(pool.count),
        "duration": number(duration.unwrap_or(-1.0)),
        "blendMode": blend_mode,
    });
    let (sizes, rotations, alphas) = (design.line("size", &size, |_| 1.0), design.rotation(), design.channel(3));
    let ranges = [
        ("lifespan", times(pool.life, 1000.0)),
        ("speed", design.speed()),
        ("emitAngle", design.steady("direction", &direction)),
        ("radialAcceleration", radial),
        ("tangentialAcceleration", tangential),
        ("startSize", sizes[0]),
        ("endSize", sizes[1]),
        ("startRotation", rotations[0]),
        ("endRotation", rotations[1]),
        ("startAlpha", alphas[0]),
        ("endAlpha", alphas[1]),
    ];
    for (key, range) in ranges {
        let [middle, variance] = give_or_take(range).map(number);
        file[key] = middle;
        file[format!("{key}Variance")] = variance;
    }
    if let Some(area) = bounds {
        let mut rectangle = point(area.centre - area.size / 2.0);
        rectangle["width"] = number(area.size.x.into());
        rectangle["height"] = number(area.size.y.into());
        file["useEmitterRect"] = true.into();
        file["emitterRect"] = rectangle;
    }
    let tint = tint(&mut design);
    design.faults.settle("Egret's particle JSON", "egret", job, parcel)?;

    if let Some(rate) = pool.rate {
        // Egret's `emissionRate` is the interval in ms. The runtime does not read this key.
        file["emissionRate"] = number(1000.0 / rate);
        let interval = &file["emissionRate"];
        parcel
            .note(format!("Egret takes this rate from the game: set `system.emissionRate = {interval}` before start"));
    }
    if let Some(duration) = duration {
        parcel.note(format!("Egret takes the duration from the game: call start({duration:.0})"));
    }
    let tinted = |mut image: RgbaImage| {
        image.pixels_mut().for_each(|pixel| pixel.0 = (Color::from_bytes(pixel.0) * tint).to_bytes());
        image
    };
    file["texture"] = art::deliver(&design.emitter.particles, parcel, tinted)?.remove(0).into();
    parcel.main = Some(json_bytes(&file)?);
    Ok(())
}

fn point(point: Vec2) -> Value {
    json!({"x": number(point.x.into()), "y": number(point.y.into())})
}

/// The one colour that can be painted into the texture.
fn tint(design: &mut Design) -> Color {
    let channels = [0, 1, 2].map(|index| design.channel(index));
    if channels.iter().any(|[start, end]| start != end || !start.is_fixed()) {
        design.fault("a `color`, `red`, `green` or `blue` that varies, as Egret draws no tint");
    }
    let [red, green, blue] = channels.map(|[start, end]| start.mean().midpoint(end.mean()));
    Color(Vec4::new(red, green, blue, 1.0).clamp(Vec4::ZERO, Vec4::ONE))
}
