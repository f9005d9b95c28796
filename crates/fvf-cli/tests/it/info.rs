//! `fvf info`

use serde_json::{Value, json};

use crate::support::{Folder, corpus, quad, shorts};

fn info(folder: &Folder, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&folder.line(&format!("info {arguments} --json"), status).0).unwrap()
}

#[test]
fn it_shows_the_numbers_that_were_left_to_default() {
    let folder = Folder::new();
    folder.write("a.dat", [quad(), shorts(&[0, 1, 2, 3])].concat());
    let arguments = "a.dat --layout xyz --index-offset 48 --primitive triangle-strip";
    let json = info(&folder, arguments, 0);
    assert_eq!([&json["vertices"], &json["triangles"]], [4, 2]);
    assert_eq!(json["meshes"][0]["fvf"], "0x00000002");
    assert_eq!(
        json["meshes"][0]["bounds"],
        json!({ "min": [0.0, 0.0, 1.0], "max": [1.0, 1.0, 1.0] })
    );
    assert_eq!(
        json["index_buffers"],
        json!([{ "file": "a.dat", "offset": 48, "count": 4, "type": "u16" }])
    );

    let (text, _) = folder.line(&format!("info {arguments}"), 0);
    assert!(text.contains("2 triangles as a triangle-strip"), "{text}");
    assert!(
        text.contains("--offset 0 --stride 12 --count 4 --layout \"position:float3\""),
        "{text}"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_buffer_read_raw_where_it_is_shown_gives_the_same_vertices() {
    let folder = Folder::new();
    folder.write("a.sdkmesh", corpus("dxsdk-samples/Squid.sdkmesh"));
    let json = info(&folder, "a.sdkmesh", 0);
    assert_eq!(json["triangles"], 28014);
    let (whole, _) = folder.line("dump a.sdkmesh --csv", 0);
    for (n, mesh) in json["meshes"].as_array().unwrap().iter().enumerate() {
        let buffer = |list: &str, number: &Value| &json[list][number.as_u64().unwrap() as usize];
        let vertices = buffer("vertex_buffers", &mesh["vertex_buffers"][0]);
        let indices = buffer("index_buffers", &mesh["index_buffer"]);
        let raw = format!(
            "a.sdkmesh --layout {} --offset {} --stride {} --count {} --index-offset {} --index-count {}",
            vertices["layout"].as_str().unwrap().replace(' ', ""),
            vertices["offset"],
            vertices["stride"],
            vertices["count"],
            indices["offset"],
            indices["count"]
        );
        let rows = whole.lines().filter_map(|row| row.strip_prefix(&format!("{n},")));
        assert!(folder.line(&format!("dump {raw} --csv"), 0).0.lines().skip(1).eq(rows));
        assert_eq!(info(&folder, &raw, 0)["triangles"], mesh["triangles"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_cage_that_cannot_be_drawn_still_shows_its_buffers() {
    let folder = Folder::new();
    folder.write("a.sdkmesh", corpus("dxsdk-legacy/AnimatedHead.sdkmesh"));
    assert!(info(&folder, "a.sdkmesh", 1)["vertex_buffers"][0]["count"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs the corpus"]
fn named_animations_take_the_place_of_the_one_beside_the_model() {
    let folder = Folder::new();
    folder.write("a.sdkmesh", corpus("dxsdk-legacy/soldier.sdkmesh"));
    for name in ["a.sdkmesh_anim", "walk.sdkmesh_anim", "moves/run.anim"] {
        folder.write(name, corpus("dxsdk-legacy/soldier.sdkmesh_anim"));
    }
    let clips = |options: &str| -> Vec<Value> {
        let json = info(&folder, &format!("a.sdkmesh {options}"), 0);
        json["clips"].as_array().unwrap().iter().map(|clip| clip["name"].clone()).collect()
    };
    assert_eq!(clips(""), ["a"]);
    assert_eq!(clips("--animation walk.sdkmesh_anim --animation moves/run.anim"), ["walk", "run"]);
    folder.refuses("convert a.sdkmesh --animation gone -o a.glb", 1, &["cannot read gone"]);
}
