import type { Monitor } from '../../device/monitor.js';
import { type Flag, type Flags, type Given, keyOf } from '../argparse.js';
import type { Device } from '../device.js';
import type { Output } from './output.js';
import type { Report, Tree, Value } from './report.js';

/** amd-smi's exit codes. Its messages give them as negative numbers. */
export const EXIT = {
  failed: 1,
  badParameter: 2,
  noDevice: 3,
  badPath: 4,
  badValue: 5,
  missingValue: 6,
  unsupportedCommand: 7,
  unsupportedParameter: 8,
  nothingAsked: 9,
  badCommand: 10,
  needsRoot: 11,
  noDriver: 255,
};

export class AmdSmiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Context {
  given: Given;
  monitor: Monitor;
  output: Output;
  /** Those that `-g` chose, and all. */
  devices: Device[];
  all: Device[];
}

export interface Subcommand {
  flags: Flags;
  /** Undefined if it has printed as it went. */
  run(context: Context): Report | undefined | Promise<Report | undefined>;
}

/** One flag that adds a key to each device's record. */
export interface Part<Subject = Device> extends Flag {
  key: string;
  /** Left out unless its flag is given: always, or where it has no value. */
  optional?: 'always' | 'if missing';
  read(subject: Subject, values: string[], context: Context): Value;
}

export const isAsked = (parts: Flags, given: Given): boolean =>
  Object.keys(parts).some((names) => given.has(keyOf(names)));

/** The parts whose flags are given, or else the usual ones. */
export function readParts<Subject>(parts: Record<string, Part<Subject>>, subject: Subject, context: Context): Tree {
  const isChosen = isAsked(parts, context.given);
  const tree: Tree = {};
  for (const [names, { key, optional, read }] of Object.entries(parts)) {
    const values = context.given.get(keyOf(names));
    if (!values && (isChosen || optional === 'always')) continue;
    const value = read(subject, values ?? [], context);
    if (values || !optional || value !== undefined) tree[key] = value;
  }
  return tree;
}

export const WATCH_FLAGS: Flags = {
  '-w --watch': { help: 'print again every so many seconds', takes: 'INTERVAL' },
  '-W --watch_time': { help: 'stop after so many seconds', takes: 'TIME' },
  '-i --iterations': { help: 'stop after so many times', takes: 'ITERATIONS' },
};

/** The keys that open a device's record. */
export const headOf = ({ id }: Device, { given, monitor }: Context): Tree =>
  given.has('watch') ? { gpu: id, timestamp: Math.floor(monitor.host.wallTime() / 1000) } : { gpu: id };
