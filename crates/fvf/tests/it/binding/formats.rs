//! Each type's format, against the choices of DXVK and D3D9On12 and each API's own numbers.

use fvf::ElementType;
use fvf::binding::{Fetch, Fix, Target};

/// For each type: Vulkan, DXGI, OpenGL, Metal and WebGPU. A cell has the format's name, its number
/// and a letter for each fix, and after `or` the same for its fallback.
#[rustfmt::skip]
const FORMATS: [(&str, [&str; 5]); 17] = [
    ("FLOAT1", ["R32_SFLOAT 100", "R32_FLOAT 41", "1,FLOAT,FALSE 5126", "Float 28", "float32"]),
    ("FLOAT2", ["R32G32_SFLOAT 103", "R32G32_FLOAT 16", "2,FLOAT,FALSE 5126", "Float2 29", "float32x2"]),
    ("FLOAT3", ["R32G32B32_SFLOAT 106", "R32G32B32_FLOAT 6", "3,FLOAT,FALSE 5126", "Float3 30", "float32x3"]),
    ("FLOAT4", ["R32G32B32A32_SFLOAT 109", "R32G32B32A32_FLOAT 2", "4,FLOAT,FALSE 5126", "Float4 31", "float32x4"]),
    ("D3DCOLOR", ["B8G8R8A8_UNORM 44", "B8G8R8A8_UNORM 87", "BGRA,UNSIGNED_BYTE,TRUE 5121 or 4,UNSIGNED_BYTE,TRUE 5121 s", "UChar4Normalized_BGRA 42 or UChar4Normalized 9 s", "unorm8x4-bgra or unorm8x4 s"]),
    ("UBYTE4", ["R8G8B8A8_USCALED 39 or R8G8B8A8_UINT 41 i", "R8G8B8A8_UINT 30 i", "4,UNSIGNED_BYTE,FALSE 5121", "UChar4 3 i", "uint8x4 i"]),
    ("SHORT2", ["R16G16_SSCALED 80 or R16G16_SINT 82 i", "R16G16_SINT 38 i", "2,SHORT,FALSE 5122", "Short2 16 i", "sint16x2 i"]),
    ("SHORT4", ["R16G16B16A16_SSCALED 94 or R16G16B16A16_SINT 96 i", "R16G16B16A16_SINT 14 i", "4,SHORT,FALSE 5122", "Short4 18 i", "sint16x4 i"]),
    ("UBYTE4N", ["R8G8B8A8_UNORM 37", "R8G8B8A8_UNORM 28", "4,UNSIGNED_BYTE,TRUE 5121", "UChar4Normalized 9", "unorm8x4"]),
    ("SHORT2N", ["R16G16_SNORM 78", "R16G16_SNORM 37", "2,SHORT,TRUE 5122", "Short2Normalized 22", "snorm16x2"]),
    ("SHORT4N", ["R16G16B16A16_SNORM 92", "R16G16B16A16_SNORM 13", "4,SHORT,TRUE 5122", "Short4Normalized 24", "snorm16x4"]),
    ("USHORT2N", ["R16G16_UNORM 77", "R16G16_UNORM 35", "2,UNSIGNED_SHORT,TRUE 5123", "UShort2Normalized 19", "unorm16x2"]),
    ("USHORT4N", ["R16G16B16A16_UNORM 91", "R16G16B16A16_UNORM 11", "4,UNSIGNED_SHORT,TRUE 5123", "UShort4Normalized 21", "unorm16x4"]),
    ("UDEC3", ["A2B10G10R10_USCALED_PACK32 66 w or R32_UINT 98 uiw", "R10G10B10A2_UINT 25 iw", "4,UNSIGNED_INT_2_10_10_10_REV,FALSE 33640 w", "UInt 36 uiw", "uint32 uiw"]),
    ("DEC3N", ["A2B10G10R10_SNORM_PACK32 65 w or R32_UINT 98 uxinw", "R10G10B10A2_UINT 25 xinw", "4,INT_2_10_10_10_REV,TRUE 36255 w", "Int1010102Normalized 40 w", "uint32 uxinw"]),
    ("FLOAT16_2", ["R16G16_SFLOAT 83", "R16G16_FLOAT 34", "2,HALF_FLOAT,FALSE 5131", "Half2 25", "float16x2"]),
    ("FLOAT16_4", ["R16G16B16A16_SFLOAT 97", "R16G16B16A16_FLOAT 10", "4,HALF_FLOAT,FALSE 5131", "Half4 27", "float16x4"]),
];

const LETTERS: [(Fix, char); 6] = [
    (Fix::UNPACK, 'u'),
    (Fix::SIGN_EXTEND, 'x'),
    (Fix::TO_FLOAT, 'i'),
    (Fix::NORMALIZE, 'n'),
    (Fix::SWAP_XZ, 's'),
    (Fix::SET_W, 'w'),
];

fn cell(fetch: Fetch) -> String {
    let prefixes = ["VK_FORMAT_", "DXGI_FORMAT_", "MTLVertexFormat", "GL_", " "];
    let name = prefixes.iter().fold(fetch.format.to_string(), |name, p| name.replace(p, ""));
    let code = fetch.format.code().map_or(String::new(), |code| format!(" {code}"));
    let fixes =
        LETTERS.iter().filter(|(fix, _)| fetch.fix.contains(*fix)).map(|(_, letter)| letter);
    format!("{name}{code} {}", String::from_iter(fixes)).trim_end().to_owned()
}

#[test]
fn every_type_has_its_format_fix_and_fallback() {
    for (name, cells) in FORMATS {
        let ty = ElementType::from_name(name).unwrap();
        for (target, expected) in Target::ALL.iter().zip(cells) {
            let found = target.fetch(ty).into_iter().chain(target.fallback(ty)).map(cell);
            assert_eq!(Vec::from_iter(found).join(" or "), expected, "{name} on {target}");
        }
    }
    assert!(Target::ALL.iter().all(|target| target.fetch(ElementType::Unused).is_none()));
}
