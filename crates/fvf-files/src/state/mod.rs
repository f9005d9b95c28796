//! STATE: a device's state as JSON or TOML.
//!
//! ```
//! use fvf_files::state::Settings;
//!
//! let text = r#"{"LIGHTING": false, "FOGVERTEXMODE": "LINEAR", "constants": {"c1": [1, 2, 3, 4]}}"#;
//! let state = Settings::from_json(&serde_json::from_str(text)?, None)?.state;
//! assert!(!state.modes.lighting);
//! assert_eq!(state.constants.floats, [[0.0; 4], [1.0, 2.0, 3.0, 4.0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constants;
mod field;
mod objects;

use std::path::Path;

use fvf::shader::Shader;
use fvf::state::{FogMode, MaterialSource, RenderState, State, StateValue, VertexBlend};
use fvf::texture::Sampler;
use serde_json::Value;

use crate::{Error, read_text};
use field::{Field, Result};

/// What is wrong with a STATE.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", if key.is_empty() { String::new() } else { format!("`{key}`: ") })]
#[non_exhaustive]
pub struct StateError {
    /// The way to the value at fault, such as `lights[1].range`. It is empty for bad syntax.
    pub key: String,
    /// What is wrong with it.
    pub problem: String,
}

/// All that a STATE sets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The state of vertex processing.
    pub state: State,
    /// The states of a shader's samplers s0 to s3, with no textures.
    pub samplers: [Sampler<'static>; 4],
}

/// The keys besides the render states.
const KEYS: &[&str] = &[
    "version",
    "world",
    "view",
    "projection",
    "viewport",
    "material",
    "lights",
    "clip_planes",
    "constants",
    "stages",
    "samplers",
    "zero_wins",
    "DONOTCOPYDATA",
    "FOGTABLEMODE",
    "POINTSPRITEENABLE",
];

impl Settings {
    /// The version of the stored form that this release reads, along with all before it.
    pub const VERSION: u32 = 1;

    /// What an empty STATE gives: Direct3D's defaults with clipping off, and the initial values of
    /// the shader's variables.
    pub fn new(shader: Option<&Shader>) -> Self {
        let mut state = State::default();
        state.modes.clipping = false;
        for default in shader.iter().flat_map(|shader| shader.table().defaults()) {
            // A damaged table may name a register that no instruction can read.
            _ = state.constants.set([default]);
        }
        Self { state, samplers: [Sampler::UNBOUND; 4] }
    }

    /// Reads a file, which is JSON if it starts with `{` and else TOML.
    pub fn open(path: &Path, shader: Option<&Shader>) -> std::result::Result<Self, Error> {
        Self::from_text(&read_text(path)?, shader)
            .map_err(|source| Error::State { path: path.into(), source })
    }

    /// [`open`](Self::open) for text that is at hand.
    pub fn from_text(text: &str, shader: Option<&Shader>) -> Result<Self> {
        let value = match text.trim_start().starts_with(['{', '/']) {
            true => serde_json::from_str(text).map_err(|error| json_problem(text, &error)),
            false => toml::from_str(text).map_err(|error| error.to_string().trim_end().into()),
        };
        Self::from_json(
            &value.map_err(|problem| StateError { key: String::new(), problem })?,
            shader,
        )
    }

    /// Reads a parsed STATE. `shader` gives meaning to constants that are set by name.
    pub fn from_json(value: &Value, shader: Option<&Shader>) -> Result<Self> {
        let mut settings = Self::new(shader);
        let states = RenderState::ALL.iter().map(|state| state.name());
        let keys: Vec<_> = states.chain(KEYS.iter().chain(objects::STAGE_KEYS).copied()).collect();
        for (key, field) in Field::root(value).entries(&keys)? {
            settings.set(key, &field, shader)?;
        }
        Ok(settings)
    }

    fn set(&mut self, key: &str, field: &Field<'_>, shader: Option<&Shader>) -> Result<()> {
        let state = &mut self.state;
        match key {
            "version" => _ = field.integer(1..=Self::VERSION)?,
            "world" => objects::world(field, state)?,
            "view" => state.view = field.matrix()?,
            "projection" => state.projection = field.matrix()?,
            "viewport" => state.viewport = objects::viewport(field)?,
            "material" => state.material = objects::material(field)?,
            "lights" => objects::lights(field, state)?,
            "constants" => constants::set(field, shader, &mut state.constants)?,
            "clip_planes" => {
                for (n, plane) in field.numbered(6)? {
                    state.clip_planes[n] = plane.floats()?;
                }
            }
            "stages" => {
                for (n, stage) in field.numbered(8)? {
                    for (key, field) in stage.entries(objects::STAGE_KEYS)? {
                        objects::stage(key, &field, n, state)?;
                    }
                }
            }
            "samplers" => {
                for (n, sampler) in field.numbered(4)? {
                    self.samplers[n] = objects::sampler(&sampler)?;
                }
            }
            "zero_wins" => state.modes.zero_wins = field.bool()?,
            "DONOTCOPYDATA" => state.modes.copy_data = !field.bool()?,
            // These two act on pixels, so they are only checked.
            "FOGTABLEMODE" => {
                _ = field.word(FogMode::ALL, |mode| (mode.name(), mode.code().into()))?;
            }
            "POINTSPRITEENABLE" => _ = field.bool()?,
            _ => match RenderState::from_name(key) {
                Some(render_state) => {
                    set_render_state(state.render_state_mut(render_state), field)?;
                }
                None => objects::stage(key, field, 0, state)?,
            },
        }
        Ok(())
    }
}

fn json_problem(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let at_fault = line.as_bytes().get(error.column().saturating_sub(1));
    let hint = if at_fault == Some(&b'/') { "; JSON has no comments, but TOML does" } else { "" };
    format!("this is not valid JSON: {error}{hint}")
}

fn set_render_state(target: StateValue<'_>, field: &Field<'_>) -> Result<()> {
    match target {
        StateValue::Bool(value) => *value = field.bool()?,
        StateValue::Float(value) => *value = field.float()?,
        StateValue::Color(value) => *value = field.color()?,
        StateValue::PlaneMask(value) => *value = field.integer(0..=0x3F)?,
        StateValue::FogMode(value) => {
            *value = field.word(FogMode::ALL, |v| (v.name(), v.code().into()))?;
        }
        StateValue::MaterialSource(value) => {
            *value = field.word(MaterialSource::ALL, |v| (v.name(), v.code().into()))?;
        }
        StateValue::VertexBlend(value) => {
            *value = field.word(VertexBlend::ALL, |v| (v.name(), v.code().into()))?;
        }
    }
    Ok(())
}
