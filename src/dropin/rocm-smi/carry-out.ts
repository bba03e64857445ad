import { type Outcome, succeeded } from '../../device/control/run.js';
import { resetGpus, setGpus } from '../../device/control/settings.js';
import type { Monitor } from '../../device/monitor.js';
import { isYes } from '../../terminal/ask.js';
import { note } from '../../terminal/print.js';
import type { Given } from '../argparse.js';
import { runOptions } from '../consent.js';
import type { Order } from './change.js';
import type { Log } from './log.js';

/** Checks all the orders, then makes each. It is false if any failed. */
export function carryOut(log: Log, monitor: Monitor, orders: Order[], given: Given): boolean {
  const [answer] = given.get('autorespond') ?? [];
  const run = ({ what, asks = false, devices }: Order, isCheck: boolean): Outcome[] => {
    const standard = runOptions(given, asks);
    const options = {
      ...standard,
      gpus: devices.map(({ gpu }) => gpu.index),
      dryRun: isCheck || standard.dryRun,
      confirm: answer === undefined ? standard.confirm : isYes(answer),
    };
    return typeof what === 'string' ? resetGpus(monitor, [what], options) : setGpus(monitor, what, options);
  };
  const report = ({ title, devices }: Order, outcomes: Outcome[]): boolean => {
    log.rule(title);
    for (const outcome of outcomes) {
      const id = devices.find(({ gpu }) => gpu.index === outcome.gpu)?.id ?? 0;
      if (succeeded(outcome))
        log.device(id, [`${outcome.status === 'planned' ? 'Dry run:' : 'Successfully'} ${outcome.message}`]);
      else note(`ERROR: GPU[${id}]: ${outcome.message}`);
    }
    log.rule();
    log.flush();
    return outcomes.every(succeeded);
  };
  log.flush();
  for (const order of orders.length > 1 ? orders : []) {
    const outcomes = run(order, true);
    if (!outcomes.every(succeeded)) return report(order, outcomes);
  }
  return orders.every((order) => report(order, run(order, false)));
}
