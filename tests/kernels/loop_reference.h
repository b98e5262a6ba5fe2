// What a loop means, one element at a time, in plain C++ and the C library's long double math.
#pragma once

#include "loop_rig.h"

namespace tenon::cpu::loop_rig {

// A float operation before its result is rounded. `b` is ignored if it takes one operand.
long double exact_function(Opcode opcode, long double a, long double b);

// The elements of each of the loop's values.
std::vector<Column> evaluate(const Bench& bench, const Column& anchor = {});

// Checks that each store has written its value, and nothing between its steps.
void check_stores(const Bench& bench, const Column& anchor = {});

}  // namespace tenon::cpu::loop_rig
