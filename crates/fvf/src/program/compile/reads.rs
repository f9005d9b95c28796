//! Gathers the scalar reads of the table, or of a texture, into one pass for each address.

use super::Compiler;
use crate::program::graph::{Id, Node, Terms};
use crate::program::pass::{Lookup, Operand, Pass, Uniform, WINDOW};

/// How far ahead to look for reads at the same address. It keeps compiling linear, and what is
/// read early has to be kept in a column until it is wanted.
const HORIZON: usize = 512;

impl<'g> Compiler<'g> {
    /// The nodes from the present one on that matter, are not yet computed, and are sure to run.
    fn ahead(&self) -> impl Iterator<Item = (Id, &'g Node)> {
        let (graph, ids) = (self.graph, self.now..self.straight_until.min(self.now + HORIZON));
        ids.filter(|&id| self.uses[id].is_some() && self.places[id].is_none())
            .map(move |id| (id, &graph.nodes[id]))
    }

    pub(super) fn table(&mut self, terms: &Terms, word: usize) {
        let mut reads: Vec<(Id, usize)> = (self.ahead())
            .filter_map(|(id, node)| match node {
                Node::Table { terms: other, word } if **other == *terms => Some((id, *word)),
                _ => None,
            })
            .collect();
        let rows = reads.iter().map(|(_, word)| word / 4);
        let first = rows.filter(|row| row + WINDOW > word / 4).min().unwrap_or(word / 4);
        reads.retain_mut(|(_, word)| {
            word.checked_sub(4 * first).is_some_and(|within| {
                *word = within;
                within < 4 * WINDOW
            })
        });

        if let [Some((index, None)), ..] = *terms
            && let Some(index) = self.uniform(index)
        {
            let into = self.own_uniforms(&[0.0; 4 * WINDOW]);
            for (id, word) in reads {
                self.places[id] = Some(Operand::Uniform(into + word as Uniform));
            }
            return self.push(Pass::SharedLookup { index, first, into });
        }

        let indices = terms.iter().flatten().map(|&(index, _)| self.column(index)).collect();
        let weights =
            terms.iter().flatten().filter_map(|&(_, weight)| Some(self.column(weight?))).collect();
        let mut rows = [None; WINDOW];
        for (id, word) in reads {
            let columns =
                rows[word / 4].get_or_insert_with(|| [(); 4].map(|()| self.planner.fresh()));
            self.places[id] = Some(Operand::Column(columns[word % 4]));
        }
        let rows = rows
            .into_iter()
            .enumerate()
            .filter_map(|(row, columns)| Some((row, columns?)))
            .collect();
        self.push(Pass::Lookup(Lookup { indices, weights, first, rows }));
    }

    pub(super) fn sample(&mut self, sampler: usize, at: [Id; 4]) {
        let channels: Vec<(Id, usize)> = (self.ahead())
            .filter_map(|(id, node)| match *node {
                Node::Sample { sampler: other, at: point, channel }
                    if (other, point) == (sampler, at) =>
                {
                    Some((id, channel))
                }
                _ => None,
            })
            .collect();
        let (at, into) = (at.map(|id| self.column(id)), [(); 4].map(|()| self.planner.fresh()));
        for (id, channel) in channels {
            self.places[id] = Some(Operand::Column(into[channel]));
        }
        self.push(Pass::Sample { sampler, at, into });
    }
}
