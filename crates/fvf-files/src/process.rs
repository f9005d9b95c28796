//! Running the meshes of a scene through the vertex stage.

use fvf::codec::Misfit;
use fvf::layout::Number;
use fvf::process::{ClipFlags, ProcessError, Processor};
use fvf::shader::Shader;
use fvf::state::{Light, LightType, State, VertexBlend};
use fvf::texture::Sampler;
use fvf::{Layout, Usage, Vertices};
use glam::Mat4;

use crate::scene::{Bias, Instance, Mesh, MeshError, Node, Scene, label};

/// What to do to the vertices.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The device's state.
    pub state: &'a State,
    /// The vertex shader, or `None` for fixed function.
    pub shader: Option<&'a Shader>,
    /// The shader's samplers s0 to s3.
    pub samplers: &'a [Sampler<'a>],
    /// The destination. `None` is [`Shader::output_layout`], or else
    /// [`Modes::destination`](fvf::state::Modes::destination).
    pub to: Option<&'a Layout>,
    /// Whether a value that its type cannot hold saturates. Otherwise it is an error. Colours
    /// always saturate.
    pub clamp: bool,
}

impl<'a> Options<'a> {
    /// Fixed function, into the layout that Direct3D would ask for.
    pub fn new(state: &'a State) -> Self {
        Self { state, shader: None, samplers: &[], to: None, clamp: false }
    }

    fn processor(&self, from: &Layout, to: &Layout) -> Result<Processor, ProcessError> {
        match self.shader {
            Some(shader) => Processor::shader(shader, self.state, from, to),
            None => Processor::fixed_function(self.state, from, to),
        }
    }

    /// Whether a frame can stand in front of world matrix 0.
    fn applies_frames(&self) -> bool {
        let blend = self.state.modes.vertex_blend;
        self.shader.is_none() && matches!(blend, VertexBlend::Disable | VertexBlend::Tweening)
    }
}

/// Why a mesh was not processed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pipeline cannot run.
    #[error(transparent)]
    Process(#[from] ProcessError),
    /// The destination cannot hold a result.
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

/// A processed scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Processed<'a> {
    /// The meshes with their new vertices. It has no frames, skins or animation.
    pub scene: Scene<'a>,
    /// The flags of each vertex, mesh after mesh, or none at all with clipping off.
    pub clip_flags: Vec<ClipFlags>,
}

impl<'a> Scene<'a> {
    /// Runs every mesh through fixed function or a shader.
    ///
    /// Without a shader or blending, each instance is drawn as a game would draw it: its frame's
    /// matrix comes before world matrix 0. Otherwise each mesh is processed once, as it is stored.
    pub fn processed(&self, options: &Options<'_>) -> Result<Processed<'a>, MeshError<Error>> {
        let mut scene =
            Scene { nodes: Vec::<Node>::new(), clips: Vec::new(), ..self.with_meshes(Vec::new()) };
        let (pose, mut instances) = (self.pose(), self.instances());
        if !options.applies_frames() {
            if instances.iter().any(|instance| pose.world(instance.node) != Mat4::IDENTITY) {
                scene.notes.push("frames play no part with a shader or with blending".into());
            }
            instances = (0..self.meshes.len()).map(|mesh| Instance { mesh, node: None }).collect();
        }
        if self.meshes.iter().any(|mesh| mesh.skin.is_some()) || !self.clips.is_empty() {
            scene.notes.push("the model's own skins and animation are left out".into());
        }
        let (mut state, mut clip_flags) = (options.state.clone(), Vec::new());
        for Instance { mesh: index, node } in instances {
            let mesh = &self.meshes[index];
            if pose.world(node) != Mat4::IDENTITY {
                let world = Mat4::from_cols_array_2d(options.state.world_matrix(0));
                state.set_world_matrix(0, (world * pose.world(node)).to_cols_array_2d());
            } else {
                state.world.clone_from(&options.state.world);
            }
            let options = Options { state: &state, ..*options };
            let processed = process(&mesh.vertices, &options).map_err(self.blame(index))?;
            let name = label("mesh", index, &mesh.name);
            let (from, to) = (mesh.vertices.layout(), processed.vertices.layout());
            let notes = match options.shader {
                Some(shader) => shader_notes(from, to, shader),
                None => [darkness(from, to, &state), biased(&mesh.vertices)]
                    .into_iter()
                    .flatten()
                    .map(String::from)
                    .collect(),
            };
            scene.notes.extend(notes.into_iter().map(|note| format!("{name}: {note}")));
            clip_flags.extend(processed.clip_flags);
            scene.meshes.push(Mesh { vertices: processed.vertices, skin: None, ..mesh.clone() });
        }
        Ok(Processed { scene, clip_flags })
    }
}

fn process(
    vertices: &Vertices<'_>,
    options: &Options<'_>,
) -> Result<fvf::process::Processed, Error> {
    let from = vertices.layout();
    let to = options.to.cloned().unwrap_or_else(|| match options.shader {
        Some(shader) if from.find(Usage::PositionT).is_none() => shader.output_layout(),
        _ => options.state.modes.destination(from),
    });
    let run =
        |to| options.processor(from, to)?.process_with(options.state, vertices, options.samplers);
    let packed = to.stored().filter(|element| {
        element.semantic.usage != Usage::Color && element.ty.format().number() != Number::Float
    });
    let packed = Layout::new(packed.copied()).expect("some of a layout's elements");
    let floats = packed.as_floats();
    if !options.clamp
        && !packed.elements().is_empty()
        && let Some(misfit) = run(&floats)?.vertices.misfits(&packed).next()
    {
        return Err(misfit.into());
    }
    Ok(run(&to)?)
}

/// Why fixed function will light a mesh darkly, if Direct3D's defaults are the likely cause.
fn darkness(from: &Layout, to: &Layout, state: &State) -> Option<&'static str> {
    let is_lit = state.modes.lighting && from.find(Usage::PositionT).is_none();
    to.find(Usage::Color).filter(|_| is_lit)?;
    let shines =
        |light: &Light| light.enabled && (light.ty == LightType::Directional || light.range > 0.0);
    if !state.lights.values().any(shines) {
        Some("LIGHTING is on and no light reaches it, so it gets only ambient and emissive light")
    } else if from.find(Usage::Normal).is_none() {
        Some("it has no normals, so it gets only ambient and emissive light")
    } else {
        None
    }
}

/// Games undo a bias in a shader, which fixed function has no way to do.
fn biased(vertices: &Vertices<'_>) -> Option<&'static str> {
    (Bias::of(&vertices.attribute(Usage::Normal)?) != Bias::NONE).then_some(
        "its normals are biased into an unsigned type, and fixed function reads them as stored",
    )
}

/// Where a shader and the two layouts do not meet.
fn shader_notes(from: &Layout, to: &Layout, shader: &Shader) -> Vec<String> {
    if from.find(Usage::PositionT).is_some() {
        return vec!["it has POSITIONT, so it bypasses the shader".into()];
    }
    let missing = shader.missing_inputs(from).map(|port| {
        format!(
            "the shader reads {} as {}, which the layout lacks, so it gets zeros",
            port.semantic, port.register
        )
    });
    let writes = |semantic| shader.outputs().iter().any(|port| port.semantic == semantic);
    let unwritten = (to.stored().map(|element| element.semantic))
        .filter(|&semantic| !writes(semantic) && semantic != Usage::PositionT.into())
        .map(|semantic| format!("the shader does not write {semantic}"));
    missing.chain(unwritten).collect()
}
