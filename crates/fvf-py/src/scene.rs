//! A scene as plain Python values, which `fvf.scene` turns into its classes and back.

use std::collections::BTreeMap;

use fvf::codec::Rounding;
use fvf::draw::{IndexType, Indices, Primitive};
use fvf::{Layout, Vertices};
use fvf_files::raw::Word;
use fvf_files::scene::{self, Handedness, Key, Keys};
use glam::{Mat4, Quat, Vec3};
use pyo3::prelude::*;

use crate::errors::{OrRaise, exception};
use crate::layout::unknown;

/// Declares structures that pass as dicts. Arrays of bytes pass as `bytes`.
macro_rules! dicts {
    ($($name:ident { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(IntoPyObject, FromPyObject)]
        #[pyo3(from_item_all)]
        pub(crate) struct $name { $($field: $ty),* }
    )*};
}

dicts! {
    Scene {
        meshes: Vec<Mesh>, nodes: Vec<Node>, materials: Vec<Material>, clips: Vec<Clip>,
        images: BTreeMap<String, Vec<u8>>, right_handed: bool, notes: Vec<String>,
        ticks_per_second: Option<f64>, numbered: bool
    }
    Mesh { name: String, layout: String, floats: Vec<u8>, parts: Vec<Part>, joints: Vec<Joint> }
    Part { primitive: String, indices: Vec<u8>, material: Option<usize> }
    Joint { node: usize, inverse_bind: [f32; 16], vertices: Vec<u32>, weights: Vec<f32> }
    Node { name: String, parent: Option<usize>, matrix: [f32; 16], meshes: Vec<usize> }
    Material {
        name: String, diffuse: [f32; 4], specular: [f32; 3], power: f32, emissive: [f32; 3],
        textures: BTreeMap<String, String>
    }
    Clip { name: String, tracks: Vec<Track> }
    Track { node: usize, kind: String, times: Vec<f32>, values: Vec<f32> }
}

impl Scene {
    pub(crate) fn of(scene: &scene::Scene<'_>) -> Self {
        let node = |n: &scene::Node| Node {
            name: n.name.clone(),
            parent: n.parent,
            matrix: n.local.to_cols_array(),
            meshes: n.meshes.clone(),
        };
        let clip = |clip: &scene::Clip| Clip {
            name: clip.name.clone(),
            tracks: clip.tracks.iter().map(Track::of).collect(),
        };
        Self {
            meshes: scene.meshes.iter().map(Mesh::of).collect(),
            nodes: scene.nodes.iter().map(node).collect(),
            materials: scene.materials.iter().map(Material::of).collect(),
            clips: scene.clips.iter().map(clip).collect(),
            images: scene.images.iter().map(|(name, file)| (name.clone(), file.to_vec())).collect(),
            right_handed: scene.handedness == Handedness::Right,
            ticks_per_second: scene.ticks_per_second,
            numbered: scene.numbered,
            notes: scene.notes.clone(),
        }
    }

    /// Unless `clamp`, a value that its mesh's layout cannot hold is an error.
    pub(crate) fn build(self, clamp: bool) -> PyResult<scene::Scene<'static>> {
        let node = |Node { name, parent, matrix, meshes }| scene::Node {
            name,
            parent,
            local: Mat4::from_cols_array(&matrix),
            meshes,
        };
        let clip = |Clip { name, tracks }| {
            Ok(scene::Clip {
                name,
                tracks: tracks.iter().map(Track::build).collect::<PyResult<_>>()?,
            })
        };
        let scene = scene::Scene {
            ticks_per_second: self.ticks_per_second,
            meshes: self
                .meshes
                .into_iter()
                .map(|mesh| mesh.build(clamp))
                .collect::<PyResult<_>>()?,
            nodes: self.nodes.into_iter().map(node).collect(),
            materials: self.materials.into_iter().map(Material::build).collect::<PyResult<_>>()?,
            clips: self.clips.into_iter().map(clip).collect::<PyResult<_>>()?,
            images: self.images.into_iter().map(|(name, file)| (name, file.into())).collect(),
            handedness: if self.right_handed { Handedness::Right } else { Handedness::Left },
            numbered: self.numbered,
            ..scene::Scene::default()
        };
        scene.check().or_raise("Error").map(|()| scene)
    }
}

impl Mesh {
    fn of(mesh: &scene::Mesh<'_>) -> Self {
        let (layout, floats) = (mesh.vertices.layout(), mesh.vertices.layout().as_floats());
        let part = |part: &scene::Part<'_>| Part {
            primitive: part.primitive.list().word().into(),
            indices: bytemuck::cast_slice(&mesh.list(part).to_vec()).into(),
            material: part.material,
        };
        let joint = |joint: &scene::Joint| {
            let (vertices, weights) = joint.weights.iter().copied().unzip();
            Joint {
                node: joint.node,
                inverse_bind: joint.inverse_bind.to_cols_array(),
                vertices,
                weights,
            }
        };
        Self {
            name: mesh.name.clone(),
            layout: layout.to_string(),
            floats: mesh
                .vertices
                .repack(&floats, Rounding::Nearest)
                .into_buffers()
                .pop()
                .unwrap_or_default(),
            parts: mesh.parts.iter().map(part).collect(),
            joints: mesh.skin.iter().flat_map(|skin| &skin.joints).map(joint).collect(),
        }
    }

    fn build(self, clamp: bool) -> PyResult<scene::Mesh<'static>> {
        let layout = self.layout.parse::<Layout>().or_raise("LayoutError")?;
        let floats =
            Vertices::from_vec(layout.as_floats(), self.floats).or_raise("BufferSizeError")?;
        floats
            .misfits(&layout)
            .next()
            .filter(|_| !clamp)
            .map_or(Ok(()), Err)
            .or_raise("MisfitError")?;
        let part = |Part { primitive, indices, material }| {
            let primitive =
                Primitive::from_word(&primitive).ok_or_else(|| unknown("primitive", &primitive))?;
            Ok(scene::Part {
                primitive,
                indices: Some(Indices::from_bytes(&indices, IndexType::U32).into_owned()),
                material,
            })
        };
        let joint = |Joint { node, inverse_bind, vertices, weights }| match vertices.len()
            == weights.len()
        {
            true => Ok(scene::Joint {
                node,
                inverse_bind: Mat4::from_cols_array(&inverse_bind),
                weights: vertices.into_iter().zip(weights).collect(),
            }),
            false => Err(wrong("a joint needs one weight for each of its vertices")),
        };
        let joints = self.joints.into_iter().map(joint).collect::<PyResult<Vec<_>>>()?;
        Ok(scene::Mesh {
            name: self.name,
            vertices: floats.repack(&layout, Rounding::Nearest),
            parts: self.parts.into_iter().map(part).collect::<PyResult<_>>()?,
            skin: (!joints.is_empty()).then_some(scene::Skin { joints }),
            patches: None,
        })
    }
}

fn wrong(message: &str) -> PyErr {
    exception("Error", message, &serde_json::json!({}))
}

impl Material {
    fn of(material: &scene::Material) -> Self {
        let scene::Material { name, diffuse, specular, power, emissive, textures } =
            material.clone();
        let textures = serde_json::to_value(textures)
            .and_then(serde_json::from_value)
            .expect("slots are strings");
        Self { name, diffuse, specular, power, emissive, textures }
    }

    fn build(self) -> PyResult<scene::Material> {
        let Self { name, diffuse, specular, power, emissive, textures } = self;
        let textures =
            serde_json::to_value(textures).and_then(serde_json::from_value).or_raise("Error")?;
        Ok(scene::Material { name, diffuse, specular, power, emissive, textures })
    }
}

impl Track {
    fn of(track: &scene::Track) -> Self {
        fn split<T: bytemuck::Pod>(keys: &[Key<T>]) -> (Vec<f32>, Vec<f32>) {
            let values = Vec::from_iter(keys.iter().map(|key| key.value));
            (keys.iter().map(|key| key.time).collect(), bytemuck::pod_collect_to_vec(&values))
        }
        let (kind, (times, values)) = match &track.keys {
            Keys::Scale(keys) => ("scale", split(keys)),
            Keys::Rotation(keys) => ("rotation", split(keys)),
            Keys::Translation(keys) => ("translation", split(keys)),
            Keys::Matrix(keys) => ("matrix", split(keys)),
        };
        Self { node: track.node, kind: kind.into(), times, values }
    }

    fn keys<T: bytemuck::Pod>(&self) -> PyResult<Vec<Key<T>>> {
        if size_of_val(&self.values[..]) != self.times.len() * size_of::<T>() {
            return Err(wrong("a track needs one value of its kind for each time"));
        }
        let values = bytemuck::pod_collect_to_vec(&self.values);
        Ok(self.times.iter().zip(values).map(|(&time, value)| Key { time, value }).collect())
    }

    fn build(&self) -> PyResult<scene::Track> {
        let keys = match &*self.kind {
            "scale" => Keys::Scale(self.keys::<Vec3>()?),
            "rotation" => Keys::Rotation(self.keys::<Quat>()?),
            "translation" => Keys::Translation(self.keys::<Vec3>()?),
            "matrix" => Keys::Matrix(self.keys::<Mat4>()?),
            kind => return Err(unknown("kind of track", kind)),
        };
        Ok(scene::Track { node: self.node, keys })
    }
}
