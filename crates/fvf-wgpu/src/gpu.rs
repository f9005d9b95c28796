//! A device for programs that have none of their own.

use std::sync::mpsc;

use wgpu::{Buffer, BufferUsages};

use crate::{Error, resources};

/// A device with its queue, and blocking transfers, for tools and tests. Nothing else here needs it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// Which GPU, or which driver in place of one.
    pub info: wgpu::AdapterInfo,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

/// Whatever this crate might do with a buffer.
const USAGES: BufferUsages = BufferUsages::STORAGE
    .union(BufferUsages::VERTEX)
    .union(BufferUsages::INDEX)
    .union(BufferUsages::COPY_SRC)
    .union(BufferUsages::COPY_DST);

impl Gpu {
    /// Opens the most powerful adapter, among the back ends that `WGPU_BACKEND` allows.
    pub fn new(limits: wgpu::Limits) -> Result<Self, Error> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::on(&wgpu::Instance::new(descriptor), limits)
    }

    /// Opens the most powerful adapter of `instance`.
    pub fn on(instance: &wgpu::Instance, limits: wgpu::Limits) -> Result<Self, Error> {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter =
            pollster::block_on(instance.request_adapter(&options)).map_err(Error::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { info: adapter.get_info(), device, queue })
    }

    /// A copy of `data`, padded to whole words, for use as storage, vertices or indices.
    pub fn upload<T: bytemuck::NoUninit>(&self, data: &[T]) -> Buffer {
        resources::buffer(&self.device, data, USAGES)
    }

    /// `size` zero bytes, for the same uses.
    pub fn zeroed(&self, size: u64) -> Buffer {
        self.buffer(size.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT), USAGES)
    }

    /// Waits for all submitted work, and returns the contents of `buffer`.
    pub fn download<T: bytemuck::Pod>(&self, buffer: &Buffer) -> Result<Vec<T>, Error> {
        self.try_download(buffer).map_err(Error::Download)
    }

    fn try_download<T: bytemuck::Pod>(
        &self,
        buffer: &Buffer,
    ) -> Result<Vec<T>, Box<dyn std::error::Error + Send + Sync>> {
        if buffer.size() == 0 {
            return Ok(Vec::new());
        }
        let staging = self.buffer(buffer.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?))
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let label = resources::LABEL;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
