#!/usr/bin/env node
// Finding and compiling the command's files would take longer than `status` itself. This loads them with the
// bytecode that the build saved beside them, which V8 ignores if it was made by another version.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** By file, for the build to save their bytecode. */
export const scripts = new Map<string, Script>();
const modules = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const filename = __dirname + name.slice(1);
  const loaded = modules.get(filename);
  if (loaded) return loaded.exports;
  const module = { exports: {} };
  modules.set(filename, module);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const cachedData = existsSync(`${filename}.v8`) ? readFileSync(`${filename}.v8`) : undefined;
  const script = new Script(source, { filename, cachedData });
  scripts.set(filename, script);
  script.runInThisContext()(module.exports, load, module, filename, __dirname);
  return module.exports;
}

load('./main.cjs');
