// A town square: thousands who stroll by themselves on the GPU, and a front row that the game animates.
// Click one of the front row to make it wave. With --out F.png it needs no display.
#include "host.h"

#include <SDL3/SDL_main.h>

enum { SIDE = 64, TOWNSFOLK = SIDE * SIDE, HEROES = 7, SHADOW_TEXELS = 2048 };
enum { CAMERA, SUN, VIEWS };

typedef struct {
    throng_character characters[HEROES];
    throng_appearance appearances[HEROES];
    throng_animators animators;
    throng_frame frame;
} Heroes;

static uint16_t clip(throng_rig rig, const char *name) {
    uint16_t index;
    CHECK(throng_rig_find(rig, THRONG_CLIPS, name, &index));
    return index;
}

// Each walks a circle for ever, and costs the game nothing more.
static throng_population spawn_townsfolk(throng_rig rig) {
    static throng_character characters[TOWNSFOLK];
    static throng_motion motions[TOWNSFOLK];
    static throng_appearance appearances[TOWNSFOLK];
    static throng_member members[TOWNSFOLK];
    uint16_t walk = clip(rig, "walk");
    for (int i = 0; i < TOWNSFOLK; i++) {
        float heading = (float)(i * 37 % 61) / 10;
        characters[i] = (throng_character){
            .id = HEROES + i,
            .rig = rig,
            .position = {(float)(i % SIDE - SIDE / 2) * 1.5f, 0, (float)(i / SIDE) * -1.5f - 4},
            .rotation = {0, SDL_sinf(heading / 2), 0, SDL_cosf(heading / 2)},
            .layer_count = 1,
            .layers = {{.clip = walk, .flags = THRONG_LAYER_LOOPING, .time = (float)(i % 8) / 8, .weight = 1}},
        };
        motions[i] = (throng_motion){
            .velocity = {SDL_sinf(heading) * 1.4f, 0, SDL_cosf(heading) * 1.4f},
            .turn = i % 2 ? 0.75f : -0.75f,
            .rates = {1},
        };
        CHECK(throng_appearance_random(rig, characters[i].id, &appearances[i]));
    }
    throng_population townsfolk;
    CHECK(throng_population_create(&townsfolk));
    CHECK(throng_population_spawn(townsfolk, characters, motions, TOWNSFOLK, members));
    CHECK(throng_population_set_appearances(townsfolk, members, appearances, TOWNSFOLK));
    return townsfolk;
}

static void greet(Heroes *heroes, size_t chosen) {
    for (size_t i = 0; i < HEROES; i++) {
        heroes->characters[i].flags = i == chosen ? THRONG_CHARACTER_HIGHLIGHTED : 0;
    }
    throng_play_desc wave = {
        .clip = clip(heroes->characters[chosen].rig, "wave"),
        .ending = THRONG_ENDING_RETURN,
        .fade = 0.25f,
    };
    CHECK(throng_animators_play(heroes->animators, chosen, &wave));
}

static Heroes make_heroes(throng_rig rig) {
    Heroes heroes;
    CHECK(throng_animators_create(HEROES, &heroes.animators));
    CHECK(throng_frame_create(&heroes.frame));
    for (int i = 0; i < HEROES; i++) {
        heroes.characters[i] = (throng_character){.id = i, .rig = rig, .position = {(float)(i - HEROES / 2), 0, 1}};
        CHECK(throng_appearance_random(rig, i, &heroes.appearances[i]));
        throng_play_desc idle = {.clip = clip(rig, "idle"), .time = i * 0.25};
        CHECK(throng_animators_play(heroes.animators, i, &idle));
    }
    greet(&heroes, HEROES / 2);
    return heroes;
}

static void update_heroes(Heroes *heroes, const Host *host, const throng_view *camera) {
    if (host->clicked) {
        throng_ray ray;
        throng_hit hit;
        CHECK(throng_view_ray(camera, host->pointer[0], host->pointer[1], &ray));
        CHECK(throng_frame_pick(heroes->frame, &ray, &hit));
        if (hit.found) greet(heroes, hit.index);
    }
    throng_advance_desc step = {.seconds = host->seconds, .characters = heroes->characters, .count = HEROES};
    CHECK(throng_animators_advance(heroes->animators, &step));
    throng_frame_desc all = {.characters = heroes->characters, .count = HEROES, .appearances = heroes->appearances};
    CHECK(throng_frame_fill(heroes->frame, &all));
}

// Your engine has a world of its own. This one borrows the skinned renderer for a square of paving.
static throng_skinned make_ground(const Host *host, const throng_targets *targets, const throng_look *look) {
    throng_vertex corners[4];
    throng_influence influences[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = (throng_vertex){
            .position = {i & 1 ? 200 : -200, 0, i & 2 ? 200 : -200},
            .normal = {0, 1, 0},
            .color = {0.5f, 0.45f, 0.4f, 1},
        };
        influences[i] = (throng_influence){.weights = {1}};
    }
    const uint32_t indices[] = {0, 2, 1, 1, 2, 3};
    throng_mesh square = {
        .vertices = corners, .influences = influences, .vertex_count = 4, .indices = indices, .index_count = 6};
    throng_instance in_place = {.transform = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1}}};

    throng_skinned ground;
    CHECK(throng_skinned_create(host->device, targets, &ground));
    CHECK(throng_skinned_set_meshes(ground, &square, 1, 1));
    CHECK(throng_skinned_set_frame(ground, &in_place.transform, 1, &in_place, 1));
    CHECK(throng_skinned_set_look(ground, look));

    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(host->device);
    CHECK_SDL(commands);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    CHECK(throng_skinned_upload(ground, commands, copy));
    SDL_EndGPUCopyPass(copy);
    CHECK_SDL(SDL_SubmitGPUCommandBuffer(commands));
    return ground;
}

int main(int argc, char **argv) {
    Host host = host_open(argc, argv);

    throng_rig rig; // or from a file, with {.path = "knight.rig"}
    CHECK(throng_rig_load(&(throng_rig_desc){.built_in = THRONG_BUILT_IN_PEDESTRIAN}, &rig));
    throng_population townsfolk = spawn_townsfolk(rig);
    Heroes heroes = make_heroes(rig);

    const throng_view views[VIEWS] = {
        [CAMERA] = perspective_view((Point){0, 3.5f, 8}, (Point){0, 1, -2}, 0.7f),
        [SUN] = orthographic_view((Point){20, 40, 10}, (Point){0, 0, -20}, 32, SHADOW_TEXELS),
    };
    SDL_GPUTexture *shadows = host_texture(&host, HOST_DEPTH, SHADOW_TEXELS, SHADOW_TEXELS);
    throng_look look = throng_default_look();
    look.shadow_map.texture = shadows;
    look.shadow_map.cascades[0].light = &views[SUN];

    const throng_targets targets = {.colors = {HOST_COLOR}, .depth = HOST_DEPTH};
    throng_pipeline_desc casting = {
        .phase = THRONG_PHASE_DEPTH, .targets = {.depth = HOST_DEPTH}, .depth_bias_slope = 2};
    throng_crowd crowd;
    throng_pipeline lit, cast;
    CHECK(throng_crowd_create(host.device, NULL, &crowd));
    CHECK(throng_crowd_create_pipeline(crowd, &(throng_pipeline_desc){.targets = targets}, &lit));
    CHECK(throng_crowd_create_pipeline(crowd, &casting, &cast));
    CHECK(throng_crowd_set_look(crowd, &look));
    throng_skinned ground = make_ground(&host, &targets, &look);

    for (SDL_GPUCommandBuffer *commands; (commands = host_begin(&host));) {
        update_heroes(&heroes, &host, &views[CAMERA]);
        CHECK(throng_population_advance(townsfolk, host.seconds));

        throng_prepare_desc scene = {
            .views = views, .view_count = VIEWS, .frame = heroes.frame, .population = townsfolk};
        CHECK(throng_crowd_prepare(crowd, commands, &scene));

        SDL_GPURenderPass *pass = host_pass(commands, NULL, shadows);
        CHECK(throng_crowd_draw(crowd, commands, pass, SUN, cast));
        SDL_EndGPURenderPass(pass);

        pass = host_pass(commands, host.color, host.depth);
        CHECK(throng_crowd_draw(crowd, commands, pass, CAMERA, lit));
        CHECK(throng_skinned_draw(ground, commands, pass, &views[CAMERA], (throng_pipeline){0}));
        SDL_EndGPURenderPass(pass);
        host_submit(&host, commands);
    }

    CHECK(throng_skinned_destroy(ground));
    CHECK(throng_crowd_destroy(crowd));
    CHECK(throng_frame_destroy(heroes.frame));
    CHECK(throng_animators_destroy(heroes.animators));
    CHECK(throng_population_destroy(townsfolk));
    CHECK(throng_rig_destroy(rig));
    SDL_ReleaseGPUTexture(host.device, shadows);
    host_close(&host);
    return 0;
}
