//! The same conversions as others would do them: in a shader, and in a plain loop.

use fvf::{ElementType as Ty, Layout};
use half::f16;

/// A vertex shader that converts `from` to `to`, and the names of its outputs.
pub(super) fn shader([from, to]: [&Layout; 2]) -> (String, Vec<String>) {
    let (mut declarations, mut body, mut names) = (String::new(), String::new(), Vec::new());
    for (n, (from, to)) in from.elements().iter().zip(to.elements()).enumerate() {
        let pairs = |pack: &str| match to.ty.components() {
            2 => ("uint", format!("{pack}(v.xy)")),
            _ => ("uvec2", format!("uvec2({pack}(v.xy), {pack}(v.zw))")),
        };
        let (ty, value) = match to.ty {
            Ty::Float1 => ("float", "v.x".into()),
            Ty::Float2 => ("vec2", "v.xy".into()),
            Ty::Float3 => ("vec3", "v.xyz".into()),
            Ty::Float4 | Ty::Unused => ("vec4", "v".into()),
            Ty::D3dColor => ("uint", "packUnorm4x8(v.zyxw)".into()),
            Ty::UByte4N => ("uint", "packUnorm4x8(v)".into()),
            Ty::UByte4 => ("uint", "packUnorm4x8(v * (1.0 / 255.0))".into()),
            Ty::Short2 | Ty::Short4 => pairs("shorts"),
            Ty::Short2N | Ty::Short4N => pairs("packSnorm2x16"),
            Ty::UShort2N | Ty::UShort4N => pairs("packUnorm2x16"),
            Ty::Float16x2 | Ty::Float16x4 => pairs("packHalf2x16"),
            Ty::UDec3 => ("uint", "tens(clamp(v.xyz, 0.0, 1023.0))".into()),
            Ty::Dec3N => ("uint", "tens(clamp(v.xyz, -1.0, 1.0) * 511.0)".into()),
        };
        let input = if from.ty.components() == 3 {
            format!("vec4(i{n}.xyz, 1.0)")
        } else {
            format!("i{n}")
        };
        declarations += &format!("layout(location = {n}) in vec4 i{n}; flat out {ty} o{n};\n");
        body += &format!("v = {input}; o{n} = {value};\n");
        names.push(format!("o{n}"));
    }
    let packers = "
        uint shorts(vec2 v) { ivec2 i = ivec2(roundEven(clamp(v, -32768.0, 32767.0))); return uint(i.x & 65535 | i.y << 16); }
        uint tens(vec3 v) { ivec3 i = ivec3(roundEven(v)) & 1023; return uint(i.x | i.y << 10 | i.z << 20); }";
    (format!("{declarations}{packers}\nvoid main() {{ vec4 v;\n{body}}}"), names)
}

/// What a program would do without this crate: a switch on the type of each element of each vertex.
pub(super) fn scalar_loop(
    [from, to]: [&Layout; 2],
    strides: [usize; 2],
    input: &[u8],
    output: &mut [u8],
) {
    for (input, output) in input.chunks_exact(strides[0]).zip(output.chunks_exact_mut(strides[1])) {
        for (from, to) in from.elements().iter().zip(to.elements()) {
            scalar_write(
                to.ty,
                scalar_read(from.ty, &input[from.offset.into()..]),
                &mut output[to.offset.into()..],
            );
        }
    }
}

fn scalar_read(ty: Ty, bytes: &[u8]) -> [f32; 4] {
    let byte = |n: usize| f32::from(bytes[n]);
    let short = |n: usize| u16::from_le_bytes(bytes.as_chunks().0[n]);
    let word = |n: usize| u32::from_le_bytes(bytes.as_chunks().0[n]);
    let fill = |components: usize, read: &dyn Fn(usize) -> f32| {
        std::array::from_fn(|n| if n < components { read(n) } else { f32::from(n == 3) })
    };
    match ty {
        Ty::Float1 | Ty::Float2 | Ty::Float3 | Ty::Float4 | Ty::Unused => {
            fill(ty.components(), &|n| f32::from_bits(word(n)))
        }
        Ty::D3dColor => [2, 1, 0, 3].map(|n| byte(n) / 255.0),
        Ty::UByte4N => [0, 1, 2, 3].map(|n| byte(n) / 255.0),
        Ty::UByte4 => [0, 1, 2, 3].map(byte),
        Ty::Short2 | Ty::Short4 => fill(ty.components(), &|n| f32::from(short(n) as i16)),
        Ty::Short2N | Ty::Short4N => {
            fill(ty.components(), &|n| (f32::from(short(n) as i16) / 32767.0).max(-1.0))
        }
        Ty::UShort2N | Ty::UShort4N => fill(ty.components(), &|n| f32::from(short(n)) / 65535.0),
        Ty::Float16x2 | Ty::Float16x4 => {
            fill(ty.components(), &|n| f16::from_bits(short(n)).to_f32())
        }
        Ty::UDec3 => fill(3, &|n| (word(0) >> (10 * n) & 1023) as f32),
        Ty::Dec3N => {
            fill(3, &|n| (((word(0) << (22 - 10 * n)) as i32 >> 22) as f32 / 511.0).max(-1.0))
        }
    }
}

fn scalar_write(ty: Ty, [x, y, z, w]: [f32; 4], bytes: &mut [u8]) {
    let round = |x: f32, low: f32, high: f32, scale: f32| {
        (x.clamp(low, high) * scale + 0.5f32.copysign(x)) as i32
    };
    let mut put = |stored: &[u8]| bytes[..ty.size()].copy_from_slice(&stored[..ty.size()]);
    let shorts = |low, high, scale| [x, y, z, w].map(|x| round(x, low, high, scale) as u16);
    let tens = |low, high, scale| {
        [z, y, x].iter().fold(0, |word, &x| word << 10 | round(x, low, high, scale) & 1023)
    };
    match ty {
        Ty::Float1 | Ty::Float2 | Ty::Float3 | Ty::Float4 | Ty::Unused => {
            put(bytemuck::bytes_of(&[x, y, z, w]));
        }
        Ty::D3dColor => put(&[z, y, x, w].map(|x| round(x, 0.0, 1.0, 255.0) as u8)),
        Ty::UByte4N => put(&[x, y, z, w].map(|x| round(x, 0.0, 1.0, 255.0) as u8)),
        Ty::UByte4 => put(&[x, y, z, w].map(|x| round(x, 0.0, 255.0, 1.0) as u8)),
        Ty::Short2 | Ty::Short4 => put(bytemuck::bytes_of(&shorts(-32768.0, 32767.0, 1.0))),
        Ty::Short2N | Ty::Short4N => put(bytemuck::bytes_of(&shorts(-1.0, 1.0, 32767.0))),
        Ty::UShort2N | Ty::UShort4N => put(bytemuck::bytes_of(&shorts(0.0, 1.0, 65535.0))),
        Ty::Float16x2 | Ty::Float16x4 => {
            put(bytemuck::bytes_of(&[x, y, z, w].map(|x| f16::from_f32(x).to_bits())));
        }
        Ty::UDec3 => put(&tens(0.0, 1023.0, 1.0).to_le_bytes()),
        Ty::Dec3N => put(&tens(-1.0, 1.0, 511.0).to_le_bytes()),
    }
}
