//! All that the page needs to draw one frame. See `page/renderer.js`.

use serde_json::{Value, json};
use throng::browser::{Blob, DrawLists};
use throng::glam::{Mat4, Vec3, Vec4, vec4};
use throng_viewer::{Orbit, ShownFrame, outdoors};

pub fn describe(
    lists: &mut DrawLists,
    (shown, camera): (&ShownFrame, &Orbit),
    size: [u32; 2],
    blob: &mut Blob,
) -> Value {
    let texels = outdoors::SHADOW_TEXELS;
    let sun = outdoors::sun_view(camera, size, texels);
    let draws =
        lists.fill(&shown.rigs, &shown.frame, [camera.view(size), sun], outdoors::LEVEL_ERROR);
    let [to_camera, to_sun] = draws.to_clip;
    let flat = |matrix: Mat4| matrix.to_cols_array();
    let padded = |vector: Vec3| vector.extend(0.0).to_array();
    // Somebody beside a long lens must not cost those far off their depth.
    let nearest = (camera.distance / 500.0).clamp(Orbit::NEAR, 0.5);
    let near = (0.9 * draws.nearest).clamp(nearest, 1e6);

    let mut picture = json!({
        "poses": blob.add(draws.poses),
        "instances": blob.add(draws.instances),
        "appearances": blob.add(draws.appearances),
        "lists": blob.add(draws.lists),
        "phases": draws.phases.each_ref().map(|phase| blob.add(phase)),
        "toCamera": flat(with_near_plane(to_camera, near)),
        "toSun": flat(TO_SHADOW_MAP * to_sun),
        "shadowTexels": texels,
        "shadowBias": outdoors::SHADOW_BIAS,
        // By their names in the native renderer's shaders.
        "uniforms": {
            "scene.eye": (camera.eye() - draws.origin).extend(1.0).to_array(),
            "scene.to_sun": padded(outdoors::TO_SUN.normalize()),
            "scene.sun_color": padded(outdoors::SUN_COLOR),
            "scene.sky_color": padded(outdoors::SKY_COLOR),
            "scene.ground_color": padded(outdoors::GROUND_COLOR),
            "scene.highlight_color": padded(outdoors::HIGHLIGHT_COLOR),
            "scene.ghost_opacity": outdoors::GHOST_OPACITY,
            "scene.encode_srgb": 1,
            "scene.cascades": 1,
            "scene.to_cascade[0]": flat(to_sun),
            "scene.cascade_offsets": [outdoors::shadow_normal_offset(camera), 0.0, 0.0, 0.0],
            "backdrop.to_shadow": flat(sun.view_projection()),
            "backdrop.to_ray": flat(camera.screen_to_ray(size)),
            "backdrop.eye": camera.eye().extend(1.0).to_array(),
            "backdrop.sunlight": padded(outdoors::sunlight_on_ground()),
            "backdrop.skylight": padded(outdoors::SKY_COLOR),
        },
    });
    picture["rigs"] = lists.rigs().map(|(number, _)| number).collect();
    picture
}

/// OpenGL's depth runs from −1 and its rows from the bottom. After this, the shadow map holds what
/// the native one does, and the same shaders read it.
const TO_SHADOW_MAP: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::NEG_Y, vec4(0.0, 0.0, 2.0, 0.0), vec4(0.0, 0.0, -1.0, 1.0));

/// WebGL's depth is not a float, so reversing it gains nothing. Precision comes of putting the near
/// plane just before the nearest character.
fn with_near_plane(to_clip: Mat4, near: f32) -> Mat4 {
    let mut rows = to_clip.transpose();
    rows.z_axis = near * Vec4::W;
    rows.transpose()
}
