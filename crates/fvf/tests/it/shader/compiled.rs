//! Shaders from Microsoft's compiler, as the `bgfx-sys` crate ships them.

use fvf::process::Processor;
use fvf::shader::Shader;
use fvf::state::State;
use fvf::{Usage, Vertices};
use glam::{Mat4, Vec3, vec3};

/// The Direct3D 9 array of one of bgfx's headers, which `.ci/install` unpacks.
fn bgfx(name: &str) -> Shader {
    let path =
        format!("{}/../../target/bgfx-sys/bgfx/src/{name}.bin.h", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).expect("bgfx-sys must be unpacked");
    let array = text.split_once("_dx9[").unwrap().1.split_once("\n};").unwrap().0;
    let code = array.lines().skip(2).flat_map(|line| line.split("//").next().unwrap().split(','));
    let bytes: Vec<u8> = code
        .filter_map(|byte| u8::from_str_radix(byte.trim().strip_prefix("0x")?, 16).ok())
        .collect();
    let start = bytes.windows(4).position(|token| token == [0x00, 0x03, 0xFE, 0xFF]).unwrap();
    Shader::from_bytes(&bytes[start..]).unwrap()
}

#[test]
#[ignore = "needs the bgfx-sys crate"]
fn compiled_shaders_run_with_constants_set_by_name() {
    let (from, to) = (
        "position:float3, color0:float4, texcoord:float2".parse().unwrap(),
        "xyzw|tex1".parse().unwrap(),
    );
    let vertex = Vertices::new(from, &[1.0_f32, 2.0, 3.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75]).unwrap();
    let run = |shader: &Shader, state: &State| {
        let processor = Processor::shader(shader, state, vertex.layout(), &to).unwrap();
        processor.process(state, &vertex).unwrap().vertices
    };
    let (shader, mut state) = (bgfx("vs_clear"), State::default());
    state
        .constants
        .set(shader.table().resolve("bgfx_clear_depth", [0.5, 0.0, 0.0, 0.0]).unwrap())
        .unwrap();
    assert_eq!(run(&shader, &state).read(Usage::Position).unwrap(), [[1.0, 2.0, 0.5, 1.0]]);

    let (shader, mut state) = (bgfx("vs_debugfont"), State::default());
    assert!(shader.table().creator().starts_with("Microsoft"));
    // The shader multiplies matrix by column, so it wants what a row vector's matrix is transposed.
    let matrix = Mat4::from_scale_rotation_translation(
        Vec3::splat(2.0),
        Default::default(),
        vec3(10.0, 20.0, 30.0),
    );
    state
        .constants
        .set(shader.table().resolve("u_modelViewProj", matrix.transpose()).unwrap())
        .unwrap();
    let out = run(&shader, &state);
    assert_eq!(out.read(Usage::Position).unwrap(), [[12.0, 24.0, 36.0, 1.0]]);
    assert_eq!(out.read(Usage::TexCoord).unwrap(), [[0.5, 0.75]]);
    let error = shader.table().resolve("u_modelViewPorj", 1.0).unwrap_err();
    assert!(error.to_string().ends_with("did you mean `u_modelViewProj`?"));
}
