# shellcheck shell=sh
# The benchmark. Its times are never a test, but the counts of its rows are.

run_test() {
  need python3-numpy python3-pytest
  configure tests
  compile bench
  step "$python" -m pytest --quiet -p no:cacheprovider tests/bench
}

run_bench() {
  configure tests
  compile bench
  case " $* " in
    *" --quick "* | *" --scaling "* | *" --profile "* | *" --against "* | *" --help "*)
      need python3-numpy && exec "$python" tests/bench "$@"
      ;;
    *) need_peers && exec "$peers/bin/python" tests/bench "$@" ;;
  esac
}
