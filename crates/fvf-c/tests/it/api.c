/* Every function of fvf.h, with good arguments, null pointers and short buffers. */

#include <fvf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(truth) if (!(truth)) { printf("line %d: %s: %s\n", __LINE__, #truth, fvf_last_error()); exit(1); }
#define OK(call) EXPECT((call) == FVF_STATUS_OK)
#define FAILS(status, call) EXPECT((call) == FVF_STATUS_##status && *fvf_last_error())

static FvfLayout *parse(const char *text) {
    FvfLayout *layout;
    OK(fvf_layout_parse(text, &layout));
    return layout;
}

static void count_finding(const FvfFinding *finding, void *count) {
    *(int *)count += !strcmp(finding->rule, "offset-aligned") && finding->element == 1 && finding->is_error;
}

static void layouts(void) {
    const FvfElement list[] = { { 0, 0, 2, 0, 0, 0 }, { 0, 14, 4, 0, 10, 0 }, { 0xFF, 0, 17, 0, 0, 0 } };
    const uint32_t d3d8[] = { 0x20000000, 0x40020000, 0xFFFFFFFF };
    FvfElement copy[3];
    FvfLayout *layout = NULL;
    char text[4096];
    size_t len;
    int found = 0;
    FvfCheck check = { .report = count_finding, .user = &found };

    FAILS(BAD_LAYOUT, fvf_layout_parse("xyz|nromal", &layout));
    EXPECT(!layout && strstr(fvf_last_error(), "did you mean"));
    FAILS(BAD_ARGUMENT, fvf_layout_parse(NULL, &layout));
    FAILS(BAD_ARGUMENT, fvf_layout_from_fvf(0x112, NULL));
    FAILS(BAD_ARGUMENT, fvf_layout_from_elements(NULL, 65, &layout));
    FAILS(BAD_LAYOUT, fvf_layout_from_d3d8(d3d8, 2, &layout));
    OK(fvf_layout_from_d3d8(d3d8, 3, &layout));
    EXPECT(fvf_layout_fvf(layout) == 2 && fvf_layout_fvf(NULL) == 0);
    fvf_layout_free(layout);

    OK(fvf_layout_from_elements(list, 65, &layout));
    EXPECT(fvf_layout_vertex_size(layout, 0) == 18);
    FAILS(BAD_BUFFER, fvf_layout_elements(layout, copy, 2, &len));
    OK(fvf_layout_elements(layout, copy, len, NULL));
    EXPECT(!memcmp(copy, list, sizeof list));
    OK(fvf_layout_text(layout, NULL, 0, &len));
    OK(fvf_layout_text(layout, text, len, NULL));
    EXPECT(strlen(text) + 1 == len);
    OK(fvf_layout_generate(layout, FVF_LANGUAGE_VULKAN, text, sizeof text, NULL));
    EXPECT(strstr(text, "VK_FORMAT_R32G32B32_SFLOAT"));
    fvf_layout_free(layout);
    fvf_layout_free(NULL);

    FAILS(BAD_LAYOUT, fvf_check_elements(list, 3, &check));
    EXPECT(found == 1);
    OK(fvf_check_fvf(0x112, NULL));
}

static void bindings(void) {
    const uint8_t records[] = { 1, 2, 3, 4, 9, 5, 6, 7, 8 };
    FvfStream input = { records, sizeof records, 5 };
    FvfLayout *layout = parse("psize:float1");
    FvfBinding *binding;
    FvfAttribute attribute;
    FvfBuffer buffer;
    uint8_t out[8];
    size_t len;

    FAILS(BAD_ARGUMENT, fvf_binding_new(layout, 99, NULL, 0, false, &binding));
    OK(fvf_binding_new(layout, FVF_TARGET_VULKAN, &input.stride, 1, false, &binding));
    OK(fvf_binding_attributes(binding, &attribute, 1, NULL));
    OK(fvf_binding_buffers(binding, &buffer, 1, NULL));
    EXPECT(attribute.format == 100 /* VK_FORMAT_R32_SFLOAT */ && buffer.repack && buffer.stride == 4);
    FAILS(BAD_BUFFER, fvf_binding_repack(binding, 0, &input, 1, 2, out, 7));
    OK(fvf_binding_repack(binding, 0, &input, 1, 2, out, 8));
    EXPECT(!memcmp(out, "\1\2\3\4\5\6\7\10", 8));
    OK(fvf_binding_shader(binding, NULL, 0, &len));
    fvf_binding_free(binding);
    fvf_layout_free(layout);
}

static void repack(void) {
    FvfLayout *from = parse("color:d3dcolor"), *to = parse("color:float4");
    uint32_t *colors = malloc(8);
    float *floats = calloc(8, 4);
    FvfStream input = { colors, 8, 4 }, nothing = { NULL, 8, 4 }, itself = { floats, 8, 4 };
    FvfStreamMut output = { floats, 32, 16 }, short_output = { floats, 31, 16 };
    FvfRepack *plan;
    colors[0] = 0xFFFF0000, colors[1] = 0x000000FF;

    FAILS(BAD_ARGUMENT, fvf_repack_new(from, NULL, false, &plan));
    OK(fvf_repack_new(from, to, false, &plan));
    FAILS(BAD_BUFFER, fvf_repack_run(plan, &input, 1, &output, 1, 3));
    FAILS(BAD_BUFFER, fvf_repack_run(plan, &input, 1, &output, 1, (size_t)-1));
    FAILS(BAD_BUFFER, fvf_repack_run(plan, &input, 1, &short_output, 1, 2));
    FAILS(BAD_BUFFER, fvf_repack_run(plan, &itself, 1, &output, 1, 2));
    FAILS(BAD_BUFFER, fvf_repack_run(plan, NULL, 0, &output, 1, 2));
    FAILS(BAD_ARGUMENT, fvf_repack_run(plan, &nothing, 1, &output, 1, 2));
    FAILS(BAD_ARGUMENT, fvf_repack_run(NULL, &input, 1, &output, 1, 2));
    EXPECT(floats[0] == 0);
    OK(fvf_repack_run(plan, &input, 1, &output, 1, 2));
    EXPECT(floats[0] == 1 && floats[3] == 1 && floats[6] == 1 && floats[7] == 0);
    fvf_repack_free(plan), fvf_layout_free(from), fvf_layout_free(to), free(colors), free(floats);
}

static void fixed_function(void) {
    const float vertices[2][6] = { { 0, 0, 0.5f, 0, 0, -1 }, { 5, 0, 0.5f, 0, 0, -1 } };
    const float world[16] = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5f, 0, 0, 1 }, material[17] = { 1, 0, 1, 1 };
    const struct { uint32_t type; float rest[25]; } light = { 3, { 1, 1, 0.2f, [17] = 1 } };
    const struct { uint32_t place[4]; float depth[2]; } viewport = { { 0, 0, 100, 100 }, { 0, 1 } };
    struct { float position[4]; uint32_t color; } out[2];
    uint32_t flags[2], status[2];
    FvfStream input = { vertices, sizeof vertices, 24 };
    FvfStreamMut output = { out, sizeof out, 20 };
    FvfJob job = { &input, 1, &output, 1, 2, .clip_flags = flags, .clip_status = status };
    FvfLayout *from = parse("xyz|normal"), *to = parse("xyzrhw|diffuse");
    FvfProcessor *processor, *blend;
    FvfState *state;
    uint64_t modes;

    OK(fvf_state_new(&state));
    modes = fvf_state_modes_hash(state);
    OK(fvf_processor_new(state, NULL, from, to, &processor));
    FAILS(BAD_PIPELINE, fvf_processor_new_blend(state, to, from, &blend));
    OK(fvf_state_set_transform(state, 256, world));
    OK(fvf_state_set_viewport(state, &viewport));
    OK(fvf_state_set_material(state, material));
    OK(fvf_state_set_light(state, 7, &light));
    OK(fvf_state_enable_light(state, 7, true));
    FAILS(BAD_STATE, fvf_state_set_transform(state, 1, world));
    FAILS(BAD_STATE, fvf_state_set_clip_plane(state, 6, world));
    FAILS(BAD_STATE, fvf_state_set_textured(state, 8, false));
    FAILS(BAD_STATE, fvf_state_set_texture_stage_state(state, 8, 11, 0));
    FAILS(BAD_ARGUMENT, fvf_state_set_light(state, 0, NULL));
    FAILS(BAD_ARGUMENT, fvf_processor_run(processor, state, NULL));
    OK(fvf_processor_run(processor, state, &job));
    EXPECT(out[0].position[0] == 75 && out[0].color == 0xFFFF0033 && out[1].position[0] == 5.5f);
    EXPECT(flags[0] == 0 && flags[1] == 2 && status[0] == 2 && status[1] == 0);
    job.destination_start = 1;
    FAILS(BAD_BUFFER, fvf_processor_run(processor, state, &job));

    EXPECT(modes == fvf_state_modes_hash(state));
    OK(fvf_state_set_render_state(state, 137, 0));
    EXPECT(modes != fvf_state_modes_hash(state));
    FAILS(MODES_CHANGED, fvf_processor_run(processor, state, &job));
    fvf_processor_free(processor), fvf_state_free(state), fvf_layout_free(from), fvf_layout_free(to);
}

static void shaders(void) {
    const char *source = "vs_3_0\ndcl_position v0\ndcl_position o0\ndcl_2d s0\ntexldl r0, v0, s0\n"
                         "rep i0\nif b0\nadd r0, r0, c1\nendif\nendrep\nmov o0, r0";
    const float texels[2] = { 10, 20 }, vertex[4] = { 0.75f }, one[4] = { 1, 1, 1, 1 };
    const int32_t thrice[4] = { 3 };
    const uint32_t cut_short = 0xFFFE0200;
    float out[4];
    FvfSurface surface = { texels, sizeof texels, 8, 0 };
    FvfSampler sampler = { 0 };
    FvfStream input = { vertex, 16, 16 };
    FvfStreamMut output = { out, 16, 16 };
    FvfJob job = { &input, 1, &output, 1, 1, .samplers = &sampler, .sampler_count = 1 };
    FvfLayout *layout = parse("xyzw");
    FvfProcessor *processor;
    FvfTexture *texture;
    FvfShader *shader;
    FvfState *state;
    size_t len;

    FAILS(BAD_SHADER, fvf_shader_new(&cut_short, 4, &shader));
    OK(fvf_shader_assemble(source, &shader));
    OK(fvf_shader_text(shader, NULL, 0, &len));
    FAILS(BAD_BUFFER, fvf_texture_new(114 /* R32F */, 3, 1, 0, &surface, 1, &texture));
    OK(fvf_texture_new(114, 2, 1, 0, &surface, 1, &texture));
    sampler.texture = texture;
    OK(fvf_state_new(&state));
    OK(fvf_state_set_options(state, false, true));
    OK(fvf_state_set_floats(state, 1, one, 1));
    OK(fvf_state_set_integers(state, 0, thrice, 1));
    OK(fvf_state_set_booleans(state, 0, thrice, 1));
    FAILS(BAD_STATE, fvf_state_set_floats(state, 8192, one, 1));
    FAILS(BAD_STATE, fvf_state_set_variable(state, shader, "tint", one, 4));
    OK(fvf_processor_new(state, shader, layout, layout, &processor));
    OK(fvf_processor_run(processor, state, &job));
    EXPECT(out[0] == 23 && out[1] == 4);
    fvf_processor_free(processor), fvf_state_free(state), fvf_shader_free(shader);
    fvf_texture_free(texture), fvf_layout_free(layout);
}

static void patches(void) {
    const float corners[4] = { 0, 2, 4, 6 };
    const uint32_t rect[7] = { 0, 0, 2, 2, 2, 0, 1 }, tri[4] = { 0, 4, 0, 1 };
    float out[9];
    uint16_t indices[24];
    FvfDetail detail = { .segments = { 2, 2, 2, 2 } };
    FvfDraw draw = { .primitive = 4, .primitive_count = 9, .indices = indices, .indices_size = sizeof indices, .index_format = 101 };
    FvfStream input = { corners, sizeof corners, 4 };
    FvfStreamMut output = { out, sizeof out, 4 }, short_output = { out, 32, 4 };
    FvfLayout *layout = parse("fog:float1"), *written;
    FvfTessellator *plan;
    FvfSize size;

    FAILS(BAD_PATCH, fvf_tessellator_new_tri(layout, tri, &detail, &plan));
    FAILS(BAD_PATCH, fvf_tessellator_new_n_patches(layout, &draw, 3, 1, &detail, &plan));
    FAILS(BAD_ARGUMENT, fvf_tessellator_new_rect(layout, rect, NULL, &plan));
    OK(fvf_tessellator_new_rect(layout, rect, &detail, &plan));
    OK(fvf_tessellator_size(plan, &size));
    OK(fvf_tessellator_layout(plan, &written));
    EXPECT(size.vertices == 9 && size.triangles == 8 && fvf_layout_vertex_size(written, 0) == size.vertex_size);
    FAILS(BAD_PATCH, fvf_tessellator_indices(plan, 101, indices, 47));
    OK(fvf_tessellator_indices(plan, 101, indices, 48));
    FAILS(BAD_BUFFER, fvf_tessellator_run(plan, &input, 1, NULL, &short_output));
    FAILS(BAD_ARGUMENT, fvf_tessellator_run(plan, &input, 1, NULL, NULL));
    OK(fvf_tessellator_run(plan, &input, 1, NULL, &output));
    EXPECT(out[1] == 1 && out[4] == 3 && out[8] == 6);
    fvf_tessellator_free(plan), fvf_layout_free(layout), fvf_layout_free(written);
}

int main(void) {
    FAILS(BAD_ARGUMENT, fvf_configure(1, "mmx"));
    OK(fvf_configure(1, NULL));
    layouts(), bindings(), repack(), fixed_function(), shaders(), patches();
    return puts("passed") < 0;
}
