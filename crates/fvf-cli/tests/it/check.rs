//! `fvf check`. The core's tests cover each rule.

use crate::support::Folder;

/// Each finding as its severity and its rule.
#[track_caller]
fn findings(arguments: &str, status: i32) -> Vec<String> {
    let folder = Folder::new();
    folder.write("a.vsh", "vs_1_1\ndcl_position v0\ndcl_normal v1\nmov oPos, v0\nmov oT0, v1");
    let report = folder.json(&format!("check {arguments}"), status);
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| format!("{} {}", it["severity"], it["rule"]).replace('"', "")).collect()
}

#[test]
fn only_an_error_fails_and_strict_makes_more_of_them() {
    assert_eq!(findings("0x112", 0), [""; 0]);
    assert_eq!(findings("position:float3,normal:float3@14", 1), ["error offset-aligned"]);
    assert_eq!(findings("xyzrhw|normal", 0), ["warning fvf-rhw-normal"]);
    assert_eq!(findings("xyzrhw|normal --strict", 1), ["error fvf-rhw-normal"]);
}

#[test]
fn each_option_brings_in_its_rules() {
    for (layout, option, rule) in [
        ("position:short4", "--fixed-function", "ff-position"),
        ("position:float3,normal:dec3n", "--decl-types 0", "type-cap"),
        ("positiont:float4,texcoord1:float2", "--driver pre9", "pre9-tex-dense"),
        ("xyz|normal", "--draw triangles --stride 20", "stride-covers"),
        ("xyz", "--shader a.vsh", "vs1-inputs-present"),
        ("position:short4", "--as-output", "out-types"),
    ] {
        assert_eq!(findings(&format!("{layout} --strict"), 0), [""; 0]);
        assert_eq!(findings(&format!("{layout} --strict {option}"), 1), [format!("error {rule}")]);
    }
}

#[test]
fn a_number_out_of_range_is_a_finding_with_its_line() {
    let folder = Folder::new();
    folder.write("a.h", "{ 0, 0, 2, 0, 0, 0 },\n{ 0, 12, 18, 0, 3, 0 },\nD3DDECL_END()\n");
    let (report, _) = folder.line("check @a.h", 1);
    assert!(
        report.contains("error[type-range]") && report.contains("element 1, line 2"),
        "{report}"
    );
}
