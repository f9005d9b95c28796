//! Vertex programs as data, for back ends other than this crate's own, such as `fvf-wgpu`.
//!
//! Fixed function, a shader, a repack and an N-patch all give a [`Listing`]: operations on single
//! floats, each assigned once. A back end that translates the dozen kinds of [`Node`] needs to know
//! nothing of Direct3D. A condition is true where it is above 0, and comparisons give 1 or 0.
//!
//! ```
//! use fvf::listing::{Binary, Node};
//! use fvf::process::Processor;
//!
//! let shader = "vs_1_1 \n dcl_position v0 \n mul oPos, v0, c0".parse()?;
//! let layout = "xyz".parse()?;
//! let processor = Processor::shader(&shader, &Default::default(), &layout, &layout)?;
//! let listing = processor.listing().without_clip_flags();
//! let is_product = |(_, node): &(_, &Node)| matches!(node, Node::Binary(Binary::Mul, ..));
//! assert_eq!(listing.nodes().filter(is_product).count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use super::graph::{Binary, Id, Node, Output, Terms, Unary};
use super::graph::{Graph, Uses};
use super::{Builder, Program};
pub use crate::codec::plan::Slot;
use crate::codec::step::Place;
use crate::layout::{Format, Layout};

/// What a program computes for one vertex.
#[derive(Clone, Debug)]
pub struct Listing {
    graph: Graph,
    uses: Vec<Option<Uses>>,
    /// For each node that opens a block, the node that closes it.
    ends: Vec<Id>,
    pub(crate) tie_breakers: Vec<Slot>,
}

/// What a program takes from the state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// What [`Node::Uniform`] reads.
    pub uniforms: Vec<f32>,
    /// What [`Node::Table`] reads.
    pub table: Vec<[f32; 4]>,
}

/// The record in which a [`Slot`] lies. The last three arise only from a tessellator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Record {
    /// The vertex's own, in this stream. The slots of [`Listing::outputs`] are in the destination's.
    Own(usize),
    /// The one in this stream of the destination, before anything is written to it.
    Previous(usize),
    /// That of one of the first three of the vertex's
    /// [`origins`](crate::tessellate::Tessellator::origins).
    Corner {
        /// Which of them.
        corner: usize,
        /// The stream.
        stream: usize,
    },
    /// That of the origin with the greatest weight. See [`Listing::tie_breakers`].
    Nearest(usize),
    /// The weights of those three origins.
    Weights,
}

impl Listing {
    /// The most operations that loops may spend on one vertex, after which they are stopped.
    pub const BUDGET: usize = super::BUDGET;

    fn new(mut graph: Graph) -> Self {
        let (uses, mut ends) = (graph.analyse(), vec![0; graph.nodes.len()]);
        for (id, node) in graph.nodes.iter().enumerate() {
            if let Node::End(block) = *node {
                ends[block] = id;
            }
        }
        Self { graph, uses, ends, tie_breakers: Vec::new() }
    }

    /// What [`Repack::new`](crate::codec::Repack::new) does.
    pub fn repack(from: &Layout, to: &Layout) -> Self {
        let builder = Builder::default();
        for element in to.stored() {
            builder.output_copy(element.into(), from.partner(to, element).map(Slot::from));
        }
        builder.into_listing()
    }

    /// The nodes that some output depends on, in the order of execution: first the literals,
    /// uniforms and inputs, which belong to no block. None is a [`Node::Same`].
    pub fn nodes(&self) -> impl Iterator<Item = (Id, &Node)> + Clone {
        let live = self.graph.nodes.iter().enumerate().filter(|&(id, node)| {
            self.uses[if let Node::End(block) = *node { block } else { id }].is_some()
        });
        let only = move |leaves| live.clone().filter(move |(_, node)| node.is_leaf() == leaves);
        only(true).chain(only(false))
    }

    /// Whether a node's value is read after the block that computes it has ended.
    pub fn outlives_its_block(&self, id: Id) -> bool {
        let block_and_uses = self.graph.blocks[id].zip(self.uses[id]);
        block_and_uses.is_some_and(|(block, uses)| uses.last > self.ends[block])
    }

    /// Every attribute that is read, each once.
    pub fn inputs(&self) -> Vec<Slot> {
        let computed_with = self.nodes().filter_map(|(_, node)| match *node {
            Node::Input(slot, _) => Some(slot),
            _ => None,
        });
        let copied = self.outputs().iter().filter_map(|(_, output)| match *output {
            Output::Copy(slot) => Some(slot),
            _ => None,
        });
        let mut inputs = Vec::new();
        for slot in computed_with.chain(copied) {
            if !inputs.contains(&slot) {
                inputs.push(slot);
            }
        }
        inputs
    }

    /// What is written, in order. Where two overlap, the later one counts.
    pub fn outputs(&self) -> &[(Slot, Output)] {
        &self.graph.outputs
    }

    /// The node that holds the bits of [`ClipFlags`](crate::process::ClipFlags), if clipping is on.
    pub fn clip_flags(&self) -> Option<Id> {
        self.graph.flags
    }

    /// The same program without the work that only its clip flags need.
    pub fn without_clip_flags(self) -> Self {
        Self { tie_breakers: self.tie_breakers, ..Self::new(Graph { flags: None, ..self.graph }) }
    }

    /// The length of [`Arguments::uniforms`].
    pub fn uniform_count(&self) -> usize {
        self.graph.uniforms
    }

    /// The attributes that choose the [`Record::Nearest`] of origins with equal weights, so that
    /// both patches of an edge choose alike. The one with the least hash of their values wins.
    pub fn tie_breakers(&self) -> &[Slot] {
        &self.tie_breakers
    }
}

impl Program {
    pub(crate) fn listing(&self) -> Listing {
        Listing::new(self.graph.clone())
    }

    pub(crate) fn uniform_count(&self) -> usize {
        self.graph.uniforms
    }
}

impl Builder {
    /// Finishes a program that will not run on this processor.
    pub(crate) fn into_listing(self) -> Listing {
        Listing::new(self.graph.into_inner())
    }
}

/// Each kind of record has a range of this many stream numbers.
const STREAMS: usize = Place::FIRST_OUTPUT;

impl Slot {
    /// The record that it lies in.
    pub fn record(self) -> Record {
        let (range, stream) = (self.place.stream as usize / STREAMS, self.stream());
        match range {
            0 => Record::Own(stream),
            1 => Record::Previous(stream),
            2 => Record::Weights,
            3 => Record::Nearest(stream),
            _ => Record::Corner { corner: range - 4, stream },
        }
    }

    /// The same bytes of another record.
    pub fn in_record(self, record: Record) -> Self {
        let (range, stream) = match record {
            Record::Own(stream) => (0, stream),
            Record::Previous(stream) => (1, stream),
            Record::Weights => (2, 0),
            Record::Nearest(stream) => (3, stream),
            Record::Corner { corner, stream } => (4 + corner, stream),
        };
        Self { place: Place { stream: (range * STREAMS + stream) as u32, ..self.place }, ..self }
    }

    /// The stream of its record.
    pub fn stream(self) -> usize {
        self.place.stream as usize % STREAMS
    }

    /// Its first byte within the record.
    pub fn offset(self) -> usize {
        self.place.offset as usize
    }

    /// How it is stored.
    pub fn format(self) -> Format {
        self.format
    }
}
