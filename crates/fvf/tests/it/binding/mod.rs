//! Binding plans, and the code that is generated from them.

mod code;
mod formats;
mod plans;

use fvf::Layout;

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}
