//! A workload is a Java file whose first lines say what it needs and what it exercises:
//!
//! - `// jars:` Maven coordinates, as `group:artifact:version[:classifier]`
//! - `// methods:` its hot methods over 8000 bytes, as `Class.method`
//! - `// protoc:` the version of protoc, if it needs the generated message

use std::fs;
use std::path::{Path, PathBuf};

use crate::process::Result;

pub struct Workload {
    pub name: String,
    pub source: PathBuf,
    pub jars: Vec<String>,
    pub methods: Vec<String>,
    pub protoc: Option<String>,
}

impl Workload {
    pub fn read(name: &str) -> Result<Workload> {
        let source = sources().join(format!("{name}.java"));
        let text = fs::read_to_string(&source)
            .map_err(|error| format!("cannot read {}: {error}", source.display()))?;
        Ok(Workload {
            name: name.to_owned(),
            source,
            jars: header(&text, "// jars:"),
            methods: header(&text, "// methods:"),
            protoc: header(&text, "// protoc:").pop(),
        })
    }
}

pub fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/huge/workloads")
}

pub fn all_names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(sources())? {
        let file = entry?.file_name();
        if let Some(name) = file.to_string_lossy().strip_suffix(".java")
            && name != "Workload"
        {
            names.push(name.to_owned());
        }
    }
    names.sort();
    Ok(names)
}

fn header(text: &str, prefix: &str) -> Vec<String> {
    text.lines()
        .filter_map(|line| line.strip_prefix(prefix))
        .flat_map(str::split_whitespace)
        .map(str::to_owned)
        .collect()
}
