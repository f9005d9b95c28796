"""Runs in Blender: imports a file, raises the vertices beyond some x, and exports it again."""

import sys

import bpy
import numpy

# The importer of Blender 3.4 uses an alias that NumPy 1.24 removed.
numpy.bool = numpy.bool_

source, destination, limit = sys.argv[-3:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
for mesh in bpy.data.meshes:
    for vertex in mesh.vertices:
        if vertex.co.x > float(limit):
            vertex.co.z += 0.25
bpy.ops.export_scene.gltf(filepath=destination, export_attributes=True, export_animations=False)
