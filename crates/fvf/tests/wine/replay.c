/* Makes the Direct3D 9 calls that a script lists, and writes their results.
 *
 * Usage: replay SCRIPT RESULTS. Each call is a number, a length in bytes and that many bytes. */

#include <d3dx9.h>
#include <stdio.h>

enum call { RENDER_STATE, TRANSFORM, VIEWPORT, MATERIAL, LIGHT, PROCESS, CONSTANTS, SHADE };
enum { SIDE = 64 };

#define CHECK(call) if (FAILED(call)) { fprintf(stderr, "failed: %s\n", #call); exit(1); }
#define DEVICE(method, ...) CHECK(IDirect3DDevice9_##method(device, ##__VA_ARGS__))

static IDirect3DDevice9 *device;
static FILE *results;

static void open_device(void) {
    D3DPRESENT_PARAMETERS present = { .BackBufferWidth = SIDE, .BackBufferHeight = SIDE,
        .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE };
    HWND window = CreateWindowA("static", "", WS_POPUP, 0, 0, SIDE, SIDE, NULL, NULL, NULL, NULL);
    CHECK(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0, D3DDEVTYPE_HAL, window,
        D3DCREATE_HARDWARE_VERTEXPROCESSING, &present, &device));
}

/* Writes `count` vertices, processed from one FVF to another. */
static void process(DWORD from, DWORD to, UINT count, const void *vertices) {
    UINT from_size = D3DXGetFVFVertexSize(from), to_size = D3DXGetFVFVertexSize(to);
    IDirect3DVertexBuffer9 *source, *destination;
    void *data;
    DEVICE(CreateVertexBuffer, count * from_size, 0, from, D3DPOOL_SYSTEMMEM, &source, NULL);
    DEVICE(CreateVertexBuffer, count * to_size, 0, to, D3DPOOL_SYSTEMMEM, &destination, NULL);
    CHECK(IDirect3DVertexBuffer9_Lock(source, 0, 0, &data, 0));
    memcpy(data, vertices, count * from_size);
    CHECK(IDirect3DVertexBuffer9_Unlock(source));
    DEVICE(SetFVF, from);
    DEVICE(SetStreamSource, 0, source, 0, from_size);
    DEVICE(ProcessVertices, 0, 0, count, destination, NULL, 0);
    CHECK(IDirect3DVertexBuffer9_Lock(destination, 0, 0, &data, D3DLOCK_READONLY));
    fwrite(data, to_size, count, results);
}

static ID3DXBuffer *assemble(const char *text) {
    ID3DXBuffer *code, *errors = NULL;
    if (FAILED(D3DXAssembleShader(text, strlen(text), NULL, NULL, 0, &code, &errors))) {
        fprintf(stderr, "%s\n%s", text, errors ? (char *)errors->lpVtbl->GetBufferPointer(errors) : "");
        exit(1);
    }
    return code;
}

/* Writes the length and bytecode of a vs_3_0 shader, and then its TEXCOORD0 for each vertex. A
 * vertex is the place of a point in the top row, and two sets of four floats. */
static void shade(UINT count, const float *vertices) {
    ID3DXBuffer *code = assemble((const char *)(vertices + 12 * count));
    ID3DXBuffer *copy = assemble("ps_3_0\ndcl_texcoord0 v0\nmov oC0, v0\n");
    DWORD size = code->lpVtbl->GetBufferSize(code);
    IDirect3DVertexShader9 *shader;
    IDirect3DPixelShader9 *pixel_shader;
    IDirect3DSurface9 *target, *pixels;
    D3DLOCKED_RECT locked;
    fwrite(&size, 4, 1, results);
    fwrite(code->lpVtbl->GetBufferPointer(code), 1, size, results);

    DEVICE(CreateVertexShader, code->lpVtbl->GetBufferPointer(code), &shader);
    DEVICE(CreatePixelShader, copy->lpVtbl->GetBufferPointer(copy), &pixel_shader);
    DEVICE(CreateRenderTarget, SIDE, 1, D3DFMT_A32B32G32R32F, 0, 0, FALSE, &target, NULL);
    DEVICE(CreateOffscreenPlainSurface, SIDE, 1, D3DFMT_A32B32G32R32F, D3DPOOL_SYSTEMMEM, &pixels, NULL);
    DEVICE(SetRenderTarget, 0, target);
    DEVICE(SetVertexShader, shader);
    DEVICE(SetPixelShader, pixel_shader);
    DEVICE(SetFVF, D3DFVF_XYZW | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE4(0) | D3DFVF_TEXCOORDSIZE4(1));
    DEVICE(BeginScene);
    DEVICE(DrawPrimitiveUP, D3DPT_POINTLIST, count, vertices, 48);
    DEVICE(EndScene);
    DEVICE(GetRenderTargetData, target, pixels);
    CHECK(IDirect3DSurface9_LockRect(pixels, &locked, NULL, D3DLOCK_READONLY));
    fwrite(locked.pBits, 16, count, results);
}

int main(int argc, char **argv) {
    static DWORD head[2], a[1 << 14];
    FILE *script = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!script || !(results = fopen(argv[2], "wb"))) return 2;
    open_device();
    while (fread(head, 4, 2, script) == 2) {
        if (head[1] > sizeof a || fread(a, 1, head[1], script) != head[1]) return 2;
        switch (head[0]) {
        case RENDER_STATE: DEVICE(SetRenderState, a[0], a[1]); break;
        case TRANSFORM: DEVICE(SetTransform, a[0], (D3DMATRIX *)(a + 1)); break;
        case VIEWPORT: DEVICE(SetViewport, (D3DVIEWPORT9 *)a); break;
        case MATERIAL: DEVICE(SetMaterial, (D3DMATERIAL9 *)a); break;
        case LIGHT:
            DEVICE(SetLight, a[0], (D3DLIGHT9 *)(a + 2));
            DEVICE(LightEnable, a[0], a[1]);
            break;
        case PROCESS: process(a[0], a[1], a[2], a + 3); break;
        case CONSTANTS: /* Two booleans, two integer registers, and floats to the end. */
            DEVICE(SetVertexShaderConstantB, 0, (BOOL *)a, 2);
            DEVICE(SetVertexShaderConstantI, 0, (int *)(a + 2), 2);
            DEVICE(SetVertexShaderConstantF, 0, (float *)(a + 10), (head[1] - 40) / 16);
            break;
        case SHADE: shade(a[0], (float *)(a + 1)); break;
        }
    }
    return fclose(results);
}
