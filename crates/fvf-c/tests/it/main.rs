//! The header, and C programs built against the installed library.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use fvf::{ElementType, Method, Usage};
use serde_json::Value;
use tempfile::TempDir;

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs a script in `folder`, with `$HERE` as this crate's, and returns what it prints.
fn shell(folder: &Path, script: &str) -> String {
    let run = Command::new("sh")
        .args(["-euc", script])
        .current_dir(folder)
        .env("HERE", here())
        .output()
        .unwrap();
    let [out, err] =
        [run.stdout, run.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(run.status.success(), "{script}\n{out}{err}");
    out
}

/// A folder with the library installed under `prefix`. `cargo test` does not build one itself.
fn installed() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let built: PathBuf = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().into();
    shell(here(), concat!(env!("CARGO"), " build --quiet --package fvf-c"));
    shell(folder.path(), &format!("sh \"$HERE/install.sh\" prefix '{}'", built.display()));
    folder
}

fn run_under_sanitizers(folder: &Path, program: &str) {
    let flags = "-std=c99 -Wall -Wextra -Wno-missing-field-initializers -Werror -fsanitize=address,undefined";
    let script = format!(
        "export PKG_CONFIG_PATH=prefix/lib/pkgconfig LD_LIBRARY_PATH=prefix/lib
         gcc {flags} -I. \"$HERE/tests/it/{program}\" $(pkg-config --cflags --libs fvf) && ./a.out"
    );
    assert_eq!(shell(folder, &script), "passed\n");
}

#[test]
fn the_header_matches_the_source() {
    let config = cbindgen::Config::from_file(here().join("cbindgen.toml")).unwrap();
    let (mut header, path) = (Vec::new(), here().join("include/fvf.h"));
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(here().join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var_os("FVF_RECORD").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == header, "run this test with FVF_RECORD=1");
    let version = format!("Version: {}\n", env!("CARGO_PKG_VERSION"));
    assert!(include_str!("../../package/fvf.pc").contains(&version));
}

#[test]
#[ignore = "needs gcc and pkg-config"]
fn every_function_works_and_refuses_bad_arguments() {
    run_under_sanitizers(installed().path(), "api.c");
}

#[test]
#[ignore = "needs gcc and pkg-config"]
fn the_d3dx_functions_give_the_recorded_results() {
    let mut calls = String::new();
    for file in ["fvf_to_decl_d3dx", "decl_to_fvf_d3dx", "fvf_size", "decl_size", "half_d3dx"] {
        let json =
            std::fs::read(here().join(format!("../fvf/tests/data/formats/{file}.json"))).unwrap();
        for case in serde_json::from_slice::<Value>(&json).unwrap()["cases"].as_array().unwrap() {
            writeln!(calls, "{}", call(file, case).replace('"', "")).unwrap();
        }
    }
    let folder = installed();
    std::fs::write(folder.path().join("cases.h"), calls).unwrap();
    run_under_sanitizers(folder.path(), "d3dx.c");
}

/// A case as a call of one of the macros of `d3dx.c`.
fn call(file: &str, case: &Value) -> String {
    let row = |row: &Value| {
        let code = |n: usize, of: fn(&str) -> Option<u8>| {
            row[n].as_str().map_or(row[n].clone(), |name| of(name).into())
        };
        let ty = code(2, |name| ElementType::from_name(name).map(ElementType::code));
        let method = code(3, |name| Method::from_name(name).map(Method::code));
        let usage = code(4, |name| Usage::from_name(name).map(Usage::code));
        format!("{{ {}, {}, {ty}, {method}, {usage}, {} }},", row[0], row[1], row[5])
    };
    let (list, fvf) = (
        String::from_iter(case["elements"].as_array().into_iter().flatten().map(row)),
        &case["fvf"],
    );
    match (file, case.get("error")) {
        ("fvf_to_decl_d3dx", None) => format!("TO_LIST({fvf}, {list})"),
        ("fvf_to_decl_d3dx", _) => format!("NO_LIST({fvf})"),
        ("decl_to_fvf_d3dx", None) => format!("TO_FVF({fvf}, {list})"),
        ("decl_to_fvf_d3dx", _) => format!("NO_FVF({list})"),
        ("fvf_size", _) => format!("FVF_SIZE({fvf}, {})", case["size"]),
        ("decl_size", _) => {
            let sizes = case["stream_sizes"].as_array().unwrap().iter().enumerate();
            sizes
                .map(|(stream, size)| {
                    format!("LIST_SIZE({}, {stream}, {size}, {list})", case["length"])
                })
                .collect()
        }
        _ => format!(
            "HALF({}, {}, {}, {}, {})",
            case["f32"], case["half"][0], case["half"][1], case["back"][0], case["back"][1]
        ),
    }
}

#[test]
#[ignore = "needs gcc and MinGW"]
fn the_headers_compile_alone_and_after_direct3d() {
    let folder = tempfile::tempdir().unwrap();
    let user = "int f(D3DXFLOAT16 *h, float *x) { D3DVERTEXELEMENT9 d[MAX_FVF_DECL_SIZE]; DWORD c;
        D3DXFloat32To16Array(h, x, 1); return D3DXDeclaratorFromFVF(2, d) + D3DXFVFFromDeclarator(d, &c); }\n";
    for (prefix, before) in [
        ("", "stddef.h"),
        ("x86_64-w64-mingw32-", "stddef.h"),
        ("x86_64-w64-mingw32-", "d3d9.h"),
        ("x86_64-w64-mingw32-", "d3dx9.h"),
    ] {
        std::fs::write(
            folder.path().join("user.c"),
            format!("#include <{before}>\n#include <fvf_d3dx9.h>\n{user}"),
        )
        .unwrap();
        for compiler in ["gcc -std=c99", "g++ -x c++"] {
            let script = format!(
                "{prefix}{compiler} -Wall -Wextra -pedantic -Werror -fsyntax-only -I\"$HERE/include\" user.c"
            );
            assert_eq!(shell(folder.path(), &script), "");
        }
    }
}

#[test]
#[ignore = "needs CMake and g++"]
fn the_wrapper_example_builds_with_cmake_and_runs() {
    let script = "cmake -S \"$HERE/examples\" -B build -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" >&2 && cmake --build build >&2 && build/wrapper";
    assert_eq!(
        shell(installed().path(), script),
        "15 vertices, 16 triangles\nfirst corner at 640, 240\n"
    );
}
