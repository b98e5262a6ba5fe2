// Sends one rank's store to all the others.
#pragma once

#include <tenon.h>

namespace tenon::mpi {

void broadcast_store(tn_store store, int64_t root);

}  // namespace tenon::mpi
