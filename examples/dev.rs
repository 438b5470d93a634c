use jarscan::class::{ClassFile, Index};
use jarscan::rewrite::{Task, split_class};
use rayon::prelude::*;
use std::io::{Read, Write};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let limit: u32 = a[1].parse().unwrap();
    std::fs::create_dir_all(&a[3]).unwrap();
    let jars: Vec<_> = std::fs::read_dir(&a[2])
        .unwrap()
        .map(|e| e.unwrap().path())
        .collect();
    let spent = std::sync::atomic::AtomicU64::new(0);
    jars.par_iter().for_each(|jar| {
        let mut zip =
            zip::ZipArchive::new(std::io::BufReader::new(std::fs::File::open(jar).unwrap()))
                .unwrap();
        let mut out = zip::ZipWriter::new(std::io::BufWriter::new(
            std::fs::File::create(std::path::Path::new(&a[3]).join(jar.file_name().unwrap()))
                .unwrap(),
        ));
        for i in 0..zip.len() {
            let mut bytes = Vec::new();
            let name = {
                let mut f = zip.by_index(i).unwrap();
                f.read_to_end(&mut bytes).unwrap();
                f.name().unwrap().to_string()
            };
            if name.starts_with("META-INF/")
                && [".SF", ".RSA", ".DSA"].iter().any(|e| name.ends_with(e))
            {
                continue;
            }
            let mut index = Index::default();
            let mut new = None;
            if name.ends_with(".class")
                && let Ok(class) = ClassFile::parse(&bytes, &mut index)
            {
                let methods: Vec<_> = class.methods().collect();
                let tasks: Vec<_> = (0..methods.len())
                    .filter(|&m| {
                        methods[m].code().is_some_and(|c| c.size() > limit)
                            && (a.len() > 4 || !methods[m].is_static_initializer())
                    })
                    .map(|position| Task {
                        position,
                        branch_counts: None,
                    })
                    .collect();
                if !tasks.is_empty() {
                    let t = std::time::Instant::now();
                    let r = split_class(&class, &tasks, limit);
                    let us = t.elapsed().as_micros() as u64;
                    spent.fetch_add(us, std::sync::atomic::Ordering::Relaxed);
                    for (t, o) in tasks.iter().zip(&r.outcomes) {
                        println!(
                            "{:?} {} v{} {} {} {}us",
                            o,
                            methods[t.position].code().unwrap().size(),
                            class.version(),
                            name,
                            methods[t.position].name().decode(),
                            us
                        );
                    }
                    new = r.bytes;
                }
            }
            match new {
                Some(b) => {
                    out.start_file(
                        name,
                        zip::write::SimpleFileOptions::default()
                            .compression_method(zip::CompressionMethod::Stored),
                    )
                    .unwrap();
                    out.write_all(&b).unwrap();
                }
                None => out.raw_copy_file(zip.by_index_raw(i).unwrap()).unwrap(),
            }
        }
        out.finish().unwrap();
    });
    eprintln!("split time {} ms", spent.into_inner() / 1000);
}
