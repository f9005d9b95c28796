//! What the tests of several topics share.

pub(crate) mod blender;
pub(crate) mod conformance;
pub(crate) mod corpus;
pub(crate) mod glb;
pub(crate) mod scenes;
pub(crate) mod sdkmesh;
pub(crate) mod validator;

use std::path::Path;

/// The folder of the workspace's `Cargo.toml`.
pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("a crate under crates/")
}
