//! The six primitive types.

use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// How a run of vertices forms points, lines or triangles: `D3DPRIMITIVETYPE`.
    ///
    /// There is no primitive restart: 0xFFFF is an ordinary index.
    #[derive(Default)]
    pub enum Primitive: u32 {
        /// Each vertex is a point.
        PointList = 1, "POINTLIST";
        /// Each pair is a line.
        LineList = 2, "LINELIST";
        /// Each vertex is joined to the next.
        LineStrip = 3, "LINESTRIP";
        /// Each three are a triangle.
        #[default]
        TriangleList = 4, "TRIANGLELIST";
        /// Each vertex forms a triangle with the next two, all wound like the first.
        TriangleStrip = 5, "TRIANGLESTRIP";
        /// Each vertex after the first forms a triangle with the next and the first.
        TriangleFan = 6, "TRIANGLEFAN";
    }
}

impl Primitive {
    /// The list type with the same shape.
    pub const fn list(self) -> Self {
        match self {
            Self::PointList => Self::PointList,
            Self::LineList | Self::LineStrip => Self::LineList,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => Self::TriangleList,
        }
    }

    /// The corners of one primitive: 1, 2 or 3.
    pub const fn corners(self) -> usize {
        match self.list() {
            Self::PointList => 1,
            Self::LineList => 2,
            _ => 3,
        }
    }

    /// The vertices that each primitive after the first adds.
    const fn step(self) -> usize {
        match self {
            Self::LineList | Self::TriangleList => self.corners(),
            _ => 1,
        }
    }

    /// The vertices, or indices, that `primitives` primitives take. It saturates.
    pub const fn vertex_count(self, primitives: usize) -> usize {
        if primitives == 0 {
            0
        } else {
            (primitives - 1).saturating_mul(self.step()).saturating_add(self.corners())
        }
    }

    /// The whole primitives that `vertices` vertices, or indices, make.
    pub const fn primitive_count(self, vertices: usize) -> usize {
        if vertices < self.corners() { 0 } else { (vertices - self.corners()) / self.step() + 1 }
    }

    /// The places in the run of the corners of primitive `n`; only the first
    /// [`corners`](Self::corners) count. The first is the one that flat shading takes its colour from.
    pub const fn corners_of(self, n: usize) -> [usize; 3] {
        let first = n * self.step();
        match self {
            Self::TriangleStrip if n % 2 == 1 => [n, n + 2, n + 1],
            Self::TriangleFan => [n + 1, n + 2, 0],
            _ => [first, first + 1, first + 2],
        }
    }

    /// The same primitives as a [`list`](Self::list). Degenerate ones stay, and indices that make
    /// no whole primitive are dropped.
    ///
    /// ```
    /// use fvf::draw::Primitive;
    ///
    /// assert_eq!(Primitive::TriangleStrip.to_list(&[5, 6, 7, 8]), [5, 6, 7, 6, 8, 7]);
    /// assert_eq!(Primitive::TriangleFan.to_list(&[5, 6, 7, 8]), [6, 7, 5, 7, 8, 5]);
    /// ```
    pub fn to_list(self, indices: &[u32]) -> Vec<u32> {
        let count = self.primitive_count(indices.len());
        if self == self.list() {
            return indices[..self.vertex_count(count)].to_vec();
        }
        let mut list = Vec::with_capacity(count * self.corners());
        for n in 0..count {
            list.extend(self.corners_of(n)[..self.corners()].iter().map(|&at| indices[at]));
        }
        list
    }
}
