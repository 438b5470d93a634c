//! Lets the modules of a parallel build update one baseline in turn.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::replace::real_path;

/// Waits for other updates of `baseline`. The lock lasts until the file is dropped or the process ends.
pub(crate) fn lock(baseline: &Path) -> io::Result<File> {
    // An update puts a new file in the baseline's place, so a lock on the baseline itself would not hold.
    let path = real_path(baseline)?;
    let file = if cfg!(unix) {
        File::open(path.parent().unwrap_or(&path))?
    } else {
        let name = format!(
            "jarscan-{:08x}.lock",
            crc32fast::hash(path.as_os_str().as_encoded_bytes())
        );
        File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(std::env::temp_dir().join(name))?
    };
    file.lock()?;
    Ok(file)
}
