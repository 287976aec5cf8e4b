//! JSON as engines' own tools write it.

use crate::base::error::{Error, Result};

/// A whole number is written with no fraction, and any other with the digits that an f32 has.
pub fn number(value: f64) -> serde_json::Value {
    let value = value as f32 + 0.0;
    if value.fract() == 0.0 {
        (value as i64).into()
    } else {
        value.to_string().parse::<f64>().unwrap_or_default().into()
    }
}

pub fn json_bytes(value: &serde_json::Value) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value).map_err(Error::new)?;
    bytes.push(b'\n');
    Ok(bytes)
}
