//! The rules that Direct3D has for FVF codes and declarations.
//!
//! ```
//! use fvf::layout::rules::{Rule, Severity, Validator};
//!
//! let layout = "position:float3, normal:float3@14".parse()?;
//! let findings = Validator::default().check(&layout);
//! assert_eq!(findings[0].rule, Rule::OffsetAligned);
//! assert_eq!(findings[0].severity, Severity::Error);
//! assert_eq!(findings[0].element, Some(1));
//! # Ok::<(), fvf::layout::ParseError>(())
//! ```

mod codes;
mod context;
mod draws;
mod drivers;
mod general;
mod methods;
mod pipeline;
mod report;
mod rule;

use std::fmt;

pub use context::{Caps, DrawCall, Driver, IndexBounds, Pipeline, Purpose, Shape};
pub use rule::Rule;

use super::raw::Unchecked;
use super::text::Contents;
use super::{D3d8Declaration, Fvf, Layout, LayoutText, RawElement, Usage};
use report::Report;

/// Checks layouts against a device and a use.
///
/// The default is the compatible level on a ps_3_0 driver with every cap, a vertex shader and no
/// draw. Each check returns every finding, ordered by element and then by rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Validator {
    /// Which findings are errors.
    pub level: Level,
    /// The device.
    pub caps: Caps,
    /// What processes the vertices.
    pub pipeline: Pipeline,
    /// What the layout is for.
    pub purpose: Purpose,
}

/// Which broken rules count as errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Level {
    /// Those that leave the data unreadable, and those that Windows is known to enforce.
    #[default]
    Compatible,
    /// All, except [`Rule::RectOnlyMethods`], on which the documentation contradicts itself.
    Strict,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The documentation forbids it, but it may well work.
    Warning,
    /// It fails at this [`Level`].
    Error,
}

/// One way in which a layout breaks one rule. [`Rule::mend`] says what to change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// The place in the list of the element at fault, unless the fault is the whole layout's.
    pub element: Option<usize>,
    /// What is wrong, with the numbers.
    pub message: String,
}

/// What the elements were made from, where a rule depends on it.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Declaration { ended: bool },
    Fvf(Fvf),
    D3d8(&'a D3d8Declaration),
}

impl Validator {
    /// Checks a declaration.
    pub fn check(&self, layout: &Layout) -> Vec<Finding> {
        self.run_layout(layout, Origin::Declaration { ended: true })
    }

    /// Checks an array of `D3DVERTEXELEMENT9`, which should hold its end marker.
    pub fn check_raw(&self, list: &[RawElement]) -> Vec<Finding> {
        let elements: Vec<_> = RawElement::before_end(list).iter().map(|&e| e.into()).collect();
        self.run(&elements, Origin::Declaration { ended: elements.len() < list.len() })
    }

    /// Checks an FVF code, and the declaration that `SetFVF` makes of it. Code 0 sets none.
    pub fn check_fvf(&self, code: Fvf) -> Vec<Finding> {
        self.run_layout(&code.layout().unwrap_or_default(), Origin::Fvf(code))
    }

    /// Checks a Direct3D 8 declaration.
    pub fn check_d3d8(&self, declaration: &D3d8Declaration) -> Vec<Finding> {
        self.run_layout(declaration.layout(), Origin::D3d8(declaration))
    }

    /// Checks a layout as it was written.
    pub fn check_text(&self, text: &LayoutText) -> Vec<Finding> {
        match &text.contents {
            Contents::Fvf(code) => self.check_fvf(*code),
            Contents::D3d8(declaration) => self.check_d3d8(declaration),
            Contents::Elements { elements, ended } => {
                self.run(elements, Origin::Declaration { ended: *ended })
            }
        }
    }

    fn run_layout(&self, layout: &Layout, origin: Origin<'_>) -> Vec<Finding> {
        let elements: Vec<_> = layout.elements().iter().map(|&element| element.into()).collect();
        self.run(&elements, origin)
    }

    fn run(&self, given: &[Unchecked], origin: Origin<'_>) -> Vec<Finding> {
        let readable = given.iter().enumerate().filter_map(|(i, e)| Some((i, e.check(i).ok()?)));
        let (places, elements): (Vec<_>, Vec<_>) = readable.take(Layout::MAX_ELEMENTS).unzip();
        let mut report = Report::new(self.level, &elements, &places);

        match origin {
            Origin::Fvf(code) => {
                codes::check(&mut report, code, self);
                if elements.is_empty() {
                    return report.finish(true);
                }
            }
            Origin::Declaration { ended: false } => {
                report.whole(Rule::EndMarker, "the list has no end marker".into());
            }
            _ => {}
        }
        general::check_numbers(&mut report, given, &self.caps);
        general::check(&mut report, &self.caps);
        methods::check(&mut report, &self.caps);
        match (&self.purpose, origin) {
            (Purpose::Output, Origin::Fvf(_)) => {}
            (Purpose::Output, _) => pipeline::check_output(&mut report, &self.pipeline),
            _ => self.check_input(&mut report, origin),
        }
        report.finish(elements.len() == given.len())
    }

    fn check_input(&self, report: &mut Report<'_>, origin: Origin<'_>) {
        let transformed = report.has(Usage::PositionT);
        let fixed_function = self.pipeline == Pipeline::FixedFunction;
        if transformed {
            drivers::check_transformed(report, &self.caps);
        } else {
            drivers::check_hardware(report, &self.caps, fixed_function);
            if fixed_function {
                pipeline::check_fixed_function(report, origin);
            }
        }
        draws::check_inputs(report, &self.pipeline);
        if let Purpose::Draw(draw) = &self.purpose {
            draws::check(report, draw, &self.pipeline, origin);
        }
    }
}

/// Prints as `error` or `warning`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Prints as `error[offset-aligned]: ` and the message.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity, self.rule, self.message)
    }
}

impl std::error::Error for Finding {}
