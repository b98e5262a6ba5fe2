// Device functions by source: from memory, from the disk, or compiled.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/cuda/kernel.h"
#include "backend/cuda/runtime/compiler.h"
#include "backend/cuda/runtime/context.h"
#include "base/lru.h"
#include "memory/workers.h"

namespace tenon::cuda {

struct Batch;
class DiskCache;
class Module;

struct DeviceFunction {
  std::shared_ptr<const Module> module;  // Which stays loaded while a plan needs it.
  CUfunction handle;
  int most_threads;
  int64_t most_shared_bytes;  // Dynamic.
};

// The module that holds a source's function. Several may share one.
struct LoadedSource {
  std::shared_ptr<const Module> module;
  std::string suffix;  // Of its function's name.
};

class Modules : private LockedCache<LoadedSource> {
 public:
  explicit Modules(std::shared_ptr<const Context> context);

  // Needs the context current. What is missing is compiled on several threads.
  std::vector<DeviceFunction> link(std::span<const FunctionSource> wanted);

  // As in Backend, for the modules' options and counters, and the threads that compile them.
  bool set_option(Option option, int64_t value);
  std::optional<int64_t> option(Option option) const;
  std::optional<int64_t> stat(Stat stat) const;
  void set_folder(const std::string& path);
  using LockedCache::clear;

 private:
  using Sources = std::span<const FunctionSource* const>;

  std::shared_ptr<const DiskCache> disk() const;
  std::optional<LoadedSource> find(const std::string& source);
  std::optional<LoadedSource> read(const std::string& source);
  std::vector<LoadedSource> build(Sources sources);
  std::vector<std::string> compile(std::span<const Batch> batches);
  void keep(const std::string& source, const LoadedSource& loaded, size_t image_bytes);

  std::shared_ptr<const Context> context_;
  Compiler compiler_;
  Workers workers_;
  std::shared_ptr<const DiskCache> disk_;  // Under `mutex_`.
  std::atomic<int64_t> disk_hits_{0};
};

}  // namespace tenon::cuda
