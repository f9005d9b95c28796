"""Runs in Blender: pulls the top of a glTF model upwards, and saves it over the same file."""

import sys

import bpy
import numpy

# The importer of Blender 3.4 uses an alias that NumPy 1.24 removed.
numpy.bool = numpy.bool_

path = sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
for mesh in bpy.data.meshes:
    for vertex in mesh.vertices:
        if vertex.co.z > 0.3:
            vertex.co.z += 1.5 * (vertex.co.z - 0.3) ** 2
bpy.ops.export_scene.gltf(filepath=path, export_attributes=True)
