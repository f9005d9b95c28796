//! Times `fvf` beside memcpy and its peers.

fn main() {}
