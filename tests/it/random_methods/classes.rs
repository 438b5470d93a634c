//! Random Java classes. Each random method has a small `run` method that calls it and logs its result.

use super::source::{Dialect, Generator, Scope, Type};

pub const METHODS_PER_CLASS: usize = 10;
pub const PARAMETER_TYPES: [Type; 5] = ["int", "long", "double", "String", "int[]"];
const PARAMETERS: &str = "int p0, long p1, double p2, String p3, int[] p4";
const ARGUMENTS: &str = "p0, p1, p2, p3, p4";

pub fn class(name: &str, seed: u64, dialect: Dialect) -> String {
    let mut generator = Generator::new(seed, dialect);
    generator.is_interface = dialect.has_java_8() && generator.one_in(5);
    let mut members = String::new();
    for number in 0..METHODS_PER_CLASS {
        members += &match number {
            0 if !generator.is_interface => generator.initialiser(),
            1 | 2 if !generator.is_interface => generator.constructor(name, number),
            _ => generator.method(name, number),
        };
    }
    if generator.is_interface {
        format!(
            "import support.*;\npublic interface {name} extends java.io.Serializable {{\n\
             class Instance implements {name} {{}}\n{members}}}\n"
        )
    } else {
        format!(
            "import support.*;\npublic class {name} extends Box implements java.io.Serializable {{\n\
             static int shared; static final int CONSTANT; final long fixed;\n\
             {name}() {{ super(1, null, 2); fixed = 3; }}\n{members}}}\n"
        )
    }
}

fn runner(number: usize, statement: &str) -> String {
    format!("public static void run{number}({PARAMETERS}) {{ {statement}; }}\n")
}

impl Generator {
    fn start_method(&mut self) {
        self.scope = Scope::default();
        self.budget = if self.one_in(20) {
            80
        } else {
            self.random.usize(4..24)
        };
        for (number, java_type) in PARAMETER_TYPES.into_iter().enumerate() {
            self.declare(&format!("p{number}"), java_type, true);
        }
    }

    fn body(&mut self) -> String {
        let mut text = String::new();
        // More than 64 variables need a second word in each set, and slots from 256 on need wide instructions.
        let locals = if self.one_in(60) {
            self.pick(&[70, 140])
        } else {
            0
        };
        for number in 0..locals {
            let name = self.new_name("v");
            text += &format!("long {name} = p1 + {number};\n");
            self.declare(&name, "long", true);
        }
        while self.budget > 0 {
            text += &self.statement(4);
        }
        text + &self.log_locals()
    }

    fn method(&mut self, class: &str, number: usize) -> String {
        self.start_method();
        let result = if self.one_in(6) {
            "void"
        } else {
            self.any_type()
        };
        let name = format!("method{number}");
        self.scope.result = Some(result);
        self.scope.method = Some(name.clone());
        self.scope.has_this = self.one_in(2);
        let (modifiers, receiver) = match (self.scope.has_this, self.is_interface) {
            (true, true) => ("default", "new Instance()".to_owned()),
            (true, false) => (
                self.pick(&["public", "private", "synchronized"]),
                format!("new {class}()"),
            ),
            (false, _) => ("static", class.to_owned()),
        };
        let mut call = format!("{receiver}.{name}({ARGUMENTS})");
        if result != "void" {
            call = format!("Trace.log({call})");
        }
        let body = self.body() + &self.return_statement();
        format!(
            "{modifiers} {result} {name}({PARAMETERS}) {{\n{body}}}\n{}",
            runner(number, &call)
        )
    }

    fn constructor(&mut self, class: &str, number: usize) -> String {
        self.start_method();
        // Constructors differ only in their parameters.
        let tag = format!("byte{}", "[]".repeat(number));
        let before_super = self.box_arguments(3);
        self.scope.has_this = true;
        let first = self.statement(2);
        let fixed = self.expression("long", 2);
        self.scope.result = Some("void");
        let body = self.body();
        let call = format!("Trace.log(new {class}({ARGUMENTS}, ({tag}) null).fixed)");
        format!(
            "{class}({PARAMETERS}, {tag} tag) {{\nsuper({before_super});\n{first}fixed = {fixed};\n{body}}}\n{}",
            runner(number, &call)
        )
    }

    /// It catches everything, or the class would be of no use to its other methods.
    fn initialiser(&mut self) -> String {
        self.start_method();
        let body = self.body();
        format!(
            "static {{\nint p0 = 6; long p1 = 9; double p2 = 0.5; String p3 = \"a\"; int[] p4 = {{1, 2}};\n\
             try {{\n{body}}} catch (Throwable thrown) {{ Trace.log(thrown); }}\n\
             CONSTANT = p0;\nTrace.log(CONSTANT);\n}}\n"
        )
    }
}
