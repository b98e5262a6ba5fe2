// Copies blocks of a matrix in any layout into the rows of a panel: MatmulKernels::pack.
// Include this after product_lanes-inl.h.
#if defined(TENON_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_PACK_INL_H
#undef TENON_PACK_INL_H
#else
#define TENON_PACK_INL_H
#endif

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::products {

// Calls `body` with a value of the type in which a matrix's elements are stored.
template <class T, class Body>
HWY_INLINE void with_stored_type(const Matrix& matrix, const Body& body) {
  if constexpr (std::is_same_v<T, float>) {
    if (matrix.dtype == DType::kF16) return body(F16());
    if (matrix.dtype == DType::kBf16) return body(Bf16());
  }
  body(T());
}

template <class T, class Stored>
void pack_rows(Matrix from, int64_t rows, int64_t columns, std::byte* to, int64_t to_stride) {
  if (from.row_stride == columns * kSize<Stored> && to_stride == columns * kSize<T>) {
    columns *= std::exchange(rows, 1);
  }
  for (int64_t row = 0; row < rows; ++row, from.data += from.row_stride, to += to_stride) {
    int64_t c = 0;
#pragma GCC unroll 4
    for (; c + kLanes<T> <= columns; c += kLanes<T>) {
      store<T>(load<T, Stored>(from.data + c * kSize<Stored>), to + c * kSize<T>);
    }
    if (c < columns) {
      store<T>(load_first<T, Stored>(from.data + c * kSize<Stored>, columns - c),
               to + c * kSize<T>);
    }
  }
}

template <class T, class Stored>
void pack_elements(Matrix from, int64_t rows, int64_t columns, std::byte* to, int64_t to_stride) {
  for (int64_t row = 0; row < rows; ++row, to += to_stride) {
    store<T>(hn::Zero(Tag<T>()), to + (columns - 1) / kLanes<T> * kVectorBytes<T>);
    for (int64_t c = 0; c < columns; ++c)
      reinterpret_cast<T*>(to)[c] = read<T, Stored>(from.at(row, c));
  }
}

#if HWY_TARGET != HWY_SCALAR

// A vector's worth of contiguous columns. Addressed from every fourth, they need few registers.
struct WholeColumns {
  static constexpr int64_t kQuads = kLanes<float> / 4;

  HWY_INLINE explicit WholeColumns(const Matrix& from)
      : stride(from.column_stride), thrice(opaque(3 * stride)) {
    for (int64_t quad = 0; quad < kQuads; ++quad) quads[quad] = from.at(0, 4 * quad);
  }
  HWY_INLINE void go_down(int64_t bytes) {
    for (const std::byte*& quad : quads) quad = opaque(quad + bytes);
  }
  HWY_INLINE const std::byte* at(int64_t quad, int64_t column) const {
    return quads[quad] + (column == 3 ? thrice : column * stride);
  }
  HWY_INLINE static Vector<float> padded(Vector<float> row) { return row; }

  const std::byte* quads[kQuads];
  int64_t stride;
  int64_t thrice;  // x86 scales an index by 2, but not by 3.
};

// Fewer than that. The last one stands in for those that are missing.
struct LastColumns {
  HWY_INLINE LastColumns(const Matrix& from, int64_t count)
      : present(hn::FirstN(Tag<float>(), count)) {
    for (int64_t c = 0; c < kLanes<float>; ++c) columns[c] = from.at(0, std::min(c, count - 1));
  }
  HWY_INLINE void go_down(int64_t bytes) { offset += bytes; }
  HWY_INLINE const std::byte* at(int64_t quad, int64_t column) const {
    return columns[4 * quad + column] + offset;
  }
  HWY_INLINE Vector<float> padded(Vector<float> row) const {
    return hn::IfThenElseZero(present, row);
  }

  hn::Mask<Tag<float>> present;
  const std::byte* columns[kLanes<float>];
  int64_t offset = 0;
};

// Four elements from every fourth column, side by side. Loads do this half of a transposition,
// which spares the one port that shuffles.
template <class Stored, class D, class Columns>
HWY_INLINE hn::Vec<D> load_quads(D d, const Columns& columns, int64_t column, int64_t quad = 0) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return load_as<Stored>(d, columns.at(quad, column));
  } else {
    hn::Half<D> half;
    return hn::Combine(d, load_quads<Stored>(half, columns, column, quad + hn::MaxLanes(half) / 4),
                       load_quads<Stored>(half, columns, column, quad));
  }
}

// Four rows at a time, of which the last four may overlap those before.
template <class Stored, class Columns>
HWY_INLINE void transpose(Columns columns, int64_t rows, int64_t column_stride, std::byte* to,
                          int64_t to_stride) {
  Tag<float> d;
  auto put = [&](Vector<float> row) HWY_ATTR {
    store<float>(columns.padded(row), to);
    to += to_stride;
  };
  const int64_t ahead = kLanes<float> * column_stride;
  for (uint64_t turn = 0; rows > 0; rows -= 4, ++turn) {
    if (HWY_UNLIKELY(rows < 4)) {
      columns.go_down((rows - 4) * kSize<Stored>);
      to += (rows - 4) * to_stride;
    }
    // Over four turns, a line of each of the next columns.
    int64_t next = opaque(ahead + static_cast<int64_t>(turn % 4) * column_stride);
#pragma GCC unroll 4
    for (int64_t quad = 0; quad < WholeColumns::kQuads; ++quad) {
      prefetch<kToLevel2>(as_number(columns.at(quad, 0)) + next);
    }
    auto a = load_quads<Stored>(d, columns, 0);
    auto b = load_quads<Stored>(d, columns, 1);
    auto c = load_quads<Stored>(d, columns, 2);
    auto e = load_quads<Stored>(d, columns, 3);
    auto even = hn::InterleaveLower(d, a, c);
    auto odd = hn::InterleaveLower(d, b, e);
    put(hn::InterleaveLower(d, even, odd));
    put(hn::InterleaveUpper(d, even, odd));
    even = hn::InterleaveUpper(d, a, c);
    odd = hn::InterleaveUpper(d, b, e);
    put(hn::InterleaveLower(d, even, odd));
    put(hn::InterleaveUpper(d, even, odd));
    columns.go_down(4 * kSize<Stored>);
  }
}

template <class Stored>
void pack_columns(Matrix from, int64_t rows, int64_t columns, std::byte* to, int64_t to_stride) {
  int64_t first = 0;
  for (; first + kLanes<float> <= columns; first += kLanes<float>, to += kVectorBytes<float>) {
    transpose<Stored>(WholeColumns(from.from(0, first)), rows, from.column_stride, to, to_stride);
  }
  if (first == columns) return;
  transpose<Stored>(LastColumns(from.from(0, first), columns - first), rows, from.column_stride, to,
                    to_stride);
}

#endif

template <class T>
void pack(const Matrix& from, int64_t rows, int64_t columns, std::byte* to, int64_t to_stride) {
  with_stored_type<T>(from, [&]<class Stored>(Stored) {
    if (from.column_stride == kSize<Stored>) {
      return pack_rows<T, Stored>(from, rows, columns, to, to_stride);
    }
#if HWY_TARGET != HWY_SCALAR
    if constexpr (std::is_same_v<T, float>) {
      if (from.row_stride == kSize<Stored> && rows >= 4) {
        return pack_columns<Stored>(from, rows, columns, to, to_stride);
      }
    }
#endif
    pack_elements<T, Stored>(from, rows, columns, to, to_stride);
  });
}

}  // namespace tenon::cpu::HWY_NAMESPACE::products
HWY_AFTER_NAMESPACE();

#endif
