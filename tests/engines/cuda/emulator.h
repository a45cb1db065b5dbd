// Enough of CUDA to run the product's kernels on a processor, as NVIDIA's manuals define it.
// The 32 lanes of a warp are coroutines that meet at each shuffle. The even warps run first and then the odd ones,
// so that one which writes over either neighbour's work is found out.

#include <stdlib.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __forceinline__ inline

static struct { unsigned x; } threadIdx, blockIdx, blockDim;

static inline unsigned emulated_lop3(int table, unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
  for (int row = 0; row < 8; ++row)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

#define asm(...) result = emulated_lop3(TABLE, a, b, c)  // the kernels' one line of assembly

typedef unsigned long long Wide;
static inline Wide joined(unsigned low, unsigned high) { return Wide(high) << 32 | low; }
static inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return joined(low, high) << by % 32 >> 32; }
static inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return joined(low, high) >> by % 32; }
static inline int __popc(unsigned word) { return __builtin_popcount(word); }
static inline int __ffs(unsigned word) { return __builtin_ffs(word); }
static inline int __clz(unsigned word) { return word ? __builtin_clz(word) : 32; }
static inline void atomicAdd(Wide* total, Wide value) { *total += value; }
static inline void atomicMax(Wide* most, Wide value) { *most = value > *most ? value : *most; }

static ucontext_t scheduler, lanes[32];
static char stacks[32][1 << 19];
static Wide offered[32], shared[32];
static int waiting;

static Wide shuffled(Wide own, int distance) {
  const int lane = threadIdx.x % 32, other = lane + distance;
  offered[lane] = own, ++waiting;
  swapcontext(&lanes[lane], &scheduler);
  return 0 <= other && other < 32 ? shared[other] : own;
}

template <class T> T __shfl_up_sync(unsigned, T own, int distance) { return shuffled(own, -distance); }
template <class T> T __shfl_down_sync(unsigned, T own, int distance) { return shuffled(own, distance); }

typedef void (*AnyKernel)(Wide, Wide, Wide, Wide, Wide, Wide);  // spare arguments do no harm
static AnyKernel running;
static const Wide* given;
static void run_lane() { running(given[0], given[1], given[2], given[3], given[4], given[5]); }

// Returns whether every lane of a warp took part in each of its shuffles. A device would hang or go wrong otherwise.
extern "C" bool launch(AnyKernel kernel, unsigned blocks, unsigned threads, const Wide* arguments) {
  running = kernel, given = arguments, blockDim.x = threads;
  const unsigned warps = blocks * threads / 32;
  for (unsigned turn = 0; turn < warps; ++turn) {
    const unsigned first = 32 * (turn < warps / 2 ? 2 * turn : 2 * turn - warps + 1);
    blockIdx.x = first / threads;
    for (int lane = 0; lane < 32; ++lane) {
      getcontext(&lanes[lane]);
      lanes[lane].uc_stack = {stacks[lane], 0, sizeof stacks[lane]}, lanes[lane].uc_link = &scheduler;
      makecontext(&lanes[lane], run_lane, 0);
    }
    do {
      waiting = 0;
      for (int lane = 0; lane < 32; ++lane) threadIdx.x = first % threads + lane, swapcontext(&scheduler, &lanes[lane]);
      for (int lane = 0; lane < 32; ++lane) shared[lane] = offered[lane];
    } while (waiting == 32);
    if (waiting) return false;
  }
  return true;
}
