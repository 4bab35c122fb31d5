// Usage: tests FOLDER, for the files that they write.
#include "tests.h"

#include <stdlib.h>

Host host;
const char *scratch;
throng_rig mannequin, pedestrian;
const throng_targets TARGETS = {.colors = {HOST_COLOR}, .depth = HOST_DEPTH};
const throng_mat4 IDENTITY = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
static int failures;

void expect(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    SDL_Log("%s:%d: FAILED %s\n  the last error: %s", file, line, what, throng_last_error());
    failures++;
}

uint16_t find(throng_rig rig, throng_list list, const char *name) {
    uint16_t index;
    CHECK(throng_rig_find(rig, list, name, &index));
    return index;
}

static void *read_asset(void *manifest, const char *name, size_t *size) {
    if (SDL_strcmp(name, "pak/guard.toml") == 0) {
        *size = SDL_strlen(manifest);
        return SDL_strdup(manifest);
    }
    char path[256];
    SDL_snprintf(path, sizeof path, "assets/rigs/%s", name + SDL_strlen("pak/"));
    return SDL_LoadFile(path, size);
}

static void release_asset(void *manifest, void *bytes) {
    (void)manifest;
    SDL_free(bytes);
}

throng_result load_manifest(const char *text, throng_rig *rig) {
    throng_rig_desc desc = {.path = "pak/guard.toml", .reader = {read_asset, release_asset, (void *)text}};
    return rig->id ? throng_rig_reload(*rig, &desc) : throng_rig_load(&desc, rig);
}

throng_character walker(uint64_t id, float x) {
    throng_layer walk = {.clip = find(mannequin, THRONG_CLIPS, "walk"), .flags = THRONG_LAYER_LOOPING, .weight = 1};
    return (throng_character){.id = id, .rig = mannequin, .position = {x}, .layer_count = 1, .layers = {walk}};
}

throng_frame frame_of(const throng_character *characters, size_t count) {
    throng_frame frame;
    CHECK(throng_frame_create(&frame));
    CHECK(throng_frame_fill(frame, &(throng_frame_desc){.characters = characters, .count = count}));
    return frame;
}

throng_view front_view(void) { return perspective_view((Point){0, 1.2f, 6}, (Point){0, 1.2f, 0}, 0.7f); }

SDL_GPUCommandBuffer *begin(void) { return SDL_AcquireGPUCommandBuffer(host.device); }

void submit(SDL_GPUCommandBuffer *commands) { host_submit(&host, commands); }

// With a null `rgb`, those like the top left one.
static int count_pixels(const Uint8 *rgb) {
    SDL_Surface *picture = host_read(&host);
    const Uint8 *pixels = picture->pixels;
    if (!rgb) rgb = pixels;
    int count = 0;
    for (const Uint8 *at = pixels; at < pixels + 4 * HOST_WIDTH * HOST_HEIGHT; at += 4) {
        count += at[0] == rgb[0] && at[1] == rgb[1] && at[2] == rgb[2];
    }
    SDL_DestroySurface(picture);
    return count;
}

int covered_pixels(void) { return HOST_WIDTH * HOST_HEIGHT - count_pixels(NULL); }

int pixels_of(Uint8 red, Uint8 green, Uint8 blue) { return count_pixels((Uint8[]){red, green, blue}); }

static void the_library_refuses_a_newer_header_and_a_late_thread_count(void) {
    EXPECT(*throng_last_error() == 0);
    OK(throng_check_version(THRONG_API_VERSION));
    FAILS(throng_check_version(THRONG_API_VERSION + 1), VERSION, "header");
    FAILS(throng_set_thread_count(1025), LIMIT, "1024");
    OK(throng_set_thread_count(3));
    FAILS(throng_set_thread_count(2), ORDER, "threads");
}

static void a_check_before_the_hosts_video_leaves_its_hint(void) {
    bool passed;
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
    const bool is_hinted = SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "x11"); // not against the environment
    OK(throng_rig_check(&(throng_check_desc){.path = "assets/rigs/mannequin.glb"}, &passed));
    EXPECT(passed && (!is_hinted || SDL_strcmp(SDL_GetHint(SDL_HINT_VIDEO_DRIVER), "x11") == 0));
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    scratch = argv[1];
    RUN(the_library_refuses_a_newer_header_and_a_late_thread_count);
    RUN(a_check_before_the_hosts_video_leaves_its_hint);

    char last_picture[1024];
    SDL_snprintf(last_picture, sizeof last_picture, "%s/tests.png", scratch);
    host = host_open(3, (char *[]){argv[0], "--out", last_picture});
    CHECK(throng_rig_load(&(throng_rig_desc){.built_in = THRONG_BUILT_IN_MANNEQUIN}, &mannequin));
    CHECK(throng_rig_load(&(throng_rig_desc){.built_in = THRONG_BUILT_IN_PEDESTRIAN}, &pedestrian));
    test_rigs();
    test_animation();
    test_frames();
    test_crowd();
    test_skinned();
    test_recording();
    OK(throng_rig_destroy(mannequin));
    OK(throng_rig_destroy(pedestrian));
    host_close(&host);
    SDL_Log("%d failed", failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
