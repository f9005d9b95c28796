// position:short4, normal:dec3n, stream 2: color0:d3dcolor, fog:float1

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 2] = [
    // Stream 0
    Some(wgpu::VertexBufferLayout {
        array_stride: 12,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &[
            wgpu::VertexAttribute { shader_location: 0, offset: 0, format: wgpu::VertexFormat::Sint16x4 },
            wgpu::VertexAttribute { shader_location: 1, offset: 8, format: wgpu::VertexFormat::Uint32 },
        ],
    }),
    // Stream 2
    Some(wgpu::VertexBufferLayout {
        array_stride: 8,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &[
            // This format needs a recent WebGPU. Fallback: wgpu::VertexFormat::Unorm8x4
            wgpu::VertexAttribute { shader_location: 2, offset: 0, format: wgpu::VertexFormat::Unorm8x4Bgra },
            wgpu::VertexAttribute { shader_location: 3, offset: 4, format: wgpu::VertexFormat::Float32 },
        ],
    }),
];

pub const VERTEX_WGSL: &str = "
struct VertexInput {
    @location(0) position0: vec4i,
    @location(1) normal0: u32,
    @location(2) color0: vec4f,
    @location(3) fog0: vec4f,
}

// The four floats that Direct3D 9 gives a shader.
struct Vertex {
    position0: vec4f,
    normal0: vec4f,
    color0: vec4f,
    fog0: vec4f,
}

fn fetch_vertex(input: VertexInput) -> Vertex {
    var v: Vertex;
    v.position0 = vec4f(input.position0);
    v.normal0 = vec4f(max(vec3f(vec3i(vec3u(input.normal0, input.normal0 >> 10u, input.normal0 >> 20u) << vec3u(22)) >> vec3u(22)) / 511.0, vec3f(-1.0)), 1.0);
    // With the fallback format, declare it vec4f and use input.color0.zyxw
    v.color0 = input.color0;
    v.fog0 = input.fog0;
    return v;
}
";
