//! The rules of vertices that reach the driver as they are: transformed ones, and those that an
//! old driver processes in hardware.

use super::report::starts_with;
use super::{Caps, Driver, Report, Rule};
use crate::layout::ElementType::{D3dColor, Float1, Float2, Float3, Float4};
use crate::layout::d3d8::register_of;
use crate::layout::{Element, Fvf, Method, Usage};

/// The rules of a declaration that has POSITIONT 0.
pub(super) fn check_transformed(report: &mut Report<'_>, caps: &Caps) {
    report.other_streams(Rule::PtStreamZero, "a transformed vertex");
    report.unsorted(Rule::PtSorted);
    let why = "transformed vertices are not tessellated";
    report.methods(Rule::PtDefaultMethod, |method| method != Method::Default, why);
    report.both_positions(Rule::PtNoPosition);
    match caps.driver {
        Driver::Dx7 | Driver::Dx8 | Driver::Pre9 => {
            report.each_after(Rule::Pre9FvfShaped, unlike_fvf);
            report.sparse_sets(Rule::Pre9TexDense);
        }
        Driver::Ps2 => {
            report.each_after(Rule::Ps2FvfShaped, unlike_fvf);
            report.sparse_sets(Rule::Ps2TexDense);
        }
        Driver::Ps3 if caps.shares_offsets() => {}
        Driver::Ps3 => report.each_after(Rule::Ps3ShareOffset, |e, before| {
            let other = before.iter().find(|other| e.is_stored() && starts_with(e, other))?;
            Some(format!("shares offset {} with {}", e.offset, other.semantic))
        }),
    }
}

/// Why `element` could not be part of an FVF vertex with XYZRHW.
fn unlike_fvf(element: &Element, before: &[Element]) -> Option<String> {
    let fits = match (element.semantic.usage, usize::from(element.semantic.index)) {
        (Usage::PositionT, 0) => element.ty == Float4,
        (Usage::PointSize, 0) => element.ty == Float1,
        (Usage::Color, 0 | 1) => element.ty == D3dColor,
        (Usage::TexCoord, ..Fvf::MAX_TEX_SETS) => {
            matches!(element.ty, Float1 | Float2 | Float3 | Float4)
        }
        _ => return Some("is in no FVF code with XYZRHW".into()),
    };
    if fits {
        out_of_order(element, before)
    } else {
        Some(format!("is never {} in an FVF code", element.ty))
    }
}

/// Names an earlier element that an FVF vertex would have after `element`.
fn out_of_order(element: &Element, before: &[Element]) -> Option<String> {
    let rank = |element: &Element| {
        let transformed = element.semantic == Usage::PositionT.into();
        if transformed { Some(0) } else { register_of(element.semantic) }
    };
    let own = rank(element)?;
    let other = before.iter().find(|other| rank(other) > Some(own))?;
    Some(format!("comes after {}, but before it in an FVF vertex", other.semantic))
}

/// The rules of an old driver that processes the vertices itself.
pub(super) fn check_hardware(report: &mut Report<'_>, caps: &Caps, fixed_function: bool) {
    match caps.driver {
        Driver::Dx8 => {
            report.overlaps(Rule::Dx8NoOverlap);
            report.new_types(Rule::Dx8Types, "a DirectX 8 driver");
            if fixed_function {
                let unknown = |m| !matches!(m, Method::Default | Method::CrossUv | Method::Uv);
                report.methods(Rule::Dx8Methods, unknown, "a DirectX 8 driver has no such method");
                check_dx8_tail(report);
            }
        }
        Driver::Dx7 => check_dx7(report, caps),
        Driver::Pre9 | Driver::Ps2 | Driver::Ps3 => {}
    }
}

/// The runtime passes elements that have no register to the driver as further texture sets.
fn check_dx8_tail(report: &mut Report<'_>) {
    let all = report.elements;
    let Some(start) = all.iter().position(|e| register_of(e.semantic).is_none()) else { return };
    let sets = all[..start].iter().filter(|e| e.semantic.usage == Usage::TexCoord);
    let first_free = sets.map(|e| usize::from(e.semantic.index) + 1).max().unwrap_or(0);
    let cause = format!("{} has no Direct3D 8 register", all[start].semantic);
    report.each_after(Rule::Dx8Tail, |e, before| {
        if e.method != Method::Default {
            return Some(format!("uses {}, which cannot be passed on where {cause}", e.method));
        }
        let set = first_free + before.len().checked_sub(start)?;
        if register_of(e.semantic).is_some() {
            return Some(format!("must come earlier, because {cause}"));
        }
        (set >= Fvf::MAX_TEX_SETS)
            .then(|| format!("would become texture set {set}, but the last is 7"))
    });
}

fn check_dx7(report: &mut Report<'_>, caps: &Caps) {
    report.other_streams(Rule::Dx7Fvf, "a DirectX 7 driver");
    report.each_after(Rule::Dx7Fvf, |e, before| match register_of(e.semantic) {
        Some(_) => out_of_order(e, before),
        None => Some("means nothing to a DirectX 7 driver".into()),
    });
    report.sparse_sets(Rule::Dx7Fvf);
    if caps.texture_caps & (Caps::TEXTURE_PROJECTED | Caps::TEXTURE_CUBEMAP) == 0 {
        report.each(Rule::Dx7TexFloat2, |e| {
            (e.semantic.usage == Usage::TexCoord && e.ty != Float2)
                .then(|| format!("is {}, but the device reads only FLOAT2 sets", e.ty))
        });
    }
}
