//! Shader code that declares a plan's attributes and applies their fixes.

use std::fmt::{self, Write};

use crate::binding::{Attribute, Fetch, Fix, Plan};
use crate::layout::Number;

/// How one shading language spells the few things that are needed.
pub(super) struct Dialect {
    /// The scalar type of an unsigned integer.
    uint: &'static str,
    /// The vector types of floats, signed and unsigned integers, with `#` for their length.
    vectors: [&'static str; 3],
    /// Whether a scalar stands for a vector beside one.
    broadcasts: bool,
    /// Declares an attribute, given its type and its name.
    input: fn(&Attribute, &str, &str) -> String,
    /// Whether inputs are members of a struct, and not globals.
    input_struct: bool,
    /// Declares a member of `Vertex`, with `#` for its name.
    member: &'static str,
    /// What closes a struct.
    close: &'static str,
    /// The lines of `fetch_vertex` up to its first assignment.
    opening: &'static str,
}

pub(super) const WGSL: Dialect = Dialect {
    uint: "u32",
    vectors: ["vec#f", "vec#i", "vec#u"],
    broadcasts: false,
    input: |attribute, ty, name| format!("@location({}) {name}: {ty},", attribute.location),
    input_struct: true,
    member: "#: vec4f,",
    close: "}",
    opening: "fn fetch_vertex(input: VertexInput) -> Vertex {\n    var v: Vertex;",
};

pub(super) const GLSL: Dialect = Dialect {
    uint: "uint",
    vectors: ["vec#", "ivec#", "uvec#"],
    broadcasts: true,
    input: |attribute, ty, name| {
        format!("layout(location = {}) in {ty} {name};", attribute.location)
    },
    input_struct: false,
    member: "vec4 #;",
    close: "};",
    opening: "Vertex fetch_vertex() {\n    Vertex v;",
};

pub(super) const HLSL: Dialect = Dialect {
    uint: "uint",
    vectors: ["float#", "int#", "uint#"],
    broadcasts: true,
    input: |attribute, ty, name| format!("{ty} {name} : {};", attribute.element.semantic),
    input_struct: true,
    member: "float4 #;",
    close: "};",
    opening: "Vertex fetch_vertex(VertexInput input) {\n    Vertex v;",
};

pub(super) const MSL: Dialect = Dialect {
    input: |attribute, ty, name| format!("{ty} {name} [[attribute({})]];", attribute.location),
    ..HLSL
};

impl Dialect {
    pub(super) fn write(&self, out: &mut String, plan: &Plan) -> fmt::Result {
        let named = || plan.attributes().iter().map(|a| (a, a.element.semantic.identifier()));
        let (indent, input) = if self.input_struct { ("    ", "input.") } else { ("", "") };
        if self.input_struct {
            writeln!(out, "struct VertexInput {{")?;
        }
        for (attribute, name) in named() {
            let declaration = (self.input)(attribute, &self.received(attribute.fetch), &name);
            writeln!(out, "{indent}{declaration}")?;
        }
        if self.input_struct {
            writeln!(out, "{}", self.close)?;
        }

        writeln!(out, "\n// The four floats that Direct3D 9 gives a shader.\nstruct Vertex {{")?;
        for (_, name) in named() {
            writeln!(out, "    {}", self.member.replace('#', &name))?;
        }
        writeln!(out, "{}\n\n{}", self.close, self.opening)?;
        for (attribute, name) in named() {
            let value = format!("{input}{name}");
            if let Some(fallback) = attribute.fallback {
                let (ty, fixed) = (self.received(fallback), self.fix(fallback.fix, &value));
                writeln!(out, "    // With the fallback format, declare it {ty} and use {fixed}")?;
            }
            writeln!(out, "    v.{name} = {};", self.fix(attribute.fetch.fix, &value))?;
        }
        writeln!(out, "    return v;\n}}")
    }

    fn vectors(&self, length: &str) -> [String; 3] {
        self.vectors.map(|vector| vector.replace('#', length))
    }

    /// The type of an input. Every API fills a short one out from (0, 0, 0, 1).
    fn received(&self, fetch: Fetch) -> String {
        let [floats, signed, unsigned] = self.vectors("4");
        match fetch.format.received() {
            _ if fetch.fix.contains(Fix::UNPACK) => self.uint.to_owned(),
            Number::Uint => unsigned,
            Number::Sint => signed,
            _ => floats,
        }
    }

    /// The expression that applies `fix` to `input`.
    fn fix(&self, fix: Fix, input: &str) -> String {
        let [floats, signed, unsigned] =
            self.vectors(if fix.contains(Fix::SET_W) { "3" } else { "4" });
        let all = |ty: &str, scalar: &str| {
            if self.broadcasts { scalar.to_owned() } else { format!("{ty}({scalar})") }
        };
        let mut x = input.to_owned();
        if fix.contains(Fix::UNPACK) {
            x = format!("{unsigned}({x}, {x} >> 10u, {x} >> 20u)");
        } else if fix.contains(Fix::SET_W) {
            x += ".xyz";
        }
        if fix.contains(Fix::SIGN_EXTEND) {
            x = format!("{signed}({x} << {by}) >> {by}", by = all(&unsigned, "22"));
        } else if fix.contains(Fix::UNPACK) {
            x = format!("{x} & {}", all(&unsigned, "1023u"));
        }
        if fix.contains(Fix::TO_FLOAT) {
            x = format!("{floats}({x})");
        }
        if fix.contains(Fix::NORMALIZE) {
            x = format!("max({x} / 511.0, {})", all(&floats, "-1.0"));
        }
        if fix.contains(Fix::SWAP_XZ) {
            x += ".zyxw";
        }
        if fix.contains(Fix::SET_W) {
            x = format!("{}({x}, 1.0)", self.vectors("4")[0]);
        }
        x
    }
}
