#include "mpi/kernel.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "mpi/abi.h"
#include "mpi/agreement.h"
#include "mpi/disagreement.h"
#include "mpi/world.h"

namespace tenon::mpi {
namespace {

using Action = Request::Action;

struct Operand {
  Type type;  // Of the input.
  const std::byte* input;
  std::byte* output;
};

std::string describe(const Request& request, size_t operands) {
  constexpr std::array kCombiners = {"sum", "mean", "max", "min"};
  std::string by = std::string(" by ") + kCombiners.at(request.combiner);
  std::string along = " along axis " + std::to_string(request.axis);
  switch (request.action) {
    case Action::kAllReduce:
      return "all_reduce" + by;
    case Action::kAverage:
      return "average_gradients of " + std::to_string(operands);
    case Action::kBroadcast:
      return "broadcast from rank " + std::to_string(request.root);
    case Action::kAllGather:
      return "all_gather" + along;
    case Action::kReduceScatter:
      return "reduce_scatter" + by + along;
  }
  return {};
}

std::vector<std::string> describe_operands(const Payload& payload, std::span<const Type> types) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < types.size(); ++i) {
    bool is_list = payload.request.action == Action::kAverage;
    std::string name = is_list ? "gradients[" + std::to_string(i) + "]" : "x";
    texts.push_back(name + " is " + Type{payload.dtypes[i], types[i].shape}.text());
  }
  return texts;
}

// The operands of one type, taken as one long array, a bucket at a time.
void all_reduce(Exchange& exchange, std::span<const Operand> operands, tn_dtype dtype,
                tn_mpi_combiner combiner) {
  struct Place {
    size_t operand = 0;
    int64_t offset = 0;
  };
  // Calls copy(operand, offset in it, offset in the bucket, bytes) for a bucket's worth.
  auto walk = [&](Place& place, const auto& copy) {
    int64_t filled = 0;
    while (place.operand < operands.size() && filled < kBucketBytes) {
      const Operand& operand = operands[place.operand];
      int64_t left = operand.type.dtype == dtype ? operand.type.bytes() - place.offset : 0;
      int64_t bytes = std::min(left, kBucketBytes - filled);
      if (bytes > 0) copy(operand, place.offset, filled, bytes);
      filled += bytes;
      place = bytes == left ? Place{place.operand + 1} : Place{place.operand, place.offset + bytes};
    }
    return filled;
  };
  auto pack = [&](const Operand& operand, int64_t offset, int64_t at, int64_t bytes) {
    std::memcpy(exchange.outgoing() + at, operand.input + offset, bytes);
  };
  auto unpack = [&](const Operand& operand, int64_t offset, int64_t at, int64_t bytes) {
    std::memcpy(operand.output + offset, exchange.incoming() + at, bytes);
  };
  Place sent;
  Place received;
  for (int64_t filled = walk(sent, pack); filled > 0; filled = walk(sent, pack)) {
    exchange.all_reduce(filled, dtype, combiner);
    walk(received, unpack);
  }
}

// A whole tensor is [rows, ranks, row_bytes], and a rank's part of it is [rows, row_bytes]. A
// bucket holds the same segment of every rank's part.
class Parts {
 public:
  Parts(const Type& part, int axis)
      : ranks_(rank_count()),
        part_bytes_(part.bytes()),
        row_bytes_(Type{part.dtype, {part.shape.begin() + axis, part.shape.end()}}.bytes()),
        stretch_(kBucketBytes / ranks_ / size_of(part.dtype) * size_of(part.dtype)) {}

  // Calls visit(start, bytes).
  void for_each_stretch(const auto& visit) const {
    for (int64_t start = 0; start < part_bytes_; start += stretch_) {
      visit(start, std::min(stretch_, part_bytes_ - start));
    }
  }

  // Calls copy(offset in the whole, offset in the bucket, bytes).
  void for_each_run(int64_t start, int64_t bytes, const auto& copy) const {
    for (int64_t done = 0, run = 0; done < bytes; done += run) {
      auto [row, column] = std::div(start + done, row_bytes_);
      run = std::min(row_bytes_ - column, bytes - done);
      for (int64_t rank = 0; rank < ranks_; ++rank) {
        copy((row * ranks_ + rank) * row_bytes_ + column, rank * bytes + done, run);
      }
    }
  }

 private:
  int64_t ranks_;
  int64_t part_bytes_;
  int64_t row_bytes_;
  int64_t stretch_;
};

void all_gather(Exchange& exchange, const Operand& x, int axis) {
  Parts parts(x.type, axis);
  parts.for_each_stretch([&](int64_t start, int64_t bytes) {
    exchange.all_gather(x.input + start, bytes);
    parts.for_each_run(start, bytes, [&](int64_t in_whole, int64_t in_bucket, int64_t run) {
      std::memcpy(x.output + in_whole, exchange.incoming() + in_bucket, run);
    });
  });
}

void reduce_scatter(Exchange& exchange, const Operand& x, const Request& request) {
  Type part = x.type;
  part.shape[request.axis] = share_of_axis(x.type, request.axis);
  Parts parts(part, request.axis);
  parts.for_each_stretch([&](int64_t start, int64_t bytes) {
    parts.for_each_run(start, bytes, [&](int64_t in_whole, int64_t in_bucket, int64_t run) {
      std::memcpy(exchange.outgoing() + in_bucket, x.input + in_whole, run);
    });
    exchange.reduce_scatter(bytes, part.dtype, request.combiner, x.output + start);
  });
}

void broadcast(Exchange& exchange, const Operand& x, int root) {
  if (own_rank() == root) std::copy_n(x.input, x.type.bytes(), x.output);
  exchange.broadcast({x.output, static_cast<size_t>(x.type.bytes())}, root);
}

}  // namespace

int64_t share_of_axis(const Type& whole, int axis) {
  int64_t size = whole.shape[axis];
  if (size >= 0 && size % rank_count() != 0) {
    throw Failure(TN_SHAPE_MISMATCH, "x is " + whole.text() + ", whose axis " +
                                         std::to_string(axis) + " does not divide among " +
                                         std::to_string(rank_count()) + " ranks");
  }
  check(tn_dim_floor_divide(size, rank_count(), &size));
  return size;
}

std::vector<Type> input_types(tn_scope scope, tn_call call) {
  std::vector<Type> types;
  for (int64_t i = 0; i < tn_call_input_count(call); ++i) {
    types.push_back(Type::of(tn_call_input(scope, call, i)));
  }
  return types;
}

std::string intent_of(const Payload& payload, std::span<const Type> types) {
  return write_intent(describe(payload.request, types.size()), describe_operands(payload, types));
}

void run_kernel(tn_scope scope, tn_call call) {
  Payload payload = Payload::of(call);
  const Request& request = payload.request;
  const std::vector<Type> types = input_types(scope, call);
  std::vector<Operand> operands;
  for (int64_t i = 0; i < std::ssize(payload.dtypes); ++i) {
    operands.push_back({types[i], static_cast<const std::byte*>(tn_call_input_data(call, i)),
                        static_cast<std::byte*>(tn_call_output_data(call, i))});
  }
  Exchange exchange =
      agree_in_kernel(describe(request, types.size()), describe_operands(payload, types));
  switch (request.action) {
    case Action::kAllReduce:
    case Action::kAverage:
      for (tn_dtype dtype = TN_BOOL; dtype <= TN_COMPLEX128; ++dtype) {
        all_reduce(exchange, operands, dtype, request.combiner);
      }
      return;
    case Action::kBroadcast:
      return broadcast(exchange, operands[0], request.root);
    case Action::kAllGather:
      return all_gather(exchange, operands[0], request.axis);
    case Action::kReduceScatter:
      return reduce_scatter(exchange, operands[0], request);
  }
}

}  // namespace tenon::mpi
