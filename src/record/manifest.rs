//! What a folder of results says about its own run, so that the report can be made again.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

const WRITER: &str = "jarscan record";

/// It holds no arguments, since they can be secret.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Tells it from another program's file of the same name.
    written_by: String,
    /// The first word of the command.
    pub program: String,
    /// The jars and folders to scan, as absolute paths.
    pub class_path: Vec<PathBuf>,
    /// How the program failed, or why its logs are incomplete.
    pub failure: Option<String>,
    /// The warnings of the run.
    pub notes: Vec<String>,
    /// Where jarscan ran, and the class path as the report named it there.
    working_folder: PathBuf,
    class_path_as_named: Vec<PathBuf>,
}

impl Manifest {
    pub(crate) const FILE_NAME: &str = "recording.json";

    pub(crate) fn new(
        program: &Path,
        class_path: &[PathBuf],
        failure: Option<String>,
        notes: Vec<String>,
    ) -> Self {
        // JSON can hold only Unicode.
        let is_text = |path: &PathBuf| path.to_str().is_some();
        let working_folder = std::env::current_dir().ok().filter(is_text);
        let mut manifest = Self {
            written_by: WRITER.to_owned(),
            program: program.display().to_string(),
            failure,
            notes,
            working_folder: working_folder.unwrap_or_default(),
            ..Self::default()
        };
        for path in class_path {
            if let Some(absolute) = std::path::absolute(path).ok().filter(is_text) {
                manifest.class_path.push(absolute);
                manifest.class_path_as_named.push(path.clone());
            }
        }
        manifest
    }

    /// `None` if `record` did not write this folder.
    pub(crate) fn read(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(Self::FILE_NAME);
        if !path.is_file() {
            return Ok(None);
        }
        let bytes = fs::read(path)?;
        // Looking for the mark first makes a damaged file of ours an error, and that of another program none.
        let mark = format!("\"written_by\": \"{WRITER}\"");
        if memchr::memmem::find(&bytes, mark.as_bytes()).is_none() {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&bytes)?))
    }

    pub(crate) fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(
            folder.join(Self::FILE_NAME),
            serde_json::to_vec_pretty(self)?,
        )
    }

    /// The class path, spelled as in `record`'s report if that spelling works from the current folder.
    pub(crate) fn class_path_from_here(&self) -> &[PathBuf] {
        if std::env::current_dir().is_ok_and(|here| here == self.working_folder) {
            &self.class_path_as_named
        } else {
            &self.class_path
        }
    }
}
