//! Running the command in a folder of its own.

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

    /// Runs `fvf`, checks its exit status, and returns its standard output and standard error.
    #[track_caller]
    pub(crate) fn run(&self, args: &[&str], status: i32) -> (String, String) {
        let output = self.command(args).assert().code(status).get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}
