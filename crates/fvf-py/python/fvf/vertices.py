"""One call for each job on a buffer of vertices.

`data` and `out` are any contiguous buffers, taken as bytes without a copy. For a layout of several
streams, each is a list with one buffer for each stream. A layout is LAYOUT text, an FVF code or a
`Layout`. `threads` limits the threads of a large call, which runs with the GIL released.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _fvf
from ._fvf import Layout, Processor, Repack, Shader, Tessellator
from .records import Finding, Tessellated

if TYPE_CHECKING:
    from ._fvf import _Data, _Layout, _Shader, _State, _Strides

_FLOAT = np.dtype(np.float32)
_FILL = np.array([0, 0, 0, 1], _FLOAT)


@lru_cache(256, typed=True)
def _decoder(layout: _Layout) -> tuple[Repack, dict[str, int]]:
    return Repack.decoder(layout), Layout(layout).attributes


@lru_cache(256, typed=True)
def _encoder(layout: _Layout, d3dx: bool) -> tuple[Repack, dict[str, int]]:
    return Repack.encoder(layout, d3dx=d3dx), Layout(layout).attributes


_repacker = lru_cache(256, typed=True)(Repack)


def check(
    layout: _Layout,
    *,
    strict: bool = False,
    driver: str = "ps3",
    fixed_function: bool = False,
    shader: _Shader | None = None,
) -> list[Finding]:
    """Every rule of Direct3D's that a layout breaks. The options are those of `fvf check`."""
    loaded = None if shader is None else Shader(shader)
    return [Finding(*f) for f in _fvf.check(str(layout), strict, driver, fixed_function, loaded)]


def decode(
    data: _Data,
    layout: _Layout,
    *,
    out: Mapping[str, NDArray[np.float32]] | None = None,
    stride: _Strides | None = None,
    count: int | None = None,
    threads: int | None = None,
) -> dict[str, NDArray[np.float32]]:
    """Each attribute as a float32 array with a row for each vertex, by a name such as "normal0".

    `out` is such a dict from an earlier call, to be filled again.
    """
    plan, widths = _decoder(layout)
    if out is None:
        made = plan(data, stride=stride, count=count, threads=threads)
        planes = zip(widths.items(), made if isinstance(made, list) else [made], strict=True)
        return {name: plane.view(_FLOAT).reshape(-1, n) for (name, n), plane in planes}

    if out.keys() != widths.keys():
        raise ValueError(f"out must have the arrays {list(widths)}, but has {list(out)}")
    for name, width in widths.items():
        array = out[name]
        if array.dtype != _FLOAT:
            raise TypeError(f"out[{name!r}] must be float32, not {array.dtype}")
        if array.ndim > 1 and array.shape[-1] != width:
            raise ValueError(f"out[{name!r}] must have {width} columns, not {array.shape[-1]}")
    plan(data, out=[out[name] for name in widths], stride=stride, count=count, threads=threads)
    return out if isinstance(out, dict) else dict(out)


def _planes(arrays: Mapping[str, ArrayLike], widths: dict[str, int]) -> list[NDArray[np.float32]]:
    """The attributes in order, each as contiguous floats of its own width."""
    planes = []
    for name, width in widths.items():
        if name not in arrays:
            raise ValueError(f"the layout has {name}, but the arrays are {list(arrays)}")
        values = np.asarray(arrays[name]).astype(_FLOAT, casting="same_kind", copy=False)
        values = values[:, None] if values.ndim == 1 and width == 1 else values
        if values.ndim != 2 or not 1 <= values.shape[1] <= width:
            raise ValueError(
                f"{name} needs rows of up to {width} values, but has the shape {values.shape}"
            )
        if values.shape[1] < width:
            values = np.hstack([values, np.tile(_FILL[values.shape[1] : width], (len(values), 1))])
        planes.append(np.ascontiguousarray(values))
    if len({len(plane) for plane in planes}) > 1:
        raise ValueError(f"the arrays differ in length: {[len(plane) for plane in planes]}")
    return planes


def encode(
    arrays: Mapping[str, ArrayLike],
    layout: _Layout,
    *,
    out: _Data | None = None,
    d3dx: bool = False,
    threads: int | None = None,
) -> Any:
    """The reverse of `decode`: returns `out`, or a new array of bytes. Values saturate.

    Columns that an array lacks come from (0, 0, 0, 1).
    """
    plan, widths = _encoder(layout, d3dx)
    return plan(_planes(arrays, widths), out=out, threads=threads)


def repack(
    data: _Data,
    layout: _Layout,
    to: _Layout,
    *,
    out: _Data | None = None,
    d3dx: bool = False,
    stride: _Strides | None = None,
    count: int | None = None,
    threads: int | None = None,
) -> Any:
    """Converts vertices to another layout: returns `out`, or a new array of bytes. See `Repack`."""
    return _repacker(layout, to, d3dx=d3dx)(
        data, out=out, stride=stride, count=count, threads=threads
    )


def process(
    data: _Data,
    layout: _Layout,
    state: _State,
    to: _Layout,
    *,
    shader: _Shader | None = None,
    out: _Data | None = None,
    textures: Sequence[NDArray[np.float32]] = (),
    stride: _Strides | None = None,
    count: int | None = None,
    threads: int | None = None,
) -> Any:
    """ProcessVertices: returns `out`, or a new array of bytes. See `Processor`."""
    plan = Processor(layout, state, to, shader=shader)
    return plan(data, out=out, textures=textures, stride=stride, count=count, threads=threads)


def tessellate(
    data: _Data,
    layout: _Layout,
    segments: float | Sequence[float],
    *,
    indices: ArrayLike | None = None,
    displacement: NDArray[np.float32] | None = None,
    threads: int | None = None,
    **surface: Any,
) -> Tessellated:
    """Turns patches into triangles. `surface` has any further keywords of `Tessellator`.

    With no `indices`, the vertices are the control points in order.
    """
    if indices is None:
        first = data[0] if isinstance(data, list | tuple) else data
        indices = np.arange(memoryview(first).nbytes // max([1, *Layout(layout).strides[:1]]))
    plan = Tessellator(layout, indices, segments, **surface)
    return Tessellated(
        plan(data, displacement=displacement, threads=threads), plan.layout, plan.indices
    )
