//! Layouts as people type and paste them.

use fvf::layout::{Form, LayoutText, ParseProblem};
use fvf::{Element, ElementType, Fvf, Layout, Method, Semantic, Usage};
use serde_json::json;

use crate::conformance::layout;

/// Ways to write XYZ, NORMAL and one texture set.
const SPELLINGS: &[(Form, &str)] = &[
    (Form::Fvf, "0x112"),
    (Form::Fvf, "274"),
    (Form::Fvf, "0x00000112UL"),
    (Form::Fvf, "112h"),
    (Form::Fvf, "\u{FEFF}xyz|normal|tex1,\n"),
    (Form::Fvf, "XYZ\u{A0}| NORMAL | TEX0 | TEX1 | TEXCOORDSIZE2(0)"),
    (Form::Fvf, "normal | D3DFVF_XYZ + 0x100"),
    (Form::Fvf, "#define D3DFVF_CUSTOMVERTEX (D3DFVF_XYZ|D3DFVF_NORMAL|D3DFVF_TEX1)"),
    (Form::Fvf, "#define MY_FVF ( D3DFVF_XYZ /* where */ | \\ \n D3DFVF_NORMAL \\\n | D3DFVF_TEX1 ) // uv"),
    (Form::Fvf, "#define MY_FVF D3DFVF_XYZ |\n D3DFVF_NORMAL\n | D3DFVF_TEX1"),
    (Form::Fvf, "#ifndef V_H\n#define V_H\n#define MY_FVF 0x112\n#endif"),
    (Form::Fvf, "#define VERSION 3\n#define MY_FVF 0x112"),
    (Form::Fvf, "dwFVF = ( D3DFVF_XYZ | D3DFVF_NORMAL | (1 << D3DFVF_TEXCOUNT_SHIFT) );"),
    (Form::Fvf, "const DWORD Vertex::FVF = (DWORD)(D3DFVF_XYZ | D3DFVF_NORMAL) | D3DFVF_TEX1;"),
    (Form::Fvf, "public: enum { FVF = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1 };"),
    (Form::Fvf, "DWORD code() { return (D3DFVF_XYZ | D3DFVF_NORMAL) | D3DFVF_TEX1; }"),
    (Form::Fvf, "if (FAILED(hr = device->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)))"),
    (Form::Fvf, "device->SetFVF(0x112);"),
    (Form::Fvf, "d->CreateVertexBuffer(3 * sizeof(V), 0, D3DFVF_XYZ | 0x110, D3DPOOL_DEFAULT, &vb, NULL);"),
    (Form::Fvf, "17 IDirect3DDevice9::SetFVF(this = 0x1d0, FVF = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1) = D3D_OK"),
    (
        Form::Fvf,
        "#pragma once\n#include <d3d9.h>\nstruct V { float x, y, z, nx, ny, nz, u, v; };
         static const int FACES[] = { 0, 1, 2, 2, 3, 0 };
         #define D3DFVF_V (D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
         void set() { device->SetFVF(D3DFVF_V); }",
    ),
    (Form::List, "position:float3, normal:float3, texcoord:float2"),
    (Form::List, "position0 : float3 @ 0; normal[0]:float3@0xC; texcoord0:D3DDECLTYPE_FLOAT2:default,"),
    (Form::List, "# the ship\nstream 0:\n position:float3\n normal:float3 // lit\n\n texcoord:float2\n"),
    (Form::Initialiser, "{0,0,2,0,0,0},{0,12,2,0,3,0},{0,24,1,0,5,0},{255,0,17,0,0,0}"),
    (Form::Initialiser, "{0,0,2,0,0}, {0,12,2,0,3}, {0,24,1,0,5,0}"),
    (Form::Initialiser, "{0,00,float3,default,position,0} {0,12,2,0,normal} {0,24,1,0,5,0,},"),
    (
        Form::Initialiser,
        "static const D3DVERTEXELEMENT9 Vertex::DECL[MAX_FVF_DECL_SIZE] =
         {
             // stream, offset, type; {method}
             { 0, 0, D3DDECLTYPE_FLOAT3, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_POSITION, 0 },
             { 0, sizeof(D3DXVECTOR3), D3DDECLTYPE_FLOAT3, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_NORMAL, 0 },
             /* { 0, 24, D3DDECLTYPE_D3DCOLOR, D3DDECLMETHOD_DEFAULT, D3DDECLUSAGE_COLOR, 0 }, */
             { 0, (WORD)(sizeof(float) * (3 + 3)), D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0u },
             D3DDECL_END(),
         };
         device->CreateVertexDeclaration(Vertex::DECL, &decl);",
    ),
    (
        Form::Apitrace,
        "231 IDirect3DDevice9::CreateVertexDeclaration(this = 0x1d0a8, pVertexElements = {\
         {Stream = 0, Offset = 0, Type = D3DDECLTYPE_FLOAT3, Method = D3DDECLMETHOD_DEFAULT, Usage = D3DDECLUSAGE_POSITION, UsageIndex = 0}, \
         {Stream = 0, Offset = 12, Type = D3DDECLTYPE_FLOAT3, Method = D3DDECLMETHOD_DEFAULT, Usage = D3DDECLUSAGE_NORMAL, UsageIndex = 0}, \
         {Stream = 0, Offset = 24, Type = D3DDECLTYPE_FLOAT2, Method = D3DDECLMETHOD_DEFAULT, Usage = D3DDECLUSAGE_TEXCOORD, UsageIndex = 0}, \
         {Stream = 255, Offset = 0, Type = D3DDECLTYPE_UNUSED, Method = D3DDECLMETHOD_DEFAULT, Usage = D3DDECLUSAGE_POSITION, UsageIndex = 0}\
         }, ppDecl = &0x2f1c0) = D3D_OK",
    ),
    (
        Form::D3d8,
        "D3DVSD_STREAM(0), D3DVSD_REG(D3DVSDE_POSITION, D3DVSDT_FLOAT3), D3DVSD_REG(3, 2),
         D3DVSD_REG( 7, D3DVSDT_FLOAT2 ), D3DVSD_END()",
    ),
    (Form::D3d8, "DWORD d[] = { 0x20000000, 0x40020000, 0x40020003, 0x40010007, 0, 0xFFFFFFFF };"),
];

#[test]
fn every_spelling_gives_the_same_layout() {
    let expected = layout(&json!([
        [0, 0, "FLOAT3", "DEFAULT", "POSITION", 0],
        [0, 12, "FLOAT3", "DEFAULT", "NORMAL", 0],
        [0, 24, "FLOAT2", "DEFAULT", "TEXCOORD", 0]
    ]));
    for &(form, text) in SPELLINGS {
        let line_ends = [text.replace('\n', "\r\n"), text.replace('\n', "\r")];
        for text in [text.into(), text.to_lowercase(), text.to_uppercase()].iter().chain(&line_ends)
        {
            let parsed: LayoutText = text.parse().unwrap_or_else(|e| panic!("{text}: {e}"));
            assert_eq!((parsed.form(), parsed.layout()), (form, Ok(expected.clone())), "{text}");
        }
    }
}

#[test]
fn flags_have_the_values_of_the_header() {
    for (text, code) in [
        ("D3DFVF_XYZ | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(1)", 0x0004_0202),
        ("XYZ | XYZB1", 0x6),
        (
            "xyzw | psize | diffuse | specular | tex8 | texcoordsize1(7) | texcoordsize4(0)",
            0xC002_48E2,
        ),
        ("xyzb5 | lastbeta_ubyte4 | lastbeta_d3dcolor", 0x900E),
        ("tex1 | D3DFVF_TEXTUREFORMAT1 << 16", 0x0003_0100),
        ("D3DFVF_RESERVED0 | RESERVED2 | TEXCOUNT_MASK | POSITION_MASK", 0x6F0F),
    ] {
        assert_eq!(text.parse::<LayoutText>().unwrap().fvf(), Some(Fvf(code)), "{text}");
    }
}

#[test]
fn flags_that_merge_are_refused_with_the_code_that_c_computes() {
    for (text, computed) in [
        ("XYZ | XYZRHW", 0x6),
        ("xyz | tex1 | normal | tex2", 0x312),
        ("tex1 | texcoordsize3(0) | texcoordsize4(0)", 0x0003_0100),
    ] {
        let problem = text.parse::<LayoutText>().unwrap_err().problem;
        assert!(
            matches!(problem, ParseProblem::Merged { code, .. } if code.0 == computed),
            "{text}"
        );
    }
}

#[test]
fn an_entry_follows_the_last_one_of_its_stream() {
    let text =
        "position:float3, normal:float3:crossuv, stream1 diffuse:d3dcolor@8, specular:d3dcolor,
                stream 0, texcoord1:unused:uv, sample:float2:lookup, fog:float1@4, depth:float1";
    let expected = layout(&json!([
        [0, 0, "FLOAT3", "DEFAULT", "POSITION", 0],
        [0, 0, "FLOAT3", "CROSSUV", "NORMAL", 0],
        [1, 8, "D3DCOLOR", "DEFAULT", "COLOR", 0],
        [1, 12, "D3DCOLOR", "DEFAULT", "COLOR", 1],
        [0, 0, "UNUSED", "UV", "TEXCOORD", 1],
        [0, 12, "FLOAT2", "LOOKUP", "SAMPLE", 0],
        [0, 4, "FLOAT1", "DEFAULT", "FOG", 0],
        [0, 8, "FLOAT1", "DEFAULT", "DEPTH", 0]
    ]));
    assert_eq!(text.parse(), Ok(expected));
}

#[test]
fn every_layout_prints_in_a_form_that_parses_back() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..3000 {
        let elements = (0..random.usize(..8)).map(|_| Element {
            stream: *random.choice(&[0, 0, 1, 15]).unwrap(),
            offset: *random.choice(&[0, 0, 4, 8, 12, 13, u16::MAX]).unwrap(),
            ty: *random.choice(ElementType::ALL).unwrap(),
            method: *random.choice(Method::ALL).unwrap(),
            semantic: Semantic::new(*random.choice(Usage::ALL).unwrap(), random.u8(..16)),
        });
        let layout = Layout::new(elements).unwrap();
        assert_eq!(layout.to_string().parse().as_ref(), Ok(&layout), "{layout}");
    }
}

#[test]
fn a_semantic_parses_alone() {
    assert_eq!("TEXCOORD12".parse(), Ok(Semantic::new(Usage::TexCoord, 12)));
    assert_eq!(" specular".parse(), Ok(Semantic::new(Usage::Color, 1)));
    assert!(["texcoord16", "normal:float3", ""].iter().all(|t| t.parse::<Semantic>().is_err()));
}

#[test]
fn errors_point_at_the_text() {
    let texts = [
        "",
        "// nothing",
        "0x11g",
        "1a2",
        "00000112",
        "0x100000000",
        "0x113",
        "-1",
        "xyz|nromal",
        "D3DFVF_XYZ | D3DFVF_DIFUSE",
        "D3DFVF_XYZ | D3DFV_NORMAL",
        "xyz | tex9",
        "xyz | banana",
        "xyz normal",
        "D3DFVF_XYZ, D3DFVF_NORMAL",
        "nromal, D3DFVF_XYZ",
        "fvf = D3DFVF_XYZ, D3DFVF_NORMAL;",
        "xyz || normal",
        "(xyz | normal",
        "xyz | normal /* open",
        "xyz | xyzrhw",
        "tex1 | texcoordsize3(8)",
        "fvf = lit ? D3DFVF_XYZ : D3DFVF_XYZRHW;",
        "#define A D3DFVF_XYZ\n#define B D3DFVF_XYZRHW",
        "#define A 0x112\n#define B (A | D3DFVF_DIFFUSE)",
        "positon:float3",
        "position float3",
        "position:float3, normal",
        "position:float3, colour:d3dcolor",
        "position:float3, normal:half4",
        "position:vec3",
        "position:float3, uv:float2",
        "position:float3, diffuse1:d3dcolor",
        "position:float3:crossvu",
        "position:float3@70000",
        "position:float3@65532, normal:float3",
        "position:float3, texcoord16:float2",
        "position:float3， normal:float3",
        "stream x: position:float3",
        "stream 1:",
        "{0, 0, D3DDECLTYPE_FLOT3, 0, 0, 0}",
        "{0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, D3DDECLMETHOD_DEFAULT, 0}",
        "{0, 0, D3DDECLTYPE_FLOAT3, 0}",
        "{0, 0, D3DDECLTYPE_FLOAT3, 0, 0, 0, 0}",
        "{0, 0, 2}, {0, 12, 2, 0, 3, 0}",
        "fvf = D3DFVF_XYZ\n#if LIT\n| D3DFVF_NORMAL\n#endif\n;",
        "#define A_FVF 0x112\n#define B_FVF D3DFVF_XYZ",
        "{0, offsetof(Vertex, normal), D3DDECLTYPE_FLOAT3, 0, 3, 0}",
        "{0, 0, 18, 0, 0, 0}, D3DDECL_END()",
        "{0, 0, 2, 0, 0, 0}, D3DDECL_ENF()",
        "{0, 0, 2, 0, 0, 0}, D3DDECL_END(), {0, 12, 2, 0, 3, 0}",
        "{0, 0, 2, 0, 0, 0},\n#ifdef LIT\n{0, 12, 2, 0, 3, 0},\n#endif\nD3DDECL_END()",
        "{Stream = 0, Ofset = 0, Type = 2, Method = 0, Usage = 0, UsageIndex = 0}",
        "D3DVSD_STREAM(0), D3DVSD_REG(D3DVSDE_POSITON, D3DVSDT_FLOAT3), D3DVSD_END()",
        "D3DVSD_STREAM(16), D3DVSD_END()",
        "D3DVSD_REG(0, 2), D3DVSD_END()",
        "D3DVSD_STREAM(0), D3DVSD_REG(0, 2)",
        "D3DVSD_STREAM(0), D3DVSD_END(), D3DVSD_REG(0, 2)",
        "D3DVSD_CONST(0, 1), 1.0f, 0, 0, 0, D3DVSD_END()",
    ];
    let reports = texts.map(|text| {
        let error = text.parse::<Layout>().expect_err(text);
        let (start, end) = (error.span.start, error.span.end);
        let marked = format!("{}»{}«{}", &text[..start], &text[start..end], &text[end..]);
        format!("{}\n    {error}\n", marked.replace('\n', "\\n"))
    });
    insta::assert_snapshot!(reports.concat());
}

#[test]
fn damaged_text_gives_a_span_within_it() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20_000 {
        let mut chars: Vec<_> = random.choice(SPELLINGS).unwrap().1.chars().collect();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..=chars.len());
            match random.u8(..3) {
                0 => chars.truncate(place),
                1 => drop(chars.drain(..place)),
                _ => chars.insert(
                    place,
                    random.choice("(){},;:=|#@\n9é/*".chars().collect::<Vec<_>>()).unwrap(),
                ),
            }
        }
        let text = String::from_iter(chars);
        if let Err(error) = text.parse::<Layout>() {
            assert!(text.get(error.span).is_some(), "{text}");
        }
    }
    assert!("(".repeat(100_000).parse::<Layout>().is_err());
}
