"""Direct3D 9's vertex stage, on any machine and without Direct3D.

>>> import fvf
>>> fvf.decode(bytes([0, 0, 255, 255]), "color:d3dcolor")
{'color0': array([[1., 0., 0., 1.]], dtype=float32)}
"""

from ._fvf import VERSION, Layout, Processor, Repack, Shader, State, Tessellator
from .errors import (
    BufferSizeError,
    Error,
    FileError,
    InjectError,
    LayoutError,
    MisfitError,
    ProcessError,
    ShaderError,
    StateError,
    TessellationError,
)
from .files import guess, inject, load, save
from .records import Candidate, Clipped, Element, Finding, Injected, Tessellated
from .scene import Clip, Joint, Material, Mesh, Node, Part, Scene, Track
from .vertices import check, decode, encode, process, repack, tessellate

__version__ = VERSION
__all__ = [
    "BufferSizeError", "Candidate", "Clip", "Clipped", "Element", "Error", "FileError", "Finding",
    "InjectError", "Injected", "Joint", "Layout", "LayoutError", "Material", "Mesh", "MisfitError",
    "Node", "Part", "ProcessError", "Processor", "Repack", "Scene", "Shader", "ShaderError", "State",
    "StateError", "Tessellated", "TessellationError", "Tessellator", "Track", "check", "decode",
    "encode", "guess", "inject", "load", "process", "repack", "save", "tessellate",
]  # fmt: skip
