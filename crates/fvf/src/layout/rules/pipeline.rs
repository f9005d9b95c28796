//! The rules of what fixed function reads and of what `ProcessVertices` writes.

use super::report::has_storage;
use super::{Origin, Pipeline, Report, Rule};
use crate::layout::ElementType::{self, D3dColor, Float1, Float2, Float3, Float4, UByte4};
use crate::layout::Usage::{BlendIndices, BlendWeight, Normal, Position, TexCoord};
use crate::layout::{Method, Semantic};

pub(super) fn check_fixed_function(report: &mut Report<'_>, origin: Origin<'_>) {
    let all = report.elements;
    if !report.has(Position) {
        report.whole(Rule::FfPosition, "there is no POSITION0 to transform".into());
    }
    require_type(report, Rule::FfPosition, Position.into(), Float3);
    report.each(Rule::FfNoGaps, |e| {
        let start = e.bytes().start;
        let below = all.iter().filter(|b| b.stream == e.stream && b.offset < e.offset);
        let end = below.filter(|b| has_storage(b, all)).map(|b| b.bytes().end).max()?;
        (has_storage(e, all) && end < start)
            .then(|| format!("comes after the unused bytes {end} to {}", start - 1))
    });
    report.each(Rule::FfUvUsage, |e| {
        (e.method == Method::Uv && !matches!(e.semantic.usage, TexCoord | BlendWeight))
            .then(|| "uses UV, which fixed function cannot feed into it".into())
    });
    report.each(Rule::FfDerivative, |e| {
        let fed = matches!(e.semantic.usage, Position | Normal | BlendWeight | TexCoord);
        (e.method.is_derivative() && !(fed && e.ty == Float3))
            .then(|| format!("is the {} of a {}, which fixed function cannot use", e.method, e.ty))
    });
    // SetFVF itself makes indices of other types.
    if !matches!(origin, Origin::Fvf(_)) {
        require_type(report, Rule::FfIndicesType, BlendIndices.into(), UByte4);
    }
    if let Origin::D3d8(declaration) = origin {
        require_type(report, Rule::D3d8FfNormal, Normal.into(), Float3);
        if declaration.skips {
            report.whole(Rule::D3d8FfSkip, "fixed function does not take D3DVSD_SKIP".into());
        }
    }
}

fn require_type(report: &mut Report<'_>, rule: Rule, semantic: Semantic, ty: ElementType) {
    report.each(rule, |e| {
        (e.semantic == semantic && e.ty != ty)
            .then(|| format!("is {}, but fixed function needs {ty}", e.ty))
    });
}

pub(super) fn check_output(report: &mut Report<'_>, pipeline: &Pipeline) {
    report.other_streams(Rule::OutStreamZero, "an output");
    let why = "an output is not tessellated";
    report.methods(Rule::OutDefaultMethod, |method| method != Method::Default, why);
    report.each(Rule::OutTypes, |e| {
        let writable = matches!(e.ty, Float1 | Float2 | Float3 | Float4 | D3dColor);
        (!writable).then(|| format!("is {}, which ProcessVertices cannot write", e.ty))
    });
    report.overlaps(Rule::OutNoOverlap);
    report.both_positions(Rule::OutOnePosition);
    if !matches!(pipeline, Pipeline::Shader { version: 3.., .. }) {
        report.whole(Rule::OutNeedsVs3, "only a vs_3_0 shader writes to a declaration".into());
    }
}
