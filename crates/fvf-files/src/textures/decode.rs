//! Texture files to pixels, and to the formats that today's programs open.

use std::borrow::Cow;
use std::io::Cursor;

use dds::header::ParseOptions;
use image::{DynamicImage, ImageBuffer, ImageFormat, ImageReader, Pixel, Rgba32FImage, RgbaImage};

/// The most pixels in an image: 8192 squared, the most that Direct3D 9 drivers offer.
const MAX_PIXELS: u64 = 1 << 26;

/// Why a file gives no pixels.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// A DDS file is damaged, or has a pixel format that is not known.
    #[error("it is not a readable DDS file: {0}")]
    Dds(dds::DecodingError),
    /// The header states a size past the limit.
    #[error("it has {width} × {height} pixels, but the limit is {MAX_PIXELS} in all")]
    TooLarge {
        /// The width stated.
        width: u32,
        /// The height stated.
        height: u32,
    },
    /// Any other file is damaged, or is no image.
    #[error("it is not a readable DDS, BMP, TGA, PNG or JPEG file: {0}")]
    Image(image::ImageError),
}

/// The pixels of a DDS, BMP, TGA, PNG or JPEG file, from the top left.
///
/// The content decides the format, as it does in D3DX. A DDS file gives its first surface: the
/// largest mipmap of the first face or slice.
pub fn decode(file: &[u8]) -> Result<RgbaImage, DecodeError> {
    match format(file) {
        ImageFormat::Dds => decode_dds(file),
        format => Ok(decode_other(file, format)?.into_rgba8()),
    }
}

/// [`decode`] with no loss for 16-bit and floating-point files.
pub(super) fn decode_floats(file: &[u8]) -> Result<Rgba32FImage, DecodeError> {
    match format(file) {
        ImageFormat::Dds => Ok(dds_surface(file, dds::ColorFormat::RGBA_F32)?.0),
        format => Ok(decode_other(file, format)?.into_rgba32f()),
    }
}

/// TGA is the one format with no signature.
pub(super) fn format(file: &[u8]) -> ImageFormat {
    use ImageFormat::{Bmp, Dds, Jpeg, Png, Tga};
    image::guess_format(file).ok().filter(|f| matches!(f, Bmp | Dds | Jpeg | Png)).unwrap_or(Tga)
}

fn check_size((width, height): (u32, u32)) -> Result<(), DecodeError> {
    let fits = u64::from(width) * u64::from(height) <= MAX_PIXELS;
    if fits { Ok(()) } else { Err(DecodeError::TooLarge { width, height }) }
}

fn decode_other(file: &[u8], format: ImageFormat) -> Result<DynamicImage, DecodeError> {
    let reader = || ImageReader::with_format(Cursor::new(file), format);
    check_size(reader().into_dimensions().map_err(DecodeError::Image)?)?;
    reader().decode().map_err(DecodeError::Image)
}

type Image<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

/// The first surface in `color`, whose channels must be the pixel's, and the file's own format.
fn dds_surface<P: Pixel<Subpixel: bytemuck::Pod>>(
    file: &[u8],
    color: dds::ColorFormat,
) -> Result<(Image<P>, dds::Format), DecodeError> {
    let options = ParseOptions::new_permissive(Some(file.len() as u64));
    let mut decoder =
        dds::Decoder::new_with_options(Cursor::new(file), &options).map_err(DecodeError::Dds)?;
    let size = decoder.main_size();
    check_size((size.width, size.height))?;
    let mut image = ImageBuffer::<P, _>::new(size.width, size.height);
    let view = dds::ImageViewMut::new(bytemuck::cast_slice_mut(&mut image), size, color);
    decoder.read_surface(view.expect("an image of that size")).map_err(DecodeError::Dds)?;
    Ok((image, decoder.format()))
}

fn decode_dds(file: &[u8]) -> Result<RgbaImage, DecodeError> {
    let (mut image, format): (RgbaImage, _) = dds_surface(file, dds::ColorFormat::RGBA_U8)?;
    if matches!(format, dds::Format::BC5_UNORM | dds::Format::BC5_SNORM) {
        image.pixels_mut().for_each(|pixel| pixel[2] = normal_z(pixel[0], pixel[1]));
    }
    Ok(image)
}

/// BC5 holds x and y of a unit normal, and leaves z to the shader.
fn normal_z(x: u8, y: u8) -> u8 {
    let [x, y] = [x, y].map(|byte| f32::from(byte) / 127.5 - 1.0);
    (((1.0 - x * x - y * y).max(0.0).sqrt() + 1.0) * 127.5).round() as u8
}

/// Whether alpha looks like the outline of leaves or a fence, and not like gloss.
pub(crate) fn is_cut_out(pixels: &RgbaImage) -> bool {
    let mut alphas = [0_usize; 256];
    pixels.pixels().for_each(|pixel| alphas[usize::from(pixel[3])] += 1);
    let [all, clear, solid]: [usize; 3] =
        [&alphas[..], &alphas[..16], &alphas[240..]].map(|counts| counts.iter().sum());
    clear > 0 && solid > 0 && (clear + solid) * 4 >= all * 3
}

/// A texture as PNG or JPEG.
pub(crate) struct Portable<'a> {
    pub(crate) file: Cow<'a, [u8]>,
    pub(crate) format: ImageFormat,
    pub(crate) is_cut_out: bool,
}

/// `file` as it is if it is a sound PNG or JPEG, and otherwise turned into PNG.
pub(crate) fn portable(file: &[u8]) -> Result<Portable<'_>, DecodeError> {
    let pixels = decode(file)?;
    let is_cut_out = is_cut_out(&pixels);
    if let format @ (ImageFormat::Png | ImageFormat::Jpeg) = format(file) {
        return Ok(Portable { file: file.into(), format, is_cut_out });
    }
    let is_opaque = pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
    let mut image = DynamicImage::from(pixels);
    if is_opaque {
        image = image.into_rgb8().into();
    }
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(DecodeError::Image)?;
    Ok(Portable { file: png.into_inner().into(), format: ImageFormat::Png, is_cut_out })
}
