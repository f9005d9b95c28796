//! Finding meshes in a file of no known format.
//!
//! ```
//! use fvf_files::guess::{self, Hints};
//!
//! let bytes = include_bytes!("../../../../samples/knot.dat");
//! let found = guess::search(bytes, None, &Hints::default())?;
//! let knot = &found.candidates[0];
//! assert_eq!((knot.streams[0].offset, knot.streams[0].stride, knot.count), (16, 20, 2465));
//! assert_eq!(knot.mesh(bytes, None)?.triangle_count(), 4608);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Indices and vertices are first found apart, each by what is true of it alone. They are then laid
//! over each other, which settles the ends of both and gives the triangles that name the rest.
//!
//! | Step | Modules |
//! |---|---|
//! | numbers that could be indices | `runs`, `numbering`, `topology` |
//! | records that could be vertices | `period`, `position`, `extent`, `habit`, `tracks` |
//! | which go together | `pairing`, `unindexed`, `draft`, `ranking` |
//! | what the other bytes are | `direction`, `naming`, `streams`, `stored` |

mod candidate;
mod direction;
mod draft;
mod extent;
mod habit;
mod hints;
mod naming;
mod numbering;
mod pairing;
mod period;
mod position;
mod ranking;
mod runs;
mod sample;
mod sheet;
mod stored;
mod streams;
mod topology;
mod tracks;
mod unindexed;

use std::path::Path;

use rayon::prelude::*;

pub use self::candidate::{Candidate, FoundIndices, FoundStream, Reason};
pub use self::hints::{HintError, Hints};
use self::pairing::Runs;
pub use self::sheet::contact_sheet;
use crate::raw::{RawMesh, Recipe};

/// What [`search`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess {
    /// The meshes, best first. Each is the best reading of its own part of the file.
    pub candidates: Vec<Candidate>,
    /// What that comes to.
    pub verdict: Verdict,
}

/// Whether a file has meshes, and if not, why that may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is at least one candidate.
    Found,
    /// There is none.
    NoMesh,
    /// There is none, and most of the bytes look compressed or encrypted.
    Compressed,
}

/// Searches `bytes` for vertices, and for indices too unless those are in `index_bytes`.
///
/// The time grows in line with the size, and the result is the same on any number of threads. Only
/// the hints can be an error: any bytes give an answer.
pub fn search(bytes: &[u8], index_bytes: Option<&[u8]>, hints: &Hints) -> Result<Guess, HintError> {
    hints.check()?;
    let runs = runs::find(index_bytes.unwrap_or(bytes), hints);
    let among_vertices = if index_bytes.is_none() { &runs[..] } else { &[] };
    let tracks = match hints.offset {
        Some(offset) => Vec::from_iter(tracks::at(bytes, offset, hints)),
        None => tracks::find(bytes, among_vertices, hints),
    };
    let lookup = Runs::new(&runs, hints.index_offset.is_some());
    let drafts =
        tracks.into_par_iter().flat_map_iter(|track| draft::all(bytes, track, &lookup, hints));
    let candidates = ranking::rank(bytes, drafts.collect(), &runs, index_bytes.is_none(), hints);
    let verdict = match candidates.is_empty() {
        false => Verdict::Found,
        true if period::is_noise(bytes) => Verdict::Compressed,
        true => Verdict::NoMesh,
    };
    Ok(Guess { candidates, verdict })
}

impl Guess {
    /// A recipe for all the candidates, each named by its rank. `index_file` is where the separate
    /// index bytes came from, if there were any.
    pub fn recipe(&self, file: &Path, index_file: Option<&Path>) -> Recipe {
        let mesh = |(candidate, rank): (&Candidate, usize)| RawMesh {
            name: format!("mesh{rank}"),
            ..candidate.raw_mesh(index_file)
        };
        let meshes = self.candidates.iter().zip(1..).map(mesh).collect();
        Recipe { file: Some(file.into()), meshes, ..Recipe::default() }
    }
}
