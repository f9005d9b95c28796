//! A look inside a `.glb` file that shares no code with the writer.

use fvf_files::scene::Scene;
use serde_json::Value;

pub(crate) struct Glb {
    pub(crate) json: Value,
    pub(crate) notes: Vec<String>,
    pub(crate) bytes: Vec<u8>,
    binary: Vec<u8>,
}

impl Glb {
    /// Writes `scene`, and opens the result with the `gltf` crate.
    pub(crate) fn of(scene: &Scene) -> Self {
        let mut bytes = Vec::new();
        let notes = fvf_files::gltf::write_glb(scene, &mut bytes).unwrap();
        let glb = gltf::Glb::from_slice(&bytes).unwrap();
        let json = serde_json::from_slice(&glb.json).unwrap();
        Self { json, notes, binary: glb.bin.unwrap_or_default().into_owned(), bytes }
    }

    /// The names of the first primitive's attributes.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.primitive()["attributes"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    /// The components of one of the first primitive's attributes, vertex after vertex.
    pub(crate) fn attribute(&self, name: &str) -> Vec<f32> {
        self.numbers(&self.primitive()["attributes"][name])
    }

    /// The first primitive of the first mesh.
    pub(crate) fn primitive(&self) -> &Value {
        &self.json["meshes"][0]["primitives"][0]
    }

    /// The bytes of the buffer view whose number is `view`.
    pub(crate) fn view(&self, view: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][number(view)];
        &self.binary[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }

    /// Every component of the accessor whose number is `accessor`.
    pub(crate) fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let accessor = &self.json["accessors"][number(accessor)];
        let components = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let (size, read): (usize, fn(&[u8]) -> f32) = match number(&accessor["componentType"]) {
            5123 => (2, |bytes| bytemuck::pod_read_unaligned::<u16>(bytes).into()),
            5125 => (4, |bytes| bytemuck::pod_read_unaligned::<u32>(bytes) as f32),
            _ => (4, bytemuck::pod_read_unaligned),
        };
        let view = &self.json["bufferViews"][number(&accessor["bufferView"])];
        let stride = view.get("byteStride").map_or(size * components, number);
        let records =
            self.view(&accessor["bufferView"])[number(&accessor["byteOffset"])..].chunks(stride);
        let items = records.take(number(&accessor["count"]));
        items.flat_map(|record| record.chunks(size).take(components).map(read)).collect()
    }
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no index")) as usize
}
