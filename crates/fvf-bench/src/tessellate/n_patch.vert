// A PN triangle with quadratic normals. CONTROL(n) is the position or the normal of corner n / 2.
out vec3 position, normal;

vec3 edge(vec3 from, vec3 to, vec3 n) { return (2 * from + to - dot(to - from, n) * n) / 3; }
vec3 middle(vec3 along, vec3 n) { return normalize(n - 2 * dot(along, n) / dot(along, along) * along); }

void main() {
    vec3 p = CONTROL(0), q = CONTROL(2), r = CONTROL(4);
    vec3 np = normalize(CONTROL(1)), nq = normalize(CONTROL(3)), nr = normalize(CONTROL(5));
    float a = 1 - uv.y, b = uv.x, c = uv.y - uv.x;
    vec3 pq = edge(p, q, np), qp = edge(q, p, nq), qr = edge(q, r, nq);
    vec3 rq = edge(r, q, nr), rp = edge(r, p, nr), pr = edge(p, r, np);
    vec3 centre = (pq + qp + qr + rq + rp + pr) / 4 - (p + q + r) / 6;
    position = a * a * (a * p + 3 * (b * pq + c * pr)) + b * b * (b * q + 3 * (a * qp + c * qr))
        + c * c * (c * r + 3 * (a * rp + b * rq)) + 6 * a * b * c * centre;
    normal = normalize(a * a * np + b * b * nq + c * c * nr + a * b * middle(q - p, np + nq)
        + b * c * middle(r - q, nq + nr) + c * a * middle(p - r, nr + np));
}
