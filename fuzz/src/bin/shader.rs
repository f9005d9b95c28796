//! Shader bytecode and assembly language: read, printed, lowered and run.
#![no_main]

use fvf::process::Processor;
use fvf::shader::Shader;
use fvf::{ElementType, Layout, Vertices};
use fvf_files::state::Settings;
use fvf_fuzz::accepted;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let shader = match Shader::is_bytecode(bytes) {
        true => accepted(Shader::from_bytes(bytes)),
        false => accepted(String::from_utf8_lossy(bytes).parse()),
    };
    let Some(shader) = shader else { return };
    _ = (shader.to_string(), shader.check_hardware(), shader.constants_read().count());
    for variable in shader.table().variables() {
        _ = (variable.type_name(), variable.location());
    }

    let inputs = shader.inputs().iter().map(|port| (port.semantic, ElementType::Float4));
    let Some(from) = accepted(Layout::packed(inputs)) else { return };
    let state = Settings::new(Some(&shader)).state;
    let processor = Processor::shader(&shader, &state, &from, &shader.output_layout());
    let Some(processor) = accepted(processor) else { return };
    // With so few vertices, the instruction budget ends any loop soon.
    let data = bytes.iter().copied().cycle().take(3 * from.vertex_size(0)).collect();
    if let Some(vertices) = accepted(Vertices::from_vec(from, data)) {
        accepted(processor.process(&state, &vertices));
    }
});
