//! Source code for a layout.

mod apis;
mod shaders;
mod structs;

use std::fmt::{self, Write};

use super::{Plan, PlanError, Target};
use crate::d3d_enum::d3d_enum;
use crate::layout::{Layout, Semantic};
use shaders::{GLSL, HLSL, MSL, WGSL};

d3d_enum! {
    /// What [`generate`] writes. The names are those of `fvf explain --as`, and the numbers are
    /// this library's own.
    pub enum Language: u32 {
        /// A C11 or C++11 struct for each stream, with its offsets asserted.
        C = 0, "c";
        /// A Rust struct for each stream, with its offsets asserted.
        Rust = 1, "rust";
        /// WGSL that turns vertex inputs into Direct3D's four floats.
        Wgsl = 2, "wgsl";
        /// wgpu's vertex buffer layouts in Rust, with that WGSL.
        Wgpu = 3, "wgpu";
        /// Vulkan's vertex input state in C, with GLSL.
        Vulkan = 4, "vulkan";
        /// Direct3D 11's input elements in C, with HLSL.
        D3d11 = 5, "d3d11";
        /// OpenGL's attribute calls in C, with GLSL.
        Gl = 6, "gl";
        /// Metal's vertex descriptor in Objective-C, with Metal Shading Language.
        Metal = 7, "metal";
    }
}

/// Source code that declares `layout`, with each stream packed.
///
/// Whatever else it takes to get Direct3D 9's values is in the code: each fix, each fallback, and
/// the layout to repack to.
///
/// ```
/// use fvf::binding::{Language, generate};
///
/// let code = generate(&"normal:dec3n".parse()?, Language::Gl)?;
/// assert!(code.contains("4, GL_INT_2_10_10_10_REV, GL_TRUE"));
/// assert!(code.contains("v.normal0 = vec4(normal0.xyz, 1.0);"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate(layout: &Layout, language: Language) -> Result<String, PlanError> {
    type Describe = fn(&mut String, &Plan) -> fmt::Result;
    let (target, describe): (Target, Describe) = match language {
        _ if layout.stored().next().is_none() => return Err(PlanError::Empty),
        Language::C => return Ok(text(|out| structs::c(out, layout))),
        Language::Rust => return Ok(text(|out| structs::rust(out, layout))),
        Language::Wgsl => (Target::WebGpu, apis::webgpu),
        Language::Wgpu => (Target::WebGpu, apis::wgpu),
        Language::Vulkan => (Target::Vulkan, apis::vulkan),
        Language::D3d11 => (Target::D3d11, apis::d3d11),
        Language::Gl => (Target::Gl, apis::gl),
        Language::Metal => (Target::Metal, apis::metal),
    };
    let plan = Plan::new(layout, target)?;
    Ok(text(|out| {
        heading(out, layout)?;
        repacks(out, &plan)?;
        describe(out, &plan)
    }))
}

impl Plan {
    /// Shader code in the target's language that declares the attributes and applies their fixes.
    ///
    /// Its function `fetch_vertex` returns a `Vertex`, which has four floats for each attribute
    /// under a name such as `texcoord0`. It takes a `VertexInput`, or in GLSL nothing.
    pub fn shader(&self) -> String {
        let dialect = match self.target() {
            Target::Vulkan | Target::Gl => &GLSL,
            Target::D3d11 => &HLSL,
            Target::Metal => &MSL,
            Target::WebGpu => &WGSL,
        };
        text(|out| dialect.write(out, self))
    }
}

impl Semantic {
    /// What generated code calls it, such as `texcoord1`.
    pub fn identifier(self) -> String {
        self.to_string().to_lowercase()
    }
}

fn text(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut out = String::new();
    write(&mut out).expect("a string has room for anything");
    out
}

fn heading(out: &mut String, layout: &Layout) -> fmt::Result {
    writeln!(out, "// {layout}")?;
    for element in layout.elements().iter().filter(|element| element.method != Default::default()) {
        let (semantic, method) = (element.semantic, element.method);
        writeln!(out, "// {semantic} has method {method}, so it needs `fvf tessellate` first.")?;
    }
    Ok(())
}

fn repacks(out: &mut String, plan: &Plan) -> fmt::Result {
    for buffer in plan.buffers() {
        let (target, stream) = (plan.target(), buffer.stream);
        if let Some(obstacle) = buffer.repack {
            writeln!(out, "// {target} cannot bind stream {stream} as it is: {obstacle}.")?;
        }
    }
    if plan.buffers().iter().any(|buffer| buffer.repack.is_some()) {
        writeln!(out, "// What follows is for the data repacked to: {}", plan.bound_layout())?;
    }
    writeln!(out)
}
