// k / (2ⁿ − 1), correctly rounded, for n from 8 to 16. A GPU only estimates a division, and may
// regroup any other formula in floats. But in binary the quotient is k's n bits over and over.
fn fvf_unorm(k: u32, n: u32) -> f32 {
    let zeros = countLeadingZeros(k);
    var digits = k << zeros;
    digits |= digits >> n;
    digits |= (digits >> n) >> n;
    let rounded = ((digits >> 7u) + 1u) >> 1u;
    return f32(rounded) * bitcast<f32>((127u + 8u - n - zeros) << 23u);
}

// The same with a sign, and no less than −1.
fn fvf_snorm(k: i32, n: u32) -> f32 {
    let magnitude = fvf_unorm(min(u32(abs(k)), (1u << n) - 1u), n);
    return select(magnitude, -magnitude, k < 0);
}

// x within the range of a field, and 0 for NaN.
fn fvf_limit(x: f32, low: f32, high: f32) -> f32 {
    return clamp(select(0.0, x, x == x), low, high);
}

// The bits of a half. Finite values stop at the largest, and the others stay what they are.
fn fvf_half(x: f32) -> u32 {
    let finite = (bitcast<u32>(x) & 0x7F800000u) != 0x7F800000u;
    return pack2x16float(vec2f(select(x, clamp(x, -65504.0, 65504.0), finite), 0.0));
}

// One more value in the hash that chooses between corners of equal weight. −0 counts as 0.
fn fvf_hash(hash: u32, x: f32) -> u32 {
    let mixed = (hash ^ select(bitcast<u32>(x), 0u, x == 0.0)) * 0x9E3779B1u;
    return mixed ^ (mixed >> 15u);
}

// The corner with the greatest weight, or among equals the least hash.
fn fvf_nearest(weights: vec3f, hashes: vec3u) -> u32 {
    var best = 0u;
    for (var n = 1u; n < 3u; n++) {
        if weights[n] > weights[best] || (weights[n] == weights[best] && hashes[n] < hashes[best]) {
            best = n;
        }
    }
    return best;
}
