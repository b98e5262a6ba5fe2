# Reads the output of one command and prints "PASSED FAILED". A command with no summary that is
# known here counts as one check, and one that failed never counts as free of failures.

function number_before(word,    i) {
  for (i = 2; i <= NF; i++) if ($i ~ "^" word "[,;]?$") return $(i - 1)
  return 0
}

# doctest, cargo, pytest, and any program that ends with "N passed, N failed".
/\[doctest\] test cases:/ || /^test result: / || /^(=+ )?[0-9]+ (passed|failed)(,| in )/ {
  passed += number_before("passed")
  failed += number_before("failed")
}
# go test -v
/^--- PASS: / { passed++ }
/^--- FAIL: / { failed++ }

END {
  if (command_failed && !failed) failed = 1
  if (!passed && !failed) passed = 1
  print passed + 0, failed + 0
}
