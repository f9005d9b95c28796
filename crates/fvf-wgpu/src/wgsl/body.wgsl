fn fvf_float(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

// A row of the table, or zeros if there is no such row.
fn fvf_row(row: f32) -> vec4f {
    let inside = row >= 0.0 && row < f32(arrayLength(&fvf_arguments) - fvf_table_start);
    return select(vec4f(), fvf_arguments[select(0u, fvf_table_start + u32(row), inside)], inside);
}
