// How many constants each enumeration of the ABI has. Generated from bindings/api; do not edit.
#pragma once

#include <cstdint>

namespace tenon {

enum class Kind : int32_t;
enum class Code : int32_t;
enum class Option : int32_t;
enum class Stat : int32_t;
enum class Cache : int32_t;
enum class Math : int32_t;
enum class ConvKernel : int32_t;
enum class Simd : int32_t;
enum class DType : int32_t;
enum class Role : int32_t;
enum class Occasion : int32_t;
enum class PlanFormat : int32_t;
enum class ProfileFormat : int32_t;
enum class ScatterMode : int32_t;
enum class QuantileMethod : int32_t;
enum class NormOrder : int32_t;
enum class FftNorm : int32_t;
enum class MelScale : int32_t;
enum class Interpolation : int32_t;
enum class GridPadding : int32_t;
enum class LossReduction : int32_t;
enum class Nonlinearity : int32_t;
enum class BlockFormat : int32_t;

constexpr int32_t constant_count(Kind) { return 15; }
constexpr int32_t constant_count(Code) { return 21; }
constexpr int32_t constant_count(Option) { return 22; }
constexpr int32_t constant_count(Stat) { return 31; }
constexpr int32_t constant_count(Cache) { return 4; }
constexpr int32_t constant_count(Math) { return 2; }
constexpr int32_t constant_count(ConvKernel) { return 6; }
constexpr int32_t constant_count(Simd) { return 4; }
constexpr int32_t constant_count(DType) { return 15; }
constexpr int32_t constant_count(Role) { return 5; }
constexpr int32_t constant_count(Occasion) { return 8; }
constexpr int32_t constant_count(PlanFormat) { return 2; }
constexpr int32_t constant_count(ProfileFormat) { return 2; }
constexpr int32_t constant_count(ScatterMode) { return 4; }
constexpr int32_t constant_count(QuantileMethod) { return 5; }
constexpr int32_t constant_count(NormOrder) { return 8; }
constexpr int32_t constant_count(FftNorm) { return 3; }
constexpr int32_t constant_count(MelScale) { return 2; }
constexpr int32_t constant_count(Interpolation) { return 3; }
constexpr int32_t constant_count(GridPadding) { return 3; }
constexpr int32_t constant_count(LossReduction) { return 3; }
constexpr int32_t constant_count(Nonlinearity) { return 2; }
constexpr int32_t constant_count(BlockFormat) { return 14; }

}  // namespace tenon
