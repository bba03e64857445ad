import type { Reading } from '../../core/reading.js';
import type { GpuProcess } from '../processes/tracker.js';

/** One thing done to the machine. */
export interface Step {
  /** `read` is for a file that acts when it is read. `replace` and `remove` are for configuration files. */
  verb: 'write' | 'read' | 'replace' | 'remove' | 'ioctl';
  path: string;
  text: string;
  /** Carries out an `ioctl` step. */
  send?(): Reading<unknown>;
}

/** A change whose value has been checked, ready to carry out. */
export interface Action {
  /** What it does, with a verb that is its own past tense: "set the power cap to 300 W". */
  summary: string;
  steps: Step[];
  /** Run if a step or the read-back fails, so that no half of the change stays. */
  undo?: Step[];
  /** What it may harm or interrupt. It then needs consent. */
  hazard?: string;
  /** The processes that it would cut off now. */
  inTheWay?(): GpuProcess[];
  /** What the driver shows in place of the new value, or undefined once it shows that value. */
  differs?(): string | undefined;
  /** How long the driver may take to show it. */
  settleMs?: number;
  /** When it takes effect, if that is not at once. */
  pending?(): string | undefined;
}

export type Failure =
  /** The value is outside what the driver allows. */
  | 'invalid'
  | 'unsupported'
  | 'read_only'
  | 'no_privilege'
  /** Processes are in the way, or the GPU does not answer. */
  | 'busy'
  | 'unconfirmed'
  /** The driver refused a write. */
  | 'rejected'
  /** The driver took the writes, and shows another value. */
  | 'not_applied'
  /** Another change failed its check. */
  | 'skipped';

/** Thrown while a change is checked or made. It becomes that change's outcome. */
export class Refusal extends Error {
  constructor(
    readonly status: Failure,
    message: string,
  ) {
    super(message);
  }
}

export function requireWithin(what: string, value: number, [min, max]: readonly [number, number], unit = ''): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new Refusal('invalid', `${what} must be a whole number from ${min} to ${max}${unit}, not ${value}`);
}

/** The entry of `offered` that `wanted` names, in any letter case. */
export function requireOneOf<Name extends string>(what: string, wanted: string, offered: readonly Name[]): Name {
  const plain = (name: string): string => String(name).toLowerCase().replace(/[ -]/g, '_');
  const found = offered.find((name) => plain(name) === plain(wanted));
  if (found === undefined)
    throw new Refusal('invalid', `${what} must be one of ${offered.join(', ')}, not "${wanted}"`);
  return found;
}
