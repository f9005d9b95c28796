// A bicubic Bézier patch. CONTROL(n) is control point n.
out vec3 position, du, dv, normal;

vec4 weights(float t) { float s = 1 - t; return vec4(s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t); }
vec4 slopes(float t) { float s = 1 - t; return 3 * vec4(-s * s, s * (s - 2 * t), t * (2 * s - t), t * t); }

void main() {
    vec4 u = weights(uv.x), v = weights(uv.y), u1 = slopes(uv.x), v1 = slopes(uv.y);
    mat4x3 rows, row_slopes;
    for (int r = 0; r < 4; r++) {
        mat4x3 row = mat4x3(CONTROL(4 * r), CONTROL(4 * r + 1), CONTROL(4 * r + 2), CONTROL(4 * r + 3));
        rows[r] = row * u;
        row_slopes[r] = row * u1;
    }
    position = rows * v;
    du = row_slopes * v;
    dv = rows * v1;
    normal = normalize(cross(du, dv));
}
