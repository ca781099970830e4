//! Where prices come from.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::assemble::Label;
use crate::frame::Frame;

/// What the built-in series is, and whose.
pub const SAMPLE_CREDIT: &str = "WTI crude oil, daily spot prices in US dollars a barrel, 1986 to 2019. Public domain; US Energy Information Administration.";

pub(crate) const SAMPLE_NAME: &str = "--sample";
/// The symbol of a series from a source without a name.
pub(crate) const UNNAMED: &str = "prices";
const SAMPLE: &[u8] = include_bytes!("../data/wti.csv.gz");

/// Something to read. Its format is told by its content, not by its name.
///
/// ```
/// use maxprofit_io::{ReadOptions, Source, read};
///
/// let reading = read(&[Source::list("[7, 1, 5]"), Source::sample()], &ReadOptions::default());
/// let symbols: Vec<_> = reading.series.iter().map(|series| series.symbol()).collect();
/// assert_eq!(symbols, ["prices", "WTI"]);
/// ```
#[derive(Clone, Debug)]
pub struct Source<'a>(pub(crate) Kind<'a>);

#[derive(Clone, Debug)]
pub(crate) enum Kind<'a> {
    Path(PathBuf),
    Stdin,
    List(String),
    Bytes { name: String, stem: String, bytes: Cow<'a, [u8]> },
    Frame(Frame<'a>),
}

impl<'a> Source<'a> {
    /// A file, or a folder with all the data files in and under it.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Kind::Path(path.into()))
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self(Kind::Stdin)
    }

    /// The text of `--prices`: numbers between commas, semicolons or spaces, perhaps in brackets.
    pub fn list(text: impl Into<String>) -> Self {
        Self(Kind::List(text.into()))
    }

    /// The built-in series. See [`SAMPLE_CREDIT`].
    pub fn sample() -> Self {
        Self(Kind::Bytes { name: SAMPLE_NAME.into(), stem: "WTI".into(), bytes: SAMPLE.into() })
    }

    /// The content of a file that is already in memory, with a name for messages and for its symbol.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let name = name.into();
        Self(Kind::Bytes { stem: stem(&name), name, bytes: bytes.into() })
    }

    /// Columns in memory.
    pub fn frame(frame: Frame<'a>) -> Self {
        Self(Kind::Frame(frame))
    }

    pub(crate) fn label(&self) -> Label {
        let unnamed = |source: &str| Label { source: source.into(), stem: UNNAMED.into() };
        match &self.0 {
            Kind::Path(path) => {
                Label { source: path.to_string_lossy().into(), stem: stem(&path.to_string_lossy()) }
            }
            Kind::Bytes { name, stem, .. } => Label { source: name.as_str().into(), stem: stem.clone() },
            Kind::Stdin => unnamed("standard input"),
            Kind::List(_) => unnamed("--prices"),
            Kind::Frame(_) => unnamed("frame"),
        }
    }
}

const EXTENSIONS: [&str; 16] = [
    "csv", "tsv", "txt", "tab", "psv", "dat", "prn", "json", "jsonl", "ndjson", "parquet", "pq", "xlsx",
    "gz", "zst", "zip",
];

fn has_data_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The name without its folder and its extensions, so that `BRK.B.csv.gz` gives `BRK.B`.
pub(crate) fn stem(name: &str) -> String {
    let mut path = Path::new(Path::new(name).file_name().unwrap_or(name.as_ref()));
    while let Some(stem) = path.file_stem().filter(|_| has_data_extension(path)) {
        path = Path::new(stem);
    }
    path.to_string_lossy().into_owned()
}

/// Gives files of one name their folders, as in `AAPL/daily` and `MSFT/daily`.
pub(crate) fn tell_apart(labels: &mut [Label]) {
    let folder =
        |label: &Label| Some(Path::new(&*label.source).parent()?.file_name()?.to_string_lossy().into_owned());
    let mut folders = HashMap::<String, HashSet<_>>::new();
    for label in &*labels {
        folders.entry(label.stem.clone()).or_default().insert(folder(label));
    }
    for label in labels.iter_mut().filter(|label| folders[&label.stem].len() > 1) {
        if let Some(folder) = folder(label) {
            label.stem = format!("{folder}/{}", label.stem);
        }
    }
}

/// Whether a name in a folder or an archive is one that programs hide or leave behind.
pub(crate) fn is_hidden(name: &str) -> bool {
    ["__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", ".", "~$"]
        .iter()
        .any(|start| name.starts_with(start))
}

/// Whether a file in a folder or an archive is meant as data.
pub(crate) fn is_data_file(path: &Path) -> bool {
    let stem = stem(&path.to_string_lossy()).to_lowercase();
    (has_data_extension(path) || path.extension().is_none())
        && !["readme", "license", "licence"].contains(&&*stem)
}
