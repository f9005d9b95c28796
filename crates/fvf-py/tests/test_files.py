"""Scenes, guessing, injecting, the command and the stubs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import fvf
import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
KNOT = ROOT / "samples/knot.dat"


def triangle(**fields):
    positions = np.float32([[0, 0, 1], [0, 1, 1], [1, 0, 1]])
    return fvf.Mesh(
        {"position0": positions}, [fvf.Part(np.array([[0, 1, 2]]), material=0)], **fields
    )


@pytest.mark.parametrize("name", ["a b.glb", "сцена.x"])
def test_a_scene_survives_saving(tmp_path, name):
    joint = fvf.Joint(0, np.eye(4), np.arange(3), np.ones(3))
    track = fvf.Track(0, "translation", np.float32([0, 2]), np.float32([[0, 0, 0], [1, 2, 3]]))
    material = fvf.Material("red", diffuse=[1, 0, 0, 1])
    scene = fvf.Scene(
        [triangle(joints=[joint])], [fvf.Node("bone")], [material], [fvf.Clip("go", [track])]
    )
    fvf.save(scene, tmp_path / name)

    again = fvf.load(tmp_path / name)
    mesh = again.meshes[0]
    assert mesh.attributes["position0"].tolist() == triangle().attributes["position0"].tolist()
    assert (mesh.parts[0].indices.tolist(), again.materials) == ([[0, 1, 2]], [material])
    assert again.nodes[mesh.joints[0].node].name == "bone"
    moved = next(track for track in again.clips[0].tracks if track.kind == "translation")
    assert (moved.times.tolist(), moved.values[1].tolist()) == ([0, 2], [1, 2, 3])


def test_a_value_that_does_not_fit_is_not_saved(tmp_path):
    scene = fvf.Scene([triangle(layout=fvf.Layout("position:short4n"))], materials=[fvf.Material()])
    scene.meshes[0].attributes["position0"][2, 0] = 7
    with pytest.raises(fvf.MisfitError) as caught:
        fvf.save(scene, tmp_path / "out.bin")
    assert (caught.value.vertex, caught.value.value, os.listdir(tmp_path)) == (2, 7, [])


def test_guess_load_edit_and_inject(tmp_path):
    raw = fvf.guess(KNOT)[0].raw
    assert (raw["offset"], raw["stride"], raw["count"]) == (16, 20, 2465)
    assert fvf.guess(bytes(1000)) == []

    scene = fvf.load(KNOT, **raw)
    scene.meshes[0].attributes["position0"][100, 1] += 0.25
    fvf.save(scene, tmp_path / "edited.glb")
    assert b'"_FVF_ID"' in (tmp_path / "edited.glb").read_bytes()
    report = fvf.inject(tmp_path / "edited.glb", KNOT, tmp_path / "knot.dat", **raw)
    assert {name: count for name, count in report.changed.items() if count} == {"position0": 1}
    old, new = (np.fromfile(path, np.uint8) for path in (KNOT, tmp_path / "knot.dat"))
    assert set((np.flatnonzero(old != new) - 16) // 20) == {100}


def test_the_package_provides_the_command():
    command = Path(sys.executable).with_name("fvf")
    assert "0x00000112" in subprocess.check_output([command, "explain", "274"], text=True)
    assert (
        subprocess.run(
            [command, "explain", "nonsense"], check=False, capture_output=True
        ).returncode
        == 1
    )


def test_the_stubs_match_the_module(tmp_path):
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "fvf._fvf"], check=True, cwd=tmp_path)


@pytest.mark.outside
def test_the_blender_example(tmp_path):
    (tmp_path / "fvf").symlink_to(Path(fvf.__file__).parent)
    script = ROOT / "crates/fvf-py/examples/blender_import.py"
    path = f"import sys; sys.path.append({str(tmp_path)!r})"
    blender = [
        "blender",
        "--background",
        "--python-exit-code",
        "1",
        "--python-expr",
        path,
        "--python",
        script,
    ]
    assert "imported 4608 faces" in subprocess.check_output(blender, cwd=ROOT, text=True)


def test_the_manual_s_examples_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", "".join(blocks)], check=True)
    assert (tmp_path / "tall.glb").read_bytes().startswith(b"glTF")


def test_a_new_attribute_leaves_the_others_their_types(tmp_path):
    mesh = triangle(layout=fvf.Layout("position:float3, normal:ubyte4n"))
    mesh.attributes["normal0"] = np.tile(np.float32([0, 0.6, 1, 1]), (3, 1))
    mesh.attributes["fog0"] = np.zeros(3, "f4")
    fvf.save(fvf.Scene([mesh], materials=[fvf.Material()]), tmp_path / "a.bin")
    assert (tmp_path / "a.bin").read_bytes()[12:20] == bytes([0, 153, 255, 255, 0, 0, 0, 0])
