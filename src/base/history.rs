//! Where a pointer, a pen or a game object has lately been.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::anchor::Break;
use super::places::Places;
use super::time::{Flicks, NEVER};

/// Input beyond this many moves in one step replaces the latest.
const MOST_PENDING: usize = 4096;
/// A change of direction with a sine below this is rounding.
const STRAIGHT: f32 = 2e-3;
/// Earlier than any time that is asked for, with room left for a sample's flags.
const LONG_AGO: Flicks = Flicks::MIN >> 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub position: Vec2,
    pub rotation: f32,
    pub down: bool,
}

impl State {
    pub fn throughout(self) -> Places {
        Places { lifted: if self.down { 0 } else { !0 }, ..Places::all(self.position, self.rotation) }
    }
}

/// Streaks read all of these every frame, from memory that has gone cold, so they are kept to 16 bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    pub position: Vec2,
    /// The time, above three flags.
    stamp: i64,
}

impl Sample {
    const LIFTED: i64 = 1;
    const JUMPED: i64 = 2;
    const CORNER: i64 = 4;

    #[inline(always)]
    pub fn new(time: Flicks, position: Vec2, down: bool) -> Self {
        Self { stamp: time << 3 | if down { 0 } else { Self::LIFTED }, position }
    }

    #[inline(always)]
    pub fn after_jump(self) -> Self {
        Self { stamp: self.stamp | Self::JUMPED, ..self }
    }

    #[inline(always)]
    pub fn at_corner(self) -> Self {
        Self { stamp: self.stamp | Self::CORNER, ..self }
    }

    #[inline(always)]
    pub fn time(&self) -> Flicks {
        self.stamp >> 3
    }

    #[inline(always)]
    pub fn is_down(&self) -> bool {
        self.stamp & Self::LIFTED == 0
    }

    /// Whether it was reached by a teleport, a lift or a press.
    #[inline(always)]
    pub fn jumped(&self) -> bool {
        self.stamp & Self::JUMPED != 0
    }

    #[inline(always)]
    pub fn is_corner(&self) -> bool {
        self.stamp & Self::CORNER != 0
    }

    /// How much of the way to `next` it has covered by `time`. It waits for a jump where it is.
    #[inline(always)]
    fn share(&self, next: &Self, time: Flicks) -> f32 {
        let pace = if next.jumped() || next.time() == self.time() {
            0.0
        } else {
            ((next.time() - self.time()) as f32).recip()
        };
        (time - self.time()).max(0) as f32 * pace
    }

    #[inline(always)]
    pub fn position_towards(&self, next: &Self, time: Flicks) -> Vec2 {
        self.position + (next.position - self.position) * self.share(next, time)
    }
}

/// The rest of a sample.
#[derive(Clone, Copy, Debug)]
struct Bearing {
    rotation: f32,
    /// Pixels covered since the history began.
    distance: f64,
}

/// A move, and whether it is a jump.
type Input = (State, bool);

#[derive(Clone, Debug)]
pub struct History {
    /// Never empty. Those before `first_needed` are dropped in bulk.
    samples: Vec<Sample>,
    bearings: Vec<Bearing>,
    first_needed: usize,
    /// The last sample again, so that taking input waits for no memory.
    latest: (Sample, Bearing),
    /// Input since the last step, with the latest apart. The next step spreads it over its time.
    pending: Option<Input>,
    earlier_pending: Vec<Input>,
    /// No time has passed since it began, so a jump has no past to keep.
    fresh: bool,
    /// The last move that went anywhere.
    heading: Vec2,
    /// The time between the last two samples, and how many glides in a row have each taken just that long.
    beat: Flicks,
    beats: usize,
}

impl History {
    pub fn new(state: State) -> Self {
        let latest = Self::origin(state);
        Self {
            samples: vec![latest.0],
            bearings: vec![latest.1],
            first_needed: 0,
            latest,
            pending: None,
            earlier_pending: Vec::new(),
            fresh: true,
            heading: Vec2::ZERO,
            beat: 0,
            beats: 0,
        }
    }

    fn origin(state: State) -> (Sample, Bearing) {
        (Sample::new(LONG_AGO, state.position, state.down), Bearing { rotation: state.rotation, distance: 0.0 })
    }

    /// Forgets the past: it has always been in `state`.
    pub fn reset(&mut self, state: State) {
        self.samples.clear();
        self.bearings.clear();
        self.earlier_pending.clear();
        self.record(Self::origin(state));
        (self.pending, self.first_needed, self.fresh, self.heading) = (None, 0, true, Vec2::ZERO);
    }

    #[inline]
    fn record(&mut self, latest: (Sample, Bearing)) {
        let beat = latest.0.time() - self.latest.0.time();
        let in_step = if beat == self.beat { self.beats } else { 0 };
        (self.beat, self.beats) = (beat, if latest.0.is_down() && !latest.0.jumped() { in_step + 1 } else { 0 });
        self.samples.push(latest.0);
        self.bearings.push(latest.1);
        self.latest = latest;
    }

    #[inline]
    pub fn committed(&self) -> State {
        let (sample, bearing) = self.latest;
        State { position: sample.position, rotation: bearing.rotation, down: sample.is_down() }
    }

    #[inline]
    pub fn present(&self) -> State {
        self.pending.map_or_else(|| self.committed(), |input| input.0)
    }

    #[inline]
    pub fn glide(&mut self, state: State) {
        self.push(state, false);
    }

    pub fn jump(&mut self, state: State) {
        if self.fresh && self.pending.is_none() { self.reset(state) } else { self.push(state, true) }
    }

    /// Replaces the pending input with one jump to where it ends.
    #[cold]
    pub fn collapse_input(&mut self) {
        self.earlier_pending.clear();
        if let Some((state, _)) = self.pending.take() {
            self.jump(state);
        }
    }

    /// Whether no time has passed since it began or was reset.
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// Turns it during its latest move, or by itself if there is none.
    pub fn turn(&mut self, rotation: f32) {
        let state = State { rotation, ..self.present() };
        match &mut self.pending {
            Some(input) => input.0 = state,
            None if self.fresh => self.reset(state),
            None => self.glide(state),
        }
    }

    #[inline]
    fn push(&mut self, state: State, mut jumped: bool) {
        if state == self.present() {
            return;
        }
        if let Some(before) = self.pending {
            // A turn and then a move in the same step are one motion.
            let only_turned =
                self.earlier_pending.is_empty() && !before.1 && before.0.position == self.latest.0.position;
            if self.earlier_pending.len() + 1 == MOST_PENDING {
                jumped |= before.1;
            } else if jumped || !only_turned {
                self.earlier_pending.push(before);
            }
        }
        self.pending = Some((state, jumped));
    }

    /// Spreads the pending input over `from..=to`, and forgets what is older than `oldest`.
    #[inline(always)]
    pub fn commit(&mut self, from: Flicks, to: Flicks, oldest: Flicks) {
        if to <= from {
            return;
        }
        self.fresh = false;
        if self.pending.is_some() || !self.is_still() {
            self.move_on(from, to, oldest);
        }
    }

    fn move_on(&mut self, from: Flicks, to: Flicks, oldest: Flicks) {
        if let Some((State { position, rotation, down }, jumped)) = self.pending {
            // Taking it apart reads each field as it was written, which copying it whole would have to wait for.
            let last = (State { position, rotation, down }, jumped);
            if self.latest.0.time() < from {
                let (last, bearing) = self.latest;
                self.record((Sample::new(from, last.position, last.is_down()), bearing));
            }
            if self.earlier_pending.is_empty() && !jumped {
                self.append(to, last);
            } else {
                self.spread(last, from, to);
            }
            self.pending = None;
        }
        self.forget(oldest);
    }

    /// A jump takes one flick. Moves share the rest, so that the last input lands exactly at `to`.
    #[inline(never)]
    fn spread(&mut self, last: Input, from: Flicks, to: Flicks) {
        let mut earlier = std::mem::take(&mut self.earlier_pending);
        let inputs = || earlier.iter().chain([&last]);
        let trailing_jumps = inputs().rev().take_while(|input| input.1).count() as Flicks;
        let span = (to - trailing_jumps - from).max(0);
        let (glides, mut done) = (inputs().filter(|input| !input.1).count().max(1) as Flicks, 0);
        for &input in inputs() {
            done += Flicks::from(!input.1);
            self.append(from + span / glides * done + span % glides * done / glides, input);
        }
        earlier.clear();
        self.earlier_pending = earlier;
    }

    #[inline(always)]
    fn append(&mut self, time: Flicks, (state, jumped): Input) {
        let (last, Bearing { distance, .. }) = self.latest;
        let step = if jumped { Vec2::ZERO } else { state.position - last.position };
        let square = step.length_squared();
        if square > 0.0 {
            let turn = self.heading.perp_dot(step);
            if turn * turn > STRAIGHT * STRAIGHT * square * self.heading.length_squared()
                || self.heading.dot(step) < 0.0
            {
                let end = self.samples.len() - 1;
                self.samples[end] = last.at_corner();
            }
            self.heading = step;
        }
        let distance = distance + if state.down { f64::from(square.sqrt()) } else { 0.0 };
        let sample = Sample::new(time.max(last.time() + 1), state.position, state.down);
        self.record((
            if jumped { sample.after_jump() } else { sample },
            Bearing { rotation: state.rotation, distance },
        ));
    }

    #[inline]
    fn forget(&mut self, oldest: Flicks) {
        self.first_needed +=
            self.samples[self.first_needed + 1..].iter().take_while(|next| next.time() < oldest).count();
        if self.first_needed * 4 > self.samples.len() {
            self.samples.drain(..self.first_needed);
            self.bearings.drain(..std::mem::take(&mut self.first_needed));
        }
    }

    #[inline]
    pub fn has_input(&self) -> bool {
        self.pending.is_some()
    }

    #[inline]
    pub fn is_still(&self) -> bool {
        self.first_needed + 1 == self.samples.len()
    }

    /// The index of the sample at or before `time`. It looks near `guess` first.
    #[inline(always)]
    fn find(&self, time: Flicks, guess: usize) -> usize {
        let near = self.samples.get(guess..).unwrap_or_default();
        match near.iter().take(6).position(|sample| sample.time() > time) {
            Some(later @ 1..) => guess + later - 1,
            _ if self.latest.0.time() <= time => self.samples.len() - 1,
            _ => self.samples.partition_point(|sample| sample.time() <= time).saturating_sub(1),
        }
    }

    /// The indices of the samples on either side of `time`, and when the later is reached. `cursor` remembers the
    /// earlier, because times are mostly asked for in order.
    #[inline(always)]
    fn around(&self, time: Flicks, cursor: &mut usize) -> ([usize; 2], Flicks) {
        *cursor = self.find(time, *cursor);
        self.samples.get(*cursor + 1).map_or(([*cursor; 2], NEVER), |next| ([*cursor, *cursor + 1], next.time()))
    }

    pub fn at(&self, times: &[Flicks], cursor: &mut usize) -> Places {
        let (mut places, mut row) = (Places::all(Vec2::ZERO, 0.0), 0);
        let times = &times[..times.len().min(Places::ROWS)];
        while row < times.len() {
            let ([before, after], until) = self.around(times[row], cursor);
            let (sample, next, rotation) = (self.samples[before], self.samples[after], self.bearings[before].rotation);
            let mut turn = self.bearings[after].rotation - rotation;
            if turn.abs() > 180.0 {
                // Turning from 359 to 1 degree is a turn of 2.
                turn -= (turn / 360.0).round() * 360.0;
            }
            let lifted = u64::from(!sample.is_down());
            loop {
                places.set_position(row, sample.position_towards(&next, times[row]));
                places.rotation[row] = rotation + turn * sample.share(&next, times[row]);
                places.lifted |= lifted << row;
                row += 1;
                if row >= times.len() || !(sample.time()..until).contains(&times[row]) {
                    break;
                }
            }
        }
        places
    }

    /// The pixels covered by `time`, and when the speed next changes.
    #[inline]
    pub fn travelled(&self, time: Flicks, cursor: &mut usize) -> (f64, Flicks) {
        if self.is_still() {
            return (self.latest.1.distance, NEVER);
        }
        let ([before, after], until) = self.around(time, cursor);
        let (from, to, since) =
            (self.bearings[before].distance, self.bearings[after].distance, self.samples[before].time());
        (
            if time <= since { from } else { from + (to - from) * ((time - since) as f64 / (until - since) as f64) },
            until,
        )
    }

    /// The last `count` samples, if they are one unbroken glide that ends at `time`, and each is within `slack` of where
    /// a step of `spacing` puts it.
    #[inline]
    pub fn in_step(&self, time: Flicks, count: usize, spacing: Flicks, slack: Flicks) -> Option<&[Sample]> {
        let drift = (self.beat - spacing).abs().saturating_mul(count as Flicks);
        let is_in_step = self.latest.0.time() == time && self.beats + 1 >= count && drift <= slack;
        self.samples.get(self.samples.len().checked_sub(count).filter(|_| is_in_step)?..)
    }

    /// The sample at or before `time`, and all that follow it.
    #[inline]
    pub fn since(&self, time: Flicks) -> &[Sample] {
        let samples = &self.samples[self.find(time, self.first_needed)..];
        // Touching each cache line fetches them all at once, where a walk would wait for them in turn.
        std::hint::black_box(samples.iter().step_by(4).take(32).fold(0, |sum, sample| sum ^ sample.stamp));
        samples
    }

    pub fn breaks(&self, from: Flicks, to: Flicks, breaks: &mut Vec<Break>) {
        let within = self.since(from)[1..].iter().take_while(|sample| sample.time() <= to);
        breaks.extend(
            within
                .filter(|sample| sample.is_corner() || sample.jumped())
                .map(|sample| Break { time: sample.time(), may_jump: sample.jumped() }),
        );
    }
}
