//! Compilations and heaps as one file shows them, before it is known which JVM they are of.

use std::num::NonZeroU64;
use std::ops::Range;

use super::compilation::{Compilation, Compiler, Outcome};
use super::file::Heap;
use super::methods::MethodId;

/// The fields are those of [`Compilation`].
#[derive(Clone, Copy)]
pub(super) struct CompilationRecord {
    pub id: u32,
    pub method: MethodId,
    pub compiler: Option<Compiler>,
    pub tier: Option<u8>,
    pub is_osr: bool,
    pub osr_offset: Option<u16>,
    pub outcome: Option<Outcome>,
    pub microseconds: Option<u32>,
    pub inlined_bytes: Option<u32>,
    pub graal_bytecodes: Option<u32>,
    pub machine_code: Option<u32>,
    pub allocated_kilobytes: Option<u32>,
    pub invocations: Option<u32>,
    pub address: Option<NonZeroU64>,
    pub installed: Option<u32>,
}

impl CompilationRecord {
    pub(super) fn new(id: u32, method: MethodId) -> Self {
        Self {
            id,
            method,
            compiler: None,
            tier: None,
            is_osr: false,
            osr_offset: None,
            outcome: None,
            microseconds: None,
            inlined_bytes: None,
            graal_bytecodes: None,
            machine_code: None,
            allocated_kilobytes: None,
            invocations: None,
            address: None,
            installed: None,
        }
    }

    /// Takes from another record of the same compilation what this one lacks.
    pub(super) fn absorb(&mut self, other: &Self) {
        // Only a size that comes with an address is known to be that of the code alone.
        if self.address.is_none() && other.address.is_some() {
            self.machine_code = other.machine_code;
        }
        self.compiler = self.compiler.max(other.compiler);
        self.outcome = self.outcome.max(other.outcome);
        self.is_osr |= other.is_osr;
        self.tier = self.tier.or(other.tier);
        self.osr_offset = self.osr_offset.or(other.osr_offset);
        self.microseconds = self.microseconds.or(other.microseconds);
        self.inlined_bytes = self.inlined_bytes.or(other.inlined_bytes);
        self.graal_bytecodes = self.graal_bytecodes.or(other.graal_bytecodes);
        self.machine_code = self.machine_code.or(other.machine_code);
        self.allocated_kilobytes = self.allocated_kilobytes.or(other.allocated_kilobytes);
        self.invocations = self.invocations.or(other.invocations);
        self.address = self.address.or(other.address);
        self.installed = self.installed.or(other.installed);
    }

    pub(super) fn into_compilation(self, file: u32, jvm: u32) -> Compilation {
        Compilation {
            file,
            jvm,
            id: self.id,
            method: self.method,
            compiler: self.compiler,
            tier: self.tier,
            is_osr: self.is_osr,
            osr_offset: self.osr_offset,
            outcome: self.outcome,
            microseconds: self.microseconds,
            inlined_bytes: self.inlined_bytes,
            graal_bytecodes: self.graal_bytecodes,
            machine_code: self.machine_code,
            allocated_kilobytes: self.allocated_kilobytes,
            invocations: self.invocations,
            address: self.address,
            installed: self.installed,
        }
    }
}

/// The fields are those of [`Heap`].
pub(super) struct HeapRecord {
    pub name: String,
    pub size: u64,
    pub used: u64,
    pub max_used: u64,
    pub free: u64,
    pub addresses: Range<u64>,
}

impl HeapRecord {
    pub(super) fn into_heap(self, jvm: u32) -> Heap {
        Heap {
            jvm,
            name: self.name,
            size: self.size,
            used: self.used,
            max_used: self.max_used,
            free: self.free,
            addresses: self.addresses,
        }
    }
}
