//! Writes the files of `samples/`: `cargo run --example samples`.

mod knot;

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    for (name, bytes) in knot::files()? {
        std::fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}
