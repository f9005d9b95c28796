//! The rules of FVF codes.

use super::{Caps, Purpose, Report, Rule, Validator};
use crate::layout::{Fvf, FvfError};

pub(super) fn check(report: &mut Report<'_>, code: Fvf, validator: &Validator) {
    for error in code.errors() {
        let rule = match error {
            FvfError::Reserved { .. } => Rule::FvfReserved,
            FvfError::TexCount { .. } => Rule::FvfTexCount,
            FvfError::Position { .. } | FvfError::NotInD3dx { .. } => Rule::FvfPosition,
        };
        report.whole(rule, error.to_string());
    }
    if code.position() == Fvf::XYZRHW && code.contains(Fvf::NORMAL) {
        report.whole(Rule::FvfRhwNormal, "XYZRHW skips lighting, so NORMAL has no use".into());
    }
    let last_betas = Fvf::LASTBETA_UBYTE4 | Fvf::LASTBETA_D3DCOLOR;
    if code.0 & last_betas.0 != 0 && code.betas() == 0 {
        report.whole(Rule::FvfLastbeta, "a LASTBETA flag is set, but there are no betas".into());
    } else if code.contains(last_betas) {
        report.whole(Rule::FvfLastbeta, "both LASTBETA flags are set".into());
    }

    let caps = validator.caps.fvf_caps;
    let (sets, most) = (code.tex_sizes().count(), (caps & Caps::FVF_TEXCOORDCOUNTMASK) as usize);
    if sets > most {
        let message = format!("the code has TEX{sets}, but the device's limit is {most}");
        report.whole(Rule::FvfTexCap, message);
    }
    if code.contains(Fvf::PSIZE) && caps & Caps::FVF_PSIZE == 0 {
        report.whole(Rule::FvfPsizeCap, "the device ignores a vertex's PSIZE".into());
    }
    if code.0 == 0 && matches!(validator.purpose, Purpose::Draw(_)) {
        report.whole(Rule::DrawHasDeclaration, "FVF code 0 sets no declaration".into());
    }
}
