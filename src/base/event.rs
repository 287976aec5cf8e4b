use std::sync::Arc;

/// Something that happened while a player advanced.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The clip layer it happened in, or `None` for the effect itself.
    pub layer: Option<Arc<str>>,
    /// A frame event's name, or the label whose round or finish this is.
    pub name: Option<Arc<str>>,
    /// When, in seconds on the player's clock.
    pub time: f64,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A clip, or a looping effect, finished a round. The last round is reported too.
    Round,
    /// A clip or the effect is over. It is reported once.
    Finished,
    /// A clip entered a frame that has an event.
    Frame,
}

impl EventKind {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Finished => "finished",
            Self::Frame => "frame",
        }
    }
}

/// One step reports about this many events at most from each source, keeping the latest.
pub const MOST_EVENTS_A_STEP: usize = 100_000;
