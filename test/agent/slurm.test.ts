import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freeAddress } from '../fleet/servers.js';
import { BIN } from '../support/cli.js';
import { hasFile, hasProgram } from '../support/needs.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { background, eventually, run, startAgent } from './harness.js';

/** The scripts as they ship, set up for the agent on `dataDir`. */
function install(dataDir) {
  const folder = scratch({ 'reports/.keep': '', 'bin/.keep': '' });
  cpSync('deploy/slurm', folder, { recursive: true });
  writeFiles(folder, {
    'bin/gfxkit': `#!/bin/sh\nexec ${process.execPath} ${BIN} "$@"\n`,
    'gfxkit.env': `PATH=${folder}/bin:$PATH\nGFXKIT_DATA_DIR=${dataDir}\nGFXKIT_REPORTS=${folder}/reports\n`,
  });
  chmodSync(join(folder, 'bin/gfxkit'), 0o755);
  return folder;
}

async function slurmConfig(folder) {
  const [node, { username }] = [hostname().split('.')[0], userInfo()];
  const port = async () => (await freeAddress()).split(':')[1];
  return `ClusterName=lab
    SlurmctldHost=${node}(127.0.0.1)
    SlurmctldPort=${await port()}
    SlurmdPort=${await port()}
    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    SlurmUser=${username}
    SlurmdUser=${username}
    AuthInfo=socket=${folder}/munge.sock
    StateSaveLocation=${folder}/state
    SlurmdSpoolDir=${folder}/spool
    SlurmctldPidFile=${folder}/slurmctld.pid
    SlurmdPidFile=${folder}/slurmd.pid
    ProctrackType=proctrack/pgid
    SelectType=select/cons_tres
    SlurmdParameters=config_overrides
    SchedulerParameters=batch_sched_delay=0
    ReturnToService=2
    GresTypes=gpu
    Prolog=${folder}/prolog.sh
    Epilog=${folder}/epilog.sh
    NodeName=${node} NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:8
    PartitionName=main Nodes=${node} Default=YES
  `.replace(/^ +/gm, '');
}

const hasSlurm = () =>
  hasProgram('sbatch') && ['slurmctld', 'slurmd', 'munged'].every((name) => hasFile(`/usr/sbin/${name}`));

test.skipIf(!hasSlurm())(
  'a job under a real Slurm gets its report',
  async () => {
    const agent = await startAgent({ settings: { interval: '1s' } });
    const folder = install(agent.dataDir);
    writeFiles(folder, {
      'slurm.conf': await slurmConfig(folder),
      'gres.conf': `Name=gpu File=${folder}/renderD[128-135]\n`,
      'munge.key': randomBytes(128),
      'state/.keep': '',
      'spool/.keep': '',
    });
    for (let minor = 128; minor < 136; minor++) symlinkSync('/dev/null', join(folder, `renderD${minor}`));
    const env = { SLURM_CONF: join(folder, 'slurm.conf') };
    const files = ['socket=munge.sock', 'key-file=munge.key', 'pid-file=munge.pid', 'seed-file=munge.seed'];
    background('/usr/sbin/munged', [
      '--foreground',
      '--force',
      ...files.map((each) => `--${each.replace('=', `=${folder}/`)}`),
    ]);
    await eventually(() => expect(existsSync(join(folder, 'munge.sock'))).toBe(true));
    const daemons = ['slurmctld', 'slurmd'].map((name) => background(`/usr/sbin/${name}`, ['-D'], { env }));
    const log = () => daemons.map(({ output }) => output).join('\n');
    await eventually(async () => expect((await run('sinfo', ['-ho', '%t'], { env })).stdout, log()).toBe('idle\n'));

    const submitted = await run('sbatch', ['--parsable', '--gres=gpu:2', '--wrap', 'sleep 1'], { env, cwd: folder });
    const id = submitted.stdout.trim();
    const saved = join(folder, 'reports', `${id}.${hostname().split('.')[0]}.txt`);
    await eventually(() =>
      expect(existsSync(saved) && readFileSync(saved, 'utf8'), log()).toMatch(/^Job \d+ used .* on 2 simulated GPUs/),
    );
    const report = await agent.jobJson('show', id);
    expect(report).toMatchObject({
      state: 'ended',
      labels: { user: userInfo().username, partition: 'main', cluster: 'lab' },
    });
    expect(report.gpus.map(({ index }) => index)).toEqual([0, 1]);
    expect(report.energy_j).toBeGreaterThan(2 * 135);
  },
  120_000,
);

test('without an agent the scripts still succeed, so that Slurm does not drain the node', async () => {
  const folder = install(scratch());
  const env = { SLURM_JOB_ID: '1', SLURM_JOB_GPUS: '0' };
  const results = await Promise.all(['prolog.sh', 'epilog.sh'].map((name) => run(join(folder, name), [], { env })));
  expect(results.map(({ status }) => status)).toEqual([0, 0]);
});
