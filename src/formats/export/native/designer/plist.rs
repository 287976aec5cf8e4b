//! The particle plist of Cocos. Its y points up.

use std::collections::BTreeMap;

use glam::Vec2;
use plist::Value;

use super::blending::Blending;
use super::color_steps::find_color_error;
use super::pool::{Engine, FRAME};
use super::{Design, Job, Line, Parcel, give_or_take};
use crate::base::error::Result;
use crate::base::track::{Range, Track};
use crate::formats::export::CocosTarget;
use crate::formats::export::gl_factors::get_gl_number;
use crate::formats::export::native::art;
use crate::formats::export::native::tracks::{is_zero, plus, scaled, times};
use crate::formats::export::property_list::{dictionary, plist_bytes};
use crate::particles::{Align, Particles};

/// Its quads share 16-bit indices.
const MOST_PARTICLES: f64 = 16_384.0;
/// As an end, it means "as at the start".
const HELD: Range = Range(-1.0, -1.0);

#[derive(Default)]
struct Numbers(BTreeMap<String, Value>);

impl Numbers {
    fn set(&mut self, key: &str, number: f64) {
        self.0.insert(key.into(), number.into());
    }

    fn set_fixed(&mut self, key: &str, number: f32) {
        self.set(key, give_or_take(number.into())[0]);
    }

    fn set_both(&mut self, keys: [&str; 2], range: Range) {
        keys.into_iter().zip(give_or_take(range)).for_each(|(key, number)| self.set(key, number));
    }

    fn set_range(&mut self, key: &str, range: Range) {
        self.set_both([key, &format!("{key}Variance")], range);
    }

    fn set_line(&mut self, keys: [&str; 2], line: Line) {
        keys.into_iter().zip(line).for_each(|(key, range)| self.set_range(key, range));
    }
}

pub fn plist(job: &Job, parcel: &mut Parcel) -> Result<()> {
    let (mut design, mut numbers) = (Design::new(job, "cocos", "orbit align", parcel)?, Numbers::default());
    let target = job.options.target;
    emission(&mut design, &mut numbers, target, parcel);
    motion(&mut design, &mut numbers);
    look(&mut design, &mut numbers);
    let blending = Blending::new(&mut design, target);
    let has_position = design.emitter.layer.position != Vec2::ZERO;
    let (title, engine_name) = match target {
        CocosTarget::Creator => {
            check_creator_limits(&mut design);
            ("A plist for Cocos Creator", "creator")
        }
        CocosTarget::Cocos2dX => {
            if has_position {
                parcel.note("the layer's `position` is the node's initial position: add to it, and do not replace it");
            }
            ("A plist for Cocos2d-x", "cocos2d-x")
        }
    };
    design.faults.settle(title, "cocos", job, parcel)?;

    let mut keys = numbers.0;
    let texture_names = art::deliver(&design.emitter.particles, parcel, |image| blending.convert_texture(image))?;
    // No engine reads this key. It tells the importer how the texture and the blend factors are meant.
    keys.insert("targetEngine".into(), engine_name.into());
    keys.insert("textureFileName".into(), texture_names[0].as_str().into());
    keys.insert("textureImageData".into(), "".into());
    keys.insert("blendFuncSource".into(), get_gl_number(blending.factors.source).into());
    keys.insert("blendFuncDestination".into(), get_gl_number(blending.factors.destination).into());
    keys.insert("yCoordFlipped".into(), 1.into());
    parcel.main = Some(plist_bytes(&dictionary(keys))?);
    Ok(())
}

/// Adds a fault for each thing that Cocos2d-x plays and Creator does not.
fn check_creator_limits(design: &mut Design) {
    const ALTERNATIVE: &str = "`--target cocos2d-x` holds it";
    if design.emitter.layer.position != Vec2::ZERO {
        design.fault(format_args!("the layer's `position`, as Creator ignores `sourcePosition` ({ALTERNATIVE})"));
    }
    for (index, name) in ["red", "green", "blue", "opacity"].into_iter().enumerate() {
        if let Some(error) = find_color_error(design.channel(index), design.particles().life) {
            let percent = error * 100.0;
            design.fault(format_args!(
                "a fade of `color` or `{name}` this slow, which Creator's 8-bit steps put {percent:.0}% off ({ALTERNATIVE})"
            ));
        }
    }
}

fn emission(design: &mut Design, numbers: &mut Numbers, target: CocosTarget, parcel: &mut Parcel) {
    let pool = design.pool(if target == CocosTarget::Creator { Engine::Creator } else { Engine::Cocos2dX });
    if pool.count > MOST_PARTICLES {
        design
            .fault(format_args!("a `rate` or `bursts` that need {} particles, past its {MOST_PARTICLES}", pool.count));
    }
    // A frame emits before it tests the duration, so the duration ends within the last frame that is to emit.
    let frame_count = pool.seconds.map(|seconds| (seconds / FRAME).round().max(1.0));
    if let Some(rate) = pool.rate {
        numbers.set("emissionRate", rate);
    } else if frame_count.is_some_and(|count| count <= 2.0) && pool.life.mean() > 0.0 {
        parcel.note("Cocos2d-x has no bursts: this one has its count at 30 and 60 fps, and more below 30");
    }
    numbers.set("duration", frame_count.map_or(-1.0, |count| ((count - 0.4) * FRAME * 1e4).round() / 1e4));
    numbers.set("maxParticles", pool.count.min(MOST_PARTICLES));
    numbers.set_range("particleLifespan", pool.life);
}

fn motion(design: &mut Design, numbers: &mut Numbers) {
    let Particles { direction, speed, radius, gravity, radial, tangential, orbit, .. } = design.particles().clone();
    let (reach, position) = (design.spawn_reach(), design.emitter.layer.position);
    let flies =
        !is_zero(&speed) || (gravity, reach) != (Vec2::ZERO, Vec2::ZERO) || [radial, tangential] != [Range::ZERO; 2];
    let circles = !flies && !is_zero(&radius);
    if !circles && orbit != Range::ZERO {
        design.fault("`orbit` with any motion but `radius`");
    }
    // In the radius mode, a particle is on the far side of the centre from its angle.
    let direction = plus(design.steady("direction", &direction), if circles { -180.0 } else { 0.0 }.into());
    numbers.set("emitterType", circles.into());
    numbers.set_range("angle", times(direction, -1.0));
    numbers.set_range("speed", if circles { Range::ZERO } else { design.speed() });
    numbers.set_line(
        ["maxRadius", "minRadius"],
        if circles { line_or_held(design, "radius", &radius) } else { Line::default() },
    );
    numbers.set_range("rotatePerSecond", if circles { times(orbit, -1.0) } else { Range::ZERO });
    numbers.set_both(["radialAcceleration", "radialAccelVariance"], radial);
    numbers.set_both(["tangentialAcceleration", "tangentialAccelVariance"], times(tangential, -1.0));
    let up = Vec2::new(1.0, -1.0);
    for (key, pair) in [("gravity", gravity * up), ("sourcePosition", position * up), ("sourcePositionVariance", reach)]
    {
        numbers.set_fixed(&format!("{key}x"), pair.x);
        numbers.set_fixed(&format!("{key}y"), pair.y);
    }
    let rotation = design.rotation();
    numbers.set_line(["rotationStart", "rotationEnd"], rotation);
    match design.particles().align {
        Align::None => {}
        Align::Direction if !circles && rotation[0] == Range::ZERO => {
            _ = numbers.0.insert("rotationIsDir".into(), true.into())
        }
        _ => design.fault("this `align`"),
    }
}

fn look(design: &mut Design, numbers: &mut Numbers) {
    let size = scaled(&design.particles().size, design.particles().aspect.max(1.0));
    numbers.set_line(["startParticleSize", "finishParticleSize"], line_or_held(design, "size", &size));
    for (index, name) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
        let line = design.channel(index);
        let overflows = line.iter().any(|range| range.min() < 0.0 || range.max() > 1.0);
        if overflows && line[0] != line[1] && !design.particles().clamp_ends {
            design.fault("colour or opacity beyond 0 to 1 without `clamp_ends`");
        }
        for (end, range) in ["start", "finish"].into_iter().zip(line) {
            numbers.set_both([&format!("{end}Color{name}"), &format!("{end}ColorVariance{name}")], range);
        }
    }
}

fn line_or_held(design: &mut Design, name: &str, track: &Track) -> Line {
    if track.is_steady() && !track.from.is_fixed() { [track.from, HELD] } else { design.line(name, track, |_| 1.0) }
}
