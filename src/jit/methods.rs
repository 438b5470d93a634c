//! The methods that logs name, each stored once.

use std::borrow::Cow;
use std::ops::{Deref, Index};
use std::sync::Arc;

use crate::class::Identity;

/// A method of a [`Log`](super::Log). Two files may give one method different ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(u32);

/// As much as a log says of a method.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodName {
    /// Text logs have no descriptor, and some profilers leave out its result.
    pub identity: Identity<String, Option<String>>,
    /// Bytes of bytecode. Recordings and code lists have none.
    pub size: Option<u32>,
}

/// Lets `method.class` stand for `method.identity.class`.
impl Deref for MethodName {
    type Target = Identity<String, Option<String>>;

    fn deref(&self) -> &Self::Target {
        &self.identity
    }
}

impl MethodName {
    /// Whether it is in the JDK's own libraries.
    pub(super) fn is_of_jdk(&self) -> bool {
        JDK_PACKAGES
            .iter()
            .any(|package| self.class.starts_with(package))
    }

    /// Whether it is in the flight recorder's own code.
    pub(super) fn is_of_recorder(&self) -> bool {
        self.class.starts_with("jdk.jfr.")
    }
}

const JDK_PACKAGES: [&str; 6] = [
    "java.",
    "jdk.internal.",
    "jdk.jfr.",
    "sun.",
    "jdk.proxy",
    "com.sun.proxy.",
];

/// The methods of a log.
#[derive(Debug, Default)]
pub struct Methods {
    names: Vec<Arc<MethodName>>,
    ids: foldhash::HashMap<Box<[u8]>, MethodId>,
    /// A buffer for the key to `ids`, so that finding a known method allocates nothing.
    key: Vec<u8>,
}

impl Methods {
    /// The id of a method, whose names are as the log spells them.
    pub(super) fn id(
        &mut self,
        class: &str,
        name: &str,
        descriptor: Option<&str>,
        size: Option<u32>,
    ) -> MethodId {
        self.key.clear();
        self.key
            .extend_from_slice(&size.unwrap_or(u32::MAX).to_le_bytes());
        for part in [class, name].into_iter().chain(descriptor) {
            self.key.extend_from_slice(part.as_bytes());
            // No UTF-8 text has this byte.
            self.key.push(u8::MAX);
        }
        if let Some(&id) = self.ids.get(&self.key[..]) {
            return id;
        }
        let id = MethodId(self.names.len() as u32);
        self.ids.insert(self.key[..].into(), id);
        self.names.push(Arc::new(MethodName {
            identity: Identity {
                class: dotted(&unescape(class)),
                name: unescape(name).into_owned(),
                descriptor: descriptor.map(|descriptor| unescape(descriptor).into_owned()),
            },
            size,
        }));
        id
    }

    /// Every method.
    pub fn iter(&self) -> impl Iterator<Item = (MethodId, &Arc<MethodName>)> {
        (0..).map(MethodId).zip(&self.names)
    }
}

impl Index<MethodId> for Methods {
    type Output = Arc<MethodName>;

    fn index(&self, id: MethodId) -> &Self::Output {
        &self.names[id.0 as usize]
    }
}

/// A hidden class keeps the slash before its address, however the log writes it.
fn dotted(class: &str) -> String {
    let class = class.replace('/', ".").replace("+0x", ".0x");
    if let Some((name, address)) = class.rsplit_once('.')
        && address.starts_with(|first: char| first.is_ascii_digit())
    {
        return [name, "/", address].concat();
    }
    class
}

/// HotSpot writes all but printable ASCII as `\uXXXX`, one for each UTF-16 unit.
fn unescape(text: &str) -> Cow<'_, str> {
    let mut parts = text.split("\\u");
    let first = parts.next().unwrap_or_default();
    if first.len() == text.len() {
        return text.into();
    }
    let mut units: Vec<u16> = first.encode_utf16().collect();
    for part in parts {
        if let Some((digits, rest)) = part.split_at_checked(4)
            && let Ok(unit) = u16::from_str_radix(digits, 16)
        {
            units.push(unit);
            units.extend(rest.encode_utf16());
        } else {
            units.extend("\\u".encode_utf16());
            units.extend(part.encode_utf16());
        }
    }
    String::from_utf16_lossy(&units).into()
}
