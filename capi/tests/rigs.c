// Loading, names, appearances and the check.
#include "tests.h"

static void a_rig_loads_from_a_file_or_from_bytes_and_tells_its_names(void) {
    throng_rig_desc descs[2] = {{.path = "assets/rigs/mannequin.fbx"}};
    void *bytes = SDL_LoadFile("assets/rigs/mannequin.glb", &descs[1].size);
    descs[1].bytes = bytes;
    for (int i = 0; i < 2; i++) {
        throng_rig rig;
        size_t count;
        float seconds;
        const char *name;
        throng_joint head;
        OK(throng_rig_load(&descs[i], &rig));
        OK(throng_rig_count(rig, THRONG_CLIPS, &count));
        EXPECT(count == 4);
        OK(throng_rig_joint(rig, find(rig, THRONG_JOINTS, "head"), &head));
        OK(throng_rig_name(rig, THRONG_JOINTS, head.parent, &name));
        EXPECT(SDL_strcmp(name, "neck") == 0);
        OK(throng_rig_clip_duration(rig, find(rig, THRONG_CLIPS, "wave"), &seconds));
        NEAR(seconds, 3, 1e-4);
        OK(throng_rig_destroy(rig));
    }
    throng_rig rig;
    descs[1].size /= 2;
    descs[1].path = "half.glb";
    FAILS(throng_rig_load(&descs[1], &rig), FILE, "half.glb");
    SDL_free(bytes);
}

static void a_bad_request_is_refused_and_gives_zero(void) {
    throng_rig rig = mannequin;
    uint16_t index = 7;
    size_t count;
    const char *name;
    FAILS(throng_rig_load(&(throng_rig_desc){.path = "nobody.glb"}, &rig), FILE, "nobody.glb");
    EXPECT(rig.id == 0);
    FAILS(throng_rig_load(NULL, &rig), ARGUMENT, "null");
    FAILS(throng_rig_load(&(throng_rig_desc){0}, &rig), ARGUMENT, "path");
    FAILS(throng_rig_load(&(throng_rig_desc){.path = "\xff.glb"}, &rig), ARGUMENT, "UTF-8");
    FAILS(throng_rig_load(&(throng_rig_desc){.built_in = 99}, &rig), ARGUMENT, "99");
    FAILS(throng_rig_load(&(throng_rig_desc){.path = "a.glb", .reserved[7] = 1}, &rig), ARGUMENT, "reserved");
    FAILS(throng_rig_load(&(throng_rig_desc){.built_in = THRONG_BUILT_IN_MANNEQUIN}, NULL), ARGUMENT, "null");
    FAILS(load_manifest("model = 'lost.glb'", &rig), FILE, "lost.glb");
    FAILS(throng_rig_find(mannequin, THRONG_CLIPS, "fly", &index), NOT_FOUND, "wave");
    EXPECT(index == 0);
    FAILS(throng_rig_find(mannequin, THRONG_CLIPS, NULL, &index), ARGUMENT, "null");
    FAILS(throng_rig_name(mannequin, THRONG_CLIPS, 4, &name), ARGUMENT, "index 4");
    FAILS(throng_rig_count(mannequin, (throng_list)99, &count), ARGUMENT, "99");
    FAILS(throng_rig_count(rig, THRONG_CLIPS, &count), HANDLE, "zero");
    OK(throng_rig_destroy(rig));
}

static void a_destroyed_rig_stays_stale_when_another_takes_its_place(void) {
    throng_rig first, second;
    size_t count;
    const throng_rig_desc desc = {.built_in = THRONG_BUILT_IN_MANNEQUIN};
    OK(throng_rig_load(&desc, &first));
    OK(throng_rig_destroy(first));
    OK(throng_rig_load(&desc, &second));
    FAILS(throng_rig_count(first, THRONG_CLIPS, &count), HANDLE, "destroyed");
    FAILS(throng_rig_reload(first, &desc), HANDLE, "destroyed");
    FAILS(throng_rig_destroy(first), HANDLE, "destroyed");
    OK(throng_rig_destroy(second));
}

static void equipping_a_part_replaces_the_other_of_its_slot(void) {
    const uint16_t cap = find(pedestrian, THRONG_PARTS, "cap"), fedora = find(pedestrian, THRONG_PARTS, "fedora");
    throng_appearance look, same, other;
    OK(throng_appearance_default(pedestrian, &look));
    OK(throng_appearance_equip(pedestrian, cap, &look));
    EXPECT(look.is_set && look.parts >> cap & 1);
    const uint64_t with_cap = look.parts;
    OK(throng_appearance_equip(pedestrian, fedora, &look));
    EXPECT((look.parts ^ with_cap) == (1ull << cap | 1ull << fedora));
    FAILS(throng_appearance_equip(pedestrian, 55, &look), ARGUMENT, "index 55");
    EXPECT(look.parts >> fedora & 1);

    OK(throng_appearance_random(pedestrian, 1, &look));
    OK(throng_appearance_random(pedestrian, 1, &same));
    OK(throng_appearance_random(pedestrian, 2, &other));
    EXPECT(SDL_memcmp(&look, &same, sizeof look) == 0 && SDL_memcmp(&look, &other, sizeof look) != 0);
}

static void count_missing_clips(void *count, const throng_finding *finding) {
    *(int *)count += finding->is_error && SDL_strcmp(finding->code, "clip-missing") == 0;
}

static void the_check_passes_a_good_rig_and_names_what_a_bad_one_lacks(void) {
    bool passed;
    int missing = 0;
    OK(throng_rig_check(&(throng_check_desc){.rig = mannequin}, &passed));
    EXPECT(passed);
    throng_check_desc strict = {
        .path = "assets/rigs/mannequin.glb",
        .required_clips = (const char *[]){"walk", "fly"},
        .required_clip_count = 2,
        .without_gpu = true,
        .on_finding = count_missing_clips,
        .user = &missing,
    };
    OK(throng_rig_check(&strict, &passed));
    EXPECT(!passed && missing == 1);
    OK(throng_rig_check(&(throng_check_desc){.rig = mannequin, .max_triangles = 9, .without_gpu = true}, &passed));
    EXPECT(!passed);
    OK(throng_rig_check(&(throng_check_desc){.path = "nobody.glb", .without_gpu = true}, &passed));
    EXPECT(!passed);
}

void test_rigs(void) {
    RUN(a_rig_loads_from_a_file_or_from_bytes_and_tells_its_names);
    RUN(a_bad_request_is_refused_and_gives_zero);
    RUN(a_destroyed_rig_stays_stale_when_another_takes_its_place);
    RUN(equipping_a_part_replaces_the_other_of_its_slot);
    RUN(the_check_passes_a_good_rig_and_names_what_a_bad_one_lacks);
}
