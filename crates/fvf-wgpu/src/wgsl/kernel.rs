//! A listing between loads and stores, with one thread for each vertex.
//!
//! Binding 0 is `fvf_windows`, binding 1 the arguments, and the ports follow in their order. Row 0
//! of the windows has the count. Each further row has a port's first byte and its stride.

use std::fmt::{self, Write};

use fvf::codec::Rounding;
use fvf::listing::{Listing, Output, Record, Slot};

use super::{AXES, body, codec, declare_arguments, text};
use crate::Port;

pub(crate) const WORKGROUP_SIZE: u32 = 64;

pub(crate) fn kernel(listing: &Listing, ports: &[Port]) -> String {
    let inputs = listing.inputs();
    let name =
        |slot| format!("a{}", inputs.iter().position(|&input| input == slot).expect("an input"));
    text(|out| {
        let rows = 1 + ports.len();
        writeln!(out, "@group(0) @binding(0) var<uniform> fvf_windows: array<vec4u, {rows}>;")?;
        declare_arguments(out, listing, 0, 1)?;
        writeln!(out, "{}", include_str!("codec.wgsl"))?;
        ports.iter().enumerate().try_for_each(|(n, &port)| declare(out, n, port))?;

        writeln!(out, "@compute @workgroup_size({WORKGROUP_SIZE})")?;
        writeln!(out, "fn main(@builtin(global_invocation_id) thread: vec3u) {{")?;
        writeln!(out, "    let vertex = thread.x;")?;
        writeln!(out, "    if vertex >= fvf_windows[0].x {{ return; }}")?;
        if ports.contains(&Port::Origins) {
            origins(out, listing)?;
        }
        inputs.iter().try_for_each(|&slot| load(out, slot, &name(slot)))?;
        body::write(out, listing, &name)?;
        listing.outputs().iter().try_for_each(|&(slot, output)| store(out, slot, output, &name))?;
        if let Some(row) = ports.iter().position(|&port| port == Port::ClipFlags) {
            let flags = listing.clip_flags().map_or("0u".to_owned(), |id| format!("u32(n{id})"));
            let wanted = format!("fvf_windows[{}].y > 0u", 1 + row);
            writeln!(out, "    if {wanted} {{ store_clip_flags(vertex, 0u, {flags}); }}")?;
        }
        writeln!(out, "}}")
    })
}

fn identifier(port: Port) -> String {
    match port {
        Port::Input(stream) => format!("input{stream}"),
        Port::Origins => "origins".to_owned(),
        Port::Output(stream) => format!("output{stream}"),
        Port::ClipFlags => "clip_flags".to_owned(),
    }
}

/// Declares the `n`th port, with functions that reach a word by its record and its offset.
fn declare(out: &mut String, n: usize, port: Port) -> fmt::Result {
    let (name, access) = (identifier(port), if port.is_written() { "read_write" } else { "read" });
    let at = format!("fvf_windows[{row}].x + record * fvf_windows[{row}].y + offset", row = 1 + n);
    writeln!(
        out,
        "@group(0) @binding({binding}) var<storage, {access}> {name}: array<u32>;

fn load_{name}(record: u32, offset: u32) -> u32 {{
    let at = {at};
    let shift = 8u * (at % 4u);
    if shift == 0u {{ return {name}[at / 4u]; }}
    return ({name}[at / 4u] >> shift) | ({name}[at / 4u + 1u] << (32u - shift));
}}\n",
        binding = 2 + n,
    )?;
    if port.is_written() {
        writeln!(out, "fn store_{name}(record: u32, offset: u32, word: u32) {{")?;
        writeln!(out, "    {name}[({at}) / 4u] = word;\n}}\n")?;
    }
    Ok(())
}

/// Finds the control vertices, and the nearest of them.
fn origins(out: &mut String, listing: &Listing) -> fmt::Result {
    let words = |first| {
        let [a, b, c] = [0, 4, 8].map(|at| format!("load_origins(vertex, {}u)", first + at));
        format!("vec3u({a}, {b}, {c})")
    };
    writeln!(
        out,
        "    let weights = bitcast<vec3f>({});\n    let corners = {};",
        words(0),
        words(12)
    )?;
    if !listing.inputs().iter().any(|slot| matches!(slot.record(), Record::Nearest(_))) {
        return Ok(());
    }
    writeln!(out, "    var hashes = vec3u();")?;
    for (corner, axis) in AXES[..3].iter().enumerate() {
        for (n, &slot) in listing.tie_breakers().iter().enumerate() {
            let name = format!("tie{n}{axis}");
            load(out, slot.in_record(Record::Corner { corner, stream: slot.stream() }), &name)?;
            for component in &AXES[..slot.format().components()] {
                writeln!(out, "    hashes.{axis} = fvf_hash(hashes.{axis}, {name}.{component});")?;
            }
        }
    }
    writeln!(out, "    let nearest = corners[fvf_nearest(weights, hashes)];")
}

/// Puts an attribute's words in `name_0` and so on, and its four floats in `name`.
fn load(out: &mut String, slot: Slot, name: &str) -> fmt::Result {
    let record = match slot.record() {
        Record::Own(_) | Record::Previous(_) | Record::Weights => "vertex".to_owned(),
        Record::Corner { corner, .. } => format!("corners.{}", AXES[corner]),
        Record::Nearest(_) => "nearest".to_owned(),
    };
    let port = identifier(Port::of_input(slot));
    for n in 0..slot.format().size() / 4 {
        writeln!(out, "    let {name}_{n} = load_{port}({record}, {}u);", slot.offset() + 4 * n)?;
    }
    writeln!(out, "    let {name} = {};", codec::decode(slot.format(), |n| format!("{name}_{n}")))
}

fn store(
    out: &mut String,
    slot: Slot,
    output: Output,
    name: &dyn Fn(Slot) -> String,
) -> fmt::Result {
    let (format, port) = (slot.format(), identifier(Port::Output(slot.stream())));
    for n in 0..format.size() / 4 {
        let word = match output {
            Output::Zero => "0u".to_owned(),
            Output::Copy(from) if from.format() == format => format!("{}_{n}", name(from)),
            Output::Copy(from) => codec::encode(format, n, Rounding::Nearest, |n| {
                format!("{}.{}", name(from), AXES[n])
            }),
            Output::Floats(ids) => {
                codec::encode(format, n, slot.rounding(), |n| format!("n{}", ids[n]))
            }
        };
        writeln!(out, "    store_{port}(vertex, {}u, {word});", slot.offset() + 4 * n)?;
    }
    Ok(())
}
