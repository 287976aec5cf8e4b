//! Textures that are one picture.

use std::f32::consts::PI;

use glam::{Vec2, vec2};

use super::paint::{clouds, edge, falloff, fold, nearest, noise, spokes, warp, white, zigzag};
use crate::base::pose::distance_to_segment;

pub fn star_distance(p: Vec2, radius: f32) -> f32 {
    let (tip, notch) = (vec2(radius, 0.0), Vec2::from_angle(PI / 5.0) * radius * 0.47);
    (fold(p, 5.0) - tip).dot(-(notch - tip).perp().normalize())
}

pub fn star(p: Vec2) -> (f32, f32) {
    white(edge(star_distance(p, 0.94), 0.06))
}

pub fn flare(p: Vec2) -> (f32, f32) {
    let arm = fold(p, 4.0);
    let reach = (1.0 - arm.x).max(0.0);
    white(falloff(arm.y / (0.03 + 0.2 * reach.powi(3))) * reach.powf(0.8) + 0.5 * falloff(p.length() * 1.6).powi(3))
}

pub fn smoke(p: Vec2) -> (f32, f32) {
    let billow = clouds(warp(p, p * 2.0 + 7.0, 0.5) * 1.9 + 3.0);
    let body = falloff(p.length() * (1.5 - 0.9 * billow)) * edge(p.length() - 0.8, 0.4);
    (0.72 + 0.4 * billow, body * (0.45 + 0.9 * billow))
}

pub fn flame(p: Vec2) -> (f32, f32) {
    let height = (1.0 - p.y) / 2.0;
    let sway = (clouds(p * 2.0 + 11.0) - 0.5) * height * 0.9;
    let width = (PI * height.powf(0.6)).sin() * 0.8 + 1e-3;
    white(falloff((p.x + sway).abs() / width) * edge(p.y.abs() - 0.75, 0.5) * (0.6 + 0.6 * clouds(p * 3.0)))
}

pub fn heart(p: Vec2) -> (f32, f32) {
    let half = vec2(p.x.abs(), p.y);
    let lobe = half.distance(vec2(0.42, -0.34)) - 0.5;
    let point = ((half.x + half.y - 0.787) * 0.707).max((half.x - half.y - 0.76) * 0.707).max(-0.34 - half.y);
    white(edge(lobe.min(point), 0.08))
}

pub fn flake(p: Vec2) -> (f32, f32) {
    let twigs = [(0.0, vec2(0.88, 0.0)), (0.32, vec2(0.5, 0.2)), (0.58, vec2(0.74, 0.18))];
    let distances = twigs.map(|(root, tip)| distance_to_segment(fold(p, 6.0), vec2(root, 0.0), tip));
    white(edge(nearest(distances) - 0.06, 0.08))
}

pub fn coin(p: Vec2) -> (f32, f32) {
    let face = edge(p.length() - 0.72, 0.08) * (1.0 - edge(star_distance(p, 0.52), 0.08));
    let groove = falloff((p.length() - 0.72).abs() * 12.0) + falloff((p.length() - 0.95).abs() * 9.0);
    (0.95 - 0.17 * face - 0.22 * groove - 0.07 * (p.x + p.y), edge(p.length() - 0.94, 0.07))
}

pub fn wisp(p: Vec2) -> (f32, f32) {
    let sway = noise(vec2(p.x * 2.0 + 2.0, p.y), 4) - 0.5;
    let strands = noise(vec2(p.x * 1.5 + 1.5, (p.y + sway * 0.5) * 6.0), 3);
    white(falloff(p.y.abs()) * (0.15 + 1.3 * strands * strands))
}

pub fn bolt(p: Vec2) -> (f32, f32) {
    let place = (p.x + 1.0) / 2.0;
    let trunk = (p.y - zigzag(place, 1, 9) * 0.85 - zigzag(place, 2, 31) * 0.28).abs();
    let branch = (p.y - zigzag(place, 3, 7) * 1.1 - zigzag(place, 4, 41) * 0.25).abs();
    let light = falloff(trunk * 11.0) * 1.3 + 0.3 * falloff(trunk * 1.9) + 0.55 * falloff(branch * 24.0);
    white(light * edge(p.y.abs() - 0.85, 0.3))
}

pub fn slash(p: Vec2) -> (f32, f32) {
    let depth = (p.y + 1.0) / 2.0;
    let strands = noise(vec2(p.x + 1.0, depth * 15.0), 2);
    white(edge(0.04 - depth, 0.05) * falloff(depth) * (1.5 - depth * 4.5 * (1.0 - strands)).max(0.25))
}

pub fn crystal(p: Vec2) -> (f32, f32) {
    let width = ((p.x + 0.97) / 0.55).min((0.97 - p.x) / 1.39) * 0.92;
    let facets = 0.2 * edge(p.y + width * 0.25, 0.04) + 0.16 * edge(p.y - width * 0.4, 0.04);
    let ridge = 0.2 * falloff((p.y + width * 0.25).abs() * 16.0);
    (0.64 + facets + ridge + 0.12 * p.x, edge(p.y.abs() - width, 0.05))
}

pub fn crescent(p: Vec2) -> (f32, f32) {
    let bulge = 1.0 - (p.y / 0.97).powi(2);
    let (depth, thickness) = (bulge * 1.7 - 0.8 - p.x, bulge.max(0.0) * 0.8 + 1e-3);
    white(edge(-depth, 0.06) * falloff((depth / thickness - 0.35) / 0.65) * (bulge * 8.0).min(1.0))
}

pub fn rays(p: Vec2) -> (f32, f32) {
    let ray = 0.65 * spokes(p.to_angle(), 26, 0.0) + 0.35 * spokes(p.to_angle(), 61, 3.0);
    white(falloff(p.length() / (0.45 + 0.55 * ray)) * (1.7 * ray.powi(3) + falloff(p.length() * 3.0)))
}

pub fn swirl(p: Vec2) -> (f32, f32) {
    let (radius, angle) = (p.length(), p.to_angle() + p.length() * 6.5);
    let arms = 0.65 * spokes(angle, 9, radius * 2.0) + 0.35 * spokes(angle, 23, radius * 3.0 + 5.0);
    white(falloff((0.85 - arms) * 1.9) * falloff((radius - 0.55).abs() / 0.45))
}

pub fn sigil(p: Vec2) -> (f32, f32) {
    let (radius, eighth) = (p.length(), fold(p, 8.0));
    let circles = [0.95, 0.91, 0.72, 0.44, 0.4].map(|circle| (radius - circle).abs());
    let squares = [p, Vec2::from_angle(PI / 4.0).rotate(p)].map(|p| (fold(p, 4.0).x - 0.51).abs());
    let bead = (eighth.distance(vec2(0.815, 0.0)) - 0.06).abs();
    let tick = distance_to_segment(fold(p, 48.0), vec2(0.79, 0.0), vec2(0.84, 0.0)).max(0.1 - eighth.y);
    let petal = distance_to_segment(eighth, vec2(0.4, 0.0), vec2(0.17, 0.07));
    let line = nearest(circles.into_iter().chain(squares).chain([bead, tick, petal]));
    white(edge(line - 0.006, 0.012) + 0.22 * falloff(line * 22.0))
}
