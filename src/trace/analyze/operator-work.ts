import type { Detail } from '../model.js';

/** The arithmetic of one call, and the elements that it must read and write at least once. */
export interface Work {
  flops: number;
  elements: number;
  /** The input whose type sets the precision. */
  typed: number;
}

export interface WorkModel {
  family: 'gemm' | 'convolution' | 'attention';
  pattern: RegExp;
  work(inputs: Inputs): Work;
}

const product = (sizes: number[]): number => sizes.reduce((total, size) => total * size, 1);

/** An operator's inputs by position. What the trace lacks reads as NaN, which spoils the result and so drops it. */
export class Inputs {
  constructor(private readonly detail: Detail) {}

  shape(index: number): number[] {
    const shape = this.detail.dims?.[index];
    return Array.isArray(shape) && shape.length > 0 ? shape.map(Number) : [Number.NaN];
  }

  /** PyTorch prints values as Python does: "[2, 2]", "True". */
  values(index: number): number[] {
    const words = String(this.detail.inputs?.[index]).match(/-?\d+|True|False/g) ?? ['unknown'];
    return words.map((word) => (word === 'True' ? 1 : word === 'False' ? 0 : Number(word)));
  }

  flag(index: number): boolean {
    return this.values(index)[0] === 1;
  }
}

/** The input at `first` times the next, which a linear layer's weight holds transposed. */
const gemm =
  (first: number, transposed = false) =>
  (inputs: Inputs): Work => {
    const [a, b] = [inputs.shape(first), inputs.shape(first + 1)];
    const [n = Number.NaN, k] = transposed ? b.slice(-2) : b.slice(-2).reverse();
    const rows = k === a.at(-1) ? product(a.slice(0, -1)) : Number.NaN;
    return { flops: 2 * product(a) * n, elements: product(a) + product(b) + rows * n, typed: first };
  };

/** aten::convolution(input, weight, bias, stride, padding, dilation, transposed, output_padding, groups) */
function convolution(inputs: Inputs): Work {
  const [input, weight, transposed] = [inputs.shape(0), inputs.shape(1), inputs.flag(6)];
  const along = (index: number, axis: number) => inputs.values(index)[axis] ?? (inputs.values(index)[0] as number);
  const sides = input.slice(2).map((size, axis) => {
    const [stride, padding] = [along(3, axis), along(4, axis)];
    const reach = along(5, axis) * ((weight[axis + 2] as number) - 1) + 1;
    if (transposed) return (size - 1) * stride - 2 * padding + reach + along(7, axis);
    return Math.floor((size + 2 * padding - reach) / stride) + 1;
  });
  const channels = transposed ? (weight[1] as number) * along(8, 0) : (weight[0] as number);
  const output = (input[0] as number) * channels * product(sides);
  const flops = 2 * (transposed ? product(input) : output) * product(weight.slice(1));
  return { flops, elements: product(input) + product(weight) + output, typed: 0 };
}

/** aten::convolution_backward(grad_output, input, weight, ..., transposed at 7, ..., output_mask at 10) */
function convolutionBackward(inputs: Inputs): Work {
  const [output, input, weight] = [product(inputs.shape(0)), product(inputs.shape(1)), inputs.shape(2)];
  const [ofInput = 1, ofWeight = 1] = inputs.values(10);
  const passes = ofInput + ofWeight;
  const flops = passes * 2 * (inputs.flag(7) ? input : output) * product(weight.slice(1));
  return { flops, elements: passes * (output + input + product(weight)), typed: 0 };
}

/** How many pairs of a query and a key have the key less than `reach` ahead of the query. */
function pairsWithin(queries: number, keys: number, reach: number): number {
  const triangle = (side: number) => Math.max(0, side) ** 2 / 2;
  const ahead = Math.min(reach, keys);
  return triangle(queries + ahead) - triangle(ahead) - triangle(queries + ahead - keys);
}

/**
 * Two matrix products forward and five backward, as the FlashAttention papers count them, over the pairs that the
 * mask leaves. Query, key and value start at `first`. PyTorch has the heads before the lengths, and starts its causal
 * mask at the first key. FlashAttention and AITER have them after, end it at the last key, and take a window next.
 */
const attention =
  (first: 0 | 1, style: 'pytorch' | 'flash', causalAt: number) =>
  (inputs: Inputs): Work => {
    const [query, key, value] = [inputs.shape(first), inputs.shape(first + 1), inputs.shape(first + 2)];
    const axis = style === 'flash' ? 1 : 2;
    const [queries = Number.NaN, keys = Number.NaN] = [query[axis], key[axis]];
    const rows = query.length === 4 ? product(query.slice(0, 3)) : Number.NaN;
    const [keyWidth = Number.NaN, valueWidth = Number.NaN] = [query[3], value[3]];
    const width = first === 1 ? 3 * keyWidth + 2 * valueWidth : keyWidth + valueWidth;
    const window = (index: number): number => {
      const [size = -1] = style === 'flash' ? inputs.values(index) : [];
      return size >= 0 ? size : Number.POSITIVE_INFINITY;
    };
    const [causal] = inputs.values(causalAt);
    const [behind, ahead] = [window(causalAt + 1), causal === 1 ? 0 : causal === 0 ? window(causalAt + 2) : Number.NaN];
    const diagonal = style === 'flash' ? keys - queries : 0;
    const pairs = pairsWithin(queries, keys, diagonal + ahead) - pairsWithin(queries, keys, diagonal - behind);
    const elements = product(query) + product(key) + product(value) + rows * valueWidth;
    return { flops: 2 * (rows / queries) * pairs * width, elements: elements * (first + 1), typed: first };
  };

const sdpa = (name: string): RegExp => RegExp(`^aten::_scaled_dot_product_${name}$`);

// The positions are those of PyTorch's native_functions.yaml, flash_attn_interface.py and, for AITER, TraceLens.
export const WORK_MODELS: WorkModel[] = [
  { family: 'gemm', pattern: /^aten::(mm|bmm|_scaled_mm|_int_mm)$/, work: gemm(0) },
  { family: 'gemm', pattern: /^aten::(addmm|baddbmm|_addmm_activation)$/, work: gemm(1) },
  { family: 'gemm', pattern: /^(aiter::gemm_a(16w16|8w8)|vllm::rocm_unquantized_gemm)/, work: gemm(0, true) },
  { family: 'convolution', pattern: /^aten::convolution$/, work: convolution },
  { family: 'convolution', pattern: /^aten::convolution_backward$/, work: convolutionBackward },
  { family: 'attention', pattern: sdpa('flash_attention'), work: attention(0, 'pytorch', 4) },
  { family: 'attention', pattern: sdpa('(efficient|cudnn)_attention'), work: attention(0, 'pytorch', 6) },
  { family: 'attention', pattern: sdpa('(flash|efficient)_attention_backward'), work: attention(1, 'pytorch', 11) },
  { family: 'attention', pattern: sdpa('cudnn_attention_backward'), work: attention(1, 'pytorch', 14) },
  { family: 'attention', pattern: /^(flash_attn|aiter)::_flash_attn_forward$/, work: attention(0, 'flash', 5) },
  { family: 'attention', pattern: /^flash_attn::_flash_attn_backward$/, work: attention(1, 'flash', 11) },
  { family: 'attention', pattern: /^aiter::(mha|fmha_v3)_fwd$/, work: attention(0, 'flash', 5) },
  { family: 'attention', pattern: /^aiter::mha_bwd$/, work: attention(1, 'flash', 8) },
];
