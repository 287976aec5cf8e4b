use glam::Vec2;

use super::Shape;
use crate::base::builtin::Builtin;
use crate::base::color::{Color, Gradient};
use crate::base::curve::Curve;
use crate::base::limits::LIVE_PARTICLES;
use crate::base::params::{
    ACCELERATION, ANY, COUNT, DEGREES, FACTOR, FRACTION, LENGTH, PIXELS, SECONDS, SHORT_LIST, SPEED, Spec, choice,
    settings,
};
use crate::base::texture::Texture;
use crate::base::track::{Range, Track};
use crate::streak::Streak;

/// Below zero is allowed, because imported variances reach there: such a particle never shows.
const LIFE: Spec = SECONDS.within(-3600.0, 3600.0);
const CHANNEL: Spec = FACTOR.within(-1000.0, 1000.0).step(0.005);
const SHEET_SIDE: Spec = COUNT.within(1.0, 1024.0).step(0.05);

settings! {
    /// Sprites that are born, move and die.
    pub struct Particles {
        "Emission" {
            /// Steady births.
            rate: f64 = 0.0 => ANY.within(0.0, 1e12).unit("/s").step(0.5);
            /// Many births at one moment.
            bursts: Vec<Burst> = Vec::new() => SHORT_LIST;
            /// How long each particle lives.
            life: Range = 1.0.into() => LIFE;
            /// Also gives birth each time the layer has travelled this far.
            spacing: Option<f32> = None => LENGTH.at_least(0.05).step(0.1).suggest(8.0);
            /// Emits from each particle of another layer, in place of this layer's own position.
            source: Option<Source> = None => ANY;
        }
        "Shape" {
            /// Where particles are born.
            shape: Shape = Shape::Point => ANY;
            /// Spaces particles evenly along the shape, or for a point across the directions, in place of at random.
            even: bool = false => ANY;
            /// Counts `direction` from the way that points out of the shape.
            outward: bool = false => ANY;
            /// Moves each birth at random, by up to this much each way.
            scatter: Vec2 = Vec2::ZERO => LENGTH;
        }
        "Motion" {
            /// The way a particle travels: 0 is right and 90 is down.
            direction: Track = Range(0.0, 360.0).into() => DEGREES;
            /// Its speed in that direction.
            speed: Track = 0.0.into() => SPEED;
            /// Its distance in that direction, stated directly. It adds to what `speed` covers.
            radius: Track = 0.0.into() => PIXELS;
            /// A steady pull. It stays upright when the layer turns, unless the layer is attached.
            gravity: Vec2 = Vec2::ZERO => ACCELERATION;
            /// Air resistance. At 0.69 a particle loses half its speed each second.
            drag: Range = Range::ZERO => ANY.within(0.0, 100.0).unit("/s").step(0.02);
        }
        "Look" {
            /// The picture.
            texture: Texture = Builtin::Glow.into() => ANY;
            /// Width.
            size: Track = 16.0.into() => PIXELS.step(0.25);
            /// Colour over life.
            color: Gradient = Gradient::default() => ANY;
            /// A factor on the colour's alpha.
            opacity: Track = 1.0.into() => CHANNEL;
            /// The picture's angle.
            rotation: Track = 0.0.into() => DEGREES;
            /// How fast it turns besides.
            spin: Range = Range::ZERO => DEGREES.unit("°/s").step(2.0);
            /// What `rotation` is counted from.
            align: Align = Align::None => ANY;
            /// Faces along the velocity, and is longer by the distance covered in this time.
            stretch: f32 = 0.0 => SECONDS.within(0.0, 10.0).step(0.001);
            /// Height as a share of the width.
            aspect: f32 = 1.0 => FACTOR;
            /// A height of its own, in place of `aspect`.
            height: Option<Track> = None => PIXELS.step(0.25).suggest(16.0);
            /// Cuts the picture into frames.
            sheet: Option<Sheet> = None => ANY;
        }
        "Colour variation" {
            /// Each particle is tinted by one of these, picked at random.
            palette: Vec<Color> = Vec::new() => SHORT_LIST;
            /// A factor on red. The result is capped at 1.
            red: Track = 1.0.into() => CHANNEL;
            /// A factor on green. The result is capped at 1.
            green: Track = 1.0.into() => CHANNEL;
            /// A factor on blue. The result is capped at 1.
            blue: Track = 1.0.into() => CHANNEL;
            /// Caps the drawn start and end of these factors, opacity and size before blending them, as Cocos does.
            clamp_ends: bool = false => ANY;
        }
        "Forces" {
            /// Circles the emitter.
            orbit: Range = Range::ZERO => DEGREES.unit("°/s");
            /// Flattens the shape and the particles' own motion, so that a circle seems to lie on the ground.
            squash: f32 = 1.0 => FACTOR;
            /// Pushes away from the emitter, or towards it if negative.
            radial: Range = Range::ZERO => ACCELERATION;
            /// Pushes clockwise round the emitter.
            tangential: Range = Range::ZERO => ACCELERATION;
            /// A wind to the right.
            drift_x: Track = 0.0.into() => SPEED;
            /// A wind downward.
            drift_y: Track = 0.0.into() => SPEED;
            /// The share of the emitter's velocity that a particle is born with.
            inherit: f32 = 0.0 => FACTOR.within(-10.0, 10.0);
            /// Swirls and flutter.
            turbulence: Option<Turbulence> = None => ANY;
            /// Draws particles to a point.
            homing: Option<Homing> = None => ANY;
            /// A level to bounce on.
            floor: Option<Floor> = None => ANY;
            /// Hides particles whose centre is outside a rectangle.
            bounds: Option<Area> = None => ANY;
        }
        "Trail" {
            /// A streak behind each particle, tinted by it.
            trail: Option<Streak> = None => ANY;
        }
        "Over the cycle" {
            /// The time that these curves span before they repeat. Left out, it is the layer's duration, or 1 s.
            cycle: Option<f64> = None => SECONDS.at_least(0.001);
            /// A factor on `rate`.
            rate_curve: Option<Curve> = None => ANY;
            /// A factor on `life`, by the time of birth.
            life_curve: Option<Curve> = None => FACTOR;
            /// A factor on the shape's size, by the time of birth.
            shape_curve: Option<Curve> = None => ANY;
            /// The age that a particle is born at.
            head_start: Range = Range::ZERO => LIFE.at_least(0.0);
        }
    }
}

settings! {
    /// Many births at one moment, perhaps repeated and in several places.
    pub struct Burst with comments {
        "" {
            /// Particles at each site.
            count: u32 = 30 => COUNT.limit(LIVE_PARTICLES).always_saved();
            /// The time of the first round, from the layer's start.
            at: f64 = 0.0 => SECONDS;
            /// How many times it goes off. 0 is for ever.
            rounds: u32 = 1 => COUNT.step(0.05);
            /// Time between rounds.
            every: f64 = 0.5 => SECONDS.at_least(0.001);
            /// How many places it goes off at in each round.
            sites: u32 = 1 => COUNT.at_least(1.0).step(0.1).limit(LIVE_PARTICLES);
            /// Width and height of the rectangle, centred on the layer, in which sites fall at random.
            area: Vec2 = Vec2::ZERO => LENGTH;
        }
    }
}

settings! {
    /// Makes a layer a sub-emitter. Its start, bursts and duration then count from the trigger, and its position from
    /// the parent particle.
    pub struct Source {
        "" {
            /// The particle layer whose particles emit. It cannot have a source itself.
            layer: String = String::new() => ANY.names_layer("Particles");
            /// When each of them emits.
            on: Trigger = Trigger::Death => ANY;
        }
    }
}

choice! {
    /// When a parent particle emits. A rate with no layer duration runs for one cycle after a birth or a death.
    #[derive(Copy, Eq)]
    pub enum Trigger {
        /// Where it dies.
        Death,
        /// Where it is born.
        Birth,
        /// Along its way, while it lives.
        Life,
    }
}

choice! {
    /// What a particle's rotation is counted from.
    #[derive(Copy, Eq)]
    pub enum Align {
        /// The layer's own rotation.
        None,
        /// The way it is really moving.
        Velocity,
        /// Its `direction`.
        Direction,
    }
}

settings! {
    /// A grid of equal frames, read left to right and then down.
    pub struct Sheet {
        "" {
            /// Frames across.
            columns: u32 = 1 => SHEET_SIDE;
            /// Frames down.
            rows: u32 = 1 => SHEET_SIDE;
            /// How many are used, if not all.
            frames: Option<u32> = None => COUNT.at_least(1.0).step(0.05);
            /// Which frame a particle shows.
            play: SheetPlay = SheetPlay::OverLife => ANY;
            /// The rate for `Loop`.
            frame_rate: f32 = 24.0 => ANY.within(0.0, 1000.0).unit("fps").step(0.1);
        }
    }
}

choice! {
    /// Which frame of a sheet a particle shows.
    #[derive(Copy, Eq)]
    pub enum SheetPlay {
        /// All of them once, over its life.
        OverLife,
        /// One, picked at random.
        Random,
        /// All of them again and again, from a random one.
        Loop,
    }
}

settings! {
    /// A swirling field that particles are carried by more as they age.
    pub struct Turbulence {
        "" {
            /// The furthest that it moves a particle along each axis.
            strength: f32 = 20.0 => LENGTH;
            /// The size of a swirl.
            size: f32 = 160.0 => LENGTH.at_least(1.0);
            /// How fast it changes.
            speed: f32 = 0.5 => ANY.within(0.0, 100.0).unit("Hz");
        }
    }
}

settings! {
    /// Blends each particle's position towards a point over its life.
    pub struct Homing {
        "" {
            /// The point, which moves with the layer.
            target: Vec2 = Vec2::ZERO => PIXELS;
            /// From 0, where the particle would be, to 1 at the point.
            curve: Curve = Curve::named("ease_in").unwrap_or_default() => ANY;
        }
    }
}

settings! {
    /// A level that particles cannot fall below.
    pub struct Floor {
        "" {
            /// Its height in the effect.
            y: f32 = 100.0 => PIXELS;
            /// The share of its downward speed that a particle bounces back with.
            bounce: f32 = 0.5 => FRACTION;
            /// The share of its sideways speed that it loses at each touch.
            friction: f32 = 0.2 => FRACTION;
        }
    }
}

settings! {
    /// An upright rectangle in the layer.
    pub struct Area {
        "" {
            /// Its centre.
            centre: Vec2 = Vec2::ZERO => PIXELS;
            /// Its width and height.
            size: Vec2 = Vec2::splat(200.0) => LENGTH;
        }
    }
}
