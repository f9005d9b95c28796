//! `fvf explain`: what each byte of a vertex is.

mod table;

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fvf::binding::{self, Language};
use fvf::layout::rules::Validator;
use fvf::layout::{D3d8Constant, LayoutText};
use fvf::{Fvf, Layout};
use serde_json::{Value, json};

use super::check;
use crate::console;
use crate::failure::Result;
use crate::layout_arg::LayoutArg;

const EXAMPLES: &str = "\
Examples:
  fvf explain 0x112
  fvf explain 'D3DFVF_XYZ | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(1)'
  fvf explain 'position:float3, normal:dec3n, texcoord1:float16_2@20'
  fvf explain 'position:float3, stream 1: diffuse:d3dcolor' --json
  fvf explain 'D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3), D3DVSD_END()'
  fvf explain @layout.h --as vulkan

An entry of an element list is usage[index]:type[:method][@offset].";

/// Show what each byte of a vertex is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An FVF code or its flags, an element list, pasted C, a line of apitrace, or @FILE
    layout: LayoutArg,
    /// Print the layout as JSON
    #[arg(long)]
    json: bool,
    /// Print code instead: a struct, or an API's vertex input with the shader code that it needs
    #[arg(long = "as", value_name = "LANGUAGE", conflicts_with = "json")]
    #[arg(ignore_case = true, value_parser = language())]
    language: Option<Language>,
}

fn language() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.iter().map(|language| language.name()))
        .try_map(|name| Language::from_name(&name).ok_or("no such language"))
}

struct Explanation<'a> {
    layout: Layout,
    /// The code that was given, or else the one that stands for the layout.
    code: Option<Fvf>,
    /// The register of each element of a Direct3D 8 declaration. Other forms have none.
    registers: &'a [u8],
    constants: &'a [D3d8Constant],
    notes: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result {
    let source = args.layout.source()?;
    let text: LayoutText = source.text.parse().map_err(|error| source.blame(&error))?;
    let layout = text.layout().map_err(|error| source.blame(&error))?;
    if let Some(language) = args.language {
        return Ok(write!(io::stdout(), "{}", binding::generate(&layout, language)?)?);
    }
    let (registers, constants) =
        text.d3d8().map(|d3d8| (d3d8.registers(), d3d8.constants())).unwrap_or_default();
    let notes = notes(&text, &layout);
    let explanation =
        Explanation { code: text.fvf().or(layout.fvf()), layout, registers, constants, notes };
    if args.json {
        return console::print_json(&explanation.to_json());
    }
    Ok(explanation.print(&mut io::stdout().lock())?)
}

/// Where D3DX would answer differently, and whether there is more to learn from `check`.
fn notes(text: &LayoutText, layout: &Layout) -> Vec<String> {
    let d3dx = match text.fvf() {
        Some(Fvf(0)) => Some(
            "SetFVF(0) keeps the current declaration, while D3DX makes an empty one of it.".into(),
        ),
        Some(code) => match code.d3dx_layout() {
            Ok(d3dx) if d3dx == *layout => None,
            Ok(d3dx) => {
                Some(format!("This is what SetFVF makes. D3DX reads the code as `{d3dx}`."))
            }
            Err(error) => Some(format!("This is what SetFVF makes. {error}.")),
        },
        None if layout.d3dx_fvf() == layout.fvf() => None,
        None => Some(match layout.d3dx_fvf() {
            Some(code) => {
                format!("D3DX gives these elements the code {code} ({}).", code.to_flags())
            }
            None => "D3DX gives these elements no FVF code.".into(),
        }),
    };
    let findings = Validator::default().check_text(text);
    let tally = check::tally(&findings);
    let check = (!findings.is_empty()).then(|| format!("`fvf check` reports {tally}."));
    d3dx.into_iter().chain(check).collect()
}

impl Explanation<'_> {
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "Layout  {}", self.layout)?;
        match self.code {
            Some(code) => writeln!(out, "FVF     {code} = {}", code.to_flags())?,
            None => writeln!(out, "FVF     none")?,
        }
        table::print(out, &self.layout, self.registers)?;
        if !self.constants.is_empty() {
            writeln!(out, "\nConstants")?;
        }
        for D3d8Constant { register, value } in self.constants {
            writeln!(out, "  c{register} = {value:?}")?;
        }
        if !self.notes.is_empty() {
            writeln!(out)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))
    }

    fn to_json(&self) -> Value {
        let elements = self.layout.elements().iter().enumerate().map(|(place, element)| {
            let mut fields = json!({
                "stream": element.stream,
                "offset": element.offset,
                "type": element.ty.name(),
                "method": element.method.name(),
                "usage": element.semantic.usage.name(),
                "usage_index": element.semantic.index,
            });
            if let Some(register) = self.registers.get(place) {
                fields["register"] = json!(register);
            }
            fields
        });
        // JSON has no NaN or infinity, so the bits go beside the values.
        let constants = self.constants.iter().map(|D3d8Constant { register, value }| {
            let bits = value.map(|component| format!("{:#010x}", component.to_bits()));
            json!({ "register": register, "value": value, "bits": bits })
        });
        let strides = (0..self.layout.stream_count()).map(|stream| self.layout.vertex_size(stream));
        json!({
            "layout": self.layout.to_string(),
            "fvf": self.code.map(|code| code.to_string()),
            "strides": Vec::from_iter(strides),
            "elements": Vec::from_iter(elements),
            "constants": Vec::from_iter(constants),
            "notes": self.notes,
        })
    }
}
