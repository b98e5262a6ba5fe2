# shellcheck shell=sh disable=SC2154
# The tests and benchmarks as a folder to carry to a GPU, and a rehearsal of it on the simulator.
. tools/simulator.sh

programs='build/libtenon.so build/libtenon.so.0 build/tests/cuda/test-cuda
  build/tests/bench/bench-tenon build/tests/bench/bench-conv-tiles'

# pytest, and the pure-Python packages that this release of it imports.
pytest_packages() {
  "$python" -c 'import importlib.util as util, sys
for spec in filter(None, map(util.find_spec, sys.argv[1:])):
    print((spec.submodule_search_locations or [spec.origin])[0])' \
    pytest _pytest py pluggy iniconfig packaging attr pygments
}

# make_bundle FOLDER: it has the checkout's layout, so everything finds the rest as it does here.
make_bundle() {
  need python3-pytest
  need_git
  compile bench
  rm -rf "$1" && mkdir -p "$1/packages"
  # shellcheck disable=SC2086
  { sources 'tests/bench/*.py' tests/oracle examples/python bindings/tenon.json &&
    printf '%s\n' $programs; } | xargs cp --dereference --parents --target-directory "$1"
  ln -sf libtenon.so.0 "$1/build/libtenon.so"
  (cd "$1" && find build -type f -exec strip --strip-unneeded {} +)
  pytest_packages | xargs cp --dereference --recursive --target-directory "$1/packages"
  find "$1" -name __pycache__ -prune -exec rm -r {} +
  cp tests/cuda/bundle/run.py "$1/"
  if [ -e .git ]; then git describe --always --dirty; else echo unknown; fi >"$1/REVISION"
  megabytes=$(du -sm --apparent-size "$1" | cut -f1)
  [ "$megabytes" -lt 47 ] || die "the bundle is $megabytes MiB, and must stay under 50 MB"
}

run_bundle() {
  build_cuda_tests tests/cuda/test-cuda || die "there is nothing to bundle"
  make_bundle build/gpu-bundle
  say "build/gpu-bundle is $megabytes MiB: copy it to a machine with a GPU, and start its run.py"
}

without_network() {
  if unshare --map-root-user --net true 2>/dev/null; then
    unshare --map-root-user --net "$@"
  else
    say "this machine cannot shut a program off from the network, so the rehearsal has it"
    "$@"
  fi
}

# The machine may be slow and busy, so the time limits are far off.
rehearse() (
  mkdir "$outside/empty" && cd "$outside/empty" || return
  simulated without_network "$peers/bin/python" ../bundle/run.py --rehearse --seconds 3600
  status=$?
  cat report/report.md
  [ "$status" -eq 0 ] && grep -q 'NOT TIMINGS' report/report.md &&
    grep -q '^| cuda_resnet18' report/report.md && ! grep -q SKIPPED report/report.md
)

run_release() {
  build_cuda_tests tests/cuda/test-cuda || return 0
  compile simulator
  need_peers
  go_outside
  make_bundle "$outside/bundle"
  step rehearse
}
