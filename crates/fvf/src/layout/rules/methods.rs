//! The rules of the tessellator's methods.

use super::report::starts_with;
use super::{Caps, Report, Rule};
use crate::layout::ElementType::{D3dColor, Float2, Float3, Float4, Short4, UByte4, Unused};
use crate::layout::{Method, Usage};

pub(super) fn check(report: &mut Report<'_>, caps: &Caps) {
    let all = report.elements;
    report.each(Rule::GeneratedIsUnused, |e| {
        (e.method.is_generated() && (e.ty, e.stream, e.offset) != (Unused, 0, 0)).then(|| {
            let found = format!("{} at offset {} of stream {}", e.ty, e.offset, e.stream);
            format!("is {found}, but {} reads nothing from the vertex", e.method)
        })
    });
    report.each(Rule::DerivativeType, |e| {
        let readable = matches!(e.ty, Float3 | Float4 | D3dColor | UByte4 | Short4);
        (e.method.is_derivative() && !readable)
            .then(|| format!("is {}, which {} cannot read", e.ty, e.method))
    });
    report.each(Rule::DerivativeSource, |e| {
        let found = all.iter().any(|s| s.is_stored() && starts_with(e, s) && s.ty == e.ty);
        (e.method.is_derivative() && !found).then(|| {
            let place = format!("offset {} of stream {}", e.offset, e.stream);
            format!("uses {}, but no {} element is stored at {place}", e.method, e.ty)
        })
    });
    check_lookups(report);
    report.each(Rule::MethodCap, |e| {
        let (name, present) = match e.method {
            Method::Default => return None,
            Method::Lookup => ("DMAPNPATCH", caps.dev_caps2 & Caps::DEV2_DMAPNPATCH),
            Method::LookupPresampled => {
                ("PRESAMPLEDDMAPNPATCH", caps.dev_caps2 & Caps::DEV2_PRESAMPLEDDMAPNPATCH)
            }
            _ => ("RTPATCHES", caps.dev_caps & Caps::DEV_RTPATCHES),
        };
        (present == 0).then(|| format!("uses {}, but the device lacks the {name} cap", e.method))
    });
}

fn check_lookups(report: &mut Report<'_>) {
    let all = report.elements;
    report.each(Rule::LookupType, |e| {
        (e.method == Method::Lookup && !matches!(e.ty, Float2 | Float3 | Float4))
            .then(|| format!("is {}, which LOOKUP cannot read", e.ty))
    });
    report.each(Rule::LookupAliasType, |e| {
        let other = all.iter().find(|other| starts_with(e, other) && other.ty != e.ty)?;
        (e.method == Method::Lookup)
            .then(|| format!("is {}, but {} at its offset is {}", e.ty, other.semantic, other.ty))
    });
    report.each(Rule::LookupIsSample, |e| {
        match (e.method.is_lookup(), e.semantic.usage == Usage::Sample) {
            (true, false) => Some(format!("uses {}, which only SAMPLE may", e.method)),
            (false, true) => Some(format!("uses {}, but SAMPLE needs a lookup", e.method)),
            _ => None,
        }
    });
    report.each_after(Rule::LookupSingle, |e, before| {
        let first = before.iter().find(|other| other.method.is_lookup())?;
        e.method.is_lookup().then(|| format!("is a further lookup after {}", first.semantic))
    });
    if all.iter().any(|element| element.method.is_lookup()) {
        let other = |method: Method| method != Method::Default && !method.is_lookup();
        report.methods(Rule::LookupExclusive, other, "beside a lookup only DEFAULT is allowed");
    }
}
