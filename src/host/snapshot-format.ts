import * as v from 'valibot';
import { InputError } from '../core/errors.js';
import type { Ioctl } from './host.js';

export const SNAPSHOT_VERSION = 1;
export const MAX_SNAPSHOT_BYTES = 256 << 20;

const content = v.union([
  v.object({ text: v.string() }),
  v.object({ base64: v.string() }),
  v.object({ error: v.string() }),
]);

const entry = v.object({
  link: v.optional(v.string()),
  /** A folder's listing. */
  names: v.optional(v.array(v.pipe(v.string(), v.regex(/^[^/]+$/)))),
  content: v.optional(content),
  /** The content at the end of the window, where it moved. Rates need both. */
  later: v.optional(content),
  facts: v.optional(
    v.object({
      kind: v.picklist(['file', 'folder', 'device']),
      mode: v.number(),
      uid: v.number(),
      gid: v.number(),
      size: v.number(),
    }),
  ),
  denied: v.optional(v.string()),
  /** A read of it did not return. */
  hung: v.optional(v.boolean()),
  ioctls: v.optional(v.record(v.string(), content)),
});

const snapshot = v.object({
  format: v.literal('gfxkit-snapshot'),
  version: v.literal(SNAPSHOT_VERSION),
  gfxkit: v.string(),
  taken_at: v.pipe(v.string(), v.isoTimestamp()),
  simulated: v.boolean(),
  window_ms: v.number(),
  env: v.record(v.string(), v.string()),
  paths: v.record(v.pipe(v.string(), v.regex(/^(\/[^/]+){1,100}$|^\/$/)), entry),
});

export type SnapshotContent = v.InferOutput<typeof content>;
export type SnapshotEntry = v.InferOutput<typeof entry>;
export type Snapshot = v.InferOutput<typeof snapshot>;

export const ioctlKey = ({ request, argument }: Ioctl): string => `${request.toString(16)}:${argument.toString('hex')}`;

export function parseSnapshot(text: string, file: string): Snapshot {
  const refuse = (cause: string, hint?: string): InputError => new InputError(`${file}: ${cause}`, hint);
  if (!text.includes('"gfxkit-snapshot"')) {
    throw refuse('not a gfxkit snapshot', '--root takes a folder, or a file that `gfxkit snapshot` wrote.');
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refuse('the snapshot is cut off or damaged');
  }
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(SNAPSHOT_VERSION)) }), data)) {
    throw refuse(`snapshot version ${data.version} is newer than this gfxkit reads`, 'Upgrade gfxkit.');
  }
  const result = v.safeParse(snapshot, data, { abortEarly: true });
  if (!result.success)
    throw refuse(`the snapshot is damaged at ${v.getDotPath(result.issues[0])?.slice(0, 200) ?? 'its top'}`);
  return result.output;
}

/** JSON with a line for each path, so that a person can read what they are about to send. */
export function formatSnapshot({ paths, ...head }: Snapshot): string {
  const lines = Object.keys(paths)
    .sort()
    .map((path) => `${JSON.stringify(path)}:${JSON.stringify(paths[path])}`);
  return `${JSON.stringify(head).slice(0, -1)},"paths":{\n${lines.join(',\n')}\n}}\n`;
}
