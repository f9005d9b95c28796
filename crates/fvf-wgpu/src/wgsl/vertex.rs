//! A listing between a render pipeline's vertex inputs and its rasteriser.

use std::fmt::Write;

use fvf::binding::Plan;
use fvf::listing::{Listing, Output, Slot};
use fvf::{Element, Layout, Usage};

use super::{body, declare_arguments, filled, text};
use crate::VertexStage;

pub(crate) fn vertex_stage(listing: &Listing, plan: &Plan, to: &Layout, group: u32) -> String {
    // What is not an attribute is the destination's old contents, and a draw has none.
    let input = |slot| match plan.attributes().iter().find(|a| Slot::from(&a.element) == slot) {
        Some(attribute) => format!("v.{}", attribute.element.semantic.identifier()),
        None => "vec4f()".to_owned(),
    };
    let counts =
        |&element: &&Element| to.find(element.semantic).is_some_and(|e| std::ptr::eq(e, element));
    let outputs = Vec::from_iter(to.stored().filter(counts));
    text(|out| {
        writeln!(out, "{}", plan.shader())?;
        declare_arguments(out, listing, group, 0)?;
        writeln!(out, "struct VertexOutput {{\n    @builtin(position) position0: vec4f,")?;
        let varyings = outputs.iter().filter(|element| element.semantic != Usage::Position.into());
        for (location, element) in varyings.enumerate() {
            writeln!(out, "    @location({location}) {}: vec4f,", element.semantic.identifier())?;
        }

        writeln!(out, "}}\n\nfn process_vertex(v: Vertex) -> VertexOutput {{")?;
        body::write(out, listing, &input)?;
        writeln!(out, "    var output: VertexOutput;")?;
        for element in &outputs {
            let value = value(listing, element, &input);
            writeln!(out, "    output.{} = {value};", element.semantic.identifier())?;
        }
        writeln!(out, "    return output;\n}}\n")?;
        let entry = VertexStage::ENTRY_POINT;
        writeln!(out, "@vertex\nfn {entry}(input: VertexInput) -> VertexOutput {{")?;
        writeln!(out, "    return process_vertex(fetch_vertex(input));\n}}")
    })
}

/// What the program writes to `element`, filled out from (0, 0, 0, 1).
fn value(listing: &Listing, element: &Element, input: &dyn Fn(Slot) -> String) -> String {
    let place = |slot: Slot| (slot.stream(), slot.offset());
    let written = listing.outputs().iter().rfind(|(slot, _)| place(*slot) == place(element.into()));
    let Some(&(slot, output)) = written else { return filled([]) };
    filled((0..slot.format().components()).map(|n| match output {
        Output::Zero => "0.0".to_owned(),
        Output::Copy(from) => format!("{}.{}", input(from), super::AXES[n]),
        Output::Floats(ids) => format!("n{}", ids[n]),
    }))
}
