//! `SkinnedRenderer`'s contract, call by call.

use throng::glam::{Mat4, Vec3, Vec4};
use throng::sdl3::gpu::TextureFormat;
use throng::*;

use crate::studio::*;

struct Host {
    renderer: SkinnedRenderer,
    target: Offscreen,
    gpu: Headless,
}

const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn vertices() -> Vec<ModelVertex> {
    let vertex = |p: &Vec3| ModelVertex {
        position: p.to_array(),
        normal: [0.0, 0.0, 1.0],
        uv: [0.0; 2],
        color: [1.0; 4],
    };
    square("").positions.iter().map(vertex).collect()
}

fn following(joint: u32) -> [BoneInfluence; 4] {
    // Unsorted, unnormalised, and with a stray index that has no weight.
    [BoneInfluence { joints: [255, joint, joint, 0], weights: [0.0, 0.49, 0.49, 0.0] }; 4]
}

impl Host {
    fn new() -> Self {
        let gpu = Headless::with_validation().unwrap();
        let mut renderer = SkinnedRenderer::new(gpu.device(), hdr()).unwrap();
        *renderer.look_mut() = even_light();
        Self { renderer, target: Offscreen::new(gpu.device(), [SIDE; 2], hdr()).unwrap(), gpu }
    }

    /// A square that follows the second of two joints.
    fn with_square() -> Self {
        let mut host = Self::new();
        host.renderer.set_rig(&[RawMesh::new(&vertices(), &following(1), &INDICES)], 2).unwrap();
        host
    }

    fn stage_at(&mut self, x: f32) {
        let palette = [Mat4::IDENTITY, Mat4::from_translation(Vec3::X * x)];
        self.renderer.set_frame(&palette, &[SkinnedInstance::new(Mat4::IDENTITY, 0)]).unwrap();
    }

    fn upload(&mut self) -> Result<sdl3::gpu::CommandBuffer, RenderError> {
        let commands = self.gpu.begin()?;
        let pass = self.gpu.device().begin_copy_pass(&commands).unwrap();
        let uploaded = self.renderer.upload_frame(&commands, &pass);
        self.gpu.device().end_copy_pass(pass);
        uploaded.map(|()| commands)
    }

    fn draw(&mut self, commands: sdl3::gpu::CommandBuffer) -> Result<Shot, RenderError> {
        let drawn =
            self.target.pass(&commands, |pass| self.renderer.draw(pass, &commands, &front()));
        self.gpu.submit(commands)?;
        drawn.map(|()| Shot::of(&self.target))
    }

    fn shoot(&mut self) -> Shot {
        let commands = self.upload().unwrap();
        self.draw(commands).unwrap()
    }
}

#[test]
fn buffers_appear_only_as_they_are_needed() {
    assert_eq!((size_of::<ModelVertex>(), size_of::<BoneInfluence>()), (48, 32));
    let mut host = Host::new();
    let state = |r: &SkinnedRenderer| {
        (r.rig_installed(), r.joint_count(), r.pending_instance_count(), r.stats().buffers)
    };
    assert_eq!((state(&host.renderer), host.renderer.stats().gpu_bytes), ((false, 0, 0, 0), 0));

    let (vertices, influences) = (vertices(), following(1));
    let mesh = RawMesh::new(&vertices, &influences, &INDICES);
    host.renderer.set_rig(&[mesh.clone(), mesh], 2).unwrap();
    assert_eq!(state(&host.renderer), (true, 2, 0, 2));
    host.stage_at(0.0);
    assert_eq!(state(&host.renderer), (true, 2, 1, 2));
    host.shoot();
    assert_eq!((state(&host.renderer), host.renderer.stats().draw_calls), ((true, 2, 1, 4), 2));

    for _ in 0..2 {
        host.renderer.shutdown();
        assert_eq!(state(&host.renderer), (false, 0, 0, 0));
    }
    assert!(matches!(host.renderer.set_frame(&[], &[]), Err(RenderError::ShutDown)));
}

#[test]
fn a_second_rig_is_refused_and_the_first_keeps_working() {
    let mut host = Host::with_square();
    assert!(matches!(host.renderer.set_rig_from(&mannequin()), Err(RenderError::RigAlreadySet)));
    host.stage_at(1.0);
    let shot = host.shoot();
    assert_eq!((shot.covered(), shot.at(1.0, 0.0).w), (256, 1.0));
}

#[test]
fn a_bad_rig_leaks_nothing_and_can_be_retried() {
    let (mut host, vertices) = (Host::new(), vertices());
    let mut refusal = |influences: &[BoneInfluence], indices: &[u32], joints| {
        let error = host
            .renderer
            .set_rig(&[RawMesh::new(&vertices, influences, indices)], joints)
            .unwrap_err();
        assert_eq!((host.renderer.rig_installed(), host.renderer.stats().gpu_bytes), (false, 0));
        error.to_string()
    };
    assert_eq!(
        refusal(&following(2), &INDICES, 2),
        "mesh \"0\": vertex 0 follows joint 2, but there are 2"
    );
    assert_eq!(
        refusal(&following(1), &[0, 1, 4], 2),
        "mesh \"0\": a triangle uses vertex 4, but there are 4"
    );
    assert_eq!(refusal(&[], &INDICES, 2), "mesh \"0\": it has 0 influences for 4 vertices");
    assert!(refusal(&following(0), &INDICES, usize::MAX).contains("over the limit"));
    host.renderer.set_rig(&[RawMesh::new(&vertices, &following(1), &INDICES)], 2).unwrap();
}

#[test]
fn a_bad_frame_is_refused_and_the_one_before_stays() {
    let mut host = Host::with_square();
    host.stage_at(1.0);
    let instances = [0, 1].map(|base| SkinnedInstance::new(Mat4::IDENTITY, base));
    let mut refusal = |matrices| {
        host.renderer
            .set_frame(&vec![Mat4::IDENTITY; matrices], &instances)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal(3), "the palette has 3 matrices, but 2 instances of 2 joints need 4");
    assert_eq!(refusal(4), "instance 1 has palette_base 1, where 2 is expected");
    let mut rigs = Rigs::new();
    let other = rigs.add(plain_card());
    assert!(matches!(
        host.renderer.pose_frame(&rigs, other, &Frame::new()),
        Err(RenderError::OtherRig)
    ));
    assert_eq!(host.shoot().at(1.0, 0.0).w, 1.0);
}

#[test]
fn calls_out_of_order_say_what_is_missing() {
    let mut host = Host::new();
    assert_eq!(
        host.renderer.set_frame(&[], &[]).unwrap_err().to_string(),
        "call `set_rig` before `set_frame`"
    );
    assert!(matches!(
        host.draw(host.gpu.begin().unwrap()),
        Err(RenderError::OutOfOrder { first: "set_rig", .. })
    ));

    let mut host = Host::with_square();
    host.stage_at(0.0);
    assert!(matches!(
        host.draw(host.gpu.begin().unwrap()),
        Err(RenderError::OutOfOrder { first: "upload_frame", .. })
    ));
    assert_eq!(host.shoot().covered(), 256);
}

#[test]
fn unusable_targets_and_null_pointers_are_errors() {
    let gpu = Headless::with_validation().unwrap();
    let swapped = Targets::new(TextureFormat::D32Float, TextureFormat::R8g8b8a8Unorm);
    assert!(matches!(SkinnedRenderer::new(gpu.device(), swapped), Err(RenderError::Targets(_))));
    // SAFETY: a null device is allowed.
    let null = unsafe { SkinnedRenderer::from_raw(std::ptr::null_mut(), hdr()) };
    assert!(matches!(null, Err(RenderError::NullPointer("device"))));
}

#[test]
fn an_empty_frame_draws_nothing() {
    let mut host = Host::with_square();
    assert_eq!(host.shoot().covered(), 0);
    host.stage_at(0.0);
    host.shoot();
    host.renderer.set_frame(&[], &[]).unwrap();
    assert_eq!((host.shoot().covered(), host.renderer.stats().draw_calls), (0, 0));
}

#[test]
fn an_unchanged_frame_uploads_nothing_unless_its_upload_was_cancelled() {
    const ONE_INSTANCE: u64 = 2 * 48 + 64;
    let mut host = Host::with_square();
    for (x, bytes) in [(1.0, ONE_INSTANCE), (1.0, 0), (-1.0, ONE_INSTANCE)] {
        host.stage_at(x);
        assert_eq!((host.shoot().at(x, 0.0).w, host.renderer.stats().upload_bytes), (1.0, bytes));
    }
    host.stage_at(0.0);
    host.upload().unwrap().cancel();
    host.renderer.forget_upload();
    assert_eq!(
        (host.shoot().at(0.0, 0.0).w, host.renderer.stats().upload_bytes),
        (1.0, ONE_INSTANCE)
    );
}

#[test]
fn any_change_to_a_frame_of_many_tasks_is_uploaded() {
    type Staged = (Vec<Mat4>, Vec<SkinnedInstance>);
    let mut host = Host::with_square();
    let mut frame: Staged = (
        (0..2 * 40_000).map(|i| Mat4::from_translation(Vec3::X * (i as f32 + 50.0))).collect(),
        (0..40_000).map(|i| SkinnedInstance::new(Mat4::IDENTITY, 2 * i)).collect(),
    );
    let changes: [fn(&mut Staged); 5] = [
        |_| (),
        |(palette, _)| palette[79_999].y_axis.y = 1.0_f32.next_up(),
        |(palette, _)| (0..32_768).for_each(|i| palette.swap(i, i + 32_768)),
        |(_, instances)| instances[5000].tint.x = 0.5,
        |(palette, instances)| _ = (palette.pop(), palette.pop(), instances.pop()),
    ];
    for change in changes {
        change(&mut frame);
        let uploaded = [(); 2].map(|()| {
            host.renderer.set_frame(&frame.0, &frame.1).unwrap();
            host.upload().unwrap().submit().unwrap();
            host.renderer.stats().upload_bytes
        });
        assert_eq!(uploaded, [frame.1.len() as u64 * (2 * 48 + 64), 0]);
    }
}

#[test]
fn the_hosts_palettes_are_split_past_the_largest_storage_buffer_too() {
    let (mut host, joints) = (Host::new(), 4096);
    host.renderer.set_rig(&[RawMesh::new(&vertices(), &following(1), &INDICES)], joints).unwrap();
    let mut palette = vec![Mat4::from_translation(Vec3::X * 50.0); 700 * joints];
    palette[1] = Mat4::from_translation(Vec3::Y);
    palette[699 * joints + 1] = Mat4::from_translation(Vec3::NEG_Y);
    let instance = |i| SkinnedInstance::new(Mat4::IDENTITY, i * joints as u32);
    host.renderer.set_frame(&palette, &Vec::from_iter((0..700).map(instance))).unwrap();
    let shot = host.shoot();
    assert_eq!((shot.covered(), shot.at(0.0, 1.0).w, shot.at(0.0, -1.0).w), (512, 1.0, 1.0));
}

#[test]
fn it_grows_from_one_instance_to_twenty_thousand_in_few_steps() {
    let mut host = Host::with_square();
    let (mut count, mut frames, mut sizes) = (1, 0, Vec::new());
    while count > 0 {
        // Only the last instance is in view, and it is green.
        let mut palette = vec![Mat4::from_translation(Vec3::X * 50.0); 2 * count];
        palette[2 * count - 1] = Mat4::IDENTITY;
        let mut instances =
            Vec::from_iter((0..count as u32).map(|i| SkinnedInstance::new(Mat4::IDENTITY, 2 * i)));
        instances[count - 1].tint = Vec4::new(0.0, 1.0, 0.0, 1.0);
        host.renderer.set_frame(&palette, &instances).unwrap();
        host.shoot().expect(0.0, 0.0, Vec3::Y + SHEEN);
        assert_eq!(host.renderer.stats().draw_calls, 1);
        sizes.push(host.renderer.stats().gpu_bytes);
        frames += 1;
        count = if count == 20_000 { 0 } else { (count + count / 8 + 1).min(20_000) };
    }
    sizes.dedup();
    assert!(frames > 60 && sizes.len() < 30, "{} sizes in {frames} frames", sizes.len());
}

#[test]
fn palettes_past_the_largest_storage_buffer_are_split() {
    let mut studio = Studio::new();
    let one = studio.add(card(|builder, _, _| {
        (1..4096).for_each(|_| _ = builder.add_joint("", None, Transform::IDENTITY));
    }));
    // 700 palettes of 4,096 joints are 131 MiB.
    let place = |i| {
        one.with_position(
            Vec3::Y
                * [1.0, -1.0, 50.0][if i == 0 {
                    0
                } else if i == 699 {
                    1
                } else {
                    2
                }],
        )
    };
    let frame = (0..700).map(|i| place(i).with_layers(slid(i as f32 / 699.0))).collect();
    let shot = studio.shoot(Poses::Cpu, &frame, front());
    assert_eq!((shot.covered(), shot.at(-0.3, 1.0).w, shot.at(1.3, -1.0).w), (512, 1.0, 1.0));
}
