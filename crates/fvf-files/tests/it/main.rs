//! The tests of `fvf-files`, a module for each topic.

mod sdkmesh_corpus;
mod support;
