// How a Direct3D 9 wrapper serves SetNPatchMode and ProcessVertices with fvf.

#include <fvf.h>

#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <vector>

static void check(FvfStatus status) {
    if (status != FVF_STATUS_OK) throw std::runtime_error(fvf_last_error());
}

// Calls a function whose last argument receives a handle, and owns that handle.
template <class T, class Make, class... Arguments>
static std::shared_ptr<T> own(void (*free)(T *), Make make, Arguments... arguments) {
    T *handle;
    check(make(arguments..., &handle));
    return {handle, free};
}

class Device {
    std::shared_ptr<FvfState> state = own(fvf_state_free, fvf_state_new);
    std::map<std::tuple<uint32_t, uint32_t, uint64_t>, std::shared_ptr<FvfProcessor>> processors;
    FvfStream stream{};
    FvfDetail detail{};
    uint32_t fvf = 0;

    static auto layout(uint32_t code) { return own(fvf_layout_free, fvf_layout_from_fvf, code); }

public:
    // Every render state can be forwarded: those that do not bear on vertices are ignored.
    void SetRenderState(uint32_t which, uint32_t value) { check(fvf_state_set_render_state(state.get(), which, value)); }
    void SetFVF(uint32_t code) { fvf = code; }
    void SetStreamSource(const void *data, size_t size, size_t stride) { stream = {data, size, stride}; }
    void SetNPatchMode(float segments) { detail.segments[0] = segments; }

    // The vertices and indices to hand to the real GPU. A mesh that is drawn again can keep its plan.
    std::pair<std::vector<float>, std::vector<uint32_t>> DrawPrimitive(uint32_t type, uint32_t start, uint32_t count) {
        const uint32_t cubic = 3, linear = 1, index32 = 102;
        FvfDraw draw{type, count, start, 0, nullptr, 0, 0};
        auto plan = own(fvf_tessellator_free, fvf_tessellator_new_n_patches, layout(fvf).get(), &draw, cubic, linear, &detail);
        FvfSize size;
        check(fvf_tessellator_size(plan.get(), &size));

        std::vector<float> vertices(size.vertices * size.vertex_size / 4);
        std::vector<uint32_t> indices(3 * size.triangles);
        FvfStreamMut output{vertices.data(), 4 * vertices.size(), size.vertex_size};
        check(fvf_tessellator_run(plan.get(), &stream, 1, nullptr, &output));
        check(fvf_tessellator_indices(plan.get(), index32, indices.data(), 4 * indices.size()));
        return {vertices, indices};
    }

    // Matrices and lights can change freely. Only other modes or layouts need another processor.
    void ProcessVertices(size_t source_start, size_t destination_start, size_t count, FvfStreamMut output, uint32_t to) {
        auto &processor = processors[{fvf, to, fvf_state_modes_hash(state.get())}];
        if (!processor)
            processor = own(fvf_processor_free, fvf_processor_new, state.get(), nullptr, layout(fvf).get(), layout(to).get());
        FvfJob job{&stream, 1, &output, 1, count, source_start, destination_start, nullptr, nullptr, nullptr, 0};
        check(fvf_processor_run(processor.get(), state.get(), &job));
    }
};

int main() {
    const uint32_t xyz_normal = 0x12, xyzrhw = 0x4, triangle_list = 4, lighting = 137;
    const float corners[3][6] = {{1, 0, 0, 1, 0, 0}, {0, 1, 0, 0, 1, 0}, {0, 0, 1, 0, 0, 1}};
    Device device;
    device.SetRenderState(lighting, false);
    device.SetFVF(xyz_normal);
    device.SetStreamSource(corners, sizeof corners, sizeof corners[0]);

    device.SetNPatchMode(4);
    auto [vertices, indices] = device.DrawPrimitive(triangle_list, 0, 1);
    std::printf("%zu vertices, %zu triangles\n", vertices.size() / 6, indices.size() / 3);

    float screen[3][4];
    device.ProcessVertices(0, 0, 3, {screen, sizeof screen, sizeof screen[0]}, xyzrhw);
    std::printf("first corner at %g, %g\n", screen[0][0], screen[0][1]);
}
