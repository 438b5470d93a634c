//! The one opcode table. It drives the decoder, the mnemonics and control flow.

/// What follows an opcode in the bytecode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    /// Nothing.
    None,
    /// A signed byte.
    Byte,
    /// A signed 16-bit number.
    Short,
    /// The number of a local variable.
    Local,
    /// The number of a local variable and a signed step.
    Increment,
    /// The code of a primitive type.
    ArrayType,
    /// An 8-bit pool index.
    NarrowConstant,
    /// A 16-bit pool index.
    Constant,
    /// A 16-bit pool index and two bytes that add nothing to it.
    PaddedConstant,
    /// A 16-bit pool index and a number of dimensions.
    Dimensions,
    /// A 16-bit jump distance.
    Target,
    /// A 32-bit jump distance.
    FarTarget,
    /// A range of keys with a target for each.
    Table,
    /// Pairs of key and target.
    Lookup,
    /// Another instruction, with wider operands.
    Widened,
}

impl Operands {
    /// The length of the instruction, or 0 if it varies.
    const fn instruction_length(self) -> u8 {
        match self {
            Self::None => 1,
            Self::Byte | Self::Local | Self::ArrayType | Self::NarrowConstant => 2,
            Self::Short | Self::Increment | Self::Constant | Self::Target => 3,
            Self::Dimensions => 4,
            Self::PaddedConstant | Self::FarTarget => 5,
            Self::Table | Self::Lookup | Self::Widened => 0,
        }
    }
}

/// Where control goes after an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// To the next instruction.
    Next,
    /// Into a method, then to the next instruction.
    Call,
    /// To the target or to the next instruction.
    Branch,
    /// To the target.
    Goto,
    /// To one of several targets.
    Switch,
    /// Back to the caller.
    Return,
    /// To an exception handler.
    Throw,
    /// To the target, and later back to the next instruction (`jsr`).
    Subroutine,
    /// Back behind a `jsr` (`ret`).
    SubroutineReturn,
}

/// An opcode that the JVM specification defines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub(super) u8);

struct Row {
    mnemonic: &'static str,
    operands: Operands,
    flow: Flow,
    takes: &'static str,
    gives: &'static str,
    stack_change: i32,
}

const fn slots(letters: &str) -> i32 {
    let (mut slots, mut at) = (0, 0);
    while at < letters.len() {
        slots += if matches!(letters.as_bytes()[at], b'J' | b'D') {
            2
        } else {
            1
        };
        at += 1;
    }
    slots
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $mnemonic:literal $operands:ident $flow:ident $takes:literal $gives:literal;)*) => {
        impl Opcode {
            $(#[doc = concat!("`", $mnemonic, "`")] pub const $name: Self = Self($byte);)*
        }

        const TABLE: [Row; Opcode::COUNT] = [$(
            Row { mnemonic: $mnemonic, operands: Operands::$operands, flow: Flow::$flow, takes: $takes, gives: $gives, stack_change: slots($gives) - slots($takes) }
        ),*];

        /// Instruction lengths by first byte: 0 where it varies or the byte is no opcode.
        pub(super) const LENGTHS: [u8; 256] = {
            let mut lengths = [0; 256];
            $(lengths[$byte] = Operands::$operands.instruction_length();)*
            lengths
        };
    };
}

impl Opcode {
    /// How many opcodes there are. Their bytes are `0..COUNT`.
    pub const COUNT: usize = 202;

    /// Every opcode, by byte.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The opcode with this byte.
    pub fn from_byte(byte: u8) -> Option<Self> {
        (usize::from(byte) < Self::COUNT).then_some(Self(byte))
    }

    /// The byte in the class file.
    #[inline]
    pub fn byte(self) -> u8 {
        self.0
    }

    #[inline]
    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }

    /// The name in the JVM specification.
    pub fn mnemonic(self) -> &'static str {
        self.row().mnemonic
    }

    /// What follows it in the bytecode.
    #[inline]
    pub fn operands(self) -> Operands {
        self.row().operands
    }

    /// Where control goes after it.
    #[inline]
    pub fn flow(self) -> Flow {
        self.row().flow
    }

    /// The length of the instruction without `wide`, or 0 if it varies.
    #[inline]
    pub fn length(self) -> u8 {
        LENGTHS[usize::from(self.0)]
    }

    /// What it pops, the deepest first, without what a descriptor or a dimension count adds. `I`, `J`, `F` and `D` are
    /// as in descriptors, `A` is a reference, and `x` is a slot of any type.
    pub fn takes(self) -> &'static str {
        self.row().takes
    }

    /// What it pushes, in the same letters.
    pub fn gives(self) -> &'static str {
        self.row().gives
    }

    /// Stack slots pushed less those popped, without what a descriptor or a dimension count adds.
    pub fn stack_change(self) -> i32 {
        self.row().stack_change
    }
}

opcodes! {
    0x00 NOP "nop" None Next "" "";
    0x01 ACONST_NULL "aconst_null" None Next "" "A";
    0x02 ICONST_M1 "iconst_m1" None Next "" "I";
    0x03 ICONST_0 "iconst_0" None Next "" "I";
    0x04 ICONST_1 "iconst_1" None Next "" "I";
    0x05 ICONST_2 "iconst_2" None Next "" "I";
    0x06 ICONST_3 "iconst_3" None Next "" "I";
    0x07 ICONST_4 "iconst_4" None Next "" "I";
    0x08 ICONST_5 "iconst_5" None Next "" "I";
    0x09 LCONST_0 "lconst_0" None Next "" "J";
    0x0a LCONST_1 "lconst_1" None Next "" "J";
    0x0b FCONST_0 "fconst_0" None Next "" "F";
    0x0c FCONST_1 "fconst_1" None Next "" "F";
    0x0d FCONST_2 "fconst_2" None Next "" "F";
    0x0e DCONST_0 "dconst_0" None Next "" "D";
    0x0f DCONST_1 "dconst_1" None Next "" "D";
    0x10 BIPUSH "bipush" Byte Next "" "I";
    0x11 SIPUSH "sipush" Short Next "" "I";
    0x12 LDC "ldc" NarrowConstant Next "" "x";
    0x13 LDC_W "ldc_w" Constant Next "" "x";
    0x14 LDC2_W "ldc2_w" Constant Next "" "xx";
    0x15 ILOAD "iload" Local Next "" "I";
    0x16 LLOAD "lload" Local Next "" "J";
    0x17 FLOAD "fload" Local Next "" "F";
    0x18 DLOAD "dload" Local Next "" "D";
    0x19 ALOAD "aload" Local Next "" "A";
    0x1a ILOAD_0 "iload_0" None Next "" "I";
    0x1b ILOAD_1 "iload_1" None Next "" "I";
    0x1c ILOAD_2 "iload_2" None Next "" "I";
    0x1d ILOAD_3 "iload_3" None Next "" "I";
    0x1e LLOAD_0 "lload_0" None Next "" "J";
    0x1f LLOAD_1 "lload_1" None Next "" "J";
    0x20 LLOAD_2 "lload_2" None Next "" "J";
    0x21 LLOAD_3 "lload_3" None Next "" "J";
    0x22 FLOAD_0 "fload_0" None Next "" "F";
    0x23 FLOAD_1 "fload_1" None Next "" "F";
    0x24 FLOAD_2 "fload_2" None Next "" "F";
    0x25 FLOAD_3 "fload_3" None Next "" "F";
    0x26 DLOAD_0 "dload_0" None Next "" "D";
    0x27 DLOAD_1 "dload_1" None Next "" "D";
    0x28 DLOAD_2 "dload_2" None Next "" "D";
    0x29 DLOAD_3 "dload_3" None Next "" "D";
    0x2a ALOAD_0 "aload_0" None Next "" "A";
    0x2b ALOAD_1 "aload_1" None Next "" "A";
    0x2c ALOAD_2 "aload_2" None Next "" "A";
    0x2d ALOAD_3 "aload_3" None Next "" "A";
    0x2e IALOAD "iaload" None Next "AI" "I";
    0x2f LALOAD "laload" None Next "AI" "J";
    0x30 FALOAD "faload" None Next "AI" "F";
    0x31 DALOAD "daload" None Next "AI" "D";
    0x32 AALOAD "aaload" None Next "AI" "A";
    0x33 BALOAD "baload" None Next "AI" "I";
    0x34 CALOAD "caload" None Next "AI" "I";
    0x35 SALOAD "saload" None Next "AI" "I";
    0x36 ISTORE "istore" Local Next "I" "";
    0x37 LSTORE "lstore" Local Next "J" "";
    0x38 FSTORE "fstore" Local Next "F" "";
    0x39 DSTORE "dstore" Local Next "D" "";
    0x3a ASTORE "astore" Local Next "A" "";
    0x3b ISTORE_0 "istore_0" None Next "I" "";
    0x3c ISTORE_1 "istore_1" None Next "I" "";
    0x3d ISTORE_2 "istore_2" None Next "I" "";
    0x3e ISTORE_3 "istore_3" None Next "I" "";
    0x3f LSTORE_0 "lstore_0" None Next "J" "";
    0x40 LSTORE_1 "lstore_1" None Next "J" "";
    0x41 LSTORE_2 "lstore_2" None Next "J" "";
    0x42 LSTORE_3 "lstore_3" None Next "J" "";
    0x43 FSTORE_0 "fstore_0" None Next "F" "";
    0x44 FSTORE_1 "fstore_1" None Next "F" "";
    0x45 FSTORE_2 "fstore_2" None Next "F" "";
    0x46 FSTORE_3 "fstore_3" None Next "F" "";
    0x47 DSTORE_0 "dstore_0" None Next "D" "";
    0x48 DSTORE_1 "dstore_1" None Next "D" "";
    0x49 DSTORE_2 "dstore_2" None Next "D" "";
    0x4a DSTORE_3 "dstore_3" None Next "D" "";
    0x4b ASTORE_0 "astore_0" None Next "A" "";
    0x4c ASTORE_1 "astore_1" None Next "A" "";
    0x4d ASTORE_2 "astore_2" None Next "A" "";
    0x4e ASTORE_3 "astore_3" None Next "A" "";
    0x4f IASTORE "iastore" None Next "AII" "";
    0x50 LASTORE "lastore" None Next "AIJ" "";
    0x51 FASTORE "fastore" None Next "AIF" "";
    0x52 DASTORE "dastore" None Next "AID" "";
    0x53 AASTORE "aastore" None Next "AIA" "";
    0x54 BASTORE "bastore" None Next "AII" "";
    0x55 CASTORE "castore" None Next "AII" "";
    0x56 SASTORE "sastore" None Next "AII" "";
    0x57 POP "pop" None Next "x" "";
    0x58 POP2 "pop2" None Next "xx" "";
    0x59 DUP "dup" None Next "x" "xx";
    0x5a DUP_X1 "dup_x1" None Next "xx" "xxx";
    0x5b DUP_X2 "dup_x2" None Next "xxx" "xxxx";
    0x5c DUP2 "dup2" None Next "xx" "xxxx";
    0x5d DUP2_X1 "dup2_x1" None Next "xxx" "xxxxx";
    0x5e DUP2_X2 "dup2_x2" None Next "xxxx" "xxxxxx";
    0x5f SWAP "swap" None Next "xx" "xx";
    0x60 IADD "iadd" None Next "II" "I";
    0x61 LADD "ladd" None Next "JJ" "J";
    0x62 FADD "fadd" None Next "FF" "F";
    0x63 DADD "dadd" None Next "DD" "D";
    0x64 ISUB "isub" None Next "II" "I";
    0x65 LSUB "lsub" None Next "JJ" "J";
    0x66 FSUB "fsub" None Next "FF" "F";
    0x67 DSUB "dsub" None Next "DD" "D";
    0x68 IMUL "imul" None Next "II" "I";
    0x69 LMUL "lmul" None Next "JJ" "J";
    0x6a FMUL "fmul" None Next "FF" "F";
    0x6b DMUL "dmul" None Next "DD" "D";
    0x6c IDIV "idiv" None Next "II" "I";
    0x6d LDIV "ldiv" None Next "JJ" "J";
    0x6e FDIV "fdiv" None Next "FF" "F";
    0x6f DDIV "ddiv" None Next "DD" "D";
    0x70 IREM "irem" None Next "II" "I";
    0x71 LREM "lrem" None Next "JJ" "J";
    0x72 FREM "frem" None Next "FF" "F";
    0x73 DREM "drem" None Next "DD" "D";
    0x74 INEG "ineg" None Next "I" "I";
    0x75 LNEG "lneg" None Next "J" "J";
    0x76 FNEG "fneg" None Next "F" "F";
    0x77 DNEG "dneg" None Next "D" "D";
    0x78 ISHL "ishl" None Next "II" "I";
    0x79 LSHL "lshl" None Next "JI" "J";
    0x7a ISHR "ishr" None Next "II" "I";
    0x7b LSHR "lshr" None Next "JI" "J";
    0x7c IUSHR "iushr" None Next "II" "I";
    0x7d LUSHR "lushr" None Next "JI" "J";
    0x7e IAND "iand" None Next "II" "I";
    0x7f LAND "land" None Next "JJ" "J";
    0x80 IOR "ior" None Next "II" "I";
    0x81 LOR "lor" None Next "JJ" "J";
    0x82 IXOR "ixor" None Next "II" "I";
    0x83 LXOR "lxor" None Next "JJ" "J";
    0x84 IINC "iinc" Increment Next "" "";
    0x85 I2L "i2l" None Next "I" "J";
    0x86 I2F "i2f" None Next "I" "F";
    0x87 I2D "i2d" None Next "I" "D";
    0x88 L2I "l2i" None Next "J" "I";
    0x89 L2F "l2f" None Next "J" "F";
    0x8a L2D "l2d" None Next "J" "D";
    0x8b F2I "f2i" None Next "F" "I";
    0x8c F2L "f2l" None Next "F" "J";
    0x8d F2D "f2d" None Next "F" "D";
    0x8e D2I "d2i" None Next "D" "I";
    0x8f D2L "d2l" None Next "D" "J";
    0x90 D2F "d2f" None Next "D" "F";
    0x91 I2B "i2b" None Next "I" "I";
    0x92 I2C "i2c" None Next "I" "I";
    0x93 I2S "i2s" None Next "I" "I";
    0x94 LCMP "lcmp" None Next "JJ" "I";
    0x95 FCMPL "fcmpl" None Next "FF" "I";
    0x96 FCMPG "fcmpg" None Next "FF" "I";
    0x97 DCMPL "dcmpl" None Next "DD" "I";
    0x98 DCMPG "dcmpg" None Next "DD" "I";
    0x99 IFEQ "ifeq" Target Branch "I" "";
    0x9a IFNE "ifne" Target Branch "I" "";
    0x9b IFLT "iflt" Target Branch "I" "";
    0x9c IFGE "ifge" Target Branch "I" "";
    0x9d IFGT "ifgt" Target Branch "I" "";
    0x9e IFLE "ifle" Target Branch "I" "";
    0x9f IF_ICMPEQ "if_icmpeq" Target Branch "II" "";
    0xa0 IF_ICMPNE "if_icmpne" Target Branch "II" "";
    0xa1 IF_ICMPLT "if_icmplt" Target Branch "II" "";
    0xa2 IF_ICMPGE "if_icmpge" Target Branch "II" "";
    0xa3 IF_ICMPGT "if_icmpgt" Target Branch "II" "";
    0xa4 IF_ICMPLE "if_icmple" Target Branch "II" "";
    0xa5 IF_ACMPEQ "if_acmpeq" Target Branch "AA" "";
    0xa6 IF_ACMPNE "if_acmpne" Target Branch "AA" "";
    0xa7 GOTO "goto" Target Goto "" "";
    0xa8 JSR "jsr" Target Subroutine "" "";
    0xa9 RET "ret" Local SubroutineReturn "" "";
    0xaa TABLESWITCH "tableswitch" Table Switch "I" "";
    0xab LOOKUPSWITCH "lookupswitch" Lookup Switch "I" "";
    0xac IRETURN "ireturn" None Return "I" "";
    0xad LRETURN "lreturn" None Return "J" "";
    0xae FRETURN "freturn" None Return "F" "";
    0xaf DRETURN "dreturn" None Return "D" "";
    0xb0 ARETURN "areturn" None Return "A" "";
    0xb1 RETURN "return" None Return "" "";
    0xb2 GETSTATIC "getstatic" Constant Next "" "";
    0xb3 PUTSTATIC "putstatic" Constant Next "" "";
    0xb4 GETFIELD "getfield" Constant Next "A" "";
    0xb5 PUTFIELD "putfield" Constant Next "A" "";
    0xb6 INVOKEVIRTUAL "invokevirtual" Constant Call "A" "";
    0xb7 INVOKESPECIAL "invokespecial" Constant Call "A" "";
    0xb8 INVOKESTATIC "invokestatic" Constant Call "" "";
    0xb9 INVOKEINTERFACE "invokeinterface" PaddedConstant Call "A" "";
    0xba INVOKEDYNAMIC "invokedynamic" PaddedConstant Call "" "";
    0xbb NEW "new" Constant Next "" "A";
    0xbc NEWARRAY "newarray" ArrayType Next "I" "A";
    0xbd ANEWARRAY "anewarray" Constant Next "I" "A";
    0xbe ARRAYLENGTH "arraylength" None Next "A" "I";
    0xbf ATHROW "athrow" None Throw "A" "";
    0xc0 CHECKCAST "checkcast" Constant Next "A" "A";
    0xc1 INSTANCEOF "instanceof" Constant Next "A" "I";
    0xc2 MONITORENTER "monitorenter" None Next "A" "";
    0xc3 MONITOREXIT "monitorexit" None Next "A" "";
    0xc4 WIDE "wide" Widened Next "" "";
    0xc5 MULTIANEWARRAY "multianewarray" Dimensions Next "" "A";
    0xc6 IFNULL "ifnull" Target Branch "A" "";
    0xc7 IFNONNULL "ifnonnull" Target Branch "A" "";
    0xc8 GOTO_W "goto_w" FarTarget Goto "" "";
    0xc9 JSR_W "jsr_w" FarTarget Subroutine "" "";
}
