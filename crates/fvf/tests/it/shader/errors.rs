//! Bytecode and text that are refused.

use fvf::Vertices;
use fvf::process::{ProcessError, Processor};
use fvf::shader::{Shader, ShaderProblem, assemble};

use super::random::{self, Program};

#[test]
fn every_truncation_is_refused_where_it_ends() {
    let tokens = assemble(&Program::new(1, 0, false).to_string()).unwrap();
    let bytes: &[u8] = bytemuck::cast_slice(&tokens);
    for len in 0..bytes.len() {
        let error = Shader::from_bytes(&bytes[..len]).unwrap_err();
        assert_eq!((error.offset, error.problem), (len / 4 * 4, ShaderProblem::Truncated));
    }
}

#[test]
fn errors_give_the_token() {
    for (tokens, message) in [
        (
            &[0xFFFF_0200, 0xFFFF][..],
            "token 0 at byte 0x0: this is a pixel shader, not a vertex shader",
        ),
        (&[0xFFFE_0200, 0, 0x42, 0xFFFF], "token 2 at byte 0x8: unknown opcode 66 in 0x00000042"),
        (
            &[0xFFFE_0200, 0x0100_0026, 0xF0E4_0000, 43, 0xFFFF],
            "token 3 at byte 0xc: expected endrep, but found endif",
        ),
        (&[0xFFFE_0300, 44, 0xFFFF], "token 1 at byte 0x4: break is outside any loop"),
    ] {
        assert_eq!(Shader::from_tokens(tokens).unwrap_err().to_string(), message);
    }
}

#[test]
fn errors_in_text_give_the_line() {
    for (text, message) in [
        ("// nothing", "line 1: expected a version such as vs_2_0, but found ``"),
        ("vs_2_0\r\n\r\nmvo oPos, c0", "line 3: `mvo` is no instruction; did you mean `mov`?"),
        ("vs_2_0\nadd oPos, c0", "line 2: add takes 3 operands, but has 2"),
        ("vs_2_0\nmov oPos, c[a0.x", "line 2: `c[a0.x` is no operand"),
        ("vs_2_0\nnop\nmov oPos, v3", "line 3: v3 is used, but not declared"),
    ] {
        assert_eq!(assemble(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_shader_that_would_run_for_hours_stops() {
    let text = format!(
        "vs_3_0\ndcl_position o0\ndefi i0, 255, 0, 0, 0\n{}add r0, r0, c0\n{}mov o0, r0",
        "rep i0\n".repeat(4),
        "endrep\n".repeat(4)
    );
    let (state, layout) = (Default::default(), "xyzw".parse().unwrap());
    let processor = Processor::shader(&text.parse().unwrap(), &state, &layout, &layout).unwrap();
    assert_eq!(
        processor.process(&state, &Vertices::zeroed(layout, 1000)).unwrap_err(),
        ProcessError::OverBudget
    );
}

#[test]
fn damaged_bytecode_is_refused_or_runs() {
    let (mut rng, mut ran) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..1500 {
        let program = Program::new(seed, 5, false);
        let mut tokens = assemble(&program.to_string()).unwrap();
        let at = rng.usize(..tokens.len());
        tokens[at] ^= 1 << rng.u32(..32);
        if let Ok(shader) = Shader::from_tokens(&tokens) {
            let to = random::OUTPUT.parse().unwrap();
            let processor =
                Processor::shader(&shader, &program.state, program.vertices.layout(), &to).unwrap();
            ran += usize::from(processor.process(&program.state, &program.vertices).is_ok());
        }
    }
    assert!((300..1400).contains(&ran), "{ran}");
}
