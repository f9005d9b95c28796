//! Small scenes, and random ones that hold everything a file could.

use fastrand::Rng;
use fvf::draw::Primitive;
use fvf::{ElementType, Layout, Semantic, Usage, Vertices};
use fvf_files::scene::*;
use glam::{Mat4, Quat, Vec3};

/// A mesh whose elements have these values, each given as all four components of each vertex.
pub(crate) fn mesh(elements: &[(Usage, u8, ElementType, &[[f32; 4]])]) -> Mesh<'static> {
    let semantic = |usage, index| Semantic::new(usage, index);
    let layout = Layout::packed(elements.iter().map(|&(u, index, ty, _)| (semantic(u, index), ty)));
    let mut vertices = Vertices::zeroed(layout.unwrap(), elements[0].3.len());
    for &(usage, index, _, values) in elements {
        vertices.write(semantic(usage, index), values).unwrap();
    }
    Mesh::new(vertices, Primitive::TriangleList)
}

/// A triangle at z = 1 that is clockwise when seen from the origin.
pub(crate) const TRIANGLE: (Usage, u8, ElementType, &[[f32; 4]]) = (
    Usage::Position,
    0,
    ElementType::Float3,
    &[[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 1.0, 1.0], [1.0, 0.0, 1.0, 1.0]],
);

pub(crate) fn node(parent: Option<usize>, local: Mat4, meshes: &[usize]) -> Node {
    Node { name: String::new(), parent, local, meshes: meshes.to_vec() }
}

pub(crate) fn keys<T: Copy>(keys: &[(f32, T)]) -> Vec<Key<T>> {
    keys.iter().map(|&(time, value)| Key { time, value }).collect()
}

/// Vertices of random bytes, in a random layout that favours the usages which glTF restricts.
pub(crate) fn random_vertices(rng: &mut Rng, count: usize) -> Vertices<'static> {
    use Usage::{Binormal, Color, Normal, Position, Tangent, TexCoord};
    let most = if rng.u8(..10) == 0 { 40 } else { 8 };
    let elements: Vec<_> = (0..rng.usize(1..most))
        .map(|_| {
            let common = [Position, Normal, Tangent, Binormal, TexCoord, Color];
            let usage = *rng
                .choice(common.iter().cycle().take(24).chain(Usage::ALL).collect::<Vec<_>>())
                .unwrap();
            let index = if rng.bool() { 0 } else { rng.u8(..3) };
            (Semantic::new(usage, index), *rng.choice(ElementType::STORED).unwrap())
        })
        .collect();
    let layout = Layout::packed(elements).unwrap();
    let word = |rng: &mut Rng| if rng.bool() { rng.u32(..) } else { odd_float(rng).to_bits() };
    let words = (0..count * layout.vertex_size(0) / 4).flat_map(|_| word(rng).to_le_bytes());
    Vertices::from_vec(layout.clone(), words.collect()).unwrap()
}

/// A scene whose indices are sound and whose numbers are anything at all.
pub(crate) fn random_scene(rng: &mut Rng) -> Scene<'static> {
    let (nodes, meshes, materials) = (rng.usize(1..6), rng.usize(1..4), rng.usize(1..3));
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(2, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    Scene {
        ticks_per_second: None,
        numbered: true,
        nodes: (0..nodes)
            .map(|index| {
                let parent = rng.choice(0..index).filter(|_| rng.bool());
                node(parent, odd_matrix(rng), &list(rng, 3, |rng| rng.usize(..meshes)))
            })
            .collect(),
        meshes: (0..meshes).map(|_| random_mesh(rng, nodes, materials)).collect(),
        materials: (0..materials).map(|_| random_material(rng)).collect(),
        clips: list(rng, 3, |rng| Clip {
            name: "\"\\\n".into(),
            tracks: list(rng, 5, |rng| Track { node: rng.usize(..nodes), keys: random_keys(rng) }),
        }),
        images: [("sound".into(), png.into_inner().into()), ("broken".into(), [1, 2].into())]
            .into(),
        handedness: if rng.bool() { Handedness::Left } else { Handedness::Right },
        notes: Vec::new(),
    }
}

fn random_mesh(rng: &mut Rng, nodes: usize, materials: usize) -> Mesh<'static> {
    let count = rng.u32(..9);
    let some = |rng: &mut Rng| {
        Vec::from_iter(list(rng, 12, |rng| rng.choice(0..count)).into_iter().flatten())
    };
    let part = |rng: &mut Rng| Part {
        primitive: *rng.choice(Primitive::ALL).unwrap(),
        indices: rng.bool().then(|| some(rng).into()),
        material: rng.bool().then(|| rng.usize(..materials)),
    };
    let joint = |rng: &mut Rng| Joint {
        node: rng.usize(..nodes),
        inverse_bind: odd_matrix(rng),
        weights: some(rng).into_iter().map(|vertex| (vertex, odd_float(rng))).collect(),
    };
    Mesh {
        patches: None,
        name: String::new(),
        vertices: random_vertices(rng, count as usize),
        parts: list(rng, 4, part),
        skin: rng.bool().then(|| Skin { joints: list(rng, 30, joint) }),
    }
}

fn random_material(rng: &mut Rng) -> Material {
    use TextureSlot::*;
    let slots = [Diffuse, Normal, Specular, Emissive, OcclusionRoughnessMetalness, LightMap];
    let name = |rng: &mut Rng| rng.choice(["sound", "broken", "missing"]).unwrap().to_owned();
    Material {
        name: String::new(),
        diffuse: floats(rng),
        specular: floats(rng),
        power: odd_float(rng),
        emissive: floats(rng),
        textures: list(rng, 6, |rng| (rng.choice(slots).unwrap(), name(rng))).into_iter().collect(),
    }
}

fn random_keys(rng: &mut Rng) -> Keys {
    fn of<T>(rng: &mut Rng, value: fn(&mut Rng) -> T) -> Vec<Key<T>> {
        list(rng, 6, |rng| Key { time: odd_float(rng), value: value(rng) })
    }
    match rng.u8(..4) {
        0 => Keys::Scale(of(rng, |rng| Vec3::from(floats(rng)))),
        1 => Keys::Rotation(of(rng, |rng| Quat::from_array(floats(rng)))),
        2 => Keys::Translation(of(rng, |rng| Vec3::from(floats(rng)))),
        _ => Keys::Matrix(of(rng, odd_matrix)),
    }
}

fn list<T>(rng: &mut Rng, limit: usize, mut item: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..limit)).map(|_| item(rng)).collect()
}

fn odd_matrix(rng: &mut Rng) -> Mat4 {
    Mat4::from_cols_array(&floats(rng))
}

fn floats<const N: usize>(rng: &mut Rng) -> [f32; N] {
    std::array::from_fn(|_| odd_float(rng))
}

fn odd_float(rng: &mut Rng) -> f32 {
    match rng.u8(..40) {
        0 => rng.choice([f32::NAN, f32::INFINITY, f32::NEG_INFINITY]).unwrap(),
        1..5 => rng.choice([f32::MAX, f32::MIN, 1e-44, 1e-22, 1e22]).unwrap(),
        5..24 => rng.choice([0.0, 0.0, -0.0, 1.0, -1.0]).unwrap(),
        _ => rng.f32() * 4.0 - 1.0,
    }
}
