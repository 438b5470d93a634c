#!/usr/bin/env bash
# Usage: run.sh SECONDS TARGET...   Needs nightly Rust and cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
logs=../tests/data/jit

seed() {
  case $1 in
    class | rewrite) for jar in ../sample-jars/*.jar ../tests/data/kotlin/*.jar; do unzip -qjo "$jar" '*.class' -d "$2"; done ;;
    archive) cp ../sample-jars/*.[jw]ar "$2" ;;
    log_compilation) split -C 6000 "$logs/log-compilation.xml" "$2/part-" ;;
    text_log) for log in "$logs"/*.txt; do split -C 1500 "$log" "$2/${log##*/}-"; done ;;
    profile) { printf '\f'; head -n 20 "$logs/perf.map"; } >"$2/map" ;;
    xctrace) cp "$logs/time-profile.xml" "$2" ;;
    jfr) cp "$logs/recording.jfr" "$2" ;;
  esac
}

for target in "$@"; do
  mkdir -p "corpus/$target"
  seed "$target" "corpus/$target"
  # The library has no unsafe code, so a sanitizer would only slow it down.
  cargo +nightly fuzz run --fuzz-dir . --sanitizer none --debug-assertions "$target" -- \
    -max_total_time="$seconds" -timeout=10
done
