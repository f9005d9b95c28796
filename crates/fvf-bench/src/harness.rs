//! Races contenders against each other and prints the table.

use std::hint::black_box;
use std::time::{Duration, Instant};

use fvf::Cpu;

use crate::llvmpipe::Llvmpipe;

/// What every row needs.
pub(crate) struct Bench {
    /// The chosen instruction set, on one thread.
    pub(crate) cpu: Cpu,
    pub(crate) llvmpipe: Llvmpipe,
    pub(crate) filters: Vec<String>,
    pub(crate) counts: Vec<usize>,
    pub(crate) seconds: f64,
}

/// One piece of work, and who does it.
pub(crate) struct Row<'a> {
    pub(crate) name: &'a str,
    pub(crate) vertices: usize,
    /// Read plus written, in all. memcpy is given half as many to copy.
    pub(crate) bytes: usize,
    pub(crate) ours: &'a mut dyn FnMut(),
    pub(crate) peer: Option<(&'a str, &'a mut dyn FnMut())>,
}

/// Nanoseconds for one vertex.
#[derive(Clone, Copy)]
pub(crate) struct Times {
    pub(crate) ours: f64,
    pub(crate) memcpy: f64,
    pub(crate) peer: Option<f64>,
}

/// Below this many vertices, a call is too short for llvmpipe to be a fair peer.
pub(crate) const FEW: usize = 1000;

impl Bench {
    /// The vertex counts at which to time the row `name`: none if it was not asked for.
    pub(crate) fn counts(&self, name: &str) -> &[usize] {
        let wanted =
            self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter));
        if wanted { &self.counts } else { &[] }
    }

    /// The same for a row that needs more to be installed, and so runs only if a filter starts its name.
    pub(crate) fn counts_on_request(&self, name: &str) -> &[usize] {
        if self.filters.iter().any(|filter| name.starts_with(filter)) { &self.counts } else { &[] }
    }

    /// Times a row and prints it.
    pub(crate) fn run(&self, row: Row<'_>) {
        let (name, vertices, peer) =
            (row.name, row.vertices, row.peer.as_ref().map_or("", |peer| peer.0));
        Self::print(name, vertices, peer, Self::time(row, self.seconds));
    }

    /// Times a row for about `seconds`. The contenders take turns, so noise falls on all alike.
    pub(crate) fn time(row: Row<'_>, seconds: f64) -> Times {
        let (from, mut to) = (vec![1u8; row.bytes / 2], vec![2u8; row.bytes / 2]);
        let mut memcpy = || black_box(&mut to).copy_from_slice(black_box(&from));
        let mut contenders: Vec<&mut dyn FnMut()> = vec![row.ours, &mut memcpy];
        if let Some((_, peer)) = row.peer {
            contenders.push(peer);
        }

        // Short calls are timed in batches, and run several times in a turn to warm the caches.
        let batch = (10_000 / row.vertices.max(1)).max(1);
        let repeats = if row.vertices < 1_000_000 { 8 } else { 1 };
        let mut least = vec![Duration::MAX; contenders.len()];
        let (start, mut turns) = (Instant::now(), 0);
        while turns < 4 || start.elapsed().as_secs_f64() < seconds {
            for (contender, least) in contenders.iter_mut().zip(&mut least) {
                for _ in 0..repeats {
                    let start = Instant::now();
                    (0..batch).for_each(|_| contender());
                    *least = start.elapsed().min(*least);
                }
            }
            turns += 1;
        }
        let each = |time: &Duration| time.as_secs_f64() * 1e9 / (batch * row.vertices) as f64;
        Times { ours: each(&least[0]), memcpy: each(&least[1]), peer: least.get(2).map(each) }
    }

    pub(crate) fn print_heading() {
        println!(
            "| {:34} | vertices |    fvf | memcpy | fvf / memcpy | {:20} | peer / fvf |",
            "work", "peer"
        );
        println!(
            "|{:-<36}|---------:|-------:|-------:|-------------:|{:-<22}|-----------:|",
            "", ""
        );
    }

    pub(crate) fn print(
        name: &str,
        vertices: usize,
        peer_name: &str,
        Times { ours, memcpy, peer }: Times,
    ) {
        let (peer, lead) = peer.map_or_else(Default::default, |peer| {
            (format!("{peer_name:12} {peer:7.2}"), format!("{:.2}", peer / ours))
        });
        let ratio = ours / memcpy;
        println!(
            "| {name:34} | {vertices:8} | {ours:6.2} | {memcpy:6.2} | {ratio:12.2} | {peer:20} | {lead:>10} |"
        );
    }
}
