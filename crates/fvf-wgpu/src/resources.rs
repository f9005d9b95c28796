//! wgpu's descriptors, filled in.

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferBinding, BufferBindingType, Device};

/// What debuggers and wgpu's errors call everything that this crate creates.
pub(crate) const LABEL: wgpu::Label<'static> = Some("fvf");

pub(crate) const READ_ONLY: BufferBindingType = BufferBindingType::Storage { read_only: true };

/// A buffer that is filled as it is created, which needs no queue.
pub(crate) fn buffer<T: bytemuck::NoUninit>(
    device: &Device,
    data: &[T],
    usage: wgpu::BufferUsages,
) -> Buffer {
    let contents = bytemuck::cast_slice(data);
    device.create_buffer_init(&BufferInitDescriptor { label: LABEL, contents, usage })
}

/// A layout of buffers, numbered from 0.
pub(crate) fn layout(
    device: &Device,
    visibility: wgpu::ShaderStages,
    buffers: impl IntoIterator<Item = BufferBindingType>,
) -> BindGroupLayout {
    let entries = (0..).zip(buffers).map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    });
    let entries = &Vec::from_iter(entries);
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries })
}

/// A group for such a [`layout`].
pub(crate) fn group<'a>(
    device: &Device,
    layout: &BindGroupLayout,
    buffers: impl IntoIterator<Item = BufferBinding<'a>>,
) -> BindGroup {
    let entries = (0..).zip(buffers).map(|(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::Buffer(buffer),
    });
    let entries = &Vec::from_iter(entries);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries })
}
