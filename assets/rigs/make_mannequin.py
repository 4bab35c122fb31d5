"""Writes mannequin.glb and mannequin.fbx next to this file: `blender -b -t 1 -P make_mannequin.py`."""

import sys
from datetime import datetime
from functools import partial
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

import bmesh
import bpy
from io_scene_fbx import export_fbx_bin
from mathutils import Matrix, Quaternion, Vector

# Blender leaves the script's folder off the module path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from body import shells
from clips import CLIPS, FPS
from shell import Shell, Weights
from skeleton import JOINTS

FOLDER = Path(__file__).resolve().parent
FBX_TIME = datetime.fromisoformat("2000-01-01T00:00+00:00")
# The model is described Y-up; Blender is Z-up, and the exporters turn it back.
TO_BLENDER = Matrix(((1, 0, 0), (0, 0, -1), (0, 1, 0)))
# Name to (linear base colour, roughness).
MATERIALS = {"suit": ((0.9, 0.9, 0.9, 1.0), 0.8), "skin": ((0.78, 0.5, 0.35, 1.0), 0.6)}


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


def make_material(name: str) -> bpy.types.Material:
    colour, roughness = MATERIALS[name]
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


def make_body(rig: bpy.types.Object) -> None:
    points: list[tuple[Shell, Vector]] = []
    triangles: list[tuple[Shell, list[int]]] = []
    for shell in shells():
        bm = surface(shell)
        triangles += [(shell, [len(points) + v.index for v in face.verts]) for face in bm.faces]
        points += [(shell, v.co.copy()) for v in bm.verts]
        bm.free()

    mesh = bpy.data.meshes.new("body")
    mesh.from_pydata([TO_BLENDER @ p for _, p in points], [], [corners for _, corners in triangles])
    for name in MATERIALS:
        mesh.materials.append(make_material(name))
    for polygon, (shell, _) in zip(mesh.polygons, triangles, strict=True):
        polygon.material_index = list(MATERIALS).index(shell.material)
        polygon.use_smooth = True

    colours = mesh.color_attributes.new("colour", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", [c for shell, point in points for c in (*shell.colour(point), 1)])
    mesh.color_attributes.render_color_index = 0

    body = new_object("body", mesh)
    groups = {name: body.vertex_groups.new(name=name) for name in JOINTS}
    for index, (shell, point) in enumerate(points):
        for name, weight in strongest_four(shell.weights(point)).items():
            groups[name].add([index], weight, "REPLACE")
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig


def add_keys(action: bpy.types.Action, joint: str, channel: str, values: list[Vector] | list[Quaternion]) -> None:
    for axis in range(len(values[0])):
        curve = action.fcurves.new(f'pose.bones["{joint}"].{channel}', index=axis, action_group=joint)
        for frame, value in enumerate(values):
            curve.keyframe_points.insert(frame, value[axis], options={"FAST"}).interpolation = "LINEAR"
        curve.update()


def make_clips(rig: bpy.types.Object) -> None:
    rig.animation_data_create()
    for order, (name, (frames, pose_at)) in enumerate(CLIPS.items()):
        poses = [pose_at(frame % frames / frames) for frame in range(frames + 1)]
        # The glTF exporter sorts by action name.
        action = bpy.data.actions.new(f"{order}_{name}")
        action.id_root = "OBJECT"
        for bone in rig.data.bones:
            rest = (TO_BLENDER.transposed() @ bone.matrix_local.to_3x3()).to_quaternion()
            turns = [rest.inverted() @ pose.local[bone.name] @ rest for pose in poses]
            # One hemisphere throughout, so that interpolating and blending take the short way round.
            add_keys(action, bone.name, "rotation_quaternion", [-q if q.w < 0 else q for q in turns])
            if bone.name == "hips":
                add_keys(action, bone.name, "location", [rest.inverted() @ pose.offset for pose in poses])
        # Both exporters take clip names from the NLA.
        track = rig.animation_data.nla_tracks.new()
        track.name = name
        track.strips.new(name, 0, action).name = name


def export_glb() -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(FOLDER / "mannequin.glb"),
        export_format="GLB",
        export_texcoords=False,
        # Sampling would add constant translation and scale tracks for every joint.
        export_force_sampling=False,
    )


# Left alone, the exporter stamps the time and draws its ids from Python's randomised string hash.
@patch("io_scene_fbx.fbx_utils.hash", lambda key: crc32(repr(key).encode()), create=True)
@patch.object(export_fbx_bin, "fbx_header_elements", partial(export_fbx_bin.fbx_header_elements, time=FBX_TIME))
def export_fbx() -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(FOLDER / "mannequin.fbx"),
        add_leaf_bones=False,
        apply_scale_options="FBX_SCALE_ALL",
        bake_anim_use_all_actions=False,
        bake_anim_simplify_factor=0,
    )


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    rig = make_rig()
    make_body(rig)
    make_clips(rig)
    export_glb()
    export_fbx()


if __name__ == "__main__":
    main()
