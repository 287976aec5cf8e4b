//! The macros that declare parameters.

/// Only an editor shows help, and a web page should not download it.
pub(crate) const fn help(text: &'static str) -> &'static str {
    if cfg!(target_family = "wasm") { "" } else { text }
}

/// The npm package neither writes nor edits presets. Stopping here lets its build drop the code that follows.
#[inline(always)]
pub(crate) const fn require_editing() {
    if cfg!(streakline_play_only) {
        panic!("this build only plays presets");
    }
}

/// `loop` is a field of presets and a keyword of Rust.
pub(crate) const fn without_raw_prefix(name: &'static str) -> &'static str {
    if matches!(name.as_bytes(), [b'r', b'#', ..]) { name.split_at(2).1 } else { name }
}

/// Declares a struct of parameters: sections of `name: Type = default => spec;`. With `with comments` after its name, it
/// also stores the comments that were typed within it, so that they move with it in a list.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident $(with $comments:ident)? {$(
            $section:literal {$(
                $(#[doc = $help:literal])+
                $field:ident: $type:ty = $default:expr => $spec:expr;
            )*}
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($($(#[doc = $help])+ pub $field: $type,)*)*
            $(
                /// The comments that were typed at it and within it.
                pub $comments: $crate::base::comments::Comments,
            )?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($field: $default,)*)* $($comments: Default::default(),)? }
            }
        }

        const _: () = {
            use $crate::base::params::{Field, Param, Settings, Value, help, require_editing, without_raw_prefix};

            #[allow(non_camel_case_types)]
            #[derive(Clone, Copy)]
            enum Key { $($($field,)*)* }
            const KEYS: &[Key] = &[$($(Key::$field,)*)*];
            const FIELDS: &[Field] = &[$($(Field {
                name: without_raw_prefix(stringify!($field)),
                section: $section,
                help: help(concat!($($help),+)),
                spec: $spec,
            },)*)*];

            impl Settings for $name {
                fn type_name(&self) -> &'static str {
                    stringify!($name)
                }

                fn fields(&self) -> &'static [Field] {
                    FIELDS
                }

                fn get(&mut self, index: usize) -> Value<'_> {
                    match KEYS[index] { $($(Key::$field => self.$field.value(),)*)* }
                }

                fn is_default(&self, index: usize) -> bool {
                    require_editing();
                    match KEYS[index] { $($(Key::$field => { let default: $type = $default; self.$field == default })*)* }
                }

                fn reset(&mut self, index: usize) {
                    require_editing();
                    match KEYS[index] { $($(Key::$field => self.$field = $default,)*)* }
                }

                $(
                    fn comments_mut(&mut self) -> Option<&mut $crate::base::comments::Comments> {
                        Some(&mut self.$comments)
                    }
                )?
            }

            $crate::base::params::settings!(@param $name);
        };
    };
    (@param Track) => {
        impl Param for Track {
            fn value(&mut self) -> Value<'_> {
                Value::Track(self)
            }
        }
    };
    (@param $name:ident) => {
        impl Param for $name {
            fn value(&mut self) -> Value<'_> {
                Value::Group(self)
            }
        }
    };
}
pub(crate) use settings;

/// Declares an enum of parameters. The first variant is the default, and a variant may hold one `settings!` struct.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {$(
            $(#[doc = $help:literal])+
            $variant:ident $(($payload:ty))?,
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name {
            $($(#[doc = $help])+ $variant $(($payload))?,)*
        }

        const _: () = {
            use $crate::base::params::{Choice, Param, Settings, Value, choice, help};

            enum Key { $($variant,)* }
            const MAKERS: &[fn() -> $name] = &[$(|| $name::$variant $((<$payload>::default()))?,)*];

            impl Default for $name {
                fn default() -> Self {
                    MAKERS[0]()
                }
            }

            impl Choice for $name {
                fn variants(&self) -> &'static [(&'static str, &'static str)] {
                    const { &[$((stringify!($variant), help(concat!($($help),+))),)*] }
                }

                fn selected(&self) -> usize {
                    match self { $(Self::$variant { .. } => Key::$variant as usize,)* }
                }

                fn select(&mut self, index: usize) {
                    *self = MAKERS[index]();
                }

                fn settings(&mut self) -> Option<&mut dyn Settings> {
                    $(choice!(@settings self $variant $($payload)?);)*
                    None
                }
            }

            impl Param for $name {
                fn value(&mut self) -> Value<'_> {
                    Value::Choice(self)
                }
            }
        };
    };
    (@settings $self:ident $variant:ident) => {};
    (@settings $self:ident $variant:ident $payload:ty) => {
        if let Self::$variant(settings) = $self {
            return Some(settings);
        }
    };
}
pub(crate) use choice;
