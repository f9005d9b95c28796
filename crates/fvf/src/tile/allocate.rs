//! Lets values that are never needed at the same time share a column.

use super::Col;

/// A step of a plan that names columns.
pub(crate) trait UsesColumns {
    /// Calls `visit` with each column that the step reads or writes.
    fn columns(&mut self, visit: &mut impl FnMut(&mut Col));
}

/// Renumbers the `count` columns of `steps` so that as few as possible are used, and returns how
/// many. A column lives from its first mention to its last. The first `pinned` keep their numbers.
pub(crate) fn allocate(steps: &mut [impl UsesColumns], count: Col, pinned: Col) -> usize {
    let mut last_use = vec![0; count as usize];
    for (at, step) in steps.iter_mut().enumerate() {
        step.columns(&mut |col| last_use[*col as usize] = at);
    }

    let mut assigned = vec![None; count as usize];
    let (mut used, mut free, mut ended) = (pinned, Vec::new(), Vec::new());
    for (at, step) in steps.iter_mut().enumerate() {
        step.columns(&mut |col| {
            if *col < pinned {
                return;
            }
            let old = *col as usize;
            *col = *assigned[old].get_or_insert_with(|| {
                free.pop().unwrap_or_else(|| {
                    used += 1;
                    used - 1
                })
            });
            if last_use[old] == at && !ended.contains(col) {
                ended.push(*col);
            }
        });
        // Only now, so that a step never writes to a column that it also reads.
        free.append(&mut ended);
    }
    used as usize
}
