# shellcheck shell=sh
# The examples `classify` and `cnn`. The C demo's part runs the quick tests of `cnn`.
. tools/models.sh

resnet=timm/resnet18.a1_in1k

build_example() {
  configure examples
  compile "examples/c/$1"
}

# labels_for FOLDER: a config.json that names the classes. One that does not means ImageNet's.
labels_for() {
  if grep -qsE '"(id2label|label_names|labels)": *[[{]' "$1/config.json"; then
    echo "$1/config.json"
  else
    imagenet=$(fetch_model microsoft/resnet-50 config.json) && echo "$imagenet/config.json"
  fi
}

run_example_classify() {
  [ $# -eq 1 ] || [ $# -eq 2 ] || die "usage: ./dev example classify IMAGE [MODEL]"
  model=$(fetch_resnet "${2:-$resnet}")
  labels=$(labels_for "$model")
  build_example classify
  cd "$CALLER" && exec "$root/build/examples/c/classify" "$1" "$model" "$labels"
}

run_example_cnn() {
  case $#:${1:-} in [012]:-* | [!012]*) die "usage: ./dev example cnn [CHECKPOINT [FOLDER]]" ;; esac
  [ $# -eq 2 ] || need dataset-fashion-mnist
  build_example cnn
  cd "$CALLER" && exec "$root/build/examples/c/cnn" "${2:-$fashion_mnist}" "${1:-cnn.safetensors}"
}

cnn_reaches_91_percent() (
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  build/examples/c/cnn "$fashion_mnist" "$folder/cnn.safetensors" |
    awk '{ print } /^test accuracy: / { met = $3 + 0 >= 91 } END { exit !met }'
)

run_release() {
  need dataset-fashion-mnist
  need_peers
  build_example classify
  build_example cnn
  RESNET=$(fetch_resnet "$resnet")
  LABELS=$(labels_for "$RESNET")
  export RESNET LABELS
  step "$peers/bin/python" -m pytest --quiet -p no:cacheprovider tests/models/test_classify.py
  step cnn_reaches_91_percent
}
