//! Collects findings, and holds the tests that several rules share.

use super::{Finding, Level, Rule, Severity};
use crate::layout::{Element, ElementType, Method, Semantic, Usage, d3d8};

pub(super) struct Report<'a> {
    level: Level,
    /// The elements whose numbers are all in range.
    pub elements: &'a [Element],
    /// The place of each in the list that was given.
    places: &'a [usize],
    findings: Vec<Finding>,
}

impl<'a> Report<'a> {
    pub(super) fn new(level: Level, elements: &'a [Element], places: &'a [usize]) -> Self {
        Self { level, elements, places, findings: Vec::new() }
    }

    pub(super) fn has(&self, semantic: impl Into<Semantic>) -> bool {
        let semantic = semantic.into();
        self.elements.iter().any(|element| element.semantic == semantic)
    }

    pub(super) fn add(&mut self, rule: Rule, element: Option<usize>, message: String) {
        self.findings.push(Finding {
            rule,
            severity: severity(rule, self.level),
            element,
            message,
        });
    }

    /// Adds a finding that is no one element's fault.
    pub(super) fn whole(&mut self, rule: Rule, message: String) {
        self.add(rule, None, message);
    }

    /// Adds a finding for each element of which `fault` has something to say.
    ///
    /// `fault` also gets the elements listed earlier. Its words follow the element's name.
    pub(super) fn each_after(
        &mut self,
        rule: Rule,
        fault: impl Fn(&Element, &[Element]) -> Option<String>,
    ) {
        for (i, element) in self.elements.iter().enumerate() {
            if let Some(words) = fault(element, &self.elements[..i]) {
                self.add(rule, Some(self.places[i]), format!("{} {words}", element.semantic));
            }
        }
    }

    /// As [`each_after`](Self::each_after), where the order does not matter.
    pub(super) fn each(&mut self, rule: Rule, fault: impl Fn(&Element) -> Option<String>) {
        self.each_after(rule, |element, _| fault(element));
    }

    /// Reports each element with a `forbidden` method.
    pub(super) fn methods(&mut self, rule: Rule, forbidden: impl Fn(Method) -> bool, why: &str) {
        self.each(rule, |e| forbidden(e.method).then(|| format!("uses {}, but {why}", e.method)));
    }

    /// Reports each element with a type that came with Direct3D 9.
    pub(super) fn new_types(&mut self, rule: Rule, reader: &str) {
        self.each(rule, |e| {
            let is_new = e.ty != ElementType::Unused && !d3d8::TYPES.contains(&e.ty);
            is_new.then(|| format!("is {}, which {reader} cannot read", e.ty))
        });
    }

    /// Reports each element outside stream 0.
    pub(super) fn other_streams(&mut self, rule: Rule, user: &str) {
        self.each(rule, |e| {
            (e.stream != 0)
                .then(|| format!("is in stream {}, but {user} has only stream 0", e.stream))
        });
    }

    /// Reports each element that is listed after one with a higher offset.
    pub(super) fn unsorted(&mut self, rule: Rule) {
        let all = self.elements;
        self.each_after(rule, |e, before| {
            let last = before.iter().rfind(|b| b.stream == e.stream && has_storage(b, all))?;
            (has_storage(e, all) && e.offset < last.offset).then(|| {
                format!(
                    "at offset {} is listed after {} at {}",
                    e.offset, last.semantic, last.offset
                )
            })
        });
    }

    /// Reports each element that has bytes of an earlier one.
    pub(super) fn overlaps(&mut self, rule: Rule) {
        let all = self.elements;
        self.each_after(rule, |e, before| {
            let mut others = before.iter().filter(|b| has_storage(e, all) && has_storage(b, all));
            let (other, bytes) = others.find_map(|b| Some((b.semantic, e.shared_bytes(b)?)))?;
            Some(format!("shares bytes {} to {} with {other}", bytes.start, bytes.end - 1))
        });
    }

    /// Reports each texture set whose number does not follow on from another's.
    pub(super) fn sparse_sets(&mut self, rule: Rule) {
        let all = self.elements;
        self.each(rule, |e| {
            let previous = Semantic::new(Usage::TexCoord, e.semantic.index.checked_sub(1)?);
            let missing = all.iter().all(|other| other.semantic != previous);
            (e.semantic.usage == Usage::TexCoord && missing).then(|| format!("has no {previous}"))
        });
    }

    /// Reports POSITION 0 where there is POSITIONT 0 too.
    pub(super) fn both_positions(&mut self, rule: Rule) {
        let transformed = self.has(Usage::PositionT);
        self.each(rule, |e| {
            (transformed && e.semantic == Usage::Position.into())
                .then(|| "is declared beside POSITIONT0".into())
        });
    }

    /// The findings in order. Unless every element was readable, nothing is called missing.
    pub(super) fn finish(mut self, all_readable: bool) -> Vec<Finding> {
        use Rule::{
            DerivativeSource, FfNoGaps, FfPosition, Pre9TexDense, Ps2TexDense, Vs1InputsPresent,
        };
        let absences =
            [DerivativeSource, FfNoGaps, FfPosition, Pre9TexDense, Ps2TexDense, Vs1InputsPresent];
        self.findings.retain(|finding| all_readable || !absences.contains(&finding.rule));
        self.findings.sort_by_key(|finding| (finding.element, finding.rule));
        self.findings
    }
}

/// Whether `element` takes up bytes of its own, where a method may only read another's.
pub(super) fn has_storage(element: &Element, all: &[Element]) -> bool {
    let borrows = element.method != Method::Default
        && all.iter().any(|other| other.method == Method::Default && starts_with(element, other));
    element.ty != ElementType::Unused && !borrows
}

/// Whether `other` has bytes, and they start where those of `element` do.
pub(super) fn starts_with(element: &Element, other: &Element) -> bool {
    other.ty != ElementType::Unused
        && (other.stream, other.offset) == (element.stream, element.offset)
}

fn severity(rule: Rule, level: Level) -> Severity {
    match rule {
        Rule::FvfReserved
        | Rule::FvfPosition
        | Rule::FvfTexCount
        | Rule::EndMarker
        | Rule::MaxElements
        | Rule::TypeRange
        | Rule::MethodRange
        | Rule::UsageRange
        | Rule::UsageIndexRange
        | Rule::StreamRange
        | Rule::OffsetAligned
        | Rule::UnusedNeedsMethod
        | Rule::DrawHasDeclaration
        | Rule::D3d8FfNormal => Severity::Error,
        Rule::RectOnlyMethods | Rule::ShaderInputsPresent => Severity::Warning,
        _ if level == Level::Strict => Severity::Error,
        _ => Severity::Warning,
    }
}
