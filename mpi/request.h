// What a collective op is to do: its node's payload.
#pragma once

#include <tenon_mpi.h>

#include <cstdint>
#include <cstring>
#include <vector>

namespace tenon::mpi {

struct Request {
  enum class Action : int32_t { kAllReduce, kAverage, kBroadcast, kAllGather, kReduceScatter };

  Action action;
  tn_mpi_combiner combiner = TN_MPI_SUM;
  int32_t root = 0;
  int32_t axis = 0;
};

// The request, then each operand's type before it was widened, since ranks must agree on that too.
struct Payload {
  static Payload of(tn_call call) {
    const auto* bytes = static_cast<const char*>(tn_call_payload(call));
    Payload payload = {{}, std::vector<tn_dtype>(tn_call_input_count(call))};
    std::memcpy(&payload.request, bytes, sizeof(Request));
    std::memcpy(payload.dtypes.data(), bytes + sizeof(Request), payload.dtype_bytes());
    return payload;
  }

  std::vector<char> bytes() const {
    std::vector<char> bytes(sizeof(Request) + dtype_bytes());
    std::memcpy(bytes.data(), &request, sizeof(Request));
    std::memcpy(bytes.data() + sizeof(Request), dtypes.data(), dtype_bytes());
    return bytes;
  }
  size_t dtype_bytes() const { return dtypes.size() * sizeof(tn_dtype); }

  Request request;
  std::vector<tn_dtype> dtypes;
};

}  // namespace tenon::mpi
