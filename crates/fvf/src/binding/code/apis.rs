//! Each API's description of a plan whose buffers all step by vertex.

use std::fmt::{self, Write};

use crate::binding::{Attribute, Buffer, NativeFormat, Plan};

pub(super) fn vulkan(out: &mut String, plan: &Plan) -> fmt::Result {
    writeln!(out, "#include <vulkan/vulkan.h>\n")?;
    writeln!(out, "static const VkVertexInputBindingDescription vertex_bindings[] = {{")?;
    for Buffer { slot, stride, .. } in plan.buffers() {
        writeln!(out, "    {{ {slot}, {stride}, VK_VERTEX_INPUT_RATE_VERTEX }},")?;
    }
    writeln!(
        out,
        "}};\n\nstatic const VkVertexInputAttributeDescription vertex_attributes[] = {{"
    )?;
    for attribute @ Attribute { location, slot, offset, fetch, .. } in plan.attributes() {
        fallback(out, 1, attribute, "VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT", ToString::to_string)?;
        let (format, semantic) = (fetch.format, attribute.element.semantic);
        writeln!(out, "    {{ {location}, {slot}, {format}, {offset} }}, // {semantic}")?;
    }
    writeln!(out, "}};")?;
    shader_comment(out, plan, "GLSL")
}

pub(super) fn d3d11(out: &mut String, plan: &Plan) -> fmt::Result {
    writeln!(out, "#include <d3d11.h>\n")?;
    writeln!(out, "static const D3D11_INPUT_ELEMENT_DESC vertex_elements[] = {{")?;
    for Attribute { element, slot, offset, fetch, .. } in plan.attributes() {
        let (usage, index, format) = (element.semantic.usage, element.semantic.index, fetch.format);
        write!(out, "    {{ \"{usage}\", {index}, {format}, {slot}, {offset}, ")?;
        writeln!(out, "D3D11_INPUT_PER_VERTEX_DATA, 0 }},")?;
    }
    let strides = (0..slots(plan)).map(|slot| {
        let buffer = plan.buffers().iter().find(|buffer| buffer.slot == slot);
        buffer.map_or(0, |buffer| buffer.stride).to_string()
    });
    let strides = Vec::from_iter(strides).join(", ");
    writeln!(out, "}};\n\nstatic const UINT vertex_strides[] = {{ {strides} }};")?;
    shader_comment(out, plan, "HLSL")
}

pub(super) fn gl(out: &mut String, plan: &Plan) -> fmt::Result {
    writeln!(out, "// Include your OpenGL loader first. `buffers` is indexed by stream number.")?;
    writeln!(out, "static inline void bind_vertices(const GLuint buffers[{}]) {{", slots(plan))?;
    for buffer @ Buffer { slot, stride, .. } in plan.buffers() {
        writeln!(out, "    glBindBuffer(GL_ARRAY_BUFFER, buffers[{slot}]);")?;
        for attribute @ Attribute { location, offset, fetch, .. } in plan.attributes_in(buffer) {
            let (format, semantic) = (fetch.format, attribute.element.semantic);
            writeln!(out, "    glEnableVertexAttribArray({location}); // {semantic}")?;
            fallback(out, 1, attribute, "desktop OpenGL", ToString::to_string)?;
            write!(out, "    glVertexAttribPointer({location}, {format}, ")?;
            writeln!(out, "{stride}, (const void *){offset});")?;
        }
    }
    writeln!(out, "}}")?;
    shader_comment(out, plan, "GLSL")
}

pub(super) fn metal(out: &mut String, plan: &Plan) -> fmt::Result {
    writeln!(out, "#import <Metal/Metal.h>\n")?;
    writeln!(out, "static MTLVertexDescriptor *vertex_descriptor(void) {{")?;
    writeln!(out, "    MTLVertexDescriptor *d = [MTLVertexDescriptor vertexDescriptor];")?;
    for Buffer { slot, stride, .. } in plan.buffers() {
        writeln!(out, "    d.layouts[{slot}].stride = {stride};")?;
    }
    for attribute @ Attribute { location, slot, offset, fetch, .. } in plan.attributes() {
        writeln!(out, "\n    // {}", attribute.element.semantic)?;
        fallback(out, 1, attribute, "macOS 10.13 or iOS 11", ToString::to_string)?;
        writeln!(out, "    d.attributes[{location}].format = {};", fetch.format)?;
        writeln!(out, "    d.attributes[{location}].bufferIndex = {slot};")?;
        writeln!(out, "    d.attributes[{location}].offset = {offset};")?;
    }
    writeln!(out, "    return d;\n}}")?;
    shader_comment(out, plan, "Metal Shading Language")
}

/// WGSL, with the buffers that it expects in a comment.
pub(super) fn webgpu(out: &mut String, plan: &Plan) -> fmt::Result {
    for buffer @ Buffer { slot, stream, stride, .. } in plan.buffers() {
        writeln!(out, "// Vertex buffer {slot} is stream {stream}, with arrayStride {stride}:")?;
        for Attribute { location, offset, fetch, fallback, .. } in plan.attributes_in(buffer) {
            let format = fetch.format;
            write!(
                out,
                "//   {{ shaderLocation: {location}, offset: {offset}, format: \"{format}\" }}"
            )?;
            match fallback {
                Some(fallback) => writeln!(out, ", or as a fallback \"{}\"", fallback.format)?,
                None => writeln!(out)?,
            }
        }
    }
    write!(out, "\n{}", plan.shader())
}

pub(super) fn wgpu(out: &mut String, plan: &Plan) -> fmt::Result {
    let count = plan.buffers().len();
    writeln!(out, "pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; {count}] = [")?;
    for buffer @ Buffer { stream, stride, .. } in plan.buffers() {
        writeln!(out, "    // Stream {stream}\n    Some(wgpu::VertexBufferLayout {{")?;
        writeln!(out, "        array_stride: {stride},")?;
        writeln!(out, "        step_mode: wgpu::VertexStepMode::Vertex,\n        attributes: &[")?;
        for attribute @ Attribute { location, offset, fetch, .. } in plan.attributes_in(buffer) {
            fallback(out, 3, attribute, "a recent WebGPU", wgpu_name)?;
            write!(out, "            wgpu::VertexAttribute {{ shader_location: {location}, ")?;
            writeln!(out, "offset: {offset}, format: {} }},", wgpu_name(&fetch.format))?;
        }
        writeln!(out, "        ],\n    }}),")?;
    }
    writeln!(out, "];\n\npub const VERTEX_WGSL: &str = \"\n{}\";", plan.shader())
}

/// wgpu has WebGPU's names in camel case.
fn wgpu_name(format: &NativeFormat) -> String {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let name: String = format.to_string().split('-').map(capitalised).collect();
    format!("wgpu::VertexFormat::{name}")
}

fn slots(plan: &Plan) -> usize {
    plan.buffers().last().map_or(0, |buffer| buffer.slot + 1)
}

/// Says what the attribute's format `needs`, if it is optional.
fn fallback(
    out: &mut String,
    depth: usize,
    attribute: &Attribute,
    needs: &str,
    name: fn(&NativeFormat) -> String,
) -> fmt::Result {
    let Some(fallback) = attribute.fallback else { return Ok(()) };
    let indent = "    ".repeat(depth);
    writeln!(out, "{indent}// This format needs {needs}. Fallback: {}", name(&fallback.format))
}

fn shader_comment(out: &mut String, plan: &Plan, language: &str) -> fmt::Result {
    writeln!(out, "\n/* {language}\n\n{}*/", plan.shader())
}
