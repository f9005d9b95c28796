//! Fills `corpus/` from the project's own samples and tests.

#[path = "../../crates/fvf-files/tests/it/support/sdkmesh.rs"]
mod sdkmesh;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use fvf::Layout;
use fvf::layout::{LayoutText, RawElement};
use fvf_files::raw::Recipe;
use fvf_files::scene::Scene;
use fvf_files::state::Settings;
use fvf_files::{gltf, x};
use glam::Mat4;
use sdkmesh::{Builder, NONE};

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn main() {
    let root = Path::new(HERE).parent().unwrap();
    for path in ["crates", "samples"].iter().flat_map(|folder| files(&root.join(folder))) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("rs") => literals(&text).for_each(|literal| offer(&literal)),
            Some("txt") => text.lines().filter_map(|l| l.split_once(") ")).for_each(|l| offer(l.1)),
            Some("json") => offer_states(&serde_json::from_str(&text).unwrap()),
            _ => offer(&text),
        }
    }
    // Stream 0, a position, a skip, a constant, the tessellator's stream and its normal.
    let tokens = [
        0x2000_0000_u32,
        0x4002_0000,
        0x5001_0000,
        0x8200_0004,
        1,
        2,
        3,
        4,
        0x3000_0000,
        0x6030_0003,
        !0,
    ];
    keep("d3d8", bytemuck::cast_slice(&tokens));
    keep("shader", &shader_with_table());
    keep_sdkmesh();

    let knot = fs::read(root.join("samples/knot.dat")).unwrap();
    for (rings, hints) in [(3, 0), (6, 0), (6, 1), (6, 0x80), (12, 0)] {
        // A ring is 17 vertices of 20 bytes, and 96 indices join it to the next.
        let (vertices, indices) = (&knot[..16 + rings * 340], &knot[0xC0A4..][..(rings - 1) * 192]);
        keep("guess", &[&[hints, 16, 20, 0, 0, 0, 64, 3], vertices, indices].concat());
    }
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// Whatever lies between two quotes of Rust source, which takes in all its strings.
fn literals(source: &str) -> impl Iterator<Item = String> {
    let raw = source.split("r#\"").filter_map(|rest| Some(rest.split_once("\"#")?.0.into()));
    source.split('"').map(|text| text.replace("\\n", "\n")).chain(raw)
}

fn offer_states(value: &serde_json::Value) {
    if let Some(state) = value.get("state") {
        offer(&state.to_string());
    }
    value["cases"].as_array().into_iter().flatten().for_each(offer_states);
}

/// Gives `text` to each target that can read it, in each form that it has.
fn offer(text: &str) {
    if text.trim().len() < 3 {
        return;
    }
    if text.parse::<LayoutText>().is_ok() {
        keep("layout", text.as_bytes());
    }
    if let Ok(layout) = text.parse::<Layout>() {
        keep("d3d8", &Vec::from_iter(layout.to_raw().flat_map(RawElement::to_bytes)));
    }
    for text in [text.into(), format!("vs_2_x\n{text}"), format!("vs_3_0\n{text}")] {
        if let Ok(tokens @ [_, _, _, ..]) = fvf::shader::assemble(&text).as_deref() {
            keep("shader", text.as_bytes());
            keep("shader", bytemuck::cast_slice(tokens));
        }
    }
    if Recipe::from_toml(text, Path::new("")).is_ok() || Settings::from_text(text, None).is_ok() {
        keep("settings", text.as_bytes());
    }
    if let Ok(document) = x::Document::parse(text.as_bytes()) {
        keep("x", text.as_bytes());
        for encoding in x::Encoding::ALL {
            let mut file = Vec::new();
            x::Document { encoding, ..document.clone() }.write(&mut file).unwrap();
            keep("x", &file);
        }
        x::read(text.as_bytes(), None).iter().for_each(keep_scene);
    }
}

/// A shader with a constant table: `float4x4 m`, which has a default, and `struct { m[2] } s`.
fn shader_with_table() -> Vec<u8> {
    let header = [28, 112, 0xFFFE_0200_u32, 2, 28, 0, 112];
    let variables = [112, 2, 4, 68, 116, 114, 0x4_0002, 4, 84, 0];
    let types = [0x3_0003, 0x4_0004, 1, 0, 5, 0x10_0001, 0x1_0002, 104, 0, 112, 68];
    let names = [u32::from_le_bytes(*b"m\0s\0")];
    let table = [&header[..], &variables, &types, &names, &[0; 16]].concat();
    let comment = [0xFFFE | (table.len() as u32 + 1) << 16, u32::from_le_bytes(*b"CTAB")];
    let mut tokens = fvf::shader::assemble("vs_2_0\ndcl_position v0\nm4x4 oPos, v0, c0").unwrap();
    tokens.splice(1..1, comment.into_iter().chain(table));
    bytemuck::cast_slice(&tokens).into()
}

fn keep_sdkmesh() {
    let mut file = Builder::default();
    file.vertices(&[[0, 2, 0, 0], [12, 56, 3, 0]], &Mat4::IDENTITY.to_cols_array_2d());
    file.vertices(&[[0, 8, 1, 0], [4, 5, 2, 0], [8, 15, 5, 0]], &[[0x7F80_u32, 0x100, 0x3C00]; 4]);
    file.indices(&[0, 1, 2, 2, 1, 3]);
    file.subset(0, [0, 3, 0]);
    file.subset(1, [2, 4, 0]);
    file.mesh(&[0, 1], &[0, 1], &[1, 0]);
    file.mesh(&[0], &[0], &[]);
    file.frame("hand", [0, 1, NONE, NONE], Mat4::from_rotation_x(1.0));
    file.frame("arm", [1, NONE, 0, NONE], Mat4::IDENTITY);
    file.material().set(360, b"skin.dds");
    let keys = sdkmesh::animation(4, &[("hand", &[[0.0; 10], [0.5; 10]])]);
    for version in [101, 200] {
        let model = file.finish(version);
        keep_scene(&fvf_files::sdkmesh::read(&model).unwrap());
        keep("sdkmesh", &[&model[..], b"ANIM", &keys].concat());
    }
}

fn keep_scene(scene: &Scene<'_>) {
    let (mut binary, mut text) = (Vec::new(), Vec::new());
    gltf::write_glb(scene, &mut binary).unwrap();
    gltf::write_gltf(scene, &mut text).unwrap();
    keep("gltf", &binary);
    keep(
        "gltf",
        &serde_json::from_slice::<serde_json::Value>(&text).unwrap().to_string().into_bytes(),
    );
}

fn keep(target: &str, bytes: &[u8]) {
    let (folder, mut hasher) = (Path::new(HERE).join("corpus").join(target), DefaultHasher::new());
    bytes.hash(&mut hasher);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("seed-{:016x}", hasher.finish())), bytes).unwrap();
}
