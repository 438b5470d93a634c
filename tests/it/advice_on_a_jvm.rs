//! Advice for code that javac has just compiled, and that a JVM has run.

use crate::jdk::tool;
use crate::run::{Scratch, assert_contains};

/// So many lines of about ten bytes each.
fn work(lines: usize) -> String {
    "x = x * 1001 + 2002;\n".repeat(lines)
}

/// Compiles the class `M`, whose members start at line 2, into `classes`.
fn compiled(members: &str) -> Scratch {
    let source = format!("import java.io.*; import java.util.*; public class M {{\n{members}\n}}");
    let scratch = Scratch::empty().with("M.java", source);
    tool(&scratch, "javac -g -d classes M.java");
    scratch
}

fn moves(scratch: &Scratch, arguments: &str, columns: &str) -> Vec<String> {
    scratch.rows(
        &format!("explain {arguments} classes --table suggestions"),
        columns,
    )
}

fn size(scratch: &Scratch, method: &str) -> u32 {
    scratch.rows(&format!("explain M.{method} classes"), "size")[0]
        .parse()
        .unwrap()
}

/// Makes the first move for `run` in the source, where `call` stands for the lines, and returns the compiled size.
fn size_after_edit(scratch: &Scratch, call: &str, ending: &str) -> u32 {
    let lines = &moves(scratch, "M.run", "lines")[0];
    let signature = &moves(scratch, "M.run", "signature")[0];
    let (first, last) = lines.split_once('-').unwrap();
    let range = first.parse::<usize>().unwrap() - 1..last.parse().unwrap();
    let source = scratch.read("M.java");
    let mut source: Vec<&str> = source.strip_suffix('}').unwrap().lines().collect();
    let moved: Vec<&str> = source.splice(range, [call]).collect();
    let edited = format!(
        "{}\n{signature} {{ {} {ending} }} }}",
        source.join("\n"),
        moved.join("\n")
    );
    scratch.write("M.java", edited);
    tool(scratch, "javac -g -d classes M.java");
    size(scratch, "run")
}

#[test]
#[ignore = "needs a JDK"]
fn ordinary_statements_move_as_predicted() {
    let scratch = compiled(&format!(
        "static int run(int x) {{\n{} return x; }}",
        work(35)
    ));
    let predicted: u32 = moves(&scratch, "M.run", "size_after")[0].parse().unwrap();
    assert_eq!(
        moves(&scratch, "M.run", "kind,heat"),
        ["statements looks-hot"]
    );
    assert_eq!(
        size_after_edit(&scratch, "x = computeX(x);", "return x;"),
        predicted
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_signature_has_generics_and_checked_exceptions() {
    let uses = "all.put(key, List.of(in.read()));\n".repeat(8);
    let scratch = compiled(&format!(
        "<T extends Comparable<T>> int run(Map<T, List<Integer>> all, T key, Reader in, int x) throws IOException {{
        if (x == 7) {{\n{uses}}}\n{} return x; }}",
        work(20)
    ));
    let predicted: u32 = moves(&scratch, "M.run", "size_after")[0].parse().unwrap();
    assert_eq!(
        moves(&scratch, "M.run", "signature"),
        [
            "private <T extends Comparable<T>> void runPart(Map<T, List<Integer>> all, T key, Reader in) throws IOException"
        ]
    );
    assert_eq!(
        size_after_edit(&scratch, "runPart(all, key, in);", ""),
        predicted
    );
}

/// Each line that starts or ends a move, at limits that take ever more of them.
fn borders(scratch: &Scratch, method: &str) -> Vec<(u32, u32)> {
    let mut borders = Vec::new();
    for limit in (20..size(scratch, method)).step_by(8) {
        for row in moves(
            scratch,
            &format!("M.{method} --freq-inline {limit}"),
            "lines,saved",
        ) {
            let Some((lines, _saved)) = row.split_once(' ').filter(|(_, saved)| !saved.is_empty())
            else {
                continue;
            };
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            borders.push((first.parse().unwrap(), last.parse().unwrap()));
        }
    }
    assert!(!borders.is_empty());
    borders
}

#[test]
#[ignore = "needs a JDK"]
fn no_move_straddles_a_try_or_starts_with_code_of_the_compiler() {
    let scratch = compiled(
        "static void asserts(int a, int b) {
            assert a > 0 : \"a is \" + a;
            try {
                assert b > 0 : \"b is \" + b;
                assert b > a : \"b is \" + b;
            } catch (AssertionError e) {
                System.out.println(e.getMessage() + a + b);
            }
        }
        static int closes(String name) throws IOException {
            try (Reader in = new FileReader(name); Reader other = new FileReader(name)) {
                if (in.ready()) return 1;
                System.out.println(in.read() + other.read() + name.length());
            }
            return 0;
        }",
    );
    for (first, last) in borders(&scratch, "asserts") {
        assert!(!(first == 3 && (5..=6).contains(&last)), "{first}-{last}");
    }
    for (first, _) in borders(&scratch, "closes") {
        assert_ne!(first, 15, "the closing brace");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_switch_on_a_label_moves_from_its_case() {
    let cases: String = (0..24)
        .map(|key| format!("case {key}:\nreturn x * 1001 + 2002;\n"))
        .collect();
    let scratch = compiled(&format!(
        "int label; static int run(M node, int x) {{ switch (node.label) {{\n{cases} default:\nreturn 0; }} }}"
    ));
    let first_move = &moves(&scratch, "M.run", "lines,suggestion")[0];
    let line: usize = first_move.split('-').next().unwrap().parse().unwrap();
    let label = scratch
        .read("M.java")
        .lines()
        .nth(line - 1)
        .unwrap()
        .replace(':', "");
    assert_contains(first_move, &format!("the switch from {label} on"));
}

#[test]
#[ignore = "needs a JDK"]
fn a_far_key_leaves_its_table() {
    let keys: String = (65..120)
        .step_by(2)
        .map(|key| format!("case {key}: "))
        .collect();
    let scratch = compiled(&format!(
        "static boolean run(char c) {{ switch (c) {{ case '%': {keys} return true; default: return false; }} }}
        static boolean after(char c) {{ switch (c) {{ {keys} return true; default: if (c == '%') return true; return false; }} }}"
    ));
    let expected = format!("becomes {}", size(&scratch, "after"));
    let suggestion = &moves(&scratch, "M.run", "suggestion")[0];
    assert_contains(suggestion, "case 37 ('%')");
    assert_contains(suggestion, &expected);
}

#[test]
#[ignore = "needs a JDK"]
fn a_source_with_anonymous_classes_fits() {
    let anonymous = "all.add(new Runnable() {\npublic void run() {\nSystem.out.println(a + b + c + d + e);\n}\n});\n";
    let scratch = compiled(&format!(
        "static void make(List<Runnable> all, int a, int b, int c, int d, int e) {{\n{}}}",
        anonymous.repeat(16)
    ));
    let text = scratch.stdout("explain M.make classes --source-root . --format table");
    assert_contains(&text, "new Runnable()");
}

#[test]
#[ignore = "needs a JDK"]
fn code_behind_loops_does_not_look_cold() {
    let loops = "for (int i = 0; i < x; i++) for (int j = 0; j < i; j++) x--;\n".repeat(3);
    let scratch = compiled(&format!(
        "static int run(int x) {{\n{loops}{} return x; }}",
        work(30)
    ));
    assert_eq!(moves(&scratch, "M.run", "heat"), ["looks-hot"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_run_says_what_is_cold() {
    let scratch = compiled(&format!(
        "static int rare(int x, int turn) {{ if (turn % 500 != 0) {{\n{0}}} else {{\n{0}}} return x; }}
        static int never(int x, int turn) {{ if (turn < 0) {{\n{0}}} else {{\n{0}}} return x; }}
        static int small(int x, int turn) {{ if (turn < 0) {{\n{1}}} return x; }}
        public static void main(String[] a) {{
            int x = 0;
            for (int turn = 0; turn < 300_000; turn++) x = small(never(rare(x, turn), turn), turn);
        }}",
        work(17),
        work(4)
    ));
    let flags = "-Xbatch -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.xml";
    tool(&scratch, &format!("java {flags} -cp classes M"));
    let rare = &moves(&scratch, "M.rare --jit jit.xml", "lines,heat,suggestion")[0];
    assert!(rare.starts_with("21-37 cold"), "{rare}");
    assert_contains(rare, "ran in 0.2% of calls");
    assert_eq!(
        moves(&scratch, "M.never --jit jit.xml", "lines,heat"),
        ["40-56 never-ran"]
    );
    assert_eq!(moves(&scratch, "M.never", "heat"), ["unknown"]);

    let hot = |flags: &str| {
        scratch
            .run(&format!("hot --jit jit.xml classes {flags}"))
            .stdout
    };
    assert_contains(&hot(""), "never ran");
    assert!(!hot("").contains("\"small\""));
    let small = hot("--freq-inline 35");
    let row = small.lines().find(|row| row.contains("\"small\"")).unwrap();
    assert_contains(row, "never ran; 46 becomes");
}
