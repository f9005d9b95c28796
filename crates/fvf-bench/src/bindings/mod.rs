//! The same calls from Rust, from C and from Python.
//!
//! `calls.c` and `calls.py` each take a job, two layouts, a count and a time as arguments and the
//! vertices as input. They print their least time, and then the result for us to check.

use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;
use fvf::codec::{Arrangement, Repack, Rounding, Stream, StreamMut};
use fvf::process::{Job, Processor};
use fvf::state::State;
use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
use fvf::texture::Sampler;
use fvf::{Cpu, Layout};

use crate::codec::{PACKED, REPACKED, layout};
use crate::data;
use crate::harness::{Bench, Row, Times};

/// The vertices of a triangle of eight segments.
const PATCH_VERTICES: usize = 45;

type Call = Box<dyn Fn(Cpu, &[Stream<'_>], &mut [StreamMut<'_>])>;

pub(crate) fn rows(bench: &Bench) {
    let (packed, parse) = (layout(PACKED), crate::fixed_function::layout);
    let folder = tempfile::tempdir().expect("a temporary folder");
    let c = folder.path().join("calls");
    for (job, from, to) in [
        ("decode", packed.clone(), packed.as_floats()),
        ("encode", packed.as_floats(), packed.clone()),
        ("repack", packed.clone(), layout(REPACKED)),
        ("process", parse("xyz|normal|tex1"), parse("xyzrhw|diffuse|tex1")),
        ("tessellate", parse("xyz|normal"), parse("xyz|normal")),
    ] {
        for &count in bench.counts_on_request(&format!("bindings: {job}")) {
            if !c.exists() {
                compile(&c);
            }
            race(bench, &c, job, [&from, &to], count);
        }
    }
}

/// Builds `calls.c` on the static library that lies beside this program.
fn compile(program: &Path) {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let library = std::env::current_exe().expect("our own path").with_file_name("libfvf_c.a");
    let mut cc = Command::new("cc");
    cc.arg("-O2").arg("-I").arg(here.join("../fvf-c/include"));
    cc.arg(here.join("src/bindings/calls.c")).arg(library).args(["-lm", "-o"]).arg(program);
    assert!(cc.status().is_ok_and(|status| status.success()), "build fvf-c first");
}

/// The call, and how many vertices it reads and writes.
fn call(job: &str, [from, to]: [&Layout; 2], count: usize) -> (Call, [usize; 2]) {
    let plan = match job {
        "decode" => Repack::decode(from, Arrangement::Planar),
        "encode" => Repack::encode(to, Arrangement::Planar, Rounding::Nearest),
        "repack" => Repack::new(from, to),
        "process" => {
            let mut state = State::default();
            state.modes.clipping = false;
            let plan = Processor::fixed_function(&state, from, to).expect("a valid state");
            let call: Call = Box::new(move |cpu, inputs, outputs| {
                plan.run(&state, Job { cpu, ..Job::new(inputs, outputs, count) }).unwrap();
            });
            return (call, [count; 2]);
        }
        _ => {
            let corners = 3 * count.div_ceil(PATCH_VERTICES);
            let patches = Patches::new(Surface::N_PATCH, (0..corners as u32).collect()).unwrap();
            let plan = Tessellator::new(from, &patches, &Detail::uniform(8.0)).unwrap();
            let counts = [corners, plan.size().vertices];
            let call: Call = Box::new(move |cpu, inputs, outputs| {
                plan.run_on(cpu, inputs, &Sampler::UNBOUND, outputs[0].skip(0)).unwrap();
            });
            return (call, counts);
        }
    };
    (
        Box::new(move |cpu, inputs, outputs| plan.run_on(cpu, inputs, outputs, count).unwrap()),
        [count; 2],
    )
}

/// The strides of the arrays that lie end to end in a buffer.
fn strides(layout: &Layout, is_planar: bool) -> Vec<usize> {
    if is_planar {
        layout.stored().map(|element| element.ty.size()).collect()
    } else {
        vec![layout.vertex_size(0)]
    }
}

fn race(bench: &Bench, c: &Path, job: &str, [from, to]: [&Layout; 2], count: usize) {
    let (call, [read, vertices]) = call(job, [from, to], count);
    let input = data::vertices(&mut Rng::with_seed(5), from, read);
    let mut output = vec![1; vertices * to.vertex_size(0)];
    let bytes = input.len() + output.len();

    let (mut unread, mut unwritten) = (&input[..], &mut output[..]);
    let inputs = strides(from, job == "encode")
        .into_iter()
        .map(|stride| Stream::new(unread.split_off(..read * stride).unwrap(), stride));
    let outputs = strides(to, job == "decode").into_iter().map(|stride| {
        StreamMut::new(unwritten.split_off_mut(..vertices * stride).unwrap(), stride)
    });
    let (inputs, mut outputs) = (Vec::from_iter(inputs), Vec::from_iter(outputs));
    let ours = &mut || call(bench.cpu, black_box(&inputs), &mut outputs);
    let rust = Bench::time(Row { name: job, vertices, bytes, ours, peer: None }, bench.seconds);

    let time = |command: &mut Command, job: &str| {
        command.args([
            job,
            &from.to_string(),
            &to.to_string(),
            &read.to_string(),
            &bench.seconds.to_string(),
        ]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&input).expect("it reads its input");
        let printed = child.wait_with_output().unwrap().stdout;
        let (seconds, result) = printed.split_first_chunk().expect("it prints its time");
        assert!(result == output, "{command:?} gave another result");
        f64::from_ne_bytes(*seconds) * 1e9 / vertices as f64
    };
    let python = |job| time(Command::new("python3").args(["-c", include_str!("calls.py")]), job);
    let print = |language, ours, (peer_name, peer)| {
        let times = Times { ours, peer: Some(peer), ..rust };
        Bench::print(&format!("{job} from {language}"), vertices, peer_name, times);
    };
    // In C, decoding and encoding are repacks.
    if !job.ends_with("code") {
        print("C", time(&mut Command::new(c), job), ("Rust", rust.ours));
    }
    let in_python = python(job);
    print("Python", in_python, ("Rust", rust.ours));
    if job == "decode" {
        print("Python", in_python, ("NumPy", python("numpy")));
    }
}
