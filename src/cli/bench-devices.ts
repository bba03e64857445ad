import { Option } from 'commander';
import { deviceId } from '../compute/backends/open.js';

/** `--device hip:0 hip:1`, or with commas. It lands in `options.device` as ids, each once. */
export const deviceOption = (description: string): Option =>
  new Option('-d, --device <ids...>', description).argParser((text: string, earlier: string[] = []) => [
    ...new Set([...earlier, ...text.split(',').map(deviceId)]),
  ]);
