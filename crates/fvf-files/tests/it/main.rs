//! The tests of `fvf-files`, a module for each topic.

mod flat_formats;
mod gltf_attributes;
mod gltf_input;
mod gltf_scenes;
mod guess;
mod inject;
mod inject_objects;
mod limits;
mod preview;
mod processing;
mod recipes;
mod samples;
mod scene;
mod sdkmesh;
mod sdkmesh_corpus;
mod state;
mod support;
mod tessellate;
mod textures;
mod x;
mod x_corpus;
