# shellcheck shell=sh
# The benchmark. Its times are never a test, but the counts of its rows are.
. tools/onnx_models.sh

run_test() {
  need python3-numpy python3-pytest
  configure tests
  compile bench
  step "$python" -m pytest --quiet -p no:cacheprovider tests/bench
}

run_bench() {
  configure tests
  compile bench
  if [ "${1:-}" = language ]; then
    shift
    need_llama
    SMOLLM=$(fetch_chat "$smollm") && export SMOLLM
    exec "$llama/bin/python" tests/bench/language.py "$@"
  fi
  if [ "${1:-}" = linalg ]; then
    shift
    need_peers
    PYTHONPATH=$root exec "$peers/bin/python" tests/bench/linalg.py "$@"
  fi
  if [ "${1:-}" = onnx ]; then
    shift
    need_onnx_models
    peers_have openvino || "$peers/bin/python" -m pip install --quiet --no-deps openvino
    PYTHONPATH=$root exec "$peers/bin/python" tests/bench/onnx_files.py "$@"
  fi
  case " $* " in
    *" --quick "* | *" --scaling "* | *" --profile "* | *" --against "* | *" --help "*)
      need python3-numpy && exec "$python" tests/bench "$@"
      ;;
    *) need_peers && exec "$peers/bin/python" tests/bench "$@" ;;
  esac
}
