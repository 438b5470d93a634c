//! The limits that a JVM ran with, as far as its files say.

use crate::hotspot::{FREQ_INLINE_SIZE, MAX_INLINE_SIZE};

/// `FreqInlineSize` on the processors that have the lower default.
const LOW_FREQ_INLINE_SIZE: u32 = 175;
const LOW_LIMIT_PROCESSORS: [&str; 5] = ["-ppc64", "-s390", "-sparc", "-arm ", "-aarch32"];

/// The flags that decide what is inlined. What no file says is `None`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    /// `-XX:FreqInlineSize`.
    pub freq_inline_size: Option<u32>,
    /// `-XX:MaxInlineSize`.
    pub max_inline_size: Option<u32>,
    /// The JDK's feature release, such as 17.
    pub release: Option<u16>,
}

impl Settings {
    /// The largest method that is inlined at a hot call.
    pub fn hot_limit(&self) -> u32 {
        self.freq_inline_size.unwrap_or(FREQ_INLINE_SIZE)
    }

    /// HotSpot says `hot method too big` only if a hot call gets a higher limit than a cold one.
    pub fn has_words_for_hot(&self) -> bool {
        self.hot_limit() > self.max_inline_size.unwrap_or(MAX_INLINE_SIZE)
    }

    /// Takes what this lacks from `other`.
    pub(super) fn fill_from(&mut self, other: &Self) {
        self.freq_inline_size = self.freq_inline_size.or(other.freq_inline_size);
        self.max_inline_size = self.max_inline_size.or(other.max_inline_size);
        self.release = self.release.or(other.release);
    }

    pub(super) fn set(&mut self, flag: &str, value: u32) {
        match flag {
            "FreqInlineSize" => self.freq_inline_size = Some(value),
            "MaxInlineSize" => self.max_inline_size = Some(value),
            _ => {}
        }
    }

    /// Reads `-XX:Name=1` from a command line, `Name=1` from a flags file, and `Name = 1` from `PrintFlagsFinal`.
    pub(super) fn read_flags(&mut self, text: &str) {
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            let word = word.trim_matches(['\'', '"']);
            let word = word.strip_prefix("-XX:").unwrap_or(word);
            let mut following = words.clone();
            let (flag, value) = match (word.split_once('='), following.next(), following.next()) {
                (Some(assignment), ..) => assignment,
                (None, Some("=" | ":="), Some(value)) => (word, value),
                _ => continue,
            };
            if let Some(value) = flag_value(value) {
                self.set(flag, value);
            }
        }
    }

    /// Reads a line such as `OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE (17.0.15+6)`.
    pub(super) fn read_version(&mut self, text: &str) {
        let Some((machine, version)) = text.split_once("JRE (") else {
            return;
        };
        // HotSpot's own version was 25 in JDK 8.
        self.release = if version.contains("1.8.0") {
            Some(8)
        } else {
            release_of(machine)
        };
        if LOW_LIMIT_PROCESSORS
            .iter()
            .any(|processor| machine.contains(processor))
        {
            self.freq_inline_size.get_or_insert(LOW_FREQ_INLINE_SIZE);
        }
    }
}

/// Whether one of these options could make the JVM print its compilations or its inlining.
pub(super) fn could_print(options: &str) -> bool {
    let printing = [
        "PrintCompilation",
        "PrintInlining",
        "CompileCommand",
        "CompilerDirectives",
    ];
    options
        .split_whitespace()
        .any(|option| match option.strip_prefix("-Xlog") {
            Some(selection) => could_select_jit(selection),
            None => printing.iter().any(|flag| option.contains(flag)),
        })
}

/// `selection` is what follows `-Xlog`, as in `:jit+inlining=debug:file=jit.txt`.
fn could_select_jit(selection: &str) -> bool {
    let tags = selection
        .split(':')
        .nth(1)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let telling = ["jit", "all", "compilation", "inlining"];
    tags.is_empty() || telling.iter().any(|tag| tags.contains(tag))
}

fn release_of(machine: &str) -> Option<u16> {
    let (_, version) = machine.split_once("VM (")?;
    version
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// A number as HotSpot takes it: decimal or hexadecimal, with `k` or `m` behind it.
fn flag_value(text: &str) -> Option<u32> {
    let text = text.to_ascii_lowercase();
    let (digits, unit) = match (text.strip_suffix('k'), text.strip_suffix('m')) {
        (Some(digits), _) => (digits, 1 << 10),
        (_, Some(digits)) => (digits, 1 << 20),
        _ => (&*text, 1),
    };
    let number = match digits.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    Some(number.ok()?.saturating_mul(unit))
}

#[cfg(test)]
mod tests {
    use super::Settings;

    fn limit(text: &str) -> Option<u32> {
        let mut settings = Settings::default();
        settings.read_flags(text);
        settings.freq_inline_size
    }

    #[test]
    fn the_last_flag_counts_in_any_spelling() {
        assert_eq!(
            limit("-XX:FreqInlineSize=10 -Xmx1g -XX:FreqInlineSize=340"),
            Some(340)
        );
        assert_eq!(
            limit("     intx FreqInlineSize     := 400   {C2 pd product}"),
            Some(400)
        );
        assert_eq!(limit("VM option 'FreqInlineSize=1k'"), Some(1024));
        assert_eq!(limit("-XX:FreqInlineSize=0x100"), Some(256));
        assert_eq!(
            limit("-DargLine=-XX:FreqInlineSize=1 -XX:NoFreqInlineSize=2"),
            None
        );
    }

    #[test]
    fn the_version_gives_the_release_and_the_default() {
        let mut settings = Settings::default();
        settings.read_version(
            "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8) (1.8.0_472-b08)",
        );
        assert_eq!((settings.release, settings.hot_limit()), (Some(8), 325));
        settings
            .read_version("OpenJDK 64-Bit Server VM (25.0.3+9) for linux-ppc64le JRE (25.0.3+9)");
        assert_eq!((settings.release, settings.hot_limit()), (Some(25), 175));
    }
}
