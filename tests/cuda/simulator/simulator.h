// Controls the simulated driver, libtenon-simulator.so: what tests ask of it, and what stand-ins
// for other NVIDIA libraries need from it. Plain C, so that Python's ctypes can call it too.
//
// A *finding* is a mistake that the simulator has seen. Each is printed to standard error, and
// makes the next synchronising call fail, and every call after that one, as a fault of a real
// device does.
#pragma once

#include <cuda.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Sets the devices: "CAPABILITY[:MULTIPROCESSORS[:BYTES]]" for each, with commas between, such as
// "90,75:40:1000000". What is left out is an H100's, and "" is no device at all. The first value is
// that of TENON_SIMULATOR_DEVICES, or else "90". Live contexts see the change at once.
CUresult simulator_configure(const char* devices);

// Forgets findings, faults, launches, bank conflicts and planned failures. Live objects stay.
void simulator_reset(void);

// The findings since the last call, a line each; "" if there are none. Taking a finding before a
// synchronising call has met it keeps that call from failing. Text that this interface returns is
// valid until the same thread asks for more.
const char* simulator_take_findings(void);

// The name of each kernel and enqueued function that has run since the last call, a line each, in
// order, replays of graphs included. Work runs only once something waits for it.
const char* simulator_take_launches(void);

// A counter, by name; -1 if there is none of that name.
//   Live now:     "allocations", "allocated_bytes", "pinned_allocations", "pinned_bytes",
//                 "modules", "streams", "events", "graphs" (executable ones too), "contexts",
//                 "pending" (queued work)
//   Since reset:  "launches", "graph_launches", "module_loads", "copies", "synchronizations",
//                 "instructions" (each counted once for a warp)
int64_t simulator_count(const char* name);

// Makes the nth call from now, counting from 1, of a driver function whose name starts with
// `prefix` do nothing and return `error`: ("cuMemAlloc", 3, CUDA_ERROR_OUT_OF_MEMORY). That is no
// finding. An error that is sticky on a real device, such as CUDA_ERROR_LAUNCH_FAILED, is so here.
// One failure is planned at a time, and nth = 0 withdraws it. Returns how many calls the previous
// plan still had to wait for, so 0 if it has struck.
int64_t simulator_fail_call(const char* prefix, int64_t nth, CUresult error);

// One instruction that uses shared memory.
typedef struct SimulatorSharedAccess {
  int32_t line;        // In the PTX.
  int32_t loop_depth;  // How many loops it is in.
  int64_t executions;  // Once for a warp.
  int64_t conflicts;   // Passes through the banks beyond the fewest that its width allows.
} SimulatorSharedAccess;

// Describes the instructions that have run in kernels whose names contain `kernel`. Fills at most
// `capacity` entries, and returns how many there are.
size_t simulator_shared_accesses(const char* kernel, SimulatorSharedAccess* accesses,
                                 size_t capacity);

// Queues run(closure) on a stream like a kernel called `name`: it needs a current context, is
// delayed, and is captured into graphs, so it may run many times or never. release(closure), if not
// null, is called once when it can run no more, even if this call fails. Neither may call the
// driver.
CUresult simulator_enqueue(CUstream stream, const char* name, void (*run)(void* closure),
                           void (*release)(void* closure), void* closure);

// For use inside `run`: device memory as the host can reach it. Null, with a finding, if the range
// is not inside one allocation or, when reading, is not all written. Writing marks the whole range
// as written and keeps its contents, so ask for a strided operand one run of elements at a time.
const void* simulator_read(CUdeviceptr address, size_t bytes);
void* simulator_write(CUdeviceptr address, size_t bytes);

// Adds a finding of the caller's own, inside `run` or outside.
void simulator_report(const char* finding);

#ifdef __cplusplus
}
#endif
