// Stepping a board, several generations for each pass through memory.
//
// A thread takes WORDS words of a row, and walks down a band of rows. Each row that it reads goes through a chain of
// stages, one for each generation, so nothing between the first and the last generation leaves the registers.
//
// Cells to the west and east come from the neighbouring lanes of the warp. The first and last lanes each lack one
// neighbour, so they write nothing and only supply the other 30. Where a row ends, the next lane starts on the next
// sheet or band, which keeps warps full on narrow boards. Those two lanes pass each other wrong cells, but the error
// spreads by one cell in each generation, and so stays within the margins.
//
// __init__.py defines PLANES, SHEETS, WORDS, GENERATIONS, WRAPS and UNROLLED ahead of this source, and inserts `Stage`.

constexpr int WRITING_LANES = LANES - 2;
constexpr int FAR = 1 << 30;  // more rows than any band has
constexpr int AND_OF_THREE = 0x80;

template <int TABLE> INLINE Word lop3(Word a, Word b, Word c) {
  Word result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
  return result;
}

struct alignas(sizeof(Word) * WORDS) Piece {
  Word word[WORDS];
};

struct Row {
  Piece plane[PLANES];

  // Clear the cells that are not in both masks.
  INLINE void keep(const Piece& columns, Word whole_row) {
#pragma unroll
    for (int k = 0; k < PLANES * WORDS; ++k) {
      Word& word = plane[k / WORDS].word[k % WORDS];
      word = lop3<AND_OF_THREE>(word, columns.word[k % WORDS], whole_row);
    }
  }
};

// The cells to which a birth beyond each wall bounces.
struct Walls {
  Piece west, east;
  Word north, south, front, back;
};

INLINE Word from_west(Word own) { return __shfl_up_sync(ALL_LANES, own, 1); }
INLINE Word from_east(Word own) { return __shfl_down_sync(ALL_LANES, own, 1); }
INLINE Word all_if(bool condition) { return condition ? ~0u : 0u; }
INLINE bool is_within(Long at, Long side) { return Bits(at) < Bits(side); }
INLINE int clamped(Long rows) { return rows < -FAR ? -FAR : rows > FAR ? FAR : rows; }
INLINE Long wrapped(Long at, Long side) { return (at % side + side) % side; }

@STAGE@

// The rows of the board, counted from the first row of a band. Tests on 32 bits cost half as much as those on 64.
struct Rows {
  int first, stop;

  INLINE bool has(int row) const { return unsigned(row - first) < unsigned(stop) - unsigned(first); }
};

// Reads one thread's piece of each row in turn, from its own sheet and the two beside it. Beyond a wall it gives zeros.
struct Reader {
  const Word* tops[SHEETS];  // null beyond a wall
  Long offset;  // of the next row, in words

  INLINE Reader(const Board& board, const Word* cells, Long word, Long first_y, Long z) {
    offset = (WRAPS ? wrapped(first_y, board.height) : first_y) * board.stride;
#pragma unroll
    for (int k = 0; k < SHEETS; ++k) {
      const Long beside = z + k - SHEETS / 2, sheet = WRAPS ? wrapped(beside, board.depth) : beside;
      tops[k] = is_within(sheet, board.depth) ? cells + board.row_at(0, 0, sheet) + word : nullptr;
    }
  }

  INLINE void next(const Board& board, Row* sheets, bool is_on_board) {
#pragma unroll
    for (int k = 0; k < SHEETS; ++k) {
      const bool there = WRAPS || (is_on_board && (k == SHEETS / 2 || tops[k]));
#pragma unroll
      for (int plane = 0; plane < PLANES; ++plane)
        sheets[k].plane[plane] = there ? *(const Piece*)(tops[k] + board.row_at(plane, 0, 0) + offset) : Piece{};
    }
    offset += board.stride;
    if (WRAPS && offset == board.height * board.stride) offset = 0;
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

  const Rows rows{clamped(-first), clamped(board.height - first)};
  const unsigned rows_to_write = !writes ? 0 : rows.stop < band ? rows.stop : band;
  Long written = board.row_at(0, first - 2 * STAGES, z) + word;

  Stage stages[STAGES] = {};
  Reader reader(board, source, word, first - STAGES, z);
  Row coming[SHEETS];
  reader.next(board, coming, rows.has(-STAGES));
  // Each stage lags a row behind the one before it, and its first two answers lack the rows above them.
#pragma unroll 1
  for (int start = -2 * STAGES; start < band; start += UNROLLED) {
#pragma unroll
    for (int turn = start; turn < start + UNROLLED; ++turn, written += board.stride) {
      Row sheets[SHEETS];
#pragma unroll
      for (int k = 0; k < SHEETS; ++k) sheets[k] = coming[k];
      reader.next(board, coming, rows.has(turn + STAGES + 1));  // a turn early, so that gates fill the wait for memory

      Row& row = sheets[0];
#pragma unroll
      for (int stage = 0; stage < STAGES; ++stage) {
        const int y = turn + (STAGES - 1 - stage);
        walls.north = all_if(y == rows.first + 1), walls.south = all_if(y == rows.stop - 2);
        row = stages[stage].next(sheets, walls);
        if (!WRAPS) row.keep(inside, all_if(rows.has(y)));
      }

      if (unsigned(turn) < rows_to_write) {
#pragma unroll
        for (int plane = 0; plane < PLANES; ++plane)
          *(Piece*)(target + written + board.row_at(plane, 0, 0)) = row.plane[plane];
      }
    }
  }
}

KERNEL step_once(const Board* board, const Word* __restrict__ source, Word* __restrict__ target, Long band) {
  walk<1>(*board, source, target, band);
}

KERNEL step_many(const Board* board, const Word* __restrict__ source, Word* __restrict__ target, Long band) {
  walk<GENERATIONS>(*board, source, target, band);
}

INLINE Word cell_at(const Word* row, Long x) { return row[(x + MARGIN) / BITS] >> (x + MARGIN) % BITS & 1; }

// Returns `count` cells from x eastwards, in a row that wraps. The higher bits of the result mean nothing.
INLINE Word wrapped_cells(const Word* row, Long width, Long x, int count) {
  if (0 <= x && x + count <= width) {
    const Word* at = row + (x + MARGIN) / BITS;
    return __funnelshift_r(at[0], at[1], (x + MARGIN) % BITS);
  }
  Word cells = 0;
  for (int k = 0; k < count; ++k) cells |= cell_at(row, wrapped(x + k, width)) << k;
  return cells;
}

// Runs before each step on a torus, with a thread for each row. It copies a cell for each generation from each end of
// the row into the opposite margin. A row with fewer cells than that is repeated.
KERNEL wrap_ghosts(const Board* board, Word* cells, Long generations) {
  if (thread_number() >= board->planes * board->depth * board->height) return;
  Word* row = cells + thread_number() * board->stride;
  const Long width = board->width;
  const Word west = wrapped_cells(row, width, width - generations, generations);
  const Word east = wrapped_cells(row, width, 0, generations);
  Word* end = row + (width + MARGIN) / BITS;
  const int used = width % BITS;
  row[MARGIN / BITS - 1] = west << (BITS - generations);
  end[0] = (end[0] & low_bits(used)) | east << used;
  if (used) end[1] = east >> (BITS - used);
}
