//! libGDX's particle effect. Its y points up, and its times are in milliseconds.
//!
//! An emitter there has one tint, and speeds in place of distances and pulls. Where a layer's ranges bear on those,
//! it is spread over several emitters, each of which takes one draw from the ranges.

mod bursts;
mod rates;
mod sections;
mod streams;
mod timeline;
mod variant;

use sections::{Scaled, Text};
use streams::{Context, Stream};
use variant::Variant;

use super::emitter::{Emitter, emitters};
use super::tracks::{is_zero, scaled, times};
use super::{Faults, Job, Parcel, art};
use crate::base::blend::{Blend, Factor};
use crate::base::error::Result;
use crate::base::limits::{LAYERS, Limit, TEXT_BYTES};
use crate::base::track::Range;
use crate::particles::{Align, Particles, Shape, SheetPlay};
use glam::Vec2;

/// The importer reads this many lines in one section, so every file that is written reopens.
const EMITTER_LINES: Limit = Limit { max: 65_536, name: "lines a libGDX emitter" };
const KNOWN: &str = "rate bursts life shape outward scatter direction speed radius gravity drag texture size color \
    opacity rotation spin align aspect height sheet palette red green blue clamp_ends drift_x drift_y cycle rate_curve \
    life_curve shape_curve head_start";

pub fn libgdx_particle(job: &Job, parcel: &mut Parcel) -> Result<()> {
    let mut faults = Faults::default();
    let emitters = emitters(job.effect, "libgdx", &mut faults)?;
    let max_life = emitters.iter().map(Emitter::get_max_life).fold(0.0, f64::max);
    let plans: Vec<_> = emitters.iter().map(|emitter| Plan::new(emitter, max_life, &mut faults)).collect();
    faults.settle("A libGDX particle effect", "libgdx", job, parcel)?;
    let count: usize = plans.iter().map(|plan| plan.parts.len()).sum();
    LAYERS.check(count as u64).map_err(|error| error.within("the emitters that it needs"))?;
    let mut texts = Vec::new();
    for plan in plans {
        let images = art::deliver(&plan.emitter.particles, parcel, |image| image)?;
        texts.extend((0..plan.parts.len()).map(|index| plan.text(index, &images)));
    }
    let line_count = texts.iter().map(|text| text.lines().count()).max().unwrap_or(0);
    EMITTER_LINES.check(line_count as u64).map_err(|error| error.within("its curves and images"))?;
    let file = texts.join("\n\n").into_bytes();
    TEXT_BYTES.check(file.len() as u64).map_err(|error| error.within("the size of its emitters"))?;
    parcel.main = Some(file);
    Ok(())
}

/// One layer, as the emitters that stand for it.
struct Plan<'a> {
    emitter: &'a Emitter<'a>,
    spawn: Spawn,
    parts: Vec<(Stream, Variant)>,
}

struct Spawn {
    /// The lines that follow `shape: `.
    shape: String,
    size: Vec2,
    offset: Vec2,
    /// Particles leave an ellipse's edge outward, whatever the angle says.
    outward: bool,
}

impl<'a> Plan<'a> {
    fn new(emitter: &'a Emitter<'a>, effect_max_life: f64, faults: &mut Faults) -> Self {
        emitter.refuse_all_but(KNOWN, faults);
        let particles = &emitter.particles;
        let refusals = [
            (!matches!(emitter.layer.blend, Blend::Normal | Blend::Add), "a `blend` other than normal or add"),
            (particles.align == Align::Velocity, "`align` to a velocity that bends"),
            (particles.sheet.as_ref().is_some_and(|sheet| sheet.play == SheetPlay::Loop), "a `sheet` that loops"),
        ];
        refusals
            .into_iter()
            .chain(variant::refusals(particles))
            .filter(|row| row.0)
            .for_each(|row| emitter.fault(faults, row.1));
        let context = Context { emitter, splits: variant::needs_spreading(particles), effect_max_life };
        let groups = streams::convert_emission(&context, faults);
        let parts = groups.into_iter().enumerate().flat_map(|(round, group)| {
            let count = group.len();
            let with_variant = move |(index, stream)| {
                (stream, Variant::new(particles, context.splits.then_some((index, count)), round))
            };
            group.into_iter().enumerate().map(with_variant)
        });
        Self { emitter, parts: parts.collect(), spawn: spawn(emitter, faults) }
    }

    fn text(&self, index: usize, images: &[String]) -> String {
        let (Self { emitter: Emitter { layer, particles, .. }, spawn, .. }, (stream, variant)) =
            (self, &self.parts[index]);
        let name = layer.name.replace(|letter: char| letter == ':' || !letter.is_ascii_graphic(), "_");
        let mut text = Text::new(if self.parts.len() == 1 { name } else { format!("{name}_{}", index + 1) });
        stream.write_sections(variant.life, &mut text);
        let whole = |range: Range| Range((range.min() * 1000.0).round(), (range.max() * 1000.0).round());
        text.field("independent", true);
        let head_start = (particles.head_start != Range::ZERO).then(|| Scaled::steady(whole(particles.head_start)));
        text.optional("Life Offset", head_start.as_ref());
        text.field("independent", head_start.is_some());
        let centre = (layer.position + spawn.offset) * Vec2::new(1.0, -1.0);
        for (axis, title) in ["X Offset", "Y Offset"].into_iter().enumerate() {
            let range = Range(centre[axis] - particles.scatter[axis], centre[axis] + particles.scatter[axis]);
            text.optional(title, (range != Range::ZERO).then(|| Scaled::low(range)).as_ref());
        }
        text.title("Spawn Shape");
        text.field("shape", &spawn.shape);
        text.scaled("Spawn Width", &stream.to_scaled(spawn.size.x.into(), &stream.shape));
        text.scaled("Spawn Height", &stream.to_scaled(spawn.size.y.into(), &stream.shape));
        text.scaled("X Scale", &Scaled::of(&particles.size));
        text.optional("Y Scale", particles.height.as_ref().map(Scaled::of).as_ref());
        // Wind and gravity move nothing unless the velocity is on.
        text.optional("Velocity", Some(&Scaled::of(&variant.speed)));
        let (mut angle, mut rotation) =
            (Scaled::of(&scaled(&particles.direction, -1.0)), Scaled::of(&scaled(&variant.rotation, -1.0)));
        if spawn.shape.contains("edges: true") {
            // An angle of one key would be replaced by the way out of the ellipse.
            angle = if spawn.outward { Scaled::steady(Range::ZERO) } else { angle.with_two_keys() };
        }
        if particles.align != Align::None {
            // A sprite follows a changing angle only if its rotation has a curve too.
            rotation = rotation.with_two_keys();
        }
        text.optional("Angle", Some(&angle));
        text.optional("Rotation", Some(&rotation));
        for (title, drift, up) in [("Wind", &variant.drift[0], 1.0), ("Gravity", &variant.drift[1], -1.0)] {
            text.optional(title, (!is_zero(drift)).then(|| Scaled::of(&scaled(drift, up))).as_ref());
        }
        text.tint(&variant.tint);
        text.scaled("Transparency", &Scaled::of(&variant.opacity));
        let sprite_mode = match particles.sheet.as_ref().map(|sheet| sheet.play) {
            None => "single",
            Some(SheetPlay::Random) => "random",
            Some(SheetPlay::OverLife | SheetPlay::Loop) => "animated",
        };
        text.title("Options");
        text.field("attached", layer.attached);
        text.field("continuous", stream.cycle.continuous);
        text.field("aligned", particles.align != Align::None);
        text.field("additive", layer.blend.factors().destination == Factor::One || layer.blend == Blend::Screen);
        text.field("behind", false);
        text.field("premultipliedAlpha", false);
        text.field("spriteMode", sprite_mode);
        text.finish(images)
    }
}

fn spawn(emitter: &Emitter, faults: &mut Faults) -> Spawn {
    let Particles { shape, outward, direction, shape_curve, .. } = &emitter.particles;
    let is_whole = |arc: Range| (arc.1 - arc.0).abs() >= 359.0;
    let ellipse = |radius: f32, aspect: f32| Vec2::new(2.0 * radius, 2.0 * radius * aspect);
    let (name, size, is_exact) = match shape {
        Shape::Point => ("point".into(), Vec2::ZERO, true),
        Shape::Path(_) => ("point".into(), Vec2::ZERO, false),
        Shape::Box(shape) => ("square".into(), shape.size, !shape.edge),
        Shape::Line(line) => ("line".into(), Vec2::from_angle(-line.angle.to_radians()) * line.length, true),
        Shape::Disc(disc) => {
            ("ellipse\nedges: false\nside: both".into(), ellipse(disc.radius, disc.aspect), is_whole(disc.arc))
        }
        Shape::Ring(ring) => {
            // Its sides are named for a y that points down, though it points up.
            let halves = [("top", Range(0.0, 180.0)), ("bottom", Range(-180.0, 0.0)), ("bottom", Range(180.0, 360.0))];
            let arc = times(ring.arc, 1.0);
            let side = halves.into_iter().find(|(_, half)| (half.0 - arc.0).abs().max((half.1 - arc.1).abs()) <= 1.0);
            let name = format!("ellipse\nedges: true\nside: {}", side.map_or("both", |side| side.0));
            (name, ellipse(ring.radius, ring.aspect), ring.thickness == 0.0 && (side.is_some() || is_whole(arc)))
        }
    };
    if !is_exact {
        emitter.fault(faults, "this `shape`");
    }
    let is_line = matches!(shape, Shape::Line(_));
    if is_line && shape_curve.is_some() {
        emitter.fault(faults, "a `shape_curve` on a line, which would grow from its end");
    }
    if *outward && !(matches!(shape, Shape::Ring(_)) && is_zero(direction)) {
        emitter.fault(faults, "`outward`, but from a ring with a `direction` of 0");
    }
    // A line runs from the emitter, where ours is centred on it.
    let offset = if is_line { size * Vec2::new(-0.5, 0.5) } else { Vec2::ZERO };
    Spawn { shape: name, size, offset, outward: *outward }
}
