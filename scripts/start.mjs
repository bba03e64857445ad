import './ensure-built.mjs';

// npm runs scripts in the package's folder, but paths on the command line are relative to the user's.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('welcome');
await import('../dist/cli/gfxkit.cjs');
