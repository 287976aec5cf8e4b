//! Baking, packing and every exporter.

mod baking;
mod blending;
mod clips;
mod engines;
mod fixtures;
mod loaders;
mod movies;
mod native;
mod overwriting;
mod packing;
mod safety;
mod sizes;
#[allow(unused, reason = "it serves other tests too")]
#[path = "../files/support.rs"]
mod support;
mod write_back;
