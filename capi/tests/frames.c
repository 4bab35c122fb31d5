// Frames, extras, sockets and picking.
#include "tests.h"

static Point socket_at(throng_frame frame, size_t index, const char *joint) {
    throng_mat4 to_world;
    OK(throng_frame_socket(frame, index, find(mannequin, THRONG_JOINTS, joint), &to_world));
    return (Point){to_world.m[12], to_world.m[13], to_world.m[14]};
}

static void a_frame_gives_back_every_field(void) {
    const throng_character full = {
        .id = UINT64_MAX,
        .rig = mannequin,
        .position = {1, 2, 3},
        .rotation = {0, 1, 0, 0},
        .scale = {4, 5, 6},
        .tint = {0.5f, 0.25f, 1, 1},
        .hidden_from = 6,
        .flags = THRONG_CHARACTER_GHOST | THRONG_CHARACTER_TELEPORTED,
        .layer_count = 2,
        .layers = {{1, 0, THRONG_LAYER_BACKWARDS, 0.5f, 1}, {2, 3, THRONG_LAYER_MASKED | THRONG_LAYER_ADDITIVE, 0, 0.5f}},
    };
    throng_character back[2];
    throng_frame frame = frame_of((throng_character[]){full, {.rig = mannequin}}, 2);
    OK(throng_frame_get(frame, 0, 2, back, NULL));
    EXPECT(SDL_memcmp(&back[0], &full, sizeof full) == 0);
    EXPECT(back[1].rotation[3] == 1 && back[1].scale[0] == 1 && back[1].tint[3] == 1);
    FAILS(throng_frame_get(frame, 1, 2, back, NULL), ARGUMENT, "2 characters");
    OK(throng_frame_destroy(frame));
    FAILS(throng_frame_destroy(frame), HANDLE, "destroyed");
}

static void a_refused_fill_leaves_the_frame_empty(void) {
    throng_character two[2] = {walker(1, 0), walker(2, 0)};
    throng_frame frame = frame_of(two, 2);
    size_t count;
    throng_frame_desc desc = {.characters = two, .count = 2, .extras = &(throng_extras){.index = 2}, .extras_count = 1};
    FAILS(throng_frame_fill(frame, &desc), ARGUMENT, "index 2");
    OK(throng_frame_count(frame, &count));
    EXPECT(count == 0);
    desc.extras = &(throng_extras){.override_count = 1};
    FAILS(throng_frame_fill(frame, &desc), ARGUMENT, "`overrides`");
    desc.extras = &(throng_extras){.overrides = &(throng_override){.change = 77}, .override_count = 1};
    FAILS(throng_frame_fill(frame, &desc), ARGUMENT, "77");
    two[1].reserved = 1;
    FAILS(throng_frame_fill(frame, &desc), ARGUMENT, "character 1");
    FAILS(throng_frame_fill(frame, &(throng_frame_desc){.count = 1}), ARGUMENT, "null");
    FAILS(throng_frame_fill(frame, &(throng_frame_desc){.characters = two, .count = SIZE_MAX}), LIMIT, "1900000");
    OK(throng_frame_destroy(frame));
}

static void interpolation_matches_characters_by_id(void) {
    throng_frame from = frame_of((throng_character[]){walker(1, 0), walker(2, 10)}, 2);
    throng_frame to = frame_of((throng_character[]){walker(2, 14)}, 1), between = frame_of(NULL, 0);
    throng_character one;
    OK(throng_frame_interpolate(between, from, to, 0.25f));
    OK(throng_frame_get(between, 0, 1, &one, NULL));
    EXPECT(one.id == 2 && one.position[0] == 11);
    FAILS(throng_frame_interpolate(to, from, to, 0.25f), BUSY, "twice");
    OK(throng_frame_destroy(from));
    OK(throng_frame_destroy(to));
    OK(throng_frame_destroy(between));
}

static void overrides_palettes_and_attachments_move_sockets(void) {
    const throng_character three[3] = {walker(1, 10), walker(2, 0), walker(3, 20)};
    const throng_override reach = {
        .change = THRONG_CHANGE_TWO_BONE_IK,
        .joint = find(mannequin, THRONG_JOINTS, "upper_arm.L"),
        .middle = find(mannequin, THRONG_JOINTS, "forearm.L"),
        .end = find(mannequin, THRONG_JOINTS, "hand.L"),
        .weight = 1,
        .target = {0.3f, 1.5f, 0.3f},
        .pole = {1, 0, 0},
    };
    throng_extras extras[2] = {{.overrides = &reach, .override_count = 1}, {.index = 2}};
    const throng_attachment carried = {.child = 1, .parent = 0, .joint = reach.end};
    throng_frame_desc desc = {
        .characters = three, .count = 3, .extras = extras, .extras_count = 1, .attachments = &carried, .attachment_count = 1};
    throng_frame frame = frame_of(NULL, 0);
    OK(throng_frame_fill(frame, &desc));
    NEAR(socket_at(frame, 0, "hand.L").x, 10.3, 1e-3);
    NEAR(socket_at(frame, 1, "root").y, 1.5, 1e-3);

    throng_mat4 palette[64];
    size_t joints;
    OK(throng_rig_count(mannequin, THRONG_JOINTS, &joints));
    FAILS(throng_frame_palette(frame, 0, palette, joints - 1), ARGUMENT, "joints");
    OK(throng_frame_palette(frame, 0, palette, joints));
    extras[1].palette = palette;
    extras[1].palette_count = joints;
    desc.extras_count = 2;
    OK(throng_frame_fill(frame, &desc));
    NEAR(socket_at(frame, 2, "hand.L").x, 20.3, 1e-3);
    FAILS(throng_frame_socket(frame, 3, 0, palette), ARGUMENT, "index 3");
    FAILS(throng_frame_socket(frame, 0, 999, palette), ARGUMENT, "index 999");
    desc.attachments = &(throng_attachment){.child = 1, .joint = 999};
    FAILS(throng_frame_fill(frame, &desc), ARGUMENT, "index 999");
    const throng_character nowhere = walker(1, NAN);
    OK(throng_frame_fill(frame, &(throng_frame_desc){.characters = &nowhere, .count = 1}));
    FAILS(throng_frame_palette(frame, 0, palette, joints), ARGUMENT, "finite");
    OK(throng_frame_destroy(frame));
}

static void a_ray_and_a_box_find_who_is_on_screen(void) {
    const throng_view view = front_view();
    throng_frame frame = frame_of((throng_character[]){walker(7, -2), walker(8, 0), walker(9, 2)}, 3);
    throng_ray ray;
    throng_hit hit;
    OK(throng_view_ray(&view, HOST_WIDTH / 2, HOST_HEIGHT / 2, &ray));
    OK(throng_frame_pick(frame, &ray, &hit));
    EXPECT(hit.found && hit.id == 8 && hit.index == 1);
    NEAR(hit.point[1], 1.2, 1e-3);
    ray.length = hit.distance / 2;
    OK(throng_frame_pick(frame, &ray, &hit));
    EXPECT(!hit.found);
    FAILS(throng_frame_pick(frame, &(throng_ray){0}, &hit), ARGUMENT, "direction");

    uint64_t ids[2] = {0};
    size_t count;
    OK(throng_frame_pick_box(frame, &view, (throng_rect){HOST_WIDTH / 2, 0, HOST_WIDTH / 2, HOST_HEIGHT}, ids, 1, &count));
    EXPECT(count == 2 && ids[0] == 8 && ids[1] == 0);
    FAILS(throng_view_ray(&(throng_view){0}, 0, 0, &ray), ARGUMENT, "view");
    OK(throng_frame_destroy(frame));
}

void test_frames(void) {
    RUN(a_frame_gives_back_every_field);
    RUN(a_refused_fill_leaves_the_frame_empty);
    RUN(interpolation_matches_characters_by_id);
    RUN(overrides_palettes_and_attachments_move_sockets);
    RUN(a_ray_and_a_box_find_who_is_on_screen);
}
