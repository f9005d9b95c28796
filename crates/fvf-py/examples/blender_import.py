"""Run in Blender, with fvf installed in its Python: imports a raw buffer as a mesh."""

import bpy
import fvf

PATH = "samples/knot.dat"

found = fvf.load(PATH, **fvf.guess(PATH)[0].raw).meshes[0]
mesh = bpy.data.meshes.new("imported")
# Swapping y and z turns Direct3D's space into Blender's, and swapping two corners its winding.
mesh.from_pydata(
    found.attributes["position0"][:, [0, 2, 1]].tolist(),
    [],
    found.parts[0].indices[:, [0, 2, 1]].tolist(),
)
bpy.context.collection.objects.link(bpy.data.objects.new("imported", mesh))
print(f"imported {len(mesh.polygons)} faces")
