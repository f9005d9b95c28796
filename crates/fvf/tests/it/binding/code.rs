//! Generated code, as snapshots and through real compilers. `fvf-wgpu` tests the WGSL.

use std::path::Path;
use std::process::Command;

use fvf::binding::{Language, Plan, Target, generate};
use fvf::{ElementType, Layout, Semantic, Usage};

use super::layout;

/// Two streams with every kind of fix and fallback.
const PACKED: &str = "position:short4, normal:dec3n, color:d3dcolor, stream 2: \
                      blendindices:ubyte4, tangent:udec3, texcoord1:float16_2@12";
/// A gap, an unaligned element, an overlap and a repeated semantic.
const AWKWARD: &str = "position:float3, normal:short2n@13, fog:float1@15, position:float2@20";

/// Layouts that between them have all 17 types.
fn layouts() -> Vec<Layout> {
    let numbered = |types: &[ElementType]| {
        Layout::packed((0..).map(|n| Semantic::new(Usage::TexCoord, n)).zip(types.iter().copied()))
    };
    let all = ElementType::STORED.chunks(9).map(|types| numbered(types).unwrap());
    all.chain([PACKED, AWKWARD].map(layout)).collect()
}

#[test]
fn snapshots() {
    for &language in Language::ALL {
        insta::assert_snapshot!(language.name(), generate(&layout(PACKED), language).unwrap());
    }
    let awkward = [Language::C, Language::Rust, Language::Vulkan];
    let awkward = awkward.map(|language| generate(&layout(AWKWARD), language).unwrap());
    insta::assert_snapshot!("awkward", awkward.join("\n"));
}

/// Runs `command` on a file that holds `source`.
fn compile(command: &str, file: &str, source: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("binding");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(file), source).unwrap();
    let (program, arguments) = command.split_once(' ').unwrap();
    let mut compiler = Command::new(program);
    let output = compiler.args(arguments.split(' ')).arg(file).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}\n{source}", String::from_utf8_lossy(&said));
}

/// Compiles the code for every layout as C and as C++, between `before` and `after`.
fn compile_c(compiler: &str, language: Language, before: &str, after: &str) {
    for layout in layouts() {
        let source = format!("{before}\n{}\n{after}", generate(&layout, language).unwrap());
        for dialect in ["c -std=c11", "c++ -std=c++11"] {
            let command = format!("{compiler} -x {dialect} -fsyntax-only -Wall -Wextra -Werror");
            compile(&command, &format!("{language}.h"), &source);
        }
    }
}

/// Assertions that the header gives each format the number that the library does.
fn same_numbers(target: Target) -> String {
    let fetches =
        ElementType::STORED.iter().flat_map(|&ty| [target.fetch(ty), target.fallback(ty)]);
    let assertions = fetches.flatten().map(|fetch| {
        let name = fetch.format.to_string();
        let name = name.split(", ").nth(1).unwrap_or(&name);
        format!("static_assert({name} == {}, \"\");\n", fetch.format.code().unwrap())
    });
    String::from("#include <assert.h>\n") + &String::from_iter(assertions)
}

#[test]
#[ignore = "needs GCC"]
fn c_compiles() {
    compile_c("gcc", Language::C, "", "");
}

#[test]
#[ignore = "needs rustc"]
fn rust_compiles() {
    for layout in layouts() {
        let source = generate(&layout, Language::Rust).unwrap();
        compile(
            "rustc --edition=2024 --crate-type=lib --emit=metadata -Dwarnings",
            "v.rs",
            &source,
        );
    }
}

#[test]
#[ignore = "needs GCC and Vulkan's headers"]
fn vulkan_compiles() {
    compile_c("gcc", Language::Vulkan, "", &same_numbers(Target::Vulkan));
}

#[test]
#[ignore = "needs GCC and OpenGL's headers"]
fn opengl_compiles() {
    let loader = "#define GL_GLEXT_PROTOTYPES\n#include <GL/glcorearb.h>";
    compile_c("gcc", Language::Gl, loader, &same_numbers(Target::Gl));
}

#[test]
#[ignore = "needs MinGW"]
fn direct3d_11_compiles() {
    compile_c("x86_64-w64-mingw32-gcc", Language::D3d11, "", &same_numbers(Target::D3d11));
}

#[test]
#[ignore = "needs glslangValidator"]
fn glsl_and_hlsl_compile() {
    let glsl = "void main() { Vertex v = fetch_vertex(); gl_Position = vec4(0.0); }";
    let hlsl = "float4 main(VertexInput input) : SV_Position { fetch_vertex(input); return 0; }";
    for (target, options, version, main) in [
        (Target::Vulkan, "-V", "#version 450", glsl),
        (Target::Gl, "-l", "#version 330", glsl),
        (Target::Gl, "-l", "#version 300 es", glsl),
        (Target::D3d11, "-V -D -e main", "", hlsl),
    ] {
        for layout in layouts() {
            let plan = Plan::new(&layout, target).unwrap();
            for shader in [plan.shader(), plan.with_fallbacks().shader()] {
                let source = format!("{version}\n{shader}\n{main}\n");
                compile(&format!("glslangValidator {options}"), "fetch.vert", &source);
            }
        }
    }
}
