//! Real JVMs as the judges of the lines that force a method inline.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jarscan::class;
use jarscan::hotspot::{Caveat, CompileCommand, Unspellable};
use jarscan::scan::{Method, Operation, Scanner};

use crate::jdk::tool;
use crate::run::{Ran, Scratch};

#[test]
fn a_reserved_word_is_repeated_and_a_long_descriptor_cut() {
    let line = |name, descriptor| {
        CompileCommand::inline("a.B", name, descriptor).map(|command| command.line)
    };
    assert_eq!(
        line("println", Some("(I)V")).unwrap(),
        "inline a/B.println (I)V"
    );
    assert_eq!(
        line("Print", Some("(I)V")).unwrap(),
        "inline a/B.Print (I)V true Print"
    );
    assert_eq!(
        line("log", Some("(Llog/A;)V")).unwrap(),
        "inline a/B.log (Llog/A;)V"
    );
    assert_eq!(line("print", None).unwrap(), "inline a/B.print");
    for name in [
        "",
        "a b",
        "a*",
        "a;",
        "a::b",
        "<clinit>",
        "a\nb",
        "😀",
        &"m".repeat(256),
    ] {
        assert_eq!(
            CompileCommand::inline("a.B", name, None),
            Err(Unspellable::Name),
            "{name}"
        );
    }
    let long =
        CompileCommand::inline("a.B", "m", Some(&format!("({})V", "I".repeat(255)))).unwrap();
    assert_eq!(long.line, format!("inline a/B.m ({}", "I".repeat(254)));
    assert_eq!(long.caveats, [Caveat::LongDescriptor]);
}

struct Jvm {
    home: PathBuf,
    version: u32,
}

impl Jvm {
    /// The one on the path, and those whose homes `JARSCAN_TEST_JDKS` lists.
    fn all(scratch: &Scratch) -> Vec<Self> {
        let mut programs = vec![PathBuf::from("java")];
        if let Some(homes) = std::env::var_os("JARSCAN_TEST_JDKS") {
            programs.extend(std::env::split_paths(&homes).map(|home| home.join("bin/java")));
        }
        let ask = |program: &PathBuf| {
            let settings = Ran::of(
                scratch
                    .program(program)
                    .args(["-XshowSettings:properties", "-version"]),
            )
            .stderr;
            let property = |name| {
                settings
                    .lines()
                    .find_map(|line| line.trim().strip_prefix(name))
                    .unwrap()
            };
            let version = property("java.specification.version = ")
                .trim_start_matches("1.")
                .parse()
                .unwrap();
            Self {
                home: property("java.home = ").into(),
                version,
            }
        };
        programs.iter().map(ask).collect()
    }

    fn run(&self, scratch: &Scratch, arguments: &str) -> String {
        let ran = Ran::of(
            scratch
                .program(self.home.join("bin/java"))
                .args(arguments.split(' ')),
        );
        assert_eq!(
            ran.code, 0,
            "JDK {}: {}{}",
            self.version, ran.stdout, ran.stderr
        );
        ran.stdout
    }

    /// Whether the command comes with a warning about this JVM.
    fn is_too_old_for(&self, command: &CompileCommand) -> bool {
        let has = |caveat| command.caveats.contains(&caveat);
        (self.version < 11 && has(Caveat::NeedsJdk11))
            || (self.version < 17 && has(Caveat::NeedsJdk17))
    }

    /// The JVM must start with all of the commands, and say nothing of those that it is new enough for.
    fn assert_reads(&self, scratch: &Scratch, commands: &[CompileCommand]) {
        let (warned, fitting): (Vec<_>, Vec<_>) = commands
            .iter()
            .partition(|command| self.is_too_old_for(command));
        let read = |commands: &[&CompileCommand]| {
            let lines: Vec<_> = commands
                .iter()
                .map(|command| command.line.as_str())
                .collect();
            scratch.write("commands", format!("quiet\n{}\n", lines.join("\n")));
            self.run(scratch, "-XX:CompileCommandFile=commands -version")
        };
        assert_eq!(read(&fitting), "", "JDK {}", self.version);
        read(&warned);
        println!(
            "JDK {}: {} lines in silence, {} with a warning of ours",
            self.version,
            fitting.len(),
            warned.len()
        );
    }
}

/// For each method name, the command with the longest line.
struct DistinctNames;

fn keep_longest(
    commands: &mut BTreeMap<String, CompileCommand>,
    name: String,
    command: CompileCommand,
) {
    if commands
        .get(&name)
        .is_none_or(|kept| kept.line.len() < command.line.len())
    {
        commands.insert(name, command);
    }
}

impl Operation for DistinctNames {
    type Tally = BTreeMap<String, CompileCommand>;

    fn visit_method(
        &self,
        commands: &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let (name, descriptor) = (
            method.member.name().decode(),
            method.member.descriptor().decode(),
        );
        if let Ok(command) =
            CompileCommand::inline(&method.class.origin().name, &name, Some(&descriptor))
        {
            keep_longest(commands, name.into_owned(), command);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        for (name, command) in from {
            keep_longest(into, name, command);
        }
    }
}

/// `JARSCAN_TEST_JARS` lists more paths to take names from.
#[test]
#[ignore = "needs a JDK"]
fn jvms_read_every_name_of_the_jdk_and_every_reserved_word() {
    let scratch = Scratch::empty();
    let jvms = Jvm::all(&scratch);
    let mut paths = vec![jvms[0].home.clone()];
    if let Some(more) = std::env::var_os("JARSCAN_TEST_JARS") {
        paths.extend(std::env::split_paths(&more));
    }
    let mut commands: Vec<_> = Scanner::default()
        .scan(paths, &DistinctNames)
        .tally
        .into_values()
        .collect();
    assert!(commands.len() > 10_000);

    // Each JVM's help names its options and their types. These are the words that it leaves out.
    let mut words = "help quiet option unknown uintx ccstr true".to_owned();
    for jvm in &jvms {
        words += &jvm.run(&scratch, "-XX:CompileCommand=help -version");
    }
    let mut names = Vec::new();
    for word in words.split(|letter: char| !letter.is_alphanumeric()) {
        names.extend([word.to_owned(), word.to_lowercase(), word.to_uppercase()]);
    }
    for letter in ('\0'..='\u{a1}').chain(['é', '€', '😀']) {
        names.extend([
            format!("{letter}m"),
            format!("m{letter}m"),
            format!("m{letter}"),
        ]);
    }
    names.sort();
    names.dedup();
    for name in &names {
        commands.extend(CompileCommand::inline("a.B", name, None));
        commands.extend(CompileCommand::inline("a.B", name, Some("(I)V")));
        commands.extend(CompileCommand::inline(name, "m", Some("(I)V")));
        commands.extend(CompileCommand::inline(
            "a.B",
            "m",
            Some(&format!("(L{name};)V")),
        ));
    }
    for jvm in &jvms {
        jvm.assert_reads(&scratch, &commands);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_method_named_like_an_option_is_forced_and_its_neighbours_are_not() {
    let source = "public class A {
        static int print(int a) { return a + 1; }
        static int print(long a) { return (int) a + 2; }
        static int println(int a) { return a + 3; }
        static int all(int a) { return print(a) + print((long) a) + println(a); }
        public static void main(String[] arguments) { for (int i = 0; i < 20000; i++) all(i); }
    }";
    let scratch = Scratch::empty().with("A.java", source);
    tool(&scratch, "javac --release 8 A.java");
    let command = CompileCommand::inline("A", "print", Some("(I)I")).unwrap();
    scratch.write("commands", format!("quiet\n{}\n", command.line));
    for jvm in Jvm::all(&scratch)
        .iter()
        .filter(|jvm| !jvm.is_too_old_for(&command))
    {
        let flags = "-Xbatch -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining -XX:CompileCommandFile=commands";
        let log = jvm.run(&scratch, &format!("{flags} -cp . A"));
        let forced: Vec<_> = log
            .lines()
            .filter(|line| line.contains("force inline by CompileCommand"))
            .collect();
        assert!(!forced.is_empty(), "JDK {}: {log}", jvm.version);
        // `print(long)` has a fifth byte, for the cast.
        assert!(
            forced
                .iter()
                .all(|line| line.contains("A::print (4 bytes)")),
            "JDK {}: {forced:?}",
            jvm.version
        );
    }
}
