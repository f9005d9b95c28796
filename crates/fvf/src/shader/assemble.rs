//! The assembler: the reverse of printing a shader.

use std::str::FromStr;

use super::opcode::{Comparison, Opcode};
use super::read::{END, OPERAND, PREDICATED, RELATIVE, SATURATE};
use super::{Profile, SamplerKind, Shader};
use crate::{Semantic, nearest_word};

/// Why a text is no shader.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct AssemblyError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub message: String,
}

type Parsed<T> = Result<T, String>;

/// The checked bytecode of a shader in D3DX's assembly language, which has one instruction to a
/// line. There is no preprocessor.
///
/// ```
/// let tokens = fvf::shader::assemble("vs.1.1 \n m4x4 oPos, v0, c[4] ; to clip space")?;
/// assert_eq!(tokens, [0xFFFE_0101, 0x14, 0xC00F_0000, 0x90E4_0000, 0xA0E4_0004, 0xFFFF]);
/// # Ok::<(), fvf::shader::AssemblyError>(())
/// ```
pub fn assemble(text: &str) -> Result<Vec<u32>, AssemblyError> {
    let text = text.to_ascii_lowercase().replace("\r\n", "\n");
    let code = text.split(['\n', '\r']).map(|line| {
        let line = line.split_once("//").map_or(line, |(code, _)| code);
        line.split_once(';').map_or(line, |(code, _)| code).trim()
    });
    let mut lines = (1..).zip(code).filter(|(_, code)| !code.is_empty());
    let (line, version) = lines.next().unwrap_or((1, ""));
    let profile = Profile::from_name(&version.replace('.', "_").replace("1_0", "1_1"));
    let message = format!("expected a version such as vs_2_0, but found `{version:.40}`");
    let profile = profile.ok_or(AssemblyError { line, message })?;

    let (mut tokens, mut starts) = (vec![profile.code()], vec![(0, line)]);
    for (line, code) in lines {
        starts.push((4 * tokens.len(), line));
        tokens
            .extend(instruction(code, profile).map_err(|message| AssemblyError { line, message })?);
    }
    tokens.push(END);
    match Shader::from_tokens(&tokens) {
        Ok(_) => Ok(tokens),
        Err(error) => {
            let (_, line) = starts[starts.partition_point(|&(at, _)| at <= error.offset) - 1];
            Err(AssemblyError { line, message: error.problem.to_string() })
        }
    }
}

/// Reads assembly language. See [`assemble`].
impl FromStr for Shader {
    type Err = AssemblyError;

    fn from_str(text: &str) -> Result<Self, AssemblyError> {
        Ok(Self::from_tokens(&assemble(text)?).expect("the assembler has checked them"))
    }
}

fn instruction(code: &str, profile: Profile) -> Parsed<Vec<u32>> {
    let predicated = code.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (predicate, code) = predicated.map_or((None, code), |(p, code)| (Some(p), code.trim()));
    let (word, operands) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
    let operands: Vec<_> = operands.split(',').map(str::trim).filter(|o| !o.is_empty()).collect();
    let Mnemonic { opcode, controls, modifiers, declaration } = Mnemonic::parse(word, &operands)?;

    let signature = opcode.signature(profile);
    let values = match opcode {
        Opcode::Def | Opcode::DefI => 4,
        Opcode::DefB => 1,
        _ => 0,
    };
    let destinations = usize::from(signature.destination.is_some());
    let (expected, found) = (destinations + signature.sources.len() + values, operands.len());
    if found != expected {
        return Err(format!("{word} takes {expected} operands, but has {found}"));
    }

    let mut tokens = vec![u32::from(opcode.code()) | controls];
    tokens.extend(declaration);
    for destination in &operands[..destinations] {
        let Operand { token, address, lanes } = Operand::parse(destination, profile)?;
        let mask = lanes.iter().fold(0, |mask, lane| mask | 1 << lane);
        tokens.push(token | modifiers | if mask == 0 { 0xF } else { mask } << 16);
        tokens.extend(address);
    }
    if let Some(predicate) = predicate {
        tokens[0] |= PREDICATED;
        tokens.extend(Operand::parse(predicate, profile)?.as_source());
    }
    for operand in &operands[destinations..] {
        match values {
            0 => tokens.extend(Operand::parse(operand, profile)?.as_source()),
            _ => tokens.push(value(opcode, operand)?),
        }
    }
    if profile.major() > 1 {
        tokens[0] |= (tokens.len() as u32 - 1) << 24;
    }
    Ok(tokens)
}

fn value(opcode: Opcode, text: &str) -> Parsed<u32> {
    let bits = match opcode {
        Opcode::Def => {
            (text.parse().or_else(|_| text.trim_end_matches('f').parse()).ok()).map(f32::to_bits)
        }
        Opcode::DefI => text.parse().ok().map(i32::cast_unsigned),
        _ => text.parse::<bool>().ok().map(u32::from),
    };
    bits.ok_or_else(|| format!("`{text}` is no value for {opcode}"))
}

/// An instruction's name with its suffixes.
struct Mnemonic {
    opcode: Opcode,
    controls: u32,
    modifiers: u32,
    /// The token that follows `dcl`.
    declaration: Option<u32>,
}

impl Mnemonic {
    fn parse(word: &str, operands: &[&str]) -> Parsed<Self> {
        let mut parts = word.split('_');
        let name = parts.next().unwrap_or(word);
        let opcode = Opcode::from_name(name).ok_or_else(|| {
            let nearest = nearest_word(name, Opcode::ALL.iter().map(|opcode| opcode.name()));
            let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            format!("`{name}` is no instruction{hint}")
        })?;
        let mut this = Self { opcode, controls: 0, modifiers: 0, declaration: None };
        for suffix in parts {
            match (suffix, Comparison::from_name(suffix), opcode) {
                ("sat", ..) => this.modifiers |= SATURATE,
                ("pp", ..) => {}
                (_, Some(comparison), _) => this.controls = u32::from(comparison.code()) << 16,
                (.., Opcode::Dcl) => this.declaration = Some(declaration(suffix)?),
                _ => return Err(format!("{name} takes no suffix `_{suffix}`")),
            }
        }
        this.opcode = match (opcode, this.controls, operands.len()) {
            (Opcode::If, 1.., _) => Opcode::IfC,
            (Opcode::Break, 1.., _) => Opcode::BreakC,
            (Opcode::Break, 0, 1) => Opcode::BreakP,
            (Opcode::Dcl, ..) if this.declaration.is_none() => {
                return Err("dcl needs a usage, as in dcl_position".into());
            }
            _ => opcode,
        };
        Ok(this)
    }
}

fn declaration(suffix: &str) -> Parsed<u32> {
    if let Some(kind) = SamplerKind::from_name(suffix) {
        return Ok(OPERAND | u32::from(kind.code()) << 27);
    }
    let Semantic { usage, index } = suffix.parse::<Semantic>().map_err(|e| e.to_string())?;
    Ok(OPERAND | u32::from(usage.code()) | u32::from(index) << 16)
}

/// A register with its modifier, its index and the lanes after its dot.
struct Operand {
    token: u32,
    address: Option<u32>,
    lanes: Vec<u32>,
}

impl Operand {
    fn parse(text: &str, profile: Profile) -> Parsed<Self> {
        let packed: String = text.split_whitespace().collect();
        Self::parse_packed(&packed, profile).ok_or_else(|| format!("`{text}` is no operand"))
    }

    fn parse_packed(text: &str, profile: Profile) -> Option<Self> {
        let modifier = match (text.chars().next()?, text.contains("_abs")) {
            ('!', _) => 13,
            ('-', true) => 12,
            (_, true) => 11,
            (sign, false) => u32::from(sign == '-'),
        };
        let text = text.strip_prefix(['-', '!']).unwrap_or(text).replace("_abs", "");
        let (name, terms, rest) = match text.split_once('[') {
            Some((name, rest)) => rest.split_once(']').map(|(terms, rest)| (name, terms, rest))?,
            None => {
                let (name, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
                (name, "0", rest)
            }
        };
        let (mut offset, mut index) = (0_u16, None);
        for term in terms.split('+') {
            match term.parse() {
                Ok(number) => offset = offset.checked_add(number)?,
                Err(_) if index.is_none() => {
                    index = Self::parse_packed(term, profile)?.as_source().next();
                }
                Err(_) => return None,
            }
        }
        let lane = |letter| "xyzwrgba".find(letter).map(|at| at as u32 % 4);
        let letters = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
        let lanes = letters.chars().map(lane).collect::<Option<Vec<_>>>()?;
        let relative = if index.is_some() { RELATIVE } else { 0 };
        let token = register(name, offset)? | relative | modifier << 24;
        (lanes.len() <= 4).then(|| Self {
            token,
            address: index.filter(|_| profile.major() > 1),
            lanes,
        })
    }

    /// Its tokens as a source. A short swizzle repeats its last lane.
    fn as_source(&self) -> impl Iterator<Item = u32> + use<> {
        let lane = |n: u32| *self.lanes.get(n as usize).or(self.lanes.last()).unwrap_or(&n);
        let swizzle = (0..4).fold(0, |bits, n| bits | lane(n) << (16 + 2 * n));
        [self.token | swizzle].into_iter().chain(self.address)
    }
}

/// The token that names the register `offset` places after `name`.
fn register(name: &str, offset: u16) -> Option<u32> {
    let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: u16 = if prefix == name { 0 } else { name[prefix.len()..].parse().ok()? };
    let number = u32::from(number) + u32::from(offset);
    let (ty, number) = match prefix {
        "c" if (2048..8192).contains(&number) => (10 + number / 2048, number % 2048),
        "r" => (0, number),
        "v" => (1, number),
        "c" => (2, number),
        "a" => (3, number),
        "opos" => (4, 0),
        "ofog" => (4, 1),
        "opts" => (4, 2),
        "od" => (5, number),
        "ot" | "o" => (6, number),
        "i" => (7, number),
        "s" => (10, number),
        "b" => (14, number),
        "al" => (15, 0),
        "l" => (18, number),
        "p" => (19, number),
        _ => return None,
    };
    (number < 2048).then_some(OPERAND | (ty & 7) << 28 | (ty & 0x18) << 8 | number)
}
