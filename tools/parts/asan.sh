# shellcheck shell=sh
# Every suite, under AddressSanitizer and UndefinedBehaviorSanitizer.

. tools/sanitize.sh

run_release() { sanitize build-asan address,undefined; }
run_stress() { sanitize build-asan address,undefined --timeout-multiplier 0 races endurance inputs; }
