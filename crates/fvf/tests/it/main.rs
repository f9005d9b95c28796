//! Tests of the public interface, in one binary so that they link once.

mod binding;
mod codec;
mod conformance;
mod draw;
mod layout_binary;
mod layout_d3d8;
mod layout_fvf;
mod layout_rules;
mod layout_text;
mod model;
mod process;
mod same_bits;
mod shader;
mod tessellate;
mod texture;
mod wine;
