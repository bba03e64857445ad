// The flags, output and exit codes are those of rdci 1.2.0, in rdci/src of RDC.
import { parseArgs } from 'node:util';
import { VERSION } from '../../core/version.js';
import { RdcClient } from '../../server/rdc/client.js';
import { RdcError } from '../../server/rdc/protocol.js';
import { note, print } from '../../terminal/print.js';
import { config } from './config.js';
import { discovery, link, topo } from './devices.js';
import { dmon } from './dmon.js';
import { fieldgroup, group } from './groups.js';
import { diag, health } from './health.js';
import { policy } from './policy.js';
import { stats } from './stats.js';
import { Complaint, type Flags, type Given, lines, misuse, type Subsystem } from './subsystem.js';

const SUBSYSTEMS: Record<string, Subsystem> = {
  discovery,
  dmon,
  group,
  fieldgroup,
  stats,
  diag,
  config,
  policy,
  health,
  topo,
  link,
};

const COMMON: Flags = {
  host: ['', 'HOST:PORT', "the agent to ask; by default this machine's, by its socket or at localhost:50051"],
  unauth: ['u', '', 'do not use TLS'],
  help: ['h', '', 'print this'],
};

const USAGE = lines(
  'Usage:\trdci <subsystem>|<options>',
  'subsystem: ',
  `          ${Object.keys(SUBSYSTEMS).join(', ')}`,
  'options: ',
  '        -v(--version) : Print client version information only',
);

/** By status. Scripts match these. */
const STATUS_TEXTS =
  `Success|Not supported|SMI error|Fail to load module|Invalid handler|Invalid parameters|Cannot find the value
  |Conflict with current state|RDC Client error|The value already exists|The max limit reached
  |Not enough resources to complete operation|Failed to access a file|Data was requested, but none was found
  |Insufficient permission to complete operation|EEPROM is corrupted`.split(/\s*\|/);

function helpOf(name: string, { summary, flags }: Subsystem): string {
  const rows = Object.entries({ ...flags, ...COMMON }).map(
    ([long, [letter, value, help]]) =>
      `${`  ${letter ? `-${letter}  ` : '    '}--${long} ${value}`.padEnd(34)} ${help}`,
  );
  return lines(` ${name} -- ${summary}`, '', 'Usage', `    rdci ${name} [flags]`, '', 'Flags:', ...rows);
}

function parse(args: string[], flags: Flags): Given {
  const options = Object.entries(flags).map(([long, [short, value]]) => [
    long,
    { type: value ? 'string' : 'boolean', ...(short && { short }) },
  ]);
  const { tokens } = parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true });
  const given: Given = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const isKnown = Object.hasOwn(flags, token.name);
    if (!isKnown || (flags[token.name]?.[1] && token.value === undefined)) throw misuse('Unknown command line options');
    given[token.name] = token.value ?? '';
  }
  return given;
}

/** On one line, and with the spaces that rdci has after a colon and a comma. */
const jsonLine = (value: object): string =>
  `${JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '')}\n`;

/** Resolves to the exit status, which is RDC's status. */
export async function rdci([name = '', ...args]: string[], token: string | undefined): Promise<number> {
  const subsystem = Object.hasOwn(SUBSYSTEMS, name) ? SUBSYSTEMS[name] : undefined;
  if (!subsystem) {
    print(name === '-v' || name === '--version' ? `RDCI : 1.2.0+gfxkit.${VERSION}\n` : USAGE);
    return 0;
  }
  let client: RdcClient | undefined;
  let given: Given = {};
  try {
    given = parse(args, { ...subsystem.flags, ...COMMON });
    const connect = (): RdcClient => {
      client ??= new RdcClient(given.host, 'unauth' in given, token);
      return client;
    };
    const output = 'help' in given ? { text: helpOf(name, subsystem) } : await subsystem.run(given, connect);
    print('json' in given && output.json ? jsonLine(output.json) : output.text);
    return 0;
  } catch (error) {
    if (!(error instanceof RdcError)) throw error;
    const complaint =
      error instanceof Complaint
        ? error
        : new Complaint(error.status, STATUS_TEXTS[error.status] ?? 'Unknown error', error.message);
    if ('json' in given) print(jsonLine({ status: 'error', description: complaint.message }));
    else print(`${complaint.showsHelp ? helpOf(name, subsystem) : ''}rdci Error: ${complaint.message}\n`);
    if (complaint.reason) note(complaint.reason);
    return error.status & 0xff;
  } finally {
    if (client?.simulated) note('These values are simulated.');
    client?.close();
  }
}
