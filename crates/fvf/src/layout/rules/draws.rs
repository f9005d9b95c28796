//! The rules that need a draw.

use super::{DrawCall, IndexBounds, Origin, Pipeline, Report, Rule, Shape};
use crate::layout::{Layout, Method, Usage};

pub(super) fn check(
    report: &mut Report<'_>,
    draw: &DrawCall,
    pipeline: &Pipeline,
    origin: Origin<'_>,
) {
    check_methods(report, draw.shape, pipeline);
    if matches!(draw.shape, Shape::NPatches | Shape::RectPatch | Shape::TriPatch) {
        report.new_types(Rule::TessTypes, "the tessellator");
    }
    check_strides(report, &draw.strides, matches!(origin, Origin::Fvf(_)));
    if let Some(IndexBounds { promised, used }) = &draw.indices
        && ![*used.start(), *used.end()].iter().all(|&index| promised.contains(&index.into()))
    {
        let message = format!(
            "the indices run from {} to {}, but MinIndex is {} and NumVertices {}",
            used.start(),
            used.end(),
            promised.start,
            promised.end.saturating_sub(promised.start),
        );
        report.whole(Rule::IndexInRange, message);
    }
}

fn check_methods(report: &mut Report<'_>, shape: Shape, pipeline: &Pipeline) {
    if matches!(shape, Shape::RectPatch | Shape::TriPatch) {
        report.methods(Rule::PatchNoLookup, Method::is_lookup, "only N-patches are displaced");
    } else {
        let needs_patch = |method: Method| method != Method::Default && !method.is_lookup();
        report.methods(
            Rule::DrawMethods,
            needs_patch,
            "the draw is no rectangle or triangle patch",
        );
    }
    if *pipeline == Pipeline::FixedFunction {
        report.methods(Rule::LookupProgrammable, Method::is_lookup, "there is no vertex shader");
    } else if shape != Shape::NPatches {
        report.methods(Rule::LookupProgrammable, Method::is_lookup, "N-patches are off");
    }
    if shape == Shape::TriPatch {
        let needs_rect =
            |method| matches!(method, Method::Uv | Method::PartialU | Method::PartialV);
        report.methods(Rule::RectOnlyMethods, needs_rect, "the patch is a triangle");
    }
    if matches!(shape, Shape::Points | Shape::Lines) {
        let why = "points and lines are not tessellated";
        report.methods(Rule::PointLineDefault, |method| method != Method::Default, why);
    }
}

fn check_strides(report: &mut Report<'_>, strides: &[usize], exact: bool) {
    let layout = Layout::new(report.elements.iter().copied()).expect("the elements are in range");
    for (stream, &stride) in strides.iter().enumerate() {
        let size = layout.vertex_size(stream);
        if stride != 0 && (stride < size || exact && size != 0 && stride != size) {
            let message =
                format!("stream {stream} has stride {stride}, but its vertex is {size} bytes");
            report.whole(Rule::StrideCovers, message);
        }
    }
}

/// Inputs can be checked as soon as they are known, without a draw.
pub(super) fn check_inputs(report: &mut Report<'_>, pipeline: &Pipeline) {
    let Pipeline::Shader { version, inputs } = pipeline else { return };
    let rule = if *version < 2 { Rule::Vs1InputsPresent } else { Rule::ShaderInputsPresent };
    for &input in inputs {
        if !report.has(input) && !report.has(Usage::PositionT) {
            report.whole(rule, format!("the shader reads {input}, which is not declared"));
        }
    }
}
