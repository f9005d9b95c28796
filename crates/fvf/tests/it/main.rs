//! Tests of the public interface, in one binary so that they link once.

mod codec;
mod conformance;
mod draw;
mod layout_binary;
mod layout_fvf;
mod model;
mod tessellate;
mod texture;
