#include "io/lookalikes.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

namespace tenon::io {
namespace {

using namespace std::string_view_literals;

struct Format {
  std::string_view what;
  std::string_view advice;
};

void append(std::string& text, const Format& format) {
  text += concat(format.what, "; ", format.advice);
}

constexpr std::string_view kConvert = "convert it to safetensors";
constexpr std::string_view kDecompress = "decompress it first";
constexpr std::string_view kGiveItsPath = "give that file's own path";
constexpr Format kPickle = {"a pickle, such as PyTorch's .bin, .pt and .pth files", kConvert};
constexpr Format kHdf5 = {"an HDF5 file, such as Keras's .h5", kConvert};
constexpr Format kGguf = {"a GGUF file", "give its own path to store_load"};
constexpr Format kOnnx = {"an ONNX model", "open it with program_load"};
constexpr Format kTfLite = {"a TensorFlow Lite model", kConvert};
constexpr Format kNpy = {"one array in NumPy's npy format", "read it with npy_load"};

struct Signature {
  size_t offset;
  std::string_view bytes;
  Format format;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\x93NUMPY", kNpy},
    {0, "\x89HDF\r\n", kHdf5},
    {0, "GGUF", kGguf},
    {4, "TFL3", kTfLite},
    {4, "ORTM", {"a model in ONNX Runtime's own format", "use the .onnx file that it came from"}},
    {0, "\x1F\x8B\x08", {"compressed with gzip", kDecompress}},
    {4, "1AY&SY", {"compressed with bzip2", kDecompress}},
    {0, "\xFD\x37zXZ", {"compressed with xz", kDecompress}},
    {0, "\x28\xB5\x2F\xFD", {"compressed with Zstandard", kDecompress}},
    {0, "7z\xBC\xAF", {"a 7-Zip archive", "unpack it first"}},
    {257, "ustar", {"a tar archive", "unpack it first"}},
});

struct Ending {
  std::string_view ending;
  Format format;
};

// Those that are nearest to loading come first.
constexpr auto kEndings = std::to_array<Ending>({
    {".safetensors.index.json", {"an index under another name", kGiveItsPath}},
    {".safetensors",
     {"a checkpoint under another name, or a shard whose index is missing", kGiveItsPath}},
    {".gguf", kGguf},
    {".npz", {"an archive of NumPy's", kGiveItsPath}},
    {"model.bin", kPickle},
    {".bin.index.json", {"the index of shards that are pickles", "convert them to safetensors"}},
    {".pt", kPickle},
    {".pth", kPickle},
    {".pkl", kPickle},
    {".h5", kHdf5},
    {".msgpack", {"a checkpoint of Flax's", kConvert}},
    {".onnx", kOnnx},
    {".tflite", kTfLite},
    {".npy", kNpy},
});

[[noreturn]] void refuse_as(const Source& source, Format format, Sought sought) {
  if (sought == Sought::kModel && format.advice == kConvert) format.advice = "export it to ONNX";
  source.refuse("it is ", format);
}

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == 0x7F; }

// Two letters could be the length of a safetensors header.
bool is_text(std::string_view start) {
  return start.size() > 2 && std::ranges::none_of(start, [](char letter) {
           return is_control(letter) && "\t\r\n"sv.find(letter) == std::string_view::npos;
         });
}

bool is_html(std::string start) {
  for (char& letter : start) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return start.find("<html") != std::string::npos || start.find("<!doctype") != std::string::npos;
}

// Formats with too short a signature to trust before the others.
void refuse_by_weak_signs(const Source& source, std::string_view start, Sought sought) {
  if (start.size() < 9) return;
  if (start.starts_with("\0\0\0\0\0\0\0\0\0"sv)) {
    source.refuse("it starts with zeros, perhaps from a download that did not finish");
  }
  if (start.substr(7, 2) == "\0{"sv) {
    if (sought == Sought::kWeights) return;  // Its length may be damaged.
    source.refuse("it is safetensors, which has weights and no graph; open it with store_load");
  }
  if (start[0] == '\x80' && start[1] >= 2 && start[1] <= 5) refuse_as(source, kPickle, sought);
  if (start[0] == '\x08' && start[2] == '\x12') source.refuse("it seems to be ", kOnnx);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    source.refuse("it is text in UTF-16; if it is an index of shards, save it as UTF-8");
  }
}

std::set<std::string> visible_names(const std::string& folder) {
  std::set<std::string> names;
  auto close = [](DIR* listing) { closedir(listing); };
  std::unique_ptr<DIR, decltype(close)> listing(opendir(folder.c_str()));
  if (!listing) fail(Code::kFileError, folder, ": cannot list the folder");
  while (const dirent* entry = readdir(listing.get())) {
    if (entry->d_name[0] != '.') names.insert(entry->d_name);
  }
  return names;
}

}  // namespace

std::string excerpt(std::string_view text) {
  constexpr size_t kLength = 160;
  std::string shown(text.substr(0, std::min(text.find_last_not_of(" \t\r\n") + 1, kLength)));
  std::ranges::replace_if(shown, is_control, ' ');
  // A message is UTF-8, which these bytes need not be.
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter > 0x7F; }, '?');
  return text.size() > kLength ? shown + "..." : shown;
}

void refuse_git_lfs_pointer(const Source& source) {
  constexpr std::string_view kStart = "version https://git-lfs";
  if (source.text(0, kStart.size()) != kStart) return;
  source.refuse("it is a Git LFS pointer, and not the file that it points to; run `git lfs pull`");
}

void refuse_lookalikes(const Source& source, Sought sought) {
  const std::string start = source.text(0, 512);
  if (start.empty()) source.refuse("it is empty");
  refuse_git_lfs_pointer(source);
  for (const auto& [offset, bytes, format] : kSignatures) {
    if (source.text(offset, bytes.size()) == bytes) refuse_as(source, format, sought);
  }
  if (start.starts_with("PK\x03\x04")) {
    if (start.find("/data.pkl") != std::string::npos) refuse_as(source, kPickle, sought);
    source.refuse("it is a zip archive; if it is NumPy's .npz, give it to store_load by itself");
  }
  if (is_html(start)) source.refuse("it is an HTML page, perhaps from a download that failed");
  if (is_text(start)) {
    source.refuse("it is text, perhaps from a download that failed: ", excerpt(start));
  }
  refuse_by_weak_signs(source, start, sought);
}

void refuse_folder(const std::string& folder) {
  constexpr size_t kMostNames = 8;
  const std::string lack = folder + ": the folder has no model.safetensors, nor an index of shards";
  const std::set<std::string> names = visible_names(folder);
  for (const auto& [ending, format] : kEndings) {
    for (const std::string& name : names) {
      if (name.ends_with(ending)) fail(Code::kFileError, lack, ". Its ", name, " is ", format);
    }
  }
  std::string listed;
  size_t count = 0;
  for (const std::string& name : names) {
    if (++count <= kMostNames) listed += concat(count == 1 ? "" : ", ", name);
  }
  if (count > kMostNames) listed += concat(" and ", count - kMostNames, " more");
  fail(Code::kFileError, lack, names.empty() ? ". It is empty" : ". It has " + listed);
}

void refuse_archive(const Source& source, std::string_view member) {
  if (member.ends_with("data.pkl")) source.refuse("it is ", kPickle);
  source.refuse("it is a zip archive of files such as ", excerpt(member),
                ", and not an .npz of arrays; unpack it first");
}

}  // namespace tenon::io
