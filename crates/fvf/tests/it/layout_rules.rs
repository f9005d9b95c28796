//! The validator: the recorded cases, and each rule broken and kept.

use fvf::layout::rules::{
    Caps, DrawCall, Driver, Finding, IndexBounds, Level, Pipeline, Purpose, Rule, Severity, Shape,
    Validator,
};
use fvf::layout::{LayoutText, RawElement};
use fvf::{ElementType, Usage};

use crate::conformance::{cases, hex_u32, raw_elements};

fn check(validator: &Validator, text: &str) -> Vec<Finding> {
    validator.check_text(&text.parse::<LayoutText>().unwrap())
}

/// A validator whose default is changed by each of these words.
fn validator(words: &str) -> Validator {
    let mut v = Validator::default();
    let draw = |shape| Purpose::Draw(DrawCall { shape, ..DrawCall::default() });
    let indexed = |promised| {
        let indices = Some(IndexBounds { promised, used: 2..=9 });
        Purpose::Draw(DrawCall { indices, ..DrawCall::default() })
    };
    for word in words.split_whitespace() {
        match word {
            "strict" => v.level = Level::Strict,
            "fixed" => v.pipeline = Pipeline::FixedFunction,
            "vs1" => {
                v.pipeline = Pipeline::Shader { version: 1, inputs: vec![Usage::Normal.into()] }
            }
            "vs2" => {
                v.pipeline = Pipeline::Shader { version: 2, inputs: vec![Usage::Normal.into()] }
            }
            "dx7" => v.caps.driver = Driver::Dx7,
            "dx8" => v.caps.driver = Driver::Dx8,
            "pre9" => v.caps.driver = Driver::Pre9,
            "dx9_no_ps3" => v.caps.driver = Driver::Ps2,
            "no-share" => v.caps.dev_caps2 &= !0x40,
            "no-patches" => v.caps.dev_caps &= !0x0040_0000,
            "no-dmap" => v.caps.dev_caps2 &= !0x02,
            "no-presampled" => v.caps.dev_caps2 &= !0x20,
            "no-10-bit" => v.caps.decl_types = 0x30F,
            "two-sets" => v.caps.fvf_caps = 2,
            "two-streams" => v.caps.max_streams = 2,
            "flat-textures" => v.caps.texture_caps = 0,
            "points" => v.purpose = draw(Shape::Points),
            "lines" => v.purpose = draw(Shape::Lines),
            "triangles" => v.purpose = draw(Shape::Triangles),
            "npatches" => v.purpose = draw(Shape::NPatches),
            "rect" => v.purpose = draw(Shape::RectPatch),
            "tri" => v.purpose = draw(Shape::TriPatch),
            "stride-16" => {
                v.purpose = Purpose::Draw(DrawCall { strides: vec![16, 0], ..DrawCall::default() });
            }
            "promise-2-9" => v.purpose = indexed(2..10),
            "promise-2-8" => v.purpose = indexed(2..9),
            "promise-3-9" => v.purpose = indexed(3..10),
            "output" => v.purpose = Purpose::Output,
            _ => panic!("no such setting: {word}"),
        }
    }
    v
}

#[test]
fn creation_fails_where_windows_fails() {
    for case in cases("formats/create_decl_runtime.json") {
        let findings = validator("").check_raw(&raw_elements(&case["elements"]));
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        let rules: Vec<_> = errors.map(|finding| finding.rule.name()).collect();
        assert_eq!(rules, Vec::from_iter(case["rule"].as_str()), "{case}");
    }
}

#[test]
fn the_strict_level_follows_the_documentation() {
    for case in cases("formats/validation_documented.json") {
        let mut words = String::from("strict");
        let mut decl_types = Caps::default().decl_types;
        for (key, value) in case["context"].as_object().into_iter().flatten() {
            match key.as_str() {
                "decl_types" => decl_types = hex_u32(value),
                "share_offset" if *value == false => words += " no-share",
                _ => words += &format!(" {}", value.as_str().unwrap()),
            }
        }
        let mut validator = validator(&words);
        validator.caps.decl_types = decl_types;
        let findings = validator.check_raw(&raw_elements(&case["elements"]));
        match case["rule"].as_str() {
            Some(rule) => assert!(
                findings.iter().any(|f| f.rule.name() == rule && f.severity == Severity::Error),
                "{case}: {findings:?}"
            ),
            None => assert_eq!(findings, [], "{case}"),
        }
    }
}

/// A layout that keeps a rule must have no finding at all.
#[test]
fn each_rule_is_broken_by_one_layout_and_kept_by_another() {
    let mut tested = Vec::new();
    let mut messages = String::new();
    for paragraph in include_str!("../data/rules.txt").split("\n\n").skip(1) {
        let (name, examples) = paragraph.split_once('\n').unwrap();
        let rule = *Rule::ALL.iter().find(|rule| rule.name() == name).expect(name);
        for example in examples.lines() {
            let (verdict, example) = example.trim().split_once(" (").unwrap();
            let (words, text) = example.split_once(") ").unwrap();
            let text = text.replace("SIXTY_FOUR", &sixty_four_elements());
            let findings = check(&validator(words), &text);
            if verdict == "breaks" {
                let finding = findings.iter().find(|finding| finding.rule == rule);
                messages +=
                    &format!("{}\n", finding.unwrap_or_else(|| panic!("{name}: {example}")));
            } else {
                assert_eq!(findings, [], "{name}: {example}");
            }
            tested.push((rule, verdict));
        }
    }
    for &rule in Rule::ALL {
        assert!(tested.contains(&(rule, "breaks")) && tested.contains(&(rule, "keeps")), "{rule}");
    }
    insta::assert_snapshot!(messages);
}

fn sixty_four_elements() -> String {
    let usages = ["texcoord", "color", "normal", "tangent"];
    (0..64).map(|i| format!("{}{}:float1, ", usages[i / 16], i % 16)).collect()
}

#[test]
fn every_finding_is_reported_with_its_element() {
    let text = "{0,0,2,0,0,0}, {16,13,300,7,14,16}, {0,12,2,0,0,0}";
    let found: Vec<_> = check(&validator(""), text).iter().map(|f| (f.element, f.rule)).collect();
    let expected = [
        (None, Rule::EndMarker),
        (Some(1), Rule::TypeRange),
        (Some(1), Rule::MethodRange),
        (Some(1), Rule::UsageRange),
        (Some(1), Rule::UsageIndexRange),
        (Some(1), Rule::StreamRange),
        (Some(1), Rule::OffsetAligned),
        (Some(2), Rule::UniqueSemantic),
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_unreadable_element_is_not_also_called_missing() {
    let findings = check(&validator("fixed"), "{0,0,18,0,0,0}, D3DDECL_END()");
    assert_eq!(Vec::from_iter(findings.iter().map(|f| f.rule)), [Rule::TypeRange]);
}

#[test]
fn the_strict_level_turns_warnings_into_errors() {
    let severity = |words, text| check(&validator(words), text)[0].severity;
    assert_eq!(severity("", "fog:float1, fog:float1"), Severity::Warning);
    assert_eq!(severity("strict", "fog:float1, fog:float1"), Severity::Error);
    assert_eq!(severity("strict tri", "texcoord:unused:uv"), Severity::Warning);
}

#[test]
fn each_type_needs_its_bit_of_decl_types() {
    let bits = [0, 0, 0, 0, 0, 1, 0, 0, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0];
    assert_eq!(Vec::from_iter(ElementType::ALL.iter().map(|&ty| Caps::decl_type_bit(ty))), bits);
}

#[test]
fn a_list_that_passes_is_a_layout() {
    let mut random = fastrand::Rng::with_seed(2);
    let settings = ["", "fixed dx8 no-share rect", "fixed dx7 stride-16", "output", "vs1 points"];
    for round in 0..5000 {
        let list = (0..random.usize(..6)).map(|_| {
            let bytes = [3, 0, 8, 0, 18, 7, 14, 2].map(|max| random.u8(..=max));
            RawElement::from_bytes(bytes)
        });
        let list: Vec<_> = list.chain([RawElement::END]).collect();
        let findings = validator(settings[round % settings.len()]).check_raw(&list);
        let ranges = [Rule::TypeRange, Rule::MethodRange, Rule::UsageRange];
        let in_range = findings.iter().all(|finding| !ranges.contains(&finding.rule));
        assert_eq!(fvf::Layout::from_raw(list).is_ok(), in_range);
    }
}
