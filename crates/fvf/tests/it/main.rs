//! Tests of the public interface, in one binary so that they link once.

mod conformance;
mod layout_binary;
mod layout_fvf;
