// This folder's sources, which are compiled as one.
#include "memory/buffer.cpp"
#include "memory/counted_source.cpp"
#include "memory/panels.cpp"
#include "memory/pool.cpp"
#include "memory/reading.cpp"
#include "memory/run_queue.cpp"
#include "memory/workers.cpp"
