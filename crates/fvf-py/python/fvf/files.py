"""Whole files.

`raw` stands for the keys of a recipe, which say where the vertices are in a file of no known
format: `layout`, `offset`, `stride`, `count`, `primitive`, `indices`, `index_offset`, `index_count`,
`index_type` and `base_vertex`. `recipe` is a file that holds them.
"""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _fvf
from .records import Candidate, Injected
from .scene import Scene, _from_native, _to_native

_Path = str | os.PathLike[str]


class _Opening(NamedTuple):
    path: _Path
    recipe: _Path | None
    raw: str | None
    right_handed: bool
    animations: Sequence[_Path] = ()
    ticks_per_second: float | None = None


def _toml(value: Any) -> str:
    if isinstance(value, numbers.Integral):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(_entries(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(str(value), ensure_ascii=False)


def _entries(table: Mapping[str, Any]) -> list[str]:
    return [f"{_toml(key)} = {_toml(value)}" for key, value in table.items() if value is not None]


def _opening(
    path: _Path, recipe: _Path | None, right_handed: bool, raw: Mapping[str, Any]
) -> _Opening:
    if raw and recipe is not None:
        raise TypeError(f"a recipe takes the place of {', '.join(raw)}")
    return _Opening(path, recipe, "\n".join(_entries(raw)) or None, right_handed)


def load(
    path: _Path,
    *,
    recipe: _Path | None = None,
    right_handed: bool = False,
    textures: Sequence[_Path] = (),
    animations: Sequence[_Path] = (),
    ticks_per_second: float | None = None,
    **raw: Any,
) -> Scene:
    """Reads a .x, .sdkmesh, .glb or .gltf file, a recipe, or raw buffers.

    Textures are looked for in the model's folder, and then in the folders `textures`. `animations`
    are .sdkmesh_anim files, and `ticks_per_second` is the rate of a .x file's keys.
    """
    if ticks_per_second is not None and not 0 < ticks_per_second < float("inf"):
        raise ValueError(f"ticks_per_second must be above 0, not {ticks_per_second}")
    opening = _opening(path, recipe, right_handed, raw)
    opening = opening._replace(animations=animations, ticks_per_second=ticks_per_second)
    return _from_native(_fvf.load(opening, list(textures)))


def save(
    scene: Scene, path: _Path, *, encoding: str | None = None, clamp: bool = False
) -> list[str]:
    """Writes the format that the extension names, and returns notes on what it left out.

    A value that a mesh's layout cannot hold raises `MisfitError`, unless `clamp`. `encoding` is for
    .x files: "txt", "bin", "tzip" or "bzip". After an error, any old file is as it was.
    """
    return _fvf.save(_to_native(scene), path, encoding, clamp)


def guess(data: Any, *, indices: Any = None, **hints: Any) -> list[Candidate]:
    """The meshes in a file or a buffer of no known format, best first.

    `indices` is a separate file or buffer of indices. Any other key of a recipe is a fixed hint.
    """

    def contents(source: Any) -> Any:
        return Path(source).read_bytes() if isinstance(source, str | os.PathLike) else source

    found = [
        Candidate(*fields) for fields in _fvf.guess(contents(data), contents(indices), **hints)
    ]
    if isinstance(indices, str | os.PathLike):
        for candidate in (candidate for candidate in found if "index_count" in candidate.raw):
            candidate.raw["indices"] = indices
    return found


def inject(
    edited: _Path,
    into: _Path,
    out: _Path,
    *,
    recipe: _Path | None = None,
    right_handed: bool = False,
    normals: str | None = None,
    clamp: bool = False,
    **raw: Any,
) -> Injected:
    """Writes the glTF file `edited` back into a copy of `into`, at `out`, as `fvf inject` does."""
    return Injected(
        *_fvf.inject(edited, _opening(into, recipe, right_handed, raw), out, normals, clamp)
    )
