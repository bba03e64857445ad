import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig } from 'rolldown';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

// Nothing imports a worker or child process, so each `*.worker.ts` is an entry, written beside the chunks that start it.
const workers = Object.fromEntries(
  readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => [basename(file, '.ts'), `src/${file}`]),
);

// `gfxkit` is src/index.ts, and `gfxkit/NAME` is src/NAME/index.ts.
const libraries = Object.fromEntries(
  Object.keys(manifest.exports)
    .filter((entry) => entry !== './package.json')
    .map((entry) => [entry === '.' ? 'index' : basename(entry), `src/${entry}/index.ts`]),
);

function bundle(input, dir, format, extension) {
  const define = { GFXKIT_VERSION: `'${manifest.version}'`, GFXKIT_CHUNK_EXTENSION: `'${extension}'` };
  const names = { entryFileNames: `[name]${extension}`, chunkFileNames: `[name]-[hash]${extension}` };
  return {
    input: { ...input, ...workers },
    platform: 'node',
    external: Object.keys(manifest.dependencies),
    transform: { define },
    output: { dir, format, cleanDir: true, ...names },
  };
}

export default defineConfig([
  // CommonJS chunks start about 6 ms sooner than ES modules.
  bundle({ gfxkit: 'src/cli/main.ts' }, 'dist/cli', 'cjs', '.cjs'),
  bundle(libraries, 'dist/lib', 'esm', '.js'),
]);
