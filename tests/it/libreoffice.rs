//! What a real spreadsheet program makes of our files. The inputs are in `../shared`.

use std::fs;

use crate::run::{Ran, Scratch, repository, rows};

/// Lets LibreOffice open `file` and save it as `format`, and returns what it saved.
fn convert(scratch: &Scratch, file: &str, format: &str) -> String {
    let profile = format!(
        "-env:UserInstallation=file://{}",
        scratch.path("profile").display()
    );
    let ran = Ran::of(scratch.program("soffice").args([
        &profile,
        "--headless",
        "--convert-to",
        format,
        "--outdir",
        "saved",
        file,
    ]));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    scratch.read(&format!(
        "saved/{}.{}",
        file.split('.').next().unwrap(),
        format.split(':').next().unwrap()
    ))
}

#[test]
#[ignore = "needs LibreOffice"]
fn no_cell_is_evaluated_and_workbook_names_are_exact() {
    let mut expected = Vec::new();
    let scratch = Scratch::empty().with("control.csv", "\"a\"\n\"=1+1\"\n=1+1\n");
    for jar in ["names-kotlin.jar", "names-unicode.jar"] {
        let input = repository("../shared/inputs").join(jar);
        scratch.write(jar, fs::read(&input).unwrap());
        let answer: serde_json::Value =
            serde_json::from_slice(&fs::read(input.with_extension("jar.expected.json")).unwrap())
                .unwrap();
        let text = |method: &serde_json::Value| {
            [0, 1, 2]
                .map(|field| method[field].as_str().unwrap())
                .join(" ")
        };
        expected.extend(answer["methods"].as_array().unwrap().iter().map(text));
    }
    assert!(
        convert(&scratch, "control.csv", "fods").contains("table:formula"),
        "a formula would not be noticed"
    );
    for file in ["plain.csv", "book.xlsx"] {
        scratch.stdout(&format!(". --columns class,method,descriptor -o {file}"));
        assert!(
            !convert(&scratch, file, "fods").contains("table:formula"),
            "{file}"
        );
    }
    let mut shown = rows(&convert(
        &scratch,
        "book.xlsx",
        "csv:Text - txt - csv (StarCalc):44,34,76",
    ));
    shown.sort();
    expected.sort();
    assert_eq!(shown, expected);
}
