//! `fvf guess`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fvf_files::guess::{self, Candidate, Guess, Hints, Verdict};
use fvf_files::raw::Word;
use fvf_files::{Error, FileBytes, Output, is_same_file, preview};
use serde_json::{Value, json};

use crate::console;
use crate::failure::{Failure, Result};
use crate::input_args::RawArgs;
use crate::layout_arg::LayoutArg;

const EXAMPLES: &str = "\
Examples:
  fvf guess level.dat
  fvf guess level.dat --sheet level.png --write-recipe level.toml
  fvf guess hull.vb --indices hull.ib
  fvf guess level.dat --offset 0x400 --stride 36 --json

Each raw input option is a hint that every candidate obeys. Whatever is not given is searched for,
so the defaults above do not apply, but for that of --base-vertex.";

/// The candidates that are listed and drawn, unless the user asks for another number.
const SHOWN: usize = 16;
/// The most pictures on a contact sheet.
const MAX_TILES: usize = 256;

/// Find the meshes in a file of no known format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Any file that is not compressed
    file: PathBuf,

    /// Print the candidates as JSON
    #[arg(long)]
    json: bool,

    /// Keep only the best N [default: all, of which the first 16 are listed and drawn]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,

    /// Write a recipe with the candidates, which any command then reads as a model
    #[arg(long, value_name = "OUT.toml")]
    write_recipe: Option<PathBuf>,

    /// Draw the candidates side by side, each with its number
    #[arg(long, value_name = "OUT.png")]
    sheet: Option<PathBuf>,

    #[command(flatten)]
    raw: RawArgs,
}

impl Args {
    fn hints(&self) -> Result<Hints> {
        let RawArgs { offset, stride, count, primitive, .. } = self.raw;
        let RawArgs { index_offset, index_count, index_type, base_vertex, .. } = self.raw;
        Ok(Hints {
            layout: self.raw.layout.as_ref().map(LayoutArg::parse).transpose()?,
            offset,
            stride,
            count,
            primitive,
            index_offset,
            index_count,
            index_type,
            base_vertex: base_vertex.unwrap_or_default(),
        })
    }

    /// The file with the indices, unless that is FILE.
    fn index_file(&self) -> Option<&Path> {
        self.raw.indices.as_deref().filter(|indices| !is_same_file(indices, &self.file))
    }

    fn check_outputs(&self) -> Result {
        for (path, extension) in [(&self.write_recipe, "toml"), (&self.sheet, "png")] {
            let Some(path) = path else { continue };
            if self.raw.indices.iter().chain([&self.file]).any(|input| is_same_file(input, path)) {
                return Err(Error::WouldLose { path: path.clone() }.into());
            } else if !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
                return Err(Failure::Usage(format!("{} must end in .{extension}", path.display())));
            }
        }
        Ok(())
    }
}

pub(crate) fn run(args: &Args) -> Result {
    args.check_outputs()?;
    let hints = args.hints()?;
    let bytes = FileBytes::open(&args.file)?;
    let index_bytes = args.index_file().map(FileBytes::open).transpose()?;
    let mut found = guess::search(&bytes, index_bytes.as_deref(), &hints)?;
    let top = args.top.map(|top| top as usize);
    found.candidates.truncate(top.unwrap_or(usize::MAX));
    let shown = &found.candidates[..found.candidates.len().min(top.unwrap_or(SHOWN))];

    if let (Some(path), Verdict::Found) = (&args.write_recipe, found.verdict) {
        let recipe = found.recipe(&args.file, args.index_file());
        let text = recipe.to_toml(path.parent().unwrap_or(Path::new("")));
        save(path, |out| out.write_all(text.as_bytes()))?;
    }
    if let (Some(path), Verdict::Found) = (&args.sheet, found.verdict) {
        let drawn = &shown[..shown.len().min(MAX_TILES)];
        let sheet = guess::contact_sheet(drawn, &bytes, index_bytes.as_deref());
        save(path, |out| preview::write_png(&sheet, out))?;
    }

    if args.json {
        console::print_json(&to_json(&found, args))?;
    } else {
        let entries = shown.iter().zip(1..).map(|(candidate, rank)| entry(candidate, rank, args));
        write!(io::stdout(), "{}", Vec::from_iter(entries).join("\n"))?;
        if let all @ 1.. = found.candidates.len().saturating_sub(shown.len()) {
            console::note(format_args!("{all} more were found; --top N lists more"));
        }
    }
    if let Some(message) = explain(found.verdict, &hints) {
        console::tell(format_args!("{}: {message}", args.file.display()));
    }
    Ok(())
}

fn save(path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result {
    let mut output = Output::create(path)?;
    write(&mut output).map_err(|error| Error::Write { path: path.into(), source: error.into() })?;
    Ok(output.commit()?)
}

/// Why there is no candidate, and what to try next.
fn explain(verdict: Verdict, hints: &Hints) -> Option<&'static str> {
    Some(match verdict {
        Verdict::Found => return None,
        Verdict::Compressed => {
            "no mesh found; the data looks compressed or encrypted, so unpack it first"
        }
        Verdict::NoMesh if *hints != Hints::default() => {
            "no mesh found that fits the options given"
        }
        Verdict::NoMesh => {
            "no mesh found; if there is one, a hint such as --offset, --stride or --indices may find it"
        }
    })
}

fn entry(candidate: &Candidate, rank: usize, args: &Args) -> String {
    let Candidate { layout, streams, count, primitive, indices, score, reasons, .. } = candidate;
    let places = streams.iter().map(|s| format!("at {:#x} with stride {}", s.offset, s.stride));
    let mut text = format!("{rank}. {count} vertices {}", Vec::from_iter(places).join(" and "));
    let mut line = |label: &str, value: &str| _ = write!(text, "\n   {label:<8}{value}");
    line("layout", &layout.to_string());
    let indices = indices.map_or("none".into(), |indices| {
        format!("{} {} at {:#x}", indices.count, indices.ty.word(), indices.offset)
    });
    line("indices", &format!("{indices}, as {}", primitive.word()));
    line("score", &format!("{score:.1}"));
    for (n, reason) in reasons.iter().enumerate() {
        line(if n == 0 { "because" } else { "" }, &reason.to_string());
    }
    let command = command(candidate, rank, args);
    let instead =
        "several streams need a recipe: --write-recipe OUT.toml, then fvf convert OUT.toml";
    format!("{text}\n   {}\n", command.as_deref().unwrap_or(instead))
}

/// The `convert` line for a candidate, unless it has more streams than options can give.
fn command(candidate: &Candidate, rank: usize, args: &Args) -> Option<String> {
    let [stream] = candidate.streams[..] else { return None };
    let mut line = format!(
        "fvf convert {} --layout \"{}\" --offset {:#x} --stride {} --count {}",
        quoted(&args.file),
        candidate.layout,
        stream.offset,
        stream.stride,
        candidate.count,
    );
    let mut option =
        |name: &str, value: &dyn std::fmt::Display| _ = write!(line, " {name} {value}");
    if let Some(indices) = candidate.indices {
        args.index_file().into_iter().for_each(|file| option("--indices", &quoted(file)));
        option("--index-offset", &format_args!("{:#x}", indices.offset));
        option("--index-count", &indices.count);
        option("--index-type", &indices.ty.word());
        if indices.base_vertex != 0 {
            option("--base-vertex", &indices.base_vertex);
        }
    }
    if candidate.primitive != Default::default() {
        option("--primitive", &candidate.primitive.word());
    }
    let mut output = args.file.file_stem().unwrap_or_default().to_owned();
    output.push(format!("-{rank}.glb"));
    option("-o", &quoted(output.as_ref()));
    Some(line)
}

/// A path as one word of this platform's shell, which no command takes for an option.
fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    let is_plain =
        |c: char| c.is_alphanumeric() || "_-./:".contains(c) || std::path::is_separator(c);
    match text.chars().all(is_plain) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

fn to_json(found: &Guess, args: &Args) -> Value {
    let candidate = |(candidate, rank): (&Candidate, usize)| {
        let streams =
            candidate.streams.iter().map(|s| json!({"offset": s.offset, "stride": s.stride}));
        let indices = candidate.indices.map(|indices| {
            json!({"offset": indices.offset, "count": indices.count, "type": indices.ty.word()})
        });
        json!({
            "layout": candidate.layout.to_string(),
            "offset": candidate.streams[0].offset,
            "stride": candidate.streams[0].stride,
            "count": candidate.count,
            "indices": indices,
            "primitive": candidate.primitive.word(),
            "streams": Vec::from_iter(streams),
            "score": (f64::from(candidate.score) * 10.0).round() / 10.0,
            "reasons": Vec::from_iter(candidate.reasons.iter().map(ToString::to_string)),
            "command": command(candidate, rank, args),
        })
    };
    let verdict = match found.verdict {
        Verdict::Found => "found",
        Verdict::NoMesh => "no-mesh",
        Verdict::Compressed => "compressed",
    };
    let candidates: Vec<_> = found.candidates.iter().zip(1..).map(candidate).collect();
    json!({"verdict": verdict, "candidates": candidates})
}
