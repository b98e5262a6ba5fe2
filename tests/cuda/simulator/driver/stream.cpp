#include "driver/stream.h"

#include "driver/driver.h"

namespace simulator {
namespace {

// An allocation remembers this many uses. A race with an older one goes unseen.
constexpr size_t kUsesKept = 16;

Region* pinned_region(Extent source) {
  const Allocation* allocation = driver().memory.find(source.begin);
  return allocation != nullptr ? &driver().regions.at(allocation->address) : nullptr;
}

void push(Stream& stream, Stream::Task task) {
  task.queued_at = ++driver().clock;
  stream.tasks.push_back(std::move(task));
}

// The legacy stream and the blocking streams each wait for what the other has been given.
void add_implicit_waits(const std::shared_ptr<Stream>& stream) {
  const std::vector<std::shared_ptr<Stream>>& streams = stream->context->streams;
  if (!stream->is_blocking) return;
  for (const std::shared_ptr<Stream>& other : streams) {
    const bool is_paired = (stream == streams[0]) != (other == streams[0]);
    if (!is_paired || !other->is_blocking) continue;
    forbid_capture(*other, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!other->tasks.empty()) enqueue_wait(*stream, end_of(other));
  }
}

// The host can have changed the bytes only if the device has not.
void check_pinned_source(const Stream::Task& task) {
  const Extent source = task.work->pinned_source;
  const Region* region = task.pinned_bytes.empty() ? nullptr : pinned_region(source);
  if (region == nullptr || region->device_writes != task.pinned_writes) return;
  const auto* bytes = reinterpret_cast<const std::byte*>(source.begin);
  require(std::equal(task.pinned_bytes.begin(), task.pinned_bytes.end(), bytes),
          "a buffer was reused too early: the host changed pinned memory before it was copied",
          CUDA_ERROR_LAUNCH_FAILED);
}

// Work runs only when the host waits, so what ran before a task was queued is known to be over.
bool precedes(const Use& use, Stream& stream, const Stream::Task& task) {
  return use.stream == stream.id || use.ran_at < task.queued_at ||
         use.count <= stream.awaited[use.stream];
}

void add_use(Region& region, Stream& stream, const Stream::Task& task, Extent extent,
             bool is_write) {
  if (extent.end == 0) return;
  for (const Use& use : region.uses) {
    if ((is_write || use.is_write) && use.extent.overlaps(extent) && !precedes(use, stream, task)) {
      fail(CUDA_ERROR_LAUNCH_FAILED,
           "a missing stream wait: this %s memory that %s %s on another stream",
           is_write ? "writes" : "reads", use.name.c_str(), use.is_write ? "writes" : "reads");
    }
  }
  if (region.uses.size() == kUsesKept) region.uses.erase(region.uses.begin());
  region.uses.push_back(
      {task.work->name, stream.id, stream.done + 1, driver().clock, extent, is_write});
  region.device_writes += is_write ? 1 : 0;
}

void check_touches(Stream& stream, const Stream::Task& task) {
  for (const Memory::Touch& touch : driver().memory.take_touches()) {
    const auto found = driver().regions.find(touch.address);
    if (found == driver().regions.end()) continue;  // A module's variable.
    Region& region = found->second;
    require(region.context == stream.context || region.is_pinned || !task.work->is_launch,
            "it uses another device's memory", CUDA_ERROR_ILLEGAL_ADDRESS);
    add_use(region, stream, task, touch.read, false);
    add_use(region, stream, task, touch.written, true);
  }
}

void run_work(Stream& stream, const Stream::Task& task) {
  const Work& work = *task.work;
  Context& context = *stream.context;
  if (context.fault != CUDA_SUCCESS) return;
  if (work.is_launch) {
    driver().launches += work.name + "\n";
    ++driver().counters["launches"];
  }
  try {
    driver().memory.take_touches();
    check_pinned_source(task);
    if (work.run) work.run();
    check_touches(stream, task);
    if (work.claimed != 0) {
      Region& region = driver().regions.at(work.claimed);
      add_use(region, stream, task, {0, region.bytes}, true);
    }
  } catch (const Fault& fault) {
    report(text("%s: %s", work.name.c_str(), fault.message.c_str()));
    context.fault = fault.code;
  } catch (const std::bad_alloc&) {
    report(work.name + ": the host has too little memory to simulate this");
    context.fault = CUDA_ERROR_LAUNCH_FAILED;
  }
}

void run_wait(Stream& stream, const Mark& mark) {
  run_until(mark);
  const auto learn = [&](uint64_t id, uint64_t count) {
    stream.awaited[id] = std::max(stream.awaited[id], count);
  };
  learn(mark.stream->id, mark.count);
  for (const auto& [id, count] : mark.stream->awaited) learn(id, count);
}

}  // namespace

std::shared_ptr<Stream> open_stream(Context& context, bool is_blocking) {
  // The legacy stream never had a handle, and so has no kind.
  std::erase_if(context.streams, [](const std::shared_ptr<Stream>& stream) {
    return stream->kind != nullptr && stream.use_count() == 1 && stream->tasks.empty();
  });
  auto stream = std::make_shared<Stream>();
  stream->context = &context;
  stream->id = ++driver().clock;
  stream->is_blocking = is_blocking;
  return context.streams.emplace_back(std::move(stream));
}

std::shared_ptr<Stream> find_stream(CUstream handle) {
  Context& context = current_context();
  if (handle == nullptr || handle == CU_STREAM_LEGACY) return context.streams[0];
  std::shared_ptr<Stream> stream = find<Stream>(handle);
  require(stream->context == &context, "the stream is another context's",
          CUDA_ERROR_INVALID_HANDLE);
  return stream;
}

void enqueue(const std::shared_ptr<Stream>& stream, std::shared_ptr<const Work> work) {
  if (stream->capture) {
    require(!stream->capture->is_invalidated, "the capture is invalidated",
            CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    stream->capture->works.push_back(std::move(work));
    return;
  }
  add_implicit_waits(stream);
  Stream::Task task;
  const Extent source = work->pinned_source;
  if (const Region* region = source.end != 0 ? pinned_region(source) : nullptr) {
    task.pinned_bytes.assign(reinterpret_cast<const std::byte*>(source.begin),
                             reinterpret_cast<const std::byte*>(source.end));
    task.pinned_writes = region->device_writes;
  }
  task.work = std::move(work);
  push(*stream, std::move(task));
}

void enqueue(CUstream handle, Work work) {
  enqueue(find_stream(handle), std::make_shared<const Work>(std::move(work)));
}

void enqueue_wait(Stream& stream, Mark mark) { push(stream, {nullptr, std::move(mark), 0, {}, 0}); }

Mark end_of(const std::shared_ptr<Stream>& stream) {
  return {stream, stream->done + stream->tasks.size()};
}

// A wait is always for earlier work, so this recurses at most once for each stream.
void run_until(const Mark& mark) {
  Stream& stream = *mark.stream;
  while (stream.done < mark.count) {
    const Stream::Task task = std::move(stream.tasks.front());
    stream.tasks.pop_front();
    ++driver().clock;
    if (task.work == nullptr) {
      run_wait(stream, task.awaited);
    } else {
      run_work(stream, task);
      if (task.work->frees_claimed) release_region(task.work->claimed);
    }
    ++stream.done;
  }
}

void run_all(Context& context) {
  for (const std::shared_ptr<Stream>& stream : context.streams) run_until(end_of(stream));
}

void forbid_capture(Stream& stream, CUresult code) {
  if (!stream.capture) return;
  stream.capture->is_invalidated = true;
  fail(code, "this call is not allowed during a stream capture");
}

void forbid_strict_captures() {
  for (const std::shared_ptr<Stream>& stream : current_context().streams) {
    if (!stream->capture || stream->capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED) continue;
    if (stream->capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL ||
        stream->capture->thread == std::this_thread::get_id()) {
      forbid_capture(*stream);
    }
  }
}

}  // namespace simulator
