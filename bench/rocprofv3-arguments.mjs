// Checks each kind of call that `profile` makes against rocprofv3's own argument parser. Needs python3.
// Usage: node bench/rocprofv3-arguments.mjs PATH/TO/rocprofiler-sdk/source/bin/rocprofv3.py
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { benchEnv, GFXKIT, scratch } from './measure.mjs';

const folder = scratch();
// It parses as the real one does, notes what it understood, and leaves the files that a pass must leave.
const PROGRAM = `#!/usr/bin/env python3
import json, pathlib, runpy, sys
options, command = runpy.run_path(${JSON.stringify(resolve(process.argv[2]))})["parse_arguments"](sys.argv[1:])
understood = {key: value for key, value in vars(options).items() if value and key != "pmc"}
with open("${folder}/understood", "w") as log:
    json.dump({**understood, "counters": len(options.pmc or []), "command": command}, log)
for name in ("counter_collection.csv", "pc_sampling.csv", "code.json"):
    (pathlib.Path(options.output_directory) / ("stats_" + name.replace("json", "csv"))).touch()
`;
writeFileSync(join(folder, 'rocprofv3'), PROGRAM, { mode: 0o755 });

const CALLS = [
  ...['gfx908', 'gfx90a', 'gfx942', 'gfx950', 'gfx1151'].map((chip) => `--chip ${chip} -- true`),
  '--chip gfx942 --roof-only -k gemm add -d 1 3-5 -- true --pmc x',
  '--chip gfx942 --pc-sampling host_trap -- true',
  '--chip gfx942 --pc-sampling stochastic -- true',
  '--chip gfx942 --thread-trace -k gemm -- true',
  `--chip gfx942 -b 17.1.2 --attach ${process.pid}`,
];
for (const call of CALLS) {
  const env = { ...benchEnv, PATH: `${folder}:${process.env.PATH}` };
  const { status, stderr } = spawnSync(GFXKIT[0], [GFXKIT[1], 'profile', ...call.split(' ')], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  const detail = status === 0 ? readFileSync(join(folder, 'understood'), 'utf8') : /error: .*/.exec(stderr)?.[0];
  console.log(`${status === 0 ? 'accepted' : 'REFUSED '} ${call}\n  ${detail}`);
  if (status !== 0) process.exitCode = 1;
}
