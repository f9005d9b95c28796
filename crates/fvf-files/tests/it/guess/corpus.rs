//! How often real meshes are found among real bytes.

use std::ops::Range;

use fastrand::Rng;
use fvf::Usage;
use fvf_files::guess::Candidate;
use fvf_files::sdkmesh;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::bury::{Archive, Model, Truth};
use super::candidates;
use crate::support::corpus;

/// The meshes of every other `.sdkmesh` file, file by file. Half 0 is the one for tuning.
fn models(half: usize) -> Vec<Vec<Model>> {
    let files = corpus::entries("sdkmesh").into_iter().skip(half).step_by(2);
    let models = files.filter_map(|entry| {
        let bytes = std::fs::read(&entry.path).unwrap();
        let scene = sdkmesh::read(&bytes).ok()?;
        let model = |(n, mesh): (usize, &fvf_files::scene::Mesh)| Model {
            name: format!("{} {n}", entry.path.file_name().unwrap().display()),
            positions: mesh.positions(),
            normals: mesh
                .vertices
                .read(Usage::Normal)
                .unwrap()
                .into_iter()
                .map(Vec3::from)
                .collect(),
            uvs: mesh.vertices.read(Usage::TexCoord).unwrap().into_iter().map(Vec2::from).collect(),
            triangles: mesh.parts.iter().flat_map(|part| mesh.triangles(part)).collect(),
        };
        Some(scene.meshes.iter().enumerate().map(model).collect())
    });
    models.collect()
}

/// Files with no vertex buffer: textures, animations, text and compressed data.
fn fillers() -> Vec<Vec<u8>> {
    let is_filler = |path: &std::path::Path, bytes: &[u8]| match path.extension()?.to_str()? {
        "dds" | "bmp" | "txt" | "md" | "sdkmesh_anim" => Some(true),
        "x" => Some(bytes.len() > 50_000 && bytes[8..12] != *b"bin "),
        _ => None,
    };
    let paths = walkdir::WalkDir::new(corpus::path("")).sort_by_file_name().into_iter();
    let files = paths.filter_map(|entry| {
        let path = entry.unwrap().into_path();
        let bytes = std::fs::read(&path).ok()?;
        is_filler(&path, &bytes)?.then_some(bytes)
    });
    files.collect()
}

/// How many of some trials went well.
#[derive(Clone, Copy, Default)]
struct Rate(usize, usize);

impl Rate {
    fn of(results: impl IntoIterator<Item = bool>) -> Self {
        results
            .into_iter()
            .fold(Self(0, 0), |Self(good, all), is_good| Self(good + usize::from(is_good), all + 1))
    }

    fn percent(self) -> f64 {
        100.0 * self.0 as f64 / self.1 as f64
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:5.1}% ({} of {})", self.percent(), self.0, self.1)
    }
}

/// One to three meshes among other bytes, and what a search makes of them.
fn trial(seed: u64, models: &[Vec<Model>], fillers: &[Vec<u8>]) -> (Vec<Truth>, Vec<Candidate>) {
    let mut archive = Archive { bytes: Vec::new(), rng: Rng::with_seed(seed), fillers };
    archive.fill(60_000);
    let mut truths = Vec::new();
    for _ in 0..archive.rng.choice([1, 1, 2, 3]).unwrap() {
        let file = archive.rng.choice(models).unwrap();
        let model = archive.rng.choice(file).unwrap();
        truths.push(archive.bury(model));
    }
    archive.fill(60_000);
    (truths, candidates(&archive.bytes))
}

/// Prints the rates, and returns that of the first candidate and that of false alarms.
fn evaluate(half: usize, seeds: Range<u64>) -> (Rate, Rate) {
    let (models, fillers) = (models(half), fillers());
    let trials: Vec<_> =
        seeds.clone().into_par_iter().map(|seed| trial(seed, &models, &fillers)).collect();
    let first = |test: fn(&Truth, &Candidate) -> bool| {
        Rate::of(trials.iter().map(|(truths, found)| {
            found.first().is_some_and(|first| truths.iter().any(|truth| test(truth, first)))
        }))
    };
    let every = Rate::of(trials.iter().flat_map(|(truths, found)| {
        truths.iter().map(|truth| found.iter().any(|candidate| truth.is_located_by(candidate)))
    }));
    let has_false_alarm = |seed| {
        let mut archive =
            Archive { bytes: Vec::new(), rng: Rng::with_seed(seed), fillers: &fillers };
        (0..4).for_each(|_| archive.fill(60_000));
        !candidates(&archive.bytes).is_empty()
    };
    let alarms = Rate::of(seeds.clone().into_par_iter().map(has_false_alarm).collect::<Vec<_>>());

    if std::env::var_os("FVF_GUESS_MISSES").is_some() {
        seeds.zip(&trials).for_each(|(seed, (truths, found))| print_misses(seed, truths, found));
    }
    println!("first candidate: offset, stride, count, position  {}", first(Truth::is_located_by));
    println!("first candidate: those and the whole layout       {}", first(Truth::is_named_by));
    println!("first candidate: those and the indices            {}", first(Truth::is_joined_by));
    println!("each buried mesh, at any rank                     {every}");
    println!("a candidate in a file with no mesh                {alarms}");
    (first(Truth::is_located_by), alarms)
}

pub(super) fn print_misses(seed: u64, truths: &[Truth], found: &[Candidate]) {
    for truth in truths {
        let Truth { name, layout, offset, stride, count, primitive, indices } = truth;
        let tests = [Truth::is_located_by, Truth::is_joined_by, Truth::is_named_by];
        let is_missed = |&(test, _): &(fn(&Truth, &Candidate) -> bool, _)| {
            !found.iter().any(|c| test(truth, c))
        };
        let Some((_, what)) = tests.into_iter().zip(["place", "indices", "layout"]).find(is_missed)
        else {
            continue;
        };
        println!(
            "{what}, seed {seed}, {name}: {offset} {stride} {count} {layout} {indices:?} {primitive}"
        );
        let end = offset + stride * count;
        for candidate in found {
            let Candidate { layout, streams, count, primitive, indices, score, .. } = candidate;
            let (start, stride) = (streams[0].offset, streams[0].stride);
            let indices = indices.map(|indices| (indices.offset, indices.count, indices.ty));
            if start < end && start + stride * count > *offset {
                println!(
                    "  found {start} {stride} {count} {layout} {indices:?} {primitive} {score:.1}"
                );
            }
        }
    }
}

fn seeds(first: u64) -> Range<u64> {
    first..first + std::env::var("FVF_GUESS_SEEDS").map_or(100, |count| count.parse().unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn the_meshes_for_tuning_are_found() {
    let (located, alarms) = evaluate(0, seeds(0));
    assert!(located.percent() >= 90.0 && alarms.percent() <= 3.0);
}

#[test]
#[ignore = "needs the corpus"]
fn the_held_out_meshes_are_found() {
    let (located, alarms) = evaluate(1, seeds(1 << 32));
    assert!(located.percent() >= 90.0 && alarms.percent() <= 3.0);
}

#[test]
#[ignore = "needs the corpus"]
fn sdkmesh_buffers_are_found_with_the_header_blanked() {
    let mut missed = Vec::new();
    let entries = corpus::entries("sdkmesh");
    for entry in entries.iter().filter(|entry| !entry.features.contains("quad-patch-list")) {
        let bytes = std::fs::read(&entry.path).unwrap();
        let file = sdkmesh::File::parse(&bytes).unwrap();
        let mut blanked = bytes.clone();
        blanked[..file.vertex_buffers.iter().map(|buffer| buffer.offset).min().unwrap()].fill(0);

        let found = candidates(&blanked);
        for mesh in &file.meshes {
            let vertices = &file.vertex_buffers[mesh.vertex_buffers[0]];
            let indices = file.index_buffers[mesh.index_buffer];
            let truth = Truth {
                name: format!("{} {}", entry.path.display(), mesh.name),
                layout: vertices.layout.clone(),
                offset: vertices.offset,
                stride: vertices.stride,
                count: vertices.count,
                primitive: fvf::draw::Primitive::TriangleList,
                indices: Some((indices.offset, indices.count, indices.ty)),
            };
            print_misses(0, std::slice::from_ref(&truth), &found);
            if !found.iter().any(|found| truth.is_joined_by(found) && truth.is_named_by(found)) {
                missed.push(truth.name);
            }
        }
        println!(
            "{}: {} meshes, {} candidates",
            entry.path.display(),
            file.meshes.len(),
            found.len()
        );
    }
    assert_eq!(missed, [""; 0]);
}
