//! Meshes, patch meshes and skins.

use std::collections::BTreeMap;

use fvf::draw::Primitive;
use fvf::tessellate::{Basis, Degree, Surface};
use fvf::{ElementType, Usage, Vertices};
use glam::Mat4;

use super::Reader;
use super::cursor::Cursor;
use super::faces::{self, Faces};
use super::vertices::Lists;
use crate::scene::{Joint, Mesh, Node, Part, Skin};
use crate::x::error::{Fault, Problem};
use crate::x::{Object, spiral};

/// The vertices that splitting has added for each position.
type Copies = BTreeMap<u32, Vec<u32>>;

impl<'d> Reader<'d> {
    /// The scene's meshes for an object: none if it is empty, and one for each kind of patch in it.
    pub(super) fn meshes(&mut self, object: &'d Object) -> Result<Vec<usize>, Fault> {
        if let Some(known) = self.meshes.get(&std::ptr::from_ref(object)) {
            return Ok(known.clone());
        }
        let first = self.scene.meshes.len();
        self.read_mesh(object)?;
        let meshes = Vec::from_iter(first..self.scene.meshes.len());
        self.meshes.insert(object, meshes.clone());
        Ok(meshes)
    }

    fn read_mesh(&mut self, object: &'d Object) -> Result<(), Fault> {
        let mut cursor = Cursor::new(object);
        let stated = object.is("PatchMesh9").then(|| stated_surface(&mut cursor)).transpose()?;
        let positions = cursor.vectors(3)?;
        let count = positions.len() / 3;
        let mut faces = Faces::read(&mut cursor, "vertex", count)?;
        if count == 0 {
            self.note(format!("{} is empty, so it is left out", object.label()));
            return Ok(());
        }
        let expected = ["MeshMaterialList", "MeshNormals", "MeshTextureCoords", "MeshVertexColors"];
        let children = self.children(object, &expected)?;
        let of = |template| children.iter().copied().filter(move |child| child.is(template));

        let mut lists = Lists::default();
        lists.add_floats(Usage::Position, ElementType::Float3, positions);
        let normals = of("MeshNormals").next();
        let (vertices, copies) = vertices(object, lists, count, &children, normals, &mut faces)?;
        let joints = of("SkinWeights")
            .map(|bone| self.joint(bone, count, &copies))
            .collect::<Result<Vec<_>, _>>()?;
        let skin = (!joints.is_empty()).then_some(Skin { joints });
        let materials =
            of("MeshMaterialList").next().map(|list| self.material_list(list)).transpose()?;
        let material = |face| materials.as_ref().and_then(|list| list.of_face(face));
        let mut mesh = Mesh {
            name: object.name.to_string(),
            vertices,
            parts: Vec::new(),
            skin,
            patches: None,
        };

        if object.is("Mesh") {
            if faces.iter().any(|face| face.len() < 3) {
                self.note(format!(
                    "{} has faces of under three corners, which are left out",
                    object.label()
                ));
            }
            mesh.parts =
                parts(faces.iter().enumerate(), material, Primitive::TriangleList, faces::fan);
            self.scene.meshes.push(mesh);
            return Ok(());
        }
        let sizes = std::collections::BTreeSet::from_iter(faces.iter().map(<[u32]>::len));
        for size in sizes {
            let surface = surface(stated, size).map_err(|problem| problem.of(object))?;
            let is_n_patch = matches!(surface, Surface::NPatch { .. });
            let primitive = if is_n_patch { Primitive::TriangleList } else { Primitive::PointList };
            let (order, patches) =
                (spiral::order(surface), faces.iter().enumerate().filter(|(_, f)| f.len() == size));
            let parts = parts(patches, material, primitive, |listed, rows| {
                spiral::to_rows(&order, listed, rows);
            });
            self.scene.meshes.push(Mesh { parts, patches: Some(surface), ..mesh.clone() });
        }
        Ok(())
    }

    fn joint(
        &mut self,
        object: &'d Object,
        positions: usize,
        copies: &Copies,
    ) -> Result<Joint, Fault> {
        let mut cursor = Cursor::new(object);
        let indices = cursor.list()?;
        cursor.check("vertex", indices, positions)?;
        let mut weights = Vec::with_capacity(indices.len());
        for (&position, &weight) in indices.iter().zip(cursor.floats(indices.len())?) {
            let copies = copies.get(&position).map_or(&[][..], Vec::as_slice);
            self.spend(copies.len() * size_of::<(u32, f32)>(), object)?;
            weights.extend([&position].into_iter().chain(copies).map(|&vertex| (vertex, weight)));
        }
        let inverse_bind = Mat4::from_cols_slice(cursor.floats(16)?);

        let no_name = Problem::Length { what: "string", expected: 1, found: 0 };
        let name = object.values.strings().first().ok_or_else(|| no_name.of(object))?;
        if !self.nodes_by_name.contains_key(&name[..]) {
            self.note(format!("bone {name:?} has no frame, so it gets one where it was bound"));
            self.nodes_by_name.insert(name, self.scene.nodes.len());
            let local = inverse_bind.try_inverse().unwrap_or_default();
            self.scene.nodes.push(Node { name: name.to_string(), local, ..Node::default() });
        }
        Ok(Joint { node: self.nodes_by_name[&name[..]], inverse_bind, weights })
    }
}

/// The vertices of a mesh of `count` positions. If normals have indices of their own, vertices
/// are split, and `faces` renumbered.
fn vertices<'d>(
    mesh: &Object,
    mut lists: Lists<'d>,
    mut count: usize,
    children: &[&'d Object],
    normals: Option<&'d Object>,
    faces: &mut Faces<'d>,
) -> Result<(Vertices<'static>, Copies), Fault> {
    let mut split = None;
    if let Some(object) = normals {
        let mut cursor = Cursor::new(object);
        let mut normals = cursor.vectors(3)?;
        let own = Faces::read(&mut cursor, "normal", normals.len() / 3)?;
        if !normals.is_empty() && (normals.len() != 3 * count || own.count > 0 && own != *faces) {
            let pairs = faces.split(&own, count).map_err(|problem| problem.of(object))?;
            let normal = |&(_, index): &(_, Option<u32>)| {
                index.map_or([0.0, 1.0, 0.0], |n| normals.as_chunks().0[n as usize])
            };
            split = Some((pairs.iter().flat_map(normal).collect::<Vec<_>>(), pairs));
            // A stand-in, so that the normals have their semantic before any other list asks for it.
            normals = vec![0.0; 3 * count].into();
        }
        if !normals.is_empty() {
            lists.add_floats(Usage::Normal, ElementType::Float3, normals);
        }
    }
    for template in ["MeshTextureCoords", "MeshVertexColors", "DeclData", "FVFData"] {
        children
            .iter()
            .filter(|child| child.is(template))
            .try_for_each(|child| lists.add_child(child, count))?;
    }
    let mut copies = Copies::new();
    if let Some((_, pairs)) = &split {
        lists.select(&pairs.iter().map(|&(position, _)| position));
        if children.iter().any(|child| child.is("SkinWeights")) {
            (0..)
                .zip(pairs)
                .skip(count)
                .for_each(|(vertex, pair)| copies.entry(pair.0).or_default().push(vertex));
        }
        count = pairs.len();
    }
    let mut vertices = lists.finish(count).map_err(|error| Problem::from(error).of(mesh))?;
    if let Some((normals, _)) = split {
        vertices.write::<3>(Usage::Normal, normals.as_chunks().0).expect("one for each vertex");
    }
    Ok((vertices, copies))
}

/// One part for each material, with the indices that `append` makes of its numbered faces.
fn parts<'f>(
    faces: impl Iterator<Item = (usize, &'f [u32])>,
    material: impl Fn(usize) -> Option<usize>,
    primitive: Primitive,
    append: impl Fn(&[u32], &mut Vec<u32>),
) -> Vec<Part<'static>> {
    let (mut lists, mut faces) = (BTreeMap::<_, Vec<u32>>::new(), faces.peekable());
    while let Some(current) = faces.peek().map(|&(number, _)| material(number)) {
        let list = lists.entry(current).or_default();
        while let Some((_, face)) = faces.next_if(|&(number, _)| material(number) == current) {
            append(face, list);
        }
    }
    lists
        .into_iter()
        .map(|(material, list)| Part { primitive, indices: Some(list.into()), material })
        .collect()
}

/// The type, degree and basis that a `PatchMesh9` starts with.
fn stated_surface(cursor: &mut Cursor<'_>) -> Result<Surface, Fault> {
    let (ty, degree, basis) = (cursor.integer()?, cursor.integer()?, cursor.integer()?);
    let unknown = |expected, found: u32| {
        Problem::unexpected(expected, found.to_string().as_bytes()).of(cursor.object)
    };
    let degree =
        Degree::from_code(degree).ok_or_else(|| unknown("a degree from 1 to 5", degree))?;
    match ty {
        1 => Ok(Surface::rect(
            Basis::from_code(basis).ok_or_else(|| unknown("a basis from 0 to 2", basis))?,
            degree,
        )),
        2 => Ok(Surface::Tri(degree)),
        3 => Ok(Surface::NPatch { position: degree, normal: Degree::Linear }),
        _ => Err(unknown("a patch type from 1 to 3", ty)),
    }
}

/// The surface of patches with `size` control points. The older template states none.
fn surface(stated: Option<Surface>, size: usize) -> Result<Surface, Problem> {
    let surface = stated.unwrap_or(match size {
        10 => Surface::Tri(Degree::Cubic),
        15 => Surface::Tri(Degree::Quartic),
        _ => Surface::rect(Basis::Bezier, Degree::Cubic),
    });
    match surface.control_points() {
        expected if expected == size => Ok(surface),
        expected => {
            Err(Problem::Length { what: "control points in a patch", expected, found: size })
        }
    }
}
