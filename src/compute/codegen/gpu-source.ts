// HIP and CUDA C++ that includes no header, so hiprtc, NVRTC and a bare clang all take it.
import { type AtomicOp, bitsOf, isFloat, type Program, unsignedOf, type ValueType } from '../language/ir.js';
import { braces, Printer, parameterType, type Wave } from './printer.js';
import { C_TYPES } from './support.js';

const capital = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

abstract class GpuPrinter extends Printer {
  protected readonly unrollPragma = '#pragma unroll';
  protected abstract readonly sharedPrefix: string;
  protected abstract kernelPrefix(threads: number): string;

  source(): string {
    const { name, block, parameters, shared, body } = this.program;
    const list = parameters.map((parameter) => parameterType(parameter) + parameter.name).join(', ');
    const arrays = shared.map((memory) => `${this.sharedPrefix} ${this.declareArray(memory, '')}`);
    const head = `extern "C" ${this.kernelPrefix(block[0] * block[1] * block[2])}\nvoid ${entryName(name)}(${list})`;
    return this.file(braces(head, [...arrays, ...this.statements(body)]));
  }
}

/** Maths that the compiler has instructions for. The rest is in ROCm's device library, ocml. */
const AMD_INSTRUCTIONS = new Set(['sqrt', 'fabs', 'floor', 'ceil', 'trunc', 'fma']);

class HipPrinter extends GpuPrinter {
  protected readonly functionPrefix = 'static inline __attribute__((device))';
  protected readonly sharedPrefix = '__attribute__((shared, aligned(16)))';

  protected kernelPrefix(threads: number): string {
    return `__attribute__((global, amdgpu_flat_work_group_size(1, ${threads})))`;
  }

  protected id(name: string, axis: string): string {
    if (name === 'gridDim')
      return `((int)(__builtin_amdgcn_grid_size_${axis}() / ${this.program.block['xyz'.indexOf(axis)]}))`;
    return `((int)__builtin_amdgcn_${name === 'threadIdx' ? 'workitem' : 'workgroup'}_id_${axis}())`;
  }

  protected library(name: string, type: ValueType, args: string[]): string {
    if (!isFloat(type)) return `__builtin_${name}${bitsOf(type) === 64 ? 'll' : ''}(${args})`;
    if (AMD_INSTRUCTIONS.has(name)) return `__builtin_${name}${type === 'f32' ? 'f' : ''}(${args.join(', ')})`;
    const symbol = `__ocml_${name}_${type}`;
    this.support.set(
      symbol,
      `extern "C" __attribute__((device)) ${C_TYPES[type]} ${symbol}(${args.map(() => C_TYPES[type]).join(', ')});`,
    );
    return `${symbol}(${args.join(', ')})`;
  }

  protected override half(type: 'f16' | 'bf16', way: 'encode' | 'decode'): string {
    if (type === 'bf16') return super.half(type, way);
    // The empty asm keeps a product from being fused with the conversion, which would skip its own rounding.
    return way === 'encode'
      ? 'asm("" : "+v"(a)); return __builtin_bit_cast(unsigned short, (_Float16)a);'
      : 'return __builtin_bit_cast(_Float16, a);';
  }

  protected nativeAtomic(name: AtomicOp, type: ValueType, pointer: string, args: string[]): string {
    const order = '__ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT';
    if (name !== 'compareExchange')
      return `__hip_atomic_${name === 'exchange' ? name : `fetch_${name}`}(${pointer}, ${args}, ${order})`;
    const body = `__hip_atomic_compare_exchange_strong(a, &b, c, __ATOMIC_RELAXED, ${order}); return b;`;
    return this.call(`cas_${type}`, C_TYPES[type], [`${C_TYPES[type]} *`, C_TYPES[type], C_TYPES[type]], body, [
      pointer,
      ...args,
    ]);
  }

  protected wave({ op, variable: { type }, args }: Wave): string {
    const texts = args.map((arg) => this.expr(arg));
    if (op === 'ballot') return `__builtin_amdgcn_ballot_w${this.program.waveSize}(${texts})`;
    const words = bitsOf(type) / 32;
    const body = `union { ${C_TYPES[type]} value; int words[${words}]; } v; v.value = a;
  for (int i = 0; i < ${words}; i++) v.words[i] = __builtin_amdgcn_ds_bpermute(b << 2, v.words[i]);
  return v.value;`;
    return this.call(`shuffle_${type}`, C_TYPES[type], [C_TYPES[type], 'int'], body, texts);
  }

  protected barrier(): string[] {
    const fence = (order: string) => `__builtin_amdgcn_fence(__ATOMIC_${order}, "workgroup");`;
    return [
      `${this.call('barrier', 'void', [], `${fence('RELEASE')} __builtin_amdgcn_s_barrier(); ${fence('ACQUIRE')}`, [])};`,
    ];
  }
}

class CudaPrinter extends GpuPrinter {
  protected readonly functionPrefix = 'static inline __device__';
  protected readonly sharedPrefix = '__shared__ __align__(16)';
  protected override readonly wraps = false;

  protected kernelPrefix(threads: number): string {
    return `__global__ __launch_bounds__(${threads})`;
  }

  protected id(name: string, axis: string): string {
    return `((int)${name}.${axis})`;
  }

  protected library(name: string, type: ValueType, args: string[]): string {
    if (!isFloat(type)) return `__${name === 'popcount' ? 'popc' : name}${bitsOf(type) === 64 ? 'll' : ''}(${args})`;
    return `${name}${type === 'f32' ? 'f' : ''}(${args.join(', ')})`;
  }

  protected override half(type: 'f16' | 'bf16', way: 'encode' | 'decode'): string {
    if (type === 'bf16') return super.half(type, way);
    return way === 'encode'
      ? 'unsigned short r; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(r) : "f"(a)); return r;'
      : 'float r; asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(a)); return r;';
  }

  protected nativeAtomic(name: AtomicOp, type: ValueType, pointer: string, args: string[]): string {
    const symbol = `atomic${{ exchange: 'Exch', compareExchange: 'CAS' }[name as string] ?? capital(name)}`;
    if (type !== 'i64' || name === 'min' || name === 'max') return `${symbol}(${pointer}, ${args.join(', ')})`;
    const bits = C_TYPES[unsignedOf(type)];
    return `${symbol}((${bits} *)${pointer}, ${args.map((arg) => `(${bits})(${arg})`).join(', ')})`;
  }

  protected wave({ op, args }: Wave): string {
    return `__${op === 'ballot' ? op : 'shfl'}_sync(0xffffffffu, ${args.map((arg) => this.expr(arg)).join(', ')})`;
  }

  protected barrier(): string[] {
    return ['__syncthreads();'];
  }
}

/** The symbol of a kernel. The suffix keeps a name such as "exp" or "for" clear of C's own. */
export const entryName = (name: string): string => `${name}_kernel`;

export const hipSource = (program: Program): string => new HipPrinter(program).source();
export const cudaSource = (program: Program): string => new CudaPrinter(program).source();
