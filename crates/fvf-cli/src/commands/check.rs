//! `fvf check`: every rule of Direct3D's that a layout breaks.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ValueEnum;
use fvf::Semantic;
use fvf::layout::rules::{
    Caps, DrawCall, Driver, Finding, IndexBounds, Level, Pipeline, Purpose, Severity, Shape,
    Validator,
};
use fvf::layout::{Form, LayoutText};
use serde_json::json;

use crate::console;
use crate::failure::{Failure, Result, Source};
use crate::layout_arg::LayoutArg;

const EXAMPLES: &str = "\
Examples:
  fvf check 'position:float3, normal:float3@14'
  fvf check @layout.h --strict --fixed-function
  fvf check 'xyzrhw|diffuse|tex1' --driver pre9 --json
  fvf check 'position:float3, normal:dec3n' --decl-types 0x30F
  fvf check 'xyz|normal' --shader skin.vso
  fvf check 0x112 --draw triangles --stride 36

Until options say otherwise, the device has a ps3 driver and every cap, the pipeline is a vertex
shader, and the rules of draws are left out. The exit status is 1 if any finding is an error.";

/// Report every rule of Direct3D's that a layout breaks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An FVF code or its flags, an element list, pasted C, a line of apitrace, or @FILE
    layout: LayoutArg,
    /// Fail on all that the documentation forbids, and not only on what is sure to go wrong
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pipeline: PipelineArgs,
    #[command(flatten)]
    device: DeviceArgs,
    #[command(flatten)]
    draw: DrawArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pipeline")]
struct PipelineArgs {
    /// Check for fixed function in place of a vertex shader
    #[arg(long, conflicts_with = "shader_version")]
    fixed_function: bool,
    /// Check that the layout can feed this vertex shader
    #[arg(long, value_name = "FILE.vso", conflicts_with_all = ["fixed_function", "shader_version"])]
    shader: Option<PathBuf>,
    /// The major version of the vertex shader [default: 3]
    #[arg(long, value_name = "1|2|3", value_parser = clap::value_parser!(u8).range(1..=3))]
    shader_version: Option<u8>,
    /// The inputs that the shader declares, such as position,texcoord1
    #[arg(long, value_name = "USAGES", value_delimiter = ',', requires = "shader_version")]
    shader_inputs: Vec<Semantic>,
    /// Check the layout as the destination of ProcessVertices
    #[arg(long, conflicts_with = "draw")]
    as_output: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
struct DeviceArgs {
    /// The generation of the driver
    #[arg(long, value_enum, default_value = "ps3")]
    driver: DriverArg,
    /// DeclTypes of D3DCAPS9: the optional element types
    #[arg(long, value_name = "BITS", value_parser = number)]
    decl_types: Option<u32>,
    /// FVFCaps of D3DCAPS9: the number of texture sets, and PSIZE
    #[arg(long, value_name = "BITS", value_parser = number)]
    fvf_caps: Option<u32>,
    /// DevCaps of D3DCAPS9: patches
    #[arg(long, value_name = "BITS", value_parser = number)]
    dev_caps: Option<u32>,
    /// DevCaps2 of D3DCAPS9: displacement and shared offsets
    #[arg(long, value_name = "BITS", value_parser = number)]
    dev_caps2: Option<u32>,
    /// TextureCaps of D3DCAPS9: projected and cube textures
    #[arg(long, value_name = "BITS", value_parser = number)]
    texture_caps: Option<u32>,
    /// MaxStreams of D3DCAPS9
    #[arg(long, value_name = "N", value_parser = number)]
    max_streams: Option<u32>,
    /// Clear the cap that lets elements overlap and be listed in any order
    #[arg(long)]
    no_share_offset: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Draw")]
struct DrawArgs {
    /// Add the rules of a draw of this kind
    #[arg(long, value_enum, value_name = "KIND")]
    draw: Option<ShapeArg>,
    /// The stride of each stream, from stream 0, such as 32,8
    #[arg(long, value_name = "BYTES", value_delimiter = ',', value_parser = number, requires = "draw")]
    stride: Vec<u32>,
    /// The least and the greatest index that the draw reads, such as 0-597
    #[arg(long, value_name = "FIRST-LAST", value_parser = range, requires_all = ["draw", "num_vertices"])]
    index_range: Option<RangeInclusive<u32>>,
    /// The draw's MinIndex [default: 0]
    #[arg(long, value_name = "N", value_parser = number, requires = "index_range")]
    min_index: Option<u32>,
    /// The draw's NumVertices
    #[arg(long, value_name = "N", value_parser = number, requires = "index_range")]
    num_vertices: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DriverArg {
    /// DirectX 7, processing vertices in hardware
    Dx7,
    /// DirectX 8, processing vertices in hardware
    Dx8,
    /// Before DirectX 9, processing vertices in software
    Pre9,
    /// DirectX 9 without ps_3_0
    Ps2,
    /// DirectX 9 with ps_3_0
    Ps3,
}

#[derive(Clone, Copy, ValueEnum)]
enum ShapeArg {
    Points,
    Lines,
    Triangles,
    Npatch,
    RectPatch,
    TriPatch,
}

fn number(text: &str) -> std::result::Result<u32, &'static str> {
    fvf_files::raw::parse_integer(text).ok_or("expected a decimal or 0x number of up to 32 bits")
}

fn range(text: &str) -> std::result::Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').ok_or("expected two numbers with `-` between")?;
    Ok(number(first)?..=number(last)?)
}

impl Args {
    fn validator(&self) -> Result<Validator> {
        let PipelineArgs { fixed_function, shader, shader_version, shader_inputs, as_output } =
            &self.pipeline;
        let shader = shader.as_deref().map(fvf_files::shader::open).transpose()?;
        let pipeline = match (shader, shader_version) {
            (Some(shader), _) => shader.pipeline(),
            (_, Some(version)) => {
                Pipeline::Shader { version: *version, inputs: shader_inputs.clone() }
            }
            _ if *fixed_function => Pipeline::FixedFunction,
            _ => Pipeline::default(),
        };
        let purpose = match self.draw.call() {
            Some(call) => Purpose::Draw(call),
            None if *as_output => Purpose::Output,
            None => Purpose::Input,
        };
        let level = if self.strict { Level::Strict } else { Level::Compatible };
        Ok(Validator { level, caps: self.device.caps(), pipeline, purpose })
    }
}

impl DeviceArgs {
    fn caps(&self) -> Caps {
        let all = Caps::default();
        let cleared = if self.no_share_offset { Caps::DEV2_SHARE_OFFSET } else { 0 };
        Caps {
            driver: match self.driver {
                DriverArg::Dx7 => Driver::Dx7,
                DriverArg::Dx8 => Driver::Dx8,
                DriverArg::Pre9 => Driver::Pre9,
                DriverArg::Ps2 => Driver::Ps2,
                DriverArg::Ps3 => Driver::Ps3,
            },
            decl_types: self.decl_types.unwrap_or(all.decl_types),
            fvf_caps: self.fvf_caps.unwrap_or(all.fvf_caps),
            dev_caps: self.dev_caps.unwrap_or(all.dev_caps),
            dev_caps2: self.dev_caps2.unwrap_or(all.dev_caps2) & !cleared,
            texture_caps: self.texture_caps.unwrap_or(all.texture_caps),
            max_streams: self.max_streams.unwrap_or(all.max_streams),
        }
    }
}

impl DrawArgs {
    fn call(&self) -> Option<DrawCall> {
        let shape = match self.draw? {
            ShapeArg::Points => Shape::Points,
            ShapeArg::Lines => Shape::Lines,
            ShapeArg::Triangles => Shape::Triangles,
            ShapeArg::Npatch => Shape::NPatches,
            ShapeArg::RectPatch => Shape::RectPatch,
            ShapeArg::TriPatch => Shape::TriPatch,
        };
        let first = u64::from(self.min_index.unwrap_or(0));
        let indices = self.index_range.clone().zip(self.num_vertices);
        let indices = indices
            .map(|(used, count)| IndexBounds { promised: first..first + u64::from(count), used });
        let strides = self.stride.iter().map(|&stride| stride as usize).collect();
        Some(DrawCall { shape, strides, indices })
    }
}

pub(crate) fn run(args: &Args) -> Result {
    let source = args.layout.source()?;
    let text: LayoutText = source.text.parse().map_err(|error| source.blame(&error))?;
    let findings = args.validator()?.check_text(&text);
    let printed = if args.json { print_json(&findings) } else { print(&findings, &text, &source) };
    // The verdict stands even if the reader has closed the pipe.
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        return Err(Failure::Reported);
    }
    printed
}

fn print_json(findings: &[Finding]) -> Result {
    let findings = findings.iter().map(|finding| {
        json!({
            "rule": finding.rule.name(),
            "severity": finding.severity.to_string(),
            "element": finding.element,
            "message": finding.message,
            "help": finding.rule.mend(),
        })
    });
    console::print_json(&json!({ "findings": findings.collect::<Vec<_>>() }))
}

fn print(findings: &[Finding], text: &LayoutText, source: &Source) -> Result {
    let mut out = io::stdout().lock();
    let line_ends: Vec<_> = source.text.trim_end().match_indices('\n').map(|(at, _)| at).collect();
    for finding in findings {
        writeln!(out, "{finding}")?;
        if let Some(element) = finding.element.filter(|_| text.form() != Form::Fvf) {
            let span = text.span_of(element);
            write!(out, "  element {element}")?;
            if !line_ends.is_empty() {
                write!(out, ", line {}", 1 + line_ends.partition_point(|&end| end < span.start))?;
            }
            writeln!(out, ": {}", Vec::from_iter(source.text[span].split_whitespace()).join(" "))?;
        }
        writeln!(out, "  help: {}\n", finding.rule.mend())?;
    }
    Ok(writeln!(out, "{}", tally(findings))?)
}

/// Such as "1 error, 2 warnings".
pub(super) fn tally(findings: &[Finding]) -> String {
    let counts = [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        match findings.iter().filter(|finding| finding.severity == severity).count() {
            0 => None,
            1 => Some(format!("1 {severity}")),
            count => Some(format!("{count} {severity}s")),
        }
    });
    counts
        .reduce(|errors, warnings| format!("{errors}, {warnings}"))
        .unwrap_or("no findings".into())
}
