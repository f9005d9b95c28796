//! Mesa's LLVM JIT as a peer: a GLSL vertex shader, captured by transform feedback.

#![expect(unsafe_code, reason = "OpenGL is a C interface")]

use std::error::Error;

use fvf::Layout;
use fvf::layout::Number;
use glow::HasContext;
use khronos_egl as egl;

/// `EGL_PLATFORM_SURFACELESS_MESA`.
const SURFACELESS: egl::Enum = 0x31DD;

/// An OpenGL context on llvmpipe, current on this thread.
pub(crate) struct Llvmpipe {
    gl: glow::Context,
    _library: egl::DynamicInstance<egl::EGL1_5>,
}

/// What llvmpipe is to do.
#[derive(Default)]
pub(crate) struct Job<'a> {
    /// The shader without its `#version` line. Element `n` of the layout is at location `n`.
    pub(crate) glsl: &'a str,
    /// The outputs, in the order in which they are interleaved.
    pub(crate) outputs: &'a [&'a str],
    pub(crate) layout: Layout,
    /// Packed vertices in that layout.
    pub(crate) vertices: &'a [u8],
    pub(crate) count: usize,
    /// Packed records of stream 1. The vertices are drawn once for each, if there are any.
    pub(crate) instances: &'a [u8],
    /// The values of `uniform vec4 c[]`.
    pub(crate) constants: &'a [[f32; 4]],
    /// The contents of the storage buffer at binding 0.
    pub(crate) storage: &'a [u8],
    pub(crate) output_stride: usize,
}

/// A compiled job with its buffers bound. Only the latest one can run.
pub(crate) struct Prepared<'a> {
    gl: &'a glow::Context,
    buffers: Vec<glow::Buffer>,
    count: usize,
    instances: usize,
    output_len: usize,
}

impl Llvmpipe {
    pub(crate) fn open() -> Result<Self, Box<dyn Error>> {
        // SAFETY: no other thread reads the environment, and libEGL is trusted to be what it says.
        let library = unsafe {
            std::env::set_var("LIBGL_ALWAYS_SOFTWARE", "1");
            std::env::set_var("GALLIUM_DRIVER", "llvmpipe");
            std::env::set_var("LP_NUM_THREADS", "0");
            egl::DynamicInstance::<egl::EGL1_5>::load_required()
        };
        let library = library
            .map_err(|error| format!("{error}; on Debian, install libegl1 and libgl1-mesa-dri"))?;
        // SAFETY: the surfaceless platform takes no native display.
        let display = unsafe {
            library.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }?;
        library.initialize(display)?;
        library.bind_api(egl::OPENGL_API)?;
        let wanted =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = library
            .choose_first_config(display, &wanted)?
            .ok_or("EGL has no OpenGL configuration")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
        let context = library.create_context(display, config, None, &version)?;
        let surface = library.create_pbuffer_surface(
            display,
            config,
            &[egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE],
        )?;
        library.make_current(display, Some(surface), Some(surface), Some(context))?;
        let address =
            |name: &str| library.get_proc_address(name).map_or(std::ptr::null(), |f| f as *const _);
        // SAFETY: the context is current, and the library outlives the functions.
        Ok(Self { gl: unsafe { glow::Context::from_loader_function(address) }, _library: library })
    }

    /// The renderer and its version.
    pub(crate) fn name(&self) -> String {
        // SAFETY: the context is current.
        unsafe {
            [glow::RENDERER, glow::VERSION]
                .map(|name| self.gl.get_parameter_string(name))
                .join(", ")
        }
    }

    /// Compiles a job and uploads its data.
    pub(crate) fn prepare(&self, job: &Job<'_>) -> Prepared<'_> {
        let instances = job.instances.len().checked_div(job.layout.vertex_size(1)).unwrap_or(1);
        let (gl, output_len) = (&self.gl, job.count * instances * job.output_stride);
        assert!(job.vertices.len() >= job.count * job.layout.vertex_size(0));
        // SAFETY: the context is current, and OpenGL reads only buffers of its own.
        unsafe {
            let (shader, program) =
                (gl.create_shader(glow::VERTEX_SHADER).unwrap(), gl.create_program().unwrap());
            gl.shader_source(shader, &format!("#version 450\n{}", job.glsl));
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
            gl.transform_feedback_varyings(program, job.outputs, glow::INTERLEAVED_ATTRIBS);
            gl.link_program(program);
            assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
            gl.use_program(Some(program));
            gl.uniform_4_f32_slice(
                gl.get_uniform_location(program, "c").as_ref(),
                job.constants.as_flattened(),
            );

            let upload = |target, data: &[u8]| {
                let buffer = gl.create_buffer().unwrap();
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_u8_slice(target, data, glow::STATIC_DRAW);
                if target != glow::ARRAY_BUFFER {
                    gl.bind_buffer_base(target, 0, Some(buffer));
                }
                buffer
            };
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            let buffers = vec![
                upload(glow::ARRAY_BUFFER, job.vertices),
                upload(glow::ARRAY_BUFFER, job.instances),
                upload(glow::SHADER_STORAGE_BUFFER, job.storage),
                upload(glow::TRANSFORM_FEEDBACK_BUFFER, &vec![0; output_len]),
            ];
            for (location, element) in (0..).zip(job.layout.elements()) {
                let (size, ty, normalised) = attribute_format(element.ty.format());
                let stride = job.layout.vertex_size(element.stream.into()) as i32;
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffers[usize::from(element.stream)]));
                gl.vertex_attrib_divisor(location, element.stream.into());
                gl.vertex_attrib_pointer_f32(
                    location,
                    size,
                    ty,
                    normalised,
                    stride,
                    element.offset.into(),
                );
                gl.enable_vertex_attrib_array(location);
            }
            gl.enable(glow::RASTERIZER_DISCARD);
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            Prepared { gl, buffers, count: job.count, instances, output_len }
        }
    }
}

/// The size, type and normalisation that `glVertexAttribPointer` takes. A 10-bit type's w is not 1.
fn attribute_format(format: fvf::layout::Format) -> (i32, u32, bool) {
    let field = format.field(0).expect("a stored type");
    let ty = match (field.number, field.bits) {
        (Number::Float, _) => glow::FLOAT,
        (Number::Half, _) => glow::HALF_FLOAT,
        (_, 8) => glow::UNSIGNED_BYTE,
        (Number::Uint, 10) => glow::UNSIGNED_INT_2_10_10_10_REV,
        (_, 10) => glow::INT_2_10_10_10_REV,
        (Number::Unorm, _) => glow::UNSIGNED_SHORT,
        _ => glow::SHORT,
    };
    let components = if field.bits == 10 { 4 } else { format.components() as i32 };
    (if format.is_bgra() { glow::BGRA as i32 } else { components }, ty, field.scale() > 1)
}

impl Prepared<'_> {
    /// Processes every vertex.
    pub(crate) fn run(&self) {
        // SAFETY: `prepare` bound buffers that hold `count` vertices.
        unsafe {
            self.gl.begin_transform_feedback(glow::POINTS);
            self.gl.draw_arrays_instanced(
                glow::POINTS,
                0,
                self.count as i32,
                self.instances as i32,
            );
            self.gl.end_transform_feedback();
            self.gl.finish();
        }
    }

    /// What the last run wrote.
    pub(crate) fn output(&self) -> Vec<u8> {
        let mut output = vec![0; self.output_len];
        // SAFETY: the bound buffer has that length.
        unsafe { self.gl.get_buffer_sub_data(glow::TRANSFORM_FEEDBACK_BUFFER, 0, &mut output) };
        output
    }
}

impl Drop for Prepared<'_> {
    fn drop(&mut self) {
        // SAFETY: the buffers are this job's own.
        self.buffers.iter().for_each(|&buffer| unsafe { self.gl.delete_buffer(buffer) });
    }
}
