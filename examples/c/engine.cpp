// An engine with meshes and animation of its own, which asks throng only to draw: a field of swaying
// reeds, each a chain of joints. With --out F.png it needs no display.
#include "host.h"
#include "skinned_renderer.hpp"

#include <SDL3/SDL_main.h>

#include <cmath>

namespace {

// Each joint is half a metre above the last, and has a ring of vertices.
constexpr uint32_t JOINTS = 6, SIDES = 8, ROW = 24;
constexpr float BONE = 0.5f;

struct Reed {
    std::vector<throng_vertex> vertices;
    std::vector<throng_influence> influences;
    std::vector<uint32_t> indices;

    Reed() {
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            float up = float(joint) / (JOINTS - 1), radius = 0.15f * (1 - up);
            for (uint32_t side = 0; side < SIDES; side++) {
                float angle = 2 * SDL_PI_F * float(side) / SIDES, x = std::sin(angle), z = std::cos(angle);
                vertices.push_back({{x * radius, float(joint) * BONE, z * radius}, {x, 0, z}, {}, {up, 0.6f, 0.1f, 1}});
                influences.push_back({{joint}, {1}});
                if (joint > 0) {
                    uint32_t a = joint * SIDES + side, b = joint * SIDES + (side + 1) % SIDES;
                    indices.insert(indices.end(), {a - SIDES, b - SIDES, b, a - SIDES, b, a});
                }
            }
        }
    }

    throng_mesh mesh() const {
        throng_mesh mesh{};
        mesh.vertices = vertices.data();
        mesh.influences = influences.data();
        mesh.vertex_count = vertices.size();
        mesh.indices = indices.data();
        mesh.index_count = indices.size();
        return mesh;
    }
};

// Turns about Z, then moves.
throng_mat4 matrix(float angle, float x, float y, float z) {
    float s = std::sin(angle), c = std::cos(angle);
    return {{c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

// Appends one reed's palette, with each joint bent by `bend` from its parent.
void pose(float bend, std::vector<throng_mat4> &palettes) {
    float x = 0, y = 0;
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        float angle = bend * float(joint), s = std::sin(angle), c = std::cos(angle);
        float bound = float(joint) * BONE; // the inverse bind matrix moves down by this
        palettes.push_back(matrix(angle, x + s * bound, y - c * bound, 0));
        x -= s * BONE;
        y += c * BONE;
    }
}

void run(Host &host) {
    throng_targets targets{};
    targets.colors[0] = HOST_COLOR;
    targets.depth = HOST_DEPTH;
    SkinnedRenderer renderer(host.device, targets);
    renderer.set_rig({Reed().mesh()}, JOINTS);

    const throng_view camera = perspective_view({0, 8, 9}, {0, 0, -6}, 0.8f);
    std::vector<throng_mat4> palettes;
    std::vector<throng_instance> instances;
    float time = 0;
    while (SDL_GPUCommandBuffer *commands = host_begin(&host)) {
        time += float(host.seconds);
        palettes.clear();
        instances.clear();
        for (uint32_t i = 0; i < ROW * ROW; i++) {
            float x = float(i % ROW) - ROW / 2, z = -float(i / ROW);
            pose(0.25f * std::sin(2 * time + (x + z) / 4), palettes);
            instances.emplace_back().transform = matrix(0, x, 0, z);
        }
        renderer.set_frame(palettes, instances);

        SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
        renderer.upload(commands, copy);
        SDL_EndGPUCopyPass(copy);

        SDL_GPURenderPass *pass = host_pass(commands, host.color, host.depth);
        renderer.draw(commands, pass, camera);
        SDL_EndGPURenderPass(pass);
        host_submit(&host, commands);
    }
    const throng_skinned_info info = renderer.info();
    SDL_Log("%zu reeds in %" SDL_PRIu64 " draw", info.instance_count, info.stats.draw_calls);
    renderer.shutdown();
}

} // namespace

int main(int argc, char **argv) {
    Host host = host_open(argc, argv);
    try {
        run(host);
    } catch (const std::exception &error) {
        SDL_LogError(SDL_LOG_CATEGORY_APPLICATION, "%s", error.what());
        return 1;
    }
    host_close(&host);
    return 0;
}
