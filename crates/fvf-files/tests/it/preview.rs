//! Previews, against what geometry says that they must show.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use fvf::draw::Primitive;
use fvf::{Usage, Vertices};
use fvf_files::preview::*;
use fvf_files::scene::*;
use glam::{Mat4, Quat, Vec3, vec3};

use crate::support::scenes::{keys, node, random_scene};

const SIDE: u32 = 100;
const CLEAR: [u8; 4] = [0; 4];
const WHITE: [u8; 4] = [255; 4];

fn mesh(layout: &str, primitive: Primitive, floats: &[f32]) -> Mesh<'static> {
    Mesh::new(Vertices::new(layout.parse().unwrap(), floats).unwrap().into_owned(), primitive)
}

/// A square from −1 to 1 at z = 0 that faces −z, with (0, 0) of its texture at the top left.
fn square(normal: Vec3) -> Mesh<'static> {
    let corner = |(u, v): (f32, f32)| {
        [2.0 * u - 1.0, 1.0 - 2.0 * v, 0.0, normal.x, normal.y, normal.z, u, v]
    };
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner);
    mesh("xyz|normal|tex1", Primitive::TriangleFan, corners.as_flattened())
}

/// Pre-transformed vertices: x, y, z, RHW, red, green, blue.
fn screen(primitive: Primitive, vertices: &[[f32; 7]]) -> Mesh<'static> {
    mesh("positiont:float4, color:float3", primitive, vertices.as_flattened())
}

/// The camera of most tests: at z = −2 with a right angle of view, so that a unit at z = 0 is 25
/// pixels and the origin is at (50, 50).
fn fixed(view: View) -> Options {
    let (eye, target) = (Some(vec3(0.0, 0.0, -2.0)), Some(Vec3::ZERO));
    Options { view, camera: Camera { eye, target, fov: 90.0, ..Camera::default() }, ..fitted() }
}

fn fitted() -> Options {
    let size = Some(Size { width: SIDE, height: SIDE });
    Options { size, background: CLEAR, ..Options::default() }
}

fn draw(scene: impl Into<Scene<'static>>, options: &Options) -> Picture {
    render(&scene.into(), options).unwrap()
}

fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.image[(x, y)].0
}

/// The first and last column and row that are mostly covered.
fn outline(picture: &Picture) -> [u32; 4] {
    let covered = picture.image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127);
    covered.fold([u32::MAX, 0, u32::MAX, 0], |[left, right, top, bottom], (x, y, _)| {
        [left.min(x), right.max(x), top.min(y), bottom.max(y)]
    })
}

#[track_caller]
fn assert_near(found: [u8; 4], expected: [u8; 4], tolerance: u8) {
    let is_near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}

fn textured(mut mesh: Mesh<'static>, texels: [[u8; 4]; 4]) -> Scene<'static> {
    let image =
        image::RgbaImage::from_fn(32, 32, |x, y| texels[(y / 16 * 2 + x / 16) as usize].into());
    let mut png = Vec::new();
    write_png(&image, &mut png).unwrap();
    mesh.parts[0].material = Some(0);
    let textures = [(TextureSlot::Diffuse, "t".into())].into();
    let materials = vec![Material { textures, ..Material::default() }];
    Scene { materials, images: [("t".into(), png.into())].into(), ..mesh.into() }
}

#[test]
fn the_axes_are_direct3ds() {
    let corners = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]];
    let triangle = || mesh("xyz", Primitive::TriangleList, corners.as_flattened());
    let front = Camera { yaw: 0.0, pitch: 0.0, fov: 0.0, ..Camera::default() };
    let picture = draw(triangle(), &Options { camera: front, ..fitted() });
    assert_eq!([pixel(&picture, 10, 90)[3], pixel(&picture, 90, 10)[3]], [255, 0]);
    assert_eq!(picture.findings.back_faces, 0.0);
    assert!((picture.findings.coverage - 0.9 * 0.9 / 2.0).abs() < 0.002);

    // The same numbers in right-handed space look the same, from the other side of the plane.
    let scene = Scene { handedness: Handedness::Right, ..triangle().into() };
    let mirrored = draw(scene, &Options { camera: front, ..fitted() });
    assert_eq!((outline(&mirrored), mirrored.findings.back_faces), (outline(&picture), 1.0));
}

#[test]
fn yaw_pitch_and_up_turn_the_camera() {
    // A point on each axis, in that axis's colour, and a black one at the origin.
    let points = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [axis.to_array(); 2]);
    let place = |channel: usize, camera: Camera| {
        let points = mesh(
            "position:float3, color:float3",
            Primitive::PointList,
            points.as_flattened().as_flattened(),
        );
        let camera = Camera { target: Some(Vec3::ZERO), fov: 0.0, zoom: 0.4, ..camera };
        let picture = draw(points, &Options { camera, ..fitted() });
        let mut pixels = picture.image.enumerate_pixels();
        let (x, y, _) = pixels.find(|(.., pixel)| pixel[channel] > 99).unwrap();
        [x as i32 - 50, 50 - y as i32].map(|offset| offset / 10).map(i32::signum)
    };
    let turned = |yaw, pitch, up| Camera { yaw, pitch, up, ..Camera::default() };
    assert_eq!(place(2, turned(90.0, 0.0, Up::Y)), [1, 0], "from +x, +z is to the right");
    assert_eq!(place(2, turned(0.0, 90.0, Up::Y)), [0, 1], "from above, +z is up");
    assert_eq!(place(2, turned(0.0, 0.0, Up::Z)), [0, 1]);
    assert_eq!(place(0, turned(0.0, 0.0, Up::Z)), [1, 0]);
    assert_eq!(place(1, turned(90.0, 0.0, Up::Z)), [-1, 0], "left-handed: y is z × x");
}

#[test]
fn perspective_divides_by_distance_and_the_nearer_surface_shows() {
    let at = |x, z, mesh| node(None, Mat4::from_translation(vec3(x, 0.0, z)), &[mesh]);
    for nodes in [[at(0.0, 0.0, 0), at(2.0, 2.0, 1)], [at(2.0, 2.0, 1), at(0.0, 0.0, 0)]] {
        let meshes = vec![square(Vec3::NEG_Z), square(Vec3::X)];
        let picture =
            draw(Scene { nodes: nodes.into(), meshes, ..Scene::default() }, &fixed(View::Normals));
        assert_eq!(outline(&picture), [25, 87, 25, 74]);
        assert_near(pixel(&picture, 70, 50), [128, 128, 0, 255], 1);
        assert_near(pixel(&picture, 80, 50), [255, 128, 128, 255], 1);
        assert_eq!(pixel(&picture, 87, 50)[3], 128, "the far square ends at x = 87.5");
    }
}

#[test]
fn a_floor_that_passes_behind_the_camera_ends_at_its_far_edge() {
    let floor = Mat4::from_translation(Vec3::NEG_Y)
        * Mat4::from_rotation_x(FRAC_PI_2)
        * Mat4::from_scale(Vec3::splat(8.0));
    let scene = Scene { nodes: vec![node(None, floor, &[0])], ..square(Vec3::NEG_Z).into() };
    let picture = draw(scene, &fixed(View::Normals));
    assert_eq!((outline(&picture), picture.findings.back_faces), ([0, 99, 55, 99], 0.0));
    assert_near(pixel(&picture, 50, 99), [128, 255, 128, 255], 1);

    let rail = mesh("xyz", Primitive::LineList, &[0.0, -1.0, -50.0, 0.0, -1.0, 8.0]);
    assert_eq!(outline(&draw(rail, &fixed(View::Shaded))), [49, 50, 54, 99]);
}

#[test]
fn neighbours_leave_no_crack() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20 {
        let centre = [rng.f32() * 99.0, rng.f32() * 99.0, 0.0, 1.0, 1.0, 1.0, 1.0];
        let spokes = rng.u32(5..900);
        let rim = (0..=spokes).map(|n| (2.0 * PI * (n % spokes) as f32 / spokes as f32).sin_cos());
        let rim = rim.map(|(sin, cos)| [cos * 999.0, sin * 999.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
        let fan = Vec::from_iter([centre].into_iter().chain(rim));
        let picture = draw(screen(Primitive::TriangleFan, &fan), &fitted());
        assert!(picture.image.pixels().all(|pixel| pixel.0 == WHITE));
    }
}

#[test]
fn pretransformed_vertices_are_pixels_with_their_own_colours() {
    let rectangle = |[left, top, right, bottom]: [f32; 4], z, [r, g, b]: [f32; 3]| {
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
        screen(Primitive::TriangleFan, &corners.map(|(x, y)| [x, y, z, 1.0, r, g, b]))
    };
    let meshes = vec![
        rectangle([9.5, 19.5, 39.5, 49.75], 0.5, [0.2, 0.4, 0.6]),
        rectangle([9.5, 19.5, 19.5, 29.5], 0.5, [1.0, 0.0, 0.0]),
        rectangle([29.5, 19.5, 39.5, 29.5], 0.6, [0.0, 1.0, 0.0]),
    ];
    let picture = draw(Scene { meshes, ..Scene::default() }, &Options { size: None, ..fitted() });
    assert_eq!((picture.image.dimensions(), outline(&picture)), ((640, 480), [10, 39, 20, 49]));
    assert_eq!(pixel(&picture, 10, 20), [255, 0, 0, 255], "at equal depth the later shows");
    assert_eq!(pixel(&picture, 39, 20), [51, 102, 153, 255], "the farther does not");
    assert_eq!(pixel(&picture, 20, 50), [51, 102, 153, 64]);
    assert_eq!(picture.findings.notes(), [""; 0]);

    let large = || rectangle([0.0, 0.0, 800.0, 600.0], 0.0, [1.0; 3]);
    assert_eq!(draw(large(), &Options::default()).image.dimensions(), (800, 600));
    assert_eq!(draw(large(), &fitted()).findings.off_screen, 3);
}

#[test]
fn colours_are_interpolated_in_perspective() {
    // Halfway across, the weights are 1 : 3, as the two RHWs are.
    let (dark, light) =
        (|y| [0.0, y, 0.0, 1.0, 0.0, 0.0, 0.0], |y| [80.0, y, 0.0, 3.0, 1.0, 1.0, 1.0]);
    let fan = [dark(0.0), light(0.0), light(80.0), dark(80.0)];
    let picture = draw(screen(Primitive::TriangleFan, &fan), &fitted());
    assert_near(pixel(&picture, 40, 10), [191, 191, 191, 255], 1);
}

#[test]
fn textures_start_at_the_top_left_and_cut_holes() {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], CLEAR];
    let picture = draw(textured(square(Vec3::NEG_Z), texels), &fixed(View::Shaded));
    let lit = |x, y| pixel(&picture, x, y).map(|channel| channel > 99);
    let found = [lit(37, 37), lit(62, 37), lit(37, 62), lit(62, 62)];
    assert_eq!(found, texels.map(|texel| texel.map(|channel| channel > 0)));
}

#[test]
fn a_picture_never_replaces_the_models_texture() {
    let scene = textured(square(Vec3::NEG_Z), [WHITE; 4]);
    let (folder, picture) = (tempfile::tempdir().unwrap(), render(&scene, &fitted()).unwrap());
    let [texture, other] = ["t.png", "other.png"].map(|name| folder.path().join(name));
    std::fs::write(&texture, &scene.images["t"]).unwrap();
    std::fs::write(&other, "old").unwrap();
    assert!(matches!(
        save(&picture.image, &scene, &texture),
        Err(fvf_files::Error::WouldLose { .. })
    ));
    save(&picture.image, &scene, &other).unwrap();
    assert_eq!(image::open(other).unwrap().into_rgba8(), picture.image);
}

#[test]
fn a_clear_material_lets_its_share_through() {
    let mut scene = textured(square(Vec3::NEG_Z), [WHITE; 4]);
    scene.materials[0].diffuse[3] = 0.75;
    assert_eq!(pixel(&draw(scene, &fixed(View::Shaded)), 40, 50)[3], 191);
}

#[test]
fn the_checker_reddens_with_u_and_greens_with_v() {
    let picture = draw(
        square(Vec3::NEG_Z),
        &Options { size: Some(Size { width: 320, height: 320 }), ..fixed(View::Uv) },
    );
    // Cells are 20 pixels wide from 80. This is beside the letter of a dark one.
    let cell = |column: u32, row: u32| pixel(&picture, 83 + 20 * column, 90 + 20 * row);
    assert!(cell(6, 0)[0] > cell(0, 0)[0] + 99 && cell(6, 0)[1] == cell(0, 0)[1]);
    assert!(cell(0, 6)[1] > cell(0, 0)[1] + 99 && cell(0, 6)[0] == cell(0, 0)[0]);
    assert!(cell(1, 0)[1] > cell(0, 0)[1] + 99);
}

#[test]
fn the_wireframe_shows_each_edge() {
    let picture = draw(square(Vec3::NEG_Z), &fixed(View::Wireframe));
    let is_dark = |&(x, y): &(u32, u32)| pixel(&picture, x, y)[0] < pixel(&picture, 60, 40)[0] - 50;
    assert!([(50, 50), (25, 50), (74, 50), (50, 25), (50, 74)].iter().all(is_dark));
    assert!(![(40, 60), (53, 50), (27, 50)].iter().any(is_dark));
}

#[test]
fn back_faces_are_marked_culled_or_shown() {
    let turned = || Scene {
        nodes: vec![node(None, Mat4::from_rotation_y(PI), &[0])],
        ..square(Vec3::NEG_Z).into()
    };
    let with = |back_faces| draw(turned(), &Options { back_faces, ..fixed(View::Shaded) });
    let [red, green, ..] = pixel(&with(BackFaces::Mark), 40, 50);
    assert!(red > 2 * green);
    assert_eq!(with(BackFaces::Mark).findings.notes(), ["100% of what is seen is back faces"]);
    assert_eq!(with(BackFaces::Cull).findings.notes(), ["nothing is visible"]);
    let front = draw(square(Vec3::NEG_Z), &fixed(View::Shaded));
    assert_near(pixel(&with(BackFaces::Show), 40, 50), pixel(&front, 40, 50), 1);
}

#[test]
fn wrong_normals_are_used_as_they_are() {
    let with = |normal| draw(square(normal), &fixed(View::Shaded));
    let darkest = |picture: &Picture| (30..45).map(|x| pixel(picture, x, 50)[1]).min().unwrap();
    let has_stripes = |picture: &Picture| picture.image.pixels().any(|p| p[0] / 2 > p[2]);
    let [sound, short, inward, nan] =
        [Vec3::NEG_Z, Vec3::NEG_Z / 4.0, Vec3::Z, Vec3::NAN].map(with);
    assert!(sound.findings.notes().is_empty() && !has_stripes(&sound));
    assert!(short.findings.bad_normals == 4 && has_stripes(&short));
    assert!(nan.findings.bad_normals == 4 && has_stripes(&nan));
    assert_eq!(inward.findings.opposed_normals, 2);
    assert!(darkest(&short).max(darkest(&inward)) + 40 < darkest(&sound));
}

#[test]
fn missing_normals_are_reported_and_the_faces_give_them() {
    let slope = [[-1.0, -1.0, -1.0], [0.0, 1.0, 1.0], [1.0, -1.0, -1.0]];
    let picture =
        draw(mesh("xyz", Primitive::TriangleList, slope.as_flattened()), &fixed(View::Normals));
    assert_near(pixel(&picture, 50, 50), [128, 218, 37, 255], 1);
    assert_eq!(picture.findings.no_normals, 1);
}

#[test]
fn stray_positions_are_counted_and_do_not_spoil_the_framing() {
    let ring = |strays: &[[f32; 3]]| {
        let points = (0..36).map(|n| (n as f32 * PI / 18.0).sin_cos()).map(|(x, y)| [x, y, 0.0]);
        let points = Vec::from_iter(points.chain(strays.iter().copied()));
        mesh("xyz", Primitive::PointList, points.as_flattened())
    };
    let strays = [[f32::NAN, 0.0, 0.0], [0.0, f32::INFINITY, 0.0], [0.0, 3e38, 0.0]];
    let (clean, spoiled) = (draw(ring(&[]), &fitted()), draw(ring(&strays), &fitted()));
    let Findings { non_finite_positions, far_positions, extent, .. } = spoiled.findings;
    assert_eq!((non_finite_positions, far_positions, extent), (2, 1, Some(2.0)));
    assert_eq!(spoiled.image, clean.image);

    let mut unused = ring(&strays);
    unused.parts[0].indices = Some(Vec::from_iter(0..36_u32).into());
    assert_eq!(draw(unused, &fitted()).findings, clean.findings);
}

#[test]
fn a_model_of_any_size_and_place_is_framed_alike() {
    let framed = |scale: f32, offset: f32| {
        let local =
            Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(Vec3::splat(offset));
        draw(
            Scene { nodes: vec![node(None, local, &[0])], ..square(Vec3::NEG_Z).into() },
            &fitted(),
        )
    };
    let [left, right, top, bottom] = outline(&framed(1.0, 0.0));
    assert!(
        (5..=6).contains(&top) && (93..=94).contains(&bottom) && (left + right).abs_diff(99) < 2
    );
    for (scale, offset, is_likely) in [(1e-20, 0.0, false), (1e30, 0.0, false), (1.0, 1e6, true)] {
        let picture = framed(scale, offset);
        assert_eq!(outline(&picture), [left, right, top, bottom]);
        assert_eq!(picture.findings.notes().is_empty(), is_likely);
    }
}

#[test]
fn a_clip_poses_the_skin() {
    let mut square = square(Vec3::NEG_Z);
    let right_side =
        Joint { node: 0, inverse_bind: Mat4::IDENTITY, weights: vec![(1, 1.0), (2, 1.0)] };
    square.skin = Some(Skin { joints: vec![right_side] });
    let clip = |name: &str, keys| Clip { name: name.into(), tracks: vec![Track { node: 0, keys }] };
    let clips = vec![
        clip("Rest", Keys::Rotation(keys(&[(0.0, Quat::IDENTITY)]))),
        clip("Slide", Keys::Translation(keys(&[(0.0, Vec3::ZERO), (2.0, Vec3::X * 0.8)]))),
    ];
    let scene = Scene { nodes: vec![node(None, Mat4::IDENTITY, &[])], clips, ..square.into() };
    let at = |clip: Option<&str>, time| {
        let options = Options { clip: clip.map(Into::into), time, ..fixed(View::Shaded) };
        render(&scene, &options).map(|picture| outline(&picture)[1])
    };
    assert_eq!(
        [at(None, Some(1.0)), at(Some("slide"), Some(1.0)), at(Some("1"), Some(9.0))],
        [74, 84, 94].map(Ok)
    );
    let error = at(Some("2"), None).unwrap_err().to_string();
    assert_eq!(error, r#"there is no clip "2"; the model has 0 "Rest", 1 "Slide""#);
}

#[test]
fn garbage_is_thinned_and_the_model_in_it_is_not() {
    let mut rng = Rng::with_seed(2);
    let mut corner =
        |_| [rng.f32() * 900.0 - 400.0, rng.f32() * 900.0 - 400.0, 0.9, 1.0, 0.0, 0.0, 1.0];
    let garbage = Vec::from_iter((0..600_000).map(&mut corner));
    let model =
        [(20.0, 20.0), (60.0, 20.0), (20.0, 60.0)].map(|(x, y)| [x, y, 0.1, 1.0, 1.0, 1.0, 1.0]);
    let meshes = [&garbage[..], &model].map(|vertices| screen(Primitive::TriangleList, vertices));
    let picture = draw(Scene { meshes: meshes.into(), ..Scene::default() }, &fitted());
    assert!(picture.findings.skipped > 100_000 && picture.findings.coverage == 1.0);
    assert_eq!(pixel(&picture, 30, 30), WHITE);
}

#[test]
fn too_many_instances_and_bad_options_are_refused() {
    let vertices = Vertices::zeroed("xyz".parse().unwrap(), 1 << 16);
    let nodes = vec![node(None, Mat4::IDENTITY, &[0; 1 << 11])];
    let scene = Scene { nodes, ..Mesh::new(vertices, Primitive::PointList).into() };
    assert!(matches!(render(&scene, &fitted()), Err(Error::TooLarge { count: 0x1000_0000, .. })));

    let error = |options| render(&Scene::default(), &options).unwrap_err().to_string();
    let size = Some(Size { width: 0, height: 9 });
    assert_eq!(
        error(Options { size, ..fitted() }),
        "the size must be from 1 to 8192 pixels each way"
    );
    let camera = Camera { zoom: f32::NAN, ..Camera::default() };
    assert_eq!(error(Options { camera, ..fitted() }), "the zoom must be more than 0");
}

#[test]
fn any_scene_gives_one_picture_on_any_number_of_threads() {
    let pools = [1, 3].map(|n| rayon::ThreadPoolBuilder::new().num_threads(n).build().unwrap());
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut scene = random_scene(&mut rng);
        for mesh in &mut scene.meshes {
            let positions =
                Vec::from_iter((0..mesh.vertices.len()).map(|_| [(); 3].map(|()| rng.f32())));
            if seed % 2 == 0 && mesh.vertices.attribute(Usage::Position).is_some() {
                mesh.vertices.write(Usage::Position, &positions).unwrap();
            }
        }
        let options = Options {
            size: Some(Size { width: rng.u32(1..40), height: rng.u32(1..40) }),
            time: scene.clips.first().map(|_| rng.f32()),
            view: rng.choice([View::Shaded, View::Wireframe, View::Normals, View::Uv]).unwrap(),
            ..if rng.bool() { fitted() } else { fixed(View::Shaded) }
        };
        let [a, b] =
            pools.each_ref().map(|pool| pool.install(|| render(&scene, &options).unwrap()));
        assert!(a.image == b.image && a.findings == b.findings, "seed {seed}");
    }
}
