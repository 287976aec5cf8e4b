//! Each parameter's default, limits, unit and help are stated once, in a `settings!` block. Reading, writing,
//! validation, the inspector and the reference all walk that statement through the traits here.

mod declare;
mod spec;

pub(crate) use declare::{choice, help, require_editing, settings, without_raw_prefix};
use glam::Vec2;
pub use spec::*;

use super::color::{Color, Gradient};
use super::comments::Comments;
use super::curve::Curve;
use super::texture::Texture;
use super::track::{Range, Track};

/// A parameter, opened by type.
#[expect(missing_docs, reason = "each variant is its payload")]
pub enum Value<'a> {
    Flag(&'a mut bool),
    Count(&'a mut u32),
    Number(&'a mut f32),
    /// Times and rates are f64, so that they fall exactly on the clock.
    Precise(&'a mut f64),
    Text(&'a mut String),
    Point(&'a mut Vec2),
    Range(&'a mut Range),
    Track(&'a mut Track),
    Curve(&'a mut Curve),
    Color(&'a mut Color),
    Gradient(&'a mut Gradient),
    Texture(&'a mut Texture),
    Choice(&'a mut dyn Choice),
    Group(&'a mut dyn Settings),
    Optional(&'a mut dyn Optional),
    List(&'a mut dyn List),
}

/// Anything that can be a field of [`Settings`].
pub trait Param {
    /// Opens it for reading and editing.
    fn value(&mut self) -> Value<'_>;
}

macro_rules! plain_params {
    ($($variant:ident($type:ty)),*) => {$(
        impl Param for $type {
            fn value(&mut self) -> Value<'_> {
                Value::$variant(self)
            }
        }
    )*};
}

plain_params! {
    Flag(bool), Count(u32), Number(f32), Precise(f64), Text(String), Point(Vec2), Range(Range), Curve(Curve),
    Color(Color), Gradient(Gradient), Texture(Texture)
}

/// What is known of a field apart from its value.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// As in a preset.
    pub name: &'static str,
    /// The inspector section that holds it.
    pub section: &'static str,
    /// Its doc comment, with a leading space.
    pub help: &'static str,
    /// Its unit and limits.
    pub spec: Spec,
}

/// A struct of parameters.
pub trait Settings {
    /// The type's name.
    fn type_name(&self) -> &'static str;
    /// Its fields, in the order in which they are shown and saved.
    fn fields(&self) -> &'static [Field];
    /// The value of the field at `index`.
    fn get(&mut self, index: usize) -> Value<'_>;
    /// Whether the field at `index` has its default.
    fn is_default(&self, index: usize) -> bool;
    /// Gives the field at `index` its default.
    fn reset(&mut self, index: usize);
    /// The comments that were typed within it, if it stores them.
    fn comments_mut(&mut self) -> Option<&mut Comments> {
        None
    }
}

/// One of several named variants, each of which may have settings.
pub trait Choice {
    /// Each variant's name and help.
    fn variants(&self) -> &'static [(&'static str, &'static str)];
    /// Which one it is.
    fn selected(&self) -> usize;
    /// Becomes the variant at `index`, with default settings.
    fn select(&mut self, index: usize);
    /// The settings of the selected variant.
    fn settings(&mut self) -> Option<&mut dyn Settings>;

    /// The name of the selected variant.
    fn variant_name(&self) -> &'static str {
        self.variants()[self.selected()].0
    }
}

/// A parameter that can be left out.
pub trait Optional {
    /// The value, if it is there.
    fn inner(&mut self) -> Option<Value<'_>>;
    /// Switches it on with a default value, or off.
    fn switch(&mut self, on: bool);
}

impl<T: Param + Default> Optional for Option<T> {
    fn inner(&mut self) -> Option<Value<'_>> {
        self.as_mut().map(T::value)
    }

    fn switch(&mut self, on: bool) {
        *self = on.then(T::default);
    }
}

impl<T: Param + Default> Param for Option<T> {
    fn value(&mut self) -> Value<'_> {
        Value::Optional(self)
    }
}

/// Any number of like parameters.
pub trait List {
    /// How many there are.
    fn count(&self) -> usize;
    /// The one at `index`.
    fn entry(&mut self, index: usize) -> Value<'_>;
    /// Adds a default one at the end.
    fn add(&mut self) -> Value<'_>;
    /// Removes the one at `index`.
    fn delete(&mut self, index: usize);
}

impl<T: Param + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn entry(&mut self, index: usize) -> Value<'_> {
        self[index].value()
    }

    fn add(&mut self) -> Value<'_> {
        self.push_mut(T::default()).value()
    }

    fn delete(&mut self, index: usize) {
        self.remove(index);
    }
}

impl<T: Param + Default> Param for Vec<T> {
    fn value(&mut self) -> Value<'_> {
        Value::List(self)
    }
}

impl Value<'_> {
    /// Calls `visit` with every value inside this one that holds no further parameters.
    pub fn for_each_leaf(self, spec: &Spec, visit: &mut dyn FnMut(Value<'_>, &Spec)) {
        match self {
            Self::Group(group) => {
                for (index, field) in group.fields().iter().enumerate() {
                    group.get(index).for_each_leaf(&field.spec, visit);
                }
            }
            Self::Choice(choice) => {
                choice.settings().into_iter().for_each(|group| Value::Group(group).for_each_leaf(spec, visit))
            }
            Self::Optional(optional) => optional.inner().into_iter().for_each(|inner| inner.for_each_leaf(spec, visit)),
            Self::List(list) => (0..list.count()).for_each(|index| list.entry(index).for_each_leaf(spec, visit)),
            leaf => visit(leaf, spec),
        }
    }
}
