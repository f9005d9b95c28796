//! Edits going back into their files.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use fvf::draw::Primitive;
use fvf::{Layout, Usage, Vertices};
use fvf_files::inject::{self, Error, Options};
use fvf_files::raw::{RawIndices, RawMesh, RawStream};
use fvf_files::scene::{Mesh, Part, Scene};
use fvf_files::{Input, OutputFormat};
use tempfile::TempDir;

use crate::support::corpus;

const LAYOUT: &str =
    "position:float3, normal:dec3n, color:d3dcolor, texcoord:float16_2, fog:float1";
const SIDE: usize = 6;
const OFFSET: usize = 7;
const STRIDE: usize = 32;

/// A bumpy sheet among other bytes, with padding, spare bits set and a NaN in each vertex.
struct Sheet {
    folder: TempDir,
    bytes: Vec<u8>,
    input: Input,
}

impl Sheet {
    fn new() -> Self {
        let (layout, mut rng) = (LAYOUT.parse::<Layout>().unwrap(), fastrand::Rng::with_seed(1));
        let mut vertices = Vertices::zeroed(layout.clone(), SIDE * SIDE);
        let grid = (0..SIDE * SIDE).map(|n| [(n % SIDE) as f32, (n / SIDE) as f32]);
        vertices
            .write(
                Usage::Position,
                &Vec::from_iter(grid.clone().map(|[x, y]| [x, y, rng.f32() / 4.0])),
            )
            .unwrap();
        vertices.write(Usage::Normal, &[[0.1, 0.0, -0.995]; SIDE * SIDE]).unwrap();
        vertices
            .write(
                Usage::Color,
                &[(); SIDE * SIDE].map(|()| [rng.f32(), rng.f32(), rng.f32(), 1.0]),
            )
            .unwrap();
        vertices
            .write(Usage::TexCoord, &Vec::from_iter(grid.map(|uv| uv.map(|x| x / 7.0))))
            .unwrap();
        vertices.write(Usage::Fog, &[[f32::from_bits(0xFFC1_2345)]; SIDE * SIDE]).unwrap();

        let mut bytes = vec![0xAB; OFFSET];
        for record in vertices.into_buffers()[0].chunks_mut(28) {
            record[15] |= 0xC0;
            bytes.extend(record.iter().copied().chain([rng.u8(..); 4]));
        }
        let indices = RawIndices { offset: bytes.len(), ..RawIndices::default() };
        for n in (0..SIDE * (SIDE - 1)).filter(|n| n % SIDE < SIDE - 1) {
            bytes.extend(
                [0, SIDE, 1, 1, SIDE, SIDE + 1]
                    .into_iter()
                    .flat_map(|step| ((n + step) as u16).to_le_bytes()),
            );
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("sheet.dat"), &bytes).unwrap();
        let streams = vec![RawStream { file: None, offset: OFFSET, stride: Some(STRIDE) }];
        let mesh = RawMesh {
            streams,
            indices: Some(indices),
            count: Some(SIDE * SIDE),
            ..RawMesh::new(layout)
        };
        Self {
            input: Input::with_recipe(&folder.path().join("sheet.dat"), mesh.into()).unwrap(),
            folder,
            bytes,
        }
    }

    /// The mesh with its attributes as floats, as an editor would hold it.
    fn editable(&self) -> Mesh<'_> {
        let mut mesh = self.input.scene().unwrap().meshes.remove(0);
        mesh.vertices =
            mesh.vertices.repack(&mesh.vertices.layout().as_floats(), Default::default());
        mesh
    }

    fn inject(&self, mesh: Mesh<'_>, numbered: bool) -> Result<Vec<u8>, Error> {
        let path = self.folder.path().join("edited.glb");
        fvf_files::save(
            &Scene { numbered, ..mesh.into() },
            &path,
            OutputFormat::Glb,
            &Default::default(),
        )
        .unwrap();
        patched(&self.input, &path)
    }

    /// The vertex and the offset within it of each byte that differs.
    fn differences(&self, bytes: &[u8]) -> BTreeSet<(usize, usize)> {
        assert_eq!(bytes.len(), self.bytes.len());
        let places = (0..bytes.len()).filter(|&at| bytes[at] != self.bytes[at]);
        places.map(|at| ((at - OFFSET) / STRIDE, (at - OFFSET) % STRIDE)).collect()
    }
}

fn patched(input: &Input, edited: &Path) -> Result<Vec<u8>, Error> {
    Ok(inject::plan(input, edited, &Options::default())?.files().next().unwrap().1)
}

fn edit(mesh: &mut Mesh<'_>, usage: Usage, vertex: usize, change: impl Fn(&mut [f32; 4])) {
    let mut values = mesh.vertices.read(usage).unwrap();
    change(&mut values[vertex]);
    mesh.vertices.write(usage, &values).unwrap();
}

/// The same surface with its triangles shuffled and turned, and a vertex for each corner.
fn scrambled(mesh: &Mesh<'_>) -> Mesh<'static> {
    let (mut triangles, mut rng) = (mesh.triangles(&mesh.parts[0]), fastrand::Rng::with_seed(2));
    rng.shuffle(&mut triangles);
    triangles.iter_mut().for_each(|corners| corners.rotate_left(rng.usize(..3)));
    Mesh::new(mesh.vertices.select(triangles.as_flattened()).unwrap(), Primitive::TriangleList)
}

#[test]
fn an_unedited_trip_changes_no_byte() {
    let sheet = Sheet::new();
    assert!(sheet.inject(sheet.editable(), true).unwrap() == sheet.bytes);
    assert!(sheet.inject(scrambled(&sheet.editable()), false).unwrap() == sheet.bytes);
}

#[test]
fn only_the_bits_of_changed_components_are_written() {
    let sheet = Sheet::new();
    let mut mesh = sheet.editable();
    for vertex in [0, 14, 15, 20] {
        edit(&mut mesh, Usage::Position, vertex, |position| position[0] += 0.5);
    }
    edit(&mut mesh, Usage::Normal, 3, |normal| *normal = [0.0, 1.0, 0.0, 1.0]);
    edit(&mut mesh, Usage::Color, 4, |color| color[3] = 0.2);
    edit(&mut mesh, Usage::TexCoord, 5, |uv| uv[1] = 2.0);
    let mut expected = sheet.bytes.clone();
    let mut put = |vertex: usize, offset: usize, bytes: &[u8]| {
        expected[OFFSET + vertex * STRIDE + offset..][..bytes.len()].copy_from_slice(bytes);
    };
    [(0, 0.5_f32), (14, 2.5), (15, 3.5), (20, 2.5)]
        .into_iter()
        .for_each(|(vertex, x)| put(vertex, 0, &x.to_le_bytes()));
    put(3, 12, &(0xC000_0000_u32 | 511 << 10).to_le_bytes());
    put(4, 19, &[51]);
    put(5, 22, &[0x00, 0x40]);
    for (mesh, numbered) in [(mesh.clone(), true), (mesh.clone(), false), (scrambled(&mesh), false)]
    {
        assert_eq!(
            sheet.differences(&sheet.inject(mesh, numbered).unwrap()),
            sheet.differences(&expected)
        );
    }
    assert!(sheet.inject(mesh, true).unwrap() == expected);
}

#[test]
fn an_edit_that_does_not_fit_is_refused_with_its_vertex() {
    let sheet = Sheet::new();
    let refusal = |mesh, numbered| sheet.inject(mesh, numbered).unwrap_err().to_string();

    let mut mesh = sheet.editable();
    edit(&mut mesh, Usage::TexCoord, 9, |uv| uv[0] = 1e6);
    assert_eq!(
        refusal(mesh, true),
        "mesh 0, vertex 9: TEXCOORD0.x is 1000000, but FLOAT16_2 holds -65504 to 65504"
    );

    let mut torn = scrambled(&sheet.editable());
    let copy = torn.positions().iter().position(|p| (p.x, p.y) == (1.0, 1.0)).unwrap();
    edit(&mut torn, Usage::TexCoord, copy, |uv| uv[0] = 0.5);
    assert!(
        refusal(torn, false).starts_with("mesh 0, vertex 7: its copies now disagree on TEXCOORD0")
    );

    let with_faces = |change: &dyn Fn(&mut Vec<u32>)| {
        let mut mesh = sheet.editable();
        let mut indices = mesh.list(&mesh.parts[0]).to_vec();
        change(&mut indices);
        mesh.parts = vec![Part { indices: Some(indices.into()), ..mesh.parts[0].clone() }];
        mesh
    };
    let missing = refusal(with_faces(&|indices| _ = indices.drain(..3)), true);
    assert!(missing.contains("lacks the primitive of mesh 0 with vertices [0, 1, 6]"), "{missing}");
    let added = refusal(with_faces(&|indices| indices.extend([0, 5, 35])), false);
    assert!(
        added.contains("is not one of the original's")
            && added.contains("Data > Mesh > Attributes"),
        "{added}"
    );
}

/// Exports `input`, has Blender raise the vertices with x above `limit` by 0.25, and injects that.
fn through_blender(input: &Input, limit: f32) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = ["before.glb", "after.glb"].map(|name| folder.path().join(name));
    fvf_files::save(&input.scene().unwrap(), &before, OutputFormat::Glb, &Default::default())
        .unwrap();
    let mut blender = Command::new("blender");
    blender.args([
        "--background",
        "--python-exit-code",
        "1",
        "--python-expr",
        include_str!("support/raise_vertices.py"),
        "--",
    ]);
    let run = blender
        .args([&before, &after])
        .arg(limit.to_string())
        .output()
        .expect("blender must be installed");
    assert!(run.status.success(), "{run:?}");
    patched(input, &after).unwrap_or_else(|error| panic!("{}: {error}", input.path().display()))
}

#[test]
#[ignore = "needs Blender"]
fn only_vertices_that_were_moved_in_blender_differ() {
    let sheet = Sheet::new();
    assert!(through_blender(&sheet.input, 99.0) == sheet.bytes);
    let bytes = through_blender(&sheet.input, 4.5);
    let changed =
        BTreeSet::from_iter(sheet.differences(&bytes).into_iter().map(|(vertex, _)| vertex));
    assert_eq!(changed, BTreeSet::from([5, 11, 17, 23, 29, 35]));
    assert_eq!(bytes[OFFSET + 11 * STRIDE + 4..][..4], 1.25_f32.to_le_bytes());
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn real_models_go_through_blender_unchanged_or_as_edited() {
    for file in [
        "dxsdk-samples/Squid",
        "dxsdk-legacy/soldier",
        "dxsdk-legacy/lizardSIG",
        "dxsdk-legacy/carglass",
        "directxtktest/ToyRobot",
    ] {
        let input = Input::open(&corpus::path(&format!("{file}.sdkmesh"))).unwrap();
        assert!(through_blender(&input, 1e9) == std::fs::read(input.path()).unwrap(), "{file}");
    }
    let input = Input::open(&corpus::path("dxsdk-legacy/tiger.sdkmesh")).unwrap();
    let bytes = through_blender(&input, 0.1);
    let [old, new] = [input.scene().unwrap(), fvf_files::sdkmesh::read(&bytes).unwrap()]
        .map(|scene| scene.meshes[0].positions());
    assert!(
        old.iter()
            .zip(new)
            .all(|(old, new)| new == old.with_y(if old.x > 0.1 { old.y + 0.25 } else { old.y }))
    );
}
