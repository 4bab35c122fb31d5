// The skinned renderer.
#include "tests.h"

static throng_result upload(throng_skinned skinned) {
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    const throng_result result = throng_skinned_upload(skinned, commands, pass);
    SDL_EndGPUCopyPass(pass);
    submit(commands);
    return result;
}

static throng_result draw(throng_skinned skinned, throng_pipeline pipeline) {
    const throng_view view = front_view();
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPURenderPass *pass = host_pass(commands, host.color, host.depth);
    const throng_result result = throng_skinned_draw(skinned, commands, pass, &view, pipeline);
    SDL_EndGPURenderPass(pass);
    submit(commands);
    return result;
}

static throng_skinned_info info_of(throng_skinned skinned) {
    throng_skinned_info info;
    OK(throng_skinned_get_info(skinned, &info));
    return info;
}

static void each_step_of_the_lifecycle_needs_the_one_before(void) {
    const throng_pipeline standard = {0};
    const throng_vertex vertices[3] = {{.color = {1, 1, 1, 1}}, {.position = {1}}, {.position = {0, 1}}};
    const throng_influence influences[3] = {{{1}, {1}}, {{1}, {1}}, {{1}, {1}}};
    const throng_mesh triangle = {
        .vertices = vertices, .influences = influences, .vertex_count = 3, .indices = (uint32_t[]){0, 1, 2}, .index_count = 3};
    const throng_instance instance = {.transform = IDENTITY};
    throng_mat4 palette[2] = {IDENTITY, IDENTITY};

    throng_skinned skinned;
    OK(throng_skinned_create(host.device, &TARGETS, &skinned));
    FAILS(throng_skinned_set_frame(skinned, palette, 2, &instance, 1), ORDER, "rig");
    FAILS(upload(skinned), ORDER, "rig");
    FAILS(throng_skinned_set_meshes(skinned, &triangle, 1, 1), ARGUMENT, "joint");
    FAILS(throng_skinned_set_meshes(skinned, &(throng_mesh){.vertex_count = 3}, 1, 2), ARGUMENT, "null");
    EXPECT(!info_of(skinned).has_rig);
    OK(throng_skinned_set_meshes(skinned, &triangle, 1, 2));
    FAILS(throng_skinned_set_rig(skinned, mannequin), ORDER, "rig");
    OK(throng_skinned_set_frame(skinned, palette, 2, &instance, 1));
    FAILS(throng_skinned_set_frame(skinned, palette, 1, &instance, 1), ARGUMENT, "1");
    FAILS(draw(skinned, standard), ORDER, "upload");
    OK(upload(skinned));
    OK(draw(skinned, standard));
    const int covered = covered_pixels();
    EXPECT(covered > 5000 && info_of(skinned).joint_count == 2 && info_of(skinned).instance_count == 1);

    palette[1].m[0] = 2;
    OK(throng_skinned_set_frame(skinned, palette, 2, &instance, 1));
    OK(upload(skinned));
    OK(draw(skinned, standard));
    NEAR(covered_pixels(), 2 * covered, covered / 50);

    OK(throng_skinned_set_frame(skinned, palette, 2, &instance, 1));
    OK(upload(skinned));
    EXPECT(info_of(skinned).stats.upload_bytes == 0);
    OK(throng_skinned_forget_upload(skinned));
    OK(upload(skinned));
    EXPECT(info_of(skinned).stats.upload_bytes > 0);
    OK(throng_skinned_destroy(skinned));
    FAILS(draw(skinned, standard), HANDLE, "destroyed");
}

static void a_loaded_rig_is_posed_from_a_frame(void) {
    throng_frame frame = frame_of((throng_character[]){walker(1, -1), {.rig = pedestrian}, walker(2, 1)}, 3);
    throng_skinned skinned;
    throng_pipeline pipeline;
    throng_look dark = {.sun_direction = {0, 1}};
    OK(throng_skinned_create(host.device, &TARGETS, &skinned));
    OK(throng_skinned_set_rig(skinned, mannequin));
    OK(throng_skinned_create_pipeline(skinned, &(throng_pipeline_desc){.targets = TARGETS}, &pipeline));
    OK(throng_skinned_set_look(skinned, &dark));
    OK(throng_skinned_pose_frame(skinned, mannequin, frame, (throng_frame){0}));
    OK(upload(skinned));
    OK(draw(skinned, pipeline));
    EXPECT(info_of(skinned).instance_count == 2 && covered_pixels() > 10000 && pixels_of(0, 0, 0) == covered_pixels());
    OK(throng_skinned_destroy_pipeline(skinned, pipeline));
    FAILS(draw(skinned, pipeline), HANDLE, "pipeline");
    OK(throng_skinned_destroy(skinned));
    OK(throng_frame_destroy(frame));
}

void test_skinned(void) {
    RUN(each_step_of_the_lifecycle_needs_the_one_before);
    RUN(a_loaded_rig_is_posed_from_a_frame);
}
