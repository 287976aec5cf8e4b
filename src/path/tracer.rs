//! Trace lock: a pen that stays on the path and is moved forward only by travel along it.

use std::sync::Arc;

use glam::Vec2;

use super::{Path, Route, StrokeLine};
use crate::base::pose::{Pose, distance_to_segment};

/// Pointer input is resampled at this spacing, so its rate does not matter.
const STEP: f32 = 2.0;
/// Bounds the work that one absurdly long move can cause.
const MOST_STEPS_A_MOVE: f32 = 100_000.0;
/// A stroke shorter than this is a dot, and takes a tap.
const DOT: f32 = 20.0;
/// Moves within this many pixels may be a hand that only shakes.
const TREMOR: f32 = 10.0;
/// How many points of a press are kept to explain a refusal.
const KEPT_POINTS: usize = 128;

/// Why a press did not finish the stroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It ran along the stroke backwards.
    WrongDirection,
    /// It did not start at the pen.
    WrongPlace,
    /// It left the stroke, or cut a bend.
    Strayed,
    /// It ended before the stroke did.
    Lifted,
}

impl Refusal {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongDirection => "wrong_direction",
            Self::WrongPlace => "wrong_place",
            Self::Strayed => "strayed",
            Self::Lifted => "lifted",
        }
    }

    /// Advice for the person tracing, in English.
    pub fn advice(self) -> &'static str {
        match self {
            Self::WrongDirection => "Wrong direction: trace it the other way",
            Self::WrongPlace => "Wrong place: start at the pen",
            Self::Strayed => "Strayed from the stroke: pick the pen up again",
            Self::Lifted => "Lifted early: carry on from the pen",
        }
    }
}

/// What a [`Tracer`] reports. Strokes and checkpoints count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum TraceEvent {
    /// A press took the pen.
    Grabbed { stroke: usize },
    /// The pen passed a checkpoint.
    Checkpoint { stroke: usize, checkpoint: usize },
    /// A stroke is done. `accuracy` is 1 less the pointer's mean distance from it, as a share of the tolerance.
    StrokeDone { stroke: usize, accuracy: f32 },
    /// A press ended without finishing the stroke. The pen stays where it is.
    Refused { stroke: usize, reason: Refusal },
    /// The last stroke is done.
    Finished,
}

/// Takes pointer input in the effect's coordinates, and moves a pen along a path's strokes in order.
#[derive(Clone, Debug)]
pub struct Tracer {
    route: Arc<Route>,
    /// Where the path stands in the effect.
    pose: Pose,
    tolerance: f32,
    look_ahead: f32,
    stroke: usize,
    along: f32,
    checkpoints_passed: usize,
    /// The pointer's distance from the stroke, summed over the pen's travel.
    error: f32,
    press: Option<Press>,
    events: Vec<TraceEvent>,
}

#[derive(Clone, Debug)]
struct Press {
    has_pen: bool,
    /// The latest input, and how far past the last resampled point it is.
    pointer: Vec2,
    overshoot: f32,
    /// Where the pointer last advanced the pen.
    mark: Vec2,
    /// Where the pointer last had the pen within reach.
    in_reach: Vec2,
    strayed: bool,
    /// Every `stride`th resampled point.
    track: Vec<Vec2>,
    stride: usize,
    samples: usize,
}

impl Tracer {
    pub(crate) fn new(path: &Path, route: Arc<Route>, pose: Pose) -> Self {
        let (tolerance, look_ahead) = (path.tolerance, path.look_ahead);
        let mut tracer = Self {
            route,
            pose,
            tolerance,
            look_ahead,
            stroke: 0,
            along: 0.0,
            checkpoints_passed: 0,
            error: 0.0,
            press: None,
            events: Vec::new(),
        };
        tracer.go_to_stroke(0);
        tracer
    }

    /// Takes over the progress of a tracer of an earlier version of the path.
    pub(crate) fn resume(&mut self, earlier: &Tracer) {
        self.go_to_stroke(earlier.stroke);
        if let Some((line, old)) = self.line().zip(earlier.line()) {
            let along = earlier.along / old.length().max(1e-6) * line.length();
            let passed = earlier.checkpoints_passed.min(line.checkpoints().len());
            (self.along, self.checkpoints_passed) = (along, passed);
            (self.error, self.press) = (earlier.error, earlier.press.clone());
        }
    }

    /// Puts the pen at the start of a stroke, with those before it done. This also restarts the current one.
    pub fn go_to_stroke(&mut self, stroke: usize) {
        let strokes = self.route.strokes();
        self.stroke =
            (stroke..strokes.len()).find(|&index| !strokes[index].points().is_empty()).unwrap_or(strokes.len());
        (self.along, self.checkpoints_passed, self.error, self.press) = (0.0, 0, 0.0, None);
    }

    /// The pointer was pressed.
    pub fn down(&mut self, pointer: impl Into<Vec2>) {
        self.up();
        let pointer = self.pose.undo(pointer.into());
        let Some(line) = self.line().filter(|_| pointer.is_finite()) else { return };
        let (distance, is_dot) = (pointer.distance(line.point_at(self.along)), line.length() < DOT);
        let tap_error = line.nearest_within(pointer, 0.0, line.length().min(DOT)).distance;
        let has_pen = distance <= self.tolerance;
        self.press = Some(Press {
            has_pen,
            pointer,
            overshoot: 0.0,
            mark: pointer,
            in_reach: pointer,
            strayed: false,
            track: vec![pointer],
            stride: 1,
            samples: 0,
        });
        if has_pen {
            self.events.push(TraceEvent::Grabbed { stroke: self.stroke });
            self.pass_checkpoints(self.along);
            if is_dot {
                self.finish_stroke(tap_error);
            }
        }
    }

    /// The pointer moved. It is ignored unless pressed.
    pub fn move_to(&mut self, pointer: impl Into<Vec2>) {
        let to = self.pose.undo(pointer.into());
        let Some(mut press) = self.press.take_if(|press| press.pointer.distance(to).is_finite()) else { return };
        let (from, distance) = (press.pointer, press.pointer.distance(to));
        let step = STEP.max(distance / MOST_STEPS_A_MOVE);
        let steps = ((press.overshoot + distance) / step) as u32;
        for number in 1..=steps {
            let point = from.lerp(to, (number as f32 * step - press.overshoot) / distance);
            press.remember(point);
            if press.has_pen && self.pull_pen(&mut press, point) {
                return self.finish_stroke(self.error / self.along.max(1e-6));
            }
        }
        press.overshoot = (press.overshoot + distance - steps as f32 * step).clamp(0.0, STEP * 0.999);
        press.pointer = to;
        self.press = Some(press);
    }

    /// The pointer was lifted.
    pub fn up(&mut self) {
        let Some((press, line)) = self.press.take().zip(self.line()) else { return };
        let reason = if press.runs_backwards(line, self.tolerance) {
            Refusal::WrongDirection
        } else if !press.has_pen {
            Refusal::WrongPlace
        } else if press.strayed {
            Refusal::Strayed
        } else {
            Refusal::Lifted
        };
        self.events.push(TraceEvent::Refused { stroke: self.stroke, reason });
    }

    /// Moves the pen for one resampled point, and says whether that completes the stroke.
    fn pull_pen(&mut self, press: &mut Press, pointer: Vec2) -> bool {
        let line = &self.route.strokes()[self.stroke];
        let (length, pen) = (line.length(), line.point_at(self.along));
        let horizon = (self.along + (length * self.look_ahead).max(2.0 * STEP)).min(length);
        let target = line.nearest_within(pointer, self.along, horizon);
        if pointer.distance(pen) <= self.tolerance {
            press.in_reach = pointer;
        }
        press.strayed = target.distance > self.tolerance;
        if press.strayed {
            // Travel away from the stroke earns nothing. A tremor keeps its mark, or it would ratchet the pen on.
            if pointer.distance(press.mark) > TREMOR {
                press.mark = pointer;
            }
            return false;
        }
        let earned = (pointer - press.mark).dot((target.point - pen).normalize_or_zero());
        let along = (self.along + 2.0 * earned).min(target.along);
        if along <= self.along {
            return false;
        }
        // The look-ahead can see across a narrow bend, but the pen only goes where the pointer has been near.
        let is_far = |point| distance_to_segment(point, press.in_reach, pointer) > self.tolerance;
        press.strayed = line.samples(self.along, along).any(|sample| is_far(sample.0)) || is_far(line.point_at(along));
        if press.strayed {
            return false;
        }
        self.error += target.distance * (along - self.along);
        (self.along, press.mark) = (along, pointer);
        self.pass_checkpoints(along);
        along >= length - self.tolerance.min(length / 5.0)
    }

    fn pass_checkpoints(&mut self, along: f32) {
        let checkpoints = self.route.strokes()[self.stroke].checkpoints();
        while checkpoints.get(self.checkpoints_passed).is_some_and(|&checkpoint| checkpoint <= along) {
            self.events.push(TraceEvent::Checkpoint { stroke: self.stroke, checkpoint: self.checkpoints_passed });
            self.checkpoints_passed += 1;
        }
    }

    fn finish_stroke(&mut self, mean_error: f32) {
        self.pass_checkpoints(f32::MAX);
        let accuracy = (1.0 - mean_error / self.tolerance).clamp(0.0, 1.0);
        self.events.push(TraceEvent::StrokeDone { stroke: self.stroke, accuracy });
        self.go_to_stroke(self.stroke + 1);
        if self.is_finished() {
            self.events.push(TraceEvent::Finished);
        }
    }

    fn line(&self) -> Option<&StrokeLine> {
        self.route.strokes().get(self.stroke)
    }

    /// Takes the events since the last call.
    pub fn events(&mut self) -> std::vec::Drain<'_, TraceEvent> {
        self.events.drain(..)
    }

    /// The pen's position, and as its rotation the stroke's direction. When all is done it rests at the very end.
    pub fn pen(&self) -> Pose {
        let last =
            || self.route.strokes().iter().rfind(|line| !line.points().is_empty()).map(|line| (line, line.length()));
        let Some((line, along)) = self.line().map(|line| (line, self.along)).or_else(last) else { return self.pose };
        let rotation = line.direction_at(along).to_angle().to_degrees();
        self.pose.then(&Pose { position: line.point_at(along), rotation, ..Pose::IDENTITY })
    }

    pub(crate) fn end_of(&self, stroke: usize) -> Vec2 {
        self.pose.apply(self.route.strokes()[stroke].point_at(f32::MAX))
    }

    /// Whether a press has the pen.
    pub fn is_held(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.has_pen)
    }

    /// How many strokes are done, which is also the index of the one being traced.
    pub fn strokes_done(&self) -> usize {
        self.stroke
    }

    /// How far the pen is along the stroke being traced.
    pub fn along(&self) -> f32 {
        self.along
    }

    /// The share of the whole path that is inked, from 0 to 1.
    pub fn progress(&self) -> f32 {
        if self.is_finished() {
            return 1.0;
        }
        ((self.route.length_before(self.stroke) + f64::from(self.along)) / self.route.length().max(1e-6)) as f32
    }

    /// Whether every stroke is done.
    pub fn is_finished(&self) -> bool {
        self.line().is_none()
    }
}

impl Press {
    fn remember(&mut self, point: Vec2) {
        self.samples += 1;
        if self.samples.is_multiple_of(self.stride) {
            self.track.push(point);
        }
        if self.track.len() > KEPT_POINTS {
            self.track = self.track.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Whether the press went a good way along the stroke, against its direction.
    fn runs_backwards(&self, line: &StrokeLine, tolerance: f32) -> bool {
        let forward = |pair: &[Vec2]| {
            let nearest = line.nearest(pair[0].midpoint(pair[1]));
            if nearest.distance > tolerance { 0.0 } else { (pair[1] - pair[0]).dot(line.direction_at(nearest.along)) }
        };
        self.track.windows(2).map(forward).sum::<f32>() < -(line.length() / 4.0).clamp(DOT / 2.0, 3.0 * DOT)
    }
}
