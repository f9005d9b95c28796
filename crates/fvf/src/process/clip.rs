//! Which planes a vertex lies outside.

bitflags::bitflags! {
    /// The planes that a vertex lies outside: Direct3D's `D3DCS_` bits. One on a plane is inside,
    /// and one with a NaN is outside all six of the frustum.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(transparent)]
    pub struct ClipFlags: u32 {
        /// x < −w
        const LEFT = 0x001;
        /// x > w
        const RIGHT = 0x002;
        /// y > w
        const TOP = 0x004;
        /// y < −w
        const BOTTOM = 0x008;
        /// z < 0
        const FRONT = 0x010;
        /// z > w
        const BACK = 0x020;
        /// User plane 0.
        const PLANE0 = 0x040;
        /// User plane 1.
        const PLANE1 = 0x080;
        /// User plane 2.
        const PLANE2 = 0x100;
        /// User plane 3.
        const PLANE3 = 0x200;
        /// User plane 4.
        const PLANE4 = 0x400;
        /// User plane 5.
        const PLANE5 = 0x800;
    }
}

/// The flags of all the vertices of a run: `D3DCLIPSTATUS9`. With clipping off, both are empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct ClipStatus {
    /// The planes that some vertex lies outside. If there are none, nothing needs clipping.
    pub union: ClipFlags,
    /// The planes that every vertex lies outside. If there are any, nothing is visible.
    pub intersection: ClipFlags,
}
