// Views as throng takes them: right-handed, looking down -Z, with depth from 0 to 1.
#include "host.h"

static float dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static Point cross(Point a, Point b) {
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Point normalize(Point a) {
    float scale = 1 / SDL_sqrtf(dot(a, a));
    return (Point){a.x * scale, a.y * scale, a.z * scale};
}

static throng_mat4 look_at(Point eye, Point target) {
    Point z = normalize((Point){eye.x - target.x, eye.y - target.y, eye.z - target.z});
    Point x = normalize(cross((Point){0, 1, 0}, z));
    Point y = cross(z, x);
    return (throng_mat4){{
        x.x, y.x, z.x, 0,
        x.y, y.y, z.y, 0,
        x.z, y.z, z.z, 0,
        -dot(x, eye), -dot(y, eye), -dot(z, eye), 1,
    }};
}

throng_view perspective_view(Point eye, Point target, float radians) {
    const float closest = 0.5f, furthest = 500, aspect = (float)HOST_WIDTH / HOST_HEIGHT;
    float y = SDL_cosf(radians / 2) / SDL_sinf(radians / 2), z = furthest / (closest - furthest);
    return (throng_view){
        .view = look_at(eye, target),
        .projection = {{[0] = y / aspect, [5] = y, [10] = z, [11] = -1, [14] = z * closest}},
        .width = HOST_WIDTH,
        .height = HOST_HEIGHT,
        .samples = 1,
    };
}

throng_view orthographic_view(Point eye, Point target, float radius, Uint32 texels) {
    return (throng_view){
        .view = look_at(eye, target),
        .projection = {{[0] = 1 / radius, [5] = 1 / radius, [10] = -1 / (4 * radius), [15] = 1}},
        .width = texels,
        .height = texels,
        .depth_clamp = true,
    };
}
