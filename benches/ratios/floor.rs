//! The floor: inflate every class with libdeflate on all cores, and do nothing else.
//!
//! It shares no code with jarscan, maps its files, and checks no CRC.

use std::fs::File;
use std::path::{Path, PathBuf};

use libdeflater::Decompressor;
use rawzip::{CompressionMethod, ZipArchive};
use rayon::prelude::*;

/// The number of class bytes at and below `paths`.
pub fn inflate_all(paths: &[PathBuf]) -> u64 {
    let files = paths
        .iter()
        .flat_map(walkdir::WalkDir::new)
        .map(|entry| entry.expect("a readable input"));
    let files: Vec<_> = files
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect();
    files
        .par_iter()
        .with_max_len(1)
        .map(|path| inflate_file(path))
        .sum()
}

/// The floor for logs: read them.
pub fn read_all(paths: &[PathBuf]) -> u64 {
    let read = |path| {
        std::io::copy(
            &mut std::io::BufReader::with_capacity(1 << 17, File::open(path)?),
            &mut std::io::sink(),
        )
    };
    paths
        .iter()
        .map(|path| read(path).expect("a readable log"))
        .sum()
}

fn inflate_file(path: &Path) -> u64 {
    let name = path.as_os_str().as_encoded_bytes();
    if name.ends_with(b".class") {
        std::fs::read(path).expect("a readable class").len() as u64
    } else if is_archive(name) {
        let file = File::open(path).expect("a readable jar");
        // SAFETY: nothing changes the benchmark's inputs while it runs.
        inflate_archive(&unsafe { memmap2::Mmap::map(&file) }.expect("a mappable jar"))
    } else {
        0
    }
}

fn is_archive(name: &[u8]) -> bool {
    [b".jar", b".war"]
        .iter()
        .any(|extension| name.ends_with(*extension))
}

fn inflate_archive(bytes: &[u8]) -> u64 {
    let Ok(archive) = ZipArchive::from_slice(bytes) else {
        return 0;
    };
    let wanted = archive.entries().flatten().filter_map(|record| {
        let name = record.file_path();
        let is_nested = is_archive(name.as_ref());
        let is_stored = record.compression_method() == CompressionMethod::STORE;
        (is_nested || name.as_ref().ends_with(b".class"))
            .then(|| (record.wayfinder(), is_stored, is_nested))
    });
    let wanted: Vec<_> = wanted.collect();
    let inflate =
        |(inflater, buffer): &mut (Decompressor, Vec<u8>),
         &(entry, is_stored, is_nested): &(rawzip::ZipArchiveEntryWayfinder, bool, bool)| {
            let mut contents = archive.get_entry(entry).expect("an intact entry").data();
            if !is_stored {
                buffer.resize(
                    buffer
                        .len()
                        .max(entry.uncompressed_size_hint() as usize + 512),
                    0,
                );
                let length = inflater
                    .deflate_decompress(contents, buffer)
                    .expect("intact data");
                contents = &buffer[..length];
            }
            if is_nested {
                inflate_archive(contents)
            } else {
                contents.len() as u64
            }
        };
    wanted.par_iter().map_init(Default::default, inflate).sum()
}
