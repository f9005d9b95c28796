//! A processor's program and its arguments, for running it somewhere else.

use super::processor::Bound;
use super::{ProcessError, Processor};
use crate::listing::{Arguments, Listing};
use crate::program::Bind;
use crate::state::State;

impl Processor {
    /// The program that it runs.
    pub fn listing(&self) -> Listing {
        self.program.listing()
    }

    /// What that program reads of `state`, whose modes must be those that it was built for.
    pub fn arguments(&self, state: &State) -> Result<Arguments, ProcessError> {
        if state.modes != self.modes {
            return Err(ProcessError::ModesChanged);
        }
        let bound = Bound { processor: self, state, samplers: &[] };
        let mut uniforms = vec![0.0; self.program.uniform_count()];
        let mut table = vec![[0.0; 4]; bound.table_rows()];
        bound.fill(&mut uniforms, &mut table);
        Ok(Arguments { uniforms, table })
    }
}
