//! A class that is written with no change keeps every byte.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jarscan::class::write::{PoolWriter, write_class};
use jarscan::class::{ClassFile, Index};

use crate::fixtures::classes_in;
use crate::run::repository;

fn assert_round_trip(bytes: &[u8]) {
    let mut index = Index::default();
    let class = ClassFile::parse(bytes, &mut index).unwrap();
    let pool = PoolWriter::new(class.pool());
    let mut own_codes = BTreeMap::new();
    for (position, method) in class.methods().enumerate() {
        if let Some(code) = method.attributes().named("Code") {
            own_codes.insert(position, bytes[code.span()].to_vec());
        }
    }
    for codes in [BTreeMap::new(), own_codes] {
        let written = write_class(&class, &pool, &codes, &[]).unwrap();
        assert!(written == bytes, "{} differs", class.name().dotted());
    }
}

fn assert_round_trips_below(folder: &Path) {
    let mut classes = 0;
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "jar") {
            for class in classes_in(&std::fs::read(path).unwrap()) {
                // Native libraries for macOS start with the same bytes.
                if class.starts_with(&ClassFile::MAGIC) && class[7] >= 45 {
                    assert_round_trip(&class);
                    classes += 1;
                }
            }
        }
    }
    assert!(classes > 0, "no classes below {}", folder.display());
    println!("{classes} classes");
}

#[test]
fn the_samples_keep_their_bytes() {
    assert_round_trips_below(&repository("sample-jars"));
}

#[test]
#[ignore = "needs a JDK, or a folder of jars in JARSCAN_CORPUS"]
fn real_classes_keep_their_bytes() {
    let folder = match std::env::var_os("JARSCAN_CORPUS") {
        Some(folder) => PathBuf::from(folder),
        None => {
            let javac = which::which("javac").unwrap().canonicalize().unwrap();
            javac.ancestors().nth(2).unwrap().to_owned()
        }
    };
    assert_round_trips_below(&folder);
}
