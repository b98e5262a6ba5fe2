#include "mpi/disagreement.h"

#include <algorithm>
#include <string_view>
#include <vector>

namespace tenon::mpi {
namespace {

// A job may have thousands of ranks, and a message should fit on a screen.
constexpr size_t kMostNamed = 8;

std::string_view line_at(std::string_view text, size_t start) {
  start = std::min(start, text.size());
  return text.substr(start, text.find('\n', start) - start);
}

std::string name_ranks(std::span<const size_t> ranks) {
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  for (size_t i = 0; i < std::min(ranks.size(), kMostNamed); ++i) {
    text += (i > 0 ? ", " : "") + std::to_string(ranks[i]);
  }
  if (ranks.size() <= kMostNamed) return text;
  return text + " and " + std::to_string(ranks.size() - kMostNamed) + " more";
}

}  // namespace

std::string write_intent(const std::string& action, std::span<const std::string> operands) {
  std::string intent = action + '\n';
  for (const std::string& operand : operands) intent += operand + '\n';
  return intent;
}

std::string disagreement(std::span<const std::string> intents) {
  std::string_view common = intents[0];
  for (const std::string& intent : intents) {
    common = common.substr(0, std::ranges::mismatch(common, intent).in1 - common.begin());
  }
  size_t last_break = common.rfind('\n');
  std::vector<std::string> summaries;
  for (const std::string& intent : intents) {
    std::string_view action = line_at(intent, 0);
    std::string_view operand =
        line_at(intent, (last_break != common.npos ? last_break : action.size()) + 1);
    summaries.emplace_back(action).append(operand.empty() ? "" : ", where ").append(operand);
  }
  return "the ranks disagree. " + by_ranks(summaries);
}

std::string by_ranks(std::span<const std::string> texts) {
  std::vector<std::vector<size_t>> groups;
  for (size_t rank = 0; rank < texts.size(); ++rank) {
    if (texts[rank].empty()) continue;
    auto same =
        std::ranges::find(groups, texts[rank], [&](auto& group) { return texts[group[0]]; });
    if (same != groups.end()) {
      same->push_back(rank);
    } else if (groups.size() < kMostNamed) {
      groups.push_back({rank});
    }
  }
  std::string message;
  for (const std::vector<size_t>& group : groups) {
    message += (message.empty() ? "" : "; ") + name_ranks(group) + ": " + texts[group[0]];
  }
  return message;
}

}  // namespace tenon::mpi
