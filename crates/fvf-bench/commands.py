"""Times whole runs of the `fvf` command on files that it generates, and prints a table.

    python3 crates/fvf-bench/commands.py target/release/fvf [VERTICES] [WORD ...]

Each row is the least of several runs, with its files in the page cache. Its limit is `cp` of half
the bytes that the command reads and writes. Words keep only the rows whose names contain one.
"""

import math
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

RUNS = 5
ROWS = [
    ("start-up", "--version"),
    ("explain", "explain 0x112"),
    ("check", "check 0x112 --strict"),
    ("raw to .glb", "convert mesh.toml -o out.glb"),
    ("raw to .obj", "convert mesh.toml -o out.obj"),
    ("raw to .ply", "convert mesh.toml -o out.ply"),
    ("repack", "repack mesh.toml --to position:float3,normal:dec3n,texcoord:float16_2 -o out.bin"),
    ("process", "process mesh.toml --to xyzrhw|diffuse|tex1 -o out.bin"),
    ("tessellate, 2 segments", "tessellate mesh.toml --segments 2 -o out.glb"),
    ("dump", "dump mesh.toml"),
    ("dump --csv", "dump mesh.toml --csv"),
    ("info", "info mesh.toml"),
    ("view", "view mesh.toml -o out.png"),
    ("guess", "guess mesh.dat"),
    ("inject", "inject mesh.glb --into mesh.toml -o out.dat"),
    (".glb to raw", "convert mesh.glb --to xyz|normal|tex1 -o out.bin"),
    ("text .x to .glb", "convert txt.x -o out.glb"),
    ("binary .x to .glb", "convert bin.x -o out.glb"),
    ("tzip .x to .glb", "convert tzip.x -o out.glb"),
    ("bzip .x to .glb", "convert bzip.x -o out.glb"),
    ("raw to text .x", "convert mesh.toml -o out.x"),
    ("raw to binary .x", "convert mesh.toml --encoding bin -o out.x"),
    ("raw to bzip .x", "convert mesh.toml --encoding bzip -o out.x"),
    ("500 small .x to .glb", "convert small -o out"),
    (".x with a 2048² DXT1 to .glb", "convert textured/model.x -o out.glb"),
]
TEXTURED = """xof 0303txt 0032
Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
  MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "skin.dds"; } } } }
"""


class Run(NamedTuple):
    seconds: float
    peak_bytes: int


def write_mesh(name: str, vertices: int) -> None:
    """A rippled sheet with normals and texture coordinates, and its recipe."""
    side = max(2, math.isqrt(vertices))
    v, u = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    phase = 40 * u * v
    normal = np.array([-0.8 * v * np.cos(phase), u * 0 + 1, -0.8 * u * np.cos(phase)])
    normal /= np.linalg.norm(normal, axis=0)
    records = np.array([100 * u - 50, 2 * np.sin(phase), 100 * v - 50, *normal, u, v], "<f4").T
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    indices = (corners + [0, side, 1, 1, side, side + 1]).astype("<u4")
    Path(f"{name}.dat").write_bytes(records.tobytes() + indices.tobytes())
    Path(f"{name}.toml").write_text(
        f'file = "{name}.dat"\nlayout = "xyz|normal|tex1"\ncount = {side * side}\n'
        f'index_offset = {records.nbytes}\nindex_type = "u32"\n'
    )


def write_textured() -> None:
    header = struct.pack(
        "<4s7I44x2I4s20xI16x", b"DDS ", 124, 0x1007, 2048, 2048, 0, 0, 0, 32, 4, b"DXT1", 0x1000
    )
    shade = np.arange(512 * 512) // 64 % 0xF000
    choices = np.random.default_rng(1).integers(1 << 32, size=len(shade))
    blocks = np.array([shade + 0x841 | shade << 16, choices], "<u4").T
    os.mkdir("textured")
    Path("textured/skin.dds").write_bytes(header + blocks.tobytes())
    Path("textured/model.x").write_text(TEXTURED)


def write_inputs(fvf: str, vertices: int) -> None:
    write_mesh("mesh", vertices)
    write_mesh("little", 400)
    write_textured()
    jobs = [f"mesh.toml --encoding {kind} -o {kind}.x" for kind in ["txt", "bin", "tzip", "bzip"]]
    for job in [*jobs, "mesh.toml -o mesh.glb", "little.toml -o little.x"]:
        subprocess.run([fvf, "convert", *job.split()], check=True, capture_output=True)
    os.mkdir("small")
    for number in range(500):
        shutil.copy("little.x", f"small/{number}.x")


def outputs() -> list[Path]:
    return [path for path in [*Path().glob("out*"), *Path().glob("out/*")] if path.is_file()]


def run(command: list[str], measures_memory: bool = False) -> float:
    """The seconds of one run, or else its peak memory in bytes."""
    for path in outputs():
        path.unlink()
    prefix = ["time", "--format=%M"] if measures_memory else []
    with open("out.txt", "wb") as printed:
        start = time.perf_counter()
        done = subprocess.run(prefix + command, stdout=printed, stderr=subprocess.PIPE, check=True)
        seconds = time.perf_counter() - start
    return 1024 * int(done.stderr.split()[-1]) if measures_memory else seconds


def measure(command: list[str]) -> Run:
    return Run(min(run(command) for _ in range(RUNS)), int(run(command, measures_memory=True)))


def input_size(arguments: list[str]) -> int:
    paths = [
        Path(word.replace(".toml", ".dat")) for word in arguments if not word.startswith("out")
    ]
    paths += [
        path for folder in paths for path in [*folder.glob("*.x"), *folder.parent.glob("*.dds")]
    ]
    return sum(path.stat().st_size for path in paths if path.is_file())


def print_row(name: str, command: list[str], peer: list[str] | None) -> None:
    ours = measure(command)
    read, written = input_size(command[1:]), sum(path.stat().st_size for path in outputs())
    Path("half").write_bytes(b"x" * ((read + written) // 2))
    copy = measure(["cp", "--reflink=never", "half", "out.copy"])
    lead = f"{measure(peer).seconds / ours.seconds:.1f}" if peer else ""
    print(
        f"| {name:28} | {read / 1e6:5.1f} | {written / 1e6:6.1f} | {ours.seconds * 1e3:6.1f} "
        f"| {ours.seconds / copy.seconds:8.1f} | {ours.peak_bytes / 1e6:7.0f} | {lead:>12} |",
        flush=True,
    )


def main(fvf: str, vertices: str = "270000", *words: str) -> None:
    fvf = os.path.abspath(fvf)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(fvf, int(vertices))
        print(f"| {'work':28} | MB in | MB out |     ms | fvf / cp | peak MB | assimp / fvf |")
        print(f"|{'-' * 30}|------:|-------:|-------:|---------:|--------:|-------------:|")
        for name, line in ROWS:
            arguments = line.split()
            peer = (
                ["assimp", "export", arguments[1], "out.glb", "-fglb2"]
                if name.endswith(".x to .glb") and arguments[1].endswith(".x")
                else None
            )
            if not words or any(word in name for word in words):
                print_row(name, [fvf, *arguments], peer)


if __name__ == "__main__":
    main(*sys.argv[1:])
