"""Run by Blender: models a small textured machine, and exports it into the folder that follows `--`.

Places are given in Fyrox's axes, and the machine is worked from its -Z side.
"""

import math
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector

# The glTF exporter of Debian 12's Blender uses a name that its NumPy has dropped.
numpy.bool = bool

FOLDER = Path(sys.argv[sys.argv.index("--") + 1]).resolve()
ALONG = {"x": (0, math.pi / 2, 0), "y": (0, 0, 0), "z": (math.pi / 2, 0, 0)}


def at(x, y, z):
    return Vector((x, -z, y))


def paint(name, colour=(1, 1, 1), picture=None):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*colour, 1)
    shader.inputs["Roughness"].default_value = 0.6
    if picture:
        texture = material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = picture
        material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return material


def picture(name, colour_at):
    image = bpy.data.images.new(name, 64, 64)
    image.pixels = [share for y in range(64) for x in range(64) for share in (*colour_at(x, y), 1)]
    image.filepath_raw, image.file_format = str(FOLDER / f"textures/{name}.png"), "PNG"
    image.save()
    return image


def placed(rotation=(0, 0, 0), scale=(1, 1, 1)):
    piece = bpy.context.object
    piece.rotation_euler, piece.scale = rotation, scale
    bpy.ops.object.transform_apply(location=False)
    return piece


def box(middle, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at(*middle))
    return placed(scale=(size[0], size[2], size[1]))


def rod(middle, axis, radius, length, sides=16):
    bpy.ops.mesh.primitive_cylinder_add(vertices=sides, radius=radius, depth=length, location=at(*middle))
    return placed(ALONG[axis])


def ring(middle, radius):
    bpy.ops.mesh.primitive_torus_add(
        major_radius=radius, minor_radius=0.015, major_segments=24, minor_segments=6, location=at(*middle)
    )
    return placed(ALONG["z"])


def part(name, material, origin, *pieces, parent=None):
    bpy.ops.object.select_all(action="DESELECT")
    for piece in pieces:
        piece.select_set(True)
    bpy.context.view_layer.objects.active = pieces[0]
    if len(pieces) > 1:
        bpy.ops.object.join()
    whole = bpy.context.object
    bpy.context.scene.cursor.location = at(*origin)
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    whole.name = whole.data.name = name
    whole.data.materials.append(material)
    if parent:
        adopt(parent, whole)
    return whole


def adopt(parent, child):
    bpy.context.view_layer.update()
    place = child.matrix_world.copy()
    child.parent = parent
    child.matrix_world = place


def build():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (FOLDER / "textures").mkdir(parents=True, exist_ok=True)
    plates = picture("plates", lambda x, y: (0.2, 0.42, 0.5) if x % 8 and y % 16 else (0.1, 0.2, 0.25))
    stripes = picture("warning stripes", lambda x, y: (0.95, 0.8, 0.1) if (x + y) % 8 < 4 else (0.1, 0.1, 0.1))
    casing, hazard = paint("Casing", picture=plates), paint("Hazard", picture=stripes)
    orange, steel = paint("Orange", (0.9, 0.2, 0.02)), paint("Steel", (0.45, 0.47, 0.5))
    rubber = paint("Rubber", (0.02, 0.02, 0.02))

    housing = part(
        "Housing", casing, (0, 0, 0), box((0, 0.8, 0), (1.6, 1.6, 0.6)), rod((0, 1.3, -0.35), "z", 0.03, 0.1)
    )
    hub = (0, 1.3, -0.42)
    spokes = (rod(hub, axis, 0.01, 0.32, 6) for axis in "xy")
    part("Wheel", orange, hub, ring(hub, 0.16), *spokes, parent=housing)
    part("Hatch", steel, (0.72, 1.2, -0.31), box((0.52, 1.2, -0.31), (0.4, 0.5, 0.02)), parent=housing)
    head, shank = rod((-0.4, 1.3, -0.32), "z", 0.035, 0.04, 6), rod((-0.4, 1.3, -0.26), "z", 0.015, 0.08, 8)
    part("Bolt", orange, (-0.4, 1.3, -0.3), head, shank, parent=housing)
    part("Start", orange, (-0.62, 1.3, -0.3), rod((-0.62, 1.3, -0.315), "z", 0.03, 0.03), parent=housing)
    part("Drawer", steel, (-0.5, 0.85, -0.2), box((-0.5, 0.85, -0.19), (0.34, 0.2, 0.3)), parent=housing)
    part("Guard", hazard, (0, 0.35, -0.45), box((0, 0.35, -0.45), (1.2, 0.5, 0.03)), parent=housing)

    # It faces +X, and has an open tray.
    floor = box((-2, 0.26, 0), (1, 0.06, 0.6))
    sides = [box((-2, 0.4, z), (1, 0.22, 0.03)) for z in (-0.285, 0.285)]
    trolley = part("Trolley", casing, (-2, 0, 0), floor, *sides, box((-2.485, 0.55, 0), (0.03, 0.52, 0.54)))
    for end, x in (("front", -1.65), ("rear", -2.35)):
        for side, z in (("left", -0.34), ("right", 0.34)):
            hub = (x, 0.12, z)
            part(f"Wheel {end} {side}", rubber, hub, rod(hub, "z", 0.12, 0.06), parent=trolley)


def revise():
    """A later export: the wheel has moved and turned, all is in a new group, and parts have come and gone."""
    parts = bpy.data.objects
    parts["Wheel"].location += at(0, -0.3, 0)
    parts["Wheel"].rotation_euler.z = math.radians(30)
    parts["Hatch"].name = "Lid"
    parts.remove(parts["Start"])
    part(
        "Beacon", bpy.data.materials["Orange"], (0, 1.7, 0), box((0, 1.7, 0), (0.2, 0.2, 0.2)), parent=parts["Housing"]
    )
    bpy.ops.object.empty_add()
    bpy.context.object.name = "Assembly"
    adopt(bpy.context.object, parts["Housing"])


def export(name, **settings):
    operator = bpy.ops.export_scene.fbx if name.endswith(".fbx") else bpy.ops.export_scene.gltf
    operator(filepath=str(FOLDER / name), **settings)


build()
export("machine.glb")
export("machine.gltf", export_format="GLTF_SEPARATE", export_texture_dir="textures")
export("machine.fbx", path_mode="RELATIVE")
export("machine_z_up.fbx", axis_up="Z", axis_forward="Y", path_mode="COPY", embed_textures=True)
revise()
export("machine_revised.glb")
export("machine_revised.fbx", path_mode="RELATIVE")
