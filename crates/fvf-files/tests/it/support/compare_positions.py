"""Runs in Blender: how far the vertices of imported files are from the expected points."""

import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector, kdtree

# The importer of Blender 3.4 uses an alias that NumPy 1.24 removed.
numpy.bool = numpy.bool_


def farthest(points: list[Vector], others: list[Vector]) -> float:
    """The greatest distance from one of the points to the nearest of the others."""
    tree = kdtree.KDTree(len(others))
    for index, other in enumerate(others):
        tree.insert(other, index)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


def error(time: float, points: list[list[float]]) -> float:
    """The worst mismatch at this time, as a share of the model's size."""
    scene = bpy.context.scene
    frame, subframe = divmod(time * scene.render.fps, 1)
    scene.frame_set(int(frame), subframe=subframe)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [o.evaluated_get(graph) for o in scene.objects if o.type == "MESH"]
    found = [o.matrix_world @ v.co for o in meshes for v in o.data.vertices]
    expected = [Vector(point) for point in points]
    size = float(numpy.linalg.norm(numpy.ptp(numpy.array(points), axis=0))) or 1.0
    return max(farthest(found, expected), farthest(expected, found)) / size


jobs, output = map(Path, sys.argv[-2:])
errors = []
for job in json.loads(jobs.read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=job["path"])
    errors.append([error(**pose) for pose in job["poses"]])
output.write_text(json.dumps(errors))
