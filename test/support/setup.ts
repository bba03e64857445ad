import fc from 'fast-check';

// Property tests are repeatable. GFXKIT_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.GFXKIT_SEED ?? 1) });
