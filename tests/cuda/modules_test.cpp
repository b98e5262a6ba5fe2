#include <fstream>

#include "backend/cuda/runtime/run.h"
#include "backend/cuda/runtime/session.h"
#include "tests/cuda/programs.h"

namespace tenon::testing {
namespace {

namespace fs = std::filesystem;

void negate_on(tn_device device, int64_t count) {
  CHECK(values_of(tn_neg(device, floats(device, {count}, Floats(count, 1)))) == Floats(count, -1));
}

TEST_CASE_FIXTURE(OnCuda, "plans of different sizes share a module") {
  negate_on(gpu, 64);
  negate_on(gpu, 128);
  CHECK(stat(TN_STAT_CACHE_MISSES) == 2);
  CHECK(stat(TN_STAT_MODULE_MISSES) == 1);
  CHECK(stat(TN_STAT_MODULE_HITS) == 1);
  CHECK(stat(TN_STAT_MODULE_ENTRIES) == 1);
  CHECK(stat(TN_STAT_MODULE_BYTES) > 0);
}

TEST_CASE_FIXTURE(OnCuda, "an evicted module stays loaded for its plans and its queued work") {
  set(TN_OPTION_MODULE_ENTRIES, 1);
  negate_on(gpu, 64);
  tn_tensor queued = tn_square(gpu, pair(gpu));
  REQUIRE(message_of(tn_eval(&queued, 1)) == "");
  CHECK(stat(TN_STAT_MODULE_EVICTIONS) == 1);
  CHECK(message_of(tn_clear_cache(gpu, TN_CACHE_MODULES)) == "");
  CHECK(stat(TN_STAT_MODULE_BYTES) == 0);
  tn_tensor negated = tn_neg(gpu, floats(gpu, {64}, Floats(64, 1)));
  REQUIRE(message_of(tn_eval(&negated, 1)) == "");
  CHECK(stat(TN_STAT_MODULE_MISSES) == 2);
  CHECK(message_of(tn_clear_cache(gpu, TN_CACHE_PLANS)) == "");
  if (simulator()) CHECK(simulated("modules") == 0);
  CHECK(values_of(queued) == Floats{1, 4});
  CHECK(values_of(negated) == Floats(64, -1));
}

TEST_CASE_FIXTURE(OnCuda,
                  "modules on the disk serve a later device, and a damaged one is rebuilt") {
  TemporaryFolder temporary;
  std::string folder = temporary.path + "/made/on/demand";
  auto disk_hits = [&] {
    tn_device device = tn_device_open("cuda");
    REQUIRE(message_of(tn_set_cache_folder(device, folder.c_str())) == "");
    negate_on(device, 64);
    int64_t hits = tn_get_stat(device, TN_STAT_MODULE_DISK_HITS);
    tn_release(device);
    return hits;
  };
  CHECK(disk_hits() == 0);
  CHECK(disk_hits() == 1);
  fs::path entry = fs::directory_iterator(folder)->path();
  uintmax_t size = fs::file_size(entry);
  for (uintmax_t cut : {size - 1, uintmax_t{0}}) {
    fs::resize_file(entry, cut);
    CHECK(disk_hits() == 0);
  }
  std::fstream(entry).seekp(static_cast<std::streamoff>(size / 2)) << "damage";
  CHECK(disk_hits() == 0);
  CHECK(disk_hits() == 1);
  CHECK(std::distance(fs::directory_iterator(folder), fs::directory_iterator()) == 1);

  CHECK(code_of(tn_set_cache_folder(gpu, entry.c_str())) == TN_FILE_ERROR);
  CHECK(message_of(tn_set_cache_folder(gpu, folder.c_str())) == "");
  fs::remove_all(folder);
  negate_on(gpu, 64);
}

// Launches kernels of the test's own.
struct Launching : OnCuda {
  cuda::Launch link(std::initializer_list<cuda::FunctionSource> sources) {
    functions = modules.link(sources);
    session.functions = functions;
    return {session, {}};
  }
  int result() {
    int value = 0;
    queue.staging.download(&value, cuda::address_of(output.get()), sizeof(value));
    return value;
  }
  template <class Action>
  static std::string failure_of(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  std::shared_ptr<const cuda::Context> context = std::make_shared<cuda::Context>(0);
  cuda::Current current{*context};
  cuda::Block output = context->new_block(sizeof(int));
  cuda::Queue queue{*context};
  cuda::Modules modules{context};
  std::vector<cuda::DeviceFunction> functions;
  Plan plan;
  Bindings bindings;
  PackedCache packed;
  SmallVector<cuda::PackingUse, 4> packings;
  CUstream stream = context->stream();
  cuda::Session session{plan,   bindings, *context, queue, queue.staging, {}, packed, packings,
                        stream, 0,        0,        0};
};

TEST_CASE_FIXTURE(Launching, "sources with the same names are compiled together, and kept apart") {
  auto giving = [](const char* start, int value) {
    return cuda::FunctionSource{
        concat(start, "int value() { return ", value, "; }\n",
               R"(extern "C" __global__ void give(int* to) {)", " *to = value(); }"),
        "give"};
  };
  const char* include = "#include \"failure.cuh\"\n";
  cuda::Launch launch =
      link({giving(include, 0), giving("#define ALONE\n", 1), giving(include, 2)});
  CHECK(functions[0].module == functions[2].module);
  CHECK(functions[0].module != functions[1].module);
  for (int i : {0, 1, 2}) {
    launch.run(static_cast<cuda::Function>(i), {}, output.get());
    CHECK(result() == i);
  }
  CHECK(failure_of([&] { link({{"nonsense", "give"}}); }).find("nonsense") != std::string::npos);
}

TEST_CASE_FIXTURE(Launching, "a launch may reach the device's limits, and is refused past them") {
  cuda::Launch launch =
      link({{R"(extern "C" __global__ __launch_bounds__(64) void far(int* to, int i) {
                                    extern __shared__ volatile int words[];
                                    words[i] = i;
                                    *to = words[i];
                                  })",
             "far"}});
  int64_t shared_bytes = context->gpu.properties.shared_bytes_per_block;
  int last = static_cast<int>(shared_bytes / 4 - 1);
  auto refusal = [&](const cuda::Grid& grid) {
    return failure_of([&] { launch.run({}, grid, output.get(), last); });
  };
  CHECK(refusal({{}, {}, shared_bytes}) == "");
  CHECK(result() == last);
  CHECK(refusal({{0}, {}, 0}) == "");
  CHECK(refusal({{}, {}, shared_bytes + 1}).find("bytes of shared memory") != std::string::npos);
  CHECK(refusal({{}, {32, 3}}) ==
        "a kernel needs 96 threads in a block, and the device's limit is 64");
  CHECK(refusal({{1, 65536}, {}})
            .ends_with("65536 blocks along an axis, and the device's limit is 65535"));
  CHECK(refusal({{int64_t{1} << 32}, {}}).ends_with("limit is 2147483647"));
}

}  // namespace
}  // namespace tenon::testing
