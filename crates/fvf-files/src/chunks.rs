//! Producing a long output on all threads, in order and in bounded memory.

use std::io::{self, Write};
use std::mem;
use std::ops::Range;

/// Enough rows to be worth a task, and few enough that their values and text stay in the cache.
const CHUNK_ROWS: usize = 2048;
/// Chunks for each thread between one wait for the slowest and the next.
const CHUNKS_PER_THREAD: usize = 8;

/// Writes `rows` rows to `out`. `fill` appends a range of them to an empty buffer.
///
/// One batch is written while the next is filled. The bytes do not depend on the thread count.
pub(crate) fn write_rows(
    out: &mut dyn Write,
    rows: usize,
    fill: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let mut chunks = (0..rows).step_by(CHUNK_ROWS).map(|start| start..rows.min(start + CHUNK_ROWS));
    // A short job is over before the threads would have started.
    if rows <= CHUNK_ROWS || rayon::current_num_threads() == 1 {
        let mut buffer = Vec::new();
        return chunks.try_for_each(|chunk| {
            buffer.clear();
            fill(chunk, &mut buffer);
            out.write_all(&buffer)
        });
    }
    let mut filling = vec![Vec::new(); CHUNKS_PER_THREAD * rayon::current_num_threads()];
    let mut full = filling.clone();
    loop {
        let done = chunks.len() == 0;
        rayon::in_place_scope(|scope| {
            for (buffer, chunk) in filling.iter_mut().zip(&mut chunks) {
                let fill = &fill;
                scope.spawn(move |_| {
                    // On the stack, so that threads do not share the cache line of its length.
                    let mut own = mem::take(buffer);
                    fill(chunk, &mut own);
                    *buffer = own;
                });
            }
            full.iter_mut().try_for_each(|buffer| out.write_all(buffer.drain(..).as_slice()))
        })?;
        if done {
            return Ok(());
        }
        mem::swap(&mut filling, &mut full);
    }
}
