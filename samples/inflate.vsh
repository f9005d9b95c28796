; Moves each vertex along its normal by c4.x, and then through the matrix in c0 to c3.
vs_3_0
dcl_position v0
dcl_normal v1
dcl_color v2
dcl_position o0
dcl_normal o1.xyz
dcl_color o2

mov r0, v0
mad r0.xyz, v1, c4.x, r0
m4x4 o0, r0, c0
mov o1.xyz, v1
mov o2, v2
