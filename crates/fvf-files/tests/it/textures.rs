//! Finding and decoding texture files.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use fvf_files::scene::{Material, Scene, TextureSlot};
use fvf_files::textures::{DecodeError, RgbaImage, decode, load};
use image::ImageFormat;

use crate::support::corpus;

/// A folder in which each file holds its own path.
fn folder() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for file in
        ["model/Skin.DDS", "model/Maps/skin.dds", "model/Été.bmp", "model-old/a.png", "secret.png"]
    {
        let path = root.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file).unwrap();
    }
    root
}

/// The file that is loaded for `name`, or else the note.
fn found(root: &Path, folders: &[&str], name: &str) -> Result<String, String> {
    let textures = [(TextureSlot::Diffuse, name.to_owned())].into();
    let mut scene =
        Scene { materials: vec![Material { textures, ..Material::default() }], ..Scene::default() };
    load(&mut scene, &Vec::from_iter(folders.iter().map(|folder| root.join(folder))));
    let file = scene.images.get(name).ok_or(scene.notes.concat())?;
    Ok(String::from_utf8(file.to_vec()).unwrap())
}

#[test]
fn names_are_matched_as_on_windows() {
    let root = folder();
    for (name, file) in [
        ("skin.dds", "model/Skin.DDS"),
        (r".\MAPS\\SKIN.dds", "model/Maps/skin.dds"),
        ("maps/../skin.dds ", "model/Skin.DDS"),
        (r"C:\Documents and Settings\art\maps\skin.dds", "model/Maps/skin.dds"),
        (r"\\server\share\skin.dds", "model/Skin.DDS"),
        ("D:skin.dds", "model/Skin.DDS"),
        ("ÉTÉ.BMP", "model/Été.bmp"),
    ] {
        assert_eq!(found(root.path(), &["model"], name).as_deref(), Ok(file), "{name}");
    }
}

#[test]
fn nothing_outside_the_folders_is_read() {
    let root = folder();
    let absolute = root.path().join("secret.png").display().to_string();
    for name in
        [r"..\secret.png", "Maps/../../secret.png", "../model-old/a.png", &absolute, "Maps", ".."]
    {
        let note = found(root.path(), &["model"], name).unwrap_err();
        assert!(note.contains("not found") && note.contains(name), "{note}");
    }
    let named = found(root.path(), &["model", "model-old"], r"..\model-old\a.png");
    assert_eq!(named.as_deref(), Ok("model-old/a.png"));
}

#[test]
#[cfg(unix)]
fn a_link_counts_only_if_it_stays_inside() {
    let root = folder();
    for (link, target) in [("out.png", "../secret.png"), ("up", ".."), ("in.dds", "Skin.DDS")] {
        std::os::unix::fs::symlink(target, root.path().join("model").join(link)).unwrap();
    }
    assert!(found(root.path(), &["model"], "out.png").is_err());
    assert!(found(root.path(), &["model"], "up/secret.png").is_err());
    assert_eq!(found(root.path(), &["model"], "in.dds").as_deref(), Ok("model/Skin.DDS"));
}

#[test]
fn the_content_decides_the_format() {
    let pixels = RgbaImage::from_fn(3, 2, |x, y| [80 * x as u8, 200 * y as u8, 9, 255].into());
    for format in [ImageFormat::Bmp, ImageFormat::Tga, ImageFormat::Png] {
        let mut file = Cursor::new(Vec::new());
        pixels.write_to(&mut file, format).unwrap();
        assert_eq!(decode(file.get_ref()).unwrap(), pixels, "{format:?}");
    }
    assert!(matches!(decode(b"not an image at all, just text"), Err(DecodeError::Image(_))));
}

/// A square DDS file. `format` is its `DDS_PIXELFORMAT` after the size field.
fn dds(size: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let mut header = [0_u32; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, size, size]);
    header[19] = 32;
    header[20..27].copy_from_slice(&format);
    header[27] = 0x1000;
    [bytemuck::cast_slice(&header), data].concat()
}

#[test]
fn direct3d_9s_surface_formats_decode() {
    let four_cc = |code: &[u8; 4]| [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0];
    let red_block = [0x00, 0xF8, 0, 0, 0, 0, 0, 0];
    let even_block = |value| [value, 0, 0, 0, 0, 0, 0, 0];
    for (format, data, pixel) in [
        (four_cc(b"DXT1"), red_block.to_vec(), [255, 0, 0, 255]),
        (four_cc(b"DXT5"), [even_block(77), red_block].concat(), [255, 0, 0, 77]),
        (four_cc(b"ATI2"), [even_block(128); 2].concat(), [128, 128, 255, 255]),
        (
            [0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
            [1, 2, 3, 4].repeat(16),
            [3, 2, 1, 4],
        ),
        ([0x40, 0, 16, 0xF800, 0x07E0, 0x001F, 0], [0xE0, 0x07].repeat(16), [0, 255, 0, 255]),
        (
            [0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000],
            [0x21, 0x43].repeat(16),
            [0x33, 0x22, 0x11, 0x44],
        ),
        ([0x2_0000, 0, 8, 0xFF, 0, 0, 0], vec![90; 16], [90, 90, 90, 255]),
    ] {
        let file = dds(4, format, &data);
        assert_eq!(
            decode(&file).unwrap(),
            RgbaImage::from_pixel(4, 4, pixel.into()),
            "{format:x?}"
        );
        assert!((0..file.len()).all(|len| decode(&file[..len]).is_err()));
    }
    assert!(matches!(
        decode(&dds(1 << 16, four_cc(b"DXT1"), &[])),
        Err(DecodeError::TooLarge { .. })
    ));
}

#[test]
#[ignore = "needs the corpus"]
fn the_dwarfs_textures_are_all_found_and_decoded() {
    let bytes = corpus::read("dxsdk-legacy/dwarf.sdkmesh");
    let mut scene = fvf_files::sdkmesh::read(&bytes).unwrap();
    load(&mut scene, &[corpus::path("dxsdk-legacy")]);
    assert_eq!((scene.images.len(), scene.notes.len()), (6, 0));
    assert_eq!(decode(&scene.images["Weapons.dds"]).unwrap().dimensions(), (512, 512));
}
