//! A compiled listing, and its dispatches.

use std::collections::BTreeMap;
use std::ops::Range;

use fvf::listing::{Arguments, Listing, Node, Record, Slot};
use wgpu::{BindGroup, Buffer, BufferBindingType, BufferUsages, CommandEncoder, Device};

use super::origins::Origins;
use super::window::Records;
use super::{Job, Stream};
use crate::resources::{self, LABEL};
use crate::wgsl::{self, WORKGROUP_SIZE};
use crate::{Error, Port};

#[derive(Clone, Debug)]
pub(super) struct Kernel {
    device: Device,
    limits: wgpu::Limits,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    /// In the order of their bindings, with the bytes that are used of each record.
    ports: BTreeMap<Port, u64>,
    /// Stands in for clip flags that nobody wants. Stride 0 tells the kernel not to write them.
    no_flags: Buffer,
}

/// The vertices of one dispatch, and the records of the inputs that they need.
struct Share {
    vertices: Range<u64>,
    inputs: Range<u64>,
}

impl Kernel {
    pub(super) fn new(device: &Device, listing: &Listing, clip_flags: bool) -> Result<Self, Error> {
        let (limits, mut ports) = (device.limits(), ports(listing)?);
        ports.extend(clip_flags.then_some((Port::ClipFlags, 4)));
        let allowed = limits.max_storage_buffers_per_shader_stage.into();
        Error::limit("max_storage_buffers_per_shader_stage", 1 + ports.len() as u64, allowed)?;

        let storage =
            ports.keys().map(|port| BufferBindingType::Storage { read_only: !port.is_written() });
        let buffers = [BufferBindingType::Uniform, resources::READ_ONLY].into_iter().chain(storage);
        let layout = resources::layout(device, wgpu::ShaderStages::COMPUTE, buffers);
        let source = wgsl::kernel(listing, &Vec::from_iter(ports.keys().copied()));
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: LABEL,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: LABEL,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let no_flags = resources::buffer(device, &[0_u32], BufferUsages::STORAGE);
        Ok(Self { device: device.clone(), limits, layout, pipeline, ports, no_flags })
    }

    /// Records as many dispatches as the device's limits call for, or on an error none.
    pub(super) fn record(
        &self,
        encoder: &mut CommandEncoder,
        job: Job<'_>,
        arguments: Arguments,
        origins: Option<&Origins>,
    ) -> Result<(), Error> {
        if job.count == 0 {
            return Ok(());
        }
        let buffers = self.checked_buffers(job, origins)?;
        let rows = wgsl::argument_rows(arguments);
        let allowed = self.limits.max_storage_buffer_binding_size;
        Error::limit("max_storage_buffer_binding_size", size_of_val(&*rows) as u64, allowed)?;
        let arguments = resources::buffer(&self.device, &rows, BufferUsages::STORAGE);

        let (mut dispatches, mut next) = (Vec::new(), 0);
        while next < job.count as u64 {
            let share = self.share(&buffers, next..job.count as u64, origins);
            let workgroups = (share.vertices.end - next).div_ceil(WORKGROUP_SIZE.into()) as u32;
            dispatches
                .push((self.bind(&buffers, &arguments, &share, origins.is_some())?, workgroups));
            next = share.vertices.end;
        }

        let descriptor = wgpu::ComputePassDescriptor { label: LABEL, timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&self.pipeline);
        for (group, workgroups) in &dispatches {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
        Ok(())
    }

    /// The buffer of each port.
    fn checked_buffers<'a>(
        &'a self,
        job: Job<'a>,
        origins: Option<&'a Origins>,
    ) -> Result<Vec<Records<'a>>, Error> {
        let mut buffers: Vec<Records<'a>> = Vec::new();
        for (&port, &size) in &self.ports {
            let (stream, count) = match port {
                Port::Input(n) => (job.inputs.get(n).copied(), origins.map(Origins::controls)),
                Port::Origins => (origins.map(Origins::stream), None),
                Port::Output(n) => (job.outputs.get(n).copied(), None),
                Port::ClipFlags if job.clip_flags.is_none() => {
                    buffers.push(Records { port, stream: Stream::new(&self.no_flags, 0), size });
                    continue;
                }
                Port::ClipFlags => (job.clip_flags, None),
            };
            let records = Records { port, stream: stream.ok_or(Error::Missing(port))?, size };
            records.check(count.unwrap_or(job.count as u64))?;
            let mut read = buffers.iter().filter(|other| !other.port.is_written());
            if port.is_written() && read.any(|other| other.stream.buffer == records.stream.buffer) {
                return Err(Error::InPlace(port));
            }
            buffers.push(records);
        }
        Ok(buffers)
    }

    /// As many of the `remaining` vertices as one dispatch can take.
    fn share(
        &self,
        buffers: &[Records<'_>],
        remaining: Range<u64>,
        origins: Option<&Origins>,
    ) -> Share {
        let reach = |inputs| {
            let chosen =
                buffers.iter().filter(|records| matches!(records.port, Port::Input(_)) == inputs);
            chosen.map(|records| records.reach(&self.limits)).min().unwrap_or(u64::MAX)
        };
        let threads =
            self.limits.max_compute_workgroups_per_dimension.saturating_mul(WORKGROUP_SIZE);
        let first = |most: u64| {
            remaining.start..remaining.end.min(remaining.start + most.min(threads.into()))
        };
        let [vertices, inputs] = match origins {
            Some(origins) => origins.within_reach(first(reach(false)), reach(true)),
            None => [(); 2].map(|()| first(reach(false).min(reach(true)))),
        };
        Share { vertices, inputs }
    }

    /// With `gathers`, the kernel counts its inputs' records from the start of the stream, and not
    /// from the start of the share.
    fn bind(
        &self,
        buffers: &[Records<'_>],
        arguments: &Buffer,
        share: &Share,
        gathers: bool,
    ) -> Result<BindGroup, Error> {
        let mut rows = vec![[(share.vertices.end - share.vertices.start) as u32, 0, 0, 0]];
        let mut bindings = Vec::new();
        for records in buffers {
            let is_input = matches!(records.port, Port::Input(_));
            let range = if is_input { &share.inputs } else { &share.vertices };
            let (window, stride) = (records.window(range, &self.limits)?, records.stream.stride);
            // The kernel's sum wraps round as this does.
            let skipped = if is_input && gathers { range.start as u32 } else { 0 };
            rows.push([window.start.wrapping_sub(skipped.wrapping_mul(stride)), stride, 0, 0]);
            bindings.push(window.binding);
        }
        let windows = resources::buffer(&self.device, &rows, BufferUsages::UNIFORM);
        let whole = [&windows, arguments].map(Buffer::as_entire_buffer_binding);
        Ok(resources::group(&self.device, &self.layout, whole.into_iter().chain(bindings)))
    }
}

/// The buffers that `listing` uses, with the bytes that it uses of each record.
fn ports(listing: &Listing) -> Result<BTreeMap<Port, u64>, Error> {
    for (_, node) in listing.nodes() {
        if let Node::Sample { sampler, .. } = *node {
            return Err(Error::Texture(sampler));
        }
    }
    let inputs = listing.inputs().into_iter().chain(listing.tie_breakers().iter().copied());
    let outputs = listing.outputs().iter().map(|&(slot, _)| (Port::Output(slot.stream()), slot));
    let mut ports = BTreeMap::new();
    for (port, slot) in inputs.map(|slot| (Port::of_input(slot), slot)).chain(outputs) {
        if port.is_written() && slot.offset() % 4 != 0 {
            return Err(Error::Unaligned(port));
        }
        let size = ports.entry(port).or_default();
        *size = ((slot.offset() + slot.format().size()) as u64).max(*size);
        if matches!(slot.record(), Record::Corner { .. } | Record::Nearest(_)) {
            ports.insert(Port::Origins, Origins::RECORD_SIZE);
        }
    }
    Ok(ports)
}

impl Port {
    /// Where an attribute is read from.
    pub(crate) fn of_input(slot: Slot) -> Self {
        match slot.record() {
            Record::Own(stream) | Record::Corner { stream, .. } | Record::Nearest(stream) => {
                Self::Input(stream)
            }
            Record::Previous(stream) => Self::Output(stream),
            Record::Weights => Self::Origins,
        }
    }

    pub(crate) fn is_written(self) -> bool {
        matches!(self, Self::Output(_) | Self::ClipFlags)
    }
}
