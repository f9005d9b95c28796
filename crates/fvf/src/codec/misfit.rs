//! Values that a type cannot hold.

use super::plan::Slot;
use super::{Repack, Rounding, StreamMut, Vertices};
use crate::layout::{Element, ElementType, Field, Layout, Number, Semantic};

/// A value that encoding would change by more than one step of rounding.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "vertex {vertex}: {semantic}.{} is {value}, but {ty} holds {}",
    ["x", "y", "z", "w"][*component],
    ty.format().field(*component).map(Field::range).map_or("no such component".into(), |(low, high)| format!("{low} to {high}"))
)]
#[non_exhaustive]
pub struct Misfit {
    /// The vertex that has it.
    pub vertex: usize,
    /// The attribute that has it.
    pub semantic: Semantic,
    /// Which component it is, 0 for x.
    pub component: usize,
    /// The value.
    pub value: f32,
    /// The type that cannot hold it.
    pub ty: ElementType,
}

impl Misfit {
    /// The misfit, if `ty` cannot hold `value` or lacks its `component`, which is from 0 to 3.
    pub fn find(
        vertex: usize,
        semantic: Semantic,
        (component, value): (usize, f32),
        ty: ElementType,
    ) -> Option<Self> {
        let fits = ty
            .format()
            .field(component)
            .is_some_and(|field| field.number == Number::Float || Limits::of(ty).hold(value));
        (!fits).then_some(Self { vertex, semantic, component: component.min(3), value, ty })
    }
}

/// Every component of a stored type has the same range.
fn field(ty: ElementType) -> Field {
    ty.format().field(0).expect("a stored type has a component")
}

/// The values that an output element can hold.
#[derive(Clone, Copy)]
struct Limits {
    low: f32,
    high: f32,
    holds_non_finite: bool,
}

impl Limits {
    fn of(ty: ElementType) -> Self {
        let field = field(ty);
        let (low, high) = field.range();
        let step = if field.number == Number::Half { 32.0 } else { 1.0 / field.scale() as f32 };
        Self {
            low: low - step,
            high: high + step,
            holds_non_finite: matches!(field.number, Number::Float | Number::Half),
        }
    }

    /// Free of branches, so that a search over many values is vectorised.
    fn hold(self, value: f32) -> bool {
        (self.low < value) & (value < self.high) | self.holds_non_finite & !value.is_finite()
    }

    fn hold_all_of(self, ty: ElementType) -> bool {
        let (from, (low, high)) = (Self::of(ty), field(ty).range());
        self.hold(low) && self.hold(high) && self.holds_non_finite >= from.holds_non_finite
    }
}

/// The vertices searched at a time: few enough for their floats to stay in the cache.
const BLOCK: usize = 2048;

impl Vertices<'_> {
    /// The values that the types of `to` cannot hold, vertex by vertex.
    ///
    /// Those are values at least one step outside a type's range, and NaN or an infinity bound for
    /// an integer type. Attributes and components that `to` leaves out do not count.
    ///
    /// ```
    /// let uvs = [0.5_f32, 1.0, 0.25, 3.0];
    /// let vertices = fvf::Vertices::new("texcoord:float2".parse()?, &uvs)?;
    /// let misfit = vertices.misfits(&"texcoord:ushort2n".parse()?).next().unwrap();
    /// assert_eq!(misfit.to_string(), "vertex 1: TEXCOORD0.y is 3, but USHORT2N holds 0 to 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn misfits(&self, to: &Layout) -> impl Iterator<Item = Misfit> + use<'_> {
        let pairs =
            to.stored().filter_map(|element| Some((*element, self.layout().partner(to, element)?)));
        let at_risk: Vec<(Element, &Element)> = pairs
            .filter(|(to, from)| {
                field(to.ty).number != Number::Float && !Limits::of(to.ty).hold_all_of(from.ty)
            })
            .collect();
        let slots = at_risk.iter().enumerate().map(|(n, &(to, from))| {
            let floats =
                ElementType::floats(to.ty.components()).expect("a stored type has components");
            (Slot::alone(n, floats.format()), Some(from.into()))
        });
        let plan = Repack::between(slots, Rounding::Nearest);
        let mut decoded: Vec<(Element, Vec<f32>)> =
            at_risk.iter().map(|&(to, _)| (to, Vec::new())).collect();

        let searched = if decoded.is_empty() { 0 } else { self.len() };
        (0..searched).step_by(BLOCK).flat_map(move |first| {
            let count = BLOCK.min(searched - first);
            let inputs: Vec<_> = self.streams().iter().map(|stream| stream.skip(first)).collect();
            let outputs = decoded.iter_mut().map(|(to, floats)| {
                floats.resize(count * to.ty.components(), 0.0);
                StreamMut::new(floats, 4 * to.ty.components())
            });
            plan.run(&inputs, &mut outputs.collect::<Vec<_>>(), count)
                .expect("the streams were checked");
            let mut found: Vec<_> =
                decoded.iter().flat_map(|(to, floats)| search(to, floats, first)).collect();
            found.sort_by_key(|misfit| misfit.vertex);
            found
        })
    }
}

/// The misfits among the `floats` bound for `to`, which start at vertex `first`.
fn search(to: &Element, floats: &[f32], first: usize) -> impl Iterator<Item = Misfit> {
    let (limits, components) = (Limits::of(to.ty), to.ty.components());
    let all_fit = floats.iter().fold(true, |fit, &value| fit & limits.hold(value));
    let suspects = if all_fit { &[] } else { floats };
    suspects.iter().enumerate().filter(move |&(_, &value)| !limits.hold(value)).map(
        move |(n, &value)| Misfit {
            vertex: first + n / components,
            semantic: to.semantic,
            component: n % components,
            value,
            ty: to.ty,
        },
    )
}
