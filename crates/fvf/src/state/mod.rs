//! The part of a Direct3D device's state that vertex processing reads, as plain data.
//!
//! Set the fields, or forward Direct3D's own calls: [`State::set_render_state`] and its kin take
//! Direct3D's numbers.

mod constants;
mod light;
pub(crate) mod matrix;
mod modes;
mod numbers;

use std::collections::BTreeMap;

pub use constants::{Constant, Constants};
pub use light::{Light, LightType, Material};
pub use matrix::{IDENTITY, Matrix};
pub use modes::{FogMode, MaterialSource, Modes, TexGen, TextureOutput, TextureStage, VertexBlend};
pub use numbers::{RenderState, StateError, StateValue, unpack_color};

/// Red, green, blue and alpha, nominally from 0 to 1.
pub type Color = [f32; 4];

/// Everything that decides what becomes of a vertex. The defaults are Direct3D's.
///
/// A [`Processor`](crate::process::Processor) is built for one value of [`modes`](Self::modes).
/// Every other field is read afresh by each run, so it can change freely.
///
/// ```
/// use fvf::state::{Light, State};
///
/// let mut state = State::default();
/// state.lights.insert(0, Light::directional([0.0, -1.0, 0.0], [1.0; 4]));
/// state.set_render_state(29, 1)?; // D3DRS_SPECULARENABLE
/// assert!(state.modes.specular);
/// # Ok::<(), fvf::state::StateError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Which features are on.
    pub modes: Modes,
    /// The world matrices. Those past the end are the identity, and only the first
    /// [`MAX_WORLD_MATRICES`](Self::MAX_WORLD_MATRICES) count.
    pub world: Vec<Matrix>,
    /// From world space to eye space, in which the eye looks along +z.
    pub view: Matrix,
    /// From eye space to clip space.
    pub projection: Matrix,
    /// The matrix of each texture stage.
    pub texture_matrices: [Matrix; Modes::STAGES],
    /// Where clip space lands on the screen.
    pub viewport: Viewport,
    /// The user's planes: in world space for fixed function, and in clip space with a shader.
    /// A point is inside where its dot product with the plane is not negative.
    pub clip_planes: [[f32; 4]; 6],
    /// The surface that is lit.
    pub material: Material,
    /// The lights by number, in any quantity.
    pub lights: BTreeMap<u32, Light>,
    /// `AMBIENT`.
    pub ambient: Color,
    /// `FOGSTART`.
    pub fog_start: f32,
    /// `FOGEND`.
    pub fog_end: f32,
    /// `FOGDENSITY`.
    pub fog_density: f32,
    /// `POINTSIZE`, for vertices that have none.
    pub point_size: f32,
    /// `POINTSIZE_MIN`.
    pub point_size_min: f32,
    /// `POINTSIZE_MAX`, which wins over a larger minimum.
    pub point_size_max: f32,
    /// `POINTSCALE_A`, `POINTSCALE_B` and `POINTSCALE_C`.
    pub point_scale: [f32; 3],
    /// `TWEENFACTOR`.
    pub tween_factor: f32,
    /// The constants of vertex shaders.
    pub constants: Constants,
}

impl Default for State {
    fn default() -> Self {
        Self {
            modes: Modes::default(),
            world: Vec::new(),
            view: IDENTITY,
            projection: IDENTITY,
            texture_matrices: [IDENTITY; _],
            viewport: Viewport::default(),
            clip_planes: Default::default(),
            material: Material::default(),
            lights: BTreeMap::new(),
            ambient: [0.0; 4],
            fog_start: 0.0,
            fog_end: 1.0,
            fog_density: 1.0,
            point_size: 1.0,
            point_size_min: 1.0,
            point_size_max: 64.0,
            point_scale: [1.0, 0.0, 0.0],
            tween_factor: 0.0,
            constants: Constants::default(),
        }
    }
}

impl State {
    /// The size of the matrix palette.
    pub const MAX_WORLD_MATRICES: usize = 256;

    /// World matrix `index`.
    pub fn world_matrix(&self, index: usize) -> &Matrix {
        self.world.get(index).unwrap_or(&IDENTITY)
    }

    /// Sets world matrix `index`, leaving any that were never set the identity.
    pub fn set_world_matrix(&mut self, index: u8, matrix: Matrix) {
        let index = usize::from(index);
        self.world.resize(self.world.len().max(index + 1), IDENTITY);
        self.world[index] = matrix;
    }

    /// World matrix 0 times the view.
    pub fn world_view(&self) -> Matrix {
        matrix::multiply(self.world_matrix(0), &self.view)
    }

    /// The matrix that fixed function multiplies unblended positions by. A shader that does the
    /// same with `dp4` gets the same bits.
    pub fn world_view_projection(&self) -> Matrix {
        matrix::multiply(&self.world_view(), &self.projection)
    }
}

/// `D3DVIEWPORT9`. The default is 640 × 480.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Viewport {
    /// The left edge, in pixels.
    pub x: u32,
    /// The top edge, in pixels.
    pub y: u32,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The depth of the near plane.
    pub min_z: f32,
    /// The depth of the far plane. If it is not above `min_z`, `min_z + 0.001` is used.
    pub max_z: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { x: 0, y: 0, width: 640, height: 480, min_z: 0.0, max_z: 1.0 }
    }
}

impl Viewport {
    /// What x, y and z are multiplied by after the division by w, and what is then added to them.
    pub fn scale_and_offset(&self) -> [[f32; 3]; 2] {
        let (half_width, half_height) = (self.width as f32 / 2.0, self.height as f32 / 2.0);
        let max_z = if self.max_z > self.min_z { self.max_z } else { self.min_z + 0.001 };
        [
            [half_width, -half_height, max_z - self.min_z],
            [self.x as f32 + half_width, self.y as f32 + half_height, self.min_z],
        ]
    }
}
