//! Makes Direct3D 9 calls under Wine, by way of `tests/wine/replay.c`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// What `replay.c` can do, in the order of its `enum call`.
pub(crate) enum Call {
    RenderState,
    Transform,
    Viewport,
    Material,
    Light,
    Process,
    Constants,
    Shade,
}

#[derive(Default)]
pub(crate) struct Script(Vec<u8>);

impl Script {
    pub(crate) fn call(&mut self, call: Call, words: &[u32], bytes: &[u8]) {
        let len = (4 * words.len() + bytes.len()).next_multiple_of(4);
        let end = self.0.len() + 8 + len;
        self.0.extend(
            [call as u32, len as u32].iter().chain(words).flat_map(|word| word.to_le_bytes()),
        );
        self.0.extend(bytes);
        self.0.resize(end, 0);
    }

    /// Makes the calls, and returns the results of those that have any.
    pub(crate) fn run(&self) -> Vec<u8> {
        let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
        fs::write(folder.path().join("script"), &self.0).unwrap();
        let mut shell = Command::new("sh");
        shell.arg(root.join("tests/wine/run.sh")).arg(root.join("tests/wine/replay.c"));
        let output = shell.args(["script", "results"]).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        fs::read(folder.path().join("results")).unwrap()
    }
}

/// Replaces a recorded file if `FVF_RECORD` is set.
pub(crate) fn record(name: &str, bytes: &[u8]) {
    if std::env::var_os("FVF_RECORD").is_some() {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/wine").join(name), bytes)
            .unwrap();
    }
}
