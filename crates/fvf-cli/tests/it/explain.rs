//! `fvf explain`

use serde_json::json;

use crate::support::Folder;

#[test]
fn every_form_gives_the_elements_of_setfvf() {
    let element = |offset, ty, usage| {
        json!({"stream": 0, "offset": offset, "type": ty, "method": "DEFAULT", "usage": usage,
               "usage_index": 0})
    };
    let elements = json!([element(0, "FLOAT3", "POSITION"), element(12, "D3DCOLOR", "COLOR")]);
    let folder = Folder::new();
    folder.write("a.h", "// lit\r\n#define LIT (D3DFVF_XYZ | \\\r\n D3DFVF_DIFFUSE)\r\n");
    for layout in ["0x42", "66", "XYZ|diffuse", "position:float3,color:d3dcolor", "@a.h"] {
        let found = folder.json(&format!("explain {layout}"), 0);
        assert_eq!([&found["fvf"], &found["strides"]], [&json!("0x00000042"), &json!([16])]);
        assert_eq!(found["elements"], elements);
    }
}

#[test]
fn a_layout_of_two_streams_has_two_strides_and_no_code() {
    let found = Folder::new().json("explain position:short4,stream1,normal:dec3n@8", 0);
    assert_eq!([&found["fvf"], &found["strides"]], [&json!(null), &json!([8, 12])]);
}

#[test]
fn the_table_draws_each_byte_and_says_where_d3dx_differs() {
    let folder = Folder::new();
    let (table, _) = folder.line("explain position:float1,color:d3dcolor@8", 0);
    for row in ["xxxx........", "....----....", "........bgra"] {
        assert!(table.contains(row), "{table}");
    }
    assert!(folder.line("explain xyzw", 0).0.contains("D3DX"));
    assert!(!folder.line("explain xyz", 0).0.contains("D3DX"));
}

#[test]
fn a_wrong_layout_is_pointed_at() {
    let folder = Folder::new();
    folder.refuses("explain position:flaot3", 1, &["flaot3", "`float3`"]);
    folder.refuses("explain tex1|tex2", 1, &["0x00000300"]);
    folder.refuses("explain @missing.h", 1, &["missing.h"]);
}

#[test]
fn an_error_far_into_one_line_gives_its_byte() {
    let folder = Folder::new();
    folder.write("long.h", format!("{}oops", " ".repeat(70_000)));
    folder.refuses("explain @long.h", 1, &["long.h, byte 70000: "]);
}
