// Times 100,000 characters through the C API; capi/examples/bench.rs is the same in Rust.
// Usage: bench frame|animators|population. It prints the median milliseconds of the game's share of a
// frame, and of a whole one.
#include "host.h"

enum { COUNT = 100000, SIDE = 317, CHANGING = COUNT / 50, WARM_UP = 5, FRAMES = 31 };
static const float STEP = 1.0f / 60;

static throng_character characters[COUNT], changed[CHANGING];
static throng_member members[COUNT], changed_members[CHANGING];
static throng_motion motions[CHANGING];

static double milliseconds(void) { return (double)SDL_GetTicksNS() / 1e6; }

static int ascending(const void *a, const void *b) { return *(const double *)a > *(const double *)b ? 1 : -1; }

static double median(double *times) {
    SDL_qsort(times + WARM_UP, FRAMES, sizeof *times, ascending);
    return times[WARM_UP + FRAMES / 2];
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const bool animated = SDL_strcmp(argv[1], "animators") == 0, retained = SDL_strcmp(argv[1], "population") == 0;
    Host host = host_open(3, (char *[]){argv[0], "--out", "bench.png"});
    throng_rig rig;
    uint16_t walk;
    throng_animators animators;
    throng_population population = {0};
    CHECK(throng_rig_load(&(throng_rig_desc){.built_in = THRONG_BUILT_IN_MANNEQUIN}, &rig));
    CHECK(throng_rig_find(rig, THRONG_CLIPS, "walk", &walk));
    CHECK(throng_animators_create(COUNT, &animators));
    for (int i = 0; i < COUNT; i++) {
        const throng_layer layer = {.clip = walk, .flags = THRONG_LAYER_LOOPING, .time = (float)(i % 97) / 97, .weight = 1};
        characters[i] = (throng_character){
            .id = i, .rig = rig, .position = {(float)(i % SIDE), 0, (float)(i / SIDE)}, .layer_count = 1, .layers = {layer}};
        CHECK(throng_animators_play(animators, i, &(throng_play_desc){.clip = walk, .time = layer.time}));
        motions[i % CHANGING].rates[0] = 1;
    }
    if (retained) {
        CHECK(throng_population_create(&population));
        CHECK(throng_population_spawn(population, characters, NULL, COUNT, members));
    }

    const throng_view view = perspective_view((Point){158, 250, 420}, (Point){158, 0, 180}, 0.9f);
    throng_frame frame;
    throng_crowd crowd;
    throng_pipeline lit;
    CHECK(throng_frame_create(&frame));
    CHECK(throng_crowd_create(host.device, NULL, &crowd));
    CHECK(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){0}, &lit));

    double shares[WARM_UP + FRAMES], wholes[WARM_UP + FRAMES];
    for (int n = 0; n < WARM_UP + FRAMES; n++) {
        const double start = milliseconds();
        if (retained) {
            for (int i = 0; i < CHANGING; i++) {
                changed[i] = characters[i * 50 + n];
                changed_members[i] = members[i * 50 + n];
            }
            CHECK(throng_population_advance(population, STEP));
            CHECK(throng_population_set(population, changed_members, changed, motions, CHANGING));
        } else {
            if (animated) {
                throng_advance_desc step = {.seconds = STEP, .characters = characters, .count = COUNT};
                CHECK(throng_animators_advance(animators, &step));
            } else {
                for (int i = 0; i < COUNT; i++) characters[i].layers[0].time = (float)((i + n) % 97) / 97;
            }
            CHECK(throng_frame_fill(frame, &(throng_frame_desc){.characters = characters, .count = COUNT}));
        }
        SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(host.device);
        throng_prepare_desc scene = {.views = &view, .view_count = 1, .frame = frame, .population = population};
        CHECK(throng_crowd_prepare(crowd, commands, &scene));
        SDL_GPURenderPass *pass = host_pass(commands, host.color, host.depth);
        CHECK(throng_crowd_draw(crowd, commands, pass, 0, lit));
        SDL_EndGPURenderPass(pass);
        shares[n] = milliseconds() - start;
        host_submit(&host, commands);
        wholes[n] = milliseconds() - start;
    }
    SDL_Log("%.3f %.1f", median(shares), median(wholes));
    CHECK(throng_crowd_destroy(crowd));
    host_close(&host);
    return 0;
}
