// Saying what a file or a folder really is, when it is not what a load was meant for.
#pragma once

#include "io/file.h"

namespace tenon::io {

enum class Sought : bool { kWeights, kModel };

// Throws if the source starts like something that people mistake for what is sought.
void refuse_lookalikes(const Source& source, Sought sought = Sought::kWeights);

// The same for a file that could start with anything else.
void refuse_git_lfs_pointer(const Source& source);

// For a folder with no checkpoint under a usual name: says what it has instead.
[[noreturn]] void refuse_folder(const std::string& folder);

// For an archive with no arrays, one of whose files has this name.
[[noreturn]] void refuse_archive(const Source& source, std::string_view member);

// The start of a text, fit for a message.
std::string excerpt(std::string_view text);

}  // namespace tenon::io
