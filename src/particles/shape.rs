use glam::Vec2;

use crate::base::params::{ANY, DEGREES, FACTOR, LENGTH, choice, settings};
use crate::base::track::Range;

choice! {
    /// Where particles are born, centred on the layer. They are spread uniformly.
    pub enum Shape {
        /// The layer's position.
        Point,
        /// A straight line.
        Line(LineShape),
        /// A rectangle, or its edge.
        Box(BoxShape),
        /// A disc, or a slice of one.
        Disc(DiscShape),
        /// A circle, a band, or an arc of either.
        Ring(RingShape),
        /// The strokes of a path layer.
        Path(PathShape),
    }
}

settings! {
    /// A line. Outward is to its left: up, when its angle is 0.
    pub struct LineShape {
        "" {
            /// From end to end.
            length: f32 = 100.0 => LENGTH;
            /// 0 lies level.
            angle: f32 = 0.0 => DEGREES;
        }
    }
}

settings! {
    /// A rectangle.
    pub struct BoxShape {
        "" {
            /// Width and height.
            size: Vec2 = Vec2::splat(100.0) => LENGTH;
            /// Uses only its outline.
            edge: bool = false => ANY;
        }
    }
}

settings! {
    /// A disc.
    pub struct DiscShape {
        "" {
            /// From the centre to the side.
            radius: f32 = 50.0 => LENGTH;
            /// The angles that it spans.
            arc: Range = Range(0.0, 360.0) => DEGREES;
            /// Height as a share of the width.
            aspect: f32 = 1.0 => FACTOR;
        }
    }
}

settings! {
    /// A circle or a band.
    pub struct RingShape {
        "" {
            /// From the centre to the outer edge.
            radius: f32 = 50.0 => LENGTH;
            /// How far the band reaches inward.
            thickness: f32 = 0.0 => LENGTH;
            /// The angles that it spans.
            arc: Range = Range(0.0, 360.0) => DEGREES;
            /// Height as a share of the width.
            aspect: f32 = 1.0 => FACTOR;
        }
    }
}

settings! {
    /// A path's strokes. Outward is to the left of their direction.
    pub struct PathShape {
        "" {
            /// The path layer.
            path: String = String::new() => ANY.names_layer("Path");
        }
    }
}
