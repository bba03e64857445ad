// PyTorch's wheels bring ROCm with them, so one pip command serves any Linux whose kernel drives the GPU.
import { installPlan } from './plan.js';

const STAND_INS: [RegExp, target: string, override: string][] = [
  [/^gfx90[249c]$/, 'gfx900', '9.0.0'],
  [/^gfx103/, 'gfx1030', '10.3.0'],
  [/^gfx11(0[23]|5[023])$/, 'gfx1102', '11.0.2'],
  [/^gfx11(01|51)$/, 'gfx1100', '11.0.0'],
];

/** The targets whose code a GPU can run, each with the HSA_OVERRIDE_GFX_VERSION that makes it pass as that. */
export const standInsFor = (gfx: string): { target: string; override: string }[] =>
  STAND_INS.filter(([group]) => group.test(gfx)).map(([, target, override]) => ({ target, override }));

export interface TorchWheels {
  /** The commands that make and enter a new Python environment. */
  environment: string[];
  install: string[];
  /** Set where the wheels are those of a kindred target. */
  override?: string;
}

/** The pip commands for a target, and for a version of Python if one is given. Undefined where AMD has no wheels. */
export function torchWheels(gfx: string, python?: string): TorchWheels | undefined {
  for (const { target, override } of [{ target: gfx, override: undefined }, ...standInsFor(gfx)]) {
    const { steps, method } = installPlan({ gpu: target, os: 'ubuntu 24.04', python, frameworks: { pytorch: '' } });
    // A plan by pip ends with the environment, the framework and the check.
    const [environment, install] = steps.slice(-3).map(({ commands }) => commands);
    if (method === 'pip' && environment && install) {
      return { environment: environment.map((command) => command.replace(/^#.*\n/, '')), install, override };
    }
  }
  return undefined;
}

export const overrideCommand = (override: string): string => `export HSA_OVERRIDE_GFX_VERSION=${override}`;
