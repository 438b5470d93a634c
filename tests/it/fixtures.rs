//! Classes and archives built byte by byte, so that their contents are known without jarscan.

use std::io::{Cursor, Read, Write};

use jarscan::class::ClassFile;
use jarscan::rewrite::Task;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

pub fn utf8_constant(text: &str) -> Vec<u8> {
    let bytes = simd_cesu8::mutf8::encode(text);
    [&[1][..], &(bytes.len() as u16).to_be_bytes(), &bytes].concat()
}

/// A class of static methods, each given by name, descriptor and bytecode.
pub fn class_with_code(name: &str, methods: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 49];
    bytes.extend((6 + 2 * methods.len() as u16).to_be_bytes());
    bytes.extend(
        [
            utf8_constant(name),
            vec![7, 0, 1],
            utf8_constant("java/lang/Object"),
            vec![7, 0, 3],
        ]
        .concat(),
    );
    bytes.extend(utf8_constant("Code"));
    bytes.extend(methods.iter().flat_map(|(name, descriptor, _)| {
        [utf8_constant(name), utf8_constant(descriptor)].concat()
    }));
    bytes.extend(
        [0x21, 2, 4, 0, 0, methods.len() as u16]
            .map(u16::to_be_bytes)
            .concat(),
    );
    for (position, (_, _, code)) in (0..).zip(methods) {
        bytes.extend(
            [9, 6 + 2 * position, 7 + 2 * position, 1, 5]
                .map(u16::to_be_bytes)
                .concat(),
        );
        bytes.extend(
            [code.len() as u32 + 12, 0x0008_0008, code.len() as u32]
                .map(u32::to_be_bytes)
                .concat(),
        );
        bytes.extend([code, &[0; 4][..]].concat());
    }
    bytes.extend([0, 0]);
    bytes
}

/// `size` bytes of `nop` that end in `return`.
pub fn code(size: usize) -> Vec<u8> {
    [vec![0; size - 1], vec![0xB1]].concat()
}

/// A class of `()V` methods with these names and sizes.
pub fn class(name: &str, methods: &[(&str, usize)]) -> Vec<u8> {
    let codes: Vec<_> = methods.iter().map(|(_, size)| code(*size)).collect();
    let methods: Vec<_> = methods
        .iter()
        .zip(&codes)
        .map(|((name, _), code)| (*name, "()V", &code[..]))
        .collect();
    class_with_code(name, &methods)
}

/// A class with one method, `big`, of 400 bytes.
pub fn big(name: &str) -> Vec<u8> {
    class(name, &[("big", 400)])
}

pub fn archive(method: CompressionMethod, entries: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(
            name.as_ref(),
            SimpleFileOptions::default().compression_method(method),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn jar(entries: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    archive(CompressionMethod::Deflated, entries)
}

pub fn stored(entries: &[(impl AsRef<str>, Vec<u8>)]) -> Vec<u8> {
    archive(CompressionMethod::Stored, entries)
}

/// A jar with a [`big`] class of each name.
pub fn jar_of(names: &[&str]) -> Vec<u8> {
    jar(&names
        .iter()
        .map(|name| (format!("{name}.class"), big(name)))
        .collect::<Vec<_>>())
}

pub fn classes_in(jar: &[u8]) -> Vec<Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(jar)).unwrap();
    let contents = (0..zip.len()).map(|position| {
        let mut bytes = Vec::new();
        zip.by_index(position)
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        bytes
    });
    contents
        .filter(|bytes| bytes.starts_with(&[0xCA, 0xFE]))
        .collect()
}

pub fn kotlin_classes() -> Vec<Vec<u8>> {
    classes_in(include_bytes!("../data/kotlin/inlines.jar"))
}

/// A task to split each method that has code.
pub fn every_method(class: &ClassFile<'_>) -> Vec<Task<'static>> {
    let mut tasks = Vec::new();
    for (position, method) in class.methods().enumerate() {
        if method.code().is_some() {
            tasks.push(Task {
                position,
                branch_counts: None,
            });
        }
    }
    tasks
}

/// Where the `nth` occurrence of `part` starts.
pub fn find(bytes: &[u8], part: &[u8], nth: usize) -> usize {
    memchr::memmem::find_iter(bytes, part).nth(nth).unwrap()
}

/// Overwrites bytes at `offset` within the `nth` record of the zip directory.
pub fn patch_directory(mut zip: Vec<u8>, nth: usize, offset: usize, value: u32) -> Vec<u8> {
    let at = find(&zip, b"PK\x01\x02", nth) + offset;
    zip[at..at + 4].copy_from_slice(&value.to_le_bytes());
    zip
}

pub const CRC_FIELD: usize = 16;
pub const STORED_FIELD: usize = 20;
pub const INFLATED_FIELD: usize = 24;
pub const OFFSET_FIELD: usize = 42;

/// `x += 1` so many times, then `return x`.
pub fn additions(count: usize) -> Vec<u8> {
    [[0x84, 0, 1].repeat(count), vec![0x1A, 0xAC]].concat()
}
