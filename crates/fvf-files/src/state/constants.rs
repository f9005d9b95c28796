//! Shader constants, by register or by their HLSL names.

use fvf::shader::{Shader, Value};
use fvf::state::Constants;

use super::field::{Field, Result};

pub(super) fn set(field: &Field<'_>, shader: Option<&Shader>, to: &mut Constants) -> Result<()> {
    for (key, field) in field.members()? {
        let table = shader.map(Shader::table);
        let is_variable = table.is_some_and(|t| t.variables().iter().any(|v| v.name == key));
        let register = key.split_at_checked(1).filter(|_| !is_variable);
        let register =
            register.and_then(|(bank, n)| Some((bank.to_ascii_lowercase(), n.parse().ok()?)));
        let set = match (register.as_ref().map(|(bank, first)| (&**bank, *first)), table) {
            (Some(("c", first)), _) => to.set_floats(first, &vectors(&field, |x| Some(x as f32))?),
            (Some(("i", first)), _) => {
                let whole = |x: f64| (f64::from(x as i32) == x).then_some(x as i32);
                to.set_integers(first, &vectors(&field, whole)?)
            }
            (Some(("b", first)), _) => to.set_booleans(first, &[field.bool()?]),
            (_, Some(table)) => {
                to.set(table.resolve(key, value(&field)?).map_err(|e| field.error(e.problem))?)
            }
            (_, None) => {
                return Err(field
                    .error("this is no register such as c0, and there is no shader to name it"));
            }
        };
        set.map_err(|error| field.error(error))?;
    }
    Ok(())
}

/// Four numbers for each of one or more registers in a row.
fn vectors<T: Copy>(field: &Field<'_>, convert: fn(f64) -> Option<T>) -> Result<Vec<[T; 4]>> {
    let numbers: Option<Vec<T>> =
        field.numbers().and_then(|all| all.into_iter().map(convert).collect());
    match numbers.as_deref().map(<[T]>::as_chunks) {
        Some((vectors @ [_, ..], [])) => Ok(vectors.to_vec()),
        _ => {
            Err(field.expected("four numbers of the register's kind, or four for each of several"))
        }
    }
}

fn value(field: &Field<'_>) -> Result<Value> {
    use serde_json::Value as Json;
    Ok(match field.value {
        Json::Bool(truth) => (*truth).into(),
        Json::Array(_) => Value::List(
            field.numbered(usize::MAX)?.iter().map(|(_, f)| value(f)).collect::<Result<_>>()?,
        ),
        Json::Object(_) => {
            let member = |(name, field): &(&str, Field<'_>)| Ok(((*name).into(), value(field)?));
            Value::Members(field.members()?.iter().map(member).collect::<Result<_>>()?)
        }
        other => other.as_f64().ok_or_else(|| field.expected("a number"))?.into(),
    })
}
