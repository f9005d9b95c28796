//! `fvf info` for a shader.

use std::io::{self, Write};
use std::path::Path;

use fvf::shader::{Port, Shader};
use serde_json::{Value, json};

use crate::console;
use crate::failure::Result;

pub(super) fn run(path: &Path, as_json: bool) -> Result {
    let shader = fvf_files::shader::open(path)?;
    if as_json {
        console::print_json(&to_json(&shader))?;
    } else {
        print(&mut io::stdout().lock(), path, &shader)?;
    }
    shader.table().damage().into_iter().for_each(console::note);
    for excess in shader.check_hardware() {
        console::note(format_args!("only software processing is sure to run it: {excess}"));
    }
    Ok(())
}

fn print(out: &mut impl Write, path: &Path, shader: &Shader) -> io::Result<()> {
    let (profile, slots) = (shader.profile(), shader.slots());
    writeln!(out, "{} ({profile}, {slots} instruction slots)", path.display())?;
    if !shader.table().creator().is_empty() {
        writeln!(out, "  compiler  {}", shader.table().creator())?;
    }
    for (kind, ports) in [("input", shader.inputs()), ("output", shader.outputs())] {
        for Port { semantic, register, mask } in ports {
            writeln!(out, "  {kind:<9} {:<11} {semantic}", format!("{register}.{mask}"))?;
        }
    }
    for (register, kind) in shader.samplers() {
        writeln!(out, "  sampler   {register:<11} {kind}")?;
    }
    for variable in shader.table().variables() {
        writeln!(out, "  constant  {:<11} {variable}", variable.location())?;
    }
    let reads: Vec<_> = shader.constants_read().map(|register| register.to_string()).collect();
    if !reads.is_empty() {
        writeln!(out, "  reads     {}", reads.join(" "))?;
    }
    Ok(())
}

fn to_json(shader: &Shader) -> Value {
    let port = |Port { semantic, register, mask }: &Port| {
        json!({
            "register": register.to_string(), "mask": mask.to_string(),
            "usage": semantic.usage.name(), "usage_index": semantic.index,
        })
    };
    let samplers = shader.samplers().iter();
    let samplers =
        samplers.map(|(s, kind)| json!({ "register": s.to_string(), "kind": kind.name() }));
    let constants = shader.table().variables().iter().map(|variable| {
        json!({
            "name": variable.name, "type": variable.type_name(), "elements": variable.elements(),
            "set": variable.set.name(), "register": variable.register, "count": variable.count,
        })
    });
    json!({
        "format": "shader",
        "version": shader.profile().name(),
        "slots": shader.slots(),
        "inputs": Value::from_iter(shader.inputs().iter().map(port)),
        "outputs": Value::from_iter(shader.outputs().iter().map(port)),
        "samplers": Value::from_iter(samplers),
        "constants": Value::from_iter(constants),
        "reads": Value::from_iter(shader.constants_read().map(|register| register.to_string())),
    })
}
