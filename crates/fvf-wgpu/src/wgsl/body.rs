//! The statements that compute a listing's nodes. Node 7 ends up in `n7`.

use std::fmt::{self, Write};

use fvf::listing::{Binary, Id, Listing, Node, Slot, Terms, Unary};

use super::{AXES, literal};

/// `input` names the `vec4f` that holds an attribute.
pub(super) fn write(
    out: &mut String,
    listing: &Listing,
    input: &dyn Fn(Slot) -> String,
) -> fmt::Result {
    let mut body = Body { out, listing, input, blocks: Vec::new(), vectors: Vec::new(), cost: 0 };
    for (id, _) in listing.nodes().filter(|&(id, node)| is_variable(listing, id, node)) {
        body.line(format_args!("var n{id}: f32;"))?;
    }
    if listing.nodes().any(|(_, node)| matches!(node, Node::Loop { .. })) {
        body.line(format_args!("var spent = 0u;"))?;
    }
    listing.nodes().try_for_each(|(id, node)| body.node(id, node))
}

fn is_variable(listing: &Listing, id: Id, node: &Node) -> bool {
    matches!(node, Node::Carried { .. } | Node::Loop { .. }) || listing.outlives_its_block(id)
}

struct Body<'a> {
    out: &'a mut String,
    listing: &'a Listing,
    input: &'a dyn Fn(Slot) -> String,
    blocks: Vec<Block>,
    /// The rows and samples that are in scope, so that their four components are fetched once.
    vectors: Vec<String>,
    /// The nodes so far.
    cost: usize,
}

/// How things stood when a block was opened.
struct Block {
    is_loop: bool,
    vectors: usize,
    cost: usize,
}

impl Body<'_> {
    fn line(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        writeln!(self.out, "{:indent$}{text}", "", indent = 4 + 4 * self.blocks.len())
    }

    fn node(&mut self, id: Id, node: &Node) -> fmt::Result {
        self.cost += 1;
        let value = match *node {
            Node::Literal(bits) => literal(f32::from_bits(bits)),
            Node::Uniform(n) => format!("fvf_arguments[{}].{}", n / 4, AXES[n % 4]),
            Node::Input(slot, n) => format!("{}.{}", (self.input)(slot), AXES[n]),
            Node::Unary(op, a) => unary(op, &format!("n{a}")),
            Node::Binary(op, a, b) => binary(op, &format!("n{a}"), &format!("n{b}")),
            Node::Select([condition, yes, no]) => {
                format!("select(n{no}, n{yes}, n{condition} > 0.0)")
            }
            Node::Table { ref terms, word } => self.table(terms, word)?,
            Node::Sample { sampler, at: [u, v, w, lod], channel } => self.component(
                format!("sample_s{sampler}(vec4f(n{u}, n{v}, n{w}, n{lod}))"),
                channel,
            )?,
            Node::Carried { initial: other, .. } | Node::Same(other) => format!("n{other}"),
            Node::When(condition) => {
                return self.open(format_args!("if n{condition} > 0.0"), false);
            }
            Node::Loop { count, start, step, running } => {
                let running =
                    running.map_or(String::new(), |running| format!(" && n{running} > 0.0"));
                let test = format!("i{id} < n{count} && spent <= {}u{running}", Listing::BUDGET);
                self.open(format_args!("for (var i{id} = 0.0; {test}; i{id} += 1.0)"), true)?;
                format!("n{start} + i{id} * n{step}")
            }
            Node::End(block) => return self.close(block),
        };
        let keyword = if is_variable(self.listing, id, node) { "" } else { "let " };
        self.line(format_args!("{keyword}n{id} = {value};"))
    }

    fn table(&mut self, terms: &Terms, word: usize) -> Result<String, fmt::Error> {
        let mut sum = Vec::new();
        for &(index, weight) in terms.iter().flatten() {
            let entry = self.component(format!("fvf_row(n{index} + {}.0)", word / 4), word % 4)?;
            sum.push(weight.map_or(entry.clone(), |weight| format!("{entry} * n{weight}")));
        }
        Ok(sum.join(" + "))
    }

    fn component(&mut self, vector: String, component: usize) -> Result<String, fmt::Error> {
        let known = self.vectors.iter().position(|other| *other == vector);
        let number = known.unwrap_or(self.vectors.len());
        if known.is_none() {
            self.line(format_args!("let r{number} = {vector};"))?;
            self.vectors.push(vector);
        }
        Ok(format!("r{number}.{}", AXES[component]))
    }

    fn open(&mut self, header: fmt::Arguments<'_>, is_loop: bool) -> fmt::Result {
        self.line(format_args!("{header} {{"))?;
        self.blocks.push(Block { is_loop, vectors: self.vectors.len(), cost: self.cost });
        Ok(())
    }

    fn close(&mut self, block: Id) -> fmt::Result {
        let &Block { is_loop, vectors, cost } = self.blocks.last().expect("blocks are balanced");
        if is_loop {
            let listing = self.listing;
            for (id, node) in listing.nodes().take_while(|&(id, _)| id != block) {
                match *node {
                    Node::Carried { of, next, .. } if of == block => {
                        self.line(format_args!("n{id} = n{next};"))?;
                    }
                    _ => {}
                }
            }
            // Four nested loops of 255 would otherwise hang the device.
            let cost = self.cost - cost;
            self.line(format_args!("spent += {cost}u;"))?;
        }
        self.blocks.pop();
        self.vectors.truncate(vectors);
        self.line(format_args!("}}"))
    }
}

fn unary(op: Unary, a: &str) -> String {
    match op {
        Unary::Copy | Unary::Canonical => a.to_owned(),
        Unary::Abs => format!("abs({a})"),
        Unary::Floor => format!("floor({a})"),
        Unary::Round => format!("round({a})"),
        Unary::Saturate => format!("min(select(0.0, {a}, {a} > 0.0), 1.0)"),
        Unary::Sqrt => format!("sqrt({a})"),
        Unary::Exp2 => format!("exp2({a})"),
        Unary::Log2 => format!("log2(abs({a}))"),
        Unary::Sin => format!("sin({a})"),
        Unary::Cos => format!("cos({a})"),
    }
}

/// WGSL's own `min` and `max` would drop a NaN on either side.
fn binary(op: Binary, a: &str, b: &str) -> String {
    match op {
        Binary::Add => format!("{a} + {b}"),
        Binary::Sub => format!("{a} - {b}"),
        Binary::Mul => format!("{a} * {b}"),
        Binary::Pow => {
            format!("exp2(select(log2(abs({a})) * {b}, 0.0, (abs({a}) == 1.0) | ({b} == 0.0)))")
        }
        Binary::MulZeroWins => format!("select({a} * {b}, 0.0, ({a} == 0.0) | ({b} == 0.0))"),
        Binary::Div => format!("{a} / {b}"),
        Binary::Min => format!("select({b}, {a}, {a} < {b})"),
        Binary::Max => format!("select({b}, {a}, {a} >= {b})"),
        Binary::Less => format!("f32({a} < {b})"),
        Binary::AtLeast => format!("f32({a} >= {b})"),
        Binary::Equal => format!("f32({a} == {b})"),
    }
}
