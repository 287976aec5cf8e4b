//! Reads JSON as people's tools write it: keys in any letter case, and numbers perhaps in quotes.

use glam::Vec2;
use serde_json::Value;

use crate::base::error::{Result, bail};

pub trait Fields {
    /// The value at `key`. A null counts as missing.
    fn field(&self, key: &str) -> Option<&Value>;
    /// `None` if it is missing or empty, and an error if it is not a finite number.
    fn number(&self, key: &str) -> Result<Option<f64>>;
    /// A string, or a number as text.
    fn text(&self, key: &str) -> Option<String>;
    /// A missing array is empty.
    fn list(&self, key: &str) -> Result<&[Value]>;
    /// A boolean, perhaps in quotes or as 0 or 1.
    fn flag(&self, key: &str) -> Result<Option<bool>>;
    /// Two numbers of the object at `key`. One that is missing is 0.
    fn pair(&self, key: &str, parts: [&str; 2]) -> Result<Option<Vec2>>;
}

/// A finite number, perhaps in quotes.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

impl Fields for Value {
    fn field(&self, key: &str) -> Option<&Value> {
        let object = self.as_object()?;
        let found = object
            .get(key)
            .or_else(|| object.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value));
        found.filter(|value| !value.is_null())
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.field(key).filter(|value| value.as_str().is_none_or(|text| !text.trim().is_empty()))
        else {
            return Ok(None);
        };
        match as_number(value) {
            Some(number) => Ok(Some(number)),
            None => bail!("`{key}` is {:.40}, which is not a number", value.to_string()),
        }
    }

    fn text(&self, key: &str) -> Option<String> {
        match self.field(key)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn list(&self, key: &str) -> Result<&[Value]> {
        match self.field(key) {
            None => Ok(&[]),
            Some(Value::Array(entries)) => Ok(entries),
            Some(_) => bail!("`{key}` is not a list"),
        }
    }

    fn flag(&self, key: &str) -> Result<Option<bool>> {
        let Some(value) = self.field(key) else { return Ok(None) };
        match value.to_string().trim_matches(['"', ' ']).to_lowercase().as_str() {
            "true" | "1" => Ok(Some(true)),
            "false" | "0" | "" => Ok(Some(false)),
            other => bail!("`{key}` is {other:.40}, which is neither true nor false"),
        }
    }

    fn pair(&self, key: &str, parts: [&str; 2]) -> Result<Option<Vec2>> {
        let Some(object) = self.field(key) else { return Ok(None) };
        if !object.is_object() {
            bail!("`{key}` is not an object with `{}` and `{}`", parts[0], parts[1]);
        }
        let [x, y] = parts.map(|part| object.number(part).map_err(|error| error.within(format_args!("`{key}`"))));
        Ok(Some(Vec2::new(x?.unwrap_or(0.0) as f32, y?.unwrap_or(0.0) as f32)))
    }
}
