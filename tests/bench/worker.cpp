#include "worker.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

// Group 0 is the weights, 1 is the state, and the rest are sets of inputs.
std::vector<Array>& arrays_of(Request& request, size_t group) {
  if (group < 2) return group == 0 ? request.weights : request.state;
  request.input_sets.resize(std::max(request.input_sets.size(), group - 1));
  return request.input_sets[group - 2];
}

// Each array is a line, "GROUP DTYPE BYTES SHAPE...", and then its bytes.
void read_arrays(const std::string& path, Request& request) {
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    Array array;
    size_t group = 0;
    size_t bytes = 0;
    fields >> group >> array.dtype >> bytes;
    for (int64_t size = 0; fields >> size;) array.shape.push_back(size);
    array.bytes.resize(bytes);
    if (!file.read(array.bytes.data(), static_cast<std::streamsize>(bytes))) break;
    arrays_of(request, group).push_back(std::move(array));
  }
  if (request.input_sets.empty()) throw std::runtime_error("no inputs in " + path);
}

void write_results(const std::string& path, const Results& results) {
  std::ofstream file(path, std::ios::binary);
  for (const std::vector<double>& values : results) {
    const auto count = static_cast<double>(values.size());
    file.write(reinterpret_cast<const char*>(&count), sizeof(count));
    file.write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(double)));
  }
}

class Session {
 public:
  explicit Session(std::function<std::unique_ptr<Work>(const Request&)> open)
      : open_(std::move(open)) {}

  // Returns the seconds that the command took, or the number that it asks for.
  double answer(std::istream& line) {
    std::string command;
    line >> command;
    const auto start = std::chrono::steady_clock::now();
    if (command == "open") {
      open(line);
    } else if (command == "inputs") {
      line >> sets_;
      make_inputs();
    } else if (command == "results") {
      Results results;
      run(line, &results);
      std::string path;
      line >> path;
      write_results(path, results);
    } else if (command == "run") {
      run(line, nullptr);
    } else if (command == "serve") {
      size_t clients = 0;
      std::string path;
      line >> clients >> path;
      work_->serve(clients, path);
    } else if (const auto number = work_ ? work_->inspect(command) : std::nullopt) {
      return *number;
    } else {
      throw std::runtime_error("unknown command " + command);
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  void open(std::istream& line) {
    work_.reset();
    request_ = {};
    std::string path;
    std::string modes;
    line >> request_.model >> modes >> request_.other_layout >> path;
    std::istringstream parts(modes);
    std::getline(parts, request_.mode, '+');
    for (std::string option; std::getline(parts, option, '+');) request_.options.insert(option);
    for (int64_t size = 0; line >> size;) request_.sizes.push_back(size);
    read_arrays(path, request_);
    work_ = open_(request_);
    request_.weights.clear();
    request_.state.clear();
    malloc_trim(0);  // Or those copies would count towards the contender's memory.
    sets_ = request_.input_sets.size();
    make_inputs();
  }

  void make_inputs() {
    work_->drop_inputs();
    next_set_ = 0;
    for (size_t set = 0; set < sets_; ++set) {
      work_->add_inputs(request_.input_sets[set % request_.input_sets.size()]);
    }
  }

  void run(std::istream& line, Results* results) {
    size_t runs = 0;
    line >> runs;
    for (size_t done = 0; done < runs; ++done) {
      work_->run(next_set_, results);
      if (++next_set_ == sets_) next_set_ = 0;
    }
    work_->finish();
  }

  std::function<std::unique_ptr<Work>(const Request&)> open_;
  Request request_;
  std::unique_ptr<Work> work_;
  size_t sets_ = 0;
  size_t next_set_ = 0;
};

}  // namespace

int serve(const std::function<std::unique_ptr<Work>(const Request&)>& open) {
  Session session(open);
  std::cout << std::setprecision(15) << 0 << std::endl;
  for (std::string text; std::getline(std::cin, text);) {
    std::istringstream line(text);
    try {
      const double seconds = session.answer(line);
      std::cout << seconds << std::endl;
    } catch (const std::exception& error) {
      std::cerr << text << ": " << error.what() << '\n';
      return 1;
    }
  }
  return 0;
}

}  // namespace bench
