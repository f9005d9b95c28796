//! How a command ends early, and what the user then reads.

use std::error::Error;
use std::io;
use std::iter::successors;
use std::ops::Range;

use miette::{LabeledSpan, MietteDiagnostic, NamedSource};

use crate::{console, hints};

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// A text that the user wrote, and that an error can point into.
pub(crate) struct Source {
    /// The file's name, or the argument's.
    pub(crate) name: String,
    pub(crate) text: String,
}

/// Why a command stopped. Any error converts to one with `?`.
pub(crate) enum Failure {
    /// The input is wrong.
    Wrong(Box<Problem>),
    /// The arguments do not go together, in a way that clap cannot tell by itself.
    Usage(String),
    /// The input is wrong, and the command has already said how.
    Reported,
    /// Whoever read standard output has stopped, as `head` does. That is no error.
    ClosedPipe,
}

pub(crate) struct Problem {
    diagnostic: MietteDiagnostic,
    source: Option<NamedSource<String>>,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Wrong(Box::new(Problem { diagnostic: MietteDiagnostic::new(message), source: None }))
    }

    /// Points at these bytes of `source`.
    pub(crate) fn at(mut self, source: &Source, span: Range<usize>) -> Self {
        if let Self::Wrong(problem) = &mut self {
            // miette shows whole lines, and panics past column 65,535.
            if source.text.lines().any(|line| line.len() > 10_000) {
                let place = format!("{}, byte {}: ", source.name, span.start);
                problem.diagnostic.message.insert_str(0, &place);
                return self;
            }
            problem.diagnostic.labels = Some(vec![LabeledSpan::underline(span)]);
            problem.source = Some(NamedSource::new(&source.name, source.text.clone()));
        }
        self
    }

    /// Adds a way to mend it.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        if let Self::Wrong(problem) = &mut self {
            problem.diagnostic.help = Some(help.into());
        }
        self
    }

    /// Prints the failure, and gives the exit status that goes with it.
    pub(crate) fn report(self) -> u8 {
        match self {
            Self::Wrong(problem) => {
                console::tell(problem.render().trim_end());
                1
            }
            Self::Usage(message) => {
                console::tell(format_args!(
                    "error: {message}\n\nFor more information, try '--help'."
                ));
                2
            }
            Self::Reported => 1,
            Self::ClosedPipe => 0,
        }
    }
}

impl Problem {
    fn render(self) -> String {
        // Wrapping would break the paths and commands that people copy from a message.
        let handler = || miette::MietteHandlerOpts::new().wrap_lines(false).build();
        // Only the first call sets the hook, and every call offers the same one.
        let _ = miette::set_hook(Box::new(move |_| Box::new(handler())));
        let report = miette::Report::new(self.diagnostic);
        match self.source {
            Some(source) => format!("{:?}", report.with_source_code(source)),
            None => format!("{report:?}"),
        }
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let causes = || successors(Some(&error as &dyn Error), |&error| error.source());
        let io_error = (&error as &dyn Error).downcast_ref::<io::Error>();
        if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Self::ClosedPipe;
        }
        let failure = Self::new(causes().map(ToString::to_string).collect::<Vec<_>>().join(": "));
        match causes().find_map(<dyn Error>::downcast_ref) {
            Some(error) => hints::add(failure, error),
            None => failure,
        }
    }
}
