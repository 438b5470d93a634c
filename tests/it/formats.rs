//! Every format, read back by another program's parser.

use calamine::{Data, Reader, Xlsx};
use clap::Subcommand;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::fixtures::class;
use crate::output::{ODD_NAMES, odd_names};
use crate::run::{Scratch, assert_contains, rows};

/// One run of each command that gives rows. `record` gives the report of `hot`.
const COMMANDS: &[&str] = &[
    "shop.war",
    "sizes shop.war",
    "opcodes shop.war",
    "calls shop.war",
    "allocations shop.war",
    "sequences shop.war",
    "next-opcode shop.war",
    "search new,dup shop.war",
    "explain Pricing.total app.jar",
    "diff app.jar text-1.10.jar",
    "check shop.war",
    "--why shop.war",
    "hot --jit jit/recording.jfr jit/workload.jar",
    "compilations --jit jit/log-compilation.xml",
    "code-cache --jit jit/codelist.txt --jit jit/codecache.txt",
    "fix shop.war --dry-run --freq-inline 325",
    "map shop.war",
    "map shop.war --table nodes",
];

fn workbook(scratch: &Scratch, name: &str) -> Vec<(String, calamine::Range<Data>)> {
    calamine::open_workbook::<Xlsx<_>, _>(scratch.path(name))
        .unwrap()
        .worksheets()
}

/// The text of each cell of the first table, header first. Anything but text and code fails.
fn markdown_cells(markdown: &str) -> Vec<String> {
    let events = Parser::new_ext(markdown, Options::all())
        .skip_while(|event| !matches!(event, Event::Start(Tag::Table(_))));
    let mut cells: Vec<String> = Vec::new();
    for event in events.take_while(|event| *event != Event::End(pulldown_cmark::TagEnd::Table)) {
        match event {
            Event::Start(Tag::TableCell) => cells.push(String::new()),
            Event::Text(text) | Event::Code(text) => cells.last_mut().unwrap().push_str(&text),
            Event::InlineHtml(tag) => assert!(["<code>", "</code>"].contains(&&*tag), "{tag}"),
            Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
            other => panic!("markup in a table: {other:?}"),
        }
    }
    cells
}

fn html_tables(page: &str) -> Value {
    let data = page
        .split_once(r#"id="report">"#)
        .unwrap()
        .1
        .split_once('<')
        .unwrap()
        .0;
    serde_json::from_str::<Value>(data).unwrap()["tables"].take()
}

#[test]
fn every_command_gives_the_same_rows_in_every_format() {
    let scratch = crate::hot::logs();
    for command in jarscan::ops::Subcommand::augment_subcommands(clap::Command::new(""))
        .get_subcommands()
        .filter(|command| command.get_name() != "record")
    {
        assert!(
            COMMANDS
                .iter()
                .any(|run| run.starts_with(command.get_name())),
            "{command} is not tested"
        );
    }
    for command in COMMANDS {
        for extension in ["csv", "json", "txt", "xlsx", "html", "md", "sarif"] {
            let ran = scratch.run(&format!("{command} -o out.{extension}"));
            assert!(ran.code < 2, "{command}: {}", ran.stderr);
        }
        let csv = scratch.read("out.csv");
        let (count, width) = (
            rows(&csv).len(),
            csv.lines().next().unwrap().split(',').count(),
        );
        assert!(count > 0, "{command}");
        assert_eq!(
            markdown_cells(&scratch.read("out.md")).len(),
            (count + 1) * width,
            "{command}"
        );
        assert!(
            scratch.read("out.txt").lines().count() > count.min(3),
            "{command}"
        );

        let sarif: Value = serde_json::from_str(&scratch.read("out.sarif")).unwrap();
        assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), count);

        let json: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
        let (sheets, page) = (
            workbook(&scratch, "out.xlsx"),
            html_tables(&scratch.read("out.html")),
        );
        assert_eq!(
            page.as_array().unwrap().len(),
            json.as_object().unwrap().len()
        );
        assert_eq!(page[0]["rows"], count);
        for (table, (name, cells)) in page.as_array().unwrap().iter().zip(&sheets) {
            let rows = json[name].as_array().unwrap();
            assert_eq!(
                (&table["name"], &table["rows"], cells.height()),
                (&name[..].into(), &rows.len().into(), rows.len() + 1)
            );
            for (x, column) in table["columns"].as_array().unwrap().iter().enumerate() {
                for (y, row) in rows.iter().enumerate() {
                    assert_same(
                        &row[column["name"].as_str().unwrap()],
                        column,
                        y,
                        &cells[(y + 1, x)],
                    );
                }
            }
        }
    }
}

#[track_caller]
fn assert_same(json: &Value, page_column: &Value, row: usize, cell: &Data) {
    let in_page = &page_column["values"][row];
    match (json, cell) {
        (Value::String(text), _) => {
            assert_eq!(
                &page_column["texts"][in_page.as_u64().unwrap() as usize],
                json
            );
            assert!(
                *cell == text[..] || (text.is_empty() && *cell == Data::Empty),
                "{cell:?} is not {text:?}"
            );
        }
        (Value::Number(number), Data::Float(stored)) => {
            let scale = if page_column["kind"] == "percent" {
                100.0
            } else {
                1.0
            };
            assert!(
                in_page == json && (stored * scale - number.as_f64().unwrap()).abs() < 1e-9,
                "{stored} is not {number}"
            );
        }
        _ => assert_eq!(
            (json, in_page, cell),
            (&Value::Null, &Value::Null, &Data::Empty)
        ),
    }
}

#[test]
fn sizes_count_every_method_of_the_pass() {
    let scratch = Scratch::empty().with(
        "A.class",
        class("A", &[("a", 5), ("b", 400), ("c", 5), ("<clinit>", 7)]),
    );
    assert_eq!(
        scratch.rows("A.class --table sizes", "size,methods"),
        ["5 2", "400 1"]
    );
}

#[test]
fn a_workbook_keeps_names_exact_and_is_repeatable() {
    let scratch = odd_names();
    scratch.stdout("Odd.class -o a.xlsx -j 1");
    let names: Vec<_> = workbook(&scratch, "a.xlsx")[0]
        .1
        .rows()
        .skip(1)
        .map(|row| row[1].clone())
        .collect();
    assert_eq!(names, ODD_NAMES.map(|name| Data::String(name.into())));

    scratch.stdout("Odd.class -o b.xlsx -j 4");
    let [a, b] = ["a.xlsx", "b.xlsx"].map(|name| std::fs::read(scratch.path(name)).unwrap());
    assert!(a == b);
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(a)).unwrap();
    let mut part = |name| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert_contains(&part("docProps/core.xml"), "2000-01-01");
    assert_contains(&part("xl/worksheets/sheet1.xml"), r#"state="frozen""#);
    assert_contains(
        &part("xl/worksheets/sheet1.xml"),
        r#"<autoFilter ref="A1:J12""#,
    );
    assert_contains(&part("xl/charts/chart1.xml"), "barChart");
}

#[test]
fn an_overlong_cell_is_cut_visibly() {
    let scratch = Scratch::empty().with(
        "A.class",
        class(
            "A",
            &[(&"é".repeat(32_767), 401), (&"x".repeat(40_000), 400)],
        ),
    );
    let ran = scratch.run("A.class -o a.xlsx");
    assert_eq!(ran.code, 0);
    assert_contains(&ran.stderr, "in the sheet 'methods': 1;");
    let cells = &workbook(&scratch, "a.xlsx")[0].1;
    assert_eq!(
        [cells[(1, 1)].to_string(), cells[(2, 1)].to_string()],
        ["é".repeat(32_767), "x".repeat(32_760) + "… [cut]"]
    );
}

#[test]
fn markdown_shows_names_as_text() {
    let names = [
        "a|b",
        "a\\|b",
        "`x`",
        "<img src=x>",
        "[a](http://x)",
        "*a* _b_ $c$ ~~d~~",
        " @team #1 ",
        "&lt;",
        "closes GH-12 and more",
    ];
    let methods: Vec<_> = names.into_iter().zip((400..500).rev()).collect();
    let scratch = Scratch::empty().with("A.class", class("A", &methods));
    assert_eq!(
        markdown_cells(&scratch.stdout("A.class --format markdown --columns method"))[1..],
        names
    );
}

#[test]
fn a_narrowed_report_says_so() {
    let markdown = Scratch::new().stdout("app.jar --packages com.acme --top 2 --format markdown");
    assert_contains(
        &markdown,
        "`app.jar --packages com.acme; only the first 2 rows of methods`",
    );
}
