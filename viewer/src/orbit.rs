//! A camera that circles a point.

use throng::View;
use throng::glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use throng::glam::{EulerRot, Mat4, Quat, Vec2, Vec3, vec2};

const RADIANS_PER_POINT: f32 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    /// From the target to the eye, in metres.
    pub distance: f32,
    /// Radians about +Y. At zero it looks along −Z.
    pub yaw: f32,
    /// Radians by which it looks down.
    pub pitch: f32,
    /// Radians by which it leans to the left.
    pub roll: f32,
    /// From the bottom of the picture to the top, in radians.
    pub field_of_view: f32,
}

impl Orbit {
    /// How far in front of the eye it starts to see.
    pub const NEAR: f32 = 0.05;

    pub fn new(target: Vec3, distance: f32, pitch: f32) -> Self {
        Self { target, distance, yaw: 0.0, pitch, roll: 0.0, field_of_view: 40.0_f32.to_radians() }
    }

    /// Takes a drag of so many points across and down.
    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + drag.y * RADIANS_PER_POINT).clamp(0.0, 1.5);
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// With reversed depth and no far plane.
    pub fn view(&self, size: [u32; 2]) -> View {
        let lens = perspective_infinite_reverse(self.field_of_view, aspect(size), Self::NEAR);
        View::new(look_at_mat4(self.eye(), self.target, self.rotation() * Vec3::Y), lens, size)
    }

    /// How far the picture's edges are from its middle, a metre in front of the eye.
    pub fn spread(&self, size: [u32; 2]) -> Vec2 {
        vec2(aspect(size), 1.0) * (self.field_of_view / 2.0).tan()
    }

    /// From a place on the screen, between −1 and 1, to the direction that it shows.
    pub fn screen_to_ray(&self, size: [u32; 2]) -> Mat4 {
        Mat4::from_quat(self.rotation())
            * Mat4::from_translation(Vec3::NEG_Z)
            * Mat4::from_scale(self.spread(size).extend(1.0))
    }

    /// From its own space, in which it looks along −Z, to the world.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, self.roll)
    }
}

fn aspect([width, height]: [u32; 2]) -> f32 {
    width as f32 / height as f32
}
