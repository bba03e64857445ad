import { type AtomicOp, bitsOf, type Expr, isFloat, type Place, type Program, type ValueType } from '../language/ir.js';
import { type Atomic, bare, braces, Printer, parameterType, type Wave } from './printer.js';
import { C_TYPES } from './support.js';

/** glibc has had vector forms of these since 2.22, which GCC calls once it is told of them. */
const VECTOR_MATHS = new Set(['exp', 'log', 'sin', 'cos', 'pow']);

/** A C string with the same bytes. */
const cString = (text: string): string =>
  `"${[...Buffer.from(text)].map((byte) => (byte < 32 || byte > 126 || '"\\?'.includes(String.fromCharCode(byte)) ? `\\${byte.toString(8).padStart(3, '0')}` : String.fromCharCode(byte))).join('')}"`;

const WHERE = 'in thread (%d, %d, %d) of block (%d, %d, %d)';

/** C for a block of one thread, which is also how each thread of a larger block sees its own statements. */
export class CpuPrinter extends Printer {
  protected readonly functionPrefix = 'static inline __attribute__((always_inline))';
  protected readonly unrollPragma = '#pragma GCC unroll';

  constructor(
    program: Program,
    protected readonly checked: boolean,
  ) {
    super(program);
  }

  protected id(name: string, axis: string): string {
    return name.charAt(0) + axis;
  }

  protected library(name: string, type: ValueType, args: string[]): string {
    if (!isFloat(type)) return `__builtin_${name}${bitsOf(type) === 64 ? 'll' : ''}(${args})`;
    const symbol = name + (type === 'f32' ? 'f' : '');
    if (!VECTOR_MATHS.has(name)) return `__builtin_${symbol}(${args.join(', ')})`;
    const simd =
      '#if __x86_64__ && !__clang__ && __has_include(<gnu/libc-version.h>)\n__attribute__((simd("notinbranch")))\n#endif';
    // Under its own name, GCC would merge sin with cos into a call that has no vector form.
    const alias = name === 'sin' ? `gk_${symbol}` : symbol;
    const declaration = `${C_TYPES[type]} ${alias}(${args.map(() => C_TYPES[type]).join(', ')})`;
    this.support.set(symbol, `${simd}\n${declaration} __asm__("${symbol}") __attribute__((const, nothrow));`);
    return `${alias}(${args.join(', ')})`;
  }

  /** Stops the kernel with a message that names the thread. */
  protected failure(format: string, args: string[] = []): string {
    return `fail(${[cString(`kernel ${this.program.name}: ${format}, ${WHERE}`), ...args].join(', ')}, tx, ty, tz, bx, by, bz)`;
  }

  protected position(index: Expr): string {
    return bare(this.expr(index));
  }

  protected subscript({ memory, index, text }: Place): string {
    if (!this.checked) return this.position(index);
    const failure = this.failure('`%s` is out of bounds: index %lld of an array of %d', ['text', 'at', 'length']);
    const check = `if (at < 0 || at >= (length)) ${failure}; at;`;
    this.support.set('AT', `#define AT(position, length, text) ({ long long at = (position); ${check} })`);
    return `AT(${this.expr(index)}, ${this.expr(memory.length)}, ${cString(text)})`;
  }

  protected override element(place: Place): string {
    return `${place.memory.name}[${this.subscript(place)}]`;
  }

  protected nativeAtomic(name: AtomicOp, type: ValueType, pointer: string, args: string[]): string | undefined {
    if (isFloat(type) || name === 'min' || name === 'max') return undefined;
    if (name === 'compareExchange') return `__sync_val_compare_and_swap(${pointer}, ${args.join(', ')})`;
    return `__atomic_${name === 'exchange' ? 'exchange_n' : `fetch_${name}`}(${pointer}, ${args}, __ATOMIC_RELAXED)`;
  }

  protected override atomic(stmt: Atomic): string {
    const { op, variable, place, args } = stmt;
    if (place.memory.space !== 'shared') return super.atomic(stmt);
    // A block stays on one core, so nothing else can touch its shared memory.
    const type = C_TYPES[variable.type];
    const body = `${type} old = *a; *a = ${this.atomicResult(op, variable.type)}; return old;`;
    const values = [`&${this.element(place)}`, ...args.map((arg) => this.expr(arg))];
    return this.call(`shared_${op}_${variable.type}`, type, [`${type} *`, ...args.map(() => type)], body, values);
  }

  protected wave({ args }: Wave): string {
    return this.expr(args[0] as Expr);
  }

  protected barrier(): string[] {
    return [];
  }

  protected blockBody(): string[] {
    return this.statements(this.program.body);
  }

  /** What the body, once printed, needs declared ahead of all blocks. */
  protected blockState(): string[] {
    return [];
  }

  /** A function that runs blocks `first` to `last` of a grid. */
  source(): string {
    const { parameters, shared } = this.program;
    const unpacked = parameters.map((parameter, at) => {
      const type = parameterType(parameter);
      return `${type}const ${parameter.name} = *(${type}const *)(slots + ${at});`;
    });
    const arrays = shared.flatMap((memory) => this.declareArray(memory, ' __attribute__((aligned(64)))'));
    // Unset shared memory then reads as NaN or -1, where a GPU would give whatever was left there.
    const poison = this.checked ? shared.map(({ name }) => `__builtin_memset(${name}, 255, sizeof ${name});`) : [];
    const body = this.blockBody();
    const step = 'if (++bx == gx) { bx = 0; if (++by == gy) { by = 0; bz++; } }';
    return this.file(
      braces(
        'void run(const long long *slots, const int *grid, long long first, long long last, void (*fail)(const char *, ...))',
        [
          ...unpacked,
          'const int gx = grid[0], gy = grid[1], gz = grid[2], tx = 0, ty = 0, tz = 0;',
          'int bx = first % gx, by = first / gx % gy, bz = first / gx / gy;',
          ...arrays,
          ...this.blockState(),
          ...braces('for (; first < last; first++)', [...poison, ...braces('', body), step]),
        ],
      ),
    );
  }
}
