// Products of blocks, on the kernels of kDot. A complex product is a real one of twice the depth
// and width, in which each row of b is followed by i times that row.
#include <algorithm>

#include "backend/cpu/linalg/blocks.h"
#include "kernels/cpu/matmul.h"

namespace tenon::cpu::linalg {
namespace {

// A block of a with these sides stays in the second-level cache, while panels of b pass it.
constexpr int64_t kBlockRows = 192;
constexpr int64_t kBlockRowBytes = 2048;

template <class T>
const MatmulKernels& products_for(const Team& team) {
  return matmul_kernels(sizeof(Real<T>) == 4 ? DType::kF32 : DType::kF64, team.level());
}

template <class R>
std::byte* bytes_at(R* place) {
  return reinterpret_cast<std::byte*>(place);
}

// Multiplies one block of a by panels of b, in one thread's workspace.
template <class R>
class PanelMultiplier {
 public:
  PanelMultiplier(const MatmulKernels& products, const Block<R>& a, Scratch& scratch)
      : products_(products),
        a_(a),
        offsets_(scratch.vector<int64_t>(a.rows)),
        panel_(scratch.vector<R>(a.columns * MatmulKernels::kWidestPanel * kLine<R>)),
        edge_(scratch.vector<R>(a.rows * kLine<R>)) {
    for (int64_t row = 0; row < a.rows; ++row) offsets_[row] = row * a.stride * int64_t{sizeof(R)};
  }

  // Where the caller packs a panel.
  Block<R> panel(int64_t width) const {
    int64_t stride = round_up(width, products_.lanes);
    if (stride != width) std::fill_n(panel_, a_.columns * stride, R(0));
    return {panel_, a_.columns, width, stride};
  }

  // The kernels store whole vectors, so the columns past the last of those go by way of `edge_`.
  void multiply(const Block<R>& c, const Block<R>& panel, bool adds, Lookahead next) const {
    const int64_t lanes = products_.lanes;
    auto run = [&](int64_t column, int64_t vectors, const Block<R>& to, bool accumulates) {
      products_.multiply({.a = bytes_at(a_.data),
                          .row_offsets = offsets_,
                          .rows = c.rows,
                          .a_step = sizeof(R),
                          .depth = a_.columns,
                          .b = bytes_at(panel.data + column),
                          .b_step = panel.stride * int64_t{sizeof(R)},
                          .vectors = vectors,
                          .sums = {bytes_at(to.data), to.stride * int64_t{sizeof(R)}, accumulates},
                          .lookahead = next});
    };
    int64_t whole = round_down(c.columns, lanes);
    if (whole > 0) run(0, whole / lanes, c, adds);
    if (whole == c.columns) return;
    Block<R> edge = {edge_, c.rows, c.columns - whole, lanes};
    run(whole, 1, edge, false);
    for (int64_t row = 0; row < c.rows; ++row) {
      R* to = c[row] + whole;
      for (int64_t i = 0; i < edge.columns; ++i) to[i] = adds ? to[i] + edge[row][i] : edge[row][i];
    }
  }

 private:
  const MatmulKernels& products_;
  Block<R> a_;
  int64_t* offsets_;
  R* panel_;
  R* edge_;
};

template <class T>
void pack_panel(const RowKernels<T>& kernels, const Block<Real<T>>& panel, const Factor<T>& b,
                Real<T> sign) {
  // For complex numbers, this is every other row.
  Block<T> rows = {reinterpret_cast<T*>(panel.data), b.rows(), b.columns(), panel.stride};
  b.is_adjoint ? kernels.transpose(rows, b.block, sign, true) : kernels.scale(rows, b.block, sign);
  if constexpr (kIsComplex<T>) {
    Block<T> turned = {reinterpret_cast<T*>(panel[1]), rows.rows, rows.columns, rows.stride};
    kernels.scale(turned, rows, T(0, 1));
  }
}

// One thread's rows and columns of a product. Column `diagonal` of its first row is on c's
// diagonal.
template <class T>
void multiply_piece(const Team& alone, const Block<T>& c, Update update, const Factor<T>& a,
                    const Factor<T>& b, int64_t diagonal) {
  constexpr int64_t kDepth = kBlockRowBytes / sizeof(T);
  const MatmulKernels& products = products_for<T>(alone);
  const int64_t panel_width = products.panel_vectors * products.lanes / kParts<T>;
  int64_t first_column = 0;
  if (update == Update::kSubtractUpper) {
    first_column = round_down(std::max<int64_t>(diagonal, 0), panel_width);
    if (diagonal >= c.columns) return;
  }
  for (int64_t done = 0; done < a.columns(); done += kDepth) {
    int64_t depth = std::min(kDepth, a.columns() - done);
    Scratch scratch(alone.thread_workspace());
    Block<T> left = a.part(0, done, c.rows, depth).block;
    if (a.is_adjoint) {
      Block<T> packed = scratch.matrix<T>(c.rows, depth);
      alone.kernels<T>().transpose(packed, left, 1, true);
      left = packed;
    }
    PanelMultiplier multiplier(products, as_reals(left), scratch);
    for (int64_t column = first_column; column < c.columns; column += panel_width) {
      int64_t width = std::min(panel_width, c.columns - column);
      int64_t rows = c.rows;
      if (update == Update::kSubtractUpper) rows = std::min(rows, column + width - diagonal);
      Block<Real<T>> panel = multiplier.panel(kParts<T> * width);
      pack_panel(alone.kernels<T>(), panel, b.part(done, column, depth, width),
                 update == Update::kStore ? 1 : -1);
      Lookahead next;
      if (!b.is_adjoint && column + width < c.columns) {
        next = {bytes_at(b.block[done] + column + width), width * int64_t{sizeof(T)},
                b.block.stride * int64_t{sizeof(T)}};
      }
      multiplier.multiply(as_reals(c.part(0, column, rows, width)), panel,
                          update != Update::kStore || done > 0, next);
    }
  }
}

}  // namespace

template <class T>
void multiply(const Team& team, const Block<T>& c, Update update, const Factor<T>& a,
              const Factor<T>& b) {
  // Each piece packs its own operands, which costs little unless it is narrow or low.
  constexpr int64_t kMostWantedPieces = 64;
  constexpr int64_t kFewestColumns = 8 * kLine<T>;
  constexpr int64_t kFewestRows = 48;
  constexpr int64_t kTileRows = 6;
  if (c.rows == 0 || c.columns == 0) return;
  double work =
      static_cast<double>(c.rows) * divide_up(c.columns, kLine<T>) * a.columns() * kParts<T>;
  int64_t wanted = team.is_alone() ? 1 : std::min(product_pieces(work), kMostWantedPieces);
  int64_t per_row = divide_up(wanted, divide_up(c.rows, kBlockRows));
  Pieces columns = Pieces::of_at_most(std::max(divide_up(c.columns, per_row), kFewestColumns),
                                      c.columns, 4 * kLine<T>);
  int64_t height = divide_up(c.rows, divide_up(wanted, columns.count));
  Pieces rows = Pieces::of_at_most(std::clamp(height, kFewestRows, kBlockRows), c.rows, kTileRows);
  team.share(rows.count * columns.count, [&](int64_t piece, const Team& alone) {
    int64_t down = piece / columns.count;
    int64_t across = piece % columns.count;
    int64_t row = rows.first(down);
    int64_t column = columns.first(across);
    Block<T> own = c.part(row, column, rows.size_of(down), columns.size_of(across));
    multiply_piece(alone, own, update, a.part(row, 0, own.rows, a.columns()),
                   b.part(0, column, b.rows(), own.columns), row - column);
  });
}

int64_t multiply_workspace_bytes(DType dtype, int64_t side) {
  int64_t rows = std::min(side, kBlockRows);
  int64_t row_bytes = std::min(side * size_of(dtype), kBlockRowBytes);
  int64_t panel_rows = row_bytes / size_of(real_type(dtype));
  return rows * odd_lines(row_bytes) + whole_lines(rows * int64_t{sizeof(int64_t)}) +
         (panel_rows * MatmulKernels::kWidestPanel + rows) * kCacheLine;
}

}  // namespace tenon::cpu::linalg
