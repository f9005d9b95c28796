//! What to draw, and how.

use super::{Camera, Error};
use crate::raw::Word;
use crate::scene::{Pose, Scene};

/// The choices of [`render`](super::render). The default is a shaded, well framed picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// What the surfaces show.
    pub view: View,
    /// The size of the picture. `None` is 1024 × 768, except that pre-transformed vertices get the
    /// smallest common screen that holds them, from 640 × 480 up.
    pub size: Option<Size>,
    /// Where the model is seen from. Pre-transformed vertices ignore it.
    pub camera: Camera,
    /// What becomes of triangles that face away.
    pub back_faces: BackFaces,
    /// Whether normals may have any length but 0, as with `NORMALIZENORMALS`.
    pub normalize: bool,
    /// Red, green, blue and opacity of what nothing covers.
    pub background: [u8; 4],
    /// The name, in any letter case, or else the number of the clip to pose. With a
    /// [`time`](Self::time), `None` is the first clip.
    pub clip: Option<String>,
    /// The seconds into the clip. With a [`clip`](Self::clip), `None` is its start.
    pub time: Option<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: View::default(),
            size: None,
            camera: Camera::default(),
            back_faces: BackFaces::default(),
            normalize: false,
            background: [0x30, 0x35, 0x3e, 0xff],
            clip: None,
            time: None,
        }
    }
}

/// What the surfaces of a picture show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// The material, its texture and the vertex colours, lit with the stored normals.
    #[default]
    Shaded,
    /// The edges of the triangles, on plain faces that hide those behind.
    Wireframe,
    /// Each normal `n`, in the scene's own coordinates, as the colour `(n + 1) / 2`.
    Normals,
    /// A checker on the first texture coordinates, redder as u grows and greener as v does.
    Uv,
}

impl Word for View {
    const WORDS: &[(&str, Self)] = &[
        ("shaded", Self::Shaded),
        ("wireframe", Self::Wireframe),
        ("normals", Self::Normals),
        ("uv", Self::Uv),
    ];
}

/// What becomes of a triangle that Direct3D's default cull mode would remove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackFaces {
    /// It is drawn in red.
    #[default]
    Mark,
    /// It is left out, which opens a room to a camera outside it.
    Cull,
    /// It is drawn like any other, as suits leaves and cloth.
    Show,
}

impl Word for BackFaces {
    const WORDS: &[(&str, Self)] =
        &[("mark", Self::Mark), ("cull", Self::Cull), ("show", Self::Show)];
}

/// The size of a picture in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// From 1 to [`MAX`](Self::MAX).
    pub width: u32,
    /// From 1 to [`MAX`](Self::MAX).
    pub height: u32,
}

impl Size {
    /// The longest side.
    pub const MAX: u32 = 8192;
}

impl Options {
    /// Checks that each number is one that gives a picture.
    pub fn check(&self) -> Result<(), Error> {
        let Camera { yaw, pitch, zoom, fov, eye, target, .. } = self.camera;
        let fits = |side| (1..=Size::MAX).contains(&side);
        let has_size = self.size.is_none_or(|size| fits(size.width) && fits(size.height));
        let rules = [
            (has_size, "size", "from 1 to 8192 pixels each way"),
            (yaw.is_finite(), "yaw", "a finite angle"),
            (pitch.is_finite(), "pitch", "a finite angle"),
            (zoom > 0.0 && zoom.is_finite(), "zoom", "more than 0"),
            (fov == 0.0 || (0.01..180.0).contains(&fov), "field of view", "0, or below 180°"),
            (eye.is_none_or(|eye| eye.is_finite()), "eye", "a finite point"),
            (target.is_none_or(|target| target.is_finite()), "target", "a finite point"),
            (eye.is_none() || eye != target, "eye", "away from the target"),
            (self.time.is_none_or(f32::is_finite), "time", "a finite number of seconds"),
        ];
        let broken = rules.into_iter().find(|(holds, ..)| !holds);
        broken.map_or(Ok(()), |(_, option, expected)| Err(Error::Option { option, expected }))
    }

    pub(super) fn pose<'s>(&self, scene: &'s Scene) -> Result<Pose<'s>, Error> {
        let clip = match (&self.clip, self.time) {
            (None, None) => return Ok(scene.pose()),
            (None, Some(_)) => scene.clips.first(),
            (Some(wanted), _) => (scene.clips.iter().find(|clip| clip.name == *wanted))
                .or_else(|| scene.clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(wanted)))
                .or_else(|| scene.clips.get(wanted.parse::<usize>().ok()?)),
        };
        let clip = clip.ok_or_else(|| Error::NoSuchClip {
            wanted: self.clip.as_deref().unwrap_or("0").into(),
            clips: scene.clips.iter().map(|clip| clip.name.clone()).collect(),
        })?;
        Ok(scene.pose_at(clip, self.time.unwrap_or(0.0)))
    }
}
