use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why something was refused or failed, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file at fault, if there is one.
    pub file: Option<PathBuf>,
    /// What is wrong.
    pub cause: String,
}

/// A result that fails with [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that is not yet tied to a file.
    pub fn new(cause: impl Display) -> Self {
        Self { file: None, cause: cause.to_string() }
    }

    /// An error in `file`.
    pub fn at(file: &Path, cause: impl Display) -> Self {
        Self::new(cause).in_file(file)
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Puts `place` before the cause.
    pub fn within(self, place: impl Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{}: {}", file.display(), self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// Returns early with a formatted [`Error`].
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::base::error::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use bail;

/// The known name that is most like `typed`.
pub fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).collect::<String>().to_ascii_lowercase();
    known.into_iter().min_by_key(|name| strsim::osa_distance(&typed, &name.to_ascii_lowercase()))
}
