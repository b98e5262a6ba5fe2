# shellcheck shell=sh
# The example `speak`.
. tools/models.sh

default_voice=en_US-ljspeech-medium

build_speak() {
  need libespeak-ng-dev libsndfile1-dev libutf8proc-dev
  configure examples
  compile build.ninja
  # Meson leaves the example out if its libraries were missing when it last looked.
  grep -q '^build examples/c/speak:' build/build.ninja || locked build meson_setup --reconfigure build
  compile examples/c/speak
}

# fetch_voice VOICE: prints the path of a model, given as a file or as LOCALE-NAME-QUALITY.
fetch_voice() (
  cd "${CALLER:-.}" || exit
  if [ -f "$1" ]; then exec realpath --no-symlinks -- "$1"; fi
  folder=$(echo "$1" | sed -nE 's|^(([a-z]+)_[A-Z]+)-(\w+)-(\w+)$|\2/\1/\3/\4|p')
  [ -n "$folder" ] || die "$1 is neither a file nor a voice's name, such as $default_voice"
  voices=$(fetch_model rhasspy/piper-voices "$folder/$1.onnx" "$folder/$1.onnx.json") &&
    echo "$voices/$folder/$1.onnx"
)

run_example_speak() {
  usage='usage: ./dev example speak [--voice NAME_OR_FILE] [--speaker NAME_OR_NUMBER] TEXT [OUTPUT.wav]'
  voice=$default_voice speaker=
  while :; do
    case $#:${1:-} in
      *:-h | *:--help) echo "$usage" && return ;;
      1:--*) die "$usage" ;;
      *:--voice) voice=$2 && shift 2 ;;
      *:--speaker) speaker=$2 && shift 2 ;;
      *:--*) die "$usage" ;;
      1:* | 2:*) break ;;
      *) die "$usage" ;;
    esac
  done
  model=$(fetch_voice "$voice")
  build_speak
  cd "$CALLER" && exec "$root/build/examples/c/speak" "$model" "$1" "${2:-speech.wav}" \
    ${speaker:+"$speaker"}
}

run_test() {
  need_onnx_tools
  build_speak
  step "$onnx_tools/bin/python" -m pytest --quiet -p no:cacheprovider tests/speech/test_plumbing.py
}

run_release() {
  need_transformers
  VOICE=$(fetch_voice "$default_voice")
  WHISPER=$(fetch_model openai/whisper-tiny config.json model.safetensors generation_config.json \
    preprocessor_config.json tokenizer.json tokenizer_config.json)
  export VOICE WHISPER
  build_speak
  step "$peers/bin/python" -m pytest --quiet -p no:cacheprovider tests/speech/test_transcript.py
}
