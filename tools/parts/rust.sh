# shellcheck shell=sh
# The Rust crates and their examples.
. tools/wrappers.sh
. tools/models.sh

need_rust() {
  command -v cargo >/dev/null && command -v cargo-clippy >/dev/null &&
    command -v rustfmt >/dev/null && return 0
  # Debian 12 keeps its recent compiler under other names.
  if grep -qs '^12\.' /etc/debian_version; then
    need cargo:cargo-web cargo-clippy:rust-web-clippy rustfmt:rustfmt-web
  else
    need cargo:cargo cargo-clippy:rust-clippy rustfmt:rustfmt
  fi
}

prepare() {
  need_rust
  use_built_library
  export CARGO_TARGET_DIR="$root/build/rust" CARGO_BUILD_JOBS="$jobs"
}

in_workspace() (cd bindings/rust && cargo "$@")

run_demo() {
  prepare
  in_workspace run --quiet --release --package fashion -- "$1"
}

run_bench() {
  prepare
  in_workspace bench --quiet --package tenon --bench dense | awk '$2 == 8 { print $4 }'
}

# in_examples COMMAND ARGUMENT...: Cargo, for the examples that use the distribution's crates.
in_examples() (
  need librust-fancy-regex-dev librust-serde-json-dev librust-unicode-normalization-dev >&2 || exit
  command=$1 && shift
  [ ! -d /usr/share/cargo/registry ] || set -- --config 'source.crates-io.replace-with="debian"' \
    --config 'source.debian.directory="/usr/share/cargo/registry"' "$@"
  cd examples/rust/hub && cargo "$command" "$@"
)

run_example_generate() {
  model=openai-community/gpt2
  if [ $# -gt 1 ] && [ "$1" = --model ]; then model=$2 && shift 2; fi
  [ $# -gt 0 ] || die "usage: ./dev example generate [--model NAME_OR_FOLDER] [OPTION...] PROMPT"
  folder=$(fetch_gpt2 "$model")
  prepare
  in_examples build --quiet --package generate
  exec "$CARGO_TARGET_DIR/debug/generate" "$folder" "$@"
}

run_example_chat() {
  model=$smollm
  if [ $# -gt 1 ] && [ "$1" = --model ]; then model=$2 && shift 2; fi
  case $model in
    *.gguf) path=$(cd "$CALLER" && realpath -m -- "$model") ;;
    *) path=$(fetch_chat "$model") ;;
  esac
  prepare </dev/null
  in_examples build --quiet --package chat </dev/null
  exec "$CARGO_TARGET_DIR/debug/chat" "$path" "$@"
}

# new_project_trains NAME SOURCE: the README's first program, whose dependency comes from SOURCE.
new_project_trains() {
  unset CARGO_TARGET_DIR LD_LIBRARY_PATH
  export CARGO_HOME="$outside/cargo"
  cargo new --quiet --vcs none "$outside/$1" && cd "$outside/$1" &&
    echo "tenon = { $2 }" >>Cargo.toml && first_program rust >src/main.rs &&
    finds_the_slope cargo run --quiet
}

built_its_own_library() { ls target/debug/build/tenon-sys-*/out/tenon/build/libtenon.a; }

# Before 1.90, Cargo packs no crate whose dependency is unpublished.
cargo_packs_workspaces() { [ "$(cargo --version | cut -d . -f 2)" -ge 90 ]; }

unpack_wrapper() {
  if ! cargo_packs_workspaces; then
    say "SKIPPED cargo package: $(cargo --version) is too old, so the crates are copied"
    mkdir "$outside/rust" && cp -RL tenon tenon-sys "$outside/rust"
    return
  fi
  # The project that uses the crates verifies them.
  cargo package --quiet --workspace --offline --no-verify --target-dir "$outside/packed" || return
  for crate in tenon tenon-sys; do
    unpack "$outside/packed/package/$crate"-[0-9]*.crate "$outside/rust/$crate" || return
  done
}

# The README's first program, then the one that every release must keep working.
trains_with_an_installed_library() (
  export CARGO_NET_OFFLINE=true
  use_installed_library rust && mkdir -p "$outside/rust/.cargo" &&
    echo "patch.crates-io.tenon-sys.path = 'tenon-sys'" >"$outside/rust/.cargo/config.toml" &&
    new_project_trains rust/installed 'path = "../tenon"' &&
    ! built_its_own_library 2>/dev/null && cp "$root/tests/compat/rust/resume.rs" src/main.rs &&
    resumes_training cargo run --quiet
)

# Debian 12's cargo-web 1.96 is at odds with its libgit2, and cannot clone even an empty crate.
cargo_cannot_clone() (
  export CARGO_HOME="$outside/cargo"
  cd "$outside" && cargo new --quiet --vcs none --lib empty && cargo new --quiet --vcs none user &&
    (cd empty && commit_everything) && cd user &&
    echo "empty = { git = \"file://$outside/empty\" }" >>Cargo.toml &&
    cargo fetch 2>&1 | grep -q git_proxy_options
)

trains_from_a_git_url_with_nothing_installed() (
  unset CPATH PKG_CONFIG_PATH
  copy_checkout "$outside/repository" && cd "$outside/repository" && commit_everything &&
    new_project_trains cloned "git = \"file://$outside/repository\"" && built_its_own_library
)

run_test() {
  need dataset-fashion-mnist
  prepare
  go_outside
  step simulated_if_built in_workspace test --quiet --package tenon
  step demo_matches_c
  step trains_with_an_installed_library
  if cargo_cannot_clone; then
    say "SKIPPED the project with a git URL: $(cargo --version) cannot clone any dependency"
  else
    step trains_from_a_git_url_with_nothing_installed
  fi
}

lint() {
  in_workspace fmt --all --check &&
    in_workspace clippy --quiet --workspace --all-targets -- --deny warnings
}

lint_every_kind() (generate_every_kind && cd "$outside/every_kind" && lint)

run_check() {
  prepare
  go_outside
  export RUSTDOCFLAGS='--deny warnings'
  step lint
  step rustfmt --check --edition 2021 examples/rust/*/src/main.rs examples/rust/hub/src/lib.rs
  step in_examples clippy --quiet --workspace -- --deny warnings
  step in_workspace doc --quiet --package tenon
  step lint_every_kind
}

run_format() {
  need_rust
  in_workspace fmt --all
  rustfmt --edition 2021 examples/rust/*/src/main.rs examples/rust/hub/src/lib.rs
}
