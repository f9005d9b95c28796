//! A glTF mesh as one list of vertices, with its attributes still under their glTF names.

use std::collections::BTreeMap;

use fvf::draw::Primitive;
use glam::Vec4;

use super::accessor::Items;
use super::file::{File, Result, fault, item};

/// What a primitive or one of its attributes counts for, beside its data. Shared ones add up.
const OVERHEAD: usize = 1 << 10;

pub(crate) struct Geometry {
    pub(crate) count: usize,
    pub(crate) columns: BTreeMap<String, Column>,
    pub(crate) draws: Vec<Draw>,
}

/// One attribute, filled out from (0, 0, 0, 1).
pub(crate) struct Column {
    pub(crate) components: usize,
    pub(crate) values: Vec<Vec4>,
}

/// A list of points, lines or triangles.
pub(crate) struct Draw {
    pub(crate) primitive: Primitive,
    pub(crate) indices: Vec<u32>,
    pub(crate) material: Option<usize>,
}

impl File<'_> {
    /// Primitives that have the same attributes share their vertices.
    pub(crate) fn geometry(&self, mesh: usize) -> Result<Geometry> {
        let mut geometry = Geometry { count: 0, columns: BTreeMap::new(), draws: Vec::new() };
        let mut ranges = BTreeMap::new();
        for (number, source) in item(&self.root.meshes, "mesh", mesh)?.primitives.iter().enumerate()
        {
            let place = format!("primitive {number} of mesh {mesh}");
            let names = source.attributes.keys().map(String::len).sum::<usize>();
            self.spend(1, OVERHEAD * (1 + source.attributes.len()) + names)?;
            if !ranges.contains_key(&source.attributes) {
                let first = geometry.count;
                self.append(&source.attributes, &place, &mut geometry)?;
                ranges.insert(&source.attributes, first..geometry.count);
            }
            let range = &ranges[&source.attributes];
            let mut indices = match source.indices {
                Some(accessor) => self.indices(accessor)?,
                None => self.spend(range.len(), 4).map(|()| (0..range.len() as u32).collect())?,
            };
            if let Some(index) =
                indices.iter().max().filter(|&&index| index as usize >= range.len())
            {
                return Err(fault(place, format!("it draws vertex {index} of {}", range.len())));
            }
            indices.iter_mut().for_each(|index| *index += range.start as u32);
            let primitive = match source.mode.unwrap_or(4) {
                0 => Primitive::PointList,
                1 => Primitive::LineList,
                2 => {
                    indices.extend(indices.first().copied());
                    Primitive::LineStrip
                }
                3 => Primitive::LineStrip,
                4 => Primitive::TriangleList,
                5 => Primitive::TriangleStrip,
                6 => Primitive::TriangleFan,
                mode => return Err(fault(place, format!("mode {mode} is unknown"))),
            };
            source
                .material
                .map(|material| item(&self.root.materials, "material", material))
                .transpose()?;
            self.spend(primitive.primitive_count(indices.len()), 4 * primitive.corners())?;
            geometry.draws.push(Draw {
                primitive: primitive.list(),
                indices: primitive.to_list(&indices),
                material: source.material,
            });
        }
        for (name, column) in &mut geometry.columns {
            self.spend(geometry.count - column.values.len(), size_of::<Vec4>())?;
            column.pad(name, geometry.count);
        }
        Ok(geometry)
    }

    fn append(
        &self,
        attributes: &BTreeMap<String, usize>,
        place: &str,
        geometry: &mut Geometry,
    ) -> Result<()> {
        let mut count = None;
        for (name, &accessor) in attributes {
            let Items { components, values } = self.floats(accessor)?;
            let found = values.len() / components;
            if *count.get_or_insert(found) != found || components > 4 {
                return Err(fault(
                    place,
                    format!("{name:?} does not have one vector for each vertex"),
                ));
            }
            let column = geometry
                .columns
                .entry(name.clone())
                .or_insert(Column { components, values: Vec::new() });
            self.spend(geometry.count + found - column.values.len(), size_of::<Vec4>())?;
            column.pad(name, geometry.count);
            column.components = column.components.max(components);
            let lane = |item: &[f32], n: usize| item.get(n).copied().unwrap_or(f32::from(n == 3));
            column.values.extend(
                values
                    .chunks(components)
                    .map(|item| Vec4::from([0, 1, 2, 3].map(|n| lane(item, n)))),
            );
        }
        geometry.count += count.unwrap_or(0);
        Ok(())
    }
}

impl Geometry {
    /// The vertex, the joint and the weight of each weight above 0.
    pub(crate) fn influences(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let column = |name: &str, set| self.columns.get(&format!("{name}_{set}"));
        let sets = (0..).map_while(move |set| column("JOINTS", set).zip(column("WEIGHTS", set)));
        let vertices = sets
            .flat_map(|(joints, weights)| joints.values.iter().zip(&weights.values).enumerate());
        let all = vertices.flat_map(|(vertex, (joints, weights))| {
            (0..4).map(move |n| (vertex, joints[n] as usize, weights[n]))
        });
        all.filter(|&(.., weight)| weight > 0.0)
    }
}

impl Column {
    /// Gives vertices that lack the attribute a value that has no effect.
    fn pad(&mut self, name: &str, count: usize) {
        let neutral = match name.split('_').next() {
            Some("COLOR") => Vec4::ONE,
            Some("WEIGHTS") => Vec4::ZERO,
            _ => Vec4::W,
        };
        self.values.resize(count, neutral);
    }
}
