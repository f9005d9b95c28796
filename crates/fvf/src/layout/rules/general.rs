//! The rules of every declaration.

use super::report::has_storage;
use super::{Caps, Report, Rule};
use crate::layout::raw::{Bounded, Unchecked};
use crate::layout::{ElementType, Layout, Usage};

/// The rules that can be checked even where an element is not readable.
pub(super) fn check_numbers(report: &mut Report<'_>, given: &[Unchecked], caps: &Caps) {
    let count = given.len();
    if count > Layout::MAX_ELEMENTS {
        let message =
            format!("there are {count} elements, but the most is {}", Layout::MAX_ELEMENTS);
        report.add(Rule::MaxElements, Some(Layout::MAX_ELEMENTS), message);
    }
    for (place, element) in given.iter().enumerate() {
        let name = || match element.check(place) {
            Ok(element) => element.semantic.to_string(),
            Err(_) => format!("element {place}"),
        };
        let [ty, method, usage, usage_index, stream] = element.numbers();
        let last_stream = stream.max.min(caps.max_streams.saturating_sub(1) as usize);
        for (rule, Bounded { field, found, max }) in [
            (Rule::TypeRange, ty),
            (Rule::MethodRange, method),
            (Rule::UsageRange, usage),
            (Rule::UsageIndexRange, usage_index),
            (Rule::StreamRange, Bounded { max: last_stream, ..stream }),
        ] {
            if found > max {
                let message = format!("{} has {field} {found}, but the largest is {max}", name());
                report.add(rule, Some(place), message);
            }
        }
        if element.offset % 4 != 0 {
            let message =
                format!("{} has offset {}, which is no multiple of 4", name(), element.offset);
            report.add(Rule::OffsetAligned, Some(place), message);
        }
    }
}

pub(super) fn check(report: &mut Report<'_>, caps: &Caps) {
    let all = report.elements;
    report.each(Rule::UnusedNeedsMethod, |e| {
        (e.ty == ElementType::Unused && !e.method.is_generated())
            .then(|| format!("is UNUSED, but {} needs data to read", e.method))
    });
    report.each_after(Rule::UniqueSemantic, |e, before| {
        let repeated = before.iter().any(|other| other.semantic == e.semantic);
        repeated.then(|| "is declared again, which hides the earlier one".into())
    });
    report.each_after(Rule::StreamGrouped, |e, before| {
        let mut streams = before.iter().rev().filter(|b| has_storage(b, all)).map(|b| b.stream);
        let last = streams.next().filter(|&last| last != e.stream && has_storage(e, all))?;
        let returns = streams.any(|stream| stream == e.stream);
        returns.then(|| format!("returns to stream {} after stream {last}", e.stream))
    });
    if !caps.shares_offsets() {
        report.unsorted(Rule::OffsetSorted);
        report.overlaps(Rule::NoOverlap);
    }
    report.each(Rule::TypeCap, |e| {
        let missing = Caps::decl_type_bit(e.ty) & !caps.decl_types;
        (missing != 0).then(|| format!("is {}, but DeclTypes lacks bit {missing:#x}", e.ty))
    });
    report.each(Rule::TessfactorShape, |e| {
        let fits = e.ty == ElementType::Float1 && e.semantic.index == 0;
        (e.semantic.usage == Usage::TessFactor && !fits)
            .then(|| format!("as {} is no tessellation rate: only TESSFACTOR0 as FLOAT1 is", e.ty))
    });
}
