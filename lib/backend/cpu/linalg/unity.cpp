// Linear algebra's sources, which are compiled as one, apart from the rest of the back end. A
// header here only declares its templates, since this file sees every definition.
#include "backend/cpu/linalg/blocks.cpp"
#include "backend/cpu/linalg/cholesky.cpp"
#include "backend/cpu/linalg/diagonalize.cpp"
#include "backend/cpu/linalg/eig.cpp"
#include "backend/cpu/linalg/eigh.cpp"
#include "backend/cpu/linalg/linalg_kernel.cpp"
#include "backend/cpu/linalg/lu.cpp"
#include "backend/cpu/linalg/multiply.cpp"
#include "backend/cpu/linalg/qr.cpp"
#include "backend/cpu/linalg/reflectors.cpp"
#include "backend/cpu/linalg/svd.cpp"
#include "backend/cpu/linalg/triangular.cpp"
