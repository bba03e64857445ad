import type { Checkup } from '../../src/server/ui/protocol.js';
import { useAnswer } from '../api.js';
import { capitalised } from '../format.js';
import { Badge, Card, Facts, Finding, Prose, shown } from '../parts/basics.js';
import { Page } from '../parts/page.js';
import { Empty, Loaded } from '../parts/states.js';

const TONES = { error: 'bad', warning: 'warn', info: 'accent' } as const;
const VERDICTS = { supported: 'good', unsupported: 'warn', unknown: 'plain' } as const;

/** A fix has its commands on lines of their own, after "$ ". */
const Fix = ({ text }: { text: string }) => (
  <>
    {text.split('\n').map((line) =>
      line.startsWith('$ ') ? (
        <pre key={line}>{line.slice(2)}</pre>
      ) : (
        <p key={line} class="dim">
          <Prose text={line} />
        </p>
      ),
    )}
  </>
);

const Report = ({ findings, not_checked, machine, support }: Checkup) => (
  <>
    <Card title="Findings" note="root causes first" flush>
      {findings.length === 0 && <Empty title="Nothing is wrong" hint="Every check that could run has passed." />}
      {findings.map(({ id, severity, title, evidence, fix }) => (
        <Finding key={id} tone={TONES[severity]} title={title} tag={capitalised(severity)}>
          <p>{capitalised(evidence)}</p>
          <Fix text={fix} />
        </Finding>
      ))}
    </Card>
    <div class="columns">
      <Card title="This machine">
        <Facts
          pairs={[
            ['System', shown(machine.os, String, '/etc/os-release cannot be read')],
            ['Kernel', shown(machine.kernel, String, 'its release cannot be read')],
            ['Driver', machine.driver ?? 'amdgpu is not loaded'],
            ['Container', machine.container],
            ...support.map(({ combination: { gpu, rocm }, verdict, reasons }): [string, preact.ComponentChild] => [
              [gpu, rocm && `ROCm ${rocm}`].filter(Boolean).join(' with '),
              <>
                <Badge tone={VERDICTS[verdict]}>{capitalised(verdict)}</Badge> {reasons.join('; ')}
              </>,
            ]),
          ]}
        />
      </Card>
      <Card title="Not checked">
        {not_checked.length === 0 ? (
          <Empty title="Every check ran" />
        ) : (
          <Facts pairs={not_checked.map(({ id, reason }) => [id, reason])} />
        )}
      </Card>
    </div>
  </>
);

export function DoctorPage() {
  const answer = useAnswer<Checkup>('ui/doctor');
  return (
    <Page
      title="Doctor"
      subtitle="What keeps ROCm from working on this machine"
      label={answer.data?.simulated && 'Simulated'}
    >
      <Loaded answer={answer}>{(checkup) => <Report {...checkup} />}</Loaded>
    </Page>
  );
}
