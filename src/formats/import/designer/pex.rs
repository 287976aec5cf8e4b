//! Starling's particle file: an XML element for each setting.

use std::collections::BTreeMap;

use super::{Dialect, Emitter, look, number_key};
use crate::base::error::{Result, bail};
use crate::effect::Preset;
use crate::formats::import::{Input, xml};

/// What the FFParticleSystem dialect adds.
const EXTRAS: [&str; 5] = ["isAnimated", "spawnTime", "fadeInTime", "fadeOutTime", "emitAngleAlignedRotation"];

pub fn recognises(input: &Input) -> bool {
    xml::root_name(input).is_some_and(|name| name.eq_ignore_ascii_case("particleEmitterConfig"))
}

pub fn read(input: &Input) -> Result<Preset> {
    let document = xml::parse(input.text()?)?;
    let root = document.root_element();
    let text = |element, attribute| xml::child(root, element)?.attribute(attribute);
    let mut numbers = BTreeMap::new();
    for element in root.children() {
        let name = element.tag_name().name().to_lowercase();
        if number_key(&name).is_none() {
            continue;
        }
        for part in ["value", "x", "y", "red", "green", "blue", "alpha"] {
            if let Some(number) = xml::number(element, part)? {
                numbers.insert(format!("{name}{}", part.trim_start_matches("value")), number);
            }
        }
    }
    if !numbers.contains_key("maxparticles") {
        bail!("it has no <maxParticles>");
    }
    for extra in root.descendants().filter(|node| EXTRAS.contains(&node.tag_name().name())) {
        if extra.attribute("value").is_some_and(|value| value == "true" || value.parse().is_ok_and(|n: f64| n != 0.0)) {
            input.note(format!("FFParticleSystem's <{}> is not used, as in Starling", extra.tag_name().name()));
        }
    }
    let y_is_up = numbers.get("ycoordflipped") == Some(&1.0);
    if y_is_up {
        input.note("its y points up, as in Particle Designer; Starling plays it upside down");
    }
    // Many files call their image texture.png, so one that is embedded is surer than one that lies beside.
    let data = text("texture", "data").filter(|data| !data.trim().is_empty());
    let name = text("texture", "name").filter(|name| data.is_none() || input.find_beside(name).is_none());
    let emitter = Emitter {
        dialect: Dialect::Starling,
        numbers,
        y_is_up,
        fits_image: false,
        texture: look::texture(input, name, data)?,
        blend: look::blend(input, [text("blendFuncSource", "value"), text("blendFuncDestination", "value")]),
    };
    Ok(Preset::of([emitter.into_layer(input)?]))
}
