//! `fvf explain --as`. The core's tests cover the code itself.

use crate::support::Folder;

#[test]
fn each_language_prints_its_own_code() {
    for (language, phrase) in [
        ("c", "offsetof(Vertex, color0) == 12"),
        ("rust", "offset_of!(Vertex, color0) == 12"),
        ("wgsl", "@location(1) color0: vec4f"),
        ("wgpu", "wgpu::VertexFormat::Unorm8x4Bgra"),
        ("Vulkan", "{ 1, 0, VK_FORMAT_B8G8R8A8_UNORM, 12 }"),
        ("d3d11", "{ \"COLOR\", 0, DXGI_FORMAT_B8G8R8A8_UNORM, 0, 12,"),
        ("gl", "(1, GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, 16, (const void *)12)"),
        ("metal", "MTLVertexFormatUChar4Normalized_BGRA"),
    ] {
        let (out, err) = Folder::new().line(&format!("explain xyz|diffuse --as {language}"), 0);
        assert!(out.contains(phrase) && err.is_empty(), "{out}{err}");
    }
}

#[test]
fn what_cannot_be_printed_is_refused() {
    let folder = Folder::new();
    folder.refuses("explain xyz --as cobol", 2, &["vulkan"]);
    folder.refuses("explain xyz --as c --json", 2, &["--json"]);
    folder.refuses("explain 0 --as c", 1, &["no attributes"]);
}
