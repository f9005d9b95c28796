//! What an HLSL variable is set to.

use glam::{Mat4, Vec2, Vec3, Vec4};

/// The value of an HLSL variable, in the order of an HLSL initialiser: a matrix goes row by row,
/// however the shader stores it. Numbers, booleans, arrays and glam's types convert to one.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A scalar. True is 1.
    Number(f64),
    /// The components of a vector or a matrix, its rows, or the elements of an array.
    List(Vec<Value>),
    /// Some of a structure's members, by name.
    Members(Vec<(String, Value)>),
}

impl Value {
    /// Its numbers in order, unless it names members.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        match self {
            Self::Number(number) => Some(vec![*number]),
            Self::List(items) => {
                items.iter().map(Self::numbers).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            Self::Members(_) => None,
        }
    }
}

macro_rules! convert {
    ($($from:ty => $via:expr,)+) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                $via(value)
            }
        }
    )+};
}

convert! {
    f64 => Self::Number,
    f32 => |x| Self::Number(f64::from(x)),
    i32 => |n| Self::Number(f64::from(n)),
    bool => |b| Self::Number(f64::from(b)),
    Vec2 => |v: Vec2| v.to_array().into(),
    Vec3 => |v: Vec3| v.to_array().into(),
    Vec4 => |v: Vec4| v.to_array().into(),
    // glam's columns lie in memory as the rows of the `D3DMATRIX` that does the same.
    Mat4 => |m: Mat4| m.to_cols_array().into(),
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::from_iter(items)
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(T::into).collect())
    }
}
