//! Draws a large particle layer on all cores.

use rayon::prelude::*;

use super::Player;
use crate::base::anchor::Share;
use crate::base::draw_list::DrawList;
use crate::effect::Ready;
use crate::particles::Emitter;

/// Below this many plain particles in the effect, waking threads costs more than it saves.
const WORTH_SHARING: u64 = 200_000;
/// A stepped particle costs at least this many plain ones, and far more after a seek or an edit.
const STEPPED_COST: u64 = 5;

impl Player {
    /// As [`draw_layer`](Self::draw_layer), but a large particle layer without trails is shared among all cores.
    pub fn draw_layer_on_all_cores(&self, index: usize, list: &mut DrawList) {
        let (plan, count) = (self.effect.plan(), rayon::current_num_threads() as u64);
        let is_shown = self
            .layer_pose(index)
            .is_some_and(|pose| !pose.has_vanished() && !self.effect.preset().layers[index].hidden);
        let material = match plan.layers.get(index).map(|layer| &layer.ready) {
            Some(Ready::Particles(emitter, _)) if is_shown && count > 1 && self.mirroring.flip_times().is_empty() => {
                let cost = plan.max_particles * if emitter.is_stepped() { STEPPED_COST } else { 1 };
                emitter.only_material().filter(|_| cost >= WORTH_SHARING)
            }
            _ => None,
        };
        let Some(material) = material else { return self.draw_layer(index, list) };
        // Counting first lets each thread write straight into its own part of the list, in the usual order.
        let size = |share| (share, self.with_emitter(index, self.now, share, Emitter::count).unwrap_or(0));
        let sizes: Vec<_> = (0..count).into_par_iter().map(|index| size(Share { index, count })).collect();
        let total = sizes.iter().map(|(_, size)| size).sum();
        let mut spare = list.spare_sprites(total);
        let parts: Vec<_> =
            sizes.into_iter().filter_map(|(share, size)| Some((share, spare.split_off_mut(..size)?))).collect();
        parts.into_par_iter().for_each(|(share, part)| {
            self.with_emitter(index, self.now, share, |emitter, scene, parent| {
                self.with_memo(index, emitter, scene, |memo| emitter.fill(scene, parent, memo, part));
            });
        });
        list.commit_sprites(material, total);
    }
}
