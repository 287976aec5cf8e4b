//! Writes replies. serde_json only quotes the strings: its number tables would add a twentieth to the download.

/// A value, written out.
pub struct Json(pub String);

pub trait ToJson {
    fn to_json(self) -> Json;
}

/// An object with these keys.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::json::join(["{", "}"], &[$((concat!('"', stringify!($key), "\":"), $crate::json::ToJson::to_json($value))),*])
    };
}
pub(crate) use object;

/// Each member is what goes before a value, and the value.
pub fn join([open, close]: [&str; 2], members: &[(&str, Json)]) -> Json {
    let mut text = open.to_owned();
    for (index, (key, value)) in members.iter().enumerate() {
        text.extend([if index > 0 { "," } else { "" }, key, &value.0]);
    }
    Json(text + close)
}

impl ToJson for Json {
    fn to_json(self) -> Json {
        self
    }
}

impl ToJson for &str {
    fn to_json(self) -> Json {
        Json(serde_json::to_string(self).expect("any text can be quoted"))
    }
}

impl ToJson for String {
    fn to_json(self) -> Json {
        self.as_str().to_json()
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(self) -> Json {
        self.map_or_else(|| Json("null".into()), T::to_json)
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(self) -> Json {
        join(["[", "]"], &self.into_iter().map(|item| ("", item.to_json())).collect::<Vec<_>>())
    }
}

/// These display as JSON has them. The runtime's numbers are all finite.
macro_rules! as_displayed {
    ($($type:ty),*) => {
        $(impl ToJson for $type {
            fn to_json(self) -> Json {
                Json(self.to_string())
            }
        })*
    };
}
as_displayed!(bool, u16, u32, usize, f32, f64);
