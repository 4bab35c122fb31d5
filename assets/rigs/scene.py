"""Turns the skeleton and shells into Blender's objects."""

import bmesh
import bpy
from mathutils import Matrix, Vector

from shell import Shell, Weights
from skeleton import JOINTS

# The model is described Y-up; Blender is Z-up, and the exporters turn it back.
TO_BLENDER = Matrix(((1, 0, 0), (0, 0, -1), (0, 1, 0)))


def new_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(obj)
    return obj


def make_rig() -> bpy.types.Object:
    rig = new_object("mannequin", bpy.data.armatures.new("mannequin"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, head, tail) in JOINTS.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = TO_BLENDER @ head, TO_BLENDER @ tail
        bone.parent = rig.data.edit_bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def make_material(name: str, colour: tuple[float, float, float, float], roughness: float) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.use_backface_culling = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = material.diffuse_color = colour
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = 0
    return material


def surface(shell: Shell) -> bmesh.types.BMesh:
    """The shell as outward-facing triangles."""
    mesh = bpy.data.meshes.new("shell")
    mesh.from_pydata(shell.points, [], shell.faces)
    bm = bmesh.new()
    bm.from_mesh(mesh)
    bmesh.ops.recalc_face_normals(bm, faces=bm.faces)
    if shell.subdivide:
        bm.to_mesh(mesh)
        bm.clear()
        obj = new_object("shell", mesh)
        obj.modifiers.new("smooth", "SUBSURF").levels = 1
        bm.from_object(obj, bpy.context.evaluated_depsgraph_get())
        bpy.data.objects.remove(obj)
    bpy.data.meshes.remove(mesh)
    bmesh.ops.triangulate(bm, faces=bm.faces)
    if not all(edge.is_contiguous for edge in bm.edges):
        raise ValueError("a shell is not closed")
    bm.verts.index_update()
    return bm


def strongest_four(weights: Weights) -> Weights:
    kept = sorted(((w, name) for name, w in weights.items() if w > 0.005), reverse=True)[:4]
    total = sum(w for w, _ in kept)
    return {name: w / total for w, name in kept}


def make_mesh(name: str, shells: list[Shell], rig: bpy.types.Object) -> bpy.types.Object:
    """Joins shells into one mesh: skinned, or hung on a joint if it follows no other. Its materials must exist."""
    points: list[tuple[Shell, Vector]] = []
    triangles: list[tuple[Shell, list[int]]] = []
    for shell in shells:
        bm = surface(shell)
        triangles += [(shell, [len(points) + v.index for v in face.verts]) for face in bm.faces]
        points += [(shell, v.co.copy()) for v in bm.verts]
        bm.free()

    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([TO_BLENDER @ p for _, p in points], [], [corners for _, corners in triangles])
    materials = list(dict.fromkeys(shell.material for shell in shells))
    for material in materials:
        mesh.materials.append(bpy.data.materials[material])
    for polygon, (shell, _) in zip(mesh.polygons, triangles, strict=True):
        polygon.material_index = materials.index(shell.material)
        polygon.use_smooth = True

    colours = mesh.color_attributes.new("colour", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", [c for shell, point in points for c in (*shell.colour(point), 1)])
    mesh.color_attributes.render_color_index = 0
    if any(shell.uv for shell in shells):
        uvs = [shell.uv(point) if shell.uv else (0, 0) for shell, point in points]
        mesh.uv_layers.new().data.foreach_set("uv", [c for loop in mesh.loops for c in uvs[loop.vertex_index]])

    obj = new_object(name, mesh)
    obj.parent = rig
    weights = [strongest_four(shell.weights(point)) for shell, point in points]
    joints = {joint for each in weights for joint in each}
    if len(joints) == 1:
        obj.parent_type, obj.parent_bone = "BONE", joints.pop()
        bpy.context.view_layer.update()
        obj.matrix_world = Matrix()
        return obj
    groups = {joint: obj.vertex_groups.new(name=joint) for joint in JOINTS}
    for index, each in enumerate(weights):
        for joint, weight in each.items():
            groups[joint].add([index], weight, "REPLACE")
    obj.modifiers.new("skin", "ARMATURE").object = rig
    return obj
