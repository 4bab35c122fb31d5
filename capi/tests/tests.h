// What the tests of the C API share. They run from the repository's root.
#ifndef TESTS_H
#define TESTS_H

#include <math.h>

#include "host.h"

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define NEAR(value, wanted, error) EXPECT(SDL_fabs((double)(value) - (wanted)) <= (error))
#define OK(call) EXPECT((call) == THRONG_OK)
// Fails with THRONG_ERROR_`code`, and a message that has `words`.
#define FAILS(call, code, words) EXPECT((call) == THRONG_ERROR_##code && SDL_strstr(throng_last_error(), words))
#define RUN(test) (SDL_Log("%s", #test), test())

extern Host host;
extern const char *scratch; // a folder
extern throng_rig mannequin, pedestrian;
extern const throng_targets TARGETS;
extern const throng_mat4 IDENTITY;

void expect(bool holds, const char *what, const char *file, int line);
uint16_t find(throng_rig rig, throng_list list, const char *name);
// A manifest beside the built-in rigs, loaded through a reader.
throng_result load_manifest(const char *text, throng_rig *rig);

throng_character walker(uint64_t id, float x);
throng_frame frame_of(const throng_character *characters, size_t count);
// Looks at the origin's character from the front.
throng_view front_view(void);

SDL_GPUCommandBuffer *begin(void);
void submit(SDL_GPUCommandBuffer *commands);
// In the host's picture: how many pixels are not the sky, and how many are just this colour.
int covered_pixels(void);
int pixels_of(Uint8 red, Uint8 green, Uint8 blue);

void test_rigs(void);
void test_animation(void);
void test_frames(void);
void test_crowd(void);
void test_skinned(void);
void test_recording(void);

#endif
