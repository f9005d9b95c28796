//! Running the command in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

/// An empty working folder that is removed after the test.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `fvf` with these arguments, ready to run here.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fvf"));
        command.current_dir(self.0.path()).env("NO_COLOR", "1").args(args);
        command
    }

    /// A shell script that is ready to run here, with `fvf` as its `$0`.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> std::process::Command {
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", script, env!("CARGO_BIN_EXE_fvf")]);
        shell
    }

    /// Runs `fvf`, checks its exit status, and returns its standard output and standard error.
    #[track_caller]
    pub(crate) fn run(&self, args: &[&str], status: i32) -> (String, String) {
        let output = self.command(args).assert().code(status).get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// [`run`](Self::run) for a line whose arguments have no spaces in them.
    #[track_caller]
    pub(crate) fn line(&self, line: &str, status: i32) -> (String, String) {
        self.run(&Vec::from_iter(line.split_whitespace()), status)
    }

    /// Runs a line that must fail with `status`, print no result, and say all of `phrases`.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, status: i32, phrases: &[&str]) {
        let (out, err) = self.line(line, status);
        assert_eq!(out, "");
        for phrase in phrases {
            assert!(err.contains(phrase), "no `{phrase}` in: {err}");
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and any folders on the way to it.
    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The floats of a bare vertex buffer, `N` to a vertex.
    pub(crate) fn rows<const N: usize>(&self, name: &str) -> Vec<[f32; N]> {
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(&self.read(name));
        floats.as_chunks().0.to_vec()
    }

    /// What a line prints with `--json`.
    #[track_caller]
    pub(crate) fn json(&self, line: &str, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.line(&format!("{line} --json"), status).0).unwrap()
    }

    /// The names in a subfolder, sorted.
    pub(crate) fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap().map(|entry| entry.unwrap());
        let mut names: Vec<_> = entries.map(|e| e.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub(crate) fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Four FLOAT3 positions at z = 1: (0, 0), (0, 1), (1, 0) and (1, 1). The first three are clockwise
/// when seen from the origin.
pub(crate) fn quad() -> Vec<u8> {
    floats(&[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 1.0])
}

/// A path from the top of the repository.
pub(crate) fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The bytes of a file of the corpus, which is not part of the repository.
pub(crate) fn corpus(file: &str) -> Vec<u8> {
    let folder = std::env::var_os("FVF_CORPUS").map(PathBuf::from);
    let path = folder.unwrap_or_else(|| in_workspace("../shared/corpus")).join(file);
    fs::read(path).expect("FVF_CORPUS must name the corpus's folder")
}
