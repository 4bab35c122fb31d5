// throng's skinned renderer as a C++ class: it owns its handle, and an error is an exception.
#pragma once

#include <throng.h>

#include <stdexcept>
#include <utility>
#include <vector>

class SkinnedRenderer {
public:
    SkinnedRenderer(SDL_GPUDevice *device, const throng_targets &targets) {
        check(throng_skinned_create(device, &targets, &handle_));
    }
    SkinnedRenderer(SkinnedRenderer &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    SkinnedRenderer &operator=(SkinnedRenderer &&other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~SkinnedRenderer() { throng_skinned_destroy(handle_); }

    void set_rig(const std::vector<throng_mesh> &meshes, size_t joint_count) {
        check(throng_skinned_set_meshes(handle_, meshes.data(), meshes.size(), joint_count));
    }

    void set_frame(const std::vector<throng_mat4> &palettes, const std::vector<throng_instance> &instances) {
        check(throng_skinned_set_frame(handle_, palettes.data(), palettes.size(), instances.data(),
                                       instances.size()));
    }

    void upload(SDL_GPUCommandBuffer *commands, SDL_GPUCopyPass *pass) {
        check(throng_skinned_upload(handle_, commands, pass));
    }

    void draw(SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass, const throng_view &view) const {
        check(throng_skinned_draw(handle_, commands, pass, &view, {}));
    }

    throng_skinned_info info() const {
        throng_skinned_info info;
        check(throng_skinned_get_info(handle_, &info));
        return info;
    }

    // For an engine that ends its device before this object. A second call does nothing.
    void shutdown() { check(throng_skinned_destroy(std::exchange(handle_, {}))); }

private:
    static void check(throng_result result) {
        if (result != THRONG_OK) throw std::runtime_error(throng_last_error());
    }

    throng_skinned handle_{};
};
