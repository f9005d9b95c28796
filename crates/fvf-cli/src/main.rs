//! The `fvf` command.

fn main() {}
