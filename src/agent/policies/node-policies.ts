import { join } from 'node:path';
import type { Agent } from '../agent.js';
import { FILES } from '../data-dir.js';
import { type Collector, counter, Labels } from '../metrics/sink.js';
import { gapAfterMs } from '../pulse.js';
import { FiredFile } from './fired-file.js';
import { Policies } from './policies.js';

const FIRED = counter('gfxkit_policy_fired_total', 'Times that this policy fired.');
const FAILED = counter('gfxkit_policy_failures_total', "Times that one of this policy's actions failed.");

/** The agent's policies. There are none until they are set. */
export const policiesOf = (agent: Agent): Policies =>
  new Policies({
    hostname: agent.hostname,
    gapMs: gapAfterMs(agent.config.interval),
    gpus: () => agent.frame.gpus,
    health: () => agent.health.report(),
    act: async (...what) => (await import('./actions.js')).act(agent, ...what),
    log: agent.log,
    firedAt: new FiredFile(join(agent.config.data_dir, FILES.cooldowns), agent.faults),
  });

export const policyCollector =
  (agent: Agent): Collector =>
  (sink) => {
    const all = agent.policies
      .describe()
      .policies.map((policy) => ({ ...policy, labels: new Labels({ policy: policy.name }) }));
    for (const { labels, fired } of all) sink.add(FIRED, labels, fired);
    for (const { labels, failed } of all) sink.add(FAILED, labels, failed);
  };
