// This folder's sources, which are compiled as one.
#include "graph/custom.cpp"
#include "graph/history.cpp"
#include "graph/node.cpp"
#include "graph/node_index.cpp"
#include "graph/primitive.cpp"
#include "graph/sizes.cpp"
#include "graph/tensor.cpp"
#include "graph/variable.cpp"
