//! Writes the generated files of `samples/`: `cargo run --example samples`.

mod knot;
mod ring;

use std::path::Path;

/// A file's name and its contents.
type File = (&'static str, Vec<u8>);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    for (name, bytes) in [knot::files()?, ring::files()?].concat() {
        std::fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}
