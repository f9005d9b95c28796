//! The signs of a wrong layout.

use std::ops::RangeInclusive;

/// The lengths at which a normal counts as a unit one. Every packed type is well within them.
pub(super) const UNIT: RangeInclusive<f32> = 0.95..=1.05;

/// Sound models have some open edges and some sharp creases. Shares above these are worth a note.
const BACK_FACES: f32 = 0.1;
const OPPOSED: f32 = 0.05;

/// Models are this large, in whatever unit. Other bytes read as floats seldom are.
const EXTENT: RangeInclusive<f64> = 1e-6..=1e8;

/// What looks wrong in a picture's scene. Vertices count once for each instance that draws them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The vertices that some primitive uses.
    pub vertices: usize,
    /// The triangles.
    pub triangles: usize,
    /// Vertices in meshes that have no position, and so are not drawn.
    pub no_position: usize,
    /// Vertices whose position has a NaN or an infinity. Their primitives are not drawn.
    pub non_finite_positions: usize,
    /// Vertices so far from the others that the camera does not frame them.
    pub far_positions: usize,
    /// Pre-transformed vertices outside the picture.
    pub off_screen: usize,
    /// The longest side of the box that the camera frames, if it frames anything.
    pub extent: Option<f64>,
    /// Triangles with no normals, in a view that needs them. They are shaded flat.
    pub no_normals: usize,
    /// Vertices whose normal is not within 5% of unit length.
    pub bad_normals: usize,
    /// Triangles whose normals point out of their back.
    pub opposed_normals: usize,
    /// Vertices with no texture coordinates, in a view or a material that needs them.
    pub no_texcoords: usize,
    /// Vertices whose first texture coordinates are not finite, or are beyond a million.
    pub bad_texcoords: usize,
    /// The name of each texture that does not decode, with the reason.
    pub bad_textures: Vec<(String, String)>,
    /// Primitives that were left out to bound the time, because the scene would fill the picture
    /// over 50 times. The costliest sizes are thinned first, and evenly.
    pub skipped: usize,
    /// The share of the picture that is not background.
    pub coverage: f32,
    /// The share of that which shows the back of a triangle.
    pub back_faces: f32,
}

impl Findings {
    /// One sentence for each finding that a user should know of.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let Self { vertices, triangles, .. } = *self;
        for (count, what) in [
            (self.no_position, "no position"),
            (self.non_finite_positions, "NaN or infinity in the position, and are not drawn"),
            (self.far_positions, "a position far from the others, and are not framed"),
            (self.off_screen, "a screen position outside the picture"),
            (self.bad_normals, "a normal that is not of unit length (yellow stripes)"),
            (self.no_texcoords, "no texture coordinates"),
            (self.bad_texcoords, "NaN or huge texture coordinates (magenta)"),
        ] {
            notes
                .extend((count > 0).then(|| format!("{count} of {vertices} vertices have {what}")));
        }
        let is_opposed = self.opposed_normals as f32 > OPPOSED * triangles as f32;
        for (is_noted, count, what) in [
            (self.no_normals > 0, self.no_normals, "no normals, so they are shaded flat"),
            (is_opposed, self.opposed_normals, "normals that disagree with their winding"),
        ] {
            notes.extend(is_noted.then(|| format!("{count} of {triangles} triangles have {what}")));
        }
        if let Some(extent) = self.extent.filter(|extent| vertices > 1 && !EXTENT.contains(extent))
        {
            notes.push(format!("the model is {extent:.1e} units across, which is unlikely"));
        }
        if self.back_faces > BACK_FACES {
            notes.push(format!("{:.0}% of what is seen is back faces", 100.0 * self.back_faces));
        }
        for (name, why) in &self.bad_textures {
            notes.push(format!("texture {} is left out: {why}", crate::textures::quoted(name)));
        }
        if self.skipped > 0 {
            notes.push(format!(
                "primitives cover the picture so many times over that {} large ones are left out",
                self.skipped
            ));
        }
        if self.coverage == 0.0 {
            notes.push("nothing is visible".into());
        }
        notes
    }
}
