#!/bin/sh
# Runs a command at the repository's root with the project's tools on PATH, installing what is missing.
# This is a shell script because the installed Node may be too old to run TypeScript.
#
#   scripts/with-tools.sh [--node-only] COMMAND [ARGUMENT...]
set -eu
cd "$(dirname "$0")/.."

cache="${XDG_CACHE_HOME:-$HOME/.cache}/countersign"
node_minimum=$(sed -n 's/^ *"node": ">=\(.*\)"/\1/p' package.json)
rust_minimum=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
wasm_target=wasm32-unknown-unknown
# 0.15.2 may not install: its lockfile needs webpki-roots 1.0.11, which some registries do not list.
wasm_pack_version=0.15.1

needs_rust=true
if [ "$1" = --node-only ]; then
  needs_rust=false
  shift
fi

log_message() { echo "countersign: $*" >&2; }

# has_minimum_version PROGRAM MAJOR[.MINOR]
has_minimum_version() {
  "$1" --version 2>/dev/null | awk -v minimum="$2" '
    match($0, /[0-9]+\.[0-9]+/) {
      split(substr($0, RSTART, RLENGTH), actual, "."); split(minimum, required, ".")
      satisfied = actual[1] * 1000 + actual[2] >= required[1] * 1000 + required[2]
    }
    END { exit !satisfied }'
}

list_missing_tools() {
  has_minimum_version node "$node_minimum" || echo "  - Node.js $node_minimum or later: https://nodejs.org"
  "$needs_rust" || return 0
  if ! has_minimum_version rustc "$rust_minimum"; then
    echo "  - Rust $rust_minimum or later: https://rustup.rs"
  elif [ ! -d "$(rustc --print target-libdir --target "$wasm_target")" ]; then
    rustup target add "$wasm_target" >&2 || echo "  - Rust's standard library for $wasm_target"
  fi
}

# ensure_program PROGRAM VERSION CRATE: uses the one on PATH if it is VERSION, or else builds it into the cache.
ensure_program() {
  PATH="$cache/$1-$2/bin:$PATH"
  [ "$("$1" --version 2>/dev/null)" != "$1 $2" ] || return 0
  log_message "building $1 $2 into $cache (once, about two minutes)"
  cargo install --quiet --debug "$3" --version "$2" --bin "$1" --root "$cache/$1-$2"
  hash -r
}

missing=$(list_missing_tools)
if [ -n "$missing" ]; then
  printf '%s\n' "Countersign needs these tools. Install them, then run the same command again:" "$missing" >&2
  exit 1
fi

if "$needs_rust"; then
  has_minimum_version wasm-pack "$wasm_pack_version" || ensure_program wasm-pack "$wasm_pack_version" wasm-pack
  # The wasm-bindgen CLI must match the library's version exactly.
  bindgen_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
  ensure_program wasm-bindgen "$bindgen_version" wasm-bindgen-cli
fi

stamp=node_modules/.countersign-lock
lockfile_checksum=$(cksum <package-lock.json)
if [ "$(cat "$stamp" 2>/dev/null)" != "$lockfile_checksum" ]; then
  # `npm ci` empties node_modules first, which would break whatever is running from it.
  if [ -d node_modules ]; then npm_command="install --no-save"; else npm_command=ci; fi
  log_message "installing npm packages"
  npm $npm_command --include=dev --dry-run=false --no-audit --no-fund >&2
  echo "$lockfile_checksum" >"$stamp"
fi

export PATH="$PWD/node_modules/.bin:$PATH"
exec "$@"
