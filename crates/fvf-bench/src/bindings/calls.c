/* Times one call through the C library. See mod.rs. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "fvf.h"

#define OK(call) if ((call) != FVF_STATUS_OK) abort()

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    size_t count = strtoul(argv[4], NULL, 10);
    FvfLayout *from, *to;
    FvfRepack *repack = NULL;
    FvfProcessor *processor = NULL;
    FvfTessellator *tessellator = NULL;
    FvfState *state;
    FvfSize size = { .vertices = count };

    OK(fvf_configure(1, NULL));
    OK(fvf_layout_parse(argv[2], &from));
    OK(fvf_layout_parse(argv[3], &to));
    OK(fvf_state_new(&state));
    OK(fvf_state_set_render_state(state, 136 /* D3DRS_CLIPPING */, 0));
    if (!strcmp(argv[1], "repack")) {
        OK(fvf_repack_new(from, to, false, &repack));
    } else if (!strcmp(argv[1], "process")) {
        OK(fvf_processor_new(state, NULL, from, to, &processor));
    } else {
        FvfDraw draw = { .primitive = 4 /* D3DPT_TRIANGLELIST */, .primitive_count = count / 3 };
        FvfDetail detail = { .segments = { 8, 8, 8, 8 } };
        OK(fvf_tessellator_new_n_patches(from, &draw, 3, 1, &detail, &tessellator));
        OK(fvf_tessellator_size(tessellator, &size));
    }

    size_t stride = fvf_layout_vertex_size(from, 0), out_stride = fvf_layout_vertex_size(to, 0);
    void *in = malloc(count * stride), *out = malloc(size.vertices * out_stride);
    if (fread(in, stride, count, stdin) != count) return 1;
    FvfStream input = { in, count * stride, stride };
    FvfStreamMut output = { out, size.vertices * out_stride, out_stride };
    FvfJob job = { &input, 1, &output, 1, count };

    size_t batch = 1 + 10000 / size.vertices;
    double least = 1e9, end = now() + atof(argv[5]);
    for (int turn = 0; turn < 4 || now() < end; turn++) {
        double start = now();
        for (size_t n = 0; n < batch; n++) {
            OK(repack      ? fvf_repack_run(repack, &input, 1, &output, 1, count)
               : processor ? fvf_processor_run(processor, state, &job)
                           : fvf_tessellator_run(tessellator, &input, 1, NULL, &output));
        }
        double each = (now() - start) / batch;
        if (each < least) least = each;
    }
    return !fwrite(&least, sizeof least, 1, stdout) || !fwrite(out, out_stride, size.vertices, stdout);
}
