//! Bytecode and exception tables, in a class that is otherwise sound.
#![no_main]

const BEFORE_CODE: &[u8] = b"\xCA\xFE\xBA\xBE\0\0\0\x31\0\x08\
    \x01\0\x06Logger\x07\0\x01\x01\0\x04Code\x01\0\x04(I)V\x01\0\x04info\x0C\0\x05\0\x04\x0A\0\x02\0\x06\
    \0\x21\0\x02\0\0\0\0\0\0\0\x01\0\x09\0\x05\0\x04\0\x01\0\x03";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&count, rest)) = bytes.split_first() else { return };
    let Some((handlers, code)) = rest.split_at_checked(4 * usize::from(count % 4)) else { return };
    let handlers: Vec<u8> = handlers.iter().flat_map(|&low| [0, low]).collect();
    let body = [&[0; 4][..], &(code.len() as u32).to_be_bytes(), code, &[0, count % 4], &handlers, &[0, 0]].concat();
    jarscan_fuzz::class(&[BEFORE_CODE, &(body.len() as u32).to_be_bytes(), &body, &[0, 0]].concat());
});
