// Checkpoints that are cut short, and saves that are killed or run out of disk.
#include <sys/resource.h>
#include <sys/stat.h>
#include <utime.h>

#include "file_system.h"
#include "scratch.h"
#include "support.h"

namespace tenon::testing {
namespace {

constexpr const char* kAwkwardName = "a \"quoted\\\" name\\\n}\";\t\xC3\xBC";

tn_store checkpoint(tn_scope scope, double value) {
  tn_store store = tn_store_new(scope);
  tn_store_put(store, "weight", filled(scope, {3, 5}, value));
  tn_store_put(store, kAwkwardName, filled(scope, {2}, value, TN_F16));
  tn_store_put(store, "mask", filled(scope, {7}, value, TN_BOOL));
  tn_store_set_metadata(store, kAwkwardName, kAwkwardName);
  return store;
}

// A file that holds one checkpoint, and is to be replaced by another.
struct Replacing : OnCpu {
  Replacing() {
    must(tn_store_save(checkpoint(cpu, 2), path.c_str()));
    new_bytes = read_file(path);
    must(tn_store_save(checkpoint(cpu, 0), path.c_str()));
    old_bytes = read_file(path);
  }

  // Saves the new one in a child, whose files may have only so many bytes.
  int status_of_saving(size_t room, void (*on_excess)(int), tn_code expected) const {
    return status_of(start_child([&] {
      const rlimit no_core = {0, 0};
      const rlimit limit = {room, room};
      setrlimit(RLIMIT_CORE, &no_core);
      setrlimit(RLIMIT_FSIZE, &limit);
      std::signal(SIGXFSZ, on_excess);
      file_system = childs_file_system;
      return code_of(tn_store_save(checkpoint(tn_device_open("cpu"), 2), path.c_str())) == expected;
    }));
  }

  // Every length short of the whole at full length, and otherwise a few.
  std::vector<size_t> cuts() {
    size_t stride = std::max<size_t>(new_bytes.size() / length(5, 1000), 1);
    std::vector<size_t> lengths;
    for (size_t at = dice.below(stride); at < new_bytes.size(); at += stride) lengths.push_back(at);
    return lengths;
  }

  Scratch scratch;
  std::string path = scratch.path("checkpoint");
  std::string old_bytes;
  std::string new_bytes;
  Dice dice;
  FileSystem childs_file_system;
};

constexpr FileSystem kFileSystems[] = {{}, {.has_unnamed_files = false}, {.has_links = false}};

TEST_CASE_FIXTURE(Replacing, "a checkpoint that is cut at any byte is an error") {
  for (size_t size = new_bytes.size(); size-- > 0;) {
    CAPTURE(size);
    REQUIRE(truncate(path.c_str(), static_cast<off_t>(size)) == 0);
    REQUIRE(code_of(tn_store_load(cpu, path.c_str())) == TN_FILE_ERROR);
    // A copy, so that a read past its end is a read past a block's.
    std::vector<char> cut(new_bytes.data(), new_bytes.data() + size);
    REQUIRE(code_of(tn_store_load_memory(cpu, cut.data(), size)) == TN_FILE_ERROR);
  }
}

TEST_CASE_FIXTURE(Replacing, "a name that no C string can hold is refused") {
  new_bytes.replace(new_bytes.find("weight"), 6, "\\u0000");
  CHECK(message_of(tn_store_load_memory(cpu, new_bytes.data(), new_bytes.size())) ==
        "store_load_memory: the data: its JSON has a zero in a name");
}

TEST_CASE_FIXTURE(Replacing, "a disk that fills at any byte leaves the old file and no other") {
  SUBCASE("with unnamed files") {}
  SUBCASE("with none") { childs_file_system.has_unnamed_files = false; }
  for (size_t room : cuts()) {
    CAPTURE(room);
    REQUIRE(status_of_saving(room, SIG_IGN, TN_FILE_ERROR) == 0);
    REQUIRE((read_file(path) == old_bytes));
    REQUIRE(scratch.names().size() == 1);
  }
  CHECK(status_of_saving(new_bytes.size(), SIG_IGN, TN_OK) == 0);
  CHECK((read_file(path) == new_bytes));
}

TEST_CASE_FIXTURE(Replacing, "a save that dies at any byte leaves the old file and no other") {
  for (size_t room : cuts()) {
    CAPTURE(room);
    int status = status_of_saving(room, SIG_DFL, TN_OK);
    REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ));
    REQUIRE((read_file(path) == old_bytes));
    REQUIRE(scratch.names().size() == 1);
  }
}

TEST_CASE_FIXTURE(Replacing, "a save removes the file of one that died with a name for it") {
  for (const FileSystem& each : kFileSystems) {
    childs_file_system = each;
    childs_file_system.before_rename = [] { raise(SIGKILL); };
    for (int death = 0; death < 2; ++death) {
      REQUIRE(WIFSIGNALED(status_of_saving(new_bytes.size(), SIG_DFL, TN_OK)));
      CHECK(scratch.names().size() == 2);
    }
    must(tn_npy_save(filled(cpu, {1}, 0), scratch.path("another").c_str()));
    unlink(scratch.path("another").c_str());
    CHECK(scratch.names() == std::vector<std::string>{"checkpoint"});
    CHECK((read_file(path) == old_bytes));
  }
}

TEST_CASE_FIXTURE(Replacing, "a save leaves the file of one that is under way") {
  static std::string other;
  other = scratch.path("other");
  for (const FileSystem& each : kFileSystems) {
    write_file(path, old_bytes);
    unlink(other.c_str());
    childs_file_system = each;
    childs_file_system.before_rename = [] {
      tn_store_save(tn_store_new(tn_device_open("cpu")), other.c_str());
    };
    CHECK(status_of_saving(new_bytes.size(), SIG_DFL, TN_OK) == 0);
    CHECK((read_file(path) == new_bytes));
    CHECK(!read_file(other).empty());
    CHECK(scratch.names().size() == 2);
  }
}

TEST_CASE_FIXTURE(Replacing, "a save removes another host's file only once it has lain idle") {
  const utimbuf long_ago = {1, 1};
  for (const char* name : {".tenon-1-busy.tmp", ".tenon-1-idle.tmp", ".tenon-notes", "own.tmp"}) {
    write_file(scratch.path(name), name);
    if (name != std::string_view(".tenon-1-busy.tmp")) utime(scratch.path(name).c_str(), &long_ago);
  }
  must(tn_store_save(checkpoint(cpu, 2), path.c_str()));
  CHECK(read_file(scratch.path(".tenon-1-idle.tmp")).empty());
  CHECK(scratch.names().size() == 4);
}

TEST_CASE_FIXTURE(Replacing, "a kill at any moment of a save leaves the old file or the new") {
  for (int64_t i = 0; i < length(5, 1000); ++i) {
    int ready[2] = {};
    REQUIRE(pipe(ready) == 0);
    pid_t child = start_child([&] {
      tn_device own = tn_device_open("cpu");
      const tn_store stores[] = {checkpoint(own, 2), checkpoint(own, 0)};
      for (int save = 0; tn_store_save(stores[save % 2], path.c_str()) == 0; ++save) {
        if (save == 1) close(ready[1]);
      }
      return false;
    });
    close(ready[1]);
    char nothing = 0;
    CHECK(read(ready[0], &nothing, 1) == 0);
    close(ready[0]);
    usleep(dice.below(2000));
    kill(child, SIGKILL);
    int status = status_of(child);
    REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    std::string left = read_file(path);
    REQUIRE((left == old_bytes || left == new_bytes));
  }
  must(tn_store_save(checkpoint(cpu, 2), path.c_str()));
  CHECK(scratch.names().size() == 1);
}

TEST_CASE_FIXTURE(Replacing, "a save keeps the file's permissions, whatever the umask") {
  REQUIRE(chmod(path.c_str(), 0664) == 0);
  mode_t usual = umask(0077);
  must(tn_store_save(checkpoint(cpu, 2), path.c_str()));
  umask(usual);
  struct stat status {};
  REQUIRE(::stat(path.c_str(), &status) == 0);
  CHECK((status.st_mode & 0777) == 0664);
}

TEST_CASE_FIXTURE(Replacing, "awkward names survive a save, and break neither DOT nor a trace") {
  tn_store loaded = tn_store_load(cpu, path.c_str());
  CHECK((contents_of(loaded) == contents_of(checkpoint(cpu, 0))));
  CHECK(text_of(tn_store_metadata(cpu, loaded, kAwkwardName)) == kAwkwardName);

  tn_tensor named = tn_cast(cpu, tn_store_get(cpu, loaded, kAwkwardName), TN_F32);
  tn_tensor y = Identity(cpu, {}, kAwkwardName)(cpu, named);
  std::string dot = text_of(tn_explain(cpu, &y, 1, TN_PLAN_FORMAT_DOT));
  must(tn_set_option(cpu, TN_OPTION_PROFILE, 1));
  must(tn_eval(&y, 1));
  std::string trace = text_of(tn_profile(cpu, cpu, TN_PROFILE_FORMAT_CHROME_TRACE));
  // In both, a string ends on its own line, and a backslash escapes the next character.
  for (const std::string& text : {dot, trace}) {
    CAPTURE(text);
    CHECK(text.find("custom") != std::string::npos);
    CHECK(text.find(kAwkwardName) == std::string::npos);
    bool in_string = false;
    for (size_t at = 0; at < text.size(); ++at) {
      REQUIRE(!(in_string && text[at] == '\n'));
      in_string ^= text[at] == '"';
      if (text[at] == '\\') ++at;
    }
  }
}

}  // namespace
}  // namespace tenon::testing
