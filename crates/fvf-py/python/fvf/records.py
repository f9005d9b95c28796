"""The plain results of calls, and the conversions that the native module leaves to NumPy."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import _make

if TYPE_CHECKING:
    from ._fvf import Layout


class Element(NamedTuple):
    """One entry of a vertex declaration, with Direct3D's names."""

    stream: int
    offset: int
    type: str
    method: str
    usage: str
    usage_index: int


class Finding(NamedTuple):
    """A rule that a layout breaks. Its severity is "error" or "warning"."""

    rule: str
    severity: str
    element: int | None
    message: str
    help: str


class Tessellated(NamedTuple):
    """The bytes of vertices in `layout`, and their triangles as an array of shape (n, 3)."""

    vertices: NDArray[np.uint8]
    layout: Layout
    indices: NDArray[np.uint32]


class Injected(NamedTuple):
    """How many vertices changed in each attribute, and what else the user should know."""

    changed: dict[str, int]
    notes: list[str]


class Candidate(NamedTuple):
    """A mesh that `guess` has found. `load(path, **candidate.raw)` reads it."""

    layout: Layout
    raw: dict[str, Any]
    reasons: list[str]


class Clipped(np.ndarray[Any, np.dtype[np.uint8]]):
    """The bytes of vertices that were processed with CLIPPING on.

    `clip_flags` has the D3DCS_ bits of each vertex. One that has any is still in clip coordinates.
    For a destination of several streams these are the bytes of the first, and `streams` has all.
    """

    clip_flags: NDArray[np.uint32]
    streams: list[Any]


def _clipped(out: Any, flags: bytes) -> Clipped:
    streams = list(out) if isinstance(out, list | tuple) else [out]
    clipped = np.frombuffer(streams[0] if streams else b"", np.uint8).view(Clipped)
    clipped.clip_flags, clipped.streams = np.frombuffer(flags, np.uint32), streams
    return clipped


def _state_text(state: Any) -> str:
    if isinstance(state, str):
        return state
    try:
        return json.dumps(
            dict(state or {}),
            default=lambda v: bool(v) if isinstance(v, np.bool_) else np.asarray(v, float).tolist(),
            allow_nan=False,
        )
    except (TypeError, ValueError) as error:
        raise _make(
            "StateError", f"a STATE holds finite numbers, text, lists and dicts: {error}", "{}"
        ) from None


def _indices(indices: ArrayLike) -> NDArray[np.uint32]:
    array = np.asarray(indices)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32):
        raise ValueError("indices are whole numbers from 0 to 2**32 - 1")
    return np.ascontiguousarray(array, np.uint32).ravel()
