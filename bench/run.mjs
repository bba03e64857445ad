// `npm run bench -- [SUITE...]` runs the suites in bench/suites, or all of them.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = chosen.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`No suite "${unknown}". There are: ${suites.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.log(`\n== ${name}`);
  await import(`./suites/${name}.mjs`);
}
