import { FRAMEWORK_NAMES, type Source } from '../tables/types.js';
import { platformOf, systemLabel } from './names.js';
import { systemRowsOf, virtualizationLabel } from './platform-checks.js';
import { forGpu, type Question, unique } from './question.js';
import { findComponent, hasVersion, imageOf, runsOn } from './software-checks.js';

type Part =
  | 'rocm'
  | 'gpu'
  | 'os'
  | 'kernel'
  | 'driver'
  | 'firmware'
  | 'virtualization'
  | 'partition'
  | 'frameworks'
  | 'python'
  | 'images';
export type Fits = Partial<Record<Part, string[]>>;

export interface KnownIssue {
  title: string;
  workaround: string | null;
  source: Source;
}

function optionsOf(question: Question): Fits {
  const { asked, release, gpu, system } = question;

  const named = asked.frameworks ?? {};
  const anyNamed = Object.keys(named).length > 0;
  const frameworks = forGpu(release.frameworks, gpu).filter(
    (row) => runsOn(question, row) && (!anyNamed || row.framework in named) && hasVersion(row, named[row.framework]),
  );
  const needs = [
    ...Object.keys(named).map((name) => frameworks.filter(({ framework }) => framework === name)),
    ...(asked.components ?? []).map((typed) => [findComponent(release, typed) ?? []].flat()),
  ];
  const systems = systemRowsOf(question).filter((each) =>
    needs.every((rows) => rows.length === 0 || rows.some(({ platforms }) => platforms.includes(platformOf(each)))),
  );
  const drivers = forGpu(release.drivers, gpu).filter(
    ({ driver }) => !system || (platformOf(system) === 'linux') === (driver !== 'adrenalin'),
  );
  const unless = (given: unknown, values: string[]) => (given ? [] : values);
  return {
    os: unless(system?.version, systems.map(systemLabel)),
    kernel: unless(
      asked.kernel || !system,
      systems.flatMap((row) => row.kernels),
    ),
    driver: unless(
      asked.driver,
      drivers.map(({ driver, versions }) => `${driver} ${versions.join(' ')}`.trim()),
    ),
    firmware: unless(
      asked.firmware || !asked.gpu,
      forGpu(release.firmware, gpu).flatMap((row) => row.versions),
    ),
    virtualization: unless(
      asked.virtualization || !asked.gpu,
      forGpu(release.virtualization, gpu).map(virtualizationLabel),
    ),
    partition: unless(
      asked.partition || !asked.gpu,
      forGpu(release.partitions, gpu).map((row) => `${row.compute}/${row.memory}`),
    ),
    frameworks: frameworks
      .filter((row) => !named[row.framework])
      .flatMap((row) => row.versions.map((version) => `${FRAMEWORK_NAMES[row.framework]} ${version}`)),
    python: unless(
      asked.python,
      frameworks.flatMap((row) => row.python ?? []),
    ),
    images: frameworks.flatMap((row) => {
      const version = row.versions.find((each) => hasVersion({ ...row, versions: [each] }, named[row.framework]));
      return (anyNamed && imageOf(row, gpu, version)) || [];
    }),
  };
}

/** What can fill the open parts, from the supported answers. The details are those of the first one's release. */
export function fitsOf(answers: Question[], listReleases: boolean, listGpus: boolean): Fits {
  const newest = answers.filter(({ release }) => release === answers[0]?.release);
  const options: Fits[] = [
    { rocm: listReleases ? answers.map(({ release }) => release.version) : [] },
    { gpu: listGpus ? newest.map(({ gpu }) => gpu.name) : [] },
    ...newest.map(optionsOf),
  ];
  const fits: Fits = {};
  for (const [part, values] of options.flatMap(Object.entries) as [Part, string[]][]) {
    if (values.length > 0) fits[part] = unique([...(fits[part] ?? []), ...values]);
  }
  return fits;
}

export function issuesOf({ asked, release, gpu, system }: Question): KnownIssue[] {
  return (asked.gpu ? forGpu(release.issues, gpu) : release.issues)
    .filter(({ platform }) => !platform || !system || platform === platformOf(system))
    .filter(
      ({ framework }) =>
        !framework || Object.keys(asked.frameworks ?? {}).length === 0 || asked.frameworks?.[framework] !== undefined,
    )
    .map(({ title, workaround = null, source }) => ({ title, workaround, source }));
}
