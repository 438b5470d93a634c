//! Small methods, assembled here, whose answers follow from the JVM specification.

use super::body::Body;
use super::graph::ENTRY;
use super::{Destination, Facts, Growth, Position, Symbols, estimate, lift, switches};
use crate::class::{ClassFile, Code, Error, Index, Instruction, Member};

const ICONST_0: u8 = 0x03;
const ICONST_1: u8 = 0x04;
const LCONST_1: u8 = 0x0a;
const ILOAD_0: u8 = 0x1a;
const ILOAD_1: u8 = 0x1b;
const ALOAD_2: u8 = 0x2c;
const ISTORE_1: u8 = 0x3c;
const ASTORE_2: u8 = 0x4d;
const POP2: u8 = 0x58;
const IINC: u8 = 0x84;
const IFEQ: u8 = 0x99;
const GOTO: u8 = 0xa7;
const LOOKUPSWITCH: u8 = 0xab;
const IRETURN: u8 = 0xac;
const ATHROW: u8 = 0xbf;

/// `int y = x != 0 ? 1 : 0; return y;`
#[rustfmt::skip]
const DIAMOND: &[u8] = &[
    ILOAD_0,     // position 0, offset 0
    IFEQ, 0, 7,  // 1, 1
    ICONST_1,    // 2, 4
    GOTO, 0, 4,  // 3, 5
    ICONST_0,    // 4, 8
    ISTORE_1,    // 5, 9
    ILOAD_1,     // 6, 10
    IRETURN,     // 7, 11
];

/// `int y = 0; while (x != 0) x--; return y;`
#[rustfmt::skip]
const LOOP: &[u8] = &[
    ICONST_0,         // position 0, offset 0
    ISTORE_1,         // 1, 1
    ILOAD_0,          // 2, 2
    IFEQ, 0, 9,       // 3, 3
    IINC, 0, 0xff,    // 4, 6
    GOTO, 0xff, 0xf9, // 5, 9
    ILOAD_1,          // 6, 12
    IRETURN,          // 7, 13
];

/// A class with one static method. A handler is its start, end, target and type.
fn assemble(bytecode: &[u8], handlers: &[[u16; 4]]) -> Vec<u8> {
    fn add(bytes: &mut Vec<u8>, numbers: &[u16]) {
        bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
    }
    let mut code = Vec::new();
    // The stack, the locals, and a length of four bytes.
    add(&mut code, &[4, 4, 0, bytecode.len() as u16]);
    code.extend(bytecode);
    add(&mut code, &[handlers.len() as u16]);
    add(&mut code, handlers.as_flattened());
    add(&mut code, &[0]);

    let mut class = ClassFile::MAGIC.to_vec();
    add(&mut class, &[0, 49, 6]);
    for text in ["A", "m", "(I)I", "Code"] {
        class.extend([1, 0, text.len() as u8]);
        class.extend(text.as_bytes());
    }
    class.extend([7, 0, 1]);
    // Flags, this class, no parent, no interfaces, no fields, one method.
    add(&mut class, &[0, 5, 0, 0, 0, 1]);
    // Static, its name and descriptor, and one attribute with its name and length.
    add(&mut class, &[8, 2, 3, 1, 4, 0, code.len() as u16]);
    class.extend(code);
    add(&mut class, &[0]);
    class
}

fn with_method(
    bytecode: &[u8],
    handlers: &[[u16; 4]],
    check: impl FnOnce(&Member<'_>, Code<'_>, &[Instruction]) -> Result<(), Error>,
) -> Result<(), Error> {
    let bytes = assemble(bytecode, handlers);
    let mut index = Index::default();
    let class = ClassFile::parse(&bytes, &mut index)?;
    let method = class.methods().next().expect("one method");
    let code = method.code().expect("code");
    let mut instructions = Vec::new();
    code.decode(&mut instructions)?;
    check(&method, code, &instructions)
}

fn with_body(
    bytecode: &[u8],
    handlers: &[[u16; 4]],
    check: impl Fn(&Body<'_>),
) -> Result<(), Error> {
    with_method(bytecode, handlers, |method, code, instructions| {
        check(&Body::new(method, code, instructions)?);
        Ok(())
    })
}

/// Checks the facts with types and without. `counts` are the profile, by offset.
fn with_facts(
    bytecode: &[u8],
    handlers: &[[u16; 4]],
    counts: &[(u16, [u64; 2])],
    check: impl Fn(&Facts<'_>),
) -> Result<(), Error> {
    let profile = counts.iter().copied().collect();
    with_method(bytecode, handlers, |method, code, instructions| {
        let class = method.class();
        for mut symbols in [Symbols::new(class), Symbols::without_types(class)] {
            let mut routine = lift(method, &code, instructions, &mut symbols)
                .expect("valid code")
                .routine;
            estimate(&mut routine, Some(&profile).filter(|_| !counts.is_empty()));
            check(&Facts::new(&routine, routine.offsets(), &mut symbols).expect("valid code"));
        }
        Ok(())
    })
}

fn live_before(facts: &Facts<'_>, slot: u16) -> Vec<Position> {
    let variable = facts
        .variables
        .list
        .iter()
        .position(|&(_, known)| known == slot)
        .expect("a slot in use");
    (0..facts.routine.ops.len())
        .filter(|&at| facts.variables.is_live(variable, at))
        .collect()
}

#[test]
fn a_conditional_is_four_blocks() -> Result<(), Error> {
    with_body(DIAMOND, &[], |body| {
        let graph = &body.graph;
        let spans: Vec<_> = graph.blocks().map(|block| graph.span(block)).collect();
        assert_eq!(spans, [0..2, 2..4, 4..5, 5..8]);
        let mut edges = Vec::new();
        for from in graph.blocks() {
            edges.extend(graph.successors(from).map(|to| (from, to)));
        }
        edges.sort_unstable();
        assert_eq!(edges, [(0, 1), (0, 2), (1, 3), (2, 3)]);
        assert_eq!(graph.must_reach(&[3]), [true; 4]);
        assert_eq!(graph.must_reach(&[1]), [false, true, false, false]);
        assert_eq!(graph.runs(|block| block == 1 || block == 2), [2..4, 4..5]);
    })
}

#[test]
fn a_jump_into_an_instruction_is_an_error() {
    assert!(with_body(&[GOTO, 0, 3, ILOAD_0, IRETURN], &[], |_| {}).is_ok());
    assert!(with_body(&[GOTO, 0, 2, ILOAD_0, IRETURN], &[], |_| {}).is_err());
}

#[test]
fn the_stack_is_followed_across_jumps() -> Result<(), Error> {
    with_body(DIAMOND, &[], |body| {
        let depths: Vec<_> = (0..body.len()).map(|at| body.depth(at)).collect();
        assert_eq!(depths, [0, 1, 0, 1, 0, 1, 0, 1]);
    })
}

#[test]
fn a_statement_goes_from_one_empty_stack_to_the_next() -> Result<(), Error> {
    with_body(&[LCONST_1, POP2, ILOAD_0, IRETURN], &[], |body| {
        assert_eq!(body.depth(1), 2);
        assert_eq!(body.statement(1).ok(), Some(0..2));
        assert_eq!(body.statement(2).ok(), Some(2..4));
    })
}

#[test]
fn variables_stay_live_around_a_loop() -> Result<(), Error> {
    with_facts(LOOP, &[], &[], |facts| {
        assert_eq!(live_before(facts, 0), [0, 1, 2, 3, 4, 5]);
        assert_eq!(live_before(facts, 1), [2, 3, 4, 5, 6]);
    })
}

#[test]
fn a_loop_may_never_end() -> Result<(), Error> {
    with_body(LOOP, &[], |body| {
        assert_eq!(body.graph.must_reach(&[3]), [false, false, false, true])
    })
}

#[test]
fn every_call_comes_out_of_a_loop() -> Result<(), Error> {
    with_facts(LOOP, &[], &[], |facts| {
        let ops = &facts.routine.ops;
        assert!(ops[4].runs > 4.0 && (ops[6].runs - 1.0).abs() < 0.01);
        assert!(!ops[4].is_measured);
    })
}

#[test]
fn branch_counts_give_the_runs_for_each_call() -> Result<(), Error> {
    let runs = |facts: &Facts<'_>| {
        facts
            .routine
            .ops
            .iter()
            .map(|op| op.runs)
            .collect::<Vec<_>>()
    };
    with_facts(LOOP, &[], &[(3, [10, 5000])], |facts| {
        assert_eq!(
            runs(facts),
            [1.0, 1.0, 501.0, 501.0, 500.0, 500.0, 1.0, 1.0]
        );
        assert!(facts.routine.ops.iter().all(|op| op.is_measured));
    })?;
    with_facts(DIAMOND, &[], &[(1, [0, 80])], |facts| {
        assert_eq!(runs(facts), [1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0]);
    })
}

#[test]
fn a_handler_is_reached_only_by_an_exception() -> Result<(), Error> {
    let bytecode = [ICONST_1, IRETURN, ASTORE_2, IINC, 0, 1, ALOAD_2, ATHROW];
    with_body(&bytecode, &[[0, 2, 2, 0]], |body| {
        let graph = &body.graph;
        assert_eq!(
            graph.reach([ENTRY], |block| graph.successors(block)),
            [true, false]
        );
        assert!(graph.catches[0].catches_all);
        assert_eq!(body.depth(2), 1);
        assert_eq!(body.statement(0).ok(), Some(0..2));
    })?;
    with_facts(&bytecode, &[[0, 2, 2, 0]], &[], |facts| {
        assert_eq!(live_before(facts, 0), [0, 1, 2, 3])
    })
}

#[test]
fn a_region_has_one_way_in_and_knows_its_ways_out() -> Result<(), Error> {
    use Destination::{Jump, Return};
    with_facts(DIAMOND, &[], &[], |facts| {
        let exits = |range| {
            let region = Growth::new(facts).region(range)?;
            Some(
                region
                    .exits
                    .iter()
                    .map(|exit| (exit.destination, exit.outputs.len()))
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(exits(0..6), Some(vec![(Jump(6), 1)]));
        assert_eq!(exits(0..8), Some(vec![(Return, 1)]));
        assert_eq!(exits(0..4), Some(vec![(Jump(5), 1), (Jump(4), 0)]));
        assert_eq!(exits(2..5), None, "two ways in");
        assert_eq!(exits(2..2), None);
    })
}

/// `switch (x) { case 3, 5: x++; break; default: x--; } return x;`
#[test]
fn a_switch_ends_where_its_breaks_go() -> Result<(), Error> {
    let mut bytecode = vec![ILOAD_0, LOOKUPSWITCH, 0, 0];
    // The default, the number of pairs, and the pairs. Distances count from offset 1.
    for word in [33i32, 2, 3, 27, 5, 27] {
        bytecode.extend(word.to_be_bytes());
    }
    bytecode.extend([IINC, 0, 1, GOTO, 0, 6, IINC, 0, 0xff, ILOAD_0, IRETURN]);
    with_body(&bytecode, &[], |body| {
        let all = switches::all(body).expect("a simple method");
        assert_eq!(all.len(), 1);
        assert_eq!((all[0].start, all[0].at, all[0].end), (0, 1, 5));
        let cases: Vec<_> = all[0]
            .cases
            .iter()
            .map(|case| (case.keys.clone(), case.is_default, case.code.clone()))
            .collect();
        assert_eq!(cases, [(vec![3, 5], false, 2..4), (vec![], true, 4..5)]);
    })
}
