// The crowd renderer.
#include "tests.h"

static throng_crowd crowd;
static throng_pipeline lit;
static throng_frame frame;

static throng_pipeline make_pipeline(throng_pipeline_desc desc) {
    throng_pipeline pipeline;
    desc.targets = TARGETS;
    OK(throng_crowd_create_pipeline(crowd, &desc, &pipeline));
    return pipeline;
}

static throng_stats draw(const throng_character *characters, size_t count, throng_view view, throng_pipeline pipeline) {
    OK(throng_frame_fill(frame, &(throng_frame_desc){.characters = characters, .count = count}));
    SDL_GPUCommandBuffer *commands = begin();
    OK(throng_crowd_prepare(crowd, commands, &(throng_prepare_desc){.views = &view, .view_count = 1, .frame = frame}));
    SDL_GPURenderPass *pass = host_pass(commands, host.color, host.depth);
    OK(throng_crowd_draw(crowd, commands, pass, 0, pipeline));
    SDL_EndGPURenderPass(pass);
    submit(commands);
    throng_stats stats;
    OK(throng_crowd_wait_for_stats(crowd));
    OK(throng_crowd_stats(crowd, &stats));
    return stats;
}

static void misuse_is_refused(void) {
    throng_crowd other;
    throng_pipeline pipeline;
    throng_view views[THRONG_MAX_VIEWS + 1] = {front_view()};
    FAILS(throng_crowd_create(NULL, NULL, &other), ARGUMENT, "null");
    FAILS(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.phase = 9}, &pipeline), ARGUMENT, "phase");
    FAILS(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.targets.samples = 3}, &pipeline), ARGUMENT, "3");
    FAILS(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.targets.depth = 9999}, &pipeline), ARGUMENT, "9999");
    FAILS(throng_crowd_install(crowd, (throng_rig){0}), HANDLE, "rig");
    FAILS(throng_crowd_set_look(crowd, NULL), ARGUMENT, "null");
    FAILS(throng_crowd_set_look(crowd, &(throng_look){.fog_end = NAN}), ARGUMENT, "NaN");
    OK(throng_crowd_create(host.device, NULL, &other));
    OK(throng_crowd_create_pipeline(other, &(throng_pipeline_desc){0}, &pipeline));

    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPURenderPass *pass = host_pass(commands, host.color, host.depth);
    FAILS(throng_crowd_draw(crowd, commands, pass, 0, lit), ORDER, "prepare");
    SDL_EndGPURenderPass(pass);
    throng_prepare_desc desc = {.views = views, .view_count = 2};
    FAILS(throng_crowd_prepare(crowd, commands, &desc), ARGUMENT, "view");
    desc.view_count = THRONG_MAX_VIEWS + 1;
    FAILS(throng_crowd_prepare(crowd, commands, &desc), LIMIT, "16");
    desc.view_count = 1;
    views[0].previous_view.m[3] = NAN;
    FAILS(throng_crowd_prepare(crowd, commands, &desc), ARGUMENT, "NaN");
    views[0] = front_view();
    FAILS(throng_crowd_prepare(crowd, NULL, &desc), ARGUMENT, "null");
    OK(throng_crowd_prepare(crowd, commands, &desc));
    pass = host_pass(commands, host.color, host.depth);
    FAILS(throng_crowd_draw(crowd, commands, pass, 1, lit), ARGUMENT, "view");
    FAILS(throng_crowd_draw(crowd, commands, NULL, 0, lit), ARGUMENT, "null");
    FAILS(throng_crowd_draw(crowd, commands, pass, 0, pipeline), HANDLE, "of this renderer");
    SDL_EndGPURenderPass(pass);
    submit(commands);
    OK(throng_crowd_destroy(other));
}

static void statistics_count_the_drawn_the_culled_and_the_invalid(void) {
    throng_character three[3] = {walker(1, 0), walker(2, 99), walker(3, 1)};
    three[2].layers[0].clip = 99;
    OK(throng_crowd_install(crowd, mannequin));
    OK(throng_crowd_set_options(crowd, &(throng_crowd_desc){.level_error = -1}));
    throng_stats stats = draw(three, 3, front_view(), lit);
    EXPECT(stats.drawn == 1 && stats.culled == 1 && stats.invalid_characters == 1 && stats.triangles == 3168);
    EXPECT(covered_pixels() > 5000);
    OK(throng_crowd_set_options(crowd, &(throng_crowd_desc){.no_cull = true}));
    EXPECT(draw(three, 3, front_view(), lit).drawn == 2);
    OK(throng_crowd_set_options(crowd, NULL));
}

static void a_ghost_is_drawn_only_in_the_blended_phase(void) {
    throng_character ghost = walker(1, 0);
    ghost.flags = THRONG_CHARACTER_GHOST;
    draw(&ghost, 1, front_view(), lit);
    EXPECT(covered_pixels() == 0);
    throng_pipeline blended = make_pipeline((throng_pipeline_desc){.phase = THRONG_PHASE_BLENDED});
    draw(&ghost, 1, front_view(), blended);
    EXPECT(covered_pixels() > 5000);
    OK(throng_crowd_destroy_pipeline(crowd, blended));
    FAILS(throng_crowd_destroy_pipeline(crowd, blended), HANDLE, "destroyed");
}

static void fog_and_a_host_shader_colour_every_pixel(void) {
    throng_character red = walker(1, 0);
    red.tint[0] = red.tint[3] = 1;
    throng_look look = throng_default_look();
    look.fog = THRONG_FOG_LINEAR;
    look.fog_end = 1;
    SDL_memcpy(look.fog_color, (float[]){0, 1, 0}, sizeof look.fog_color);
    OK(throng_crowd_set_look(crowd, &look));
    draw(&red, 1, front_view(), lit);
    const int covered = covered_pixels();
    EXPECT(covered > 5000 && pixels_of(0, 255, 0) == covered);

    throng_shader_desc shader = {.name = "flat"};
    void *spirv = SDL_LoadFile("tests/host/shaders/compiled/flat.frag.spv", &shader.spirv_size);
    shader.spirv = spirv;
    throng_pipeline flat = make_pipeline((throng_pipeline_desc){.shader = &shader}), none;
    shader.spirv_size = 7;
    FAILS(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.shader = &shader}, &none), ARGUMENT, "flat");
    SDL_free(spirv);
    draw(&red, 1, front_view(), flat);
    EXPECT(pixels_of(255, 0, 0) == covered);
}

static void occluders_hide_whoever_is_behind_them(void) {
    throng_view view = front_view();
    view.occluders = host_texture(&host, HOST_DEPTH, HOST_WIDTH, HOST_HEIGHT);
    // A wall across the whole view, 10 m from the eye.
    const float depth = (view.projection.m[14] - 10 * view.projection.m[10]) / 10;
    SDL_GPUDepthStencilTargetInfo wall = {.texture = view.occluders, .clear_depth = depth, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPUCommandBuffer *commands = begin();
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, NULL, 0, &wall));
    submit(commands);

    throng_character two[2] = {walker(1, 0), walker(2, 2)};
    two[1].position[2] = -10;
    throng_stats stats = draw(two, 2, view, lit);
    EXPECT(stats.drawn == 1 && stats.occluded == 1);
    SDL_ReleaseGPUTexture(host.device, view.occluders);
}

// Records many draws into a depth texture of its own, and gives how many failed.
static int draw_depth(void *pipeline) {
    SDL_GPUTexture *depth = host_texture(&host, HOST_DEPTH, 64, 64);
    SDL_GPUCommandBuffer *commands = begin();
    SDL_GPURenderPass *pass = host_pass(commands, NULL, depth);
    int failed = 0;
    for (int i = 0; i < 50; i++) failed += throng_crowd_draw(crowd, commands, pass, 0, *(throng_pipeline *)pipeline) != THRONG_OK;
    SDL_EndGPURenderPass(pass);
    failed += !SDL_SubmitGPUCommandBuffer(commands);
    SDL_ReleaseGPUTexture(host.device, depth);
    return failed;
}

static void threads_record_passes_at_once(void) {
    const throng_character one = walker(1, 0);
    throng_pipeline cast;
    OK(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.phase = THRONG_PHASE_DEPTH}, &cast));
    const throng_stats before = draw(&one, 1, front_view(), lit);
    SDL_Thread *threads[3];
    for (int i = 0; i < 3; i++) threads[i] = SDL_CreateThread(draw_depth, "pass", &cast);
    for (int i = 0; i < 3; i++) {
        int failed = -1;
        SDL_WaitThread(threads[i], &failed);
        EXPECT(failed == 0);
    }
    throng_stats after;
    OK(throng_crowd_stats(crowd, &after));
    EXPECT(after.draw_calls >= before.draw_calls + 150);
}

void test_crowd(void) {
    CHECK(throng_crowd_create(host.device, NULL, &crowd));
    lit = make_pipeline((throng_pipeline_desc){0});
    frame = frame_of(NULL, 0);
    RUN(misuse_is_refused);
    RUN(statistics_count_the_drawn_the_culled_and_the_invalid);
    RUN(a_ghost_is_drawn_only_in_the_blended_phase);
    RUN(fog_and_a_host_shader_colour_every_pixel);
    RUN(occluders_hide_whoever_is_behind_them);
    RUN(threads_record_passes_at_once);
    OK(throng_frame_destroy(frame));
    OK(throng_crowd_destroy(crowd));
}
