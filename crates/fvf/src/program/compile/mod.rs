//! Turns a graph into passes.

mod arithmetic;
mod flow;
mod reads;

use std::ops::Range;

use super::graph::{Graph, Id, Node, Output, Uses};
use super::pass::{Operand, Pass, Uniform, parts};
use crate::codec::Rounding;
use crate::codec::plan::{Planner, Slot, Source, Value};
use crate::codec::step::Place;
use crate::codec::stream::Sizes;
use crate::tile::{self, Col, UsesColumns};

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(super) passes: Vec<Pass>,
    pub(super) columns: usize,
    /// For each uniform that a run supplies, whether anything reads it.
    pub(super) supplied: Vec<bool>,
    /// The uniforms after those: literals, and room for what the passes keep there.
    pub(super) own_uniforms: Vec<f32>,
    pub(super) sizes: Sizes,
    /// The operations for one vertex, taking each loop once.
    pub(super) cost: usize,
    /// What it was compiled from, for other back ends. No run looks at it.
    pub(super) graph: Graph,
}

impl Program {
    pub(super) fn compile(mut graph: Graph) -> Self {
        let uses = graph.analyse();
        let mut compiler = Compiler::new(&graph, &uses);
        let early_steps = compiler.planner.len();
        for (id, node) in graph.nodes.iter().enumerate() {
            compiler.node(id, node);
        }
        compiler.outputs();

        let Compiler { planner, mut passes, own_uniforms, last_read, merged, .. } = compiler;
        let late_steps = planner.len() - early_steps;
        let (mut steps, columns, mut sizes) = planner.finish();
        // An output that is read back has been checked as an output.
        sizes.inputs.truncate(Place::FIRST_OUTPUT);
        sizes
            .inputs
            .truncate(sizes.inputs.iter().rposition(|&size| size > 0).map_or(0, |last| last + 1));
        passes.push(Pass::Transfer(steps.split_off(steps.len() - late_steps)));
        passes[0] = Pass::Transfer(steps);

        passes.iter_mut().for_each(|pass| arithmetic::tighten(pass, &last_read));
        let mut parts = parts(&mut passes);
        for part in &mut parts {
            part.columns(&mut |col| *col = merged.resolve(*col));
        }
        let columns = tile::allocate(&mut parts, columns, 0);

        let mut supplied = vec![false; graph.uniforms];
        for (node, _) in graph.nodes.iter().zip(&uses).filter(|(_, uses)| uses.is_some()) {
            if let Node::Uniform(n) = *node {
                supplied[n] = true;
            }
        }
        let cost = passes.iter().map(Pass::cost).sum();
        Self { passes, columns, supplied, own_uniforms, sizes, cost, graph }
    }

    /// Whether the program reads any of these uniforms. A run need not supply the others.
    pub(crate) fn reads_uniforms(&self, uniforms: Range<usize>) -> bool {
        self.supplied[uniforms].contains(&true)
    }

    /// Whether the program reads the table.
    pub(crate) fn reads_table(&self) -> bool {
        self.passes.iter().any(|pass| matches!(pass, Pass::Lookup(_) | Pass::SharedLookup { .. }))
    }

    /// Whether the program gives each vertex flags.
    pub(crate) fn has_flags(&self) -> bool {
        self.passes.iter().any(|pass| matches!(pass, Pass::Flags(_)))
    }

    /// What the program needs of its buffers.
    pub(crate) fn sizes(&self) -> &Sizes {
        &self.sizes
    }
}

/// The state of one walk over a graph. Each value gets a fresh column, to be renumbered at the end.
struct Compiler<'g> {
    graph: &'g Graph,
    uses: &'g [Option<Uses>],
    planner: Planner,
    passes: Vec<Pass>,
    own_uniforms: Vec<f32>,
    /// Where each node's value is, once it has been computed.
    places: Vec<Option<Operand>>,
    /// The node that is being compiled: the clock by which reads and writes are ordered.
    now: Id,
    /// For each column, when it was last read.
    last_read: Vec<Option<Id>>,
    /// The node whose value is in the accumulator.
    accumulator: Option<Id>,
    /// The first node after the present run of nodes that no block begins or ends in.
    straight_until: Id,
    /// The open blocks, innermost last.
    blocks: Vec<flow::Block>,
    merged: flow::Merged,
}

impl<'g> Compiler<'g> {
    /// A compiler that has planned the way of every computed-with input into a column.
    fn new(graph: &'g Graph, uses: &'g [Option<Uses>]) -> Self {
        let inputs = || {
            let used = graph.nodes.iter().zip(uses).enumerate();
            used.filter_map(|(id, pair)| {
                if let (&Node::Input(slot, n), Some(_)) = pair { Some((id, slot, n)) } else { None }
            })
        };
        let copied = graph.outputs.iter().filter_map(|(_, output)| {
            if let Output::Copy(slot) = *output { Some(slot) } else { None }
        });
        let mut planner =
            Planner::new(Rounding::Nearest, 0, inputs().map(|(_, slot, _)| slot).chain(copied));
        let mut places = vec![None; graph.nodes.len()];
        for (id, slot, component) in inputs() {
            places[id] = Some(Operand::Column(planner.column(Value::Component(slot, component))));
        }
        let mut compiler = Self {
            graph,
            uses,
            planner,
            passes: vec![Pass::Transfer(Vec::new())],
            own_uniforms: Vec::new(),
            places,
            now: 0,
            last_read: Vec::new(),
            accumulator: None,
            straight_until: 0,
            blocks: Vec::new(),
            merged: flow::Merged::default(),
        };
        compiler.start_straight_run(0);
        compiler
    }

    fn node(&mut self, id: Id, node: &Node) {
        self.now = id;
        let matters = self.uses[if let Node::End(block) = *node { block } else { id }].is_some();
        if !matters || self.places[id].is_some() {
            return;
        }
        match *node {
            Node::Literal(bits) => {
                self.places[id] =
                    Some(Operand::Uniform(self.own_uniforms(&[f32::from_bits(bits)])));
            }
            Node::Uniform(n) => self.places[id] = Some(Operand::Uniform(n as Uniform)),
            Node::Input(..) | Node::Same(_) => {}
            Node::Unary(op, a) => self.unary(op, a),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Select(operands) => self.select(operands),
            Node::Table { ref terms, word } => self.table(terms, word),
            Node::Sample { sampler, at, .. } => self.sample(sampler, at),
            Node::When(condition) => self.when(condition),
            Node::Carried { initial, .. } => self.carried(initial),
            Node::Loop { count, start, step, running } => {
                self.repeat([count, start, step], running);
            }
            Node::End(_) => self.end(),
        }
    }

    fn outputs(&mut self) {
        self.now = Id::MAX;
        if let Some(flags) = self.graph.flags {
            let flags = self.column(flags);
            self.push(Pass::Flags(flags));
        }
        let graph = self.graph;
        let mut value = |id: Id| match graph.nodes[id] {
            Node::Literal(bits) => Value::Constant(bits),
            Node::Input(slot, component) => Value::Component(slot, component),
            _ => Value::Column(self.column(id)),
        };
        let source = |&(slot, output): &(Slot, Output)| match output {
            Output::Zero => (slot, Source::Zero),
            Output::Copy(from) => (slot, Source::Input(from)),
            Output::Floats(ids) => (slot, Source::Floats(ids.map(&mut value))),
        };
        let outputs: Vec<_> = graph.outputs.iter().map(source).collect();
        self.planner.write(outputs);
    }

    /// Adds a pass that is not arithmetic.
    fn push(&mut self, pass: Pass) {
        self.passes.push(pass);
        self.accumulator = None;
    }

    /// Adds uniforms of the program's own, and returns the place of the first.
    fn own_uniforms(&mut self, values: &[f32]) -> Uniform {
        self.own_uniforms.extend(values);
        (self.graph.uniforms + self.own_uniforms.len() - values.len()) as Uniform
    }

    /// Where a computed value is, for a reader that runs now.
    fn operand(&mut self, id: Id) -> Operand {
        let place = self.places[id].expect("a node comes after its operands");
        if let Operand::Column(col) = place {
            self.last_read.resize(self.last_read.len().max(col as usize + 1), None);
            self.last_read[col as usize] = Some(self.now);
        }
        place
    }

    /// The same as a column, into which a uniform is first copied.
    fn column(&mut self, id: Id) -> Col {
        match self.operand(id) {
            Operand::Column(col) => col,
            uniform => self.copy(uniform, None),
        }
    }

    /// The place of a value that is the same for all vertices.
    fn uniform(&self, id: Id) -> Option<Uniform> {
        if let Some(Operand::Uniform(uniform)) = self.places[id] { Some(uniform) } else { None }
    }
}
