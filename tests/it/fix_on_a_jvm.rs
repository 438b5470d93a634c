//! What a JVM makes of the classes that `fix` writes.

use std::fs;

use crate::jdk::tool;
use crate::run::{Scratch, assert_contains, rows, sample};

/// Compiles the class `M` into `classes`.
fn compiled(source: &str) -> Scratch {
    let scratch = Scratch::empty().with("M.java", source);
    tool(&scratch, "javac -d classes M.java");
    scratch
}

#[test]
#[ignore = "needs a JDK"]
fn a_jar_that_jarsigner_signed_runs_without_its_signature() {
    let body = "x = x * 31 + 1000;".repeat(1000);
    let scratch = compiled(&format!(
        "public class M {{ static int run(int x) {{ {body} return x; }}
        public static void main(String[] a) {{ System.out.println(run(1)); }} }}"
    ));
    let tool = |line| tool(&scratch, line);
    tool("jar cfe m.jar M -C classes M.class");
    tool(
        "keytool -genkeypair -keystore keys -storepass testing -alias a -keyalg EC -dname CN=test",
    );
    tool("jarsigner -keystore keys -storepass testing m.jar a");
    assert_contains(&scratch.run("fix m.jar --dry-run").stdout, "kept");
    assert_eq!(
        scratch.rows("fix m.jar --into out --drop-signatures", "outcome"),
        ["split"]
    );
    assert_eq!(tool("java -jar out/m.jar"), tool("java -jar m.jar"));
    assert_contains(&tool("jarsigner -verify out/m.jar"), "unsigned");
}

#[test]
#[ignore = "needs a JDK"]
fn reflection_needs_no_class_that_only_a_constructor_names() {
    let body = "x += missing.length * 1000;".repeat(30);
    let scratch = compiled(&format!(
        "class Missing {{}} public class M {{ int x; M(Missing[] missing) {{ {body} }} }}
        class Main {{ public static void main(String[] a) {{ M.class.getDeclaredMethods(); }} }}"
    ));
    fs::remove_file(scratch.path("classes/Missing.class")).unwrap();
    assert_eq!(
        scratch.rows("fix classes --into out --freq-inline 100", "outcome"),
        ["split"]
    );
    tool(&scratch, "java -cp out Main");
}

#[test]
#[ignore = "needs a JDK"]
fn no_helper_casts_to_a_class_that_its_module_cannot_read() {
    let uses = "sum += lib.L.use(time) * 1000;".repeat(30);
    let scratch = Scratch::empty()
        .with(
            "src/lib/module-info.java",
            "module lib { requires java.sql; exports lib; }",
        )
        .with(
            "src/lib/lib/L.java",
            "package lib; import java.sql.Time; public class L {
                public static Time now() { return new Time(7); }
                public static long use(Time time) { return time.getTime(); } }",
        )
        .with("src/app/module-info.java", "module app { requires lib; }")
        .with(
            "src/app/app/M.java",
            format!(
                "package app; public class M {{ public static void main(String[] a) {{
                    long sum = 0; var time = lib.L.now(); {uses} System.out.print(sum); }} }}"
            ),
        );
    tool(
        &scratch,
        "javac -d classes --module-source-path src -m lib,app",
    );
    assert_eq!(
        scratch.run("fix classes --into out --freq-inline 325").code,
        0
    );
    assert_eq!(tool(&scratch, "java -p out -m app/app.M"), "210000");
}

#[test]
#[ignore = "needs a JDK"]
fn a_split_class_can_be_defined_as_a_hidden_one() {
    let uses = "m.sum += 1000;".repeat(40);
    let scratch = compiled(&format!(
        "import java.lang.invoke.MethodHandles; import java.nio.file.*;
        public class M {{ int sum; static int run() {{ M m = new M(); {uses} return m.sum; }} }}
        class Main {{ public static void main(String[] a) throws Exception {{
            byte[] bytes = Files.readAllBytes(Path.of(a[0]));
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            System.out.print(hidden.getDeclaredMethod(\"run\").invoke(null)); }} }}"
    ));
    assert_eq!(
        scratch.rows("fix classes --into out --freq-inline 325", "outcome"),
        ["split"]
    );
    assert_eq!(tool(&scratch, "java -cp out Main out/M.class"), "40000");
}

#[test]
#[ignore = "needs a JDK"]
fn each_method_that_is_kept_has_its_own_reason() {
    let repeated = |statement: &str| {
        (0..700)
            .map(|n| statement.replace('#', &n.to_string()))
            .collect::<String>()
    };
    let scratch = compiled(&format!(
        "class Locks {{ final int one = 1; Locks(int x) {{ {} }} }}
        class Finals {{ {} }}
        interface Constants {{ int[] ALL = {{ {} }}; }}
        class Tries {{ static int run(int x) {{ {} return x; }} }}",
        repeated("synchronized (this) { x++; }"),
        repeated("final Object a# = null, b# = null, c# = null;"),
        repeated("1000, 1001, #,"),
        repeated("try { x /= x - #; } catch (ArithmeticException e) { x++; } finally { x ^= 3; }"),
    ));
    let ran = scratch.run("fix classes --dry-run --include-clinit --columns class,outcome,reason");
    let mut rows = rows(&ran.stdout);
    rows.sort();
    let expected = [
        "serialVersionUID",
        "set final fields",
        "take locks",
        "Tries split",
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, part) in rows.iter().zip(expected) {
        assert_contains(row, part);
    }
}

/// The first turn of the loop hands two objects out of a helper, and the second drops them.
#[test]
#[ignore = "needs a JDK"]
fn an_object_that_passed_through_a_helper_can_be_collected() {
    let uses = "sum += a.hashCode() + b.hashCode();".repeat(6);
    let scratch = compiled(&format!(
        "import java.lang.ref.WeakReference;
        public class M {{
            static int sum;
            static Object watched(WeakReference<?>[] weak, int index) {{
                Object made = new Object(); weak[index] = new WeakReference<>(made); return made;
            }}
            static boolean areGone(WeakReference<?>[] weak) {{
                System.gc(); return weak[0].get() == null && weak[1].get() == null;
            }}
            static boolean run(WeakReference<?>[] weak) {{
                Object a = null, b = null;
                for (int turn = 0; ; turn++) {{
                    if (turn == 0) {{ a = watched(weak, 0); b = watched(weak, 1); {uses} }}
                    synchronized (M.class) {{ if (a == b) return areGone(weak); a = b = null; }}
                }}
            }}
            public static void main(String[] a) {{ System.out.print(run(new WeakReference<?>[2])); }}
        }}"
    ));
    scratch.stdout("fix classes --into out --freq-inline 150");
    assert_contains(&tool(&scratch, "javap -p -c out/M.class"), "anewarray");
    assert_eq!(tool(&scratch, "java -cp classes M"), "true");
    assert_eq!(tool(&scratch, "java -cp out M"), "true");
}

/// Either branch could move, and their shapes are alike.
#[test]
#[ignore = "needs a JDK"]
fn branch_counts_keep_the_hot_branch_in_its_method() {
    let branch = |name: &str| format!("{name}(x);").repeat(50);
    let (left, right) = (branch("left"), branch("right"));
    let scratch = compiled(&format!(
        "public class M {{
            static int sum;
            static void left(int x) {{ sum += x; }}
            static void right(int x) {{ sum -= x; }}
            static void run(int x) {{ if (x > 0) {{ {left} }} else {{ {right} }} }}
            public static void main(String[] a) {{
                for (int i = 0; i < 100_000; i++) run(Integer.parseInt(a[0]));
            }}
        }}"
    ));
    for (argument, hot, cold) in [("1", "left", "right"), ("0", "right", "left")] {
        let flags =
            "-Xbatch -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.xml";
        tool(&scratch, &format!("java {flags} -cp classes M {argument}"));
        scratch.stdout("fix classes --into out --freq-inline 325 --jit jit.xml");
        let code = scratch.stdout("explain M.run out --table instructions");
        assert_eq!(code.matches(hot).count(), 50, "{code}");
        assert!(code.matches(cold).count() < 50, "{code}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_split_lexer_is_compiled_and_gives_the_same_checksum() {
    let scratch = Scratch::empty().with("lexer.jar", sample("lexer.jar"));
    scratch.stdout("fix lexer.jar --into fixed");
    let before = tool(&scratch, "java -XX:+PrintCompilation -jar lexer.jar");
    let after = tool(&scratch, "java -XX:+PrintCompilation -jar fixed/lexer.jar");
    assert!(!before.contains("Lexer::next ") && after.contains("Lexer::next "));
    let checksum = |output: &str| output[output.find("checksum").unwrap()..][..25].to_owned();
    assert_eq!(checksum(&before), checksum(&after));
}
