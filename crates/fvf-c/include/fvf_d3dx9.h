// D3DX 9's declaration, patch size and half-float functions, served by fvf.
//
// Include this after Direct3D's headers, or without them. The names are macros, so calls go to fvf
// even where d3dx9.h has declared them. Results and error codes are D3DX's.

#ifndef FVF_D3DX9_H
#define FVF_D3DX9_H

#include "fvf.h"

#if !defined(_WINDEF_) && !defined(_MINWINDEF_)
#ifdef _WIN32 // The types that windows.h would define, in case it follows.
typedef unsigned long DWORD;
typedef long HRESULT;
#else
typedef uint32_t DWORD;
typedef int32_t HRESULT;
#endif
typedef unsigned int UINT;
typedef float FLOAT;
#endif

#ifndef D3DDECL_END
typedef struct _D3DVERTEXELEMENT9 {
    uint16_t Stream, Offset;
    uint8_t Type, Method, Usage, UsageIndex;
} D3DVERTEXELEMENT9;
#define D3DDECL_END() { 0xFF, 0, 17, 0, 0, 0 }
#endif

#ifndef D3D_OK
#define D3D_OK ((HRESULT)0)
#endif
#ifndef D3DERR_INVALIDCALL
#define D3DERR_INVALIDCALL ((HRESULT)0x8876086C)
#endif

#if !defined(__D3DX9MATH_H__) && !defined(__D3DX9MATH_H)
typedef struct D3DXFLOAT16 {
    uint16_t value;
} D3DXFLOAT16;
#endif

// Microsoft's header has this as an enumerator of the same value.
#ifndef MAX_FVF_DECL_SIZE
#define MAX_FVF_DECL_SIZE 65
#endif

static inline HRESULT fvf_D3DXDeclaratorFromFVF(DWORD fvf, D3DVERTEXELEMENT9 *declaration) {
    return fvf_d3dx_declarator_from_fvf(fvf, declaration);
}

static inline HRESULT fvf_D3DXFVFFromDeclarator(const D3DVERTEXELEMENT9 *declaration, DWORD *fvf) {
    return fvf_d3dx_fvf_from_declarator(declaration, (uint32_t *)fvf);
}

static inline HRESULT fvf_D3DXRectPatchSize(const float *segments, DWORD *triangles, DWORD *vertices) {
    return fvf_d3dx_rect_patch_size(segments, (uint32_t *)triangles, (uint32_t *)vertices);
}

static inline HRESULT fvf_D3DXTriPatchSize(const float *segments, DWORD *triangles, DWORD *vertices) {
    return fvf_d3dx_tri_patch_size(segments, (uint32_t *)triangles, (uint32_t *)vertices);
}

static inline D3DXFLOAT16 *fvf_D3DXFloat32To16Array(D3DXFLOAT16 *out, const float *in, UINT count) {
    return (D3DXFLOAT16 *)fvf_d3dx_float32_to_16_array(out, in, count);
}

#define D3DXDeclaratorFromFVF fvf_D3DXDeclaratorFromFVF
#define D3DXFVFFromDeclarator fvf_D3DXFVFFromDeclarator
#define D3DXGetFVFVertexSize fvf_d3dx_get_fvf_vertex_size
#define D3DXGetDeclLength fvf_d3dx_get_decl_length
#define D3DXGetDeclVertexSize fvf_d3dx_get_decl_vertex_size
#define D3DXGenerateOutputDecl fvf_d3dx_generate_output_decl
#define D3DXRectPatchSize fvf_D3DXRectPatchSize
#define D3DXTriPatchSize fvf_D3DXTriPatchSize
#define D3DXFloat16To32Array fvf_d3dx_float16_to_32_array
#define D3DXFloat32To16Array fvf_D3DXFloat32To16Array

#endif
