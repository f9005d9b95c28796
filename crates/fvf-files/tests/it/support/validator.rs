//! Khronos's glTF validator, from the npm package `gltf-validator` in `target/node_modules`.

use std::process::Command;

use serde_json::Value;

/// Fails if the validator finds an error in any of the named `.glb` or `.gltf` files. Returns the
/// triangles that it counts in each, with each mesh counted once.
///
/// Starting Node takes a while, so give it all of a test's files at once.
pub(crate) fn assert_valid(files: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<usize> {
    let folder = tempfile::tempdir().unwrap();
    let mut node = Command::new("node");
    node.env("NODE_PATH", super::workspace().join("target/node_modules"));
    node.args(["--eval", include_str!("validate.js")]);
    for (index, (_, bytes)) in files.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        std::fs::write(&path, bytes).unwrap();
        node.arg(path);
    }
    let output = node.output().expect("node must be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let reports: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(reports.len(), files.len());
    for ((name, _), report) in files.iter().zip(&reports) {
        assert!(report["errors"] == Value::Array(vec![]), "{}: {report:#}", name.as_ref());
    }
    reports.iter().map(|report| report["triangles"].as_u64().unwrap() as usize).collect()
}
