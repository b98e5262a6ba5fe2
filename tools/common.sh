# shellcheck shell=sh disable=SC2034
# What ./dev and its parts share: installing packages, building, and counting results.

root=$PWD
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tenon
fashion_mnist=/usr/share/datasets/fashion-mnist
jobs=${JOBS:-$(nproc)}
# The interpreter that sees the distribution's NumPy and pytest, whatever comes first on PATH.
python=/usr/bin/python3
[ -x "$python" ] || python=python3

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@" && exit 1; }
as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }

# locked NAME COMMAND...: waits until no other part is inside a command under that name. The name
# `build` stands for this checkout's.
locked() (
  mkdir -p "$cache/locks"
  if [ "$1" = build ]; then exec 9<"$root"; else exec 9>"$cache/locks/$1"; fi
  flock 9
  shift
  "$@" 9>&-
  exit # Or the shell would give way to the command, and the lock would go with it.
)

# need PACKAGE...: installs the Debian packages that are missing. COMMAND:PACKAGE is met by that
# command too, wherever it came from.
need() {
  missing=
  for wanted in "$@"; do
    case $wanted in *:*) command -v "${wanted%%:*}" >/dev/null && continue ;; esac
    dpkg-query -W -f '${Status}\n' "${wanted#*:}" 2>/dev/null | grep -q 'ok installed' ||
      missing="$missing ${wanted#*:}"
  done
  [ -n "$missing" ] || return 0
  if ! command -v apt-get >/dev/null; then
    say "this needs your system's equivalent of these Debian packages:$missing"
    return 0
  fi
  locked apt install_missing || exit
}

install_missing() {
  say "installing with apt:$missing"
  as_root apt-get update -qq || say "apt-get update failed; trying with the lists at hand"
  # shellcheck disable=SC2086
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends $missing >/dev/null ||
    die "could not install:$missing"
}

# need_python_tools: puts the pinned ruff and mypy in $python_tools/bin.
python_tools=$cache/python-tools
need_python_tools() { locked python-tools install_python_tools; }
install_python_tools() {
  cmp -s tools/requirements.txt "$python_tools/requirements.txt" && return 0
  need python3-venv
  say "installing tools/requirements.txt into $python_tools"
  "$python" -m venv --clear "$python_tools"
  "$python_tools/bin/pip" install --quiet -r tools/requirements.txt
  cp tools/requirements.txt "$python_tools/"
}

# need_onnx_tools: puts the pinned onnx and ONNX Runtime within reach of $onnx_tools/bin/python.
onnx_tools=$cache/onnx-tools
need_onnx_tools() { locked onnx-tools install_onnx_tools; }
install_onnx_tools() {
  cmp -s tests/onnx_ops/requirements.txt "$onnx_tools/requirements.txt" && return 0
  need python3-venv
  say "installing tests/onnx_ops/requirements.txt into $onnx_tools"
  "$python" -m venv --clear "$onnx_tools"
  "$onnx_tools/bin/pip" install --quiet --no-compile -r tests/onnx_ops/requirements.txt
  cp tests/onnx_ops/requirements.txt "$onnx_tools/"
}

# need_peers: puts PyTorch, JAX and ONNX Runtime within reach of $peers/bin/python.
peers=$cache/peers
need_peers() { locked peers install_peers; }
install_peers() {
  # pytest is the mark of a finished installation.
  [ -x "$peers/bin/pytest" ] && return 0
  say "installing PyTorch, JAX and ONNX Runtime into $peers"
  rm -rf "$peers"
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$peers" --channel conda-forge python=3.12 \
      pytorch-cpu jax 'jaxlib=*=cpu*' onnxruntime onnx safetensors pytest || {
      rm -rf "$peers" && die "micromamba could not install the peers"
    }
  else
    need python3-venv python3-dev
    "$python" -m venv "$peers"
    "$peers/bin/pip" install --quiet torch jax onnxruntime onnx safetensors
    "$peers/bin/pip" install --quiet pytest
  fi
}

# Meson looks for ccache only as it sets a folder up, and several tests build the library again.
need_compiler() {
  need cc:gcc c++:g++ ccache:ccache meson:meson ninja:ninja-build pkg-config:pkg-config \
    libhwy-dev libprotozero-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev
}
need_for_examples() { need libstb-dev libcjson-dev; }
need_for_tests() { need doctest-dev libffi-dev; }

# configure [examples] [tests]: sets build/ up, and turns those options on. Both start off, so that
# the libraries need no more than they must.
configure() { locked build configure_build "$@"; }
configure_build() {
  need_compiler
  [ -f build/build.ninja ] || meson_setup build -Dexamples=false -Dtests=false
  for option in examples tests; do
    if grep -q "\"name\": \"$option\", \"value\": true" build/meson-info/intro-buildoptions.json; then
      "need_for_$option"
    else
      case " $* " in *" $option "*)
        "need_for_$option"
        meson configure build "-D$option=true" >/dev/null
        ;;
      esac
    fi
  done
}

# meson_setup FOLDER OPTION...: Meson's report matters only when it fails.
meson_setup() { report=$(meson setup "$@") || { echo "$report" >&2 && return 1; }; }

# compile [TARGET...]: builds in build/. Progress goes to standard error, clear of a demo's output.
compile() { locked build ninja -C build -j "$jobs" "$@" >&2; }

# build_libraries: build/libtenon.so and build/libtenon.a, with tenon-uninstalled.pc for them in
# build/meson-uninstalled.
build_libraries() {
  configure
  compile libraries
}

# build_command: the libraries, and build/tools/cli/tenon.
build_command() {
  build_libraries
  compile tools/cli/tenon
}

# need_git: comes before `sources`, whose failure a pipe would hide.
need_git() {
  need git:git
  command -v git >/dev/null || die "this needs git, to tell the sources from what was built"
}

# sources PATTERN...: the project's files that match, committed or not. An unpacked archive has no
# repository, so there an empty one reads .gitignore.
sources() (
  if [ "$(git rev-parse --show-toplevel 2>/dev/null)" != "$(pwd -P)" ]; then
    GIT_DIR=$(mktemp -d) || exit
    trap 'rm -rf "$GIT_DIR"' EXIT
    export GIT_DIR GIT_WORK_TREE=.
    git init --quiet || exit
  fi
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    if [ -f "$file" ]; then echo "$file"; fi
  done
)

# step COMMAND...: runs one test program or check, adds its results to the count, and carries on
# whether or not it failed. tools/count.awk knows each test runner's summary. `set -e` does not
# reach into a function that is given here, so join its commands with &&.
step() {
  step_log=$(mktemp)
  { "$@" 2>&1 && : >"$step_log.passed"; } | tee "$step_log"
  if [ -e "$step_log.passed" ]; then step_failed=0; else step_failed=1 && say "FAILED: $*"; fi
  awk -v command_failed="$step_failed" -f "$root/tools/count.awk" "$step_log" >>"$TENON_TALLY"
  rm -f "$step_log" "$step_log.passed"
}

# copy_checkout FOLDER: copies the project's files, and nothing that was built from them.
copy_checkout() {
  mkdir -p "$1"
  sources | tar --create --files-from - | tar --extract --directory "$1"
}

# go_outside: makes $outside, a folder away from the checkout that lasts as long as the part.
go_outside() {
  need_git
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
}
