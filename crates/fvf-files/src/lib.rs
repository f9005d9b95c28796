//! Direct3D 9 meshes to and from files.
