// fvf: Direct3D 9's vertex stage, on any machine and without Direct3D.
//
// Errors. A function that can fail returns an FvfStatus, and fvf_last_error() then gives the
// message. After an error, results and output buffers are as they were, unless the function says
// otherwise. A null pointer is an error wherever it is not said to be allowed.
//
// Ownership. A function whose last argument is a pointer to a handle makes that handle, and you
// free it with the fvf_*_free of its type, which accepts null. Handles do not depend on the ones
// that they were made from. No pointer that you pass is kept after the call, except by
// fvf_texture_new. Every buffer is yours, and comes with its length.
//
// Threads. Any number of threads may use a handle at once through const pointers. A function that
// takes a non-const handle needs it to itself. Large runs use a pool of threads: see fvf_configure.
//
// This file is generated from the Rust source: FVF_RECORD=1 cargo test -p fvf-c writes it anew.

#ifndef FVF_H
#define FVF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went.
typedef enum FvfStatus {
  // It succeeded.
  FVF_STATUS_OK = 0,
  // A pointer is null or misaligned, or a number stands for nothing.
  FVF_STATUS_BAD_ARGUMENT = 1,
  // A layout is wrong.
  FVF_STATUS_BAD_LAYOUT = 2,
  // A buffer is missing, too short, or overlaps an output.
  FVF_STATUS_BAD_BUFFER = 3,
  // A state was given a value that it cannot have.
  FVF_STATUS_BAD_STATE = 4,
  // Shader bytecode is wrong.
  FVF_STATUS_BAD_SHADER = 5,
  // Patches cannot be tessellated as asked.
  FVF_STATUS_BAD_PATCH = 6,
  // The layouts, the state and the shader do not go together, or the shader ran for too long.
  FVF_STATUS_BAD_PIPELINE = 7,
  // The state's modes are no longer those that the processor was built for. Build another.
  FVF_STATUS_MODES_CHANGED = 8,
  // A fault in fvf itself.
  FVF_STATUS_INTERNAL = 9,
} FvfStatus;

// The APIs that a layout can be bound on.
typedef enum FvfTarget {
  FVF_TARGET_VULKAN = 0,
  FVF_TARGET_D3D11 = 1,
  FVF_TARGET_GL = 2,
  FVF_TARGET_METAL = 3,
  FVF_TARGET_WEBGPU = 4,
} FvfTarget;

// What `fvf_layout_generate` can write.
typedef enum FvfLanguage {
  FVF_LANGUAGE_C = 0,
  FVF_LANGUAGE_RUST = 1,
  FVF_LANGUAGE_WGSL = 2,
  FVF_LANGUAGE_WGPU = 3,
  FVF_LANGUAGE_VULKAN = 4,
  FVF_LANGUAGE_D3D11 = 5,
  FVF_LANGUAGE_GL = 6,
  FVF_LANGUAGE_METAL = 7,
} FvfLanguage;

// The generations of drivers.
typedef enum FvfDriver {
  // DirectX 9 with ps_3_0.
  FVF_DRIVER_PS3 = 0,
  // DirectX 9 without it.
  FVF_DRIVER_PS2 = 1,
  // Before DirectX 9, processing vertices in software.
  FVF_DRIVER_PRE9 = 2,
  // DirectX 8, processing them in hardware.
  FVF_DRIVER_DX8 = 3,
  // DirectX 7, processing them in hardware.
  FVF_DRIVER_DX7 = 4,
} FvfDriver;

// How a layout is bound on one API.
typedef struct FvfBinding FvfBinding;

// The elements of a vertex: a declaration, or what an FVF code stands for.
typedef struct FvfLayout FvfLayout;

// A plan that transforms, lights or shades vertices. It is built for the modes of a state, such
// as whether lighting is on. Matrices, lights and constants are read by each run.
typedef struct FvfProcessor FvfProcessor;

// A plan that converts vertices from one layout to another. To decode or encode, make one of the
// two a layout of floats.
typedef struct FvfRepack FvfRepack;

// A checked vertex shader, vs_1_1 to vs_3_0.
typedef struct FvfShader FvfShader;

// The part of a device's state that vertex processing reads.
typedef struct FvfState FvfState;

// A plan that turns control vertices into a triangle list. It does not depend on their values,
// so an animated mesh keeps its plan and its indices.
typedef struct FvfTessellator FvfTessellator;

// A view of texels that you own.
typedef struct FvfTexture FvfTexture;

// One input of the vertex shader. Its location is its place in the list.
typedef struct FvfAttribute {
  // The buffer that holds it.
  uint32_t slot;
  // Its first byte within a record of that buffer.
  uint32_t offset;
  // Its `VkFormat`, `DXGI_FORMAT` or `MTLVertexFormat`, or OpenGL's type. 0 on WebGPU.
  uint32_t format;
  // OpenGL's size argument.
  uint32_t gl_size;
  // What the shader must do, as `fvf_binding_shader` does it: 1 unpack, 2 sign-extend, 4 convert
  // to float, 8 normalise, 16 swap x and z, 32 set w to 1.
  uint32_t fix;
  // OpenGL's normalized argument.
  bool normalized;
  // Whether some devices lack the format.
  bool optional;
  // Its `D3DDECLUSAGE`.
  uint8_t usage;
  // Its usage index.
  uint8_t usage_index;
} FvfAttribute;

// One vertex buffer to bind.
typedef struct FvfBuffer {
  // Where to bind it.
  uint32_t slot;
  // The Direct3D 9 stream that it comes from.
  uint32_t stream;
  // The stride to bind it with.
  uint32_t stride;
  // Whether one record serves every vertex.
  bool constant;
  // Whether it must be made by `fvf_binding_repack`, since the API cannot bind the stream.
  bool repack;
} FvfBuffer;

// Records to read, at any alignment. Arrays of these are indexed by stream number, and a stream
// that is not used may be all zeros.
typedef struct FvfStream {
  // The first record.
  const void *data;
  // The bytes from there to the end of the buffer.
  size_t size;
  // The bytes from one record to the next. With 0, one record serves every vertex.
  size_t stride;
} FvfStream;

// The fields of `D3DCAPS9` that bear on layouts.
typedef struct FvfCaps {
  // `DeclTypes`.
  uint32_t decl_types;
  // `FVFCaps`.
  uint32_t fvf_caps;
  // `DevCaps`.
  uint32_t dev_caps;
  // `DevCaps2`.
  uint32_t dev_caps2;
  // `TextureCaps`.
  uint32_t texture_caps;
  // `MaxStreams`.
  uint32_t max_streams;
} FvfCaps;

// A rule that a layout breaks. Its strings last until the callback returns.
typedef struct FvfFinding {
  // The rule's name, such as "offset-aligned".
  const char *rule;
  // What is wrong.
  const char *message;
  // How to mend it.
  const char *help;
  // The element's place in the list, or −1 if no one element is at fault.
  int32_t element;
  // Whether it is an error, and not a warning.
  bool is_error;
} FvfFinding;

// What to check a layout for. All zeros is a ps3 driver with every cap, and a vertex shader.
typedef struct FvfCheck {
  // Makes an error of all that the documentation forbids.
  bool strict;
  // Checks for fixed function.
  bool fixed_function;
  // Checks the layout as the destination of `ProcessVertices`.
  bool as_output;
  // An `FvfDriver`.
  uint32_t driver;
  // The device's caps, or null for all.
  const struct FvfCaps *caps;
  // The shader that the layout must feed, or null.
  const struct FvfShader *shader;
  // Called with each finding and with `user`, if it is not null. It must not throw.
  void (*report)(const struct FvfFinding *finding, void *user);
  // Anything.
  void *user;
} FvfCheck;

// The same bytes as a `D3DVERTEXELEMENT9`.
typedef struct FvfElement {
  // The stream, or 0xFF in the end marker.
  uint16_t stream;
  // The first byte within a record.
  uint16_t offset;
  // A `D3DDECLTYPE`.
  uint8_t element_type;
  // A `D3DDECLMETHOD`.
  uint8_t method;
  // A `D3DDECLUSAGE`.
  uint8_t usage;
  // From 0 to 15.
  uint8_t usage_index;
} FvfElement;

// Records to write. They may overlap no other buffer of the call.
typedef struct FvfStreamMut {
  // The first record.
  void *data;
  // The bytes from there to the end of the buffer.
  size_t size;
  // The bytes from one record to the next.
  size_t stride;
} FvfStreamMut;

// A texture with its sampler states. All zeros is no texture and Direct3D's defaults.
typedef struct FvfSampler {
  // The texture, or null.
  const struct FvfTexture *texture;
  // A `D3DTEXTUREADDRESS` for u, v and w, or 0 to wrap.
  uint32_t address[3];
  // A `D3DCOLOR`.
  uint32_t border_color;
  // `D3DSAMP_MAGFILTER`: NONE, POINT or LINEAR.
  uint32_t mag_filter;
  // `D3DSAMP_MINFILTER`.
  uint32_t min_filter;
  // `D3DSAMP_MIPFILTER`.
  uint32_t mip_filter;
  // `D3DSAMP_MIPMAPLODBIAS`.
  float lod_bias;
  // `D3DSAMP_MAXMIPLEVEL`.
  uint32_t max_mip_level;
  // `D3DSAMP_DMAPOFFSET`.
  uint32_t dmap_offset;
} FvfSampler;

// What one run works on. Start from all zeros.
typedef struct FvfJob {
  // The source, by stream number.
  const struct FvfStream *inputs;
  // How many streams it has.
  size_t input_count;
  // The destination, by stream number.
  const struct FvfStreamMut *outputs;
  // How many streams it has.
  size_t output_count;
  // How many vertices to process.
  size_t count;
  // The first vertex read.
  size_t source_start;
  // The first vertex written.
  size_t destination_start;
  // Null, or room for `count` sets of `D3DCS_` flags. With CLIPPING on, a vertex that has any
  // flag stays in clip coordinates.
  uint32_t *clip_flags;
  // Null, or room for a `D3DCLIPSTATUS9`: the union of those flags, and their intersection.
  uint32_t *clip_status;
  // A shader's samplers, from s0.
  const struct FvfSampler *samplers;
  // How many there are.
  size_t sampler_count;
} FvfJob;

// The arguments of `DrawPrimitive` or `DrawIndexedPrimitive`.
typedef struct FvfDraw {
  // A `D3DPRIMITIVETYPE`.
  uint32_t primitive;
  // How many primitives.
  uint32_t primitive_count;
  // The first index, or without indices the first vertex.
  uint32_t start;
  // What is added to each index.
  int32_t base_vertex;
  // The index buffer, or null.
  const void *indices;
  // Its length in bytes.
  size_t indices_size;
  // `D3DFMT_INDEX16` (101) or `D3DFMT_INDEX32` (102).
  uint32_t index_format;
} FvfDraw;

// How finely patches are divided. Start from all zeros, and set `segments`.
typedef struct FvfDetail {
  // `pNumSegs`. N-patches use only the first, which is the value of `SetNPatchMode`.
  float segments[4];
  // `D3DRS_PATCHEDGESTYLE`.
  uint32_t edge_style;
  // `D3DRS_ADAPTIVETESS_X` to `_W`.
  float depth[4];
  // `D3DRS_MINTESSELLATIONLEVEL`.
  float min_level;
  // `D3DRS_MAXTESSELLATIONLEVEL`.
  float max_level;
  // For `D3DRS_ENABLEADAPTIVETESSELLATION`, the streams to fit the levels to. Otherwise null.
  const struct FvfStream *adaptive_inputs;
  // How many there are.
  size_t adaptive_input_count;
  // The layout to write, or null for what `D3DXGenerateOutputDecl` gives.
  const struct FvfLayout *output;
} FvfDetail;

// The size of a tessellator's output.
typedef struct FvfSize {
  // The vertices.
  size_t vertices;
  // The bytes of each.
  size_t vertex_size;
  // The triangles, each of three indices.
  size_t triangles;
} FvfSize;

// One level of one face, as `LockRect` or `LockBox` gives it.
typedef struct FvfSurface {
  // The first texel.
  const void *data;
  // The bytes from there to the end of the surface.
  size_t size;
  // The bytes from one row to the next.
  size_t row_pitch;
  // The bytes from one slice of a volume to the next.
  size_t slice_pitch;
} FvfSurface;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Plans how to bind `layout` on an `FvfTarget`. A stream with no entry in `strides` is packed.
// With `fallbacks`, only formats that every device has are used.
enum FvfStatus fvf_binding_new(const struct FvfLayout *layout,
                               uint32_t target,
                               const size_t *strides,
                               size_t stride_count,
                               bool fallbacks,
                               struct FvfBinding **out);

// Frees a binding.
void fvf_binding_free(struct FvfBinding *binding);

// Copies the attributes to `out`. The last three arguments work as in `fvf_layout_elements`.
enum FvfStatus fvf_binding_attributes(const struct FvfBinding *binding,
                                      struct FvfAttribute *out,
                                      size_t capacity,
                                      size_t *len);

// Copies the buffers to `out`, in the same way.
enum FvfStatus fvf_binding_buffers(const struct FvfBinding *binding,
                                   struct FvfBuffer *out,
                                   size_t capacity,
                                   size_t *len);

// Copies the API's shader source for `fetch_vertex`, which yields Direct3D's four floats for each
// attribute, to `out`, in the same way.
enum FvfStatus fvf_binding_shader(const struct FvfBinding *binding,
                                  char *out,
                                  size_t capacity,
                                  size_t *len);

// Fills the `size` bytes at `out` with `count` records of the buffer for `slot`.
enum FvfStatus fvf_binding_repack(const struct FvfBinding *binding,
                                  uint32_t slot,
                                  const struct FvfStream *inputs,
                                  size_t input_count,
                                  size_t count,
                                  void *out,
                                  size_t size);

// Copies source code that declares `layout` in an `FvfLanguage` to `out`. The last three arguments
// work as in `fvf_layout_elements`.
enum FvfStatus fvf_layout_generate(const struct FvfLayout *layout,
                                   uint32_t language,
                                   char *out,
                                   size_t capacity,
                                   size_t *len);

// Checks an array as `fvf_layout_from_elements` takes it. The result is `FVF_STATUS_BAD_LAYOUT`
// if any finding is an error. `check` may be null.
enum FvfStatus fvf_check_elements(const void *list, size_t capacity, const struct FvfCheck *check);

// The same for an FVF code.
enum FvfStatus fvf_check_fvf(uint32_t code, const struct FvfCheck *check);

// `D3DXDeclaratorFromFVF`.
int32_t fvf_d3dx_declarator_from_fvf(uint32_t code, void *out);

// `D3DXFVFFromDeclarator`.
int32_t fvf_d3dx_fvf_from_declarator(const void *declaration, uint32_t *out);

// `D3DXGetFVFVertexSize`.
uint32_t fvf_d3dx_get_fvf_vertex_size(uint32_t code);

// `D3DXGetDeclLength`. It is 0 for null.
uint32_t fvf_d3dx_get_decl_length(const void *declaration);

// `D3DXGetDeclVertexSize`.
uint32_t fvf_d3dx_get_decl_vertex_size(const void *declaration, uint32_t stream);

// `D3DXGenerateOutputDecl`.
int32_t fvf_d3dx_generate_output_decl(void *out, const void *declaration);

// `D3DXRectPatchSize`.
int32_t fvf_d3dx_rect_patch_size(const float *segments, uint32_t *triangles, uint32_t *vertices);

// `D3DXTriPatchSize`.
int32_t fvf_d3dx_tri_patch_size(const float *segments, uint32_t *triangles, uint32_t *vertices);

// `D3DXFloat16To32Array`.
float *fvf_d3dx_float16_to_32_array(float *out, const void *halves, uint32_t count);

// `D3DXFloat32To16Array`.
void *fvf_d3dx_float32_to_16_array(void *out, const float *floats, uint32_t count);

// Parses an FVF code or its flags, an element list such as "position:float3, normal:dec3n", or
// pasted C.
enum FvfStatus fvf_layout_parse(const char *source, struct FvfLayout **out);

// The layout that `SetFVF` makes of a code.
enum FvfStatus fvf_layout_from_fvf(uint32_t code, struct FvfLayout **out);

// Reads an array of `D3DVERTEXELEMENT9` or `FvfElement` up to its end marker, and never past
// `capacity` elements.
enum FvfStatus fvf_layout_from_elements(const void *list, size_t capacity, struct FvfLayout **out);

// Reads a Direct3D 8 declaration from `count` tokens, which must include its end.
enum FvfStatus fvf_layout_from_d3d8(const uint32_t *tokens, size_t count, struct FvfLayout **out);

// Frees a layout.
void fvf_layout_free(struct FvfLayout *layout);

// The bytes that a record of `stream` needs. It is 0 for an unused stream or a null layout.
size_t fvf_layout_vertex_size(const struct FvfLayout *layout, size_t stream);

// The FVF code that stands for the layout, or 0 if none does.
uint32_t fvf_layout_fvf(const struct FvfLayout *layout);

// Copies the elements and an end marker, 65 at most, to `out`. `len` may be null, and receives
// their number even if there is no room. With a null `out`, that is all that happens.
enum FvfStatus fvf_layout_elements(const struct FvfLayout *layout,
                                   struct FvfElement *out,
                                   size_t capacity,
                                   size_t *len);

// Copies the layout's element list, with its closing zero, to `out`. The last three arguments
// work as in `fvf_layout_elements`.
enum FvfStatus fvf_layout_text(const struct FvfLayout *layout,
                               char *out,
                               size_t capacity,
                               size_t *len);

// A processor for `shader`, or for fixed function if that is null. In `to`, POSITIONT receives
// screen coordinates and a FLOAT4 POSITION clip coordinates.
enum FvfStatus fvf_processor_new(const struct FvfState *state,
                                 const struct FvfShader *shader,
                                 const struct FvfLayout *from,
                                 const struct FvfLayout *to,
                                 struct FvfProcessor **out);

// A processor that only blends or tweens, and gives positions and directions in world space.
enum FvfStatus fvf_processor_new_blend(const struct FvfState *state,
                                       const struct FvfLayout *from,
                                       const struct FvfLayout *to,
                                       struct FvfProcessor **out);

// Frees a processor.
void fvf_processor_free(struct FvfProcessor *processor);

// Processes vertices. If a shader's loops pass their budget, some may have been written.
enum FvfStatus fvf_processor_run(const struct FvfProcessor *processor,
                                 const struct FvfState *state,
                                 const struct FvfJob *job);

// Elements pair up by usage and index, and one with no partner becomes zeros. Values saturate and
// round to nearest or, with `d3dx`, convert as in `CloneMesh`.
enum FvfStatus fvf_repack_new(const struct FvfLayout *from,
                              const struct FvfLayout *to,
                              bool d3dx,
                              struct FvfRepack **out);

// Frees a plan.
void fvf_repack_free(struct FvfRepack *repack);

// Converts `count` vertices. Bytes that no output element covers are left as they are.
enum FvfStatus fvf_repack_run(const struct FvfRepack *repack,
                              const struct FvfStream *inputs,
                              size_t input_count,
                              const struct FvfStreamMut *outputs,
                              size_t output_count,
                              size_t count);

// Reads bytecode up to its end token, which must lie within the `size` bytes.
enum FvfStatus fvf_shader_new(const void *bytecode, size_t size, struct FvfShader **out);

// Reads assembly language.
enum FvfStatus fvf_shader_assemble(const char *source, struct FvfShader **out);

// Frees a shader.
void fvf_shader_free(struct FvfShader *shader);

// Copies the disassembly to `out`. The last three arguments work as in `fvf_layout_elements`.
enum FvfStatus fvf_shader_text(const struct FvfShader *shader,
                               char *out,
                               size_t capacity,
                               size_t *len);

// A state with Direct3D's defaults, and a viewport of 640 × 480.
enum FvfStatus fvf_state_new(struct FvfState **out);

// Frees a state.
void fvf_state_free(struct FvfState *state);

// `SetRenderState`. A state that has no bearing on vertex processing is ignored.
enum FvfStatus fvf_state_set_render_state(struct FvfState *state, uint32_t which, uint32_t value);

// `SetTextureStageState`, likewise.
enum FvfStatus fvf_state_set_texture_stage_state(struct FvfState *state,
                                                 uint32_t stage,
                                                 uint32_t which,
                                                 uint32_t value);

// Says whether a stage has a texture, as all do at first. One that has none takes no output set.
enum FvfStatus fvf_state_set_textured(struct FvfState *state, uint32_t stage, bool textured);

// `SetTransform`. `matrix` is a `D3DMATRIX`, or 16 floats.
enum FvfStatus fvf_state_set_transform(struct FvfState *state, uint32_t which, const void *matrix);

// `SetViewport`. `viewport` is a `D3DVIEWPORT9`: four 32-bit integers and two floats.
enum FvfStatus fvf_state_set_viewport(struct FvfState *state, const void *viewport);

// `SetMaterial`. `material` is a `D3DMATERIAL9`, or 17 floats.
enum FvfStatus fvf_state_set_material(struct FvfState *state, const void *material);

// `SetLight`. `light` is a `D3DLIGHT9`: a 32-bit type and 25 floats.
enum FvfStatus fvf_state_set_light(struct FvfState *state, uint32_t index, const void *light);

// `LightEnable`.
enum FvfStatus fvf_state_enable_light(struct FvfState *state, uint32_t index, bool enabled);

// `SetClipPlane`, from four floats.
enum FvfStatus fvf_state_set_clip_plane(struct FvfState *state, uint32_t index, const float *plane);

// `SetVertexShaderConstantF`, from four floats for each of `count` registers.
enum FvfStatus fvf_state_set_floats(struct FvfState *state,
                                    uint32_t first,
                                    const float *values,
                                    uint32_t count);

// `SetVertexShaderConstantI`, likewise.
enum FvfStatus fvf_state_set_integers(struct FvfState *state,
                                      uint32_t first,
                                      const int32_t *values,
                                      uint32_t count);

// `SetVertexShaderConstantB`, from `count` of `BOOL`.
enum FvfStatus fvf_state_set_booleans(struct FvfState *state,
                                      uint32_t first,
                                      const int32_t *values,
                                      uint32_t count);

// Sets one of a shader's HLSL variables, such as "lights[2].colour", from `count` floats. A matrix
// is given as a `D3DMATRIX` holds it.
enum FvfStatus fvf_state_set_variable(struct FvfState *state,
                                      const struct FvfShader *shader,
                                      const char *name,
                                      const float *values,
                                      size_t count);

// Sets `D3DPV_DONOTCOPYDATA`, and whether 0 times anything is 0 in shaders. Both are off at first.
enum FvfStatus fvf_state_set_options(struct FvfState *state, bool do_not_copy_data, bool zero_wins);

// A hash of the state's modes: all that a processor is built for. Cache processors by it, their
// layouts and their shader. It may differ between versions of fvf, and is 0 for null.
uint64_t fvf_state_modes_hash(const struct FvfState *state);

// The message of this thread's last failed call, in UTF-8. It lasts until the next one fails.
const char *fvf_last_error(void);

// Limits every later run to `threads` threads, where 0 is one for each core, and to the
// instruction set `simd`, such as "avx2", where null is the best. Results never depend on either.
// It can be called once.
enum FvfStatus fvf_configure(size_t threads, const char *simd);

// Plans the N-patches of a draw of triangles. The degrees are the values of
// `D3DRS_POSITIONDEGREE` and `D3DRS_NORMALDEGREE`.
enum FvfStatus fvf_tessellator_new_n_patches(const struct FvfLayout *layout,
                                             const struct FvfDraw *draw,
                                             uint32_t position_degree,
                                             uint32_t normal_degree,
                                             const struct FvfDetail *detail,
                                             struct FvfTessellator **out);

// Plans what `DrawRectPatch` draws. `info` is a `D3DRECTPATCH_INFO`: seven 32-bit integers.
enum FvfStatus fvf_tessellator_new_rect(const struct FvfLayout *layout,
                                        const void *info,
                                        const struct FvfDetail *detail,
                                        struct FvfTessellator **out);

// Plans what `DrawTriPatch` draws. `info` is a `D3DTRIPATCH_INFO`: four 32-bit integers.
enum FvfStatus fvf_tessellator_new_tri(const struct FvfLayout *layout,
                                       const void *info,
                                       const struct FvfDetail *detail,
                                       struct FvfTessellator **out);

// Frees a tessellator.
void fvf_tessellator_free(struct FvfTessellator *tessellator);

// The size of the output.
enum FvfStatus fvf_tessellator_size(const struct FvfTessellator *tessellator, struct FvfSize *out);

// The layout of the output.
enum FvfStatus fvf_tessellator_layout(const struct FvfTessellator *tessellator,
                                      struct FvfLayout **out);

// Writes the triangle list into the `size` bytes at `out`, as `D3DFMT_INDEX16` or `_INDEX32`.
enum FvfStatus fvf_tessellator_indices(const struct FvfTessellator *tessellator,
                                       uint32_t index_format,
                                       void *out,
                                       size_t size);

// Writes the vertices. `map` is `D3DDMAPSAMPLER`, or null.
enum FvfStatus fvf_tessellator_run(const struct FvfTessellator *tessellator,
                                   const struct FvfStream *inputs,
                                   size_t input_count,
                                   const struct FvfSampler *map,
                                   const struct FvfStreamMut *output);

// A texture in an uncompressed `D3DFORMAT`. It is flat if `depth` is 0, and a cube of edge `width`
// if `height` is 0 too. `surfaces` has every level of the first face, then of the next.
//
// The texels are not copied. They must outlive the texture, and stay unchanged during each run.
enum FvfStatus fvf_texture_new(uint32_t format,
                               uint32_t width,
                               uint32_t height,
                               uint32_t depth,
                               const struct FvfSurface *surfaces,
                               size_t count,
                               struct FvfTexture **out);

// Frees a texture, and not its texels.
void fvf_texture_free(struct FvfTexture *texture);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FVF_H */
