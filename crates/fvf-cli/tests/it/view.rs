//! `fvf view`

use crate::support::{Folder, floats};

/// A clockwise screen triangle with its right angle at (10, 10), as XYZRHW and DIFFUSE.
fn folder() -> Folder {
    let corner = |(x, y): (f32, f32)| [x.to_bits(), y.to_bits(), 0, 1_f32.to_bits(), 0xff33_6699];
    let words = [(10.0, 10.0), (50.0, 10.0), (10.0, 50.0)].map(corner).concat();
    let folder = Folder::new();
    folder.write("a.vb", Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)));
    folder
}

fn view(folder: &Folder, args: &str, status: i32) -> String {
    folder.run(&Vec::from_iter(["view", "a.vb"].into_iter().chain(args.split(' '))), status).1
}

#[test]
fn it_writes_a_png_of_the_size_and_background_asked_for() {
    let folder = folder();
    let args = "--layout xyzrhw|diffuse -o a.png --size 80x60 --background #102030";
    assert_eq!(view(&folder, args, 0), "");
    let image = fvf_files::textures::decode(&folder.read("a.png")).unwrap();
    assert_eq!(image.dimensions(), (80, 60));
    assert_eq!(
        [image[(20, 20)].0, image[(40, 40)].0],
        [[0x33, 0x66, 0x99, 255], [16, 32, 48, 255]]
    );
}

#[test]
fn a_wrong_layout_gets_notes() {
    let args = "--layout position:float2,normal:float3 -o a.png --yaw -20 --size 32";
    assert!(view(&folder(), args, 0).contains("3 of 3 vertices have a normal that is not of unit"));
}

#[test]
fn long_normals_look_like_unit_ones_on_request() {
    let picture = |length: f32, option: &str| {
        let corners =
            [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]].map(|[x, y]| [x, y, 0.0, 0.0, 0.0, -length]);
        let folder = Folder::new();
        folder.write("a.vb", floats(corners.as_flattened()));
        let notes = view(&folder, &format!("--layout 0x12 -o a.png --size 32{option}"), 0);
        (folder.read("a.png"), notes)
    };
    assert_ne!(picture(2.0, "").0, picture(1.0, "").0);
    assert_eq!(picture(2.0, " --normalize"), picture(1.0, ""));
    assert!(picture(0.0, " --normalize").1.contains("not of unit length"));
}

#[test]
fn wrong_options_say_what_would_do() {
    for (args, status, message) in [
        ("-o a.jpg", 2, "must end in .png"),
        ("-o a.png --size 9000x10", 2, "from 1 to 8192"),
        ("-o a.png --eye -1,2", 2, "three numbers"),
        ("-o a.png --time 1", 1, "the model has none"),
    ] {
        assert!(view(&folder(), &format!("--layout 0x44 {args}"), status).contains(message));
    }
}
