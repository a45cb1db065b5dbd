// How a board lies in a device's memory. Every kernel's source starts with this.

#define KERNEL extern "C" __global__ void
#define INLINE __device__ __forceinline__

typedef unsigned Word;
typedef long long Long;
typedef unsigned long long Bits;

constexpr int BITS = 32, LANES = 32;
constexpr Word ALL_LANES = ~0u;
constexpr int MARGIN = 32;

// Words are indexed [plane, z, y, word], and cell x of a row is its bit x + MARGIN. At least MARGIN more bits follow
// the last cell. Between walls these margins are empty. On a torus, each launch starts with copies of the cells from
// the other end of the row in them (ghosts), and leaves bits there that mean nothing.
struct Board {
  Long width, height, depth, planes;
  Long stride;  // words from one row to the next: a multiple of 4, for vector loads

  INLINE Long row_at(Long plane, Long y, Long z) const { return ((plane * depth + z) * height + y) * stride; }
};

INLINE Long thread_number() { return Long(blockIdx.x) * blockDim.x + threadIdx.x; }
INLINE Long ceiling(Long amount, Long unit) { return (amount + unit - 1) / unit; }
INLINE Word low_bits(Long count) { return count <= 0 ? 0u : count >= BITS ? ~0u : (1u << count) - 1; }

// Returns the bits, in one word of a row, that belong to the cells from `first` up to `stop`.
INLINE Word bits_between(Long word, Long first, Long stop) {
  return low_bits(stop + MARGIN - word * BITS) & ~low_bits(first + MARGIN - word * BITS);
}
