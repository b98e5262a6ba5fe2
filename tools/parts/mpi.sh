# shellcheck shell=sh
# libtenon-mpi, its wrappers and the example `distributed`. No other part needs MPI.
. tools/wrappers.sh

# Open MPI wants permission for more ranks than cores, and to run as root. Bound to a core, a rank
# computes on one thread.
MPIRUN='mpirun --oversubscribe --bind-to core:overload-allowed'
[ "$(id -u)" -ne 0 ] || MPIRUN="$MPIRUN --allow-run-as-root"
export MPIRUN

# Ranks spin while they wait for each other, so they crawl on a busy machine.
# runs alone

build_with_mpi() {
  need mpicc:libopenmpi-dev mpirun:openmpi-bin
  configure examples
  # A build that was set up before MPI was installed must look again.
  grep -q libtenon-mpi build/build.ninja || locked build meson_setup --reconfigure build
  compile libraries examples/c/distributed examples/c/distributed-cnn
}

run_example_distributed() {
  program=distributed ranks=2
  while :; do
    case ${1:-} in
      --cnn) program=distributed-cnn && shift ;;
      --ranks) ranks=${2:?--ranks takes a number} && shift 2 ;;
      -*) die "usage: ./dev example distributed [--ranks N] [--cnn] [CHECKPOINT [FOLDER]]" ;;
      *) break ;;
    esac
  done
  [ $# -ge 2 ] || need dataset-fashion-mnist
  build_with_mpi
  # shellcheck disable=SC2086
  cd "$CALLER" && exec $MPIRUN -n "$ranks" "$root/build/examples/c/$program" \
    "${2:-$fashion_mnist}" "${1:-$program.safetensors}"
}

rust_ranks() {
  in_workspace test --quiet --package tenon --features mpi --test ranks \
    --config "target.'cfg(unix)'.runner = '$MPIRUN -n 2'"
}

# Debian's own choice of transports leaves out UCX, whose signal handlers Go must survive.
go_ranks() { go_in bindings/go/mpi test -count 1 -exec "$MPIRUN --mca pml ^cm -n 2"; }

haskell_ranks() {
  cp build/meson-uninstalled/tenon-mpi-uninstalled.pc "$CABAL_DIR/tenon-mpi.pc"
  sed -i 's/-uninstalled//' "$CABAL_DIR/tenon-mpi.pc"
  set -- --constraint 'tenon +mpi' tenon:test:ranks
  cabal_at O0 build -v1 "$@" && $MPIRUN -n 2 "$(cabal_at O0 list-bin -v0 "$@")"
}

run_test() {
  need python3-numpy python3-pytest dataset-fashion-mnist
  build_with_mpi
  step "$python" -m pytest --quiet -p no:cacheprovider tests/mpi
  for language in rust go haskell; do step in_wrapper "$language" "${language}_ranks"; done
}

exports_only_its_header() {
  grep -oE '\btn_mpi_[a-z_]+\(' include/tenon_mpi.h | tr -d '(' | sort >build/mpi/declared
  nm --dynamic --defined-only build/mpi/libtenon-mpi.so |
    awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort | diff build/mpi/declared -
}

run_check() {
  build_with_mpi
  step exports_only_its_header
  step in_wrapper rust in_workspace clippy --quiet --package tenon --features mpi --all-targets \
    -- --deny warnings
  step in_wrapper go go_in bindings/go/mpi vet
}
