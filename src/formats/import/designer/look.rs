//! A Designer emitter's size, colour, blend mode and texture.

use super::{Dialect, Emitter, between};
use crate::base::blend::{Blend, Factor, Factors};
use crate::base::builtin::Builtin;
use crate::base::color::{Color, Gradient};
use crate::base::error::Result;
use crate::base::texture::Texture;
use crate::base::track::Range;
use crate::formats::import::input::base_name;
use crate::formats::import::numbered::without_extension;
use crate::formats::import::{Input, images};
use crate::particles::Particles;

/// Starling and Egret raise any smaller size to this.
const LEAST_SIZE: f32 = 0.1;

/// Each factor's OpenGL number, its number in Cocos Creator 3, and its name without underscores.
const FACTORS: [(Factor, f64, f64, &str); 11] = [
    (Factor::Zero, 0.0, 0.0, "zero"),
    (Factor::One, 1.0, 1.0, "one"),
    (Factor::SourceColor, 768.0, 6.0, "sourcecolor"),
    (Factor::OneMinusSourceColor, 769.0, 8.0, "oneminussourcecolor"),
    (Factor::SourceAlpha, 770.0, 2.0, "sourcealpha"),
    (Factor::OneMinusSourceAlpha, 771.0, 4.0, "oneminussourcealpha"),
    (Factor::DestinationAlpha, 772.0, 3.0, "destinationalpha"),
    (Factor::OneMinusDestinationAlpha, 773.0, 5.0, "oneminusdestinationalpha"),
    (Factor::DestinationColor, 774.0, 7.0, "destinationcolor"),
    (Factor::OneMinusDestinationColor, 775.0, 9.0, "oneminusdestinationcolor"),
    (Factor::SourceAlphaSaturate, 776.0, 10.0, "sourcealphasaturate"),
];

/// The mode for a source and a destination factor, each a number or a name.
pub fn blend(input: &Input, pair: [Option<&str>; 2]) -> Blend {
    let factor = |text: Option<&str>| {
        let text = text?.trim().to_lowercase().replace('_', "");
        let number = text.parse().unwrap_or(f64::NAN);
        FACTORS.iter().find(|row| number == row.1 || number == row.2 || text == row.3).map(|row| row.0)
    };
    match pair.map(factor) {
        [Some(Factor::One), Some(Factor::OneMinusSourceAlpha)] => Blend::Normal,
        [Some(source), Some(destination)] => Blend::Custom(Factors { source, destination }),
        _ => {
            let [source, destination] = pair.map(|text| text.unwrap_or("missing"));
            input
                .note(format!("the blend factors ({source:.20}, {destination:.20}) are not known; it blends normally"));
            Blend::Normal
        }
    }
}

/// The named image beside the file, or else the embedded one, or else a missing one of that name.
pub fn texture(input: &Input, name: Option<&str>, data: Option<&str>) -> Result<Texture> {
    let [name, data] = [name, data].map(|text| text.map(str::trim).filter(|text| !text.is_empty()));
    let own_name = format!("{}.png", input.stem());
    if let Some(file) = name.and_then(|name| input.find_beside(name)) {
        return Ok(Texture::file(file));
    }
    if let Some(data) = data {
        match images::unpack(without_extension(base_name(name.unwrap_or(&own_name))), data)? {
            Ok(texture) => return Ok(texture),
            Err(error) => input.note(format!("the embedded image is damaged: {}", error.cause)),
        }
    }
    if name.is_none() && data.is_none() && input.find_beside(&own_name).is_none() {
        input.note("it names no image, so a built-in glow stands in for the one that the game supplies");
        return Ok(Builtin::Glow.into());
    }
    Ok(input.image(&[name.map_or(own_name, str::to_owned)]))
}

impl Emitter {
    pub(super) fn dress(&self, input: &Input, particles: &mut Particles) {
        let is_cocos = self.dialect == Dialect::Cocos;
        let ends = |channel: &str| {
            ["start", "finish"]
                .map(|end| self.range_of(&format!("{end}Color{channel}"), &format!("{end}ColorVariance{channel}"), 1.0))
        };
        let channels = ["Red", "Green", "Blue", "Alpha"].map(ends);
        let is_inside = |range: &Range| range.0 >= 0.0 && range.1 <= 1.0;
        let [red, green, blue, alpha] = channels;
        if [red, green, blue].as_flattened().iter().all(|range| range.is_fixed() && is_inside(range)) {
            let stop = |end: usize| (end as f32, Color::new(red[end].0, green[end].0, blue[end].0, 1.0));
            particles.color =
                if stop(0).1 == stop(1).1 { stop(0).1.into() } else { Gradient { stops: vec![stop(0), stop(1)] } };
        } else {
            [particles.red, particles.green, particles.blue] = [red, green, blue].map(|ends| between(ends[0], ends[1]));
        }
        particles.opacity = between(alpha[0], alpha[1]);

        particles.size = self.track_or_held("startParticleSize", "finishParticleSize");
        particles.aspect = if is_cocos && !self.fits_image { 1.0 } else { images::aspect(&self.texture) };
        let width_factor = if self.fits_image { particles.aspect.max(1.0).recip() } else { 1.0 };
        // Every dialect floors the drawn sizes, but only Cocos caps the drawn colours, and one switch does both.
        let colors_overflow = !channels.as_flattened().iter().all(is_inside);
        let size = &mut particles.size;
        let mut sizes: Vec<_> = std::iter::once(&mut size.from).chain(&mut size.to).collect();
        sizes.iter_mut().for_each(|size| **size = Range(size.0 * width_factor, size.1 * width_factor));
        let sizes_overflow = sizes.iter().any(|size| size.0 < 0.0);
        particles.clamp_ends =
            if is_cocos { colors_overflow || sizes_overflow } else { sizes_overflow && !colors_overflow };
        if sizes_overflow && !particles.clamp_ends {
            sizes.iter_mut().for_each(|size| **size = Range(size.0.max(LEAST_SIZE), size.1.max(LEAST_SIZE)));
            input.note("sizes are drawn evenly from those above zero, where the engine makes the rest tiny");
        }
    }
}
