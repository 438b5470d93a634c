//! The help, and the examples in the README and the docs.

use std::fs;

use crate::run::{Ran, Scratch, assert_contains, repository, sample};

#[test]
fn short_help_fits_on_a_screen_and_long_help_has_examples() {
    let scratch = Scratch::empty();
    for command in ["", "record", "fix", "hot", "check", "explain", "diff"] {
        let short = Ran::of(
            scratch
                .command(&format!("{command} -h"))
                .env("COLUMNS", "80"),
        )
        .stdout;
        assert!(
            short.lines().count() <= 24 && short.lines().all(|line| line.len() <= 80),
            "{short}"
        );
        assert_contains(&scratch.stdout(&format!("{command} --help")), "Examples:");
    }
    assert_contains(&scratch.stdout("-h"), "code-cache");
}

#[test]
fn commands_without_a_report_accept_its_flags_but_do_not_show_them() {
    let scratch = Scratch::empty();
    for command in ["man", "completions bash"] {
        let help = scratch.stdout(&format!("{command} --help"));
        assert_contains(&help, "--output");
        for flag in ["--format", "--top", "--threads"] {
            assert!(!help.contains(flag), "{help}");
        }
        let with_flags = scratch.stdout(&format!("--top 1 {command} -j 1"));
        assert_eq!(with_flags, scratch.stdout(command));
    }
    assert_contains(&scratch.stdout("sizes --help"), "--format");
}

#[test]
fn the_man_page_describes_every_flag() {
    let scratch = Scratch::empty();
    scratch.stdout("man -o jarscan.1");
    let page = scratch.read("jarscan.1").replace('\\', "");
    for text in [
        "update-baseline",
        "How many threads to use",
        "[PATH]... -- <COMMAND>",
        "EXIT STATUS",
    ] {
        assert_contains(&page, text);
    }
}

#[test]
fn completion_offers_commands_flags_values_and_paths() {
    let scratch = Scratch::new().with("some.jar", "");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_contains(
            &scratch.stdout(&format!("completions {shell}")),
            "JARSCAN_COMPLETE",
        );
    }
    for (typed, offered) in [
        (
            "s",
            &["some.jar", "shop.war", "search", "sequences", "sizes"][..],
        ),
        ("check --base", &["--baseline"]),
        ("check app.jar so", &["some.jar"]),
        ("app.jar --wh", &["--why"]),
        ("--format x", &["xlsx"]),
    ] {
        let answer = Ran::of(
            scratch
                .command(&format!("-- jarscan {typed}"))
                .env("JARSCAN_COMPLETE", "fish"),
        )
        .stdout;
        let words: Vec<_> = answer
            .lines()
            .filter_map(|line| line.split('\t').next())
            .collect();
        assert!(
            words.len() == offered.len() && offered.iter().all(|word| words.contains(word)),
            "{typed}: {words:?}"
        );
    }
}

/// Runs each line of the page's `sh` and `console` blocks that starts with one of `programs`, and
/// compares the output that a `console` block shows. Returns how many ran.
fn run_examples(page: &str, programs: &[&str]) -> usize {
    let scratch = Scratch::empty()
        .with("home/.m2/repository/app.jar", sample("app.jar"))
        .with("home/.gradle/notes", "");
    for name in [
        "app.jar",
        "shop.war",
        "mixers-1.jar",
        "mixers-2.jar",
        "lexer.jar",
    ] {
        scratch.write(format!("sample-jars/{name}"), sample(name));
    }
    let text = fs::read_to_string(repository(page)).unwrap();
    let blocks = text.split("```").filter_map(|block| {
        block
            .strip_prefix("sh\n")
            .or(block.strip_prefix("console\n$ "))
            .map(|lines| (lines, block.starts_with("console")))
    });
    let mut count = 0;
    for (block, shows_output) in blocks {
        let (commands, shown) = if shows_output {
            block.split_once('\n').unwrap()
        } else {
            (block, "")
        };
        for line in commands.lines() {
            let line = line
                .split(['#', '>'])
                .next()
                .unwrap()
                .replace("cargo run --release --", "jarscan")
                .replace('~', "home")
                .replace('\'', "");
            let Some((program, arguments)) = line
                .split_once(' ')
                .filter(|(program, _)| programs.contains(program))
            else {
                continue;
            };
            if arguments.contains("-- java") && !programs.contains(&"java") {
                continue;
            }
            let mut command = scratch.program(if program == "jarscan" {
                crate::run::BINARY
            } else {
                program
            });
            let ran = Ran::of(command.args(arguments.split_whitespace()));
            assert_eq!(ran.code, 0, "{page}: {line}: {}", ran.stderr);
            assert!(
                !shows_output || ran.stdout == shown,
                "{page}: {line}:\n{}",
                ran.stdout
            );
            count += 1;
        }
    }
    count
}

#[test]
fn the_examples_in_the_readme_work() {
    assert_eq!(run_examples("README.md", &["jarscan"]), 8);
}

#[test]
#[ignore = "needs a JDK"]
fn the_examples_in_the_docs_work() {
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|page| page.unwrap().file_name().into_string().unwrap());
    let count: usize = pages
        .filter(|name| name.ends_with(".md"))
        .map(|name| run_examples(&format!("docs/{name}"), &["jarscan", "java"]))
        .sum();
    assert!(count >= 15, "{count}");
    assert_eq!(run_examples("README.md", &["jarscan", "java"]), 11);
}
