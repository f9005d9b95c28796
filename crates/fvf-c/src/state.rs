//! The device's state, set by Direct3D's own numbers and structures.

use std::ffi::{c_char, c_void};

use fvf::shader::Value;
use fvf::state::{Light, LightType, Material, State, StateError, Viewport};

use crate::pointers::{create, free, get, get_mut, known, slice, text};
use crate::shader::FvfShader;
use crate::status::{FvfStatus, Result, guard};

/// The part of a device's state that vertex processing reads.
pub struct FvfState(pub(crate) State);

unsafe fn change(state: *mut FvfState, body: impl FnOnce(&mut State) -> Result) -> FvfStatus {
    guard(|| body(&mut get_mut(state, "state")?.0))
}

fn nth<'a, T>(items: &'a mut [T], what: &'static str, index: u32) -> Result<&'a mut T> {
    let (index, count) = (index as usize, items.len());
    Ok(items.get_mut(index).ok_or(StateError::NoSuch { what, index, count })?)
}

/// A state with Direct3D's defaults, and a viewport of 640 × 480.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_new(out: *mut *mut FvfState) -> FvfStatus {
    create(out, || Ok(FvfState(State::default())))
}

/// Frees a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_free(state: *mut FvfState) {
    free(state);
}

/// `SetRenderState`. A state that has no bearing on vertex processing is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_render_state(
    state: *mut FvfState,
    which: u32,
    value: u32,
) -> FvfStatus {
    change(state, |state| Ok(state.set_render_state(which, value)?))
}

/// `SetTextureStageState`, likewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_texture_stage_state(
    state: *mut FvfState,
    stage: u32,
    which: u32,
    value: u32,
) -> FvfStatus {
    change(state, |state| Ok(state.set_texture_stage_state(stage as usize, which, value)?))
}

/// Says whether a stage has a texture, as all do at first. One that has none takes no output set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_textured(
    state: *mut FvfState,
    stage: u32,
    textured: bool,
) -> FvfStatus {
    change(state, |state| {
        nth(&mut state.modes.stages, "texture stage", stage).map(|stage| stage.textured = textured)
    })
}

/// `SetTransform`. `matrix` is a `D3DMATRIX`, or 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_transform(
    state: *mut FvfState,
    which: u32,
    matrix: *const c_void,
) -> FvfStatus {
    change(state, |state| Ok(state.set_transform(which, *get(matrix.cast(), "matrix")?)?))
}

/// `SetViewport`. `viewport` is a `D3DVIEWPORT9`: four 32-bit integers and two floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_viewport(
    state: *mut FvfState,
    viewport: *const c_void,
) -> FvfStatus {
    change(state, |state| {
        get(viewport.cast::<Viewport>(), "viewport").map(|&viewport| state.viewport = viewport)
    })
}

/// `SetMaterial`. `material` is a `D3DMATERIAL9`, or 17 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_material(
    state: *mut FvfState,
    material: *const c_void,
) -> FvfStatus {
    change(state, |state| {
        get(material.cast::<Material>(), "material").map(|&material| state.material = material)
    })
}

/// `SetLight`. `light` is a `D3DLIGHT9`: a 32-bit type and 25 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_light(
    state: *mut FvfState,
    index: u32,
    light: *const c_void,
) -> FvfStatus {
    #[repr(C)]
    struct D3dLight(u32, [[f32; 4]; 3], [[f32; 3]; 2], [f32; 2], [f32; 3], [f32; 2]);
    change(state, |state| {
        let &D3dLight(
            ty,
            [diffuse, specular, ambient],
            [position, direction],
            [range, falloff],
            attenuation,
            [theta, phi],
        ) = get(light.cast(), "light")?;
        let ty = known(LightType::from_code, ty, "light type")?;
        let light = Light {
            enabled: false,
            ty,
            diffuse,
            specular,
            ambient,
            position,
            direction,
            range,
            falloff,
            attenuation,
            theta,
            phi,
        };
        Ok(state.set_light(index, light)?)
    })
}

/// `LightEnable`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_enable_light(
    state: *mut FvfState,
    index: u32,
    enabled: bool,
) -> FvfStatus {
    guard(|| get_mut(state, "state").map(|state| state.0.enable_light(index, enabled)))
}

/// `SetClipPlane`, from four floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_clip_plane(
    state: *mut FvfState,
    index: u32,
    plane: *const f32,
) -> FvfStatus {
    change(state, |state| {
        *nth(&mut state.clip_planes, "clip plane", index)? = *get(plane.cast(), "plane")?;
        Ok(())
    })
}

/// `SetVertexShaderConstantF`, from four floats for each of `count` registers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_floats(
    state: *mut FvfState,
    first: u32,
    values: *const f32,
    count: u32,
) -> FvfStatus {
    change(state, |state| {
        Ok(state
            .constants
            .set_floats(first as usize, slice(values.cast(), count as usize, "values")?)?)
    })
}

/// `SetVertexShaderConstantI`, likewise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_integers(
    state: *mut FvfState,
    first: u32,
    values: *const i32,
    count: u32,
) -> FvfStatus {
    change(state, |state| {
        Ok(state
            .constants
            .set_integers(first as usize, slice(values.cast(), count as usize, "values")?)?)
    })
}

/// `SetVertexShaderConstantB`, from `count` of `BOOL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_booleans(
    state: *mut FvfState,
    first: u32,
    values: *const i32,
    count: u32,
) -> FvfStatus {
    change(state, |state| {
        let values = Vec::from_iter(
            slice(values, count as usize, "values")?.iter().map(|&value| value != 0),
        );
        Ok(state.constants.set_booleans(first as usize, &values)?)
    })
}

/// Sets one of a shader's HLSL variables, such as "lights[2].colour", from `count` floats. A matrix
/// is given as a `D3DMATRIX` holds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_variable(
    state: *mut FvfState,
    shader: *const FvfShader,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> FvfStatus {
    change(state, |state| {
        let value = Value::from_iter(slice(values, count, "values")?.iter().copied());
        Ok(state
            .constants
            .set(get(shader, "shader")?.0.table().resolve(&text(name, "name")?, value)?)?)
    })
}

/// Sets `D3DPV_DONOTCOPYDATA`, and whether 0 times anything is 0 in shaders. Both are off at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_set_options(
    state: *mut FvfState,
    do_not_copy_data: bool,
    zero_wins: bool,
) -> FvfStatus {
    change(state, |state| {
        (state.modes.copy_data, state.modes.zero_wins) = (!do_not_copy_data, zero_wins);
        Ok(())
    })
}

/// A hash of the state's modes: all that a processor is built for. Cache processors by it, their
/// layouts and their shader. It may differ between versions of fvf, and is 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_state_modes_hash(state: *const FvfState) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    get(state, "state")
        .map_or(0, |state| BuildHasherDefault::<DefaultHasher>::new().hash_one(state.0.modes))
}
