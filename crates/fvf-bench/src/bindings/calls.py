"""Times one call through the Python package. See mod.rs."""

import struct
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import fvf
import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Planes = dict[str, NDArray[np.float32]]


def planes(buffer: Bytes, layout: fvf.Layout) -> Planes:
    """An array of floats for each attribute, end to end in `buffer`."""
    widths, floats = layout.attributes, buffer.view(np.float32)
    ends = np.cumsum(list(widths.values())) * (len(floats) // sum(widths.values()))
    pieces = zip(widths.items(), np.split(floats, ends[:-1]), strict=True)
    return {name: piece.reshape(-1, width) for (name, width), piece in pieces}


def decode_in_numpy(words: NDArray[np.uint32], out: Planes) -> None:
    """The benchmark's one layout, in blocks that stay in the cache and with no temporary floats."""
    for first in range(0, len(words), 8192):
        block = words[first : first + 8192]
        position, normal, bytes_n, color, uv, numbers, weights = (
            plane[first : first + 8192] for plane in out.values()
        )
        _, _, _, dec3n, *packed = (block[:, n] for n in range(9))
        first_n, bgra, halves, plain, second_n = (np.ascontiguousarray(p) for p in packed)
        position.view("V12")[:] = block[:, :3].view("V12")
        for axis in range(3):
            field = (dec3n << (22 - 10 * axis)).view(np.int32) >> 22
            np.divide(np.maximum(field, -511), 511, out=normal[:, axis], dtype=np.float32)
        rgba = bgra & 0xFF00FF00 | bgra >> 16 & 0xFF | (bgra & 0xFF) << 16
        for source, plane in [(first_n, bytes_n), (rgba, color), (second_n, weights)]:
            np.divide(source.view(np.uint8), 255, out=plane.ravel(), dtype=np.float32)
        uv.ravel()[:] = halves.view(np.float16)
        numbers.ravel()[:] = plain.view(np.uint8)


def prepare(
    job: str, data: Bytes, source: fvf.Layout, to: fvf.Layout, count: int
) -> tuple[Callable[[], Any], Bytes]:
    """The call, and the buffer that it fills."""
    plan: Callable[..., Any]
    if job == "tessellate":
        plan = tessellator = fvf.Tessellator(source, np.arange(count), 8)
        count = tessellator.count
    else:
        plan = fvf.Processor(source, {}, to) if job == "process" else fvf.Repack(source, to)
    # Unlike NumPy's own, this memory has the same size of page as Rust's.
    out = np.frombuffer(bytearray(count * to.strides[0]), np.uint8)
    if job == "numpy":
        return partial(
            decode_in_numpy, data.view(np.uint32).reshape(count, -1), planes(out, to)
        ), out
    if job == "decode":
        return partial(fvf.decode, data, source, out=planes(out, to), threads=1), out
    if job == "encode":
        return partial(fvf.encode, planes(data, source), to, out=out, threads=1), out
    return partial(plan, data, out=out, threads=1), out


def main(job: str, source: str, to: str, count: str, seconds: str) -> None:
    data = np.frombuffer(sys.stdin.buffer.read(), np.uint8)
    call, out = prepare(job, data, fvf.Layout(source), fvf.Layout(to), int(count))
    batch, end = 1 + 1000 // int(count), time.monotonic() + float(seconds)
    times = timeit.repeat(call, number=batch, repeat=4)
    while time.monotonic() < end:
        times.append(timeit.timeit(call, number=batch))
    sys.stdout.buffer.write(struct.pack("d", min(times) / batch) + out.tobytes())


main(*sys.argv[1:])
