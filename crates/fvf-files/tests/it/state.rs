//! STATE files.

use fvf::state::{FogMode, LightType, TexGen};
use fvf_files::state::Settings;

#[test]
fn toml_and_json_give_one_state_in_any_spelling() {
    let toml = "
        d3drs_lighting = 'FALSE'
        FogVertexMode = 'D3DFOG_EXP2'
        ambient = 0x80FF0000
        world = [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 0, 0, 1]]
        stages.1.TEXCOORDINDEX = 'D3DTSS_SPHEREMAP'
        constants = { c1 = [1, 2, 3, 4, 5, 6, 7, 8], i0 = [3, 0, 1, 0], B2 = true }
        [[lights]]
        type = 'point'
        diffuse = [1, 0.5, 0]";
    let json = r#"{"version": 1, "LIGHTING": 0, "FOGVERTEXMODE": 2, "AMBIENT": "0x80ff0000",
        "world": {"0": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1]},
        "stages": [{}, {"TEXCOORDINDEX": "0x00040001"}],
        "constants": {"c1": [1, 2, 3, 4], "c2": [5, 6, 7, 8], "i0": [3, 0, 1, 0], "b2": true},
        "lights": [{"type": "POINT", "diffuse": [1, 0.5, 0, 1]}]}"#;
    let [state, other] = [toml, json].map(|text| Settings::from_text(text, None).unwrap().state);
    assert_eq!(state, other);
    assert!(!state.modes.lighting && !state.modes.clipping);
    assert_eq!(
        (state.modes.fog_mode, state.modes.stages[1].generator),
        (FogMode::Exp2, TexGen::SphereMap)
    );
    assert_eq!(state.ambient, [1.0, 0.0, 0.0, 128.0 / 255.0]);
    assert_eq!(state.world[0][3], [5.0, 0.0, 0.0, 1.0]);
    assert_eq!((state.lights[&0].ty, state.lights[&0].enabled), (LightType::Point, true));
    assert_eq!(state.constants.booleans, [false, false, true]);
}

#[test]
fn texture_stage_flags_are_spelt_as_in_c() {
    let read = |text: &str| Settings::from_text(text, None).unwrap().state;
    let named = "TEXCOORDINDEX = 'D3DTSS_TCI_CAMERASPACEPOSITION | 2'
        TEXTURETRANSFORMFLAGS = 'D3DTTFF_COUNT3 | D3DTTFF_PROJECTED'";
    assert_eq!(read(named), read("TEXCOORDINDEX = 0x20002\nTEXTURETRANSFORMFLAGS = 259"));
    let stage = read(named).modes.stages[0];
    assert_eq!((stage.generator, stage.set), (TexGen::Position, 2));
    assert_eq!((stage.transform_count, stage.projected), (3, true));
}

#[test]
fn a_bad_state_names_its_key() {
    for (text, message) in [
        (r#"{"LIGTHING": false}"#, "`LIGTHING`: unknown key; did you mean `LIGHTING`?"),
        (
            r#"{"lights": [{"type": "SPOT", "rnage": 1}]}"#,
            "`lights[0].rnage`: unknown key; did you mean `range`?",
        ),
        (r#"{"lights": [{}]}"#, "`lights[0]`: a light needs a `type`"),
        (r#"{"lights": [{"type": 1, "attenuation": [-1, 0, 0]}]}"#, "may not be negative"),
        (r#"{"view": [1, 2]}"#, "`view`: expected 16 numbers, but found [1,2]"),
        (r#"{"world": {"256": []}}"#, "`world.256`: these are numbered from 0 to 255"),
        (r#"{"FOGVERTEXMODE": "THICK"}"#, "one of NONE, EXP, EXP2, LINEAR"),
        (r#"{"lighting": true, "LIGHTING": false}"#, "`lighting` has set this already"),
        (r#"{"constants": {"c8192": [0, 0, 0, 0]}}"#, "the last is 8191"),
        (r#"{"constants": {"i0": [0.5, 0, 0, 0]}}"#, "`constants.i0`: expected four numbers"),
        (r#"{"constants": {"tint": 1}}"#, "`constants.tint`: this is no register"),
        (r#"{"version": 2}"#, "`version`: expected a whole number from 1 to 1"),
        ("{\n\"LIGHTING\": nope}", "line 2"),
        ("// unlit\n{}", "JSON has no comments"),
        ("TEXTURETRANSFORMFLAGS = 'COUNT5'", "any of DISABLE, COUNT1"),
        ("\nLIGHTING = ", "line 2"),
    ] {
        let error = Settings::from_text(text, None).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
