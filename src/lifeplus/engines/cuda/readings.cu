// Kernels that count, compare and copy the cells of a board. Coordinates count from the board's corner, and may lie
// outside the board. cells.py defines ANY_STATE and the BASE constants ahead of this source.

struct Cells {
  const Board board;
  const Word* words;

  // Returns one plane's bits for the 32 cells from x eastwards.
  INLINE Word of_plane(Long plane, Long x, Long y, Long z) const {
    if (x <= -BITS || x >= board.width || y < 0 || y >= board.height || z < 0 || z >= board.depth) return 0;
    const Word* at = words + board.row_at(plane, y, z) + (x + MARGIN) / BITS;
    return __funnelshift_r(at[0], at[1], (x + MARGIN) % BITS) & low_bits(board.width - x) & ~low_bits(-x);
  }

  INLINE Word in_state(Long state, Long x, Long y, Long z) const {
    Word any = 0, equal = state >> board.planes ? 0u : ~0u;
    for (int plane = 0; plane < board.planes; ++plane) {
      const Word digit = of_plane(plane, x, y, z);
      any |= digit, equal &= state >> plane & 1 ? digit : ~digit;
    }
    return state == ANY_STATE ? any : equal;
  }
};

// Each thread reads one tile, which is a few rows of at most 32 cells.
struct Tile {
  Long x, y, z;
  bool exists;
};

struct Tiling {
  Long x, y, z;  // the first tile's corner
  Long width, height;  // of a tile
  Long across, down, deep;  // the number of tiles along each axis

  INLINE Tile own() const {
    const Long number = thread_number(), rows = number / across, sheets = rows / down;
    return {x + number % across * width, y + rows % down * height, z + sheets, sheets < deep};
  }
};

// These two functions combine the values of a warp, so that it needs only one atomic operation. Every lane must call.
INLINE void add_to(Bits* total, Bits value) {
  for (int gap = LANES / 2; gap; gap /= 2) value += __shfl_down_sync(ALL_LANES, value, gap);
  if (threadIdx.x % LANES == 0 && value) atomicAdd(total, value);
}

INLINE void raise_to(Bits* most, Bits value) {
  for (int gap = LANES / 2; gap; gap /= 2) {
    const Bits other = __shfl_down_sync(ALL_LANES, value, gap);
    value = other > value ? other : value;
  }
  if (threadIdx.x % LANES == 0 && value) atomicMax(most, value);
}

// Results start as zeros. A least coordinate is kept as the greatest of the complements.
struct Measures {
  Bits population, most[3], least_complement[3];
};

KERNEL measure(const Board* board, const Word* words, const Tiling* tiling, Measures* result, Long state) {
  const Cells cells{*board, words};
  const Tile tile = tiling->own();
  Word columns = 0;
  Long population = 0, top = 0, bottom = 0;
  for (Long y = tile.y; tile.exists && y < tile.y + tiling->height; ++y) {
    if (const Word row = cells.in_state(state, tile.x, y, tile.z)) {
      top = columns ? top : y, bottom = y;
      columns |= row, population += __popc(row);
    }
  }
  const Long least[] = {tile.x + __ffs(columns) - 1, top, tile.z};
  const Long most[] = {tile.x + BITS - 1 - __clz(columns), bottom, tile.z};
  add_to(&result->population, population);
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    raise_to(&result->most[axis], columns ? most[axis] : 0);
    raise_to(&result->least_complement[axis], columns ? ~least[axis] : 0);
  }
}

INLINE Bits power(Bits base, Long exponent) {
  Bits result = 1;
  for (; exponent; exponent /= 2, base *= base) result *= exponent % 2 ? base : 1;
  return result;
}

// Computes the sum that storage/fingerprint.py defines.
KERNEL fingerprint(const Board* board, const Word* words, const Tiling* tiling, Bits* result) {
  const Cells cells{*board, words};
  const Tile tile = tiling->own();
  Bits sum = 0;
  for (Long y = tile.y + tiling->height - 1; tile.exists && y >= tile.y; --y) {
    sum *= BASE_Y;
    for (int plane = 0; plane < cells.board.planes; ++plane) {
      const Word row = cells.of_plane(plane, tile.x, y, tile.z);
      Bits of_row = 0, weight = 1;
#pragma unroll
      for (int bit = 0; bit < BITS; ++bit, weight *= BASE_X) of_row += row >> bit & 1 ? weight : 0;
      sum += of_row << plane;
    }
  }
  add_to(result, sum * power(BASE_X, tile.x) * power(BASE_Y, tile.y) * power(BASE_Z, tile.z));
}

// The result stays 0 if the cells are equal. Both buffers have the same layout.
KERNEL compare(const Board* board, const Word* words, const Tiling* tiling, Bits* result, const Word* others) {
  const Cells these{*board, words}, those{*board, others};
  const Tile tile = tiling->own();
  Word differences = 0;
  for (Long y = tile.y; tile.exists && y < tile.y + tiling->height; ++y)
    for (int plane = 0; plane < these.board.planes; ++plane)
      differences |= these.of_plane(plane, tile.x, y, tile.z) ^ those.of_plane(plane, tile.x, y, tile.z);
  raise_to(result, differences);
}

// Tiles are single words, and the result is indexed [plane, z, y, word].
KERNEL window(const Board* board, const Word* words, const Tiling* tiling, Word* result) {
  const Cells cells{*board, words};
  const Tile tile = tiling->own();
  for (int plane = 0; tile.exists && plane < cells.board.planes; ++plane)
    result[plane * tiling->across * tiling->down * tiling->deep + thread_number()] =
        cells.of_plane(plane, tile.x, tile.y, tile.z);
}

// Blocks are 2^level cells a side, and the result is indexed [k, j, i]. No tile lies in two blocks.
struct Blocks {
  Long x, y, z, level, across, down;
};

KERNEL count_blocks(const Board* board, const Word* words, const Tiling* tiling, Bits* result, const Blocks* blocks,
                    Long state) {
  const Cells cells{*board, words};
  const Tile tile = tiling->own();
  Bits count = 0;
  for (Long y = tile.y; tile.exists && y < tile.y + tiling->height; ++y)
    count += __popc(cells.in_state(state, tile.x, y, tile.z) & low_bits(tiling->width));
  const Long i = (tile.x - blocks->x) >> blocks->level, j = (tile.y - blocks->y) >> blocks->level;
  const Long k = (tile.z - blocks->z) >> blocks->level;
  if (count) atomicAdd(result + (k * blocks->down + j) * blocks->across + i, count);
}
