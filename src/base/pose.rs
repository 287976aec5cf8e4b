use glam::{Affine2, Vec2};

/// Where something stands: mirrored in x, then scaled, turned and moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In pixels, y down.
    pub position: Vec2,
    /// Degrees clockwise.
    pub rotation: f32,
    /// Never negative.
    pub scale: f32,
    /// Left and right are swapped.
    pub mirrored: bool,
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, rotation: 0.0, scale: 1.0, mirrored: false };

    /// -1 if mirrored, else 1.
    #[inline]
    pub fn handedness(&self) -> f32 {
        if self.mirrored { -1.0 } else { 1.0 }
    }

    /// Whether it is scaled so small that no particles are drawn.
    #[inline]
    pub(crate) fn has_vanished(&self) -> bool {
        self.scale < 1e-6
    }

    /// Takes a point from this pose's own space to the space it stands in.
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.position + self.apply_to_vector(point)
    }

    /// As [`apply`](Self::apply), without the move.
    #[inline]
    pub(crate) fn apply_to_vector(&self, vector: Vec2) -> Vec2 {
        turned(Vec2::new(vector.x * self.handedness(), vector.y) * self.scale, self.rotation)
    }

    /// [`apply`](Self::apply) as a matrix, which is quicker for many points.
    #[inline]
    pub(crate) fn affine(&self) -> Affine2 {
        Affine2::from_cols(self.apply_to_vector(Vec2::X), self.apply_to_vector(Vec2::Y), self.position)
    }

    /// The inverse of [`apply`](Self::apply).
    #[inline]
    pub fn undo(&self, point: Vec2) -> Vec2 {
        turned(point - self.position, -self.rotation) * Vec2::new(self.handedness(), 1.0) / self.scale.max(1e-9)
    }

    /// The pose of `inner`, which stands in this pose's space.
    #[inline]
    pub fn then(&self, inner: &Pose) -> Pose {
        Pose {
            position: self.apply(inner.position),
            rotation: self.rotation + self.handedness() * inner.rotation,
            scale: self.scale * inner.scale,
            mirrored: self.mirrored != inner.mirrored,
        }
    }
}

#[inline]
fn turned(vector: Vec2, degrees: f32) -> Vec2 {
    if degrees == 0.0 || vector == Vec2::ZERO { vector } else { Vec2::from_angle(degrees.to_radians()).rotate(vector) }
}

/// How far along the segment from `a` to `b`, from 0 to 1, its nearest point to `point` lies.
#[inline]
pub(crate) fn project_on_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    ((point - a).dot(b - a) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0)
}

#[inline]
pub(crate) fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    point.distance(a.lerp(b, project_on_segment(point, a, b)))
}
