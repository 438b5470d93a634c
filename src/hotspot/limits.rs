//! The limits, in bytes of bytecode, and the annotation that lifts them.

/// `-XX:MaxInlineSize`: the largest method inlined at a call site that is not hot.
pub const MAX_INLINE_SIZE: u32 = 35;

/// `-XX:FreqInlineSize` on x86, AArch64 and RISC-V: the largest method inlined at a hot call site.
pub const FREQ_INLINE_SIZE: u32 = 325;

/// `HugeMethodLimit`: the largest method that is compiled at all.
pub const HUGE_METHOD_LIMIT: u32 = 8000;

/// `DesiredMethodLimit`: C2 inlines nothing that would bring a compilation to this size.
pub const DESIRED_METHOD_LIMIT: u32 = 8000;

/// The descriptors of `@ForceInline`, in JDK 8 and since.
pub const FORCE_INLINE: [&str; 2] = [
    "Ljava/lang/invoke/ForceInline;",
    "Ljdk/internal/vm/annotation/ForceInline;",
];
