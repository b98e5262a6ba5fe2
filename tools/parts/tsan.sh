# shellcheck shell=sh
# The suites that use threads, under ThreadSanitizer.

. tools/sanitize.sh

run_release() { sanitize build-tsan thread memory runtime capi races handles; }
run_stress() { sanitize build-tsan thread --timeout-multiplier 0 races; }
