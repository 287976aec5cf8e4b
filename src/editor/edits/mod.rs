//! Changes to a preset that touch more than one value, and so must keep the rest in step.

pub mod frames;
pub mod layers;
pub mod strokes;
