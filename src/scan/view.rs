//! What an operation sees of a class and of a method.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::class_root::ClassRoot;
use crate::class::{ClassFile, Code, Error, Instruction, Member};
use crate::hotspot::FORCE_INLINE;
use crate::input::Place;

/// A class with its place among the inputs.
pub struct Class<'a> {
    /// The parsed class.
    pub file: &'a ClassFile<'a>,
    /// The file or entry that holds it.
    pub place: Place<'a>,
    /// The jar or folder that it lives in.
    pub root: &'a Arc<ClassRoot>,
    origin: OnceCell<Arc<ClassOrigin>>,
}

/// What rows keep of a class after its bytes are gone.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClassOrigin {
    /// The dotted name from the class file.
    pub name: String,
    /// The jar or folder that it lives in.
    pub root: Arc<ClassRoot>,
    /// The name of its source file.
    pub source_file: Option<String>,
}

impl ClassOrigin {
    /// `Foo.java:120`, or as much of it as is known.
    pub fn source(&self, line: Option<u16>) -> Option<String> {
        let file = self.source_file.as_deref()?;
        let source = match line {
            Some(line) => [file, ":", itoa::Buffer::new().format(line)].concat(),
            None => file.to_owned(),
        };
        Some(source)
    }
}

impl<'a> Class<'a> {
    pub(super) fn new(file: &'a ClassFile<'a>, place: Place<'a>, root: &'a Arc<ClassRoot>) -> Self {
        Self {
            file,
            place,
            root,
            origin: OnceCell::new(),
        }
    }

    /// The names of the class, copied once however many rows share them.
    pub fn origin(&self) -> &Arc<ClassOrigin> {
        self.origin.get_or_init(|| {
            Arc::new(ClassOrigin {
                name: self.file.name().dotted(),
                root: Arc::clone(self.root),
                source_file: self
                    .file
                    .source_file()
                    .map(|name| name.decode().into_owned()),
            })
        })
    }
}

/// A runtime image can also hold an application's modules, which get no privileges.
fn is_in_jdk(root: &ClassRoot) -> bool {
    let is_jdk_module = |name: &[u8]| name.starts_with(b"java.") || name.starts_with(b"jdk.");
    match root.jar.file_name() {
        "rt.jar" => true,
        "modules" => is_jdk_module(&root.folder),
        name => name.ends_with(".jmod") && is_jdk_module(name.as_bytes()),
    }
}

/// A method that has code.
pub struct Method<'a> {
    /// The class that declares it.
    pub class: &'a Class<'a>,
    /// Its name, descriptor, flags and attributes.
    pub member: Member<'a>,
    /// Its body.
    pub code: Code<'a>,
    /// The last method's instructions, kept for their capacity.
    buffer: Cell<Vec<Instruction>>,
    decoded: OnceCell<Vec<Instruction>>,
}

impl<'a> Method<'a> {
    #[inline]
    pub(super) fn new(
        class: &'a Class<'a>,
        member: Member<'a>,
        code: Code<'a>,
        buffer: Vec<Instruction>,
    ) -> Self {
        Self {
            class,
            member,
            code,
            buffer: Cell::new(buffer),
            decoded: OnceCell::new(),
        }
    }

    /// The instructions, decoded at the first call and shared by all operations of the pass.
    #[inline]
    pub fn instructions(&self) -> Result<&[Instruction], Error> {
        if let Some(decoded) = self.decoded.get() {
            return Ok(decoded);
        }
        let mut instructions = self.buffer.take();
        self.code.decode(&mut instructions)?;
        Ok(self.decoded.get_or_init(|| instructions))
    }

    /// Whether HotSpot inlines it whatever its size. It obeys `@ForceInline` only in the JDK's own classes.
    pub fn is_forced_inline(&self) -> bool {
        is_in_jdk(self.class.root) && self.member.has_annotation(&FORCE_INLINE)
    }

    /// Gives the buffer back, for the next method.
    #[inline]
    pub(super) fn into_buffer(self) -> Vec<Instruction> {
        self.decoded
            .into_inner()
            .unwrap_or_else(|| self.buffer.into_inner())
    }
}
