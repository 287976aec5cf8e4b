//! Textures that are a grid of frames.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use super::paint::{clouds, edge, falloff, nearest, noise, warp, white, zigzag};
use super::pictures::coin;
use crate::base::pose::distance_to_segment;
use crate::base::random::{derive, unit};

/// A point of a sheet.
pub struct Cell {
    /// Its place in its frame, from -1 to 1.
    p: Vec2,
    frame: u32,
    /// How far through the sheet that frame is, from 0 up to 1.
    time: f32,
}

impl Cell {
    pub fn of(p: Vec2, columns: u32, rows: u32) -> Self {
        let place = (p + 1.0) / 2.0 * vec2(columns as f32, rows as f32);
        let frame = place.y as u32 * columns + place.x as u32;
        Self { p: place.fract() * 2.0 - 1.0, frame, time: frame as f32 / (columns * rows) as f32 }
    }
}

/// The centre and radius of each ball of a puff, from back to front.
const PUFF_BALLS: [(Vec2, f32); 8] = [
    (vec2(0.02, -0.42), 0.42),
    (vec2(-0.42, -0.24), 0.36),
    (vec2(0.46, -0.2), 0.34),
    (vec2(0.42, 0.26), 0.38),
    (vec2(-0.48, 0.22), 0.33),
    (vec2(-0.04, -0.02), 0.46),
    (vec2(0.16, 0.5), 0.3),
    (vec2(-0.2, 0.46), 0.34),
];

pub fn puff(Cell { p, time, .. }: Cell) -> (f32, f32) {
    let bent = warp(p, p * 3.0 + time * 1.2, 0.07 + 0.14 * time);
    let (mut height, mut light) = (0.0_f32, 0.8);
    for (centre, radius) in PUFF_BALLS {
        let offset = (bent - centre * (0.94 + 0.2 * time)) / radius;
        let dome = 1.0 - offset.length_squared();
        // A ball's lit top is crisp against those behind it, and its underside melts into them.
        let cover = 1.0 - falloff(dome / (0.65 + 0.45 * offset.y).max(0.2));
        light += (0.9 - 0.14 * offset.y - 0.04 * offset.x - light) * cover;
        height = height.max(dome) + 0.6 * height.min(dome).max(0.0);
    }
    if height <= 0.0 {
        return (light, 0.0);
    }
    let grain = clouds(p * 1.9 + vec2(3.0, time));
    let worn = time * time * (3.0 * grain - 0.5 + 0.3 * p.y).max(0.1);
    let body = (1.0 - falloff((height - worn) / (0.25 + 1.1 * time * time))) * falloff(time * 4.0 - 3.0);
    (light - 0.11 * p.y + 0.1 * (grain - 0.5), body * edge(p.abs().max_element() - 0.93, 0.1))
}

pub fn blaze(Cell { p, time, .. }: Cell) -> (f32, f32) {
    let (height, flow) = ((1.0 - p.y) / 2.0, vec2(p.x * 1.5, p.y * 1.7 + time * 3.0));
    let across = p.x + (noise(flow + 4.0, 64) - 0.5) * height * 1.3;
    let width = (PI * height.powf(0.62)).sin() * 0.85 + 1e-3;
    let body = (1.0 - (across / width).powi(2)) * (1.0 - 0.45 * height) * (height * 4.0).min(1.0);
    let heat = body - clouds(flow * vec2(1.5, 0.9) + 9.0) * (0.3 + time * 0.6) - time * time * 0.4;
    (0.75 + 0.6 * heat, (1.0 - falloff(heat * 2.6)) * edge(p.abs().max_element() - 0.92, 0.1))
}

pub fn spinning_coin(Cell { p, time, .. }: Cell) -> (f32, f32) {
    let (sin, cos) = (time * PI).sin_cos();
    let (width, rim) = (cos.abs().max(0.06), 0.13 * sin * cos.signum());
    let (face, cover) = coin(vec2((p.x - rim) / width, p.y) * 1.04);
    let side = vec2((p.x.abs() - rim.abs()).max(0.0) / width, p.y) * 1.04;
    (0.72 + (face + 0.07 + 0.05 * (time * TAU).sin() - 0.72) * cover, edge(side.length() - 0.94, 0.07))
}

pub fn arc(Cell { p, frame, .. }: Cell) -> (f32, f32) {
    let (place, key) = ((p.x + 1.0) / 2.0, frame * 8 + 20);
    let (slack, fine) = ((place * PI).sin().sqrt(), zigzag(place, key, 23) * 0.3);
    let trunk = (zigzag(place, key + 1, 6) * 1.05 + fine) * slack;
    let forked = (place - 0.25 - 0.3 * unit(derive(key, 99))).max(0.0);
    let side = if frame.is_multiple_of(2) { 1.0 } else { -1.0 };
    let branch = trunk + (zigzag(place, key + 2, 11) * 1.5 + 1.8) * forked * side;
    let (near, near_branch) = ((p.y - trunk).abs() / slack, (p.y - branch).abs());
    let light = falloff(near * 11.0) * 1.5 + 0.25 * falloff(near * 2.0);
    let twig = if forked > 0.0 { falloff(near_branch * 17.0) * falloff(forked * 2.2) } else { 0.0 };
    white((light + twig) * edge(p.abs().max_element() - 0.92, 0.12))
}

pub fn rock(Cell { p, frame, .. }: Cell) -> (f32, f32) {
    let side = |index: u32| {
        let random = |key| unit(derive(derive(frame + 3, index), key));
        let normal = Vec2::from_angle((index as f32 + random(0) * 0.6) * TAU / 6.0);
        (p.dot(normal) - 0.42 - 0.3 * random(1), normal)
    };
    let (distance, normal) = (0..6).map(side).fold((f32::MIN, Vec2::ZERO), |a, b| if b.0 > a.0 { b } else { a });
    let facet = 0.72 - normal.dot(vec2(0.14, 0.26));
    (facet + (0.86 - facet) * edge(distance + 0.28, 0.05), edge(distance, 0.06) * edge(p.length() - 0.93, 0.06))
}

pub fn rune(Cell { p, frame, .. }: Cell) -> (f32, f32) {
    let twig = |index: u32| {
        let pick = |key, count: f32| (unit(derive(derive(frame + 40, index), key)) * count).floor();
        let root = vec2(0.0, index as f32 * 0.55 - 0.55);
        let tip = vec2(pick(0, 2.0) * 0.84 - 0.42, (root.y + pick(1, 2.0) * 0.8 - 0.4).clamp(-0.68, 0.68));
        distance_to_segment(p, root, tip)
    };
    let line = nearest((0..3).map(twig).chain([distance_to_segment(p, vec2(0.0, -0.68), vec2(0.0, 0.68))]));
    white(edge(line - 0.06, 0.08) + 0.3 * falloff(line * 3.6))
}
