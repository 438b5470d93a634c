//! Tells the classes that a tool wrote, which nobody edits, by the traces that the common tools leave.

use memchr::memmem;

use crate::class::ClassFile;

/// The start of the name of one of the class's own methods or fields, and the tool that gives such names.
const MEMBERS: [(&str, &str); 13] = [
    ("jj_consume_token", "JavaCC"),
    ("jjMoveNfa_", "JavaCC"),
    ("zzRefill", "JFlex"),
    ("CUP$", "CUP"),
    ("_serializedATN", "ANTLR"),
    ("getGrammarFileName", "ANTLR"),
    ("specialStateTransition", "ANTLR"),
    ("memoizedIsInitialized", "protoc"),
    ("internalGetFieldAccessorTable", "protoc"),
    ("fieldForId", "Thrift"),
    ("SCHEMA$", "Avro"),
    ("_jspService", "Jasper"),
    ("yyparse", "yacc"),
];

/// Parts of the names of classes.
const NAMES: [(&str, &str); 3] = [
    ("StandardScheme", "Thrift"),
    ("TupleScheme", "Thrift"),
    ("$$serializer", "kotlinx.serialization"),
];

const SOURCES: [(&str, &str); 2] = [(".f", "f2j"), (".jsp", "Jasper")];

/// The tool that wrote the source of `class`.
pub(crate) fn generator(class: &ClassFile<'_>) -> Option<&'static str> {
    for member in class.methods().chain(class.fields()) {
        let name = member.name().0;
        if let Some((_, tool)) = MEMBERS
            .iter()
            .find(|(start, _)| name.starts_with(start.as_bytes()))
        {
            return Some(tool);
        }
    }
    let source = class.source_file().unwrap_or_default().0;
    let by_name = NAMES
        .iter()
        .find(|(part, _)| memmem::find(class.name().0, part.as_bytes()).is_some());
    let by_source = || {
        SOURCES
            .iter()
            .find(|(end, _)| source.ends_with(end.as_bytes()))
    };
    by_name.or_else(by_source).map(|&(_, tool)| tool)
}
