// Messages that say what each rank did.
#pragma once

#include <span>
#include <string>

namespace tenon::mpi {

// What a rank means to do, as the text that ranks compare.
std::string write_intent(const std::string& action, std::span<const std::string> operands);
// From each rank's intent, a message with the first thing in which they differ.
std::string disagreement(std::span<const std::string> intents);

// "ranks 0, 2: this; rank 1: that". It leaves out those whose text is empty.
std::string by_ranks(std::span<const std::string> texts);

}  // namespace tenon::mpi
