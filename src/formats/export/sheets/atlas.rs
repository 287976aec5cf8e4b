//! Animations over pages, as every sheet format describes them.

use super::{Names, file_stem};
use crate::bake::{Animation, Cel, LISTED_FRAMES, Place, Sequence};
use crate::base::error::Result;
use crate::base::params::Choice;
use crate::raster::PixelEncoding;

pub struct Atlas {
    pub animations: Vec<Animation>,
    pub places: Vec<Place>,
    /// What the source file calls each of `places`, as far as that is known.
    pub region_names: Vec<Option<String>>,
    pub pages: Vec<Page>,
    /// For each animation, what its frames' names start with.
    pub prefixes: Vec<String>,
    pub encoding: PixelEncoding,
}

pub struct Page {
    /// What its data files are called, without their extensions.
    pub stem: String,
    /// The name of its image file.
    pub image: String,
    pub size: [u32; 2],
}

/// One frame of one animation.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub animation: &'a Animation,
    pub cel: &'a Cel,
    pub place: Place,
    pub prefix: &'a str,
    pub index: usize,
}

/// The frame that shows for one tick, and the event that is reported there.
pub type Tick<'a> = (Entry<'a>, Option<&'a str>);

/// Something that a game can play by name: a label, or a whole clip.
pub struct Track {
    pub name: String,
    pub animation: usize,
    pub sequence: Sequence,
}

impl Entry<'_> {
    /// Unique in the export, and likely in the game too: some engines keep all frames under one set of names.
    pub fn name(&self) -> String {
        format!("{}_{:04}", self.prefix, self.index)
    }
}

impl Atlas {
    /// The start of each animation's frame names, in an export called `stem`.
    pub fn create_prefixes(stem: &str, animations: &[Animation]) -> Vec<String> {
        let mut names = Names::default();
        let create_prefix = |animation: &Animation| match animations.len() {
            1 => stem.into(),
            _ => names.unique(&format!("{stem}_{}", file_stem(&animation.name))),
        };
        animations.iter().map(create_prefix).collect()
    }

    /// `normal`, `add`, `multiply` or `screen`.
    pub fn get_blend_name(&self) -> String {
        self.encoding.blend.variant_name().to_lowercase()
    }

    pub fn entry(&self, animation: usize, index: usize) -> Entry<'_> {
        let (prefix, animation) = (&self.prefixes[animation], &self.animations[animation]);
        let cel = &animation.cels[index];
        Entry { animation, cel, place: self.places[cel.image_index], prefix, index }
    }

    pub fn entries_on(&self, page: usize) -> impl Iterator<Item = Entry<'_>> {
        let indices =
            self.animations.iter().enumerate().flat_map(|(at, own)| (0..own.cels.len()).map(move |cel| (at, cel)));
        indices.map(|(animation, index)| self.entry(animation, index)).filter(move |entry| entry.place.page == page)
    }

    /// With several clips, a label's name has its clip's in front, unless the two are the same.
    pub fn label_name(&self, animation: &Animation, label: &str) -> String {
        if self.animations.len() == 1 || label == animation.name {
            label.into()
        } else {
            format!("{}/{label}", animation.name)
        }
    }

    /// Each label, and the whole of each clip whose labels leave some frames out.
    pub fn tracks(&self) -> Result<Vec<Track>> {
        let (mut tracks, mut names, mut listed) = (Vec::new(), Names::default(), 0);
        for (index, animation) in self.animations.iter().enumerate() {
            let mut unlabelled = vec![true; animation.cels.len()];
            for label in &animation.labels {
                let sequence = animation.sequence(Some(label));
                listed += sequence.steps.len() as u64;
                LISTED_FRAMES.check(listed)?;
                sequence.steps.iter().for_each(|step| unlabelled[step.0] = false);
                let name = names.unique(&self.label_name(animation, &label.name));
                tracks.push(Track { name, animation: index, sequence });
            }
            if unlabelled.contains(&true) {
                let sequence = animation.sequence(None);
                tracks.push(Track { name: names.unique(&animation.name), animation: index, sequence });
            }
        }
        Ok(tracks)
    }

    /// A rate, and the frame that `track` shows at each tick of it, with its event on the first tick only.
    pub fn ticks(&self, track: &Track) -> Result<(f64, Vec<Tick<'_>>)> {
        let (rate, cels) = track.sequence.ticks()?;
        let ticks = cels.chunk_by(|a, b| a == b).flat_map(|held| {
            let entry = self.entry(track.animation, held[0]);
            (0..held.len()).map(move |tick| (entry, entry.cel.event.as_deref().filter(|_| tick == 0)))
        });
        Ok((rate, ticks.collect()))
    }

    pub fn has_events(&self) -> bool {
        self.animations.iter().flat_map(|animation| &animation.cels).any(|cel| cel.event.is_some())
    }
}
