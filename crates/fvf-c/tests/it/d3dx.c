/* The recorded D3DX cases, which the test writes to cases.h as calls of these macros. */

#include <fvf_d3dx9.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define EXPECT(truth) if (!(truth)) failures++, printf("%s:%d: %s\n", __FILE__, __LINE__, #truth);
#define LIST(...) { const D3DVERTEXELEMENT9 list[] = { __VA_ARGS__ D3DDECL_END() };

#define TO_LIST(fvf, ...) LIST(__VA_ARGS__) EXPECT(D3DXDeclaratorFromFVF(fvf, out) == D3D_OK && !memcmp(out, list, sizeof list)) }
#define NO_LIST(fvf) EXPECT(D3DXDeclaratorFromFVF(fvf, out) == D3DERR_INVALIDCALL)
#define TO_FVF(fvf, ...) LIST(__VA_ARGS__) EXPECT(D3DXFVFFromDeclarator(list, &code) == D3D_OK && code == fvf) }
#define NO_FVF(...) LIST(__VA_ARGS__) EXPECT(D3DXFVFFromDeclarator(list, &code) == D3DERR_INVALIDCALL) }
#define FVF_SIZE(fvf, size) EXPECT(D3DXGetFVFVertexSize(fvf) == size)
#define LIST_SIZE(length, stream, size, ...) LIST(__VA_ARGS__) EXPECT(D3DXGetDeclLength(list) == length && D3DXGetDeclVertexSize(list, stream) == size) }
/* Windows machines differ, so each case has two answers. */
#define HALF(bits, a, b, back_a, back_b) single.word = bits; \
    D3DXFloat32To16Array(&half, &single.value, 1), D3DXFloat16To32Array(&single.value, &half, 1); \
    EXPECT((half.value == a && single.word == back_a) || (half.value == b && single.word == back_b))

int main(void) {
    const D3DVERTEXELEMENT9 patch[] = { { 1, 4, 7, 0, 0, 0 }, { 1, 4, 7, 3, 3, 0 }, D3DDECL_END() };
    const float segments[4] = { 4, 4, 4, 4 };
    float in_place[3] = { 1, -2, 0.5f };
    union { uint32_t word; float value; } single;
    D3DVERTEXELEMENT9 out[MAX_FVF_DECL_SIZE];
    D3DXFLOAT16 half;
    DWORD code, triangles, vertices;
#include "cases.h"

    EXPECT(D3DXGenerateOutputDecl(out, patch) == D3D_OK && out[1].Stream == 0 && out[1].Offset == 8 && out[1].Type == 2)
    EXPECT(D3DXRectPatchSize(segments, &triangles, &vertices) == D3D_OK && triangles == 32 && vertices == 25)
    EXPECT(D3DXTriPatchSize(segments, &triangles, &vertices) == D3D_OK && triangles == 16 && vertices == 15)
    D3DXFloat16To32Array(in_place, D3DXFloat32To16Array((D3DXFLOAT16 *)in_place, in_place, 3), 3);
    EXPECT(in_place[0] == 1 && in_place[1] == -2 && in_place[2] == 0.5f)
    EXPECT(D3DXDeclaratorFromFVF(2, NULL) == D3DERR_INVALIDCALL && D3DXFVFFromDeclarator(NULL, &code) == D3DERR_INVALIDCALL)
    EXPECT(D3DXRectPatchSize(NULL, &triangles, &vertices) == D3DERR_INVALIDCALL && D3DXTriPatchSize(segments, &code, NULL) == D3DERR_INVALIDCALL)
    EXPECT(D3DXGetDeclVertexSize(NULL, 0) == 0 && D3DXGetDeclLength(NULL) == 0 && !D3DXFloat16To32Array(NULL, &half, 1))
    return failures || puts("passed") < 0;
}
