//! `fvf dump`

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Folder, floats, quad, shorts};

#[test]
fn the_table_has_aligned_columns_under_each_element() {
    let folder = Folder::new();
    let vertex = |position: &[f32], rest: [u8; 8]| [floats(position), rest.into()].concat();
    let vertices = [
        vertex(&[1.5, -20.25], [0, 51, 255, 255, 0xFF, 0xFF, 7, 0]),
        vertex(&[f32::NAN, 0.1], [255, 0, 0, 0, 0, 0x80, 0xFF, 0x7F]),
    ];
    folder.write("a.vb", vertices.concat());
    let (table, _) =
        folder.line("dump a.vb --layout position:float2,color:d3dcolor,texcoord1:short2", 0);
    let expected = [
        "          POSITION0 FLOAT2       COLOR0 D3DCOLOR    TEXCOORD1 SHORT2",
        "vertex           x       y      x    y    z    w            x      y",
        "     0         1.5  -20.25    1.0  0.2  0.0  1.0           -1      7",
        "     1         NaN     0.1    0.0  0.0  1.0  0.0       -32768  32767",
    ];
    assert_eq!(Vec::from_iter(table.lines()), expected);
}

#[test]
fn every_float_reads_back_exactly_on_any_number_of_threads() {
    let folder = Folder::new();
    let spread = (0..100_000_u32).map(|n| f32::from_bits(n.wrapping_mul(0x9E37_79B9)));
    let edges = [-0.0, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::from_bits(1)];
    let values: Vec<_> = spread.filter(|value| !value.is_nan()).chain(edges).collect();
    folder.write("a.vb", floats(&values));
    for options in ["--csv --threads 1", "--csv --threads 3", "--threads 2"] {
        let (text, _) = folder.line(&format!("dump a.vb --layout fog:float1 {options}"), 0);
        let rows = text.lines().skip_while(|line| !line.starts_with("vertex")).skip(1);
        let read = rows.enumerate().map(|(n, row)| {
            let (vertex, value) = row.trim().split_once([',', ' ']).unwrap();
            assert_eq!(vertex.parse(), Ok(n));
            value.trim().parse::<f32>().unwrap().to_bits()
        });
        assert!(read.eq(values.iter().map(|value| value.to_bits())));
    }
}

#[test]
fn several_meshes_make_one_csv_table() {
    let folder = Folder::new();
    let recipe = "file = 'a.vb'\ncount = 1\n[[mesh]]\nlayout = 'fog:float1, psize:float1'\n\
                  [[mesh]]\noffset = 4\nlayout = 'psize:float1, psize:float1'";
    folder.write("a.toml", recipe).write("a.vb", floats(&[1.0, 2.0, 3.0]));
    let expected = "mesh,vertex,fog0_x,psize0_x,psize0_2_x\n0,0,1.0,2.0,\n1,0,,2.0,3.0\n";
    assert_eq!(folder.line("dump a.toml --csv", 0).0, expected);
    folder.line("convert a.toml -o a.csv", 0);
    assert_eq!(folder.text("a.csv"), expected);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("a.vb", quad().repeat(50_000));
    let mut child = Command::new(env!("CARGO_BIN_EXE_fvf"))
        .args(["dump", "--layout", "xyz", "--csv"])
        .arg(folder.path("a.vb"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(header.starts_with("vertex,"));
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_value_of_the_integer_types_is_its_true_quotient() {
    let folder = Folder::new();
    let words = (0..=u16::MAX).flat_map(|n| [n, 0]);
    folder.write("a.vb", shorts(&Vec::from_iter(words)));
    type Value = fn(u16) -> f32;
    let types: [(&str, usize, Value); 7] = [
        ("ubyte4", 0, |n| f32::from(n as u8)),
        ("d3dcolor", 1, |n| f32::from(n >> 8) / 255.0),
        ("udec3", 0, |n| f32::from(n & 1023)),
        ("dec3n", 0, |n| (f32::from((n << 6) as i16 >> 6) / 511.0).max(-1.0)),
        ("short2", 0, |n| f32::from(n as i16)),
        ("short2n", 0, |n| (f32::from(n as i16) / 32767.0).max(-1.0)),
        ("ushort2n", 0, |n| f32::from(n) / 65535.0),
    ];
    for (ty, component, value) in types {
        let (csv, _) = folder.line(&format!("dump a.vb --layout color:{ty} --csv"), 0);
        let cells = csv.lines().skip(1).map(|row| row.split(',').nth(1 + component).unwrap());
        assert!(
            cells.map(|cell| cell.parse::<f32>().unwrap()).eq((0..=u16::MAX).map(value)),
            "{ty}"
        );
    }
}
