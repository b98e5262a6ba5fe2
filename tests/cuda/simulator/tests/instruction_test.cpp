// Instructions, against values worked out from the PTX manual.
#include <bit>

#include "tests/rig.h"

namespace {

// A kernel around `body`, which finds its lane in `lane` and leaves its answer in r, or in d.
std::string kernel_around(const std::string& body) {
  return R"(
.version 9.0
.target sm_90
.address_size 64
.entry test(.param .u64 out) {
  .reg .pred p, q;
  .reg .b16 h, i;
  .reg .b32 r, s, t, lane;
  .reg .b64 d, e, to;
  mov.b32 lane, %laneid;
  mov.b32 r, 0;
  mov.b64 d, 0;
)" + body +
         R"(
  cvt.u64.u32 e, r;
  or.b64 d, d, e;
  ld.param.u64 to, [out];
  mad.wide.u32 to, lane, 8, to;
  st.global.u64 [to], d;
})";
}

struct Example {
  const char* body;
  uint64_t answer;
  int lane = 0;
};

constexpr Example kExamples[] = {
    {"mul.hi.s32 r, -2, 0x7FFFFFFF;", 0xFFFFFFFF},
    {"mul.hi.u64 d, -1, -1;", 0xFFFFFFFFFFFFFFFE},
    {"mul.wide.s16 r, -300, 300;", 0xFFFEA070},
    {"mad.wide.s32 d, -1, 2, 1;", UINT64_MAX},
    {"div.s32 r, -7, 2;", 0xFFFFFFFD},
    {"rem.s64 d, -7, 2;", UINT64_MAX},
    {"div.s32 r, 0x80000000, -1;", 0x80000000},
    {"shl.b32 r, 1, 32;", 0},
    {"shr.s32 r, -8, 40;", 0xFFFFFFFF},
    {"add.s16 h, 0xFFFF, 3; shr.u16 h, h, 1; cvt.u32.u16 r, h;", 1},
    {"min.s16 h, -1, 1; cvt.s64.s16 d, h;", UINT64_MAX},
    {"add.cc.u32 s, -1, 1; addc.cc.u32 s, -1, 0; addc.u32 r, 5, 0;", 6},
    {"sub.cc.u64 e, 0, 1; subc.u64 d, 5, 0;", 4},
    {"clz.b32 r, 1;", 31},
    {"popc.b64 r, -1;", 64},
    {"brev.b32 r, 6;", 0x60000000},
    {"bfind.shiftamt.u32 r, 16;", 27},
    {"bfe.s32 r, 0x0F00, 8, 4;", 0xFFFFFFFF},
    {"bfe.u64 d, 0xAB00000000, 32, 8;", 0xAB},
    {"bfi.b32 r, 0xFF, 0x1001, 4, 4;", 0x10F1},
    {"bmsk.clamp.b32 r, 28, 8;", 0xF0000000},
    {"shf.l.wrap.b32 r, 0x80000000, 1, 33;", 3},
    {"shf.r.clamp.b32 r, 1, 2, 40;", 2},
    {"prmt.b32 r, 0x33221180, 0x77665544, 0x8417;", 0xFF441177},
    {"lop3.b32 r, 0xF0, 0xCC, 0xAA, 0x96;", 0x96},
    {"mov.b64 {s, t}, 0x100000002; mov.b64 d, {t, s};", 0x200000001},
    {"cvt.s32.s8 r, 0x180;", 0xFFFFFF80},
    {"setp.lt.u32 p, -1, 0; selp.b32 r, 1, 2, p;", 2},
    {"setp.ltu.f32 p, 0f7FC00000, 0f00000000; selp.b32 r, 1, 2, p;", 1},
    {"setp.ne.f64 p, 0d7FF8000000000000, 0.0; selp.b32 r, 1, 2, p;", 2},
    {"mov.pred q, 1; setp.eq.and.s32 p, 1, 1, !q; selp.b32 r, 1, 2, p;", 2},
    {"sub.f32 r, 0f7F800000, 0f7F800000;", 0x7FFFFFFF},
    {"add.rp.f32 r, 1.0, 0f00000001;", 0x3F800001},
    {"add.rp.f32 s, 1.0, 1.0; add.rn.f32 r, 1.0, 0f00000001;", 0x3F800000},
    {"fma.rm.f64 d, 1.0, 1.0, 0d8000000000000001;", 0x3FEFFFFFFFFFFFFF},
    {"div.rz.f32 r, 1.0, 3.0;", 0x3EAAAAAA},
    {"mul.ftz.f32 r, 0f80800000, 0.5;", 0x80000000},
    {"add.sat.f32 r, 0.75, 0.75;", 0x3F800000},
    {"min.f32 r, 0f00000000, 0f80000000;", 0x80000000},
    {"max.f32 r, 0f7FC00000, 1.0;", 0x3F800000},
    {"max.NaN.f32 r, 0f7FC00000, 1.0;", 0x7FFFFFFF},
    {"copysign.f32 r, -1.0, 2.0;", 0xC0000000},
    {"add.f16x2 r, 0x3C004000, 0x3C004000;", 0x40004400},
    {"fma.rn.bf16 h, 0x3FC0, 0x3F81, 0x8001; cvt.u32.u16 r, h;", 0x3FC1},
    {"cvt.rn.f16x2.f32 r, 1.0, 2.0;", 0x3C004000},
    {"cvt.rni.s32.f32 r, 2.5;", 2},
    {"cvt.rmi.s32.f64 r, -0.5;", 0xFFFFFFFF},
    {"cvt.rzi.s32.f32 r, 0f7F800000;", 0x7FFFFFFF},
    {"cvt.rzi.u32.f32 r, -3.0;", 0},
    {"cvt.rzi.s32.f32 r, 0f7FC00000;", 0},
    {"cvt.rzi.s64.f32 d, 0f7FC00000;", 0x8000000000000000},
    {"cvt.rn.f32.u64 r, 0x8000008000000001;", 0x5F000001},
    {"cvt.rz.f64.s64 d, 0x7FFFFFFFFFFFFFFF;", 0x43DFFFFFFFFFFFFF},
    {"cvt.rna.tf32.f32 r, 0f3F801000;", 0x3F802000},
    {"shfl.sync.up.b32 r|p, lane, 2, 0x1800, -1;", 9, 9},
    {"shfl.sync.down.b32 r, lane, 2, 0x181F, -1;", 15, 13},
    {"shfl.sync.bfly.b32 r, lane, 5, 31, -1;", 4, 1},
    {"shfl.sync.idx.b32 r, lane, 3, 0x101F, -1;", 19, 30},
    {"setp.lt.u32 p, lane, 3; vote.sync.ballot.b32 r, p, -1;", 7},
    {"setp.lt.u32 p, lane, 3; vote.sync.all.pred q, p, -1; selp.b32 r, 1, 2, q;", 2},
    {"and.b32 s, lane, 1; match.any.sync.b32 r, s, -1;", 0xAAAAAAAA, 1},
    {"sub.s32 s, lane, 4; redux.sync.min.s32 r, s, -1;", 0xFFFFFFFC},
    {"setp.lt.u32 p, lane, 3; bar.red.popc.u32 r, 0, p;", 3},
    // Lanes leave the loop one by one, and are together again after it.
    {"again: add.u32 r, r, 1; setp.le.u32 p, r, lane; @p bra again; activemask.b32 r;", 0xFFFFFFFF},
    // Half of the lanes reach the shuffle by way of code that comes after it.
    {"setp.lt.u32 p, lane, 16; mov.b32 s, 1; @p bra aside; back: shfl.sync.bfly.b32 r, s, 16, 31, "
     "-1;"
     "bra end; aside: mov.b32 s, 2; bra back; end:",
     2, 31},
    {"table: .branchtargets one, two; and.b32 s, lane, 1; brx.idx s, table;"
     "one: add.u32 r, r, 1; two: add.u32 r, r, 2;",
     2, 1},
    {".local .b32 x; st.local.u8 [x], 0x80; ld.local.s8 d, [x];", 0xFFFFFFFFFFFFFF80},
    {".local .b32 x; st.local.u32 [x], 5; cvta.local.u64 e, x; atom.cas.b32 s, [e], 5, 9; ld.u32 "
     "r, [e];",
     9},
};

constexpr const char* kFragments = R"(
// Multiplies a 16 x 8 matrix by an 8 x 8 one and adds 1. A goes through cp.async and ldmatrix, with
// the last two values of its last row left out.
extern "C" __global__ void product(const float* a, const float* b, float* c) {
  __shared__ __align__(16) float tile[16][8];
  const int lane = threadIdx.x, g = lane / 4, t = lane % 4;
  const unsigned base = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               ::"r"(base + lane * 16), "l"(a + lane * 4), "r"(lane == 31 ? 8 : 16));
  asm volatile("cp.async.wait_all;");
  __syncwarp();
  unsigned x[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(base + lane % 16 * 32 + lane / 16 * 16));
  float d[4] = {1, 1, 1, 1};
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]),
        "r"(__float_as_uint(b[t * 8 + g])), "r"(__float_as_uint(b[(t + 4) * 8 + g])));
  for (int i = 0; i < 4; ++i) c[(g + i / 2 * 8) * 8 + 2 * t + i % 2] = d[i];
})";

}  // namespace

TEST_CASE_FIXTURE(Rig, "instructions give what the manual says") {
  for (const Example& example : kExamples) {
    INFO(std::string(example.body));
    const CUdeviceptr answers = allocate(32 * sizeof(uint64_t));
    REQUIRE(load(kernel_around(example.body)) == CUDA_SUCCESS);
    REQUIRE(run("test", {}, answers) == CUDA_SUCCESS);
    CHECK(download<uint64_t>(answers, 32)[example.lane] == example.answer);
  }
}

TEST_CASE_FIXTURE(Rig, "what the interpreter does not know keeps a module from loading") {
  for (const auto& [body, finding] :
       {std::pair{"dp4a.u32.u32 r, r, r, r;", "unknown opcode dp4a.u32.u32, at PTX line 13"},
        {"add.sat.s32 r, r, r;", "unknown opcode add.sat.s32"},
        {"atom.global.add.f32 r, [d], r;", "unknown opcode atom.global.add.f32"},
        {"mov.u32 r, %clock;", "unknown name '%clock'"},
        {"bra nowhere;", "unknown label 'nowhere'"},
        {"call test, (r);", "test is recursive"},
        {"add.u32 r, r;", "too few operands"},
        {"add.f32 r, r;", "too few operands"},
        {"{", "unexpected 'end of text'"}}) {
    const std::string source = kernel_around(body);
    INFO(source);
    CHECK(load(source) == CUDA_ERROR_INVALID_PTX);
    CHECK(found(finding));
  }
}

TEST_CASE_FIXTURE(Rig, "fragments from ldmatrix multiply as matrices, with operands cut to TF32") {
  std::vector<float> a(128);
  std::vector<float> b(64);
  for (int i = 0; i < 128; ++i) a[i] = static_cast<float>(i + 1);
  for (int i = 0; i < 64; ++i) b[i] = static_cast<float>(i * i % 13 + 1);
  std::vector<float> expected(128, 1);
  for (int i = 0; i < 126; ++i) {
    for (int n = 0; n < 8; ++n) expected[i / 8 * 8 + n] += a[i] * b[i % 8 * 8 + n];
    a[i] = std::bit_cast<float>(std::bit_cast<uint32_t>(a[i]) | 0x1FFF);
  }
  const CUdeviceptr c = allocate(128 * sizeof(float));
  REQUIRE(load(compile(kFragments)) == CUDA_SUCCESS);
  REQUIRE(run("product", {}, upload(a), upload(b), c) == CUDA_SUCCESS);
  CHECK(download<float>(c, 128) == expected);
}
