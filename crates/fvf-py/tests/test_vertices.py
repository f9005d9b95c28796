"""Layouts, buffers, processing and tessellation."""

import pickle
import threading
import time

import fvf
import numpy as np
import pytest

PACKED = "position:short2, color:d3dcolor, normal:dec3n"
DATA = bytes([1, 0, 254, 255, 0, 51, 255, 255]) + (511 | 513 << 20).to_bytes(4, "little")
FLOATS = {"position0": [[1, -2]], "color0": [[1, np.float32(0.2), 0, 1]], "normal0": [[1, 0, -1]]}


def lists(arrays):
    return {name: array.tolist() for name, array in arrays.items()}


def test_a_layout_is_a_value():
    layout = fvf.Layout(0x112)
    assert layout == fvf.Layout("xyz|normal|tex1") == fvf.Layout(str(layout)) != fvf.Layout(2)
    assert len({layout, pickle.loads(pickle.dumps(layout)), eval(repr(layout), vars(fvf))}) == 1
    assert (layout.fvf, layout.strides) == (0x112, [32])
    assert layout.elements[1] == (0, 12, "FLOAT3", "DEFAULT", "NORMAL", 0)
    assert "VK_FORMAT_R32G32_SFLOAT" in layout.code("vulkan")
    stored = np.frombuffer(DATA, fvf.Layout(PACKED).dtype)[0]
    assert (stored["position0"].tolist(), stored["color0"].tolist()) == ([1, -2], [0, 51, 255, 255])


def test_check_reports_rules():
    assert fvf.check(0x112) == []
    assert [f[:3] for f in fvf.check("position:float3@2")] == [("offset-aligned", "error", 0)]


def test_decode_encode_and_repack():
    assert lists(fvf.decode(DATA, PACKED)) == FLOATS
    assert bytes(fvf.encode(FLOATS, PACKED)) == DATA
    assert bytes(fvf.encode({"color0": [[9, -1, 0]]}, "color:ubyte4n")) == bytes([255, 0, 0, 255])
    assert bytes(fvf.repack(DATA, PACKED, "color:ubyte4n")) == bytes([255, 51, 0, 255])
    assert fvf.decode(b"", PACKED)["normal0"].shape == (0, 3)


def test_strides_and_streams():
    padded = DATA + b"..." + DATA
    assert fvf.decode(padded, PACKED, stride=15)["position0"].tolist() == [[1, -2]] * 2
    split = "position:short2, stream 1: color:d3dcolor"
    streams = fvf.repack(DATA, PACKED, split)
    assert [bytes(stream) for stream in streams] == [DATA[:4], DATA[4:8]]
    assert fvf.decode(streams, split)["color0"].tolist() == FLOATS["color0"]


def test_any_contiguous_buffer_is_bytes_and_out_is_filled_in_place():
    out = np.zeros((1, 2), np.float16)
    assert (
        fvf.repack(np.frombuffer(DATA, "f4").reshape(1, 3), PACKED, "position:float16_2", out=out)
        is out
    )
    assert out.tolist() == [[1, -2]]
    arrays = fvf.decode(bytes(12), PACKED)
    assert fvf.decode(memoryview(DATA), PACKED, out=arrays) is arrays and lists(arrays) == FLOATS


def test_unsound_buffers_raise_and_change_nothing():
    data = np.arange(12, dtype=np.float32)
    plan = fvf.Repack("xyz", "position:short2")
    for error, call in [
        (ValueError, lambda: plan(data[::2])),
        (ValueError, lambda: plan(data.reshape(3, 4).T)),
        (ValueError, lambda: plan(data, out=data[8:])),
        (ValueError, lambda: plan(data, out=bytes(16))),
        (TypeError, lambda: plan(data, out=np.empty(4, object))),
        (TypeError, lambda: plan("text")),
        (fvf.BufferSizeError, lambda: plan(data, out=bytearray(15))),
        (fvf.BufferSizeError, lambda: plan(data, count=2**60)),
        (TypeError, lambda: fvf.decode(data, "xyz", out={"position0": np.zeros((4, 3))})),
        (ValueError, lambda: fvf.decode(data, "xyz", out={"position0": np.zeros((3, 4), "f4")})),
        (ValueError, lambda: fvf.encode({"position0": np.zeros((2, 4))}, "xyz")),
        (ValueError, lambda: fvf.encode({"position0": np.zeros((2, 3))}, "xyz|normal")),
    ]:
        with pytest.raises(error):
            call()
    assert data.tolist() == list(range(12))


@pytest.mark.parametrize(
    ("call", "error", "fields"),
    [
        (lambda: fvf.Layout("xyz|nromal"), fvf.LayoutError, {"start": 4, "end": 10}),
        (lambda: fvf.decode(bytes(13), "xyz"), fvf.BufferSizeError, {"count": 2, "length": 13}),
        (lambda: fvf.State({"lights": [{"typ": 1}]}), fvf.StateError, {"key": "lights[0].typ"}),
        (lambda: fvf.Shader(b"\x00\x02\xfe\xffB\0\0\0"), fvf.ShaderError, {"offset": 4}),
        (lambda: fvf.Processor("normal:float3", {}, "xyzrhw"), fvf.ProcessError, {}),
        (lambda: fvf.Tessellator("xyz|normal", [0, 1], 2), fvf.TessellationError, {}),
        (lambda: fvf.load("missing.x"), fvf.FileError, {"path": "missing.x"}),
    ],
)
def test_exceptions_carry_their_fields(call, error, fields):
    with pytest.raises(error) as caught:
        call()
    assert fields.items() <= vars(pickle.loads(pickle.dumps(caught.value))).items()


def test_process_with_fixed_function():
    points = np.array([[0, 0, 0.5], [5, 0, 0.5]], np.float32)
    world = np.eye(4)
    world[3, 0] = 0.5
    screen = fvf.process(points, "xyz", {"world": {0: world}}, "xyzrhw").view("f4")
    assert screen[:4].tolist() == [480, 240, 0.5, 1]
    clipped = fvf.process(points, "xyz", {"CLIPPING": True}, "xyzrhw")
    assert (clipped.clip_flags.tolist(), np.frombuffer(clipped, "f4")[4]) == ([0, 2], 5)
    plan = fvf.Processor("xyz", {}, "xyz")
    assert plan(points, state=fvf.State({"world": world})).view("f4")[3] == 5.5


def test_process_with_a_shader():
    source = "vs_3_0\ndcl_position v0\ndcl_normal v1\ndcl_position o0\ndcl_2d s0\ntexldl r0, v0, s0\nadd o0, r0, c0"
    shader = fvf.Shader(source)
    assert (shader.version, shader.inputs) == ("vs_3_0", ["position0", "normal0"])
    state, ramp = {"constants": {"c0": [1, 2, 3, 4]}}, np.array([[10, 20]], np.float32)
    with pytest.warns(UserWarning, match="NORMAL0"):
        out = fvf.process(
            np.float32([0.75, 0, 0]), "xyz", state, shader.outputs, shader=shader, textures=[ramp]
        )
    assert out.view("f4").tolist() == [21, 3, 4, 5]


def test_tessellate():
    corners = np.hstack([np.eye(3), np.eye(3)]).astype(np.float32)
    vertices, layout, indices = fvf.tessellate(corners, "xyz|normal", 2)
    assert indices.shape == (4, 3)
    assert [0.625, 0.625, 0] in fvf.decode(vertices, layout)["position0"].tolist()
    grid = fvf.tessellate(
        np.float32([0, 2, 4, 6]), "fog:float1", [2, 1, 2, 1], patch="rect", degree=1
    )
    assert grid.vertices.view("f4").tolist() == [0, 1, 2, 4, 5, 6]


def test_other_threads_run_during_a_large_call():
    shader = "vs_2_0\ndcl_position v0\ndefi i0, 255, 0, 0, 0\nrep i0\nsincos r0.xy, r0.x, c0, c1\nendrep\nmov oPos, r0"
    plan = fvf.Processor("xyz", {}, "xyzw", shader=shader)
    # The call grows until it is long enough to see, however fast the build is.
    for power in range(12, 24):
        data = np.zeros((1 << power, 3), "f4")
        worker = threading.Thread(target=plan, args=[data], kwargs={"threads": 1})
        worker.start()
        turns = 0
        while worker.is_alive():
            turns += 1
            time.sleep(0.001)
        if turns > 50:
            return
    pytest.fail("no other thread ran")


def test_a_state_takes_numpy_s_booleans():
    data = np.array([(0, 0, 0, 0xFF336699)], "f4,f4,f4,u4")
    out = fvf.process(data, "xyz|diffuse", {"LIGHTING": np.False_}, "xyz|diffuse")
    assert out.view("u4")[3] == 0xFF336699
