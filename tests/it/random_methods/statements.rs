//! Random Java statements.
//!
//! Java rejects unreachable code, so every statement here can complete normally: a jump ends only a branch that has
//! a sibling without one. Every loop has a bound or burns fuel, so every method ends.

use super::classes::PARAMETER_TYPES;
use super::source::{Dialect, Generator, NUMBERS, Scope};

const CAUGHT: [&str; 5] = [
    "ArithmeticException",
    "NullPointerException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "AssertionError",
];

impl Generator {
    pub fn block(&mut self, depth: u32) -> String {
        self.block_with(depth, false)
    }

    fn block_with(&mut self, depth: u32, ends_in_jump: bool) -> String {
        self.nested(|this| {
            let mut text = "{\n".to_owned();
            for _ in 0..this.random.u32(1..4) {
                text += &this.statement(depth);
                if this.budget == 0 {
                    break;
                }
            }
            if ends_in_jump {
                text += &this.jump();
            }
            text + "}\n"
        })
    }

    fn jump(&mut self) -> String {
        let choice = self.random.u32(..6);
        if choice < 4 && !self.scope.jumps.is_empty() {
            return self.pick(&self.scope.jumps.clone());
        }
        if choice < 5 && self.scope.result.is_some() {
            return self.return_statement();
        }
        format!(
            "throw new IllegalStateException({});\n",
            self.expression("String", 1)
        )
    }

    pub fn return_statement(&mut self) -> String {
        match self.scope.result {
            None | Some("void") => "return;\n".to_owned(),
            Some(result) => format!("return {};\n", self.expression(result, 1)),
        }
    }

    pub fn statement(&mut self, depth: u32) -> String {
        self.budget = self.budget.saturating_sub(1);
        if depth == 0 || self.budget == 0 || self.one_in(2) {
            return self.simple_statement() + "\n";
        }
        let depth = depth - 1;
        match self.random.u32(..17) {
            0..=2 => format!(
                "if ({}) {}",
                self.condition(1),
                self.block_with(depth, true)
            ),
            3 | 4 => {
                let jumps = self.one_in(4);
                format!(
                    "if ({}) {} else {}",
                    self.condition(2),
                    self.block_with(depth, jumps),
                    self.block(depth)
                )
            }
            5..=7 => self.nested(|this| this.any_loop(depth)),
            8 | 9 => self.nested(|this| this.switch(depth)),
            10..=12 if !self.scope.has_operands => self.try_statement(depth),
            13 if !self.scope.has_operands => self.nested(|this| this.synchronized(depth)),
            14 if self.dialect.has_java_8() => self.lambda(depth),
            15 => self.late_declaration(depth),
            _ => self.nested(|this| {
                let label = this.new_name("l");
                this.scope.jumps.push(format!("break {label};\n"));
                format!("{label}: {}", this.block(depth))
            }),
        }
    }

    fn simple_statement(&mut self) -> String {
        match self.random.u32(..20) {
            0..=4 => self.declaration(),
            5..=8 => match self.local(|local| local.is_writable) {
                Some(local) => format!("{} = {};", local.name, self.expression(local.java_type, 2)),
                None => self.declaration(),
            },
            9 | 10 => {
                match self.local(|local| local.is_writable && NUMBERS.contains(&local.java_type)) {
                    Some(local) => format!("{} += {};", local.name, self.expression("int", 1)),
                    None => self.declaration(),
                }
            }
            11 => {
                let array = self.pick(&["int[]", "double[]"]);
                format!(
                    "{} += {};",
                    self.element(array, 1),
                    self.expression("long", 2)
                )
            }
            12 => format!("{} ^= {};", self.field(0), self.expression("int", 2)),
            13 => format!("Trace.mayThrow({});", self.expression("int", 1)),
            14 => match self.scope.method.clone() {
                Some(name) => format!(
                    "if (Trace.hasFuel()) {name}({});",
                    self.arguments(&PARAMETER_TYPES, 0)
                ),
                None => "Trace.logLocks();".to_owned(),
            },
            15 if self.dialect == Dialect::Modern => self.hidden_declaration(),
            16 => self.log_locals(),
            17 if self.dialect == Dialect::Modern
                && self.budget > 0
                && !self.scope.has_operands
                && self.one_in(2) =>
            {
                // The unfinished object and the first argument wait in locals.
                let label = self.switch_expression("String", 1, false);
                format!("Trace.log(new Box(Trace.log(4), {label}, 5));")
            }
            _ => {
                let java_type = self.any_type();
                format!("Trace.log({});", self.expression(java_type, 3))
            }
        }
    }

    pub fn declaration(&mut self) -> String {
        let (name, java_type) = (self.new_name("v"), self.any_type());
        let value = self.expression(java_type, 2);
        self.declare(&name, java_type, true);
        format!("{java_type} {name} = {value};")
    }

    /// Its frames name a class that the method may not access.
    fn hidden_declaration(&mut self) -> String {
        let (left, right) = self.pick(&[
            ("Siblings.Left", "Siblings.Right"),
            ("StringBuilder", "StringBuffer"),
            (
                "java.util.concurrent.atomic.LongAdder",
                "java.util.concurrent.atomic.DoubleAdder",
            ),
        ]);
        let (name, condition) = (self.new_name("v"), self.condition(0));
        self.declare(&format!("((Object) {name})"), "Object", false);
        format!("var {name} = {condition} ? new {left}() : new {right}();")
    }

    /// The slot holds nothing, or a value of another type, until a branch or a handler sets it.
    fn late_declaration(&mut self, depth: u32) -> String {
        let (name, java_type) = (self.new_name("v"), self.any_type());
        let first = format!(
            "{{ {} {name} = {}; }}\n",
            self.block(depth),
            self.expression(java_type, 2)
        );
        let second = format!("{{ {name} = {}; }}\n", self.expression(java_type, 1));
        let text = if self.scope.has_operands || self.one_in(2) {
            format!("if ({}) {first} else {second}", self.condition(1))
        } else {
            format!(
                "try {first} catch (RuntimeException {}) {second}",
                self.new_name("e")
            )
        };
        self.declare(&name, java_type, true);
        format!("{java_type} {name};\n{text}")
    }

    /// Leaves some out, so that not all are live.
    pub fn log_locals(&mut self) -> String {
        let mut text = String::new();
        for local in &self.scope.locals {
            if self.random.bool() {
                text += &format!("Trace.log({}); ", local.name);
            }
        }
        text
    }

    fn any_loop(&mut self, depth: u32) -> String {
        let (label, name) = (self.new_name("l"), self.new_name("v"));
        let (condition, array) = (self.condition(1), self.expression("int[]", 0));
        let jumps = [
            "break;",
            "continue;",
            &format!("break {label};"),
            &format!("continue {label};"),
        ];
        self.scope
            .jumps
            .extend(jumps.map(|jump| format!("{jump}\n")));
        let text = match self.random.u32(..6) {
            0 => format!(
                "while (Trace.hasFuel() && {condition}) {}",
                self.block(depth)
            ),
            1 => format!(
                "do {} while ({condition} && Trace.hasFuel());\n",
                self.block(depth)
            ),
            2 => format!(
                "for (;;) {{ if (!Trace.hasFuel()) break;\n{} }}\n",
                self.block(depth)
            ),
            3 if self.dialect.has_java_7() => {
                self.declare(&name, "int", true);
                format!("for (int {name} : {array}) {}", self.block(depth))
            }
            _ => {
                self.declare(&name, "int", false);
                format!(
                    "for (int {name} = 0; {name} < 3; {name}++) {}",
                    self.block(depth)
                )
            }
        };
        format!("{label}: {text}")
    }

    fn switch(&mut self, depth: u32) -> String {
        let value = self.expression("int", 1);
        let count = if self.one_in(12) {
            self.random.i32(20..70)
        } else {
            self.random.i32(1..6)
        };
        let (key, mut labels): (String, Vec<String>) =
            if self.dialect.has_java_7() && self.one_in(5) {
                // "Aa" and "BB" have the same hash.
                let words = ["", "a", "Aa", "BB"];
                (
                    format!("Trace.word({value})"),
                    words.map(|word| format!("case \"{word}\":")).into(),
                )
            } else {
                let step = self.pick(&[1, 1, 2, 1000, 30_000_000]);
                let labels = (-1..count - 1).map(|number| format!("case {}:", number * step));
                (
                    format!("{value} % {} * {step}", count + 1),
                    labels.collect(),
                )
            };
        if !self.one_in(4) {
            labels.push("default:".to_owned());
        }
        // A table that maps many keys to a few short cases.
        let is_table = labels.len() > 10 && self.one_in(2);
        if is_table || self.one_in(2) {
            self.random.shuffle(&mut labels);
        }
        self.scope.jumps.push("break;\n".to_owned());
        let mut text = format!("switch ({key}) {{\n");
        for label in &labels {
            text += label;
            let is_last = Some(label) == labels.last();
            text += &match self.random.u32(..8) {
                0 if is_table => self.short_case(),
                1 | 2 if is_table => self.short_case() + "break;\n",
                _ if is_table => String::new(),
                0 => String::new(),
                1 => self.block(depth),
                2 if !is_last => self.block_with(depth, true),
                _ => self.block(depth) + "break;\n",
            };
        }
        text + "}\n"
    }

    fn short_case(&mut self) -> String {
        let number = self.random.u32(..1000);
        match self.local(|local| local.is_writable && local.java_type == "int") {
            Some(local) => format!("{0} += {number}; Trace.mayThrow({0});\n", local.name),
            None => format!("Trace.log({number});\n"),
        }
    }

    pub fn try_statement(&mut self, depth: u32) -> String {
        let catches = self.random.usize(..3);
        let body_jumps = catches > 0 && self.one_in(5);
        let mut text = "try ".to_owned();
        if self.dialect.has_java_7() && self.one_in(6) {
            text += &format!(
                "(Box {} = {}) ",
                self.new_name("r"),
                self.expression("Box", 1)
            );
        }
        text += &self.block_with(depth, body_jumps);
        let mut classes = CAUGHT;
        self.random.shuffle(&mut classes);
        for number in 0..catches {
            let class = if number + 1 == catches && self.one_in(2) {
                self.pick(&["RuntimeException", "Throwable"]).to_owned()
            } else if self.dialect.has_java_7() && self.one_in(3) {
                format!("{} | {}", classes[number], classes[number + 2])
            } else {
                classes[number].to_owned()
            };
            let (name, locals) = (self.new_name("e"), self.log_locals());
            let jumps = !body_jumps && self.one_in(4);
            let handler = self.block_with(depth, jumps);
            text +=
                &format!("catch ({class} {name}) {{ Trace.log({name}); {locals} {handler} }}\n");
        }
        if catches == 0 || self.one_in(3) {
            text += &format!(
                "finally {{ {} {} }}\n",
                self.log_locals(),
                self.block(depth.min(1))
            );
        }
        text
    }

    fn synchronized(&mut self, depth: u32) -> String {
        let lock = format!("Trace.LOCK{}", self.scope.locks_held % 3);
        self.scope.locks_held += 1;
        let body = self.block(depth);
        format!("synchronized ({lock}) {{ {body} Trace.logLocks(); }}\nTrace.logLocks();\n")
    }

    fn lambda(&mut self, depth: u32) -> String {
        let (captured, java_type) = (self.new_name("v"), self.any_type());
        let (function, parameter) = (self.new_name("f"), self.new_name("v"));
        let value = format!("Trace.log({})", self.expression(java_type, 1));
        let body = self.nested(|this| {
            this.scope = Scope {
                result: Some("long"),
                has_this: this.scope.has_this,
                ..Scope::default()
            };
            this.declare(&captured, java_type, false);
            this.declare(&parameter, "long", true);
            this.block(depth) + &this.return_statement()
        });
        let argument = self.expression("long", 1);
        format!(
            "{java_type} {captured} = {value};\n\
             java.util.function.LongUnaryOperator {function} = {parameter} -> {{ {body} }};\n\
             Trace.log({function}.applyAsLong({argument}));\n"
        )
    }
}
