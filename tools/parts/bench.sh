# shellcheck shell=sh
# The benchmark, which is never a test.

run_bench() {
  configure tests
  compile bench
  case " $* " in
    *" --quick "* | *" --scaling "* | *" --profile "* | *" --help "*)
      need python3-numpy && exec "$python" tests/bench "$@"
      ;;
    *) need_peers && exec "$peers/bin/python" tests/bench "$@" ;;
  esac
}
