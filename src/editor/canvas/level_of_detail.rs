//! Bounds the geometry of a path's overlay, however many points and strokes are in view.

use eframe::egui::{self, Color32, Painter, Pos2, Rect};

/// Consecutive points nearer than this on the screen are drawn as one.
const MERGE_DISTANCE: f32 = 3.0;
/// Curves with more points than this in view cover the canvas, and are left out until the user zooms in.
const MAX_CURVE_POINTS: usize = 30_000;
/// More markers than this in view are drawn as dots.
const MAX_MARKERS: usize = 2000;
const DOT_SIDE: f32 = 2.0;

/// Clips polylines to the view, out of one budget of points.
pub struct CurveBudget {
    view: Rect,
    remaining_points: usize,
}

impl CurveBudget {
    pub fn new(view: Rect) -> Self {
        Self { view: view.expand(MERGE_DISTANCE), remaining_points: MAX_CURVE_POINTS }
    }

    /// The runs of `points` that are in view, or `None` if they exceed what is left of the budget.
    pub fn clip_curve(&mut self, points: impl ExactSizeIterator<Item = Pos2>) -> Option<Vec<Vec<Pos2>>> {
        let (mut runs, point_count): (Vec<Vec<Pos2>>, _) = (Vec::new(), points.len());
        let mut points = points.zip(1..);
        let Some((mut previous, _)) = points.next() else { return Some(runs) };
        for (point, number) in points {
            if point.distance_sq(previous) < MERGE_DISTANCE * MERGE_DISTANCE && number < point_count {
                continue;
            }
            if self.view.intersects(Rect::from_two_pos(previous, point)) {
                self.remaining_points = self.remaining_points.checked_sub(1)?;
                match runs.last_mut().filter(|run| run.last() == Some(&previous)) {
                    Some(run) => run.push(point),
                    None => runs.push(vec![previous, point]),
                }
            }
            previous = point;
        }
        Some(runs)
    }
}

/// Paints the `markers` in view with `paint_marker`, or as dots of `get_color` if there are too many.
pub fn paint_markers<T>(
    painter: &Painter,
    view: Rect,
    markers: impl Iterator<Item = (T, Pos2)>,
    get_color: impl Fn(&T) -> Color32,
    paint_marker: impl Fn(T, Pos2),
) {
    let visible: Vec<_> = markers.filter(|(_, position)| view.expand(8.0).contains(*position)).collect();
    if visible.len() <= MAX_MARKERS {
        return visible.into_iter().for_each(|(marker, position)| paint_marker(marker, position));
    }
    let mut dots = egui::Mesh::default();
    for (marker, position) in &visible {
        dots.add_colored_rect(Rect::from_center_size(*position, egui::Vec2::splat(DOT_SIDE)), get_color(marker));
    }
    painter.add(dots);
}
