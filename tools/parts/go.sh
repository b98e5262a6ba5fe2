# shellcheck shell=sh
# The Go package and its examples.
. tools/wrappers.sh
. tools/models.sh

prepare() {
  need go:golang-go
  use_built_library
  # The tag lets a test see C's heap. Everything here has it, so that cgo runs once.
  export GOPROXY=off GOFLAGS='-tags=tenon_glibc -buildvcs=false'
}

go_in() (cd "$1" && shift && go "$@")

run_demo() {
  prepare
  go_in examples/go run . "$1"
}

in_embed() { need golang-golang-x-text-dev >&2 && go_in examples/go/embed "$@"; }

run_example_embed() {
  model=sentence-transformers/all-MiniLM-L6-v2
  case ${1:-} in
    -h | --help) echo "usage: ./dev example embed [--model NAME_OR_FOLDER] [--port N]" && return ;;
    --model) [ $# -gt 1 ] || die "--model takes a folder or a name" && model=$2 && shift 2 ;;
  esac
  folder=$(fetch_bert "$model")
  prepare
  say "building the service with Go"
  in_embed build -o "$root/build/embed"
  exec build/embed "$folder" "$@"
}

# debian_pairs: prints the path of a file with a line for each of Debian's packages: its synopsis, a
# tab and its description, in the order of their hashes. Packages of one source often share either,
# and only the first is kept.
debian_pairs() {
  lists=$cache/debian/lists pairs=$cache/debian/pairs.tsv
  if [ ! -f "$pairs" ]; then
    say "downloading the descriptions of Debian's packages"
    mkdir -p "$lists/partial"
    apt-get update -qq -o Acquire::Languages=en -o Dir::State::Lists="$lists" -o Dir::Cache="$lists" \
      -o Acquire::IndexTargets::deb::Packages::DefaultEnabled=false >&2
    /usr/lib/apt/apt-helper cat-file "$lists"/*_main_i18n_Translation-en* | tr '\t' ' ' | awk '
      /^Description-md5: / { hash = $2 }
      sub(/^Description-en: /, "") { synopsis = $0; text = "" }
      /^ / && $0 != " ." { text = text $0 }
      /^$/ && text != "" { print hash "\t" synopsis "\t" substr(text, 2); text = "" }' |
      LC_ALL=C sort | awk -F '\t' '!synopses[$2]++ && !openings[substr($3, 1, 60)]++ { print $2 "\t" $3 }' >"$pairs.part"
    [ -s "$pairs.part" ] || die "apt has no descriptions of packages; give --pairs FILE"
    mv "$pairs.part" "$pairs"
  fi
  echo "$pairs"
}

run_example_finetune() {
  usage='usage: ./dev example finetune [--model NAME_OR_FOLDER] [--pairs FILE] OUTPUT [--steps N] [--seed N] [--held-out N]'
  model=Xenova/all-MiniLM-L6-v2 pairs=
  while :; do
    case $#:${1:-} in
      *:-h | *:--help) echo "$usage" && return ;;
      0:* | 1:--*) die "$usage" ;;
      *:--model) model=$2 && shift 2 ;;
      *:--pairs) pairs=$2 && shift 2 ;;
      *:--*) die "$usage" ;;
      *) break ;;
    esac
  done
  folder=$(fetch_bert "$model" onnx/model.onnx)
  [ -n "$pairs" ] || pairs=$(debian_pairs)
  prepare
  say "building the example with Go"
  in_embed build -o "$root/build/embed"
  cd "$CALLER" && exec "$root/build/embed" finetune "$folder" "$pairs" "$@"
}

run_bench() {
  prepare
  go_in bindings/go test -run - -bench DenseProgram -benchtime 200ms |
    awk '/^Benchmark/ { print $3 / 1000 }'
}

# Go's cache cannot see that the library has changed, so results are never taken from it.
suite() { go_in bindings/go test -count 1 -v "$@"; }

# Go 1.21 moved the thorough check of pointers from run time to build time.
suite_with_race_and_pointer_checks() (
  case $(go env GOVERSION) in
    go1.19* | go1.20*) export GODEBUG=cgocheck=2 ;;
    *) export GOEXPERIMENT=cgocheck2 ;;
  esac
  suite -race -short
)

# A module needs no packing.
unpack_wrapper() { cp -R . "$outside/go"; }

# The README's first program, set up as the README says, then the one that every release must keep
# working.
trains_with_an_installed_library() (
  use_installed_library go && mkdir "$outside/first" && cd "$outside/first" &&
    module=$(go_in ../go list -m) && first_program go >main.go && go mod init first &&
    go mod edit -require "$module@v0.0.0" -replace "$module=$outside/go" &&
    export GOFLAGS='' && finds_the_slope go run . &&
    cp "$root/tests/compat/go/resume.go" main.go && resumes_training go run .
)

run_test() {
  need dataset-fashion-mnist
  prepare
  go_outside
  step simulated_if_built suite -bench . -benchtime 1x
  step suite_with_race_and_pointer_checks
  step demo_matches_c
  step trains_with_an_installed_library
}

is_formatted() { ! gofmt -d "$@" 2>&1 | grep ''; }

# Nothing implements the extra functions, and vet links nothing that needs them.
lint_every_kind() (
  generate_every_kind && cd "$outside/every_kind" && is_formatted bindings/go &&
    CPATH="$PWD/include" go_in bindings/go vet
)

run_check() {
  prepare
  go_outside
  step is_formatted bindings/go examples/go
  step go_in bindings/go vet
  step go_in examples/go vet
  step in_embed vet
  step lint_every_kind
}

run_format() {
  need go:golang-go
  gofmt -w bindings/go examples/go
}
