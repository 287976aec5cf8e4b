//! Formats that hold an effect's own parameters.

mod art;
mod designer;
mod emitter;
mod gdx;
mod tmx;
mod tracks;

pub use designer::{egret_particle, plist};
pub use gdx::libgdx_particle;
pub use tmx::tmx;

use super::{Job, Parcel};
use crate::base::error::{Result, bail};

/// What a format cannot hold of an effect.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn add(&mut self, layer: &str, what: impl std::fmt::Display) {
        self.add_whole(format!("layer {layer:?}: {what}"));
    }

    /// A fault of the effect as a whole.
    fn add_whole(&mut self, fault: String) {
        if !self.0.contains(&fault) {
            self.0.push(fault);
        }
    }

    /// Refuses the export, unless the job asks for an approximation. `baked` is the format to offer in its place.
    fn settle(self, format: &str, baked: &str, job: &Job, parcel: &mut Parcel) -> Result<()> {
        if !self.0.is_empty() && !job.options.approximate {
            let faults = self.0.join("\n  ");
            bail!("{format} cannot hold:\n  {faults}\nBake it with the format `{baked}`, or ask to approximate");
        }
        parcel.notes.extend(self.0.into_iter().map(|fault| format!("approximated or left out: {fault}")));
        Ok(())
    }
}
