# shellcheck shell=sh
# Every suite, under AddressSanitizer and UndefinedBehaviorSanitizer.

. tools/sanitize.sh

run_check() { sanitize build-asan address,undefined; }
