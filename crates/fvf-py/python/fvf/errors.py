"""The exceptions. A field is None where it does not apply."""

import json


class Error(ValueError):
    """Any error of fvf's own."""


class LayoutError(Error):
    """A layout is wrong. `start` and `end` are the bytes of its text that are at fault."""

    start: int | None = None
    end: int | None = None


class BufferSizeError(Error):
    """A buffer is missing, or its `length` is not enough for `count` vertices."""

    stream: int | None = None
    count: int | None = None
    stride: int | None = None
    vertex_size: int | None = None
    length: int | None = None


class MisfitError(Error):
    """A type cannot hold a value that was bound for a file."""

    vertex: int | None = None
    attribute: str | None = None
    component: int | None = None
    value: float | None = None


class StateError(Error):
    """A STATE is wrong at `key`, such as "lights[1].range"."""

    key: str | None = None


class ShaderError(Error):
    """A shader is wrong at byte `offset` of its bytecode, or at `line` of its text."""

    offset: int | None = None
    line: int | None = None


class ProcessError(Error):
    """The layouts, the state and the shader do not go together, or the shader ran for too long."""


class TessellationError(Error):
    """Patches cannot be tessellated as asked."""


class FileError(Error):
    """The file at `path` cannot be read or written."""

    path: str | None = None


class InjectError(Error):
    """An edit cannot go back into its file."""

    vertex: int | None = None
    attribute: str | None = None


def _make(name: str, message: str, fields: str) -> Error:
    """The exception that the native module raises."""
    error: Error = globals()[name](message)
    vars(error).update(json.loads(fields))
    return error
