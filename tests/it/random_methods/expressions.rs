//! Random Java expressions. Each has exactly the type that is asked for, and needs no parentheses around it.

use super::source::{Dialect, Generator, NUMBERS, Type};

impl Generator {
    pub fn expression(&mut self, wanted: Type, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(wanted);
        }
        let depth = depth - 1;
        match self.random.u32(..16) {
            0..=2 => self.leaf(wanted),
            3 | 4 => format!("\nTrace.log({})", self.expression(wanted, depth)),
            5 | 6 => {
                let condition = self.condition(depth);
                let (yes, no) = (
                    self.expression(wanted, depth),
                    self.expression(wanted, depth),
                );
                format!("({condition} ? {yes} : {no})")
            }
            7 => match self.local(|local| local.is_writable && local.java_type == wanted) {
                Some(local) => format!("({} = {})", local.name, self.expression(wanted, depth)),
                None => self.leaf(wanted),
            },
            8 if self.dialect == Dialect::Modern && self.budget > 0 && self.one_in(2) => {
                self.switch_expression(wanted, depth, true)
            }
            _ if wanted == "boolean" => self.condition(depth),
            _ if NUMBERS.contains(&wanted) => {
                format!("(({wanted}) {})", self.number(wanted, depth))
            }
            _ => self.reference(wanted, depth),
        }
    }

    fn leaf(&mut self, wanted: Type) -> String {
        if !self.one_in(6)
            && let Some(local) = self.local(|local| local.java_type == wanted)
        {
            return local.name;
        }
        match wanted {
            "boolean" => self.condition(0),
            _ if NUMBERS.contains(&wanted) => {
                let literal = self.pick(&[
                    "0",
                    "1",
                    "2",
                    "-1",
                    "5",
                    "100",
                    "40000",
                    "1.5",
                    "-0.0",
                    "1e30",
                    "0x123456789L",
                ]);
                format!("(({wanted}) {literal})")
            }
            _ if self.one_in(8) => format!("(({wanted}) null)"),
            "String" => self.pick(&["\"a\"", "\"BB\"", "\"\""]).to_owned(),
            "Object" => "((Object) \"object\")".to_owned(),
            "Box" => "new Box(1, null, 2)".to_owned(),
            _ => format!("(new {}[4])", wanted.trim_end_matches("[]")),
        }
    }

    /// Never a constant, so it makes no statement unreachable.
    pub fn condition(&mut self, depth: u32) -> String {
        let choice = if depth == 0 {
            self.random.u32(..3)
        } else {
            self.random.u32(..9)
        };
        let depth = depth.saturating_sub(1);
        match choice {
            0 | 1 => {
                let local =
                    self.local(|local| ["int", "long", "byte", "char"].contains(&local.java_type));
                let value = local.map_or("Trace.log(1)".to_owned(), |local| local.name);
                format!(
                    "(({value} & {}) {} 0)",
                    self.random.u32(1..4),
                    self.pick(&["==", "!="])
                )
            }
            2 | 3 => {
                let local = self.local(|local| NUMBERS.contains(&local.java_type));
                let left = local.map_or("Trace.log(2)".to_owned(), |local| local.name);
                let java_type = self.pick(&NUMBERS);
                let operator = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
                format!("({left} {operator} {})", self.expression(java_type, depth))
            }
            4 | 5 => {
                let operator = self.pick(&["&&", "||", "^"]);
                format!(
                    "({} {operator} {})",
                    self.condition(depth),
                    self.expression("boolean", depth)
                )
            }
            6 => format!("(!{})", self.condition(depth)),
            7 => format!("({} instanceof String)", self.expression("Object", depth)),
            _ => format!("({} != null)", self.expression("Box", depth)),
        }
    }

    fn number(&mut self, wanted: Type, depth: u32) -> String {
        match self.random.u32(..12) {
            0 => self.element("int[]", depth),
            1 => self.element("double[]", depth),
            2 => format!("{}.length()", self.expression("String", depth)),
            3 => self.field(depth),
            4 => {
                match self.local(|local| local.is_writable && NUMBERS.contains(&local.java_type)) {
                    Some(local) => format!("({}{})", local.name, self.pick(&["++", "--"])),
                    None => self.leaf(wanted),
                }
            }
            5 | 6 => {
                let operator = self.pick(&["<<", ">>>", "^", "&", "|", "%"]);
                let left = self.pick(&["int", "long"]);
                format!(
                    "({} {operator} {})",
                    self.expression(left, depth),
                    self.expression("int", depth)
                )
            }
            _ => {
                let operator = self.pick(&["+", "+", "-", "-", "*", "*", "/"]);
                let right = self.pick(&NUMBERS);
                format!(
                    "({} {operator} {})",
                    self.expression(wanted, depth),
                    self.expression(right, depth)
                )
            }
        }
    }

    pub fn element(&mut self, array: Type, depth: u32) -> String {
        let mask = if self.one_in(8) { 7 } else { 1 };
        let mut elements = self.expression(array, depth);
        // ecj crashes on an element of an array of objects that it knows to be null.
        if array == "String[]" && self.dialect == Dialect::Eclipse {
            elements = format!("Trace.log({elements})");
        }
        format!("{elements}[{} & {mask}]", self.expression("int", depth))
    }

    /// A field that holds a number.
    pub fn field(&mut self, depth: u32) -> String {
        match self.random.u32(..3) {
            0 if self.scope.has_this && !self.is_interface => "this.total".to_owned(),
            1 if !self.is_interface => "shared".to_owned(),
            _ => format!(
                "{}.{}",
                self.expression("Box", depth),
                self.pick(&["count", "total"])
            ),
        }
    }

    fn reference(&mut self, wanted: Type, depth: u32) -> String {
        match wanted {
            "String" if self.one_in(8) => {
                format!("((String) {})", self.expression("Object", depth))
            }
            "String" if self.one_in(4) => self.element("String[]", depth),
            "String" => {
                let number = self.pick(&["int", "long", "boolean", "String"]);
                format!(
                    "Trace.cut({} + {})",
                    self.expression("String", depth),
                    self.expression(number, depth)
                )
            }
            "Object" => {
                let actual = self.pick(&["String", "Box", "int[]", "String[]"]);
                format!("((Object) {})", self.expression(actual, depth))
            }
            "Box" => format!("new Box({})", self.box_arguments(depth)),
            _ => {
                let element = wanted.trim_end_matches("[]");
                let (first, second) = (
                    self.expression(element, depth),
                    self.expression(element, depth),
                );
                format!("(new {wanted} {{{first}, {second}}})")
            }
        }
    }

    pub fn box_arguments(&mut self, depth: u32) -> String {
        self.arguments(&["int", "String", "long"], depth)
    }

    pub fn arguments(&mut self, types: &[Type], depth: u32) -> String {
        let arguments: Vec<_> = types
            .iter()
            .map(|wanted| self.expression(wanted, depth))
            .collect();
        arguments.join(", ")
    }

    /// Its statements run with values on the stack. Around a `try`, javac moves those to locals.
    pub fn switch_expression(&mut self, wanted: Type, depth: u32, has_operands: bool) -> String {
        self.nested(|this| {
            this.scope.jumps.clear();
            this.scope.result = None;
            let key = this.expression("int", depth);
            let first = this.expression(wanted, depth);
            this.scope.has_operands = has_operands;
            let statements = if has_operands { this.block(1) } else { this.try_statement(1) };
            // javac can take `yield (` for a call.
            let name = this.new_name("v");
            let (second, third) = (this.expression(wanted, depth), this.expression(wanted, depth));
            format!(
                "(({wanted}) switch ({key} & 3) {{\ncase 0 -> {first};\n\
                 case 1, 2 -> {{ {statements} {wanted} {name} = {second}; yield {name}; }}\ndefault -> {third};\n}})"
            )
        })
    }
}
