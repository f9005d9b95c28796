//! Prints a listing as WGSL.
//!
//! [`body`] prints the arithmetic, which is the same wherever it runs. [`vertex`] surrounds it with
//! a render pipeline's inputs and outputs, and [`kernel`] with loads and stores.

mod body;
mod codec;
mod kernel;
mod vertex;

use std::fmt::{self, Write};

use fvf::listing::{Arguments, Listing};

pub(crate) use kernel::{WORKGROUP_SIZE, kernel};
pub(crate) use vertex::vertex_stage;

/// The rows of four floats that the uniforms take. A binding cannot be empty, so there is one at least.
fn uniform_rows(uniforms: usize) -> usize {
    uniforms.div_ceil(4).max(1)
}

/// The contents of `fvf_arguments`: the uniforms, and then the table.
pub(crate) fn argument_rows(Arguments { uniforms, table }: Arguments) -> Vec<[f32; 4]> {
    let mut rows = vec![[0.0; 4]; uniform_rows(uniforms.len())];
    rows.as_flattened_mut()[..uniforms.len()].copy_from_slice(&uniforms);
    rows.extend(table);
    rows
}

/// Declares `fvf_arguments`, and the functions that a body calls.
fn declare_arguments(
    out: &mut String,
    listing: &Listing,
    group: u32,
    binding: usize,
) -> fmt::Result {
    writeln!(out, "@group({group}) @binding({binding}) var<storage> fvf_arguments: array<vec4f>;")?;
    writeln!(out, "const fvf_table_start = {}u;\n", uniform_rows(listing.uniform_count()))?;
    writeln!(out, "{}", include_str!("body.wgsl"))
}

/// An expression for exactly `x`.
fn literal(x: f32) -> String {
    // WGSL has no infinite constants, and compilers differ on decimals at the ends of the range.
    if x == 0.0 || x.is_normal() && x.abs() < f32::MAX {
        format!("{x:?}f")
    } else {
        format!("fvf_float({:#010x}u)", x.to_bits())
    }
}

/// The first values of `components`, filled out from (0, 0, 0, 1).
fn filled(components: impl IntoIterator<Item = String>) -> String {
    let mut four = ["0.0", "0.0", "0.0", "1.0"].map(str::to_owned);
    four.iter_mut().zip(components).for_each(|(place, component)| *place = component);
    format!("vec4f({})", four.join(", "))
}

const AXES: [char; 4] = ['x', 'y', 'z', 'w'];

fn text(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut out = String::new();
    write(&mut out).expect("a string has room for anything");
    out
}
