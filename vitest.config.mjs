import { defineConfig } from 'vitest/config';
import { hasProgram } from './test/support/needs.ts';

// `--mode package` runs the tests that install the package, which need the npm registry.
export default defineConfig(({ mode }) => ({
  define: { GFXKIT_VERSION: "'0.0.0-test'" },
  test: {
    include: [mode === 'package' ? 'test/package/*.check.ts' : 'test/**/*.test.ts'],
    // Kernels run on the CPU through the C compiler.
    exclude: hasProgram('cc') ? [] : ['test/compute/**'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
