// Sprites and meshes in gamma space with premultiplied alpha, as the CPU rasteriser draws them.

// From the effect's pixels to clip space.
struct View {
    scale: vec2<f32>,
    offset: vec2<f32>,
}

struct Material {
    per_cell: vec2<f32>,
    premultiplies: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var filtering: sampler;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) tint: vec4<f32>,
}

fn place(position: vec2<f32>, uv: vec2<f32>, color: vec4<f32>) -> Fragment {
    let tint = vec4(color.rgb * mix(1.0, color.a, material.premultiplies), color.a);
    return Fragment(vec4(position * view.scale + view.offset, 0.0, 1.0), uv, tint);
}

@vertex
fn sprite(
    @builtin(vertex_index) index: u32,
    @location(0) centre: vec2<f32>,
    @location(1) size: vec2<f32>,
    @location(2) degrees: f32,
    @location(3) color: vec4<f32>,
    @location(4) region: vec4<u32>,
) -> Fragment {
    let corner = vec2(f32(index & 1u), f32(index >> 1u));
    let offset = (corner - 0.5) * size;
    // A GPU's sine is accurate only within half a turn of zero.
    let angle = radians(degrees - round(degrees / 360.0) * 360.0);
    let turned = offset * cos(angle) + vec2(-offset.y, offset.x) * sin(angle);
    return place(centre + turned, (vec2<f32>(region.xy) + corner * vec2<f32>(region.zw)) * material.per_cell, color);
}

@vertex
fn mesh(@location(0) position: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) color: vec4<f32>) -> Fragment {
    return place(position, uv, color);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4<f32> {
    return textureSampleLevel(picture, filtering, fragment.uv, 0.0) * fragment.tint;
}
