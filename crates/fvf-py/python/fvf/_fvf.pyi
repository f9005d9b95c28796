import os
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .records import Element

__all__ = [
    "VERSION", "Layout", "Processor", "Repack", "Shader", "State", "Tessellator", "check", "guess",
    "inject", "load", "run_command", "save",
]  # fmt: skip

# Any contiguous buffer, or a list with one for each stream.
_Data: TypeAlias = Any
_Layout: TypeAlias = str | int | Layout
_Path: TypeAlias = str | os.PathLike[str]
_Shader: TypeAlias = Shader | bytes | str | os.PathLike[str] | NDArray[Any]
_State: TypeAlias = State | Mapping[str, Any] | str | None
_Strides: TypeAlias = int | Sequence[int]

VERSION: str

@final
class Layout:
    def __new__(cls, source: _Layout) -> Self: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs__(self) -> tuple[str]: ...
    @property
    def elements(self) -> list[Element]: ...
    @property
    def attributes(self) -> dict[str, int]: ...
    @property
    def fvf(self) -> int | None: ...
    @property
    def strides(self) -> list[int]: ...
    @property
    def dtype(self) -> np.dtype[np.void]: ...
    def stream_dtype(self, stream: int, stride: int | None = None) -> np.dtype[np.void]: ...
    def code(self, language: str) -> str: ...

@final
class Repack:
    def __new__(cls, layout: _Layout, to: _Layout, *, d3dx: bool = False) -> Self: ...
    @staticmethod
    def decoder(layout: _Layout) -> Repack: ...
    @staticmethod
    def encoder(layout: _Layout, *, d3dx: bool = False) -> Repack: ...
    def __call__(
        self,
        data: _Data,
        *,
        out: _Data | None = None,
        stride: _Strides | None = None,
        count: int | None = None,
        threads: int | None = None,
    ) -> Any: ...

@final
class Shader:
    def __new__(cls, source: _Shader) -> Self: ...
    @property
    def version(self) -> str: ...
    @property
    def inputs(self) -> list[str]: ...
    @property
    def outputs(self) -> Layout: ...
    @property
    def constants(self) -> list[str]: ...

@final
class State:
    def __new__(cls, source: _State, shader: _Shader | None = None) -> Self: ...

@final
class Processor:
    def __new__(
        cls, layout: _Layout, state: _State, to: _Layout, *, shader: _Shader | None = None
    ) -> Self: ...
    def __call__(
        self,
        data: _Data,
        *,
        state: _State = None,
        out: _Data | None = None,
        textures: Sequence[NDArray[np.float32]] = ...,
        stride: _Strides | None = None,
        count: int | None = None,
        threads: int | None = None,
    ) -> Any: ...

@final
class Tessellator:
    def __new__(
        cls,
        layout: _Layout,
        indices: ArrayLike,
        segments: float | Sequence[float],
        *,
        patch: str = "npatch",
        basis: str = "bezier",
        degree: int = 3,
        quadratic_normals: bool = False,
        net: tuple[int, int] | None = None,
        continuous: bool = False,
        to: _Layout | None = None,
    ) -> Self: ...
    @property
    def layout(self) -> Layout: ...
    @property
    def count(self) -> int: ...
    @property
    def indices(self) -> NDArray[np.uint32]: ...
    def __call__(
        self,
        data: _Data,
        *,
        out: _Data | None = None,
        displacement: NDArray[np.float32] | None = None,
        stride: _Strides | None = None,
        threads: int | None = None,
    ) -> Any: ...

def check(
    text: str, strict: bool, driver: str, fixed_function: bool, shader: Shader | None
) -> list[tuple[str, str, int | None, str, str]]: ...
def guess(
    data: _Data,
    indices: _Data | None,
    *,
    layout: _Layout | None = None,
    offset: int | None = None,
    stride: int | None = None,
    count: int | None = None,
    primitive: str | None = None,
    index_offset: int | None = None,
    index_count: int | None = None,
    index_type: str | None = None,
    base_vertex: int = 0,
) -> list[tuple[Layout, dict[str, Any], list[str]]]: ...
def inject(
    edited: _Path, into: Any, out: _Path, normals: str | None, clamp: bool
) -> tuple[dict[str, int], list[str]]: ...
def load(opening: Any, textures: list[_Path]) -> dict[str, Any]: ...
def run_command(arguments: list[str]) -> int: ...
def save(scene: dict[str, Any], path: _Path, encoding: str | None, clamp: bool) -> list[str]: ...
