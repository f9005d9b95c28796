// Four bones, each three rows from c0 on, blended before they are applied.
vs_2_0
dcl_position v0
dcl_blendweight v1
dcl_blendindices v2
dcl_normal v3
def c200, 3, 1, 0, 0
mul r0, v2, c200.x
mova a0, r0
dp3 r0.w, v1, c200.y
add r0.w, c200.y, -r0.w
mul r1, c0[a0.x], v1.x
mul r2, c1[a0.x], v1.x
mul r3, c2[a0.x], v1.x
mad r1, c0[a0.y], v1.y, r1
mad r2, c1[a0.y], v1.y, r2
mad r3, c2[a0.y], v1.y, r3
mad r1, c0[a0.z], v1.z, r1
mad r2, c1[a0.z], v1.z, r2
mad r3, c2[a0.z], v1.z, r3
mad r1, c0[a0.w], r0.w, r1
mad r2, c1[a0.w], r0.w, r2
mad r3, c2[a0.w], r0.w, r3
m4x3 oPos.xyz, v0, r1
m3x3 oT0.xyz, v3, r1
