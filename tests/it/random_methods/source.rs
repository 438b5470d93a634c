//! What the generator knows at a place in a Java source.

/// How a source is compiled, which decides what it may use.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Java 17, by javac.
    Modern,
    /// By javac, and then marked as Java 5, for which the JVM ignores frames.
    Frameless,
    /// Java 8, by ecj, which puts the test of a loop at its end.
    Eclipse,
    /// Java 1.4, by ecj, which makes `finally` a subroutine.
    Subroutines,
}

impl Dialect {
    pub fn has_java_7(self) -> bool {
        self != Self::Subroutines
    }

    pub fn has_java_8(self) -> bool {
        matches!(self, Self::Modern | Self::Eclipse)
    }
}

pub type Type = &'static str;

pub const NUMBERS: [Type; 7] = ["byte", "char", "short", "int", "long", "float", "double"];
const OTHERS: [Type; 7] = [
    "boolean", "String", "Object", "Box", "int[]", "double[]", "String[]",
];

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub java_type: Type,
    pub is_writable: bool,
}

/// What the code at one place can see, and where it can jump.
#[derive(Clone, Default)]
pub struct Scope {
    pub locals: Vec<Local>,
    /// Whole statements, such as `continue l3;`.
    pub jumps: Vec<String>,
    /// `None` where there can be no `return`.
    pub result: Option<Type>,
    pub has_this: bool,
    /// The name of the method, if it can call itself.
    pub method: Option<String>,
    pub locks_held: usize,
    /// Whether the stack may hold a long or a double, with which javac crashes at a handler.
    pub has_operands: bool,
}

pub struct Generator {
    pub random: fastrand::Rng,
    pub dialect: Dialect,
    pub scope: Scope,
    /// How many more statements the method may have.
    pub budget: usize,
    pub is_interface: bool,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64, dialect: Dialect) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            dialect,
            scope: Scope::default(),
            budget: 0,
            is_interface: false,
            names: 0,
        }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn any_type(&mut self) -> Type {
        match self.random.u32(..5) {
            0 => "int",
            1 | 2 => self.pick(&NUMBERS),
            _ => self.pick(&OTHERS),
        }
    }

    pub fn new_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, name: &str, java_type: Type, is_writable: bool) {
        self.scope.locals.push(Local {
            name: name.to_owned(),
            java_type,
            is_writable,
        });
    }

    pub fn local(&mut self, fits: impl Fn(&Local) -> bool) -> Option<Local> {
        let fitting: Vec<_> = self
            .scope
            .locals
            .iter()
            .filter(|local| fits(local))
            .collect();
        self.random.choice(fitting).cloned()
    }

    /// Undoes what `write` does to the scope.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.clone();
        let text = write(self);
        self.scope = outer;
        text
    }
}
