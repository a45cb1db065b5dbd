// Stepping a board, several generations for each pass through memory.
//
// A thread takes WORDS words of a row, and walks down a band of rows. Each row that it reads goes through a chain of
// stages, one for each generation, so nothing between the first and the last generation leaves the registers.
//
// Cells to the west and east come from the neighbouring lanes of the warp. Its first and last lane have no neighbour,
// so they only serve the other 30. Lanes run on from the end of one row into the next sheet or band, which keeps warps
// full on narrow boards: what they then take from each other is wrong, but spoils only the margins.

constexpr int WRITING_LANES = LANES - 2;

struct alignas(sizeof(Word) * WORDS) Piece {
  Word word[WORDS];
};

struct Row {
  Piece plane[PLANES];
};

// The cells to which a birth beyond each wall bounces.
struct Walls {
  Piece west, east;
  Word north, south, front, back;
};

template <int TABLE> INLINE Word lop3(Word a, Word b, Word c) {
  Word result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
  return result;
}

INLINE Word from_west(Word own) { return __shfl_up_sync(ALL_LANES, own, 1); }
INLINE Word from_east(Word own) { return __shfl_down_sync(ALL_LANES, own, 1); }
INLINE Word all_if(bool condition) { return condition ? ~0u : 0u; }
INLINE bool is_within(Long at, Long side) { return Bits(at) < Bits(side); }
INLINE Long wrapped(Long at, Long side) { return (at % side + side) % side; }

@STAGE@

// Reads one thread's piece of row after row, in its own sheet and those beside it. Beyond a wall it reads no cells.
struct Reader {
  const Word* tops[SHEETS];  // null beyond a wall
  Long y;

  INLINE Reader(const Board& board, const Word* cells, Long word, Long first_y, Long z) {
    y = WRAPS ? wrapped(first_y, board.height) : first_y;
#pragma unroll
    for (int k = 0; k < SHEETS; ++k) {
      const Long beside = z + k - SHEETS / 2, sheet = WRAPS ? wrapped(beside, board.depth) : beside;
      tops[k] = is_within(sheet, board.depth) ? cells + board.row_at(0, 0, sheet) + word : nullptr;
    }
  }

  INLINE void next(const Board& board, Row* sheets) {
#pragma unroll
    for (int k = 0; k < SHEETS; ++k) {
      const bool there = WRAPS || (tops[k] && is_within(y, board.height));
#pragma unroll
      for (int plane = 0; plane < PLANES; ++plane)
        sheets[k].plane[plane] = there ? *(const Piece*)(tops[k] + board.row_at(plane, y, 0)) : Piece{};
    }
    y = WRAPS && y + 1 == board.height ? 0 : y + 1;
  }
};

template <int STAGES> INLINE void walk(const Board board, const Word* source, Word* target, int band) {
  const Long columns = board.stride / WORDS, walks = columns * board.depth * ceiling(board.height, band);
  const int lane = threadIdx.x % LANES;
  const Long wanted = thread_number() / LANES * WRITING_LANES + lane - 1;
  const bool writes = 0 < lane && lane <= WRITING_LANES && wanted < walks;
  const Long number = is_within(wanted, walks) ? wanted : 0;  // a lane with no work must still take part in shuffles
  const Long word = number % columns * WORDS, z = number / columns % board.depth;
  const Long first = number / columns / board.depth * band;

  Walls walls;
  Piece inside;
  walls.front = all_if(z == 1), walls.back = all_if(z == board.depth - 2);
#pragma unroll
  for (int k = 0; k < WORDS; ++k) {
    inside.word[k] = bits_between(word + k, 0, board.width);
    walls.west.word[k] = bits_between(word + k, 1, 2);
    walls.east.word[k] = bits_between(word + k, board.width - 2, board.width - 1);
  }

  Stage stages[STAGES] = {};
  Reader reader(board, source, word, first - STAGES, z);
  Row coming[SHEETS];
  reader.next(board, coming);
  // Each stage lags a row behind the one before it, and its first two answers lack the rows above them.
#pragma unroll UNROLLED
  for (int turn = -2 * STAGES; turn < band; ++turn) {
    Row sheets[SHEETS];
#pragma unroll
    for (int k = 0; k < SHEETS; ++k) sheets[k] = coming[k];
    reader.next(board, coming);  // a turn early, so that the wait for memory is spent on gates

    Row& row = sheets[0];
#pragma unroll
    for (int stage = 0; stage < STAGES; ++stage) {
      const Long y = first + turn + (STAGES - 1 - stage);
      walls.north = all_if(y == 1), walls.south = all_if(y == board.height - 2);
      row = stages[stage].next(sheets, walls);
      if (!WRAPS) {
#pragma unroll
        for (int k = 0; k < PLANES * WORDS; ++k)
          row.plane[k / WORDS].word[k % WORDS] &= inside.word[k % WORDS] & all_if(is_within(y, board.height));
      }
    }

    if (writes && turn >= 0 && first + turn < board.height) {
#pragma unroll
      for (int plane = 0; plane < PLANES; ++plane)
        *(Piece*)(target + board.row_at(plane, first + turn, z) + word) = row.plane[plane];
    }
  }
}

KERNEL step_once(const Board* board, const Word* __restrict__ source, Word* __restrict__ target, Long band) {
  walk<1>(*board, source, target, band);
}

KERNEL step_many(const Board* board, const Word* __restrict__ source, Word* __restrict__ target, Long band) {
  walk<GENERATIONS>(*board, source, target, band);
}

INLINE void copy_cell(Word* row, Long from, Long to) {
  const Word alive = row[(from + MARGIN) / BITS] >> (from + MARGIN) % BITS & 1;
  Word& word = row[(to + MARGIN) / BITS];
  word = (word & ~(1u << (to + MARGIN) % BITS)) | alive << (to + MARGIN) % BITS;
}

// Before a step on a torus: continue each row into its margins. A row narrower than that repeats. A thread a row.
KERNEL wrap_ghosts(const Board* board, Word* cells, Long generations) {
  if (thread_number() >= board->planes * board->depth * board->height) return;
  Word* row = cells + thread_number() * board->stride;
  for (Long k = 0; k < generations; ++k) {
    copy_cell(row, k, board->width + k);
    copy_cell(row, board->width - 1 - k, -1 - k);
  }
}
