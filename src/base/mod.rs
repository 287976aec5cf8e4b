//! What the four kinds of layer share.

pub mod anchor;
pub mod blend;
pub mod builtin;
pub mod color;
pub mod comments;
pub mod curve;
pub mod draw_list;
pub mod error;
pub mod event;
pub mod history;
pub mod indices;
pub mod lanes;
pub mod limits;
pub mod params;
pub mod places;
pub mod pose;
pub mod random;
pub mod reused;
pub mod ribbon;
pub mod sprite_store;
pub mod texture;
pub mod time;
pub mod track;
pub mod triangles;
