#include "backend/cuda/runtime/modules.h"

#include <cstring>
#include <exception>
#include <string_view>

#include "backend/cuda/runtime/batch.h"
#include "backend/cuda/runtime/disk_cache.h"
#include "base/error.h"

namespace tenon::cuda {

class Module {
 public:
  Module(std::shared_ptr<const Context> context, const std::string& image)
      : context_(std::move(context)) {
    context_->check(context_->driver.cuModuleLoadData(&handle_, image.c_str()), "loading a kernel");
  }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() {
    context_->drain();  // Its kernels may still be queued.
    Current current(*context_);
    context_->driver.cuModuleUnload(handle_);
  }

  CUmodule handle() const { return handle_; }

 private:
  std::shared_ptr<const Context> context_;
  CUmodule handle_ = nullptr;
};

namespace {

constexpr int64_t kDefaultEntryLimit = 4096;
// Starting NVRTC costs as much as about this many small kernels.
constexpr size_t kBatchSize = 8;

std::vector<int64_t> key_of(const std::string& source) {
  std::vector<int64_t> words(source.size() / sizeof(int64_t) + 1);
  std::memcpy(words.data(), source.data(), source.size());
  return words;
}

DeviceFunction find_function(const Context& context, const LoadedSource& loaded,
                             const std::string& name) {
  const Driver& driver = context.driver;
  std::string action = concat("loading the kernel ", name);
  CUfunction handle = nullptr;
  context.check(
      driver.cuModuleGetFunction(&handle, loaded.module->handle(), (name + loaded.suffix).c_str()),
      action);
  auto attribute = [&](CUfunction_attribute which) {
    int value = 0;
    context.check(driver.cuFuncGetAttribute(&value, which, handle), action);
    return value;
  };
  // Without this, a launch gets at most 48 KiB. It reserves nothing for those that ask for less.
  int shared_bytes = static_cast<int>(context.gpu.properties.shared_bytes_per_block) -
                     attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  context.check(driver.cuFuncSetAttribute(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          shared_bytes),
                action);
  return {loaded.module, handle, attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), shared_bytes};
}

}  // namespace

Modules::Modules(std::shared_ptr<const Context> context) : context_(std::move(context)) {
  set_limit(&CacheLimits::entries, kDefaultEntryLimit);
}

std::vector<DeviceFunction> Modules::link(std::span<const FunctionSource> wanted) {
  std::unordered_map<std::string_view, LoadedSource> loaded;
  std::vector<const FunctionSource*> missing;
  for (const FunctionSource& function : wanted) {
    auto [entry, is_new] = loaded.try_emplace(function.source);
    if (!is_new) continue;
    std::optional<LoadedSource> found = find(function.source);
    if (!found) found = read(function.source);
    if (found) {
      entry->second = std::move(*found);
    } else {
      missing.push_back(&function);
    }
  }
  std::vector<LoadedSource> built = build(missing);
  for (size_t i = 0; i < missing.size(); ++i) loaded[missing[i]->source] = std::move(built[i]);

  std::vector<DeviceFunction> functions;
  functions.reserve(wanted.size());
  for (const auto& [source, name] : wanted) {
    functions.push_back(find_function(*context_, loaded[source], name));
  }
  return functions;
}

std::optional<LoadedSource> Modules::find(const std::string& source) {
  std::vector<int64_t> key = key_of(source);
  std::lock_guard guard(mutex_);
  if (const LoadedSource* found = lru_.find(hash_words(key), key)) return *found;
  ++lru_.counters.misses;
  return std::nullopt;
}

std::optional<LoadedSource> Modules::read(const std::string& source) {
  std::shared_ptr<const DiskCache> folder = disk();
  std::optional<std::string> image = folder ? folder->read(source) : std::nullopt;
  if (!image) return std::nullopt;
  LoadedSource loaded;
  try {
    loaded.module = std::make_shared<Module>(context_, *image);
  } catch (const Error& error) {
    if (error.code() != Code::kInternal) throw;
    return std::nullopt;  // It is whole, but this driver does not take it.
  }
  ++disk_hits_;
  keep(source, loaded, image->size());
  return loaded;
}

std::vector<LoadedSource> Modules::build(Sources sources) {
  // An entry on the disk holds one source, so that any plan can use it.
  std::shared_ptr<const DiskCache> folder = disk();
  std::vector<Batch> batches = make_batches(sources, folder ? 1 : kBatchSize);
  std::vector<std::string> images = compile(batches);
  std::vector<LoadedSource> loaded(sources.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    auto module = std::make_shared<Module>(context_, images[i]);
    if (folder) folder->write(batches[i].program, images[i]);
    for (const auto& [index, suffix] : batches[i].members) {
      loaded[index] = {module, suffix};
      keep(sources[index]->source, loaded[index], images[i].size() / batches[i].members.size());
    }
  }
  return loaded;
}

std::vector<std::string> Modules::compile(std::span<const Batch> batches) {
  if (batches.empty()) return {};
  std::vector<std::string> images(batches.size());
  std::vector<std::exception_ptr> failures(batches.size());
  workers_.run(std::ssize(batches), workers_.threads(), [&](int64_t i, int /*thread*/) {
    try {
      images[i] = compiler_.compile(batches[i].program, context_->gpu.properties.capability).image;
    } catch (...) {
      failures[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return images;
}

void Modules::keep(const std::string& source, const LoadedSource& loaded, size_t image_bytes) {
  std::vector<int64_t> key = key_of(source);
  uint64_t hash = hash_words(key);
  Entries gone;
  std::lock_guard guard(mutex_);
  // Another thread may have compiled the same meanwhile.
  lru_.remove_if([&](const auto& entry) { return entry.hash == hash && entry.has(key); }, gone);
  lru_.insert(hash, key, loaded, static_cast<int64_t>(image_bytes), /*hot=*/true, gone);
}

std::shared_ptr<const DiskCache> Modules::disk() const {
  std::lock_guard guard(mutex_);
  return disk_;
}

void Modules::set_folder(const std::string& path) {
  std::shared_ptr<const DiskCache> folder;
  if (!path.empty()) {
    std::string identity = concat(context_->gpu.properties.capability, " ", compiler_.identity());
    folder = std::make_shared<DiskCache>(path, identity);
  }
  std::lock_guard guard(mutex_);
  disk_ = std::move(folder);
}

bool Modules::set_option(Option option, int64_t value) {
  if (option == Option::kThreads) {
    workers_.set_threads(value);
    return true;
  }
  if (option != Option::kModuleEntries && option != Option::kModuleBytes) return false;
  if (value < 0) fail(Code::kInvalidArgument, "a limit on modules cannot be negative: ", value);
  set_limit(option == Option::kModuleEntries ? &CacheLimits::entries : &CacheLimits::bytes, value);
  return true;
}

std::optional<int64_t> Modules::option(Option option) const {
  if (option == Option::kThreads) return workers_.threads();
  if (option == Option::kModuleEntries) return limits().entries;
  if (option == Option::kModuleBytes) return limits().bytes;
  return std::nullopt;
}

std::optional<int64_t> Modules::stat(Stat stat) const {
  switch (stat) {
    case Stat::kModuleEntries:
      return counters().entries;
    case Stat::kModuleBytes:
      return counters().bytes;
    case Stat::kModuleHits:
      return counters().hits;
    case Stat::kModuleMisses:
      return counters().misses;
    case Stat::kModuleEvictions:
      return counters().evictions;
    case Stat::kModuleDiskHits:
      return disk_hits_;
    default:
      return std::nullopt;
  }
}

}  // namespace tenon::cuda
