//! A render pipeline for each blend mode, for sprites and for meshes, made when first needed.

use std::collections::HashMap;

use eframe::egui_wgpu::wgpu;

use crate::base::blend::{Factor, Factors};
use crate::base::draw_list::{Batch, Geometry, Sprite, Vertex};

pub struct Pipelines {
    shader: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    pub view_layout: wgpu::BindGroupLayout,
    pub material_layout: wgpu::BindGroupLayout,
    made: HashMap<(Factors, bool), wgpu::RenderPipeline>,
}

fn key(batch: &Batch) -> (Factors, bool) {
    (batch.material.blend.factors(), matches!(batch.geometry, Geometry::Sprites(_)))
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let layout = |types: &[wgpu::BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &types.iter().zip(0..).map(entry).collect::<Vec<_>>(),
            })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        Self {
            shader: device.create_shader_module(wgpu::include_wgsl!("effect.wgsl")),
            format,
            view_layout: layout(&[uniform]),
            material_layout: layout(&[
                uniform,
                texture,
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ]),
            made: HashMap::new(),
        }
    }

    /// The batch must have been prepared.
    pub fn get(&self, batch: &Batch) -> &wgpu::RenderPipeline {
        &self.made[&key(batch)]
    }

    pub fn prepare(&mut self, device: &wgpu::Device, batch: &Batch) {
        let (factors, is_sprites) = key(batch);
        self.made.entry(key(batch)).or_insert_with(|| {
            let sprite =
                wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32, 3 => Unorm8x4, 4 => Uint16x4];
            let vertex = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
            let (entry_point, stride, step_mode, attributes, topology) = if is_sprites {
                (
                    "sprite",
                    size_of::<Sprite>(),
                    wgpu::VertexStepMode::Instance,
                    &sprite[..],
                    wgpu::PrimitiveTopology::TriangleStrip,
                )
            } else {
                (
                    "mesh",
                    size_of::<Vertex>(),
                    wgpu::VertexStepMode::Vertex,
                    &vertex[..],
                    wgpu::PrimitiveTopology::TriangleList,
                )
            };
            let color = wgpu::BlendComponent {
                src_factor: factor(factors.source),
                dst_factor: factor(factors.destination),
                operation: wgpu::BlendOperation::Add,
            };
            let blend = Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::OVER });
            let bind_group_layouts = &[Some(&self.view_layout), Some(&self.material_layout)];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("effect"),
                layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    label: None,
                    bind_group_layouts,
                    immediate_size: 0,
                })),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    buffers: &[Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some("shade"),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format: self.format,
                        blend,
                        write_mask: wgpu::ColorWrites::COLOR,
                    })],
                }),
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
    }
}

fn factor(factor: Factor) -> wgpu::BlendFactor {
    match factor {
        Factor::Zero | Factor::OneMinusDestinationAlpha | Factor::SourceAlphaSaturate => wgpu::BlendFactor::Zero,
        Factor::One | Factor::DestinationAlpha => wgpu::BlendFactor::One,
        Factor::SourceColor => wgpu::BlendFactor::Src,
        Factor::OneMinusSourceColor => wgpu::BlendFactor::OneMinusSrc,
        Factor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        Factor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        Factor::DestinationColor => wgpu::BlendFactor::Dst,
        Factor::OneMinusDestinationColor => wgpu::BlendFactor::OneMinusDst,
    }
}
