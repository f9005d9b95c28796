//! Meshes that are made here, so that where they lie is known without the corpus.

use std::path::Path;

use fastrand::Rng;
use fvf::draw::{IndexType, Primitive};
use fvf::{Layout, Usage};
use fvf_files::guess::{self, Candidate, HintError, Hints, Reason, Verdict};
use fvf_files::raw::Recipe;

use super::bury::{Archive, Model, index_bytes};
use super::candidates;
use super::made::{fillers, noise, torus};
use crate::support::workspace;

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

fn vertices(model: &Model, text: &str) -> Vec<u8> {
    model.pack(&layout(text), layout(text).vertex_size(0))
}

fn list(model: &Model) -> Vec<u8> {
    index_bytes(model.triangles.as_flattened(), IndexType::U16)
}

/// The parts one after another, and where each starts.
fn join<const N: usize>(parts: [&[u8]; N]) -> (Vec<u8>, [usize; N]) {
    (parts.concat(), std::array::from_fn(|n| parts[..n].iter().map(|part| part.len()).sum()))
}

/// The offset, stride and count of the vertices, and the offset and count of the indices.
fn place(found: &Candidate) -> ([usize; 3], Option<[usize; 2]>) {
    let stream = found.streams[0];
    ([stream.offset, stream.stride, found.count], found.indices.map(|i| [i.offset, i.count]))
}

fn hinted(bytes: &[u8], hints: &Hints) -> Vec<Candidate> {
    guess::search(bytes, None, hints).unwrap().candidates
}

const PLAIN: &str = "position:float3, normal:float3, texcoord:float2";

#[test]
fn the_sample_gives_its_own_recipe() {
    let samples = workspace().join("samples");
    let found =
        guess::search(&std::fs::read(samples.join("knot.dat")).unwrap(), None, &Hints::default());
    let mut truth = Recipe::open(&samples.join("knot.toml")).unwrap();
    (truth.meshes[0].name, truth.meshes[0].streams[0].stride) = ("mesh1".into(), Some(20));
    assert_eq!(found.unwrap().recipe(&samples.join("knot.dat"), None), truth);
}

#[test]
fn the_usual_layouts_are_named_at_an_odd_offset() {
    let model = torus(40, 14);
    for text in [
        PLAIN,
        "position:float3",
        "position:float3, normal:float3",
        "position:float4, color:d3dcolor, texcoord:float2",
        "position:float3, blendweight:ubyte4n, blendindices:ubyte4, normal:dec3n, texcoord:float16_2",
        "position:float3, blendweight:float4, blendindices:ubyte4, normal:float3, tangent:float3",
        "position:float16_4, normal:d3dcolor, tangent:d3dcolor, binormal:d3dcolor",
        "position:short4, normal:ubyte4n, texcoord:ushort2n",
        "position:ushort4n, normal:float16_4, texcoord:short2n",
        "position:dec3n, normal:dec3n, texcoord:float16_2",
        "normal:float3, color:d3dcolor, position:short4n",
    ] {
        let (bytes, at) =
            join([&noise(1001, 2), &vertices(&model, text), &list(&model), &noise(900, 3)]);
        let found = candidates(&bytes);
        assert_eq!(
            Vec::from_iter(found.iter().map(|found| &found.layout)),
            [&layout(text)],
            "{text}"
        );
        let stride = layout(text).vertex_size(0);
        assert_eq!(place(&found[0]), ([1001, stride, 615], Some([at[2], 3360])), "{text}");
    }
}

#[test]
fn nine_in_ten_random_layouts_are_found_with_their_indices() {
    let fillers = fillers();
    let is_found = |&seed: &u64| {
        let mut archive =
            Archive { bytes: Vec::new(), rng: Rng::with_seed(seed), fillers: &fillers };
        archive.fill(5000);
        let model = torus(archive.rng.u32(12..40), archive.rng.u32(7..20));
        let truth = archive.bury(&model);
        archive.fill(5000);
        let found = candidates(&archive.bytes);
        super::corpus::print_misses(seed, std::slice::from_ref(&truth), &found);
        found.first().is_some_and(|first| truth.is_joined_by(first))
    };
    let missed: Vec<_> = (0..60).filter(|seed| !is_found(seed)).collect();
    assert!(missed.len() <= 6, "{missed:?}");
}

#[test]
fn buffers_with_nothing_between_them_are_told_apart() {
    let (first, second) = (torus(40, 14), torus(21, 9));
    let (bytes, at) =
        join([&vertices(&first, PLAIN), &vertices(&second, PLAIN), &list(&first), &list(&second)]);
    let mut places: Vec<_> = candidates(&bytes).iter().map(place).collect();
    places.sort();
    assert_eq!(
        places,
        [([0, 32, 615], Some([at[2], 3360])), ([at[1], 32, 220], Some([at[3], 1134]))]
    );
}

#[test]
fn a_strip_is_found_in_a_file_of_its_own() {
    let model = torus(30, 11);
    let indices = [noise(7, 4), index_bytes(&model.strip(), IndexType::U32)].concat();
    let found = guess::search(&vertices(&model, PLAIN), Some(&indices), &Hints::default()).unwrap();
    let first = &found.candidates[0];
    assert_eq!(place(first), ([0, 32, 372], Some([7, model.strip().len()])));
    assert_eq!(
        (first.primitive, first.indices.unwrap().ty),
        (Primitive::TriangleStrip, IndexType::U32)
    );
    let recipe = found.recipe(Path::new("hull.vb"), Some(Path::new("hull.ib")));
    assert_eq!(
        recipe.meshes[0].indices.as_ref().unwrap().file.as_deref(),
        Some(Path::new("hull.ib"))
    );
}

#[test]
fn separate_streams_make_one_mesh() {
    let model = torus(40, 14);
    for streams in [
        &["position:float3", "normal:float3", "texcoord:float2"][..],
        &["position:float3", "normal:dec3n, texcoord:float16_2"],
        &["position:short4n", "normal:float3, texcoord:float2"],
        &["position:float3, normal:float3", "texcoord:float2"],
    ] {
        let buffers: Vec<_> = streams.iter().map(|text| vertices(&model, text)).collect();
        let found = candidates(&[noise(333, 5), buffers.concat(), list(&model)].concat());
        let expected = streams.iter().zip(0..).flat_map(|(text, stream)| {
            Vec::from_iter(layout(text).elements().iter().map(|&e| fvf::Element { stream, ..e }))
        });
        assert_eq!(
            Vec::from_iter(found.iter().map(|found| &found.layout)),
            [&Layout::new(expected).unwrap()]
        );
        let offsets = (0..streams.len()).map(|n| 333 + buffers[..n].concat().len());
        assert!(found[0].streams.iter().map(|stream| stream.offset).eq(offsets), "{streams:?}");
    }
}

#[test]
fn bytes_with_no_name_stay_in_the_layout() {
    let model = torus(40, 14);
    let mut records = model.pack(&layout(PLAIN), 36);
    for (record, hash) in records.chunks_mut(36).zip(noise(4 * 615, 6).chunks(4)) {
        record[32..].copy_from_slice(hash);
    }
    let found = candidates(&[records, list(&model)].concat());
    assert_eq!(found[0].layout, layout(&format!("{PLAIN}, texcoord8:ubyte4")));
}

#[test]
fn a_stored_declaration_or_code_names_what_the_data_cannot() {
    let model = torus(40, 14);
    // The data alone would give one pair of texture coordinates.
    let declared = layout("position:float3, normal:float3, psize:float1, fog:float1");
    let declaration: Vec<u8> = declared.to_raw().flat_map(|element| element.to_bytes()).collect();
    let found =
        candidates(&[noise(9, 7), declaration, vertices(&model, PLAIN), list(&model)].concat());
    assert_eq!(found[0].layout, declared);
    assert!(found[0].reasons.contains(&Reason::StoredDeclaration { offset: 9 }));

    // XYZ | NORMAL | TEX2, with one float in each set.
    let header = [0x000F_0212_u32, 615].map(u32::to_le_bytes).concat();
    let found = candidates(&[header, vertices(&model, PLAIN), list(&model)].concat());
    assert_eq!(
        found[0].layout,
        layout("position:float3, normal:float3, texcoord0:float1, texcoord1:float1")
    );
    assert!(found[0].reasons.contains(&Reason::StoredCount { offset: 4 }));
}

#[test]
fn every_hint_is_obeyed() {
    let (first, second) = (torus(40, 14), torus(21, 9));
    let packed = "position:short4n, normal:dec3n";
    let (bytes, at) = join([
        &noise(50, 8),
        &vertices(&first, PLAIN),
        &list(&first),
        &vertices(&second, packed),
        &list(&second),
    ]);
    let (large, small) =
        (([50, 32, 615], Some([at[2], 3360])), ([at[3], 12, 220], Some([at[4], 1134])));
    let places = |hints: Hints| Vec::from_iter(hinted(&bytes, &hints).iter().map(place));
    let none = Hints::default;
    assert_eq!(places(none()), [large, small]);
    assert_eq!(places(Hints { stride: Some(12), ..none() }), [small]);
    assert_eq!(places(Hints { offset: Some(at[3]), ..none() }), [small]);
    assert_eq!(places(Hints { count: Some(220), ..none() }), [small]);
    assert_eq!(places(Hints { layout: Some(layout(packed)), ..none() }), [small]);
    assert_eq!(places(Hints { index_offset: Some(at[4]), ..none() }), [small]);
    let part = Hints {
        offset: Some(50),
        count: Some(615),
        index_offset: Some(at[2] + 6),
        index_count: Some(30),
        ..none()
    };
    assert_eq!(places(part), [(large.0, Some([at[2] + 6, 30]))]);
    assert!(
        places(Hints { index_type: Some(IndexType::U32), ..none() })
            .iter()
            .all(|place| place.1.is_none())
    );
    let points = hinted(&bytes, &Hints { primitive: Some(Primitive::PointList), ..none() });
    assert!(
        !points.is_empty() && points.iter().all(|found| found.primitive == Primitive::PointList)
    );

    let refusal = |hints: Hints| guess::search(&bytes, None, &hints).unwrap_err();
    assert_eq!(
        refusal(Hints { layout: Some(layout("normal:float3")), ..none() }),
        HintError::Layout
    );
    assert_eq!(
        refusal(Hints { stride: Some(0), ..none() }),
        HintError::Stride { stride: 0, least: 4 }
    );
    assert_eq!(refusal(Hints { count: Some(0), ..none() }), HintError::ZeroCount);
}

#[test]
fn a_hint_finds_a_stride_that_is_no_multiple_of_four() {
    let model = torus(40, 14);
    let bytes = [noise(101, 9), model.pack(&layout(PLAIN), 35), list(&model)].concat();
    let found = hinted(&bytes, &Hints { stride: Some(35), ..Hints::default() });
    assert_eq!((place(&found[0]).0, &found[0].layout), ([101, 35, 615], &layout(PLAIN)));
}

#[test]
fn files_with_no_mesh_say_why() {
    let verdict = |bytes: &[u8]| guess::search(bytes, None, &Hints::default()).unwrap().verdict;
    let verdicts: Vec<_> = fillers().iter().map(|bytes| verdict(bytes)).collect();
    assert_eq!(verdicts, [Verdict::Compressed, Verdict::NoMesh, Verdict::NoMesh]);
    assert_eq!([verdict(&[]), verdict(&[0; 9000]), verdict(&[0xFF; 9000])], [Verdict::NoMesh; 3]);
}

#[test]
fn a_large_mesh_is_found_whole_on_any_number_of_threads() {
    let model = torus(500, 300);
    let indices = index_bytes(model.triangles.as_flattened(), IndexType::U32);
    let (bytes, at) = join([&noise(77, 10), &vertices(&model, PLAIN), &indices]);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| candidates(&bytes))
    });
    assert_eq!(
        Vec::from_iter(one.iter().map(place)),
        [([77, 32, 501 * 301], Some([at[2], 900_000]))]
    );
    assert_eq!(one, three);
}

#[test]
fn damaged_files_and_wild_hints_give_only_meshes_that_can_be_read() {
    let fillers = fillers();
    for seed in 0..400 {
        let mut archive =
            Archive { bytes: Vec::new(), rng: Rng::with_seed(seed), fillers: &fillers };
        let truth = archive.bury(&torus(9, 6));
        let Archive { mut bytes, mut rng, .. } = archive;
        for _ in 0..rng.usize(..20) {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
        }
        let bytes = &bytes[rng.usize(..2) * rng.usize(..bytes.len() / 4)
            ..bytes.len() - rng.usize(..bytes.len() / 2)];
        let mut wild = |right: usize| {
            let values = [right, right, rng.usize(..100), rng.usize(..5000), usize::MAX];
            rng.choice(values).filter(|_| rng.u8(..4) == 0)
        };
        let (index_offset, index_count, _) = truth.indices.unwrap_or_default();
        let hints = Hints {
            offset: wild(truth.offset),
            stride: wild(truth.stride),
            count: wild(truth.count),
            index_offset: wild(index_offset),
            index_count: wild(index_count),
            base_vertex: wild(0).map_or(0, |base| base as i32),
            layout: wild(0).map(|_| truth.layout),
            primitive: wild(0).map(|n| Primitive::ALL[n % 6]),
            index_type: None,
        };
        for found in
            guess::search(bytes, None, &hints).into_iter().flat_map(|found| found.candidates)
        {
            let mesh = found.mesh(bytes, None).unwrap();
            assert!(mesh.vertices.layout().find(Usage::Position).is_some());
            assert_eq!(fvf_files::scene::Scene::from(mesh).check(), Ok(()), "{hints:?}");
            let is_kept = |hint: Option<usize>, value| hint.is_none_or(|hint| hint == value);
            let [offset, stride, count] = place(&found).0;
            assert!(
                is_kept(hints.offset, offset)
                    && is_kept(hints.stride, stride)
                    && is_kept(hints.count, count)
            );
        }
    }
}
