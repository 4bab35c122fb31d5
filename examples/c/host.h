// What an engine has already: a device, a window or a picture to draw into, and cameras.
#ifndef HOST_H
#define HOST_H

#include <SDL3/SDL.h>
#include <throng.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HOST_WIDTH 1280
#define HOST_HEIGHT 720
#define HOST_COLOR SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB
#define HOST_DEPTH SDL_GPU_TEXTUREFORMAT_D32_FLOAT

// End the program with the reason, where a game would handle it.
#define CHECK(call) host_require((call) == THRONG_OK, #call, throng_last_error)
#define CHECK_SDL(call) host_require((call) != 0, #call, SDL_GetError)

typedef struct {
    SDL_GPUDevice *device;
    SDL_Window *window; // null with --out
    SDL_GPUTexture *color, *depth;
    const char *out;
    int frames_left; // below zero, until the window is closed
    Uint64 ticks;
    // Of the current frame.
    double seconds;
    bool clicked;
    float pointer[2];
} Host;

// Reads --out F.png, which needs no display, and --frames N.
Host host_open(int argc, char **argv);
// Begins a frame, or gives null when the program should end.
SDL_GPUCommandBuffer *host_begin(Host *host);
// Clears its targets. With a null `color` it has only depth.
SDL_GPURenderPass *host_pass(SDL_GPUCommandBuffer *commands, SDL_GPUTexture *color, SDL_GPUTexture *depth);
void host_submit(Host *host, SDL_GPUCommandBuffer *commands);
// The latest frame, as red, green, blue and alpha bytes.
SDL_Surface *host_read(const Host *host);
// With --out, saves the last frame first.
void host_close(Host *host);

SDL_GPUTexture *host_texture(const Host *host, SDL_GPUTextureFormat format, Uint32 width, Uint32 height);
void host_require(bool holds, const char *what, const char *(*why)(void));

typedef struct {
    float x, y, z;
} Point;

// A camera for the host's picture, with a vertical field of view.
throng_view perspective_view(Point eye, Point target, float radians);
// A light that covers `radius` metres around `target`, in a square of `texels`.
throng_view orthographic_view(Point eye, Point target, float radius, Uint32 texels);

#ifdef __cplusplus
}
#endif

#endif
