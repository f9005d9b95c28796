//! Decoding, encoding and repacking.

mod buffers;
mod exhaustive;
mod random;
mod recorded;

use fvf::codec::{Repack, Rounding, Stream, StreamMut};
use fvf::{Cpu, ElementType, Layout, Usage};

fn single(ty: ElementType) -> Layout {
    Layout::packed([(Usage::TexCoord, ty)]).unwrap()
}

/// Packed values of one type, converted to another.
fn convert(
    cpu: Cpu,
    bytes: &[u8],
    from: ElementType,
    to: ElementType,
    rounding: Rounding,
) -> Vec<u8> {
    let count = bytes.len() / from.size();
    let mut converted = vec![0xAA; count * to.size()];
    Repack::with_rounding(&single(from), &single(to), rounding)
        .run_on(
            cpu,
            &[Stream::new(bytes, from.size())],
            &mut [StreamMut::new(&mut converted, to.size())],
            count,
        )
        .unwrap();
    converted
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(bytes)
}
