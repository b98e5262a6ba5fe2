# shellcheck shell=sh disable=SC2154
# Pretrained models for the examples. They come from huggingface.co, or from $HF_ENDPOINT.

# fetch_model MODEL FILE...: prints a folder that holds those files. MODEL is such a folder, as the
# caller of ./dev would write it, or a name such as openai-community/gpt2, whose files are
# downloaded once. A download that was interrupted carries on from where it stopped.
fetch_model() (
  model=$1 && shift
  cd "${CALLER:-.}" || exit
  if [ -d "$model" ]; then
    for file in "$@"; do [ -f "$model/$file" ] || die "the folder $model has no $file"; done
    realpath -- "$model"
    exit
  fi
  echo "$model" | grep -qxE '([[:alnum:]][[:alnum:]._-]*/)?[[:alnum:]][[:alnum:]._-]*' ||
    die "$model is neither a folder nor the name of a model"
  endpoint=${HF_ENDPOINT:-https://huggingface.co}
  for file in "$@"; do
    target=$cache/models/$model/$file
    [ -f "$target" ] && continue
    need curl:curl >&2
    say "downloading $file of $model"
    curl --fail --location --retry 3 --progress-bar --create-dirs --continue-at - \
      --output "$target.part" "${endpoint%/}/$model/resolve/main/$file" ||
      die "could not download $file of $model from $endpoint"
    mv "$target.part" "$target" || exit
  done
  echo "$cache/models/$model"
)
