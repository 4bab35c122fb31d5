//! The sun's view of the ground that a camera sees.

use throng::View;
use throng::glam::{Mat4, Quat, Vec3, Vec4, vec3, vec4};

use super::Orbit;

/// Shadows are kept for surfaces up to this many metres above the ground.
const HEADROOM: f32 = 2.5;
/// Depth tells heights apart up to at least this many metres.
const CEILING: f32 = 50.0;

/// One shadow map that is sharp at the camera's feet and still reaches far away.
///
/// Each point slides down its sunbeam to the ground, and keeps its height as its depth. The ground
/// is then put in perspective, as the camera has it, so that texels are about as large on screen
/// everywhere. Edges crawl as the camera moves, which does not show when every caster is moving.
pub fn sun_view(camera: &Orbit, screen: [u32; 2], to_sun: Vec3, texels: u32) -> View {
    let eye = camera.eye();
    let turn = Quat::from_rotation_y(camera.yaw);
    let slant = to_sun.with_y(0.0) / to_sun.y;
    let along = |axis: Vec3| axis.with_y(-axis.dot(slant)).extend(-axis.dot(eye));
    // X is to the camera's right, Y ahead of it, and Z up.
    let to_ground =
        Mat4::from_cols(along(turn * Vec3::X), along(turn * Vec3::NEG_Z), Vec4::Y, Vec4::W);

    let (height, half_angle) = (eye.y.max(0.0), camera.field_of_view / 2.0);
    let ahead = |drop: f32, pitch: f32| drop / pitch.clamp(0.001, 3.0).tan();
    let lowest = camera.pitch + half_angle;
    let margin = HEADROOM * slant.length() + 1.0;
    let near = ahead(height, lowest).min(ahead((height - HEADROOM).max(0.0), lowest)) - margin;
    let far = ahead(height.max(HEADROOM), camera.pitch - half_angle).max(near) + 2.0 * margin;

    // The camera's own depth, from far enough back to take in the margin.
    let spread = camera.spread(screen).x;
    let (sin, cos) = camera.pitch.max(0.0).sin_cos();
    let w = vec4(0.0, cos, 0.0, height * sin + margin * (1.0 + 1.0 / spread));
    let [w_near, w_far] = [near, far].map(|y| w.dot(vec3(0.0, y, 0.0).extend(1.0)));
    let slope = (w_near + w_far) / (far - near);
    let y = vec4(0.0, slope, 0.0, -w_near - slope * near);
    let z = (w - Vec4::Z * w_near / CEILING) / 2.0;
    let projection = Mat4::from_cols(Vec4::X / spread, y, z, w);
    View::new(to_ground.transpose(), projection.transpose(), [texels; 2]).with_depth_clamp(true)
}

#[test]
fn the_map_holds_what_the_camera_sees_and_a_sunbeam_stays_in_one_texel() {
    use throng::glam::vec2;

    let (mut rng, to_sun) = (fastrand::Rng::with_seed(1), vec3(-1.0, 1.2, 0.7));
    for _ in 0..2000 {
        let mut camera =
            Orbit::new(vec3(30.0, 1.0, -9.0), 2.0 + 300.0 * rng.f32(), 1.5 * rng.f32());
        camera.yaw = 7.0 * rng.f32();
        let screen = [rng.u32(200..2000), 700];
        let pixel = vec2(rng.f32() * screen[0] as f32, rng.f32() * 700.0);
        let ray = camera.view(screen).ray(pixel);
        let reach = (1.8 * rng.f32() - ray.origin().y) / ray.direction().y;
        if (0.0..1000.0).contains(&reach) {
            let to_map = sun_view(&camera, screen, to_sun, 1024).view_projection();
            let [lower, upper] =
                [0.0, 1.0].map(|up| to_map.project_point3(ray.at(reach) + to_sun * up));
            assert!(lower.abs().max_element() <= 1.0 && lower.z > 0.0, "{lower} for {camera:?}");
            assert!(lower.truncate().distance(upper.truncate()) < 1e-4 && upper.z < lower.z);
        }
    }
}
