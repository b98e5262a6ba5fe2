// Bounds on what unread results keep alive: measuring a pending chain again, and choosing what to
// compute when all of a device's chains together hold too much.
#pragma once

#include "runtime/device.h"

namespace tenon {

// A node notes its chain's length and bytes, and any exemption from the limits, when it is
// recorded. This brings those beneath `root` up to date with what has been computed since. It needs
// the graph lock.
void measure_again(Node& root);

// The pending tensors to compute, operands first, if buffers that only such tensors keep alive have
// come near the limit on pending bytes. Each is far smaller than what it lets go of.
Tensors worth_computing(Device& device);

}  // namespace tenon
