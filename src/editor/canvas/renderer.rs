//! Draws a `DrawList` in a wgpu paint callback, with sprites as instances.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use eframe::egui::{self, Ui};
use eframe::egui_wgpu::wgpu::util::DeviceExt;
use eframe::egui_wgpu::{self, CallbackResources, RenderState, ScreenDescriptor, wgpu};
use glam::{Vec2, vec2};

use super::Camera;
use super::pipelines::Pipelines;
use crate::base::draw_list::{DrawList, Geometry, Material};
use crate::raster::{Bitmap, Textures};

/// Each picture in the window needs buffers of its own, because all are prepared before any is painted.
pub const CANVAS_SLOT: usize = 0;
pub const ONION_SLOT: usize = 1;
pub const FIRST_THUMBNAIL_SLOT: usize = 2;

/// Stands in for an image that did not load.
static MISSING: LazyLock<Arc<Bitmap>> =
    LazyLock::new(|| Arc::new(Bitmap { size: [1, 1], pixels: vec![[110, 0, 110, 110]] }));

pub fn install(state: &RenderState) {
    let gpu = Gpu {
        pipelines: Pipelines::new(&state.device, state.target_format),
        uploads: HashMap::new(),
        slots: HashMap::new(),
    };
    state.renderer.write().callback_resources.insert(gpu);
}

/// Draws `list` in the camera's rectangle.
pub fn paint(ui: &Ui, slot: usize, camera: &Camera, list: &Arc<DrawList>, textures: &Textures) {
    let bitmaps =
        list.batches().iter().map(|batch| textures.get(&batch.material.texture).unwrap_or_else(|_| MISSING.clone()));
    let origin = camera.to_screen(Vec2::ZERO);
    let picture = Picture {
        slot,
        list: list.clone(),
        bitmaps: bitmaps.collect(),
        origin: vec2(origin.x, origin.y),
        zoom: camera.zoom,
    };
    ui.painter_at(camera.rect).add(egui_wgpu::Callback::new_paint_callback(camera.rect, picture));
}

struct Picture {
    slot: usize,
    list: Arc<DrawList>,
    /// One for each batch.
    bitmaps: Vec<Arc<Bitmap>>,
    /// In points.
    origin: Vec2,
    zoom: f32,
}

struct Gpu {
    pipelines: Pipelines,
    /// By the address of the bitmap, which each upload keeps alive.
    uploads: HashMap<usize, Upload>,
    slots: HashMap<usize, Slot>,
}

struct Upload {
    bitmap: Arc<Bitmap>,
    view: wgpu::TextureView,
    bindings: HashMap<Material, wgpu::BindGroup>,
}

struct Slot {
    view: wgpu::Buffer,
    view_binding: wgpu::BindGroup,
    /// Sprites, vertices and indices.
    buffers: [Option<wgpu::Buffer>; 3],
}

fn address(bitmap: &Arc<Bitmap>) -> usize {
    Arc::as_ptr(bitmap) as usize
}

fn uniform(device: &wgpu::Device, values: [f32; 4]) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::bytes_of(&values),
        usage,
    })
}

fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

impl Upload {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, bitmap: &Arc<Bitmap>) -> Self {
        let fitted = bitmap.clone().subsample(bitmap.find_display_stride(device.limits().max_texture_dimension_2d));
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: fitted.size[0], height: fitted.size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture =
            device.create_texture_with_data(queue, &descriptor, Default::default(), fitted.pixels.as_flattened());
        Self { bitmap: bitmap.clone(), view: texture.create_view(&Default::default()), bindings: HashMap::new() }
    }

    fn prepare(&mut self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout, material: &Material) {
        self.bindings.entry(material.clone()).or_insert_with(|| {
            let per_cell = material.cells(self.bitmap.size).recip();
            let settings = uniform(device, [per_cell.x, per_cell.y, material.blend.premultiplies_color().into(), 0.0]);
            let filter = if material.crisp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
            let address_mode_u =
                if material.tiled { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
            let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            });
            bind(
                device,
                layout,
                [
                    settings.as_entire_binding(),
                    wgpu::BindingResource::TextureView(&self.view),
                    wgpu::BindingResource::Sampler(&sampler),
                ],
            )
        });
    }
}

impl egui_wgpu::CallbackTrait for Picture {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        screen: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        resources: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let Some(Gpu { pipelines, uploads, slots }) = resources.get_mut() else { return Vec::new() };
        uploads.retain(|_, upload| Arc::strong_count(&upload.bitmap) > 1);
        for (batch, bitmap) in self.list.batches().iter().zip(&self.bitmaps) {
            pipelines.prepare(device, batch);
            uploads.entry(address(bitmap)).or_insert_with(|| Upload::new(device, queue, bitmap)).prepare(
                device,
                &pipelines.material_layout,
                &batch.material,
            );
        }
        let slot = slots.entry(self.slot).or_insert_with(|| {
            let view = uniform(device, [0.0; 4]);
            Slot {
                view_binding: bind(device, &pipelines.view_layout, [view.as_entire_binding()]),
                view,
                buffers: Default::default(),
            }
        });
        let per_point =
            vec2(2.0, -2.0) * screen.pixels_per_point / Vec2::from(screen.size_in_pixels.map(|side| side as f32));
        queue.write_buffer(
            &slot.view,
            0,
            bytemuck::bytes_of(&[per_point * self.zoom, self.origin * per_point + vec2(-1.0, 1.0)]),
        );
        let contents: [&[u8]; 3] = [
            bytemuck::cast_slice(self.list.sprites()),
            bytemuck::cast_slice(self.list.vertices()),
            bytemuck::cast_slice(self.list.indices()),
        ];
        let usages = [wgpu::BufferUsages::VERTEX, wgpu::BufferUsages::VERTEX, wgpu::BufferUsages::INDEX];
        for ((buffer, bytes), usage) in slot.buffers.iter_mut().zip(contents).zip(usages) {
            let (needed, most) = (bytes.len() as u64, device.limits().max_buffer_size);
            if buffer.as_ref().is_none_or(|buffer| buffer.size() < needed) {
                let (size, usage) = (needed.next_power_of_two().clamp(256, most), usage | wgpu::BufferUsages::COPY_DST);
                *buffer = (needed <= most).then(|| {
                    device.create_buffer(&wgpu::BufferDescriptor {
                        label: None,
                        size,
                        usage,
                        mapped_at_creation: false,
                    })
                });
            }
            buffer.iter().for_each(|buffer| queue.write_buffer(buffer, 0, bytes));
        }
        Vec::new()
    }

    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        let Some(gpu) = resources.get::<Gpu>() else { return };
        let Slot { view_binding, buffers: [Some(sprites), Some(vertices), Some(indices)], .. } = &gpu.slots[&self.slot]
        else {
            return;
        };
        // egui clamps a callback's viewport to the window, which would squeeze a picture that is partly outside.
        pass.set_viewport(0.0, 0.0, info.screen_size_px[0] as f32, info.screen_size_px[1] as f32, 0.0, 1.0);
        pass.set_bind_group(0, view_binding, &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (batch, bitmap) in self.list.batches().iter().zip(&self.bitmaps) {
            pass.set_pipeline(gpu.pipelines.get(batch));
            pass.set_bind_group(1, &gpu.uploads[&address(bitmap)].bindings[&batch.material], &[]);
            match &batch.geometry {
                Geometry::Sprites(range) => {
                    pass.set_vertex_buffer(0, sprites.slice(..));
                    pass.draw(0..4, range.start as u32..range.end as u32);
                }
                Geometry::Mesh(range) => {
                    pass.set_vertex_buffer(0, vertices.slice(..));
                    pass.draw_indexed(range.start as u32..range.end as u32, 0, 0..1);
                }
            }
        }
    }
}
