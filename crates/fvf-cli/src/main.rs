//! The `fvf` command.

fn main() -> std::process::ExitCode {
    fvf_cli::run(std::env::args_os()).into()
}
