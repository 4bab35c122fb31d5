// throng draws crowds of animated characters inside your SDL3 GPU renderer. You own the device, the
// window, the command buffer and the pass. docs/c.md is the guide.
//
// These rules hold for every function, unless its comment says otherwise.
//
// Failure    A call returns THRONG_OK or an error, and throng_last_error() says why. Any call
//            refuses a null pointer, a stale handle or a bad value, such as a NaN. After an error, a
//            single result is zero, an array is as it was, and the call's objects can still be used.
// Ownership  throng copies what it is given, and keeps no pointer of yours after the call. What you
//            create, you destroy; destroying a zero handle does nothing. An array may be null if its
//            count is zero. What a call writes to must not overlap its other arguments.
// Threads    Any call may be made on any thread. Calls on different objects may run at once, and so
//            may calls that only read one. A call that changes an object needs it to itself: any
//            other call that meets it fails with THRONG_ERROR_BUSY. Rigs are never busy.
// Structs    Start from zero, with `= {0}` in C or `{}` in C++. In a descriptor, zero means the
//            default. `reserved` must stay zero: later releases put new fields there.
// Units      Metres, seconds and radians, right-handed with Y up. Colours are linear, quaternions
//            are x, y, z, w, and text is UTF-8.
// Callbacks  Their arguments last until they return. They must not throw or jump out.
//
// scripts/api generates this file from capi/src.

#ifndef THRONG_H
#define THRONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <SDL3/SDL_gpu.h>
#include <SDL3/SDL_log.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Results ---------------------------------------------------------------------------------------

// How a call went. Later releases may add errors.
typedef enum {
    THRONG_OK = 0,
    // A null pointer, a wrong length or index, or another value that cannot be right.
    THRONG_ERROR_ARGUMENT,
    // A handle is zero or stale.
    THRONG_ERROR_HANDLE,
    // The call came before one that it depends on, or came twice.
    THRONG_ERROR_ORDER,
    // Another call is using the object. Nothing was done.
    THRONG_ERROR_BUSY,
    // Nothing has that name.
    THRONG_ERROR_NOT_FOUND,
    // A file cannot be read or written, or what is in it is wrong.
    THRONG_ERROR_FILE,
    // Something is past a stated limit.
    THRONG_ERROR_LIMIT,
    // SDL failed, as when memory runs out or the device is lost.
    THRONG_ERROR_GPU,
    // The header or a recording is newer than the library.
    THRONG_ERROR_VERSION,
    // A bug in throng. Destroy the objects that the call was changing.
    THRONG_ERROR_INTERNAL,
} throng_result;

// ---- The library -----------------------------------------------------------------------------------

// Counts the releases that have added to this header.
#define THRONG_API_VERSION 1

// Takes a warning or a note. It may come on any thread, one at a time, and must not call throng.
typedef void (*throng_log_callback)(void *user, SDL_LogPriority priority, const char *message);

// A matrix, column by column: `m[12]` to `m[14]` are the translation.
typedef struct {
    float m[16];
} throng_mat4;

// Call it first, with THRONG_API_VERSION. Fails with THRONG_ERROR_VERSION if the library is older
// than the header that you compiled with. A newer library serves every older header.
throng_result throng_check_version(uint32_t header_version);

// Why this thread's latest failed call failed; never null. It lasts until the thread's next failure.
const char *throng_last_error(void);

// Sends warnings, such as what was repaired in a rig, to `callback`. With null, the default, they go
// to SDL_LogMessage. `user` is kept; once this returns, the callback before is not called again.
void throng_set_log_callback(throng_log_callback callback, void *user);

// Sets how many threads share a frame's work, up to 1,024; zero, the default, is one for each core.
// With one, it all stays on the calling thread. Fails with THRONG_ERROR_ORDER once they have started,
// so call it before anything is animated or drawn.
throng_result throng_set_thread_count(uint32_t count);

// The formats to give SDL_CreateGPUDevice, so that it picks a back end that throng has run on or
// is meant for. Add SDL_GPU_SHADERFORMAT_DXIL to opt in to Direct3D 12.
SDL_GPUShaderFormat throng_shader_formats(void);

// ---- Rigs ------------------------------------------------------------------------------------------

// The parent of a root joint.
#define THRONG_NO_JOINT 65535

// The rigs that need no file.
typedef enum {
    THRONG_BUILT_IN_NONE = 0,
    // Has the clips "idle", "walk", "run" and "wave".
    THRONG_BUILT_IN_MANNEQUIN,
    // The same, with parts, colours and texture sets.
    THRONG_BUILT_IN_PEDESTRIAN,
} throng_built_in;

// What a rig has names for. An index into one of these lists is how the rest of the API names it.
typedef enum {
    THRONG_JOINTS = 0,
    THRONG_CLIPS,
    THRONG_MASKS,
    THRONG_MORPHS,
    THRONG_MESHES,
    THRONG_PARTS,
    THRONG_COLORS,
    THRONG_TEXTURE_SETS,
} throng_list;

// Your own files, from a pak or a download. Both functions are called on the thread that loads.
typedef struct {
    // Gives a whole file and its size, or null if there is none of that name. Names have forward
    // slashes. SDL_LoadFile would do.
    void *(*read)(void *user, const char *name, size_t *size);
    // Takes back what `read` gave, once it is copied. May be null.
    void (*release)(void *user, void *bytes);
    void *user;
} throng_reader;

// Where a rig comes from: a cooked .rig file, which opens fastest, or glTF, FBX or a manifest.
typedef struct {
    // The file, on the disk or in `reader`. With `bytes`, it is only a name and may be null.
    const char *path;
    // A file in memory, which cannot refer to others.
    const void *bytes;
    size_t size;
    // With a `read`, it supplies `path` and all that it refers to.
    throng_reader reader;
    // In place of a file.
    throng_built_in built_in;
    uint64_t reserved[8];
} throng_rig_desc;

// A skeleton with its meshes, materials and clips.
typedef struct {
    uint64_t id;
} throng_rig;

// A joint at rest, relative to its parent.
typedef struct {
    // An earlier joint, or THRONG_NO_JOINT.
    uint16_t parent;
    float translation[3];
    float rotation[4];
    float scale[3];
    // A palette's matrix is the joint's model-space matrix times this.
    throng_mat4 inverse_bind;
    uint64_t reserved[2];
} throng_joint;

// Loads a rig, and logs what it had to repair. A file that is not cooked can take seconds; on
// another thread it holds up no frame. Every crowd installs it at its next prepare, and holds 4,096.
// Fails with THRONG_ERROR_FILE or THRONG_ERROR_LIMIT, naming the file and the place.
throng_result throng_rig_load(const throng_rig_desc *desc, throng_rig *rig);

// Hot reload: loads a rig in the place of `rig`, which is kept if that fails. Animators and
// populations carry on by names. Find again any index that you keep, and refill your frames.
throng_result throng_rig_reload(throng_rig rig, const throng_rig_desc *desc);

// Destroys a rig. Characters that still use it are left out, and counted as invalid.
throng_result throng_rig_destroy(throng_rig rig);

// Gives the length of one of a rig's lists.
throng_result throng_rig_count(throng_rig rig, throng_list list, size_t *count);

// Gives the index of the first in a list with `name`. A joint is found behind a prefix such as
// "mixamorig:". Fails with THRONG_ERROR_NOT_FOUND, and a message with the names that there are.
throng_result throng_rig_find(throng_rig rig, throng_list list, const char *name, uint16_t *index);

// Gives the name at `index` in a list. It lasts until this thread's next call that gives a string.
throng_result throng_rig_name(throng_rig rig, throng_list list, uint16_t index, const char **name);

// Gives a clip's length in seconds.
throng_result throng_rig_clip_duration(throng_rig rig, uint16_t clip, float *seconds);

// Describes a joint, for an engine that makes its own palettes.
throng_result throng_rig_joint(throng_rig rig, uint16_t index, throng_joint *joint);

// ---- Appearances -----------------------------------------------------------------------------------

// How one character differs from the others of its rig. Start from one of the next two functions,
// and change it as you like. What the rig lacks is ignored.
typedef struct {
    // Bit n shows part n. A rig has at most 56.
    uint64_t parts;
    // Red, green and blue for each named colour, as 255 times the square root of the linear
    // value. That is close to sRGB.
    uint8_t colors[4][3];
    uint8_t texture_set;
    // Zero stands for the rig's default, whatever the other fields hold.
    uint8_t is_set;
    uint16_t reserved;
} throng_appearance;

// Gives the appearance of a character that has none.
throng_result throng_appearance_default(throng_rig rig, throng_appearance *appearance);

// Draws an appearance by the rig's weights and colour ranges. A seed gives the same on any machine.
throng_result throng_appearance_random(throng_rig rig, uint64_t seed, throng_appearance *appearance);

// Shows `part` in place of any other of its slot. On failure `appearance` is left as it was.
throng_result throng_appearance_equip(throng_rig rig, uint16_t part, throng_appearance *appearance);

// ---- The rig check ---------------------------------------------------------------------------------

// One thing wrong with a rig.
typedef struct {
    // A lasting name for the kind of fault, such as "clip-missing". docs/check.md lists them.
    const char *code;
    // The mesh, joint, clip or material; empty for the whole rig.
    const char *place;
    const char *message;
    // Whether it fails the check. If not, it is a warning.
    bool is_error;
} throng_finding;

// What to check, and what you ask of it.
typedef struct {
    // A file, or else a rig that is loaded.
    const char *path;
    throng_rig rig;
    const char *const *required_clips;
    size_t required_clip_count;
    const char *const *required_joints;
    size_t required_joint_count;
    // Budgets. By default there are none.
    uint32_t max_triangles;
    uint32_t max_joints;
    uint32_t max_influences;
    uint32_t max_materials;
    uint32_t max_texture_size;
    bool warnings_are_errors;
    // Poses the clips on the CPU, and opens no device.
    bool without_gpu;
    // Called for each finding before the check returns, errors first. May be null.
    void (*on_finding)(void *user, const throng_finding *finding);
    void *user;
    uint64_t reserved[8];
} throng_check_desc;

// Checks a rig as `throng check` does: it draws every clip on a device of its own, and compares the
// vertices with the file's curves. A bad or missing file has not `passed`; an error means that the
// check could not run. If SDL's video has not been started, it is started without a display and left
// so: start yours first, or quit it afterwards. Open or close no other device meanwhile, and on macOS
// call it on the main thread.
throng_result throng_rig_check(const throng_check_desc *desc, bool *passed);

// ---- Characters ------------------------------------------------------------------------------------

// In a frame or a population. A crowd takes that many of the two together, or half with motion
// vectors, and counts a population by the most members that it has had.
#define THRONG_MAX_CHARACTERS 1900000

#define THRONG_MAX_LAYERS 4

// Time wraps at the clip's end, in a population and between two frames.
#define THRONG_LAYER_LOOPING 1

// It adds how the clip differs from its own start to the layers before it.
#define THRONG_LAYER_ADDITIVE 2

// It acts only on the joints of `mask`, over the layers before it.
#define THRONG_LAYER_MASKED 4

// Time runs backwards between two frames.
#define THRONG_LAYER_BACKWARDS 8

// It jumped here, so nothing interpolates from the frame before.
#define THRONG_CHARACTER_TELEPORTED 1

// It has a glowing rim, as for a selection.
#define THRONG_CHARACTER_HIGHLIGHTED 2

// It is translucent, and drawn in the blended phase only.
#define THRONG_CHARACTER_GHOST 4

// A clip at an instant. Plain layers are averaged by weight; with no weight, the rig is at rest.
typedef struct {
    uint16_t clip;
    uint8_t mask;
    // THRONG_LAYER_ flags.
    uint8_t flags;
    // Seconds into the clip.
    float time;
    // Taken as it is, so set it to 1 for a lone clip.
    float weight;
} throng_layer;

// What one character is doing at one instant. A rotation, scale or tint that is all zero changes
// nothing. One with a stale rig, a clip that its rig lacks or a number that is not finite is no
// error: it is left out, and counted in the statistics as invalid.
typedef struct {
    // Yours to choose. It tells the character apart from frame to frame, and in picks.
    uint64_t id;
    throng_rig rig;
    float position[3];
    float rotation[4];
    float scale[3];
    float tint[4];
    // A view sees it if the view's mask has a bit that this lacks. 0xffff hides it.
    uint16_t hidden_from;
    // THRONG_CHARACTER_ flags.
    uint8_t flags;
    uint8_t layer_count;
    throng_layer layers[THRONG_MAX_LAYERS];
    uint32_t reserved;
} throng_character;

// ---- Animators -------------------------------------------------------------------------------------

// What a clip does at its end.
typedef enum {
    THRONG_ENDING_LOOP = 0,
    // It fades back to what it interrupted.
    THRONG_ENDING_RETURN,
    THRONG_ENDING_HOLD,
} throng_ending;

// An array of animators. Each turns passing time into one character's layers, events and root
// motion. You may write layers yourself instead.
typedef struct {
    uint64_t id;
} throng_animators;

// A looping clip of one stride, and the ground speed that it shows.
typedef struct {
    uint16_t clip;
    float speed;
} throng_gait;

// Something to play.
typedef struct {
    uint16_t clip;
    throng_ending ending;
    // In place of `clip` and `ending`: idle, walk and run, say, mixed by ground speed with the feet in phase.
    const throng_gait *gaits;
    size_t gait_count;
    // Seconds into the clip. With zero, a loop that is playing carries on.
    double time;
    // Seconds of cross-fade. The default is a cut.
    float fade;
    // Default 1. Below zero it plays backwards.
    float speed;
    // Default 1.
    float weight;
    // With `masked`, it acts only on this mask's joints, over whatever else plays.
    uint16_t mask;
    bool masked;
    // It adds how the clip differs from its own start to whatever else plays.
    bool additive;
    // It is averaged with what is playing, and does not replace it.
    bool alongside;
    uint64_t reserved[4];
} throng_play_desc;

// A mark in a clip that playback has passed, such as a footstep.
typedef struct {
    // The animator's.
    size_t index;
    const char *name;
    uint16_t clip;
    // That clip's weight.
    float weight;
} throng_clip_event;

// One step of time. Item n of each array goes with animator n.
typedef struct {
    double seconds;
    // Each one's `rig` is read, and its layers are written. One with a stale rig is passed over.
    throng_character *characters;
    // At most the number of animators. The rest stand still.
    size_t count;
    // For gaits, in the rig's units a second. With null they stay as they were, at first zero.
    const float *ground_speeds;
    // Takes three floats each: how far its clips' extracted root motion went, in model space. May
    // be null.
    float *root_motions;
    // Called on this thread after the step, so it may use the animators: for the first 64 events of
    // each. May be null.
    void (*on_event)(void *user, const throng_clip_event *event);
    void *user;
    uint64_t reserved[4];
} throng_advance_desc;

// Makes `count` animators that play nothing, up to THRONG_MAX_CHARACTERS.
throng_result throng_animators_create(size_t count, throng_animators *animators);

// Destroys them all.
throng_result throng_animators_destroy(throng_animators animators);

// Changes how many there are, at the array's end. New ones play nothing.
throng_result throng_animators_resize(throng_animators animators, size_t count);

// Copies `count` animators, as memmove would: to fill a gap, or to save and roll back. Changes `to`
// and reads `from`, which may be the same.
throng_result throng_animators_copy(throng_animators to,
                                    size_t to_first,
                                    throng_animators from,
                                    size_t from_first,
                                    size_t count);

// Changes what one plays, cutting or fading from wherever it has got to. Asking again for a loop
// changes only its speed and weight, so you may ask every frame. A clip that the rig lacks is left out.
throng_result throng_animators_play(throng_animators animators,
                                    size_t index,
                                    const throng_play_desc *desc);

// Changes one, to fade out `clip` or the gaits that have it over `seconds`.
throng_result throng_animators_stop(throng_animators animators,
                                    size_t index,
                                    uint16_t clip,
                                    float seconds);

// Changes the weight of one's `clip`, or of the gaits that have it.
throng_result throng_animators_set_weight(throng_animators animators,
                                          size_t index,
                                          uint16_t clip,
                                          float weight);

// Changes how fast time passes for all of one's clips and fades. Zero pauses it.
throng_result throng_animators_set_speed(throng_animators animators, size_t index, float speed);

// Reads whether one was asked for `clip`, and that has not ended or been stopped or replaced.
throng_result throng_animators_is_playing(throng_animators animators,
                                          size_t index,
                                          uint16_t clip,
                                          bool *is_playing);

// Changes them by a step of time, on many threads, and writes each character's layers.
throng_result throng_animators_advance(throng_animators animators, const throng_advance_desc *desc);

// ---- Overrides and attachments ---------------------------------------------------------------------

// What an override does to its joint.
typedef enum {
    // Replaces its transform relative to its parent with `transform`.
    THRONG_CHANGE_TRANSFORM = 0,
    // Replaces only the rotation.
    THRONG_CHANGE_ROTATION,
    // Turns it by `transform.rotation`, in model space.
    THRONG_CHANGE_TURN,
    // Turns it the shortest way until its own `axis` points at `target`.
    THRONG_CHANGE_AIM,
    // Aims the `axis` of `end` at `target` within `max_yaw` and `max_pitch`, sharing the turn among
    // the joints from this one down to it, which are at most eight.
    THRONG_CHANGE_AIM_CHAIN,
    // Bends the limb that starts here at `middle`, towards `pole`, until `end` is at `target`.
    THRONG_CHANGE_TWO_BONE_IK,
} throng_change;

// Scales, turns and then moves. A rotation or scale that is all zero changes nothing.
typedef struct {
    float translation[3];
    float rotation[4];
    float scale[3];
} throng_transform;

// A change to one joint, after the clips. Points are in model space.
typedef struct {
    throng_change change;
    uint16_t joint;
    uint16_t middle;
    uint16_t end;
    // From 0 to 1, and taken as it is.
    float weight;
    throng_transform transform;
    float axis[3];
    float target[3];
    float pole[3];
    float max_yaw;
    float max_pitch;
    uint64_t reserved[1];
} throng_override;

// A morph's weight, in place of the clips'.
typedef struct {
    uint16_t morph;
    float weight;
} throng_morph_weight;

// What few characters have. One whose extras name what its rig lacks is invalid.
typedef struct {
    // The character's, in the frame.
    size_t index;
    const throng_override *overrides;
    size_t override_count;
    const throng_morph_weight *morph_weights;
    size_t morph_weight_count;
    const uint16_t *hidden_meshes;
    size_t hidden_mesh_count;
    // A ragdoll's whole pose: a matrix for each joint, as throng_frame_palette gives.
    const throng_mat4 *palette;
    size_t palette_count;
    // Passed to your fragment shader as it is.
    float user_data[4];
    uint64_t reserved[2];
} throng_extras;

// Puts one character on another's joint, as a rider on a horse. In a cycle, each stays where it is.
typedef struct {
    // Indices in the frame.
    size_t child;
    size_t parent;
    uint16_t joint;
    // In the joint's own space.
    throng_transform offset;
    uint64_t reserved[1];
} throng_attachment;

// ---- Frames ----------------------------------------------------------------------------------------

// Every character at one instant: what is drawn, picked and recorded. Keep one and refill it.
typedef struct {
    uint64_t id;
} throng_frame;

// What to fill a frame with.
typedef struct {
    const throng_character *characters;
    // At most THRONG_MAX_CHARACTERS.
    size_t count;
    // One for each character, or null.
    const throng_appearance *appearances;
    // In any order. Of two for one character, the later counts.
    const throng_extras *extras;
    size_t extras_count;
    const throng_attachment *attachments;
    size_t attachment_count;
    uint64_t reserved[8];
} throng_frame_desc;

// Makes a frame with nobody in it.
throng_result throng_frame_create(throng_frame *frame);

// Destroys a frame. What was prepared or recorded from it is not affected.
throng_result throng_frame_destroy(throng_frame frame);

// Changes a frame to hold just these characters, on many threads. If they are refused, it is empty.
throng_result throng_frame_fill(throng_frame frame, const throng_frame_desc *desc);

// Changes `frame` to lie between two others, which it reads: `from` at a `t` of 0, and `to` at 1.
// It gets the characters of `to`, matched by id. For drawing between fixed steps.
throng_result throng_frame_interpolate(throng_frame frame, throng_frame from, throng_frame to, float t);

// Reads how many characters a frame has.
throng_result throng_frame_count(throng_frame frame, size_t *count);

// Reads `count` characters from index `first`, and their appearances unless that is null.
throng_result throng_frame_get(throng_frame frame,
                               size_t first,
                               size_t count,
                               throng_character *characters,
                               throng_appearance *appearances);

// ---- Populations -----------------------------------------------------------------------------------

// Characters that go on walking, turning, looping and fading by themselves. A crowd keeps them on the
// GPU, so a member costs you nothing until you set it again. Members have no extras.
typedef struct {
    uint64_t id;
} throng_population;

// How a member goes on. Numbers are taken as they are, so all zero holds still.
typedef struct {
    // Metres a second, in the world.
    float velocity[3];
    // Radians a second about Y. The velocity turns too, so the path is an arc.
    float turn;
    // For each layer, 1 plays its clip at its own speed.
    float rates[THRONG_MAX_LAYERS];
    // For each layer, the change of weight a second, until that is 0 or 1.
    float fades[THRONG_MAX_LAYERS];
    uint64_t reserved[2];
} throng_motion;

// A character in a population. It means something only to the population that spawned it.
typedef struct {
    uint64_t id;
} throng_member;

// Makes a population with nobody in it.
throng_result throng_population_create(throng_population *population);

// Destroys a population with its members.
throng_result throng_population_destroy(throng_population population);

// Changes its clock, forwards or back, and visits nobody. Motion vectors span the latest step, so
// take one in every frame: of zero, while paused.
throng_result throng_population_advance(throng_population population, double seconds);

// Changes it to have `count` more members, up to THRONG_MAX_CHARACTERS, and writes their handles to
// `members`. With null `motions`, each stays in its place and plays its layers. On failure nobody is
// spawned.
throng_result throng_population_spawn(throng_population population,
                                      const throng_character *characters,
                                      const throng_motion *motions,
                                      size_t count,
                                      throng_member *members);

// Changes `count` members from now on; they keep their appearances. With null `motions`, each goes on
// as it was going. This and the next two fail with THRONG_ERROR_HANDLE if a member is stale, but still
// change all the others.
throng_result throng_population_set(throng_population population,
                                    const throng_member *members,
                                    const throng_character *characters,
                                    const throng_motion *motions,
                                    size_t count);

// Changes the appearances of `count` members.
throng_result throng_population_set_appearances(throng_population population,
                                                const throng_member *members,
                                                const throng_appearance *appearances,
                                                size_t count);

// Changes it to be without `count` members.
throng_result throng_population_despawn(throng_population population,
                                        const throng_member *members,
                                        size_t count);

// Reads what a member is doing now.
throng_result throng_population_get(throng_population population,
                                    throng_member member,
                                    throng_character *character);

// Reads every member as it is now, and changes `frame` to have them after those that it has: to pick
// or record them. It visits everybody, so call it only then.
throng_result throng_population_write_frame(throng_population population, throng_frame frame);

// ---- Views -----------------------------------------------------------------------------------------

#define THRONG_MAX_VIEWS 16

// A camera or a light. It looks down its own -Z, and depth runs from 0 to 1 with Y up, as SDL's does.
// Reversed, infinite and orthographic projections all work.
typedef struct {
    // From the world to the eye, and from there to clip space.
    throng_mat4 view;
    throng_mat4 projection;
    // The same a frame ago, for motion vectors. By default the camera has not moved.
    throng_mat4 previous_view;
    throng_mat4 previous_projection;
    // The viewport's, in pixels.
    uint32_t width;
    uint32_t height;
    // 1, 2, 4 or 8 a pixel. Given it, a crowd leaves out the characters that fall between the samples,
    // which changes no pixel and spares most of a far crowd.
    uint32_t samples;
    // Whom it sees; see `hidden_from`. Default 0xffff.
    uint16_t mask;
    // Clamps depth, so that characters between a light and its near plane still cast shadows.
    bool depth_clamp;
    // This frame's depth of your world, drawn from this view before the crowd is prepared. Those whom
    // it hides are neither posed nor drawn here. It has the view's size, one sample and the sampler
    // usage. On a device with no window, submit its pass first. May be null.
    SDL_GPUTexture *occluders;
    // Default SDL_GPU_TEXTUREFORMAT_D32_FLOAT.
    SDL_GPUTextureFormat occluder_format;
    uint64_t reserved[4];
} throng_view;

// ---- Sockets and picking ---------------------------------------------------------------------------

// A ray in the world.
typedef struct {
    float origin[3];
    // Of any length.
    float direction[3];
    // Where it ends, as at a wall. By default it does not.
    float length;
    // As a view's.
    uint16_t mask;
    uint64_t reserved[2];
} throng_ray;

// Where a ray meets a character.
typedef struct {
    // If not, the rest is zero.
    bool found;
    uint64_t id;
    // In the frame.
    size_t index;
    float distance;
    float point[3];
    uint64_t reserved[2];
} throng_hit;

// A part of a viewport, in pixels from its top left.
typedef struct {
    float x;
    float y;
    float width;
    float height;
} throng_rect;

// Reads the matrix from one joint of the character at `index` to the world: where to hang a weapon.
// It costs only the joints above that one. Fails if the character is invalid.
throng_result throng_frame_socket(throng_frame frame,
                                  size_t index,
                                  uint16_t joint,
                                  throng_mat4 *to_world);

// Reads the whole pose of the character at `index`: for each joint, its model-space matrix times its
// inverse bind matrix. `count` must be the rig's number of joints. Fails if the character is invalid.
throng_result throng_frame_palette(throng_frame frame,
                                   size_t index,
                                   throng_mat4 *palette,
                                   size_t count);

// Gives the endless ray from a view's near plane through a point, in pixels from its top left.
throng_result throng_view_ray(const throng_view *view, float x, float y, throng_ray *ray);

// Reads a frame for the first character that a ray meets, by its posed triangles. Hidden parts let
// the ray through; transparent texels do not. A miss is no error.
throng_result throng_frame_pick(throng_frame frame, const throng_ray *ray, throng_hit *hit);

// Reads a frame for the characters that a view has any part of within `rect`, also behind others.
// Gives how many there are, and writes the ids of the first `capacity`, in the frame's order.
throng_result throng_frame_pick_box(throng_frame frame,
                                    const throng_view *view,
                                    throng_rect rect,
                                    uint64_t *ids,
                                    size_t capacity,
                                    size_t *count);

// ---- Pipelines -------------------------------------------------------------------------------------

// The first sampler and uniform slots that are your fragment shader's own.
#define THRONG_FIRST_SAMPLER 6

#define THRONG_FIRST_UNIFORM 2

// Which part of a frame a pipeline draws.
typedef enum {
    // Opaque and alpha-masked materials.
    THRONG_PHASE_OPAQUE = 0,
    // Their depth alone, for shadow maps and pre-passes.
    THRONG_PHASE_DEPTH,
    // Translucent materials and ghosts, back to front. Draw it last.
    THRONG_PHASE_BLENDED,
    // A flat colour where the world hides a character. Draw it after the world and before the opaque.
    THRONG_PHASE_SILHOUETTE,
} throng_phase;

// Whether the built-in shaders encode their output as sRGB.
typedef enum {
    // They do for formats that a swapchain shows as sRGB without encoding, such as B8G8R8A8_UNORM.
    THRONG_ENCODING_BY_FORMAT = 0,
    THRONG_ENCODING_LINEAR,
    THRONG_ENCODING_SRGB,
} throng_encoding;

// One phase for one set of target formats. It belongs to the renderer that made it, and ends with
// that. It makes SDL's pipelines as it first needs them, so draw a frame while loading.
typedef struct {
    uint64_t id;
} throng_pipeline;

// The formats of a render pass.
typedef struct {
    // The first zero ends the list. Default: none for the depth phase, else R8G8B8A8_UNORM_SRGB.
    // Only a shader of yours can write more than one.
    SDL_GPUTextureFormat colors[4];
    // Default D32_FLOAT.
    SDL_GPUTextureFormat depth;
    // 1, 2, 4 or 8 a pixel. Default 1.
    uint32_t samples;
    uint64_t reserved[2];
} throng_targets;

// Your own fragment shader; docs/engine.md has its inputs and bindings. Those are checked against
// the SPIR-V, which is needed on any back end. The code goes to the driver unchecked.
typedef struct {
    // For messages. May be null.
    const char *name;
    // Sizes are in bytes. The entry point is `main`.
    const void *spirv;
    size_t spirv_size;
    // For Metal, as text, and for Direct3D 12. Each may be null.
    const char *msl;
    const void *dxil;
    size_t dxil_size;
    uint64_t reserved[4];
} throng_shader_desc;

// Describes a pipeline.
typedef struct {
    throng_phase phase;
    throng_targets targets;
    // Default LESS_OR_EQUAL. For reversed depth, GREATER_OR_EQUAL.
    SDL_GPUCompareOp depth_compare;
    // As SDL's constant and slope factors.
    float depth_bias;
    float depth_bias_slope;
    // Draws the back faces of single-sided materials too.
    bool keep_back_faces;
    throng_encoding encoding;
    // By default, the phase's built-in shader.
    const throng_shader_desc *shader;
    uint64_t reserved[8];
} throng_pipeline_desc;

// ---- Light, shadows and fog ------------------------------------------------------------------------

#define THRONG_MAX_CASCADES 4

// How fog thickens with distance.
typedef enum {
    THRONG_FOG_NONE = 0,
    // Evenly, from `fog_start` to `fog_end`.
    THRONG_FOG_LINEAR,
    // It lets through exp(-fog_density * distance).
    THRONG_FOG_EXPONENTIAL,
    // The same, with the product squared.
    THRONG_FOG_EXPONENTIAL_SQUARED,
} throng_fog;

// One view's part of a shadow map.
typedef struct {
    // The view that drew it.
    const throng_view *light;
    // The top left texel of that view's viewport.
    uint32_t x;
    uint32_t y;
} throng_cascade;

// The sun's shadows. To cast them, prepare the light as one more view and draw the depth phase.
typedef struct {
    // Your depth texture, with one sample and the sampler usage; null for no shadows. It is kept, and
    // must outlive the draws that use it.
    SDL_GPUTexture *texture;
    // Finest first; the first without a light ends the list. A point takes the first that holds it.
    throng_cascade cascades[THRONG_MAX_CASCADES];
    // Against acne, shadows are looked up this far off the surface. About a texel's width is right.
    float normal_offset;
    // Nearer is a greater depth.
    bool reversed_depth;
} throng_shadow_map;

// How the built-in shaders light and mark characters. Black is a colour, so numbers are taken as
// they are: start from throng_default_look().
typedef struct {
    // Towards the sun.
    float sun_direction[3];
    float sun_color[3];
    // Ambient light from above, and from below.
    float sky_color[3];
    float ground_color[3];
    float highlight_color[3];
    float silhouette_color[3];
    float ghost_opacity;
    // Colours each character by its level of detail.
    bool color_by_level;
    throng_fog fog;
    float fog_color[3];
    float fog_start;
    float fog_end;
    float fog_density;
    throng_shadow_map shadow_map;
    uint64_t reserved[16];
} throng_look;

// The look that a renderer starts with: daylight, without shadows or fog.
throng_look throng_default_look(void);

// ---- Statistics ------------------------------------------------------------------------------------

// What a renderer did for its latest frame, and what it holds.
typedef struct {
    // Wall-clock seconds on the calling thread: posing on the CPU, checking and packing, mapping
    // transfer buffers, and recording commands. The GPU's work is in none of them.
    double pose_time;
    double pack_time;
    double map_time;
    double record_time;
    uint64_t upload_bytes;
    uint64_t draw_calls;
    // Buffers that had to be made or made larger. Zero in a steady frame.
    uint64_t buffer_growths;
    // Buffers and textures held.
    uint64_t gpu_bytes;
    uint64_t invalid_characters;
    // Summed over the views. A crowd hears these and the rest from the GPU, a few frames late.
    uint64_t triangles;
    uint64_t drawn;
    uint64_t culled;
    // Those of `culled` that occluders hide, and that fall between samples.
    uint64_t occluded;
    uint64_t too_small;
    // Characters that were posed singly, and that could not be for want of `pose_budget`.
    uint64_t own_poses;
    uint64_t over_budget;
    // Characters left out because their rig does not fit on the device.
    uint64_t uninstalled_characters;
    uint64_t reserved[15];
} throng_stats;

// ---- The crowd renderer ----------------------------------------------------------------------------

// How a crowd trades exactness for speed and memory.
typedef struct {
    // How many pixels a level of detail may stray from the full rig. Default 1; below zero, none.
    float level_error;
    // The same, for a shared pose from a character's own.
    float pose_error;
    // Bytes of GPU memory for poses. Default 64 MiB; at most 128 MiB.
    size_t pose_budget;
    // How many of a view's nearest blended characters are drawn strictly in order. Default 4,096.
    size_t sorted_blended;
    // Draws also those that a view cannot see, for comparison.
    bool no_cull;
    uint64_t reserved[8];
} throng_crowd_desc;

// Draws any number of characters of any number of rigs, culled and posed on the GPU. Each frame,
// prepare it outside any pass, and draw it inside yours.
typedef struct {
    uint64_t id;
} throng_crowd;

// What to make ready to draw.
typedef struct {
    // At most THRONG_MAX_VIEWS. A character that several see is posed once.
    const throng_view *views;
    size_t view_count;
    // Either may be zero. A frame is uploaded whole, and a population's changes alone.
    throng_frame frame;
    throng_population population;
    // Poses everybody twice, for your shader's `v_previous_clip`. A frame's characters are matched by
    // id with those of `previous`, which may be zero.
    bool motion_vectors;
    throng_frame previous;
    uint64_t reserved[8];
} throng_prepare_desc;

// Makes a crowd. `device` is kept, and must outlive it. `desc` may be null.
// Fails with THRONG_ERROR_GPU if the device takes none of throng's shaders.
throng_result throng_crowd_create(SDL_GPUDevice *device,
                                  const throng_crowd_desc *desc,
                                  throng_crowd *crowd);

// Destroys a crowd and its pipelines. Submit or cancel what you recorded with it first; frames that
// are in flight need no waiting for. After a lost device, make a new crowd on the new one.
throng_result throng_crowd_destroy(throng_crowd crowd);

// Changes its options for later frames, as a quality setting would, but for `pose_budget`. `desc` may
// be null.
throng_result throng_crowd_set_options(throng_crowd crowd, const throng_crowd_desc *desc);

// Changes its look for later draws.
throng_result throng_crowd_set_look(throng_crowd crowd, const throng_look *look);

// Changes it to have a pipeline. Fails if the device cannot draw into the targets, or the shader
// does not fit, and says how.
throng_result throng_crowd_create_pipeline(throng_crowd crowd,
                                           const throng_pipeline_desc *desc,
                                           throng_pipeline *pipeline);

// Changes it to be without a pipeline, as when a shader is reloaded.
throng_result throng_crowd_destroy_pipeline(throng_crowd crowd, throng_pipeline pipeline);

// Changes it by copying a rig to the GPU now, as the next prepare otherwise would: behind a loading
// screen, say. An error says why the rig does not fit; the crowd goes on without it.
throng_result throng_crowd_install(throng_crowd crowd, throng_rig rig);

// Changes it to draw a new frame, by recording copy and compute passes into `commands`, which is from
// its device and has no pass open. It reads the frames and the population, and never waits for the GPU.
// Submit or cancel `commands` before you prepare again, and submit it before any other command buffer
// that draws the crowd. It may submit command buffers of its own, as to install a rig. If it fails,
// the frame before can no longer be drawn.
throng_result throng_crowd_prepare(throng_crowd crowd,
                                   SDL_GPUCommandBuffer *commands,
                                   const throng_prepare_desc *desc);

// Draws what was prepared, from the view at index `view`, into `pass`, which is open on `commands` and
// has the pipeline's targets. It counts as reading, so threads may record passes at once; they take
// turns inside. It keeps your viewport and scissor, and replaces the pipeline, the vertex stage's
// bindings, fragment samplers 0 to 5, and uniforms 0 and 1.
// Fails with THRONG_ERROR_ORDER before the first prepare.
throng_result throng_crowd_draw(throng_crowd crowd,
                                SDL_GPUCommandBuffer *commands,
                                SDL_GPURenderPass *pass,
                                size_t view,
                                throng_pipeline pipeline);

// Reads its statistics.
throng_result throng_crowd_stats(throng_crowd crowd, throng_stats *stats);

// Changes its statistics to those of the frame prepared last, which must have been submitted. It
// stalls until the GPU has done that, so it is for tests and tools.
throng_result throng_crowd_wait_for_stats(throng_crowd crowd);

// ---- The skinned renderer --------------------------------------------------------------------------

// Draws instances of one rig from palettes that you compute, at full detail and without culling. Give
// it a rig once; then in each frame, set the frame, upload it in a copy pass and draw it in a render
// pass. A call that comes before the one it needs fails with THRONG_ERROR_ORDER.
typedef struct {
    uint64_t id;
} throng_skinned;

// A vertex in the bind pose.
typedef struct {
    float position[3];
    // Zero for flat shading.
    float normal[3];
    // V runs down.
    float uv[2];
    // Taken as it is.
    float color[4];
} throng_vertex;

// The joints that move a vertex. The weights are normalised for you.
typedef struct {
    uint32_t joints[4];
    float weights[4];
} throng_influence;

// A mesh of your own.
typedef struct {
    // There are `vertex_count` of each.
    const throng_vertex *vertices;
    const throng_influence *influences;
    size_t vertex_count;
    // Three to a triangle, anticlockwise from outside.
    const uint32_t *indices;
    size_t index_count;
    // The base colour: sRGB red, green, blue and alpha bytes, top row first. Null with no size.
    const uint8_t *texture;
    uint32_t texture_width;
    uint32_t texture_height;
    uint64_t reserved[8];
} throng_mesh;

// One character of a skinned renderer.
typedef struct {
    // From model space to the world. It must be affine.
    throng_mat4 transform;
    // All zero changes nothing.
    float tint[4];
    uint64_t reserved[2];
} throng_instance;

// What a skinned renderer holds.
typedef struct {
    bool has_rig;
    size_t joint_count;
    // In the frame that was set last.
    size_t instance_count;
    throng_stats stats;
    uint64_t reserved[4];
} throng_skinned_info;

// Makes a renderer, whose default pipeline draws the opaque phase into `targets`, back faces too.
// `device` is kept, and must outlive it.
throng_result throng_skinned_create(SDL_GPUDevice *device,
                                    const throng_targets *targets,
                                    throng_skinned *skinned);

// Shuts a renderer down and destroys it, with its pipelines, as throng_crowd_destroy does a crowd.
throng_result throng_skinned_destroy(throng_skinned skinned);

// Changes it to have a rig, made of your own meshes. It takes only one: a second fails with
// THRONG_ERROR_ORDER. A mesh that is refused is named, and you may try again.
throng_result throng_skinned_set_meshes(throng_skinned skinned,
                                        const throng_mesh *meshes,
                                        size_t mesh_count,
                                        size_t joint_count);

// As throng_skinned_set_meshes, with a copy of a loaded rig and its whole materials.
throng_result throng_skinned_set_rig(throng_skinned skinned, throng_rig rig);

// Changes its frame. `palettes` has, for each instance in turn, an affine matrix for each joint: its
// model-space matrix times its inverse bind matrix. Aligned to 16 bytes, they are copied only once.
// If their count is wrong, the frame before is kept.
throng_result throng_skinned_set_frame(throng_skinned skinned,
                                       const throng_mat4 *palettes,
                                       size_t matrix_count,
                                       const throng_instance *instances,
                                       size_t instance_count);

// Changes its frame to those characters of `frame` that have `rig`, posed on the CPU. That is the rig
// given to throng_skinned_set_rig. It reads `frame`, and for motion vectors `previous`, which may be zero.
throng_result throng_skinned_pose_frame(throng_skinned skinned,
                                        throng_rig rig,
                                        throng_frame frame,
                                        throng_frame previous);

// Changes it by recording the upload of its frame into `pass`, which is open on `commands`, from its
// device. A frame that the GPU has already is not sent again. It never waits.
throng_result throng_skinned_upload(throng_skinned skinned,
                                    SDL_GPUCommandBuffer *commands,
                                    SDL_GPUCopyPass *pass);

// Changes it to send its frame again. Call it when you have cancelled the last upload's command buffer.
throng_result throng_skinned_forget_upload(throng_skinned skinned);

// Draws the uploaded frame, as throng_crowd_draw does. A zero `pipeline` is the default one. The view's
// occluders are ignored.
throng_result throng_skinned_draw(throng_skinned skinned,
                                  SDL_GPUCommandBuffer *commands,
                                  SDL_GPURenderPass *pass,
                                  const throng_view *view,
                                  throng_pipeline pipeline);

// As throng_crowd_set_look.
throng_result throng_skinned_set_look(throng_skinned skinned, const throng_look *look);

// As throng_crowd_create_pipeline.
throng_result throng_skinned_create_pipeline(throng_skinned skinned,
                                             const throng_pipeline_desc *desc,
                                             throng_pipeline *pipeline);

// As throng_crowd_destroy_pipeline.
throng_result throng_skinned_destroy_pipeline(throng_skinned skinned, throng_pipeline pipeline);

// Reads what it holds, and its statistics.
throng_result throng_skinned_get_info(throng_skinned skinned, throng_skinned_info *info);

// ---- Recording -------------------------------------------------------------------------------------

// Where and how to record.
typedef struct {
    // The file, which is replaced.
    const char *path;
    // In place of a file: how many of the latest seconds to keep in memory, as for a kill-cam.
    double keep_seconds;
    // Your frames a second, or about that if you give each its time. Default 60.
    double fps;
    // Keeps no more a second than this. By default, all.
    double max_fps;
    // Keeps every bit. By default numbers are rounded, finer than the eye sees.
    bool lossless;
    // Waits when the encoder is 16 frames behind. By default the frame is dropped, and the next says so.
    bool wait;
    // Puts the rigs into the recording, for sharing.
    bool embed_rigs;
    // Whatever you want to say about it, such as the level: `metadata_count` of each.
    const char *const *metadata_keys;
    const char *const *metadata_values;
    size_t metadata_count;
    uint64_t reserved[8];
} throng_recorder_desc;

// Records frames, encoding them on a thread of its own. `throng replay` plays the result.
typedef struct {
    uint64_t id;
} throng_recorder;

// A point of view, looking along its own -Z. With neither `field_of_view` nor `height` there is none.
typedef struct {
    float position[3];
    float rotation[4];
    // From top to bottom: the angle of a perspective lens, or else the metres of an orthographic one.
    float field_of_view;
    float height;
    // It jumped here, so nothing interpolates from the frame before.
    bool cut;
} throng_camera;

// Something that happened, shown as a mark on the timeline.
typedef struct {
    const char *name;
    // Seconds on your clock.
    double time;
    // With `has_character`, the id of the one that it happened to.
    uint64_t character;
    bool has_character;
    // Your own bytes.
    const void *data;
    size_t data_size;
    uint64_t reserved[2];
} throng_event;

// When a frame was, and what came with it.
typedef struct {
    // Seconds on your clock, which never goes back.
    double time;
    // Your own number for the frame.
    uint64_t tick;
    throng_camera camera;
    // What happened since the frame before. Playback leaves these out; see throng_recording_events.
    const throng_event *events;
    size_t event_count;
    // Your own bytes, such as the inputs.
    const void *data;
    size_t data_size;
    // How many frames were lost just before this one.
    uint32_t dropped;
    uint64_t reserved[4];
} throng_moment;

// Starts a recorder. Fails with THRONG_ERROR_FILE if the file cannot be made.
throng_result throng_recorder_create(const throng_recorder_desc *desc, throng_recorder *recorder);

// Waits for the frames in its queue, finishes its file and destroys it. THRONG_ERROR_FILE says that
// the file is not whole; the recorder is destroyed even so.
throng_result throng_recorder_destroy(throng_recorder recorder);

// Changes it by a copy of `frame`, which it reads. With a null `moment`, that comes one tick after the
// last. A frame that is over a limit, or whose time goes back, is refused and recording can go on.
// A failure to write comes back from a later call, and from all after that.
throng_result throng_recorder_record(throng_recorder recorder,
                                     throng_frame frame,
                                     const throng_moment *moment);

// Changes a recorder with `keep_seconds` by waiting for its queue, and writes what it holds to a file.
// Recording goes on.
throng_result throng_recorder_save(throng_recorder recorder, const char *path);

// ---- Playback --------------------------------------------------------------------------------------

// What to play: a file, one in memory, or what a recorder with `keep_seconds` holds now.
typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
    // It is changed, as by throng_recorder_save.
    throng_recorder recorder;
    // More places to look for its rigs.
    const char *const *rig_folders;
    size_t rig_folder_count;
    uint64_t reserved[8];
} throng_recording_desc;

// An open recording, of which only a few seconds are kept in memory.
typedef struct {
    uint64_t id;
} throng_recording;

// What a recording holds.
typedef struct {
    size_t frame_count;
    // In its fullest frame.
    size_t max_characters;
    double fps;
    // The times of its first and last frames, on the game's clock.
    double start_time;
    double end_time;
    // Its end is missing, as when its writer was killed.
    bool is_recovered;
    uint64_t reserved[8];
} throng_recording_info;

// Takes an event, and the index of its frame.
typedef void (*throng_event_callback)(void *user, size_t index, const throng_event *event);

// Opens a recording. It plays on the rigs that you have loaded, and loads any others from inside it or
// from the disk; those last until no recording is open, and your own loads wait meanwhile. A rig that
// is not found is logged, and its characters are not drawn.
// Fails with THRONG_ERROR_FILE, or with THRONG_ERROR_VERSION for a later release's file.
throng_result throng_recording_open(const throng_recording_desc *desc, throng_recording *recording);

// Destroys an open recording. Its file stays.
throng_result throng_recording_close(throng_recording recording);

// Reads its length and rate.
throng_result throng_recording_get_info(throng_recording recording, throng_recording_info *info);

// Reads the metadata under `key`, or fails with THRONG_ERROR_NOT_FOUND. It lasts until this thread's
// next call that gives a string.
throng_result throng_recording_metadata(throng_recording recording,
                                        const char *key,
                                        const char **value);

// Changes the recording's place, and `frame` to the one at `index`. Any order works; forwards is the
// fastest. `moment` may be null; its `data` lasts until the recording next changes. A damaged frame
// fails with THRONG_ERROR_FILE, and the others can still be read.
throng_result throng_recording_read(throng_recording recording,
                                    size_t index,
                                    throng_frame frame,
                                    throng_moment *moment);

// As throng_recording_read, for the instant at `time` between two frames. Time clamps to the
// recording. The moment is the earlier frame's, with the camera interpolated.
throng_result throng_recording_sample(throng_recording recording,
                                      double time,
                                      throng_frame frame,
                                      throng_moment *moment);

// Changes the recording's place by reading the whole file, and then calls `on_event` on this thread
// for each event, in order.
throng_result throng_recording_events(throng_recording recording,
                                      throng_event_callback on_event,
                                      void *user);

#ifdef __cplusplus
}
#endif

#endif
