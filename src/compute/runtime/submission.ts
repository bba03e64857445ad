// Work goes to the drivers in the order of the calls. While a kernel compiles, what follows it waits here, so a launch
// never blocks and never needs an `await`.

interface Step {
  run(): void;
  gate?: Promise<unknown>;
  fail(error: unknown): void;
}

let backlog: Step[] = [];
let draining = false;

async function drain(): Promise<void> {
  draining = true;
  while (backlog.length > 0) {
    const steps = backlog;
    backlog = [];
    for (const { run, gate, fail } of steps) {
      try {
        if (gate) await gate;
        run();
      } catch (error) {
        fail(error);
      }
    }
  }
  draining = false;
}

export const isBacklogged = (): boolean => draining;

/** Runs a step now if it can. Otherwise it runs later, and its error goes to `fail`. */
export function submit(run: () => void, fail: (error: unknown) => void, gate?: Promise<unknown>): void {
  if (!draining && !gate) {
    run();
    return;
  }
  backlog.push({ run, gate, fail });
  if (!draining) void drain();
}

/** Resolves once a step has run in its turn. */
export const submitted = (run: () => void): Promise<void> =>
  new Promise((resolve, reject) => {
    submit(() => resolve(run()), reject);
  });
