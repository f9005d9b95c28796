"""Scenes as NumPy arrays. Objects name each other by their place in the scene's lists.

Matrices are Direct3D's: a row vector multiplies from the left, and the last row translates.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fvf import Layout
from .records import _indices
from .vertices import _planes

Floats = NDArray[np.float32]
_CORNERS = {"points": 1, "lines": 2, "triangles": 3}
_KEY_SHAPES = {"scale": (3,), "translation": (3,), "rotation": (4,), "matrix": (4, 4)}


def _identity() -> Floats:
    return np.eye(4, dtype=np.float32)


@dataclass
class Part:
    """One draw: "points", "lines" or "triangles", with a row of indices for each."""

    indices: NDArray[np.uint32]
    primitive: str = "triangles"
    material: int | None = None


@dataclass
class Joint:
    """One bone of a skin: the node that it follows, and the vertices that it moves."""

    node: int
    inverse_bind: Floats
    vertices: NDArray[np.uint32]
    weights: Floats


@dataclass
class Mesh:
    """Vertices as `decode` gives them, and their parts.

    `layout` has the types that they are saved in. Any that it lacks are saved as floats.
    """

    attributes: dict[str, Floats]
    parts: list[Part]
    layout: Layout | None = None
    name: str = ""
    joints: list[Joint] = field(default_factory=list)


@dataclass
class Node:
    """A frame. Its parent comes before it."""

    name: str = ""
    parent: int | None = None
    matrix: Floats = field(default_factory=_identity)
    meshes: list[int] = field(default_factory=list)


@dataclass
class Material:
    """A Direct3D material. `textures` gives a file name for "diffuse", "normal" and so on."""

    name: str = ""
    diffuse: list[float] = field(default_factory=lambda: [1.0] * 4)
    specular: list[float] = field(default_factory=lambda: [0.0] * 3)
    power: float = 0.0
    emissive: list[float] = field(default_factory=lambda: [0.0] * 3)
    textures: dict[str, str] = field(default_factory=dict)


@dataclass
class Track:
    """Keys of a node's "scale", "rotation" (x, y, z, w), "translation" or "matrix", in seconds."""

    node: int
    kind: str
    times: Floats
    values: Floats


@dataclass
class Clip:
    """One animation."""

    name: str
    tracks: list[Track]


@dataclass
class Scene:
    """Meshes, and what places, colours and moves them. `images` has texture files by name."""

    meshes: list[Mesh] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    right_handed: bool = False
    notes: list[str] = field(default_factory=list)
    ticks_per_second: float | None = None
    numbered: bool = False
    """Whether the vertices are a file's own, in its order. glTF then numbers them for `inject`."""


def _floats(values: Any, *shape: int) -> Floats:
    return np.asarray(values, np.float32).reshape(shape)


def _flat(values: Any) -> Any:
    return np.ravel(values).tolist()


def _mesh_from_native(mesh: dict[str, Any]) -> Mesh:
    layout = Layout(mesh["layout"])
    ends = np.cumsum([0, *layout.attributes.values()])
    rows = np.frombuffer(mesh["floats"], np.float32).reshape(-1, max(ends[-1], 1))
    attributes = {
        name: rows[:, ends[n] : ends[n + 1]].copy() for n, name in enumerate(layout.attributes)
    }
    parts = [
        Part(
            np.frombuffer(p["indices"], np.uint32).reshape(-1, _CORNERS[p["primitive"]]).copy(),
            p["primitive"],
            p["material"],
        )
        for p in mesh["parts"]
    ]
    joints = [
        Joint(
            j["node"],
            _floats(j["inverse_bind"], 4, 4),
            _indices(j["vertices"]),
            _floats(j["weights"], -1),
        )
        for j in mesh["joints"]
    ]
    return Mesh(attributes, parts, layout, mesh["name"], joints)


def _from_native(scene: dict[str, Any]) -> Scene:
    def track(node: int, kind: str, times: Any, values: Any) -> Track:
        return Track(node, kind, _floats(times, -1), _floats(values, -1, *_KEY_SHAPES[kind]))

    return Scene(
        [_mesh_from_native(mesh) for mesh in scene["meshes"]],
        [Node(**{**node, "matrix": _floats(node["matrix"], 4, 4)}) for node in scene["nodes"]],
        [Material(**material) for material in scene["materials"]],
        [Clip(clip["name"], [track(**t) for t in clip["tracks"]]) for clip in scene["clips"]],
        scene["images"],
        scene["right_handed"],
        scene["notes"],
        scene["ticks_per_second"],
        scene["numbered"],
    )


def _types(layout: Layout) -> dict[tuple[str, int], str]:
    """The stored type of each attribute, by its name and width."""
    stored = (element.type for element in layout.elements if element.type != "UNUSED")
    return dict(zip(layout.attributes.items(), stored, strict=True))


def _mesh_to_native(mesh: Mesh) -> dict[str, Any]:
    layout = mesh.layout
    if layout is None or layout.attributes.keys() != mesh.attributes.keys():
        widths = {name: (*np.shape(values), 1)[1] for name, values in mesh.attributes.items()}
        old = _types(layout) if layout else {}
        types = {key[0]: old.get(key, f"float{key[1]}") for key in widths.items()}
        layout = Layout(", ".join(f"{name}:{kind}" for name, kind in types.items()))
        arrays = dict(zip(layout.attributes, mesh.attributes.values(), strict=True))
    else:
        arrays = mesh.attributes
    return {
        "name": mesh.name,
        "layout": str(layout),
        "floats": np.hstack(_planes(arrays, layout.attributes)).tobytes(),
        "parts": [
            {**vars(part), "indices": _indices(part.indices).tobytes()} for part in mesh.parts
        ],
        "joints": [
            {
                "node": j.node,
                **{key: _flat(getattr(j, key)) for key in ("inverse_bind", "vertices", "weights")},
            }
            for j in mesh.joints
        ],
    }


def _to_native(scene: Scene) -> dict[str, Any]:
    def track(t: Track) -> dict[str, Any]:
        return {**vars(t), "times": _flat(t.times), "values": _flat(t.values)}

    return {
        **vars(scene),
        "meshes": [_mesh_to_native(mesh) for mesh in scene.meshes],
        "nodes": [{**vars(node), "matrix": _flat(node.matrix)} for node in scene.nodes],
        "materials": [asdict(material) for material in scene.materials],
        "clips": [{"name": c.name, "tracks": [track(t) for t in c.tracks]} for c in scene.clips],
    }
