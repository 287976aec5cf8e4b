//! XML property lists, as Cocos reads them.

use plist::Value;

use crate::base::error::{Error, Result};

pub fn dictionary<K: Into<String>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::Dictionary(entries.into_iter().collect())
}

pub fn plist_bytes(value: &Value) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.to_writer_xml(&mut bytes).map_err(Error::new)?;
    bytes.push(b'\n');
    Ok(bytes)
}
