//! The library as a game uses it. Test names that start with a letter and a number are the cases in docs/testing.md.

mod bad_input;
mod clips;
mod comments;
mod emission;
mod golden;
mod looks;
mod memory;
mod motion;
mod particles;
mod paths;
mod playback;
mod presets;
mod random_effects;
mod reference;
mod shapes;
mod streaks;
mod support;
mod tracing;
