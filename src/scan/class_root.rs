//! Where a class lives: the jar or folder that would go on a class path.

use std::path::Path;
use std::sync::Arc;

use crate::class::Utf8;
use crate::input::{InputFile, Jar, Place};

/// The root of a class's package tree.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassRoot {
    /// The jar's label, then any folder within it: `x.jar!/META-INF/versions/21`.
    pub label: String,
    /// The archive, or the folder of loose classes.
    pub jar: Arc<Jar>,
    /// The folder within the archive; empty at its top.
    pub folder: Box<[u8]>,
}

const VERSIONS: &[u8] = b"META-INF/versions/";

impl ClassRoot {
    /// The Java version, if this is a multi-release variant in a jar or a class folder.
    pub fn release(&self) -> Option<u16> {
        let (before, version) = self.label.rsplit_once(['/', '\\'])?;
        if !Path::new(before).ends_with("META-INF/versions") {
            return None;
        }
        version.parse().ok()
    }

    fn in_archive(jar: &Arc<Jar>, folder: &[u8]) -> Self {
        let label = if folder.is_empty() {
            jar.label.clone()
        } else {
            jar.label_of(folder)
        };
        Self {
            label,
            jar: Arc::clone(jar),
            folder: folder.into(),
        }
    }

    fn on_disk(folder: &Path) -> Self {
        let label = folder.display().to_string();
        let jar = Jar {
            label: label.clone(),
            artifact: None,
            file: folder.to_owned(),
            is_nested: false,
            nesting: Vec::new(),
            obstacle: None,
        };
        Self {
            label,
            jar: Arc::new(jar),
            folder: Box::default(),
        }
    }
}

/// Remembers the last root, which the next class nearly always shares.
#[derive(Default)]
pub(super) struct LastRoot {
    root: Option<Arc<ClassRoot>>,
}

impl LastRoot {
    pub(super) fn of(&mut self, place: Place<'_>, class: Utf8<'_>) -> &Arc<ClassRoot> {
        match place {
            Place::Entry(jar, name, _) => {
                let folder = folder_in_archive(name, class);
                self.reuse_or_make(
                    |root| Arc::ptr_eq(&root.jar, jar) && root.folder.iter().eq(folder),
                    || ClassRoot::in_archive(jar, folder),
                )
            }
            Place::File(file) => {
                let folder = folder_on_disk(file, class);
                self.reuse_or_make(
                    |root| root.jar.file.as_os_str() == folder.as_os_str(),
                    || ClassRoot::on_disk(folder),
                )
            }
        }
    }

    fn reuse_or_make(
        &mut self,
        fits: impl FnOnce(&ClassRoot) -> bool,
        make: impl FnOnce() -> ClassRoot,
    ) -> &Arc<ClassRoot> {
        if !self.root.as_deref().is_some_and(fits) {
            self.root = None;
        }
        self.root.get_or_insert_with(|| Arc::new(make()))
    }
}

/// What stands before the class's own path. A class that is filed elsewhere belongs to the archive
/// as a whole, or to its multi-release folder.
fn folder_in_archive<'a>(entry: &'a [u8], class: Utf8<'_>) -> &'a [u8] {
    let entry = entry.strip_prefix(b"/").unwrap_or(entry);
    let stem = &entry[..memchr::memrchr(b'.', entry).unwrap_or(0)];
    let before_class = stem
        .strip_suffix(class.0)
        .or_else(|| stem.strip_suffix(class.decode().as_bytes()));
    match before_class {
        Some([folder @ .., b'/']) => folder,
        Some(_) => &[],
        None => release_folder(entry).unwrap_or_default(),
    }
}

/// `META-INF/versions/21`, for an entry below it.
fn release_folder(entry: &[u8]) -> Option<&[u8]> {
    let version_length = memchr::memchr(b'/', entry.strip_prefix(VERSIONS)?)?;
    Some(&entry[..VERSIONS.len() + version_length])
}

/// The folder above the class's packages, or the file itself if it lies outside its package.
fn folder_on_disk<'a>(file: &'a InputFile, class: Utf8<'_>) -> &'a Path {
    let own_path = format!("{}.class", class.decode());
    let Some(path) = [&file.path, &file.real_path]
        .into_iter()
        .find(|path| path.ends_with(&own_path))
    else {
        return &file.path;
    };
    let depth = own_path.split('/').count();
    match path.ancestors().nth(depth) {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
