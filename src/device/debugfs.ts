import type { Gpu } from './gpu.js';

/** One of a GPU's files in debugfs, which only root can read. Its folder has the number of the GPU's card. */
export const debugFile = ({ card, bdf }: Gpu, name: string): string =>
  `/sys/kernel/debug/dri/${card?.slice('card'.length) ?? bdf}/${name}`;
