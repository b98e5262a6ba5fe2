// The driver API's streams, events, captures and graphs.
#include "driver/driver.h"

namespace simulator {
namespace {

struct Event : Object {
  static constexpr const char* kKind = "events";
  bool is_timed = true;
  Mark mark;                         // Without a stream until it is recorded.
  std::shared_ptr<uint64_t> ran_at;  // Of the latest record.
};

struct Graph : Object {
  static constexpr const char* kKind = "graphs";
  Sequence works;
  bool is_executable = false;
};

std::shared_ptr<Graph> find_graph(const void* handle, bool is_executable) {
  std::shared_ptr<Graph> graph = find<Graph>(handle);
  require(graph->is_executable == is_executable, "that is the other kind of graph");
  return graph;
}

CUresult wait_for(const Mark& mark) {
  if (mark.stream != nullptr) run_until(mark);
  return outcome_of_wait(current_context());
}

// Work is never ready when first asked after, but a loop that polls must end.
CUresult poll(const Mark& mark) {
  if (mark.stream == nullptr || mark.stream->done >= mark.count) return CUDA_SUCCESS;
  if (mark.stream->polled >= mark.count) return wait_for(mark);
  mark.stream->polled = mark.count;
  return CUDA_ERROR_NOT_READY;
}

// The end of what a stream has been given, with what it waits for implicitly.
Mark place_mark(CUstream handle, std::function<void()> run = {}) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  forbid_capture(*stream);
  if (run || stream == stream->context->streams[0]) enqueue(handle, {"a mark", std::move(run)});
  return end_of(stream);
}

}  // namespace

extern "C" {

CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return call(__func__, [&] {
    require(flags <= CU_STREAM_NON_BLOCKING, "unknown flags");
    publish(handle, open_stream(current_context(), flags != CU_STREAM_NON_BLOCKING));
  });
}

CUresult cuStreamDestroy(CUstream handle) {
  return call(__func__, Needs::kContext, [&] {
    find<Stream>(handle)->capture.reset();
    destroy<Stream>(handle);
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return call(__func__, [&] {
    forbid_strict_captures();
    return wait_for(place_mark(handle));
  });
}

CUresult cuStreamQuery(CUstream handle) {
  return call(__func__, [&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    forbid_strict_captures();
    forbid_capture(*stream);
    return poll(end_of(stream));
  });
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned flags) {
  return call(__func__, [&] {
    require(flags == 0, "flags are not simulated");
    const std::shared_ptr<Stream> stream = find_stream(handle);
    const Mark mark = find<Event>(event)->mark;
    forbid_capture(*stream, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    if (mark.stream != nullptr) enqueue_wait(*stream, mark);
  });
}

CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return call(__func__, [&] {
    auto event = std::make_shared<Event>();
    event->is_timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
    publish(handle, std::move(event));
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return call(__func__, Needs::kContext, [&] { destroy<Event>(handle); });
}

// A real capture may record events, to fork into other streams. That is not simulated.
CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return call(__func__, [&] {
    const std::shared_ptr<Event> event = find<Event>(handle);
    require(event->context == &current_context(), "the event is another context's",
            CUDA_ERROR_INVALID_HANDLE);
    event->ran_at = std::make_shared<uint64_t>();
    event->mark = place_mark(stream, [ran_at = event->ran_at] { *ran_at = driver().clock; });
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return call(__func__, [&] {
    forbid_strict_captures();
    return wait_for(find<Event>(handle)->mark);
  });
}

CUresult cuEventQuery(CUevent handle) {
  return call(__func__, [&] {
    forbid_strict_captures();
    return poll(find<Event>(handle)->mark);
  });
}

// Each task takes a nominal microsecond.
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call(__func__, [&] {
    const std::array events = {find<Event>(start), find<Event>(end)};
    for (const std::shared_ptr<Event>& event : events) {
      require(event->is_timed && event->ran_at != nullptr, "the event has no time",
              CUDA_ERROR_INVALID_HANDLE);
      if (*event->ran_at == 0) return CUDA_ERROR_NOT_READY;
    }
    *milliseconds =
        static_cast<float>(static_cast<int64_t>(*events[1]->ran_at - *events[0]->ran_at)) / 1000;
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode) {
  return call(__func__, [&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    require(stream != stream->context->streams[0], "the legacy stream cannot be captured",
            CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    require(!stream->capture, "a capture has already begun", CUDA_ERROR_ILLEGAL_STATE);
    stream->capture = Stream::Capture{mode, std::this_thread::get_id(), {}};
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* graph) {
  return call(__func__, Needs::kContext, [&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    *graph = nullptr;
    if (!stream->capture) fail(CUDA_ERROR_ILLEGAL_STATE, "no capture has begun");
    Stream::Capture capture = std::move(*stream->capture);
    stream->capture.reset();
    require(capture.mode == CU_STREAM_CAPTURE_MODE_RELAXED ||
                capture.thread == std::this_thread::get_id(),
            "another thread began the capture", CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    if (capture.is_invalidated) return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (stream->context->fault != CUDA_SUCCESS) return stream->context->fault;
    publish(graph, std::make_shared<Graph>(Graph{{}, std::move(capture.works)}));
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* status) {
  return call(__func__, [&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    *status = !stream->capture                  ? CU_STREAM_CAPTURE_STATUS_NONE
              : stream->capture->is_invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                                : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  });
}

CUresult cuGraphInstantiate(CUgraphExec* handle, CUgraph graph, unsigned long long /*flags*/) {
  return call(__func__, [&] {
    publish(handle, std::make_shared<Graph>(Graph{{}, find_graph(graph, false)->works, true}));
  });
}

CUresult cuGraphExecUpdate(CUgraphExec handle, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
  return call(__func__, [&] {
    Sequence& works = find_graph(handle, true)->works;
    const Sequence& wanted = find_graph(graph, false)->works;
    const bool is_alike =
        std::equal(works.begin(), works.end(), wanted.begin(), wanted.end(),
                   [](const auto& a, const auto& b) { return a->is_launch == b->is_launch; });
    *info = {is_alike ? CU_GRAPH_EXEC_UPDATE_SUCCESS : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED,
             nullptr, nullptr};
    if (is_alike) works = wanted;
    return is_alike ? CUDA_SUCCESS : CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
  });
}

CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream_handle) {
  return call(__func__, [&] {
    const std::shared_ptr<Graph> graph = find_graph(handle, true);
    const std::shared_ptr<Stream> stream = find_stream(stream_handle);
    require(graph->context == stream->context, "the graph is another context's");
    forbid_capture(*stream);
    for (const std::shared_ptr<const Work>& work : graph->works) enqueue(stream, work);
    ++driver().counters["graph_launches"];
  });
}

CUresult cuGraphDestroy(CUgraph handle) {
  return call(__func__, Needs::kContext, [&] {
    find_graph(handle, false);
    destroy<Graph>(handle);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec handle) {
  return call(__func__, Needs::kContext, [&] {
    find_graph(handle, true);
    destroy<Graph>(handle);
  });
}

}  // extern "C"
}  // namespace simulator
