// Four point lights in a loop, each a position and a colour.
vs_2_0
dcl_position v0
dcl_normal v3
def c200, 0, 0, 0, 0
defi i0, 4, 4, 2, 0
mov r2, c200
loop aL, i0
  add r0.xyz, c0[aL], -v0
  nrm r1.xyz, r0
  dp3 r1.w, r1, v3
  max r1.w, r1.w, c200.x
  mad r2.xyz, c1[aL], r1.w, r2
endloop
m4x3 oPos.xyz, v0, c0
mov oT0.xyz, r2
