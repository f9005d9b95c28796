// Half of the vertices go each way, at random.
vs_3_0
dcl_position v0
dcl_normal v3
dcl_position o0
dcl_texcoord o1.xyz
if_gt v0.x, v3.x
  m4x3 r0.xyz, v0, c0
  m3x3 r1.xyz, v3, c0
else
  m4x3 r0.xyz, v0, c3
  nrm r1.xyz, v3
endif
mov o0, r0
mov o1.xyz, r1
