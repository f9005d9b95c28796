//! What fixed function and shaders share: the way in from a layout and a state, and the way out
//! through clipping and the viewport to the destination.

use std::cell::RefCell;
use std::ops::Range;

use crate::codec::plan::{FILL, Slot};
use crate::layout::{Element, ElementType, Layout, Number, Semantic};
use crate::program::{Builder, Scalar, dot};
use crate::state::{Matrix, Modes, State, matrix};

/// Four components of a vertex.
pub(crate) type Vector<'b> = [Scalar<'b>; 4];

/// Derives some uniforms from the state, before each run.
pub(crate) type Supply = (Range<usize>, Box<dyn Fn(&State, &mut [f32]) + Send + Sync>);

/// Derives the program's table from the state, before each run.
pub(crate) trait Table: Send + Sync {
    fn rows(&self, state: &State) -> usize;

    /// Writes all of `table`, which has that many rows.
    fn fill(&self, state: &State, table: &mut [[f32; 4]]);
}

/// What a front end writes its program with. It sees the modes, and of the rest of the state only
/// uniforms, so nothing else can end up baked into a program.
pub(crate) struct Stage<'b> {
    pub(crate) builder: &'b Builder,
    pub(crate) modes: &'b Modes,
    pub(crate) from: &'b Layout,
    pub(crate) to: &'b Layout,
    pub(crate) supplies: RefCell<Vec<Supply>>,
    pub(crate) table: RefCell<Option<Box<dyn Table>>>,
}

impl<'b> Stage<'b> {
    pub(crate) fn literals<const N: usize>(&self, values: [f32; N]) -> [Scalar<'b>; N] {
        values.map(|value| self.builder.literal(value))
    }

    /// Values that `derive` takes from the state before each run, if the program reads any of them.
    pub(crate) fn uniforms<const N: usize>(
        &self,
        derive: impl Fn(&State) -> [f32; N] + Send + Sync + 'static,
    ) -> [Scalar<'b>; N] {
        let (values, place) = self.builder.uniforms();
        self.supplies.borrow_mut().push((
            place,
            Box::new(move |state, uniforms| uniforms.copy_from_slice(&derive(state))),
        ));
        values
    }

    /// The columns of a matrix that `derive` takes from the state.
    pub(crate) fn matrix(
        &self,
        derive: impl Fn(&State) -> Matrix + Send + Sync + 'static,
    ) -> [Vector<'b>; 4] {
        let values: [_; 16] =
            self.uniforms(move |state| bytemuck::cast(matrix::columns(&derive(state))));
        std::array::from_fn(|column| values.as_chunks().0[column])
    }

    pub(crate) fn set_table(&self, table: impl Table + 'static) {
        *self.table.borrow_mut() = Some(Box::new(table));
    }

    /// An attribute of the source, filled out from (0, 0, 0, 1).
    pub(crate) fn input(&self, semantic: impl Into<Semantic>) -> Option<Vector<'b>> {
        self.from.find(semantic).map(|element| self.builder.input(element.into()))
    }

    /// What an element of the destination holds before the run.
    pub(crate) fn previous(&self, element: &Element) -> Vector<'b> {
        self.builder.previous_output(element.into())
    }

    pub(crate) fn write(&self, element: &Element, values: Vector<'b>) {
        self.builder.output(element.into(), values);
    }

    /// Writes the first `count` of `values`. Any further floats of the element are left as they are.
    pub(crate) fn write_leading(&self, element: &Element, values: Vector<'b>, count: usize) {
        let values =
            std::array::from_fn(
                |n| if n < count { values[n] } else { self.builder.literal(FILL[n]) },
            );
        self.builder.output(leading(element, count), values);
    }

    /// Copies the source's attribute `from` to an element, or zeroes that if there is none.
    pub(crate) fn copy(&self, element: &Element, from: Semantic) {
        self.builder.output_copy(element.into(), self.from.find(from).map(Slot::from));
    }

    /// The same for a set of texture coordinates, where floats that the source lacks are left alone.
    pub(crate) fn copy_leading(&self, element: &Element, from: Semantic) {
        let source = self.from.find(from);
        let count = source.map_or(4, |source| source.ty.components());
        self.builder.output_copy(leading(element, count), source.map(Slot::from));
    }

    /// Takes a position from clip space to the screen, and outputs its flags if clipping is on.
    ///
    /// A vertex that has any flag stays in clip space. `plane_point` is the position in the space
    /// of the user's planes.
    pub(crate) fn project(&self, clip: Vector<'b>, plane_point: Vector<'b>) -> Vector<'b> {
        let ([scale, offset], rhw) = (self.viewport(), 1.0 / clip[3]);
        let flags = self.clip_flags(clip, Some(plane_point));
        std::array::from_fn(|n| {
            flags.select(clip[n], if n < 3 { clip[n] * rhw * scale[n] + offset[n] } else { rhw })
        })
    }

    /// Takes a position from the screen back to clip space, and outputs its flags if clipping is on.
    pub(crate) fn unproject(&self, screen: Vector<'b>) -> Vector<'b> {
        let ([scale, offset], w) =
            (self.viewport(), screen[3].equal(0.0).select(1.0, 1.0 / screen[3]));
        let clip =
            std::array::from_fn(|n| if n < 3 { (screen[n] - offset[n]) / scale[n] * w } else { w });
        self.clip_flags(clip, None);
        clip
    }

    fn viewport(&self) -> [[Scalar<'b>; 3]; 2] {
        let [a, b, c, d, e, f] =
            self.uniforms(|state| bytemuck::cast(state.viewport.scale_and_offset()));
        [[a, b, c], [d, e, f]]
    }

    /// Outputs and returns the bits of [`ClipFlags`](crate::process::ClipFlags).
    fn clip_flags(&self, clip: Vector<'b>, plane_point: Option<Vector<'b>>) -> Scalar<'b> {
        if !self.modes.clipping {
            return self.builder.literal(0.0);
        }
        let bit = |n: usize| (1 << n) as f32;
        let [x, y, z, w] = clip;
        let outside = [x.less(-w), w.less(x), w.less(y), y.less(-w), z.less(0.0), w.less(z)];
        let frustum = dot(outside, self.literals(std::array::from_fn(bit)));
        // The sum of absolute values is NaN only if one of them is.
        let size = x.abs() + y.abs() + z.abs() + w.abs();
        let mut flags = size.equal(size).select(frustum, bit(6) - 1.0);
        for plane in (0..6).filter(|plane| self.modes.clip_planes >> plane & 1 == 1) {
            if let Some(point) = plane_point {
                flags = flags
                    + dot(point, self.uniforms(move |state| state.clip_planes[plane])).less(0.0)
                        * bit(6 + plane);
            }
        }
        self.builder.output_flags(flags);
        flags
    }

    /// A size in pixels, within the state's limits.
    pub(crate) fn limit_point_size(&self, size: Scalar<'b>) -> Scalar<'b> {
        let [min, max] = self.uniforms(|state| [state.point_size_min, state.point_size_max]);
        size.max(min).min(max)
    }
}

/// The first `count` floats of an element, or all of one that is packed.
fn leading(element: &Element, count: usize) -> Slot {
    let narrower = ElementType::floats(count).filter(|_| {
        element.ty.format().number() == Number::Float && count < element.ty.components()
    });
    Slot::from(&Element { ty: narrower.unwrap_or(element.ty), ..*element })
}
