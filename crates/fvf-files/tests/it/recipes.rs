//! The stored form of recipes.

use std::path::Path;

use fastrand::Rng;
use fvf::draw::{IndexType, Primitive};
use fvf_files::raw::{RawIndices, RawMesh, RawStream, Recipe};
use fvf_files::scene::Handedness;

use crate::support::scenes::random_vertices;

fn random_recipe(rng: &mut Rng, folder: &Path) -> Recipe {
    let file = |rng: &mut Rng| {
        let name = rng.choice(["a.dat", "sub/it's \"b\".dat", "../up.dat"]).unwrap();
        rng.bool().then(|| folder.join(name))
    };
    let number = |rng: &mut Rng| rng.bool().then(|| rng.u32(..) as usize);
    let mesh = |rng: &mut Rng| RawMesh {
        name: rng.choice(["", "hull", "x\"\n[[mesh]] # \\ é"]).unwrap().into(),
        file: file(rng),
        layout: random_vertices(rng, 0).layout().clone(),
        streams: (0..rng.usize(1..4))
            .map(|_| RawStream { file: file(rng), offset: rng.usize(..99), stride: number(rng) })
            .collect(),
        count: number(rng),
        primitive: *rng.choice(Primitive::ALL).unwrap(),
        indices: rng.bool().then(|| RawIndices {
            file: file(rng),
            offset: rng.usize(..2),
            count: number(rng),
            ty: *rng.choice(IndexType::ALL).unwrap(),
            base_vertex: rng.i32(-2..3),
        }),
    };
    Recipe {
        file: file(rng),
        handedness: if rng.bool() { Handedness::Left } else { Handedness::Right },
        meshes: (0..rng.usize(1..4)).map(|_| mesh(rng)).collect(),
    }
}

#[test]
fn every_recipe_reads_back_as_it_was_written() {
    let (mut rng, folder) = (Rng::with_seed(1), Path::new("game"));
    for _ in 0..300 {
        let recipe = random_recipe(&mut rng, folder);
        let text = recipe.to_toml(folder);
        assert_eq!(Recipe::from_toml(&text, folder).unwrap(), recipe, "{text}");
    }
}

#[test]
fn an_error_in_any_part_of_a_recipe_points_into_it() {
    let text = random_recipe(&mut Rng::with_seed(2), Path::new("")).to_toml(Path::new(""));
    for part in (0..text.len()).filter_map(|end| text.get(..end)) {
        if let Err(error) = Recipe::from_toml(part, Path::new("")) {
            assert!(part.get(error.span).is_some(), "{part}");
        }
    }
}
