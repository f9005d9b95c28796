//! Finding meshes in files of no known format.

mod bury;
mod corpus;
mod made;
mod synthetic;

use fvf_files::guess::{self, Candidate, Hints};

fn candidates(bytes: &[u8]) -> Vec<Candidate> {
    guess::search(bytes, None, &Hints::default()).unwrap().candidates
}
