// Compares gfxkit's translations with hipify-perl's, and sorts each differing line into a kind that docs/hipify.md explains.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const INCLUDE = /^(\xef\xbb\xbf)?#include "hip\/hip_runtime\.h"\r?\n/;
const WRAPPER = /HIP_SYMBOL|reinterpret_cast<const void\*>/g;
const unwrapped = (line) => line.replace(WRAPPER, '').replace(/[\s()]/g, '');
const words = (line) => line.match(/\w+|\S/g) ?? [];
const codeOf = (text) =>
  text.replace(/\/\/.*|\/\*[\s\S]*?\*\/|R"(\w*)\([\s\S]*?\)\1"|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\.)*'/g, (part) =>
    part.replace(/[^\n]/g, ''),
  );

export const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => /\.(cu|cuh|c|cc|cpp|h|hpp)$/.test(file) && statSync(join(folder, file)).isFile())
    .sort();

function headerKind(source, ours, theirs) {
  if (/[<"]{1}[>"]/.test(theirs)) return 'header: hipify-perl leaves an empty include';
  if (ours === source) return "header: the project's own is kept";
  if (theirs === source) return 'header: only gfxkit translates it';
  return ours.replace(/hip\w+\//, '') === theirs ? "header: the library's folder is in the path" : undefined;
}

function wordKind(source, ours, theirs) {
  if (ours === source)
    return /^(cub|REGISTER_\w+)$/.test(source) || theirs.startsWith('hip') ? "name: the user's own is kept" : undefined;
  if (theirs === source) return 'name: only gfxkit translates it';
  return source === 'nv_bfloat16' ? 'name: nv_bfloat16 stays the same type as __nv_bfloat16' : undefined;
}

function lineKinds(source, ours, theirs) {
  if (/^\s*#\s*include/.test(source)) return [headerKind(source, ours, theirs)];
  if (ours.replace(/\s/g, '') === theirs.replace(/\s/g, '')) return ['wrapper: spaces stay outside it'];
  if (unwrapped(ours) === unwrapped(theirs)) return ['wrapper: hipify-perl misplaces or misses it'];
  const [a, b, c] = [source, ours, theirs].map((line) =>
    words(line.replace(WRAPPER, '')).filter((word) => /\w/.test(word)),
  );
  if (a.length !== b.length || a.length !== c.length) return [undefined];
  return a.flatMap((word, index) => (b[index] === c[index] ? [] : [wordKind(word, b[index], c[index])]));
}

function fileKinds(source, ours, theirs, onUnexplained) {
  const kinds = new Set();
  const added = (text) => text.split('\n').length > source.split('\n').length && INCLUDE.test(text);
  if (added(ours) !== added(theirs)) kinds.add(`include: only ${added(ours) ? 'gfxkit' : 'hipify-perl'} adds it`);
  const texts = [source, ours, theirs].map((text) => (added(text) ? text.replace(INCLUDE, '$1') : text));
  const [lines, code] = [texts, texts.map(codeOf)].map((all) => all.map((text) => text.split('\n')));
  for (const [index, line] of lines[0].entries()) {
    if (lines[1][index] === lines[2][index]) continue;
    const isInclude = /^\s*#\s*include/.test(line);
    const versions = (isInclude ? lines : code).map((all) => (all[index] ?? '').replace(/\/[/*].*/s, ''));
    for (const kind of versions[1] === versions[2] ? ['comment or string'] : lineKinds(...versions)) {
      kinds.add(kind ?? 'UNEXPLAINED');
      onUnexplained(kind, index + 1, lines[1][index], lines[2][index]);
    }
  }
  return kinds.size > 0 ? kinds : new Set(['include: it goes after the byte order mark, or ends as the lines do']);
}

/** Prints how the translations in two folders differ. GFXKIT_VERBOSE lists every differing line. */
export function compareTrees(sources, ours, theirs) {
  const files = sourcesIn(sources);
  const counts = new Map();
  const count = (kind) => counts.set(kind, (counts.get(kind) ?? 0) + 1);
  for (const file of files) {
    const texts = [sources, ours, theirs].map((folder) => readFileSync(join(folder, file), 'latin1'));
    const list = (kind, line, a, b) => {
      if (!kind || process.env.GFXKIT_VERBOSE) console.log(`${file}:${line}: ${kind ?? 'UNEXPLAINED'}\n  ${a}\n  ${b}`);
    };
    const kinds = texts[1] === texts[2] ? [] : [...fileKinds(...texts, list)];
    if (kinds.length === 0) count('= the same bytes');
    if (!kinds.some((kind) => /^(name|wrapper|UNEXPLAINED)/.test(kind))) count('= the same code, includes aside');
    kinds.forEach(count);
  }
  for (const kind of [...counts.keys()].sort())
    console.log(`${String(counts.get(kind)).padStart(6)} of ${files.length}  ${kind}`);
}
