//! `fvf info`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use fvf::tessellate::Surface;
use fvf_files::Input;
use fvf_files::buffers::{Binding, Buffers, IndexBuffer, IndexRun, VertexBuffer};
use fvf_files::raw::Word;
use fvf_files::scene::{Material, Mesh, Part, Scene};
use serde_json::{Value, json};

use crate::console;
use crate::failure::Result;
use crate::input_args::InputArgs;

const EXAMPLES: &str = "\
Examples:
  fvf info ship.sdkmesh
  fvf info level.toml --json
  fvf info level.dat --layout 'xyz|normal|tex1' --offset 0x400 --count 598";

/// Show what a file holds, and where its buffers lie
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A model, a recipe, a vertex shader or a file with raw buffers
    file: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args) -> Result {
    let reader = args.input.reader()?;
    if reader.recipe.is_none() && fvf_files::shader::is_shader(&args.file) {
        return super::shader_info::run(&args.file, args.json);
    }
    let input = reader.open(&args.file)?;
    let buffers = input.buffers()?;
    // Buffers that cannot be drawn can still be read raw, so they are shown before the error.
    let scene = input.scene();
    if args.json {
        console::print_json(&as_json(&input, scene.as_ref().ok(), &buffers))?;
    } else {
        let mut out = BufWriter::new(io::stdout());
        if let Ok(scene) = &scene {
            print_scene(&mut out, &input, scene, &buffers)?;
        }
        print_buffers(&mut out, &input, &buffers)?;
        out.flush()?;
    }
    scene?.notes.iter().for_each(console::note);
    Ok(())
}

fn as_json(input: &Input, scene: Option<&Scene<'_>>, buffers: &Buffers) -> Value {
    let vertex_buffer = |VertexBuffer { file, offset, stride, count, layout }: &_| {
        let (file, layout) = (file.to_string_lossy(), layout.to_string());
        json!({ "file": file, "offset": offset, "stride": stride, "count": count, "layout": layout })
    };
    let index_buffer = |IndexBuffer { file, offset, count, ty }: &_| json!({ "file": file.to_string_lossy(), "offset": offset, "count": count, "type": ty.word() });
    let mut json = json!({ "format": input.format_name() });
    if let Some(scene) = scene {
        let meshes = scene.meshes.iter().enumerate();
        let material = |m: &Material| json!({ "name": m.name, "textures": m.textures });
        let clips = scene.clips.iter().map(|c| json!({ "name": c.name, "seconds": c.duration() }));
        json["vertices"] = scene.vertex_count().into();
        json["triangles"] = scene.triangle_count().into();
        json["frames"] = scene.nodes.len().into();
        json["meshes"] = meshes.map(|(n, mesh)| mesh_json(mesh, buffers.meshes.get(n))).collect();
        json["materials"] = scene.materials.iter().map(material).collect();
        json["clips"] = clips.collect();
    }
    json["vertex_buffers"] = buffers.vertices.iter().map(vertex_buffer).collect();
    json["index_buffers"] = buffers.indices.iter().map(index_buffer).collect();
    json
}

fn mesh_json(mesh: &Mesh<'_>, binding: Option<&Binding>) -> Value {
    let layout = mesh.vertices.layout();
    let part = |part: &Part<'_>| {
        let (count, primitive) = match patches(mesh, part) {
            Some((count, kind)) => (count, format!("{kind}-patches")),
            None => (mesh.primitive_count(part), part.primitive.word().into()),
        };
        json!({ "primitive": primitive, "count": count, "material": part.material })
    };
    let draw = |IndexRun { first, count, base_vertex }: &_| json!({ "first_index": first, "index_count": count, "base_vertex": base_vertex });
    json!({
        "name": mesh.name,
        "vertices": mesh.vertices.len(),
        "triangles": mesh.triangle_count(),
        "layout": layout.to_string(),
        "fvf": layout.fvf().map(|code| code.to_string()),
        "bounds": mesh.bounds().map(|[min, max]| json!({ "min": min.to_array(), "max": max.to_array() })),
        "bones": bones(mesh),
        "parts": Value::from_iter(mesh.parts.iter().map(part)),
        "vertex_buffers": binding.map_or(&[][..], |binding| &binding.streams),
        "index_buffer": binding.and_then(|binding| binding.indices),
        "draws": Value::from_iter(binding.iter().flat_map(|binding| &binding.draws).map(draw)),
    })
}

/// How many patches a part of a patch mesh has, and their kind.
fn patches(mesh: &Mesh<'_>, part: &Part<'_>) -> Option<(usize, &'static str)> {
    let surface = mesh.patches?;
    let kind = match surface {
        Surface::Rect { .. } => "rect",
        Surface::Tri(_) => "tri",
        Surface::NPatch { .. } => "n",
    };
    Some((mesh.list(part).len() / surface.control_points(), kind))
}

fn bones(mesh: &Mesh<'_>) -> usize {
    mesh.skin.as_ref().map_or(0, |skin| skin.joints.len())
}

fn print_scene(
    out: &mut impl Write,
    input: &Input,
    scene: &Scene<'_>,
    buffers: &Buffers,
) -> io::Result<()> {
    writeln!(out, "{} ({})", input.path().display(), input.format_name())?;
    let totals = [
        ("meshes", scene.meshes.len()),
        ("vertices", scene.vertex_count()),
        ("triangles", scene.triangle_count()),
        ("frames", scene.nodes.len()),
    ];
    for (name, count) in totals.into_iter().filter(|&(_, count)| count > 0) {
        writeln!(out, "  {name:<10} {count}")?;
    }
    for (index, mesh) in scene.meshes.iter().enumerate() {
        writeln!(out, "\n{}", title("mesh", index, &mesh.name))?;
        print_mesh(out, mesh, buffers.meshes.get(index))?;
    }
    for (index, material) in scene.materials.iter().enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        writeln!(out, "{gap}{}", title("material", index, &material.name))?;
        for texture in material.textures.values() {
            writeln!(out, "  texture    {}", printable(texture))?;
        }
    }
    for (index, clip) in scene.clips.iter().enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        writeln!(out, "{gap}{}: {} s", title("clip", index, &clip.name), clip.duration())?;
    }
    Ok(())
}

fn print_mesh(out: &mut impl Write, mesh: &Mesh<'_>, binding: Option<&Binding>) -> io::Result<()> {
    let layout = mesh.vertices.layout();
    let code = layout.fvf().map(|code| format!(" (FVF {code})")).unwrap_or_default();
    writeln!(out, "  layout     {layout}{code}")?;
    writeln!(out, "  vertices   {}", mesh.vertices.len())?;
    if let Some([min, max]) = mesh.bounds() {
        writeln!(out, "  bounds     {:?} to {:?}", min.to_array(), max.to_array())?;
    }
    if bones(mesh) > 0 {
        writeln!(out, "  bones      {}", bones(mesh))?;
    }
    for part in &mesh.parts {
        let (count, list) = (mesh.primitive_count(part), part.primitive.list());
        let form = Some(part.primitive).filter(|&primitive| primitive != list);
        let form = form.map(|form| format!(" as a {}", form.word())).unwrap_or_default();
        let material = part.material.map(|n| format!(", material {n}")).unwrap_or_default();
        match patches(mesh, part) {
            Some((count, kind)) => writeln!(out, "  part       {count} {kind}-patches{material}")?,
            None => writeln!(out, "  part       {count} {}{form}{material}", list.word())?,
        }
    }
    let Some(Binding { streams, indices, draws, .. }) = binding else { return Ok(()) };
    let streams = streams.iter().map(|number| format!("vertex buffer {number}"));
    let names: Vec<_> = streams.chain(indices.map(|n| format!("index buffer {n}"))).collect();
    writeln!(out, "  buffers    {}", names.join(", "))?;
    for IndexRun { first, count, base_vertex } in draws {
        writeln!(out, "  draw       {count} indices from {first}, base vertex {base_vertex}")?;
    }
    Ok(())
}

/// Each buffer as the options that read it raw.
fn print_buffers(out: &mut impl Write, input: &Input, buffers: &Buffers) -> io::Result<()> {
    let place = |file: &Path| match file == input.path() {
        true => String::new(),
        false => format!(" in {}", file.display()),
    };
    for (n, VertexBuffer { file, offset, stride, count, layout }) in
        buffers.vertices.iter().enumerate()
    {
        writeln!(out, "{}vertex buffer {n}{}", if n == 0 { "\n" } else { "" }, place(file))?;
        writeln!(
            out,
            "  --offset {offset} --stride {stride} --count {count} --layout \"{layout}\""
        )?;
    }
    for (n, IndexBuffer { file, offset, count, ty }) in buffers.indices.iter().enumerate() {
        writeln!(out, "index buffer {n}{}", place(file))?;
        writeln!(
            out,
            "  --index-offset {offset} --index-count {count} --index-type {}",
            ty.word()
        )?;
    }
    Ok(())
}

fn title(kind: &str, index: usize, name: &str) -> String {
    format!("{kind} {index} {}", printable(name)).trim_end().to_owned()
}

/// A name from a file, with nothing in it that a terminal would obey.
fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
