//! The class reader against `classfile-parser`, which shares no code with it.

use classfile_parser::attribute_info::code_attribute_parser;
use classfile_parser::code_attribute::code_parser;
use classfile_parser::constant_info::ConstantInfo;
use jarscan::class::{ClassFile, Fault, Index, Opcode, Operands, Utf8};

use crate::fixtures::{class_with_code, find};
use crate::mutations::sample_classes;

/// Name, size, and each instruction's offset and name in lower case without underscores.
type Listing = Vec<(String, u32, Vec<(usize, String)>)>;

fn ours(bytes: &[u8]) -> Result<Listing, Fault> {
    let (mut index, mut instructions) = (Index::default(), Vec::new());
    let class = ClassFile::parse(bytes, &mut index).map_err(|error| error.fault)?;
    let methods = class
        .methods()
        .filter_map(|method| Some((method.name(), method.code()?)))
        .map(|(name, code)| {
            code.decode(&mut instructions)
                .map_err(|error| error.fault)?;
            let listed = instructions.iter().map(|instruction| {
                let name = instruction.opcode.mnemonic().replace('_', "");
                (
                    instruction.offset.into(),
                    name + if instruction.wide { "wide" } else { "" },
                )
            });
            Ok((name.decode().into_owned(), code.size(), listed.collect()))
        });
    methods.collect()
}

fn theirs(bytes: &[u8]) -> Listing {
    let class = classfile_parser::class_parser(bytes).unwrap().1;
    let text = |index: u16| match &class.const_pool[usize::from(index) - 1] {
        ConstantInfo::Utf8(text) => text.utf8_string.to_string(),
        other => panic!("{other:?}"),
    };
    let methods = class.methods.iter().filter_map(|method| {
        let attribute = method
            .attributes
            .iter()
            .find(|attribute| text(attribute.attribute_name_index) == "Code")?;
        let code = code_attribute_parser(&attribute.info).unwrap().1;
        let listed = code_parser(&code.code)
            .unwrap()
            .1
            .into_iter()
            .map(|(offset, instruction)| {
                (
                    offset,
                    format!("{instruction:?}")
                        .split(['(', ' '])
                        .next()
                        .unwrap()
                        .to_lowercase(),
                )
            });
        Some((text(method.name_index), code.code_length, listed.collect()))
    });
    methods.collect()
}

#[test]
fn sample_classes_agree() {
    let classes = sample_classes();
    assert_eq!(classes.len(), 6);
    classes
        .iter()
        .for_each(|bytes| assert_eq!(ours(bytes).unwrap(), theirs(bytes)));
}

/// Zero bytes follow each opcode. They are valid operands, and `nop`s where there are none.
#[test]
fn every_opcode_agrees_at_every_alignment() {
    for opcode in Opcode::all().filter(|opcode| *opcode != Opcode::WIDE) {
        let can_widen = matches!(opcode.operands(), Operands::Local | Operands::Increment);
        for prefix in [
            &[][..],
            &[0],
            &[0, 0],
            &[0, 0, 0],
            if can_widen { &[0xC4] } else { &[] },
        ] {
            let bytes = class_with_code(
                "A",
                &[("m", "()V", &[prefix, &[opcode.byte()], &[0; 24]].concat())],
            );
            assert_eq!(
                ours(&bytes).unwrap(),
                theirs(&bytes),
                "{}",
                opcode.mnemonic()
            );
        }
    }
}

#[test]
fn malformed_code_is_an_error() {
    let fault = |code: &[u8]| ours(&class_with_code("A", &[("m", "()V", code)])).unwrap_err();
    assert_eq!(fault(&[]), Fault::CodeLength(0));
    assert_eq!(fault(&[0xFE]), Fault::Opcode(0xFE));
    assert_eq!(fault(&[0xC4, 0x00]), Fault::Opcode(0));
    assert_eq!(fault(&[0x11, 0]), Fault::InstructionLength);
    assert_eq!(
        fault(&[
            0xAA, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x7F, 0xFF, 0xFF, 0xFF
        ]),
        Fault::InstructionLength
    );
    assert_eq!(
        fault(&[0xAB, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF]),
        Fault::InstructionLength
    );
}

#[test]
fn the_oldest_classes_have_short_counts() {
    let mut bytes = class_with_code("A", &[("m", "()V", &[0, 0xB1])]);
    let at = find(&bytes, &[0, 0, 0, 14, 0, 8, 0, 8], 0);
    bytes.splice(at..at + 12, [0, 0, 0, 10, 8, 8, 0, 2]);
    assert!(ours(&bytes).is_err());
    bytes[4..8].copy_from_slice(&[0, 2, 0, 45]);
    assert_eq!(ours(&bytes).unwrap()[0].1, 2);
}

#[test]
fn modified_utf8() {
    assert_eq!(Utf8(b"a\xC0\x80\xED\xA0\xBD\xED\xB8\x80").decode(), "a\0😀");
    assert_eq!(
        Utf8(b"\xED\xA0\xBDx\xED\xB8\x80\xED\xA0\xBD\xED\xB8\x80").decode(),
        "\u{FFFD}x\u{FFFD}😀"
    );
}
