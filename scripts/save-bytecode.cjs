// Runs the built command with this script's arguments, then saves the bytecode of all that ran, for the launcher.
const { writeFileSync } = require('node:fs');
const { scripts } = require('../dist/cli/gfxkit.cjs');

process.on('exit', () => {
  for (const [file, script] of scripts) writeFileSync(`${file}.v8`, script.createCachedData());
});
