//! Single instructions, against recorded results and the standard library.

use fvf::process::Processor;
use fvf::state::State;
use fvf::texture::{Extent, Sampler, TexelFormat, Texture};
use fvf::{Semantic, Usage, Vertices};

use crate::conformance::cases;

const MAX: f32 = f32::MAX;

/// Runs `code`, whose lines are parted by `|`, on one vertex. v0 is `input`, c0 and on are
/// `constants`, c(100 + n) is n for n from −9 to 9, i0 is (2, 10, −3) and b0 is true.
fn shade(code: &str, to: &str, input: [f32; 4], constants: &[[f32; 4]]) -> Vertices<'static> {
    let mut state = State::default();
    state.constants.set_floats(0, constants).unwrap();
    state.constants.set_floats(91, &Vec::from_iter((-9..=9).map(|n| [n as f32; 4]))).unwrap();
    (state.constants.integers, state.constants.booleans) = (vec![[2, 10, -3, 0]], vec![true]);
    let texture = Texture::new(
        TexelFormat::A32B32G32R32F,
        Extent::Flat(2, 1),
        1,
        &[0.0_f32, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0],
    )
    .unwrap();
    let vertices = Vertices::new("position:float4".parse().unwrap(), &input).unwrap();
    let shader = code.replace('|', "\n").parse().unwrap_or_else(|error| panic!("{code}: {error}"));
    let processor =
        Processor::shader(&shader, &state, vertices.layout(), &to.parse().unwrap()).unwrap();
    processor
        .process_with(&state, &vertices, &[Sampler::UNBOUND, Sampler::new(&texture)])
        .unwrap()
        .vertices
}

/// What `code` leaves in r0. Subroutines follow a `#`.
fn r0(version: &str, code: &str, input: [f32; 4], constants: &[[f32; 4]]) -> [f32; 4] {
    let (declared, out) =
        if version < "vs_3" { ("", "oPos") } else { ("dcl_position o0|dcl_2d s0|dcl_2d s1", "o0") };
    let (main, rest) = code.split_once('#').unwrap_or((code, ""));
    let code = format!("{version}|dcl_position v0|{declared}|{main}|mov {out}, r0|{rest}");
    shade(&code, "xyzw", input, constants).read(Usage::Position).unwrap()[0]
}

#[test]
fn recorded_results_agree() {
    for case in cases("processing/shader_instructions.json") {
        let floats = |list: &serde_json::Value| {
            Vec::from_iter(list.as_array().unwrap().iter().map(|x| x.as_f64().unwrap() as f32))
        };
        let vector = |value: &serde_json::Value| {
            value.as_f64().map_or_else(|| floats(value).try_into().unwrap(), |x| [x as f32; 4])
        };
        let sources: Vec<[f32; 4]> = case["src"].as_array().unwrap().iter().map(vector).collect();
        let code = match case["op"].as_str().unwrap() {
            "mov_a0" => "mov a0.x, c0|mov r0, c[a0.x + 100]".into(),
            "mova" => "mova a0.x, c0|mov r0, c[a0.x + 100]".into(),
            "sgn" => "sgn r0, c0, r1, r2".into(),
            "nrm" => "nrm r0, c0".into(),
            "loop" => "loop aL, i0|mov r0.x, r0.y|add r0.y, c[aL + 91], c109|endloop".into(),
            op => format!("{op} r0, c0, c1"),
        };
        let found = r0(case["version"].as_str().unwrap(), &code, [0.0; 4], &sources);
        assert!(
            found.iter().zip(floats(&case["result"])).all(|(a, b)| (a - b).abs() <= 0.005),
            "{case}: {found:?}"
        );
    }
}

#[test]
fn each_remaining_opcode_gives_its_value() {
    let rows =
        [[1.0, 2.0, 3.0, 4.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 2.0, 0.0], [0.0, 0.0, 0.0, 3.0]];
    let input = [0.5, 0.25, -6.0, 2.0];
    for (version, code, expected) in [
        ("vs_1_1", "nop|m4x4 r0, v0, c0", [-9.0, 0.25, -12.0, 6.0]),
        ("vs_1_1", "m4x3 r0, v0, c0", [-9.0, 0.25, -12.0, 0.0]),
        ("vs_1_1", "m3x4 r0.xw, v0, c0", [-17.0, 0.0, 0.0, 0.0]),
        ("vs_1_1", "m3x3 r0, v0, c0", [-17.0, 0.25, -12.0, 0.0]),
        ("vs_1_1", "mov a0.x, v0.w|m3x2 r0, v0, c0[a0.x]", [-12.0, 0.0, 0.0, 0.0]),
        ("vs_1_1", "lit r0, v0", [1.0, 0.5, 0.0625, 1.0]),
        ("vs_1_1", "lit r0, v0.zyxw", [1.0, 0.0, 0.0, 1.0]),
        ("vs_1_1", "lit r0, c1.yxxx", [1.0, 1.0, 0.0, 1.0]),
        ("vs_1_1", "def c9, -1.5, 0, 0, 0|expp r0.xyw, c9.x", [0.25, 0.5, 0.0, 1.0]),
        ("vs_1_1", "logp r0.xyw, v0.z", [2.0, 1.5, 0.0, 1.0]),
        ("vs_1_1", "def c9, 7.9999995, 0, 0, 0|logp r0.xy, c9.x", [2.0, 1.999_999_9, 0.0, 0.0]),
        ("vs_1_1", "logp r0, c100.x", [-MAX, 1.0, -MAX, 1.0]),
        (
            "vs_2_0",
            "expp r0.x, v0.z|logp r0.y, v0.y|exp r0.z, v0.w|log r0.w, c100.x",
            [0.015_625, -2.0, 4.0, -MAX],
        ),
        (
            "vs_2_0",
            "pow r0.x, c100.x, c100.x|pow r0.y, c100.x, v0.z|pow r0.z, -v0.w, c0.z",
            [1.0, MAX, 8.0, 0.0],
        ),
        ("vs_2_0", "mov r0, c0|sincos r0, c100.x, c1, c2", [1.0, 0.0, 3.0, 4.0]),
        ("vs_2_0", "defi i0, 300, 0, 0, 0|rep i0|add r0, r0, c1|endrep", [0.0, 255.0, 0.0, 0.0]),
        ("vs_2_0", "defb b0, false|if b0|mov r0, c1|else|mov r0, c2|endif", rows[2]),
        ("vs_2_0", "def c101, 7, 7, 7, 7|mova a0.y, c0.x|mov r0, c[a0.y + 100]", [7.0; 4]),
        (
            "vs_2_0",
            "call l0|callnz l1, b0|callnz l0, !b0#ret|label l0|add r0, r0, c1|ret|label l1|add r0, r0, c2|ret",
            [0.0, 1.0, 2.0, 0.0],
        ),
        (
            "vs_2_x",
            "setp_lt p0, v0, c1|callnz l0, p0.z|if p0.x|mov r0, c0|endif#ret|label l0|mov r0, c3|ret",
            rows[3],
        ),
        ("vs_2_x", "rep i0|add r0, r0, c1|break|endrep", rows[1]),
        ("vs_2_x", "rep i0|add r0, r0, c1|setp_gt p0, r0, c100|breakp p0.y|endrep", rows[1]),
        (
            "vs_3_0",
            "loop aL, i0|call l0|endloop#ret|label l0|add r0, r0, c[aL + 91]|ret",
            [-1.0; 4],
        ),
        ("vs_3_0", "defi i1, 2, 0, 1, 0|loop aL, i1|add r0, r0, v[aL]|endloop", input),
        ("vs_3_0", "texldl r0, v0, s1.wzyx", [4.0, 3.0, 2.0, 1.0]),
        ("vs_3_0", "texldl r0, v0, s0", [0.0, 0.0, 0.0, 1.0]),
    ] {
        assert_eq!(r0(version, code, input, &rows), expected, "{code}");
    }
}

#[test]
fn functions_are_as_precise_as_direct3d_demands() {
    for x in (-400..400).map(|n| n as f32 * 0.0371 + 0.01) {
        let found = r0("vs_3_0", "sincos r0.xy, v0.x|exp r0.z, v0.x|log r0.w, v0.x", [x; 4], &[]);
        let x = f64::from(x);
        for (found, exact) in found.into_iter().zip([x.cos(), x.sin(), x.exp2(), x.abs().log2()]) {
            assert!(
                (f64::from(found) - exact).abs() <= exact.abs().max(1.0) / f64::from(1 << 21),
                "{x}"
            );
        }
    }
}

#[test]
fn outputs_are_clamped_filled_and_matched_by_version() {
    let read =
        |out: &Vertices<'_>, usage, index| out.read::<4>(Semantic::new(usage, index)).unwrap()[0];
    let (input, to) = (
        [2.0, -1.0, 0.5, 99.0],
        "psize:float1, color0:float4, color1:float4, texcoord0:float4, texcoord1:float2",
    );
    let old = "vs_1_1|dcl_position v0|dcl_normal v1|mov oPos, v0|mov oD0.xy, v0|mov oFog, v0.z|mov oPts, v0.w|add oT0.x, v0, v1.w";
    let out = shade(old, to, input, &[]);
    assert_eq!(read(&out, Usage::Color, 0), [1.0, 0.0, 1.0, 1.0]);
    assert_eq!(read(&out, Usage::Color, 1), [0.0, 0.0, 0.0, 0.5]);
    assert_eq!(read(&out, Usage::PointSize, 0)[0], 64.0);
    assert_eq!(read(&out, Usage::TexCoord, 0), [2.0, 0.0, 0.0, 1.0]);

    let new = "vs_3_0|dcl_position v0|dcl_color o0|dcl_texcoord0 o1.x|dcl_texcoord1 o1.yz|defi i1, 2, 0, 1, 0|loop aL, i1|mov o[aL], v0|endloop";
    let out = shade(new, to, input, &[]);
    assert_eq!(read(&out, Usage::Color, 0), input);
    assert_eq!(read(&out, Usage::TexCoord, 1), [-1.0, 0.5, 0.0, 1.0]);

    // Direct3D 8 has no declarations, and v0 is its position register.
    assert_eq!(read(&shade("vs.1.0|mov oPos, v0", "xyzw", input, &[]), Usage::Position, 0), input);
}
