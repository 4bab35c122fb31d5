"""Writes mannequin.glb and mannequin.fbx next to this file: `blender -b -t 1 -P make_mannequin.py`."""

import sys
from datetime import datetime
from functools import partial
from pathlib import Path
from unittest.mock import patch
from zlib import crc32

import bpy
from io_scene_fbx import export_fbx_bin
from mathutils import Quaternion, Vector

# Blender leaves the script's folder off the module path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from body import shells
from clips import CLIPS, FPS
from scene import TO_BLENDER, make_material, make_mesh, make_rig

FOLDER = Path(__file__).resolve().parent
FBX_TIME = datetime.fromisoformat("2000-01-01T00:00+00:00")
# Name to (linear base colour, roughness).
MATERIALS = {"suit": ((0.9, 0.9, 0.9, 1.0), 0.8), "skin": ((0.78, 0.5, 0.35, 1.0), 0.6)}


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
    for name, (colour, roughness) in MATERIALS.items():
        make_material(name, colour, roughness)
    make_mesh("body", shells(), rig)
    make_clips(rig)
    export_glb()
    export_fbx()


if __name__ == "__main__":
    main()
