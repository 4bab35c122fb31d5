#include "host.h"

#include <stdlib.h>

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
// Keeps the graphics driver loaded, or LeakSanitizer would take what its globals hold for leaks.
int dlclose(void *library) {
    (void)library;
    return 0;
}
#endif

void host_require(bool holds, const char *what, const char *(*why)(void)) {
    if (!holds) {
        SDL_LogError(SDL_LOG_CATEGORY_APPLICATION, "%s: %s", what, why());
        exit(1);
    }
}

SDL_GPUTexture *host_texture(const Host *host, SDL_GPUTextureFormat format, Uint32 width, Uint32 height) {
    SDL_GPUTextureUsageFlags target =
        format == HOST_DEPTH ? SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET : SDL_GPU_TEXTUREUSAGE_COLOR_TARGET;
    SDL_GPUTexture *texture = SDL_CreateGPUTexture(host->device, &(SDL_GPUTextureCreateInfo){
        .format = format,
        .usage = target | SDL_GPU_TEXTUREUSAGE_SAMPLER,
        .width = width,
        .height = height,
        .layer_count_or_depth = 1,
        .num_levels = 1,
    });
    CHECK_SDL(texture);
    return texture;
}

Host host_open(int argc, char **argv) {
    Host host = {.frames_left = -1};
    for (int i = 1; i < argc; i += 2) {
        if (i + 1 < argc && SDL_strcmp(argv[i], "--out") == 0) {
            host.out = argv[i + 1];
        } else if (i + 1 < argc && SDL_strcmp(argv[i], "--frames") == 0 && SDL_atoi(argv[i + 1]) > 0) {
            host.frames_left = SDL_atoi(argv[i + 1]);
        } else {
            SDL_Log("usage: %s [--out F.png] [--frames N]", argv[0]);
            exit(2);
        }
    }
    CHECK(throng_check_version(THRONG_API_VERSION));
    if (host.out) {
        host.frames_left = SDL_max(host.frames_left, 1);
#ifndef SDL_PLATFORM_APPLE // Metal comes only with the system's own driver
        SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "offscreen", SDL_HINT_OVERRIDE);
#endif
    }
    CHECK_SDL(SDL_Init(SDL_INIT_VIDEO));
    CHECK_SDL(host.device = SDL_CreateGPUDevice(throng_shader_formats(), false, NULL));
    if (!host.out) {
        CHECK_SDL(host.window = SDL_CreateWindow("throng", HOST_WIDTH, HOST_HEIGHT, 0));
        CHECK_SDL(SDL_ClaimWindowForGPUDevice(host.device, host.window));
        CHECK_SDL(SDL_SetGPUSwapchainParameters(host.device, host.window,
                                                SDL_GPU_SWAPCHAINCOMPOSITION_SDR_LINEAR,
                                                SDL_GPU_PRESENTMODE_VSYNC));
    }
    host.color = host_texture(&host, HOST_COLOR, HOST_WIDTH, HOST_HEIGHT);
    host.depth = host_texture(&host, HOST_DEPTH, HOST_WIDTH, HOST_HEIGHT);
    host.ticks = SDL_GetTicksNS();
    return host;
}

SDL_GPUCommandBuffer *host_begin(Host *host) {
    host->clicked = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_EVENT_QUIT) {
            host->frames_left = 0;
        } else if (event.type == SDL_EVENT_MOUSE_BUTTON_DOWN) {
            host->clicked = true;
            host->pointer[0] = event.button.x;
            host->pointer[1] = event.button.y;
        }
    }
    if (host->frames_left == 0) return NULL;
    if (host->frames_left > 0) host->frames_left--;

    // A picture should not depend on how fast it was drawn.
    Uint64 now = SDL_GetTicksNS();
    host->seconds = host->out ? 0.5 : (double)(now - host->ticks) / SDL_NS_PER_SECOND;
    host->ticks = now;
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(host->device);
    CHECK_SDL(commands);
    return commands;
}

SDL_GPURenderPass *host_pass(SDL_GPUCommandBuffer *commands, SDL_GPUTexture *color, SDL_GPUTexture *depth) {
    SDL_GPUColorTargetInfo sky = {
        .texture = color,
        .clear_color = {0.4f, 0.6f, 0.8f, 1},
        .load_op = SDL_GPU_LOADOP_CLEAR,
    };
    SDL_GPUDepthStencilTargetInfo empty = {.texture = depth, .clear_depth = 1, .load_op = SDL_GPU_LOADOP_CLEAR};
    return SDL_BeginGPURenderPass(commands, &sky, color ? 1 : 0, &empty);
}

void host_submit(Host *host, SDL_GPUCommandBuffer *commands) {
    SDL_GPUBlitInfo blit = {
        .source = {.texture = host->color, .w = HOST_WIDTH, .h = HOST_HEIGHT},
        .load_op = SDL_GPU_LOADOP_DONT_CARE,
    };
    SDL_GPUBlitRegion *screen = &blit.destination;
    if (host->window) {
        CHECK_SDL(SDL_WaitAndAcquireGPUSwapchainTexture(commands, host->window, &screen->texture,
                                                        &screen->w, &screen->h));
    }
    if (screen->texture) SDL_BlitGPUTexture(commands, &blit);
    CHECK_SDL(SDL_SubmitGPUCommandBuffer(commands));
    if (!host->window) CHECK_SDL(SDL_WaitForGPUIdle(host->device));
}

SDL_Surface *host_read(const Host *host) {
    const Uint32 size = 4 * HOST_WIDTH * HOST_HEIGHT;
    SDL_GPUTransferBufferCreateInfo info = {.usage = SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, .size = size};
    SDL_GPUTransferBuffer *buffer = SDL_CreateGPUTransferBuffer(host->device, &info);
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(host->device);
    SDL_Surface *picture = SDL_CreateSurface(HOST_WIDTH, HOST_HEIGHT, SDL_PIXELFORMAT_RGBA32);
    CHECK_SDL(buffer && commands && picture);

    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    SDL_GPUTextureRegion all = {.texture = host->color, .w = HOST_WIDTH, .h = HOST_HEIGHT, .d = 1};
    SDL_DownloadFromGPUTexture(pass, &all, &(SDL_GPUTextureTransferInfo){.transfer_buffer = buffer});
    SDL_EndGPUCopyPass(pass);
    CHECK_SDL(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(host->device));

    const void *pixels = SDL_MapGPUTransferBuffer(host->device, buffer, false);
    CHECK_SDL(pixels);
    SDL_memcpy(picture->pixels, pixels, size);
    SDL_UnmapGPUTransferBuffer(host->device, buffer);
    SDL_ReleaseGPUTransferBuffer(host->device, buffer);
    return picture;
}

void host_close(Host *host) {
    if (host->out) {
        SDL_Surface *picture = host_read(host);
        CHECK_SDL(SDL_SavePNG(picture, host->out));
        SDL_DestroySurface(picture);
    }
    SDL_ReleaseGPUTexture(host->device, host->color);
    SDL_ReleaseGPUTexture(host->device, host->depth);
    if (host->window) {
        SDL_ReleaseWindowFromGPUDevice(host->device, host->window);
        SDL_DestroyWindow(host->window);
    }
    SDL_DestroyGPUDevice(host->device);
    SDL_Quit();
}
