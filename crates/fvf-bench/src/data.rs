//! Vertices to work on, and the comparison of results.

use fastrand::Rng;
use fvf::layout::Number;
use fvf::{Layout, Vertices};

/// `count` packed vertices of `layout` with random values, between −1 and 1 for floats.
pub(crate) fn vertices(rng: &mut Rng, layout: &Layout, count: usize) -> Vec<u8> {
    vertices_with(layout, count, |element| {
        let field = element.ty.format().field(0).expect("a stored type");
        let (low, high) = if matches!(field.number, Number::Float | Number::Half) {
            (-1.0, 1.0)
        } else {
            field.range()
        };
        [(); 4].map(|()| low + (high - low) * rng.f32())
    })
}

/// `count` packed vertices of `layout`, with each attribute drawn from `value`.
pub(crate) fn vertices_with(
    layout: &Layout,
    count: usize,
    mut value: impl FnMut(&fvf::Element) -> [f32; 4],
) -> Vec<u8> {
    // Far more than a branch predictor can learn, yet quick to make.
    let distinct = count.min(50_021);
    let mut vertices = Vertices::zeroed(layout.clone(), distinct);
    for element in layout.stored() {
        let values: Vec<_> = (0..distinct).map(|_| value(element)).collect();
        vertices.write(element.semantic, &values).expect("one value for each vertex");
    }
    let mut bytes = vertices.into_buffers().remove(0).repeat(count.div_ceil(distinct));
    bytes.truncate(count * layout.vertex_size(0));
    bytes
}

/// Panics unless two buffers in `layout` agree, to one step of a packed type and to `tolerance`
/// in floats (relative for values above 1).
pub(crate) fn assert_close(
    name: &str,
    layout: &Layout,
    ours: &[u8],
    theirs: &[u8],
    tolerance: f32,
) {
    let [ours, theirs] =
        [ours, theirs].map(|bytes| Vertices::new(layout.clone(), bytes).expect("whole vertices"));
    assert_eq!(ours.len(), theirs.len(), "{name}");
    for ((element, ours), (_, theirs)) in ours.attributes().zip(theirs.attributes()) {
        let field = element.ty.format().field(0).expect("a stored type");
        for (vertex, (ours, theirs)) in
            ours.to_vec::<4>().into_iter().zip(theirs.to_vec::<4>()).enumerate()
        {
            let close = |(a, b): (f32, f32)| match field.number {
                Number::Float => (a - b).abs() <= tolerance * b.abs().max(1.0),
                Number::Half => (a - b).abs() <= b.abs().max(1.0) / 1024.0,
                _ => (a - b).abs() <= 1.01 / field.scale() as f32,
            };
            let semantic = element.semantic;
            assert!(
                ours.into_iter().zip(theirs).all(close),
                "{name}: {semantic} of {vertex} is {ours:?}, not {theirs:?}"
            );
        }
    }
}
