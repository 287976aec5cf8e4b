//! libGDX's particle effect: a layer for each emitter. Its y points up, and its times are in milliseconds.

mod art;
mod capacity;
mod emission;
mod scaled;
mod script;
mod sections;
mod simplify;

pub use art::unpremultiply;
use glam::{Vec2, vec2};
use scaled::{Scaled, times};
use sections::Emitter;

use super::Input;
use crate::base::blend::Blend;
use crate::base::color::{Color, Gradient};
use crate::base::error::{Result, bail};
use crate::base::limits::CURVE_KEYS;
use crate::base::track::Range;
use crate::effect::{Kind, Layer, Preset};
use crate::particles::{Align, BoxShape, DiscShape, LineShape, Particles, RingShape, Shape};

pub fn recognises(input: &Input) -> bool {
    let lines = sections::lines(input.text().unwrap_or_default()).filter(|line| !line.trim().is_empty());
    lines.take(2).any(sections::is_first_title)
}

pub fn read(input: &Input) -> Result<Preset> {
    let mut preset = Preset::default();
    for emitter in sections::parse(input.text()?)? {
        let name = preset.unused_name(if emitter.name.is_empty() { "emitter" } else { emitter.name });
        let layer = Layer { name: name.clone(), ..Layer::default() };
        let down = if input.options.flip_y { 1.0 } else { -1.0 };
        let conversion = Conversion { input, emitter: &emitter, layer, particles: Particles::default(), down };
        preset.layers.push(conversion.run().map_err(|error| error.within(format_args!("emitter {name:?}")))?);
    }
    Ok(preset)
}

struct Conversion<'a, 'file> {
    input: &'a Input<'file>,
    emitter: &'a Emitter<'a>,
    layer: Layer,
    particles: Particles,
    /// The factor from the file's y to ours.
    down: f32,
}

impl Conversion<'_, '_> {
    fn run(mut self) -> Result<Layer> {
        self.look()?;
        self.motion()?;
        self.convert_emission()?;
        if simplify::limit_key_counts(&mut self.particles) {
            self.note(&format!("its curves are simplified to the limit of {CURVE_KEYS}"));
        }
        Ok(Layer { kind: Kind::Particles(self.particles), ..self.layer })
    }

    fn note(&self, text: &str) {
        self.input.note(format!("{:?}: {text}", self.layer.name));
    }

    fn required(&self, title: &str) -> Result<Scaled> {
        Scaled::read(Some(self.emitter.section(title)?))
    }

    fn optional(&self, title: &str) -> Result<Scaled> {
        Scaled::read(self.emitter.active(title)?)
    }

    fn low(&self, title: &str) -> Result<Range> {
        self.emitter.active(title)?.map_or(Ok(Range::ZERO), |section| section.range("low"))
    }

    fn option(&self, key: &str) -> Result<bool> {
        self.emitter.section("Options")?.flag(key)
    }

    fn look(&mut self) -> Result<()> {
        let mut particles = Particles::default();
        let width = if self.emitter.section("Scale").is_ok() { "Scale" } else { "X Scale" };
        particles.size = self.required(width)?.track(1.0);
        particles.height = Some(self.optional("Y Scale")?).filter(|y| !y.keys.is_empty()).map(|y| y.track(1.0));
        let stops = self.emitter.section("Tint")?.keys("colors")?.into_iter().map(|(place, color)| {
            let [red, green, blue] = color.map(|level| level.clamp(0.0, 1.0));
            (place, Color::new(red, green, blue, 1.0))
        });
        particles.color = Gradient { stops: stops.collect() };
        let mut opacity = self.required("Transparency")?;
        opacity.relative = false;
        particles.opacity = opacity.track(1.0);
        particles.rotation = self.optional("Rotation")?.track(self.down);
        art::dress(self.input, self.emitter, &mut particles, &|text| self.note(text))?;
        self.particles = particles;
        self.layer.blend = if self.option("additive")? { Blend::Add } else { Blend::Normal };
        self.layer.attached = self.option("attached")?;
        Ok(())
    }

    fn motion(&mut self) -> Result<()> {
        let (speed, angle, rotation) =
            (self.optional("Velocity")?, self.optional("Angle")?, self.optional("Rotation")?);
        let moves = !speed.keys.is_empty();
        self.particles.direction = angle.track(self.down);
        if moves {
            self.particles.speed = speed.track(1.0);
            self.particles.drift_x = self.optional("Wind")?.track(1.0);
            self.particles.drift_y = self.optional("Gravity")?.track(self.down);
        }
        // libGDX turns a sprite to a changing angle only while it is updating both its place and its rotation.
        let aligns =
            if angle.keys.len() > 1 { moves && rotation.keys.len() > 1 } else { moves || !rotation.keys.is_empty() };
        if aligns && self.option("aligned")? {
            self.particles.align = Align::Direction;
        }
        let (x, y) = (self.low("X Offset")?, times(self.low("Y Offset")?, self.down));
        self.layer.position = vec2(x.mean(), y.mean());
        self.particles.scatter = vec2(x.1 - x.0, y.1 - y.0) / 2.0;
        Ok(())
    }

    /// `share` is as for [`Scaled::over_cycle`].
    fn shape(&mut self, share: Option<f32>) -> Result<()> {
        let section = self.emitter.section("Spawn Shape")?;
        let (width, widening) = self.required("Spawn Width")?.over_cycle(share);
        let (height, heightening) = self.required("Spawn Height")?.over_cycle(share);
        let size = vec2(width.mean(), height.mean());
        let (radius, aspect) = (size.x.abs() / 2.0, (size.y / size.x).abs().min(1000.0));
        self.particles.shape = match section.text("shape").unwrap_or_default().as_str() {
            "point" => return Ok(()),
            "line" | "square" if size == Vec2::ZERO => return Ok(()),
            "ellipse" if size.x == 0.0 || size.y == 0.0 => return Ok(()),
            "square" => Shape::Box(BoxShape { size: size.abs(), edge: false }),
            "line" => {
                let span = size * vec2(1.0, self.down) + 0.0;
                self.layer.position += span / 2.0;
                if widening.is_some() || heightening.is_some() {
                    self.note("its line grows from its middle, where in libGDX it grows from its start");
                }
                Shape::Line(LineShape { length: span.length(), angle: span.to_angle().to_degrees() })
            }
            "ellipse" if section.flag("edges")? => {
                let arc = match section.text("side").as_deref() {
                    Some("top") => times(Range(-179.0, 0.0), self.down),
                    Some("bottom") => times(Range(0.0, 179.0), self.down),
                    _ => Range(0.0, 360.0),
                };
                if self.optional("Angle")?.keys.len() <= 1 {
                    (self.particles.outward, self.particles.direction) = (true, 0.0.into());
                }
                Shape::Ring(RingShape { radius, thickness: 0.0, arc, aspect })
            }
            "ellipse" => Shape::Disc(DiscShape { radius, aspect, ..DiscShape::default() }),
            other => bail!("its shape \"{other:.40}\" is not point, line, square or ellipse"),
        };
        if widening != heightening && size.x != 0.0 && size.y != 0.0 {
            self.note("its shape's width and height change together, where in libGDX each has its own curve");
        }
        if !width.is_fixed() || !height.is_fixed() {
            self.note("its shape has its mean size, where libGDX draws one for each cycle");
        }
        self.particles.shape_curve = widening.or(heightening);
        Ok(())
    }
}
