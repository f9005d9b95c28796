//! MSZIP: blocks of DEFLATE, each with the 32 KiB before it as its dictionary.

use std::io::{self, Write};

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use rayon::prelude::*;

use super::header;
use crate::x::error::{Fault, Problem};
use crate::x::max_expansion;

const BLOCK: usize = 1 << 15;
const MAGIC: [u8; 2] = *b"CK";

/// One block, still packed.
struct Block<'a> {
    offset: usize,
    size: usize,
    deflate: &'a [u8],
}

/// The file as it would be without compression. Its header ends at `start`.
pub(super) fn unpack(file: &[u8], start: usize) -> Result<Vec<u8>, Fault> {
    // The total size comes first, and is skipped: some writers get it wrong.
    let blocks = blocks(file, start + 4)?;
    let size: usize = blocks.iter().map(|block| block.size).sum();
    let max = max_expansion(file);
    if size > max {
        return Err(Problem::Limit { what: "bytes once unpacked", max }.at(start));
    }

    let mut plain = vec![0; start + size];
    plain[..start].copy_from_slice(&file[..start]);
    let (mut inflater, mut end) = (Decompress::new(false), start);
    for Block { offset, size, deflate } in blocks {
        let (before, after) = plain[start..].split_at_mut(end - start);
        inflater.reset(false);
        let status = inflater.set_dictionary(window(before)).and_then(|_| {
            inflater.decompress(deflate, &mut after[..size], FlushDecompress::Finish)
        });
        if status.is_err() || inflater.total_out() != size as u64 {
            return Err(Problem::Block { size }.at(offset));
        }
        end += size;
    }
    Ok(plain)
}

fn blocks(file: &[u8], mut offset: usize) -> Result<Vec<Block<'_>>, Fault> {
    let ends_early = || Problem::unexpected("more compressed data", b"").at(file.len());
    let mut rest = file.get(offset..).ok_or_else(ends_early)?;
    let mut blocks = Vec::new();
    while !super::token::is_padding(rest) {
        let (&[s0, s1, p0, p1, c, k], data) = rest.split_first_chunk().ok_or_else(ends_early)?;
        if [c, k] != MAGIC {
            return Err(Problem::unexpected("\"CK\", which marks a block", &[c, k]).at(offset + 4));
        }
        let [size, packed] = [[s0, s1], [p0, p1]].map(|size| u16::from_le_bytes(size).into());
        let deflate;
        (deflate, rest) = (data.split_at_checked(usize::saturating_sub(packed, MAGIC.len())))
            .ok_or_else(ends_early)?;
        blocks.push(Block { offset, size, deflate });
        offset = file.len() - rest.len();
    }
    Ok(blocks)
}

fn window(before: &[u8]) -> &[u8] {
    &before[before.len().saturating_sub(BLOCK)..]
}

/// Compresses a body as it is written, on all threads. The bytes do not depend on their number.
#[derive(Default)]
pub(super) struct Packer {
    /// The dictionary, then what has yet to be packed.
    plain: Vec<u8>,
    dictionary: usize,
    packed: Vec<Vec<u8>>,
    total: usize,
}

impl Packer {
    /// The bytes that one compressor takes, and that gather before any starts.
    const TASK: usize = 4 * BLOCK;
    const BATCH: usize = 32 * Self::TASK;
    /// Higher levels take twice the time to save a few per cent.
    const LEVEL: Compression = Compression::new(3);

    /// Writes all that follows the header.
    pub(super) fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        self.pack(self.plain.len())?;
        let total = u32::try_from(header::SIZE + self.total)
            .map_err(|_| io::Error::other("a compressed .x file holds at most 4 GiB"))?;
        out.write_all(&total.to_le_bytes())?;
        self.packed.iter().try_for_each(|blocks| out.write_all(blocks))
    }

    fn pack(&mut self, end: usize) -> io::Result<()> {
        let tasks = (self.dictionary..end).into_par_iter().step_by(Self::TASK);
        let packed = tasks.map(|start| pack(&self.plain[..end.min(start + Self::TASK)], start));
        let packed = packed.collect::<io::Result<Vec<_>>>()?;
        self.packed.extend(packed);
        self.total += end - self.dictionary;
        self.dictionary = end.min(BLOCK);
        self.plain.drain(..end - self.dictionary);
        Ok(())
    }
}

impl Write for Packer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let full = self.dictionary + Self::BATCH;
        let taken = bytes.len().min(full - self.plain.len());
        self.plain.extend_from_slice(&bytes[..taken]);
        if self.plain.len() == full {
            self.pack(full)?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The blocks of `plain` from `start` on.
fn pack(plain: &[u8], start: usize) -> io::Result<Vec<u8>> {
    let mut deflater = Compress::new(Packer::LEVEL, false);
    let (mut blocks, mut deflate) = (Vec::new(), Vec::with_capacity(2 * BLOCK));
    for (block, start) in plain[start..].chunks(BLOCK).zip((start..).step_by(BLOCK)) {
        deflater.reset();
        deflater.set_dictionary(window(&plain[..start]))?;
        deflate.clear();
        let status = deflater.compress_vec(block, &mut deflate, FlushCompress::Finish)?;
        assert_eq!(status, Status::StreamEnd, "DEFLATE never doubles a block");
        blocks.extend((block.len() as u16).to_le_bytes());
        blocks.extend(((MAGIC.len() + deflate.len()) as u16).to_le_bytes());
        blocks.extend(MAGIC);
        blocks.extend(&deflate);
    }
    Ok(blocks)
}
