//! Adding, renaming and removing layers, with the references between them kept whole.

use std::collections::HashMap;

use crate::base::blend::Blend;
use crate::base::color::{Color, Gradient};
use crate::base::curve::Curve;
use crate::base::texture::Texture;
use crate::base::track::{Range, Track};
use crate::effect::{Kind, Layer, Preset};
use crate::particles::{Particles, Shape, Sheet};
use crate::path::{Follow, Path};
use crate::streak::Streak;

fn gradient(stops: &[(f32, u32)]) -> Gradient {
    Gradient { stops: stops.iter().map(|&(place, rgba)| (place, Color::from_bytes(rgba.to_be_bytes()))).collect() }
}

/// Something that already looks good, where the format's defaults show nothing.
pub fn starter_particles() -> Layer {
    let particles = Particles {
        rate: 120.0,
        life: Range(0.5, 1.0),
        speed: Range(60.0, 220.0).into(),
        drag: 1.5.into(),
        size: Track::between(Range(18.0, 34.0), 4.0),
        color: gradient(&[(0.0, 0xfff2c0ff), (0.4, 0xffa030ff), (1.0, 0xff401000)]),
        ..Particles::default()
    };
    Layer { blend: Blend::Add, ..Layer::new("particles", Kind::Particles(particles)) }
}

pub fn starter_streak() -> Layer {
    let width = Curve::named("blade").unwrap_or_default();
    let streak = Streak {
        stroke: 28.0,
        tail: 20,
        smoothing: 2,
        by_length: true,
        width,
        color: gradient(&[(0.0, 0x2f6bff00), (0.6, 0x5fd0ffff), (1.0, 0xffffffff)]),
        ..Streak::default()
    };
    Layer { blend: Blend::Add, ..Layer::new("streak", Kind::Streak(streak)) }
}

pub fn starter_path() -> Layer {
    Layer::new("path", Kind::Path(Path::default()))
}

/// How a layer that is added beside `neighbour` should travel: along it if it is a path, and otherwise with it.
pub fn follow_beside(neighbour: &Layer) -> Option<Follow> {
    match &neighbour.kind {
        Kind::Path(path) if !path.strokes.is_empty() => {
            let follow = Follow { path: neighbour.name.clone(), ..Follow::default() };
            Some(match path.reveal.clone() {
                Some(reveal) => {
                    Follow { seconds: reveal.seconds, easing: reveal.easing, pause: reveal.pause, ..follow }
                }
                None => Follow { repeat: true, ..follow },
            })
        }
        _ => neighbour.follow.clone(),
    }
}

/// Cuts a built-in sheet into its frames when it is picked, and stops when another texture is.
pub fn match_sheet(particles: &mut Particles, earlier: &Texture) {
    let grid = |texture: &Texture| if let Texture::Builtin(builtin) = texture { builtin.grid() } else { None };
    if particles.texture != *earlier && grid(&particles.texture).or(grid(earlier)).is_some() {
        particles.sheet = grid(&particles.texture).map(|[columns, rows]| Sheet { columns, rows, ..Sheet::default() });
    }
}

/// Passes a change in how the layer at `index` follows its path on to the layers that followed it just as `before`.
pub fn keep_together(preset: &mut Preset, index: usize, before: Option<Follow>) {
    let after = preset.layers[index].follow.clone();
    if before != after && before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| before.path == after.path) {
        preset.layers.iter_mut().filter(|layer| layer.follow == before).for_each(|layer| layer.follow = after.clone());
    }
}

/// Inserts `layers` at `index`, renaming those whose names are taken. References to layers that are not there go.
pub fn insert(preset: &mut Preset, index: usize, layers: Vec<Layer>) {
    let (mut renamed, added) = (HashMap::new(), index..index + layers.len());
    for (mut layer, at) in layers.into_iter().zip(added.clone()) {
        let name = preset.unused_name(if layer.name.is_empty() { layer.kind.name() } else { &layer.name });
        renamed.insert(std::mem::replace(&mut layer.name, name.clone()), name);
        preset.layers.insert(at, layer);
    }
    for layer in &mut preset.layers[added] {
        layer.for_each_reference(|name| *name = renamed.get(name).unwrap_or(name).clone());
    }
    drop_dangling_references(preset);
}

pub fn remove(preset: &mut Preset, index: usize) {
    preset.layers.remove(index);
    drop_dangling_references(preset);
}

fn drop_dangling_references(preset: &mut Preset) {
    let kinds: HashMap<String, &str> =
        preset.layers.iter().map(|layer| (layer.name.clone(), layer.kind.name())).collect();
    let is_gone = |name: &String, kind: &str| kinds.get(name) != Some(&kind);
    for layer in &mut preset.layers {
        layer.follow.take_if(|follow| is_gone(&follow.path, "path"));
        if let Kind::Particles(particles) = &mut layer.kind {
            particles.source.take_if(|source| is_gone(&source.layer, "particles"));
            if matches!(&particles.shape, Shape::Path(shape) if is_gone(&shape.path, "path")) {
                particles.shape = Shape::Point;
            }
        }
    }
}

/// A blank name is ignored, and one that is taken gets a number.
pub fn rename(preset: &mut Preset, index: usize, wanted: &str) {
    let (old, wanted) = (preset.layers[index].name.clone(), wanted.trim());
    if wanted.is_empty() || wanted == old {
        return;
    }
    let new = preset.unused_name(wanted);
    for layer in &mut preset.layers {
        layer.for_each_reference(|name| {
            if *name == old {
                name.clone_from(&new);
            }
        });
    }
    preset.layers[index].name = new;
}

/// Moves the entry at `from` so that it ends up at `to`.
pub fn reorder<T>(entries: &mut Vec<T>, from: usize, to: usize) {
    let entry = entries.remove(from);
    entries.insert(to.min(entries.len()), entry);
}
