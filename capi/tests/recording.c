// Recording, playback and the log.
#include "tests.h"

static char path[1024];
static throng_frame frame;

// Ten a second from second 100 on, each a metre further. The fourth has an event.
static void record(throng_recorder recorder, throng_rig rig, int count) {
    for (int i = 0; i < count; i++) {
        throng_character one = walker(7, (float)i);
        one.rig = rig;
        throng_moment moment = {
            .time = 100 + i / 10.0,
            .tick = (uint64_t)i * 2,
            .camera = {.position = {(float)i}, .field_of_view = 1},
            .events = &(throng_event){.name = "goal", .time = 100.25, .character = 7, .has_character = true},
            .event_count = i == 3,
            .data = &i,
            .data_size = sizeof i,
        };
        OK(throng_frame_fill(frame, &(throng_frame_desc){.characters = &one, .count = 1}));
        OK(throng_recorder_record(recorder, frame, &moment));
    }
}

static throng_character first_character(void) {
    throng_character one = {0};
    OK(throng_frame_get(frame, 0, 1, &one, NULL));
    return one;
}

static void on_goal(void *count, size_t index, const throng_event *event) {
    EXPECT(index == 3 && SDL_strcmp(event->name, "goal") == 0 && event->has_character && event->character == 7);
    ++*(int *)count;
}

static void a_file_plays_back_with_its_moments_and_events(void) {
    throng_recorder recorder;
    throng_recorder_desc desc = {
        .path = path,
        .fps = 10,
        .wait = true,
        .metadata_keys = (const char *[]){"level"},
        .metadata_values = (const char *[]){"harbour"},
        .metadata_count = 1,
    };
    OK(throng_recorder_create(&desc, &recorder));
    record(recorder, mannequin, 8);
    FAILS(throng_recorder_record(recorder, frame, &(throng_moment){.time = 5}), ARGUMENT, "time");
    FAILS(throng_recorder_save(recorder, path), ARGUMENT, "not in memory");
    OK(throng_recorder_record(recorder, frame, NULL));
    OK(throng_recorder_destroy(recorder));

    throng_recording recording;
    throng_recording_info info;
    throng_moment moment;
    const char *level;
    int goals = 0;
    OK(throng_recording_open(&(throng_recording_desc){.path = path}, &recording));
    OK(throng_recording_get_info(recording, &info));
    EXPECT(info.frame_count == 9 && info.max_characters == 1 && info.fps == 10 && !info.is_recovered);
    NEAR(info.end_time, 100.8, 1e-3);
    OK(throng_recording_metadata(recording, "level", &level));
    EXPECT(SDL_strcmp(level, "harbour") == 0);
    FAILS(throng_recording_metadata(recording, "score", &level), NOT_FOUND, "score");

    OK(throng_recording_read(recording, 5, frame, &moment));
    EXPECT(moment.tick == 10 && moment.data_size == sizeof(int) && SDL_memcmp(moment.data, &(int){5}, sizeof(int)) == 0);
    EXPECT(first_character().id == 7 && first_character().rig.id == mannequin.id);
    OK(throng_recording_sample(recording, 100.15, frame, &moment));
    NEAR(first_character().position[0], 1.5, 0.01);
    NEAR(moment.camera.position[0], 1.5, 0.01);
    FAILS(throng_recording_sample(recording, NAN, frame, NULL), ARGUMENT, "NaN");
    FAILS(throng_recording_read(recording, 9, frame, NULL), ARGUMENT, "9");
    OK(throng_recording_events(recording, on_goal, &goals));
    EXPECT(goals == 1);
    FAILS(throng_recording_events(recording, NULL, NULL), ARGUMENT, "null");
    OK(throng_recording_close(recording));

    throng_recording_desc in_memory = {0};
    void *bytes = SDL_LoadFile(path, &in_memory.size);
    in_memory.bytes = bytes;
    OK(throng_recording_open(&in_memory, &recording));
    throng_recording none;
    ((Uint8 *)bytes)[8] = 99;
    FAILS(throng_recording_open(&in_memory, &none), VERSION, "99");
    ((Uint8 *)bytes)[0] = 0;
    FAILS(throng_recording_open(&in_memory, &none), FILE, "recording");
    SDL_free(bytes);
    OK(throng_recording_read(recording, 8, frame, NULL));
    OK(throng_recording_close(recording));
    FAILS(throng_recorder_create(&(throng_recorder_desc){.path = "no/such/folder.throng"}, &recorder), FILE, "no/such");
    FAILS(throng_recorder_create(&(throng_recorder_desc){.keep_seconds = -1}, &recorder), ARGUMENT, "-1");
}

static void a_recorder_in_memory_keeps_the_latest_seconds(void) {
    throng_recorder recorder;
    throng_recording recordings[2];
    OK(throng_recorder_create(&(throng_recorder_desc){.keep_seconds = 2, .fps = 10, .wait = true}, &recorder));
    record(recorder, mannequin, 200);
    OK(throng_recorder_save(recorder, path));
    OK(throng_recording_open(&(throng_recording_desc){.recorder = recorder}, &recordings[0]));
    OK(throng_recording_open(&(throng_recording_desc){.path = path}, &recordings[1]));
    OK(throng_recorder_destroy(recorder));
    for (int i = 0; i < 2; i++) {
        throng_recording_info info;
        OK(throng_recording_get_info(recordings[i], &info));
        EXPECT(info.frame_count >= 20 && info.frame_count < 100);
        OK(throng_recording_read(recordings[i], info.frame_count - 1, frame, NULL));
        NEAR(first_character().position[0], 199, 0.01);
        OK(throng_recording_close(recordings[i]));
    }
}

static void count_warnings(void *count, SDL_LogPriority priority, const char *message) {
    *(int *)count += priority == SDL_LOG_PRIORITY_WARN && SDL_strstr(message, "sentry");
}

static void an_embedded_rig_lasts_as_long_as_its_recording_and_a_missing_one_is_logged(void) {
    for (int embed = 0; embed < 2; embed++) {
        throng_rig rig = {0};
        throng_recorder recorder;
        OK(load_manifest("model = 'mannequin.glb'\nname = 'sentry'\nkeep_clips = ['idle', 'walk']", &rig));
        OK(throng_recorder_create(&(throng_recorder_desc){.path = path, .wait = true, .embed_rigs = embed}, &recorder));
        record(recorder, rig, 1);
        OK(throng_recorder_destroy(recorder));
        OK(throng_rig_destroy(rig));

        throng_recording recording;
        size_t clips = 0;
        int warnings = 0;
        throng_set_log_callback(count_warnings, &warnings);
        OK(throng_recording_open(&(throng_recording_desc){.path = path}, &recording));
        throng_set_log_callback(NULL, NULL);
        EXPECT(warnings == !embed);
        OK(throng_recording_read(recording, 0, frame, NULL));
        if (embed) {
            rig = first_character().rig;
            OK(throng_rig_count(rig, THRONG_CLIPS, &clips));
            EXPECT(clips == 2);
        }
        OK(throng_recording_close(recording));
        FAILS(throng_rig_count(rig, THRONG_CLIPS, &clips), HANDLE, "destroyed");
    }
}

void test_recording(void) {
    SDL_snprintf(path, sizeof path, "%s/game.throng", scratch);
    frame = frame_of(NULL, 0);
    RUN(a_file_plays_back_with_its_moments_and_events);
    RUN(a_recorder_in_memory_keeps_the_latest_seconds);
    RUN(an_embedded_rig_lasts_as_long_as_its_recording_and_a_missing_one_is_logged);
    OK(throng_frame_destroy(frame));
}
