// Animators and populations.
#include "tests.h"

#define GUARD                                                                                 \
    "model = 'mannequin.glb'\n"                                                               \
    "masks.arm = { 'shoulder.R' = 1.0 }\n"                                                    \
    "clips = [{ clip = 'walk', root_motion = 'hips', events = [{ name = 'step', time = 0.25 }] }]\n"

static void advance(throng_animators animators, throng_character *characters, size_t count, double seconds) {
    OK(throng_animators_advance(animators,
                                &(throng_advance_desc){.seconds = seconds, .characters = characters, .count = count}));
}

static bool is_playing(throng_animators animators, size_t index, uint16_t clip) {
    bool playing;
    OK(throng_animators_is_playing(animators, index, clip, &playing));
    return playing;
}

static void an_animator_fades_to_a_clip_and_returns_from_it(void) {
    const uint16_t walk = find(mannequin, THRONG_CLIPS, "walk"), wave = find(mannequin, THRONG_CLIPS, "wave");
    throng_character one = {.rig = mannequin};
    throng_animators animators;
    OK(throng_animators_create(1, &animators));
    OK(throng_animators_play(animators, 0, &(throng_play_desc){.clip = walk, .time = 0.25, .speed = 2}));
    advance(animators, &one, 1, 0.125);
    EXPECT(one.layer_count == 1 && one.layers[0].clip == walk && one.layers[0].flags == THRONG_LAYER_LOOPING);
    NEAR(one.layers[0].time, 0.5, 1e-6);

    OK(throng_animators_play(animators, 0, &(throng_play_desc){.clip = wave, .ending = THRONG_ENDING_RETURN, .fade = 1}));
    advance(animators, &one, 1, 0.5);
    EXPECT(one.layer_count == 2 && is_playing(animators, 0, wave));
    NEAR(one.layers[0].weight, 0.5, 1e-3);
    advance(animators, &one, 1, 5);
    advance(animators, &one, 1, 5);
    EXPECT(one.layer_count == 1 && one.layers[0].clip == walk && !is_playing(animators, 0, wave));

    const float paused_at = one.layers[0].time;
    OK(throng_animators_set_speed(animators, 0, 0));
    advance(animators, &one, 1, 0.3);
    EXPECT(one.layers[0].time == paused_at);
    OK(throng_animators_destroy(animators));
}

static void gaits_mix_by_ground_speed_and_copies_roll_back(void) {
    const uint16_t walk = find(mannequin, THRONG_CLIPS, "walk"), run = find(mannequin, THRONG_CLIPS, "run");
    throng_character two[2] = {{.rig = mannequin}, {.rig = mannequin}};
    throng_animators animators;
    OK(throng_animators_create(1, &animators));
    OK(throng_animators_play(animators, 0, &(throng_play_desc){.gaits = (throng_gait[]){{walk, 1}, {run, 3}}, .gait_count = 2}));
    OK(throng_animators_resize(animators, 2));
    EXPECT(!is_playing(animators, 1, walk));
    OK(throng_animators_copy(animators, 1, animators, 0, 1));
    throng_advance_desc step = {.seconds = 0.1, .characters = two, .count = 2, .ground_speeds = (float[]){2, 3}};
    OK(throng_animators_advance(animators, &step));
    EXPECT(two[0].layer_count == 2 && two[1].layer_count == 1 && two[1].layers[0].clip == run);
    NEAR(two[0].layers[1].weight, 0.5, 1e-3);

    step.count = 3;
    FAILS(throng_animators_advance(animators, &step), ARGUMENT, "2 animators");
    FAILS(throng_animators_advance(animators, &(throng_advance_desc){.count = 1}), ARGUMENT, "`characters`");
    FAILS(throng_animators_copy(animators, 1, animators, 0, 2), ARGUMENT, "2 animators");
    FAILS(throng_animators_copy(animators, 0, animators, 1, SIZE_MAX), ARGUMENT, "2 animators");
    FAILS(throng_animators_play(animators, 2, &(throng_play_desc){0}), ARGUMENT, "index 2");
    FAILS(throng_animators_play(animators, 0, &(throng_play_desc){.ending = 9}), ARGUMENT, "ending");
    FAILS(throng_animators_play(animators, 0, &(throng_play_desc){.fade = NAN}), ARGUMENT, "NaN");
    FAILS(throng_animators_set_speed(animators, 0, INFINITY), ARGUMENT, "inf");
    FAILS(throng_animators_advance(animators, &(throng_advance_desc){.seconds = NAN}), ARGUMENT, "`seconds`");
    FAILS(throng_animators_resize(animators, SIZE_MAX), LIMIT, "1900000");
    OK(throng_animators_destroy(animators));
    FAILS(throng_animators_set_speed(animators, 0, 1), HANDLE, "throng_animators");
}

typedef struct {
    throng_animators animators;
    int steps;
} Listener;

static void on_step(void *user, const throng_clip_event *event) {
    Listener *listener = user;
    EXPECT(event->index == 1 && SDL_strcmp(event->name, "step") == 0);
    EXPECT(is_playing(listener->animators, event->index, event->clip));
    listener->steps++;
}

static void a_manifest_gives_events_and_masks_and_a_reload_keeps_the_clip(void) {
    throng_rig rig = {0};
    Listener listener = {0};
    OK(load_manifest(GUARD, &rig));
    OK(throng_animators_create(2, &listener.animators));
    const throng_animators animators = listener.animators;
    const uint16_t walk = find(rig, THRONG_CLIPS, "walk"), wave = find(rig, THRONG_CLIPS, "wave");
    OK(throng_animators_play(animators, 1, &(throng_play_desc){.clip = walk}));
    OK(throng_animators_play(animators, 1, &(throng_play_desc){.clip = wave, .masked = true, .mask = find(rig, THRONG_MASKS, "arm")}));
    OK(throng_animators_set_weight(animators, 1, wave, 0.25f));

    throng_character two[2] = {{.rig = rig}, {.rig = rig}};
    float travelled[6] = {9, 9, 9, 9, 9, 9};
    throng_advance_desc step = {
        .seconds = 0.5, .characters = two, .count = 2, .root_motions = travelled, .on_event = on_step, .user = &listener};
    for (int i = 0; i < 3; i++) OK(throng_animators_advance(animators, &step));
    EXPECT(listener.steps == 2 && two[0].layer_count == 0 && two[1].layer_count == 2);
    EXPECT(two[1].layers[1].flags & THRONG_LAYER_MASKED);
    NEAR(two[1].layers[1].weight, 0.25, 1e-6);
    EXPECT(travelled[0] == 0);
    NEAR(travelled[5], 0, 0.1); // it walks on the spot
    step.seconds = 1e12;
    OK(throng_animators_advance(animators, &step));
    EXPECT(listener.steps == 2 + 64);

    OK(throng_animators_stop(animators, 1, wave, 0));
    FAILS(load_manifest("model = 7", &rig), FILE, "guard.toml");
    OK(load_manifest("keep_clips = ['walk']\n" GUARD, &rig));
    advance(animators, two, 2, 0.1);
    EXPECT(walk != 0 && two[1].layer_count == 1 && two[1].layers[0].clip == 0);
    OK(throng_animators_destroy(animators));
    OK(throng_rig_destroy(rig));
}

typedef struct {
    throng_rig rig;
    SDL_AtomicInt left;
} Reloads;

static int reload_with_and_without_idle(void *user) {
    Reloads *reloads = user;
    int failed = 0;
    for (int left = SDL_GetAtomicInt(&reloads->left); left > 0; SDL_SetAtomicInt(&reloads->left, --left)) {
        failed += load_manifest(left % 2 ? "keep_clips = ['walk', 'run']\n" GUARD : GUARD, &reloads->rig) != THRONG_OK;
    }
    return failed;
}

static void animators_keep_their_clip_through_reloads_on_another_thread(void) {
    enum { COUNT = 20000 };
    static throng_character all[COUNT];
    Reloads reloads = {.left = {5}};
    throng_animators animators;
    OK(load_manifest(GUARD, &reloads.rig));
    OK(throng_animators_create(COUNT, &animators));
    const throng_play_desc walk = {.clip = find(reloads.rig, THRONG_CLIPS, "walk")};
    for (int i = 0; i < COUNT; i++) {
        all[i].rig = reloads.rig;
        OK(throng_animators_play(animators, i, &walk));
    }
    SDL_Thread *thread = SDL_CreateThread(reload_with_and_without_idle, "reload", &reloads);
    while (SDL_GetAtomicInt(&reloads.left) > 0) advance(animators, all, COUNT, 0.01);
    int failed = -1, walking = 0;
    SDL_WaitThread(thread, &failed);
    advance(animators, all, COUNT, 0.01);
    const uint16_t renumbered = find(reloads.rig, THRONG_CLIPS, "walk");
    for (int i = 0; i < COUNT; i++) walking += all[i].layer_count == 1 && all[i].layers[0].clip == renumbered;
    EXPECT(failed == 0 && renumbered != walk.clip && walking == COUNT);
    OK(throng_animators_destroy(animators));
    OK(throng_rig_destroy(reloads.rig));
}

static void members_go_on_by_themselves_until_they_are_set(void) {
    throng_population population;
    throng_member members[2], later;
    throng_character two[2] = {walker(1, 0), walker(2, 5)}, now;
    const throng_motion motions[2] = {{.velocity = {2}, .rates = {1}}};
    OK(throng_population_create(&population));
    OK(throng_population_spawn(population, two, motions, 2, members));
    OK(throng_population_advance(population, 1.25));
    OK(throng_population_get(population, members[0], &now));
    NEAR(now.position[0], 2.5, 1e-5);
    NEAR(now.layers[0].time, 0.25, 1e-5);
    OK(throng_population_get(population, members[1], &now));
    EXPECT(now.id == 2 && now.position[0] == 5 && now.layers[0].time == 0);

    // The stale member is named, and the other is still set and keeps its motion.
    OK(throng_population_despawn(population, &members[1], 1));
    OK(throng_population_spawn(population, &two[1], NULL, 1, &later));
    FAILS(throng_population_set(population, members, two, NULL, 2), HANDLE, "index 1");
    FAILS(throng_population_get(population, (throng_member){0}, &now), HANDLE, "zero");
    OK(throng_population_advance(population, 0.5));

    throng_appearance look, kept[2];
    OK(throng_appearance_random(pedestrian, 5, &look));
    OK(throng_population_set_appearances(population, members, &look, 1));
    throng_frame frame = frame_of(NULL, 0);
    OK(throng_population_write_frame(population, frame));
    OK(throng_frame_get(frame, 0, 2, two, kept));
    NEAR(two[0].position[0], 1, 1e-5);
    NEAR(two[1].layers[0].time, 0.5, 1e-5);
    EXPECT(SDL_memcmp(&kept[0], &look, sizeof look) == 0 && !kept[1].is_set);

    two[1].layer_count = 5;
    FAILS(throng_population_spawn(population, two, NULL, 2, members), ARGUMENT, "character 1");
    two[1] = (throng_character){.flags = 8};
    FAILS(throng_population_spawn(population, two, NULL, 2, members), ARGUMENT, "flag");
    two[1] = (throng_character){.layer_count = 1, .layers[0].flags = 16};
    FAILS(throng_population_spawn(population, two, NULL, 2, members), ARGUMENT, "flag");
    look.reserved = 1;
    FAILS(throng_population_set_appearances(population, members, &look, 1), ARGUMENT, "reserved");
    FAILS(throng_population_advance(population, NAN), ARGUMENT, "NaN");
    FAILS(throng_population_spawn(population, two, NULL, 1, NULL), ARGUMENT, "`members`");
    FAILS(throng_population_spawn(population, two, NULL, SIZE_MAX, members), LIMIT, "members");
    FAILS(throng_population_advance((throng_population){frame.id}, 1), HANDLE, "throng_population");
    OK(throng_frame_destroy(frame));
    OK(throng_population_destroy(population));
}

void test_animation(void) {
    RUN(an_animator_fades_to_a_clip_and_returns_from_it);
    RUN(gaits_mix_by_ground_speed_and_copies_roll_back);
    RUN(a_manifest_gives_events_and_masks_and_a_reload_keeps_the_clip);
    RUN(animators_keep_their_clip_through_reloads_on_another_thread);
    RUN(members_go_on_by_themselves_until_they_are_set);
}
