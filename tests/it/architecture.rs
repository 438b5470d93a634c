//! The imports point one way, and are those that `docs/architecture.md` lists.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::run::repository;

/// The code of each module of the library by its path, such as `jit::read`, without comments and tests.
fn modules() -> BTreeMap<String, String> {
    let source = repository("src");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source) {
        let file = entry.unwrap().into_path();
        let relative = file
            .strip_prefix(&source)
            .unwrap()
            .to_str()
            .unwrap()
            .replace(['/', '\\'], "::");
        let Some(path) = relative
            .strip_suffix(".rs")
            .map(|path| path.trim_end_matches("::mod"))
        else {
            continue;
        };
        if ["lib", "main", "cli"].contains(&top_level(path)) || path.ends_with("tests") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<_> = before_tests
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        modules.insert(
            path.to_owned(),
            code.join("\n").replace("pub(in crate::", "pub(in "),
        );
    }
    modules
}

fn top_level(path: &str) -> &str {
    path.split("::").next().unwrap()
}

/// Every path in `code`, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<String> {
    let is_outside_path = |letter: char| !letter.is_alphanumeric() && !"_:".contains(letter);
    let words = code
        .split(is_outside_path)
        .filter(|word| word.contains("::") && !word.ends_with("::"));
    let mut paths: Vec<String> = words.map(str::to_owned).collect();
    for (start, opening) in code.match_indices("::{") {
        let prefix = code[..start].rsplit(is_outside_path).next().unwrap();
        let list = code[start + opening.len()..].split('}').next().unwrap();
        let names = list.split(is_outside_path).filter(|name| !name.is_empty());
        paths.extend(names.map(|name| format!("{prefix}::{name}")));
    }
    paths
}

/// The modules that the paths in `code` lead into.
fn imports(own: &str, code: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for path in paths(code) {
        let mut reached: Vec<&str> = own.split("::").collect();
        for name in path.split("::") {
            match name {
                "crate" => reached.clear(),
                "super" => drop(reached.pop()),
                _ if modules.contains_key(&[&reached[..], &[name]].concat().join("::")) => {
                    reached.push(name)
                }
                _ => break,
            }
        }
        found.insert(reached.join("::"));
    }
    found.retain(|module| module != own && !module.is_empty());
    found
}

#[test]
fn each_layer_imports_what_the_manual_says_and_only_from_below() {
    let modules = modules();
    let mut real = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, code) in &modules {
        let layers = imports(path, code, &modules)
            .into_iter()
            .map(|module| top_level(&module).to_owned());
        real.entry(top_level(path).to_owned())
            .or_default()
            .extend(layers.filter(|layer| layer != top_level(path)));
    }

    let manual = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let names = |cell: &str| -> BTreeSet<String> {
        cell.split('`')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect()
    };
    let mut listed = BTreeMap::new();
    for row in manual
        .lines()
        .rev()
        .filter(|line| line.starts_with("| `") && !line.starts_with("| `cli`"))
    {
        let cells: Vec<_> = row.split('|').collect();
        let uses = names(cells[3]);
        assert!(
            uses.iter().all(|layer| listed.contains_key(layer)),
            "it uses a layer above it: {row}"
        );
        listed.extend(
            names(cells[1])
                .into_iter()
                .map(|layer| (layer, uses.clone())),
        );
    }
    assert_eq!(listed, real);
}

#[test]
fn no_files_import_each_other() {
    let modules = modules();
    let mut left: BTreeMap<_, _> = modules
        .iter()
        .map(|(path, code)| (path, imports(path, code, &modules)))
        .collect();
    // What imports nothing that is left, or is imported by nothing that is, lies on no circle.
    loop {
        let imported: BTreeSet<String> = left.values().flatten().cloned().collect();
        let paths: BTreeSet<&String> = left.keys().copied().collect();
        left.retain(|path, uses| {
            uses.retain(|module| paths.contains(module));
            !uses.is_empty() && imported.contains(*path)
        });
        if left.len() == paths.len() {
            break;
        }
    }
    assert!(left.is_empty(), "{left:#?}");
}
