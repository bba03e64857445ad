const POINT = 46;
const ZERO = 48;
const ZEROS = 0x30303030;
/** A double holds every whole number of this many digits. */
export const EXACT_DIGITS = 15;
/** How far past a cell's start a read can reach. */
const REACH = 24;

/** Reads runs of cells that are whole numbers, four bytes at a time. This is most of the work on a large wide file. */
export class PlainNumbers {
  view: DataView = new DataView(new ArrayBuffer(0));
  /** The column of the next cell. */
  column = 0;

  constructor(
    /** Each column's place in a row. -1 is skipped, and any lower value ends a run. */
    private readonly slots: Int32Array,
    private readonly separator: number,
  ) {}

  /** Fills the row at `base`, and returns the start of the first cell that is anything else or ends its line. */
  read(from: number, values: Float64Array, base: number): number {
    const { view, slots } = this;
    // Each `| 0` spares V8 a check, and together they save a third of the time.
    const separator = this.separator | 0;
    const limit = (view.byteLength - REACH) | 0;
    const zeroCell = ZERO | (separator << 8);
    const row = base | 0;
    let column = this.column | 0;
    let at = from | 0;
    for (; ; column = (column + 1) | 0) {
      const slot = slots[column] as number;
      if (slot < -1 || at >= limit) break;
      let word = view.getInt32(at, true);
      let value = 0;
      let end = at;
      if ((word & 0xffff) === zeroCell) end = (at + 1) | 0;
      else {
        // Digits become 0 to 9, and only those stay under 16 when 6 is added.
        for (let four = word ^ ZEROS; (((four + 0x06060606) | four) & 0xf0f0f0f0) === 0; four = word ^ ZEROS) {
          const pairs = (Math.imul(four, 10) + (four >>> 8)) & 0x00ff00ff;
          value = value * 10_000 + (Math.imul(pairs, (100 << 16) + 1) >>> 16);
          end = (end + 4) | 0;
          // A longer number stops here, at a byte that is no separator.
          word = ((end - at) | 0) > EXACT_DIGITS ? 0 : view.getInt32(end, true);
        }
        for (; ((word & 0xff) - ZERO) >>> 0 < 10; word >>= 8, end = (end + 1) | 0) value = value * 10 + (word & 0xf);
        if (end === at) break;
        if ((word & 0xff) !== separator) {
          // pandas adds ".0".
          if ((word & 0xff) !== POINT || view.getUint16(end + 1, true) !== zeroCell) break;
          end = (end + 2) | 0;
        }
      }
      if (slot >= 0) values[(row + slot) | 0] = value;
      at = (end + 1) | 0;
    }
    this.column = column;
    return at;
  }
}
