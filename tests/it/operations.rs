//! The counting operations, on code that is small enough to count by eye.

use crate::fixtures::{class, class_with_code};
use crate::run::{Scratch, assert_contains};

/// ```text
///  0 iload_0      4 wide iinc   13 iconst_0
///  1 ifeq 13     10 goto 0      14 ireturn
/// ```
const LOOP: &[u8] = &[
    0x1A, 0x99, 0, 12, 0xC4, 0x84, 0, 0, 0xFF, 0xFF, 0xA7, 0xFF, 0xF6, 0x03, 0xAC,
];

/// `nop`, `jsr 5`, `return`, `astore_0`, `ret 0`
const SUBROUTINE: &[u8] = &[0x00, 0xA8, 0, 4, 0xB1, 0x4B, 0xA9, 0];

fn scratch() -> Scratch {
    Scratch::empty().with(
        "A.class",
        class_with_code(
            "A",
            &[("loop", "(I)I", LOOP), ("<clinit>", "()V", SUBROUTINE)],
        ),
    )
}

#[test]
fn opcodes_count_a_widened_instruction_as_its_base() {
    let expected = "nop iconst_0 iload_0 astore_0 iinc ifeq goto jsr ret ireturn return"
        .split(' ')
        .map(|name| format!("{name} 1"));
    assert_eq!(
        scratch().rows("opcodes A.class", "opcode,count"),
        expected.collect::<Vec<_>>()
    );
}

#[test]
fn chains_follow_goto_fall_through_branches_and_skip_subroutines() {
    let scratch = scratch();
    assert_eq!(
        scratch.rows("sequences --length 3 A.class", "sequence"),
        [
            "iload_0,ifeq,iinc",
            "iinc,goto,iload_0",
            "ifeq,iinc,goto",
            "goto,iload_0,ifeq"
        ]
    );
    assert_eq!(
        scratch.rows("next-opcode A.class", "opcode,next,percent"),
        [
            "goto iload_0 100",
            "iconst_0 ireturn 100",
            "ifeq iinc 100",
            "iinc goto 100",
            "iload_0 ifeq 100"
        ]
    );
    let twice_round = "iload_0,ifeq,iinc,goto,iload_0,ifeq,iinc,goto,iload_0";
    assert_eq!(
        scratch.rows("sequences --length 9 A.class --top 1", "sequence"),
        [twice_round]
    );
    assert_eq!(
        scratch.rows(&format!("search {twice_round} A.class"), "method,offset"),
        ["loop 0"]
    );
}

#[test]
fn search_names_the_place_and_refuses_what_cannot_match() {
    // `javap -c -l` has these offsets and lines.
    assert_eq!(
        Scratch::new().rows("search IINC_W shop.war", "method,source,jar"),
        ["weigh Escapes.java:33 shop.war!/WEB-INF/lib/text-1.10.jar"]
    );
    let scratch = scratch();
    assert_eq!(scratch.rows("search iinc,goto A.class", "offset"), ["4"]);
    assert_contains(
        &scratch.error("search new,invokespecal A.class"),
        "did you mean 'invokespecial'",
    );
    assert_contains(
        &scratch.error("search aload0 A.class"),
        "did you mean 'aload_0'",
    );
    assert_contains(&scratch.error("search new dup A.class"), "commas");
    assert_contains(
        &scratch.error("opcode A.class"),
        "did you mean 'jarscan opcodes",
    );
    assert_contains(
        &scratch.error("--freq-inline 5 sizes A.class"),
        "does not apply to 'sizes'",
    );
    assert_contains(
        &scratch.error("--mode=sequenceCount --length=99999999999999999999 A.class"),
        "limit of 1 to 32",
    );
    assert_contains(
        &scratch.error("--mode=instructionCount A.class -o x.xlsx"),
        "own layout",
    );
    assert_contains(&scratch.error("search wide A.class"), "iinc_w");
    assert_contains(&scratch.error("search jsr A.class"), "no sequence");
    assert_contains(
        &scratch.error("sequences --length 1000000000 A.class"),
        "limit of 1 to 32",
    );
    assert_contains(
        &scratch.error("--packages a opcodes A.class"),
        "must come after 'opcodes'",
    );
}

#[test]
fn calls_and_allocations_of_the_sample() {
    let scratch = Scratch::new();
    let calls = scratch.rows(
        "calls text-1.10.jar",
        "kind,class,method,count,bootstrap,target",
    );
    assert_eq!(calls[0], "invokevirtual java.lang.String equals 10  ");
    let lambda = "invokedynamic com.acme.text.Escapes test 1 java.lang.invoke.LambdaMetafactory.metafactory \
                  java.util.Map.containsValue(Ljava/lang/Object;)Z";
    assert!(calls.contains(&lambda.to_owned()), "{calls:#?}");
    assert_eq!(
        scratch.rows("allocations text-1.10.jar", "opcode,type,count"),
        [
            "new com.acme.text.Escapes$Style 2",
            "multianewarray double[][] 1",
            "anewarray com.acme.text.Escapes$Style[] 1",
            "newarray long[] 1"
        ]
    );
}

#[test]
fn sizes_accumulate_and_leave_out_static_initializers() {
    let scratch = Scratch::empty().with(
        "A.class",
        class(
            "A",
            &[("a", 9), ("b", 2), ("c", 2), ("d", 2), ("<clinit>", 1)],
        ),
    );
    assert_eq!(
        scratch.rows("sizes A.class", "size,count,cumulative_percent"),
        ["2 3 75", "9 1 100"]
    );
}

#[test]
fn bad_code_costs_only_its_own_method() {
    let methods = [
        ("unknown", "()V", &[0xFE][..]),
        ("astray", "()V", &[0xA7, 0, 1]),
        ("call", "()V", &[0xB8, 0, 99]),
        ("fine", "()V", &[0, 0xB1]),
    ];
    let scratch = Scratch::empty().with("A.class", class_with_code("A", &methods));
    let ran = scratch.run("next-opcode A.class");
    assert_eq!(
        (ran.code, crate::run::rows(&ran.stdout)),
        (2, vec!["nop return 1 100".to_owned()])
    );
    assert_contains(&ran.stderr, "A.class: method unknown: byte ");
    assert_contains(&ran.stderr, "offset 1 is not the start of an instruction");
    assert_contains(
        &scratch.error("calls A.class"),
        "constant #99 does not exist",
    );
}
