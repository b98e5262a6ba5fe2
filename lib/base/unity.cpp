// This folder's sources, which are compiled as one.
#include "base/dims.cpp"
#include "base/error.cpp"
#include "base/lru.cpp"
#include "base/opcode.cpp"
#include "base/os.cpp"
#include "base/scalar.cpp"
#include "base/shape.cpp"
#include "base/spin_lock.cpp"
