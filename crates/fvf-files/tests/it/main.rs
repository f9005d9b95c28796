//! The tests of `fvf-files`, a module for each topic.

mod gltf_attributes;
mod gltf_scenes;
mod scene;
mod sdkmesh;
mod sdkmesh_corpus;
mod support;
mod textures;
