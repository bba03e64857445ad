import { defineConfig } from 'vitest/config';

// `--mode package` runs the tests that install the package, which need the npm registry.
export default defineConfig(({ mode }) => ({
  define: { GFXKIT_VERSION: "'0.0.0-test'" },
  test: {
    include: [mode === 'package' ? 'test/package/*.check.ts' : 'test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
