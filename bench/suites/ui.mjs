// It drives `chromium` from the PATH, with no GPU. GFXKIT_UI_EVENTS changes the size of the larger trace.
import assert from 'node:assert';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { writeLines } from '../counter-workloads.mjs';
import { benchEnv, GFXKIT, median, report, scratch, timeCommands } from '../measure.mjs';
import { findChromium, launchChromium, settled, startServing } from '../ui-browser.mjs';

const EVENTS = Number(process.env.GFXKIT_UI_EVENTS ?? 10e6);
const GPUS = 8;
const KERNELS = ['gemm', 'attention', 'elementwise', 'reduce', 'layer_norm', 'rccl_all_reduce'];
const MOVES = [...'wwwwwdwwawwwdddwwwawwwwdwwwwaawwwwddwwssssassssdsssssassssssss'];

/** Chrome JSON in which each of 8 threads has two nested operators and a launch for each kernel of its GPU. */
function* traceOf(events) {
  const clocks = Array.from({ length: GPUS }, () => 0);
  let text = '{"traceEvents":[{"ph":"M","name":"process_name","pid":1,"args":{"name":"made up"}}';
  for (let id = 1; id <= events / 4; id++) {
    const [gpu, kind] = [id % GPUS, (id * 7919) % 211];
    const [start, length] = [clocks[gpu], kind === 0 ? 4000 : 8 + ((id * 31) % 97)];
    const event = (category, name, pid, tid, lead, duration, args = '') =>
      `,\n{"ph":"X","cat":"${category}","name":"${name}","pid":${pid},"tid":${tid},"ts":${start + lead},"dur":${duration}${args}}`;
    text +=
      event('cpu_op', `layer${kind % 9}`, 100, 100 + gpu, 0, 8) +
      event('cpu_op', `op${kind % 40}`, 100, 100 + gpu, 1, 6) +
      event('cuda_runtime', 'hipLaunchKernel', 100, 100 + gpu, 2, 3, `,"args":{"correlation":${id}}`) +
      event(
        'kernel',
        `${KERNELS[kind % 6]}_${kind}`,
        gpu,
        0,
        9,
        length,
        `,"args":{"correlation":${id},"device":${gpu}}`,
      );
    clocks[gpu] += length + 2 + (kind % 5);
    if (id % 4096 > 0) continue;
    yield text;
    text = '';
  }
  yield `${text}]}`;
}

/** Runs in the page: times every drawing, with its pixels flushed, and how long a key's detail takes to show. */
async function timeMoves(moves) {
  const canvas = document.querySelector('canvas');
  const [draws, details, request] = [[], [], window.requestAnimationFrame];
  let onDrawn;
  window.requestAnimationFrame = (draw) =>
    request((now) => {
      const start = performance.now();
      draw(now);
      canvas.getContext('2d').getImageData(0, 0, 1, 1);
      draws.push(performance.now() - start);
      if (canvas.ariaBusy === 'false') onDrawn?.();
    });
  for (const key of moves) {
    const start = performance.now();
    await new Promise((resolve) => {
      onDrawn = resolve;
      // Four taps pass a zoom level or the fetched margin, so nearly every move needs the server.
      for (const type of Array(4).fill(['keydown', 'keyup']).flat())
        dispatchEvent(new KeyboardEvent(type, { key, code: `Key${key.toUpperCase()}` }));
    });
    details.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  return { draws, details, heap: performance.memory.usedJSHeapSize };
}

const percentile95 = (values) => values.toSorted((a, b) => a - b)[Math.floor(0.95 * values.length)];

async function firstPaint(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);

  const painted = () => performance.getEntriesByName('first-contentful-paint')[0]?.startTime;
  return (await page.waitForFunction(painted)).jsonValue().finally(() => page.close());
}

async function timeTrace(browser, events) {
  const path = join(scratch(), 'trace.json');
  writeLines(path, traceOf(events));
  const size = `${events / 1e6} million events`;
  const start = performance.now();
  const { url, pid, stop } = await startServing(['ui', path, '--port', '0', '--root', scratch()], benchEnv);
  try {
    report(`${size}: first paint, while it is read`, await firstPaint(browser, url), 'ms', { atMost: 300 });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${url}#/traces/0/timeline`);
    await settled(page, 600_000);
    report(`${size}: from the command to the timeline`, (performance.now() - start) / 1000, 's');
    assert((await page.innerText('.page-head')).includes(`${events.toLocaleString('en')} events`));
    const [paints, floors] = [[], []];
    for (let run = 0; run < 7; run++) {
      paints.push(await firstPaint(browser, url));
      floors.push(await firstPaint(browser, url.replace('/?', '/nothing?')));
    }
    report(`${size}: first paint of one line of text, for scale`, median(floors), 'ms');
    report(`${size}: first paint, median`, median(paints), 'ms', { atMost: 300 });
    const { draws, details, heap } = await page.evaluate(timeMoves, MOVES);
    report(`${size}: a pan or zoom draws, median`, median(draws), 'ms', { atMost: 16 });
    report(`${size}: a pan or zoom draws, 95th percentile`, percentile95(draws), 'ms', { atMost: 16 });
    report(`${size}: it has its detail, median`, median(details), 'ms', { atMost: 100 });
    report(`${size}: it has its detail, 95th percentile`, percentile95(details), 'ms', { atMost: 100 });
    for (const [name, request] of Object.entries({
      'a search': 'search?text=gemm&after=-1',
      'statistics of all': 'statistics?from=0&to=1e15&rows=0-999',
      'the flame graph': 'flames?',
    })) {
      const asked = performance.now();
      assert((await fetch(url.replace('/?', `/api/ui/0/${request}&`))).ok);
      report(`${size}: ${name}`, performance.now() - asked, 'ms');
    }
    report(`${size}: the page's heap`, heap / 1e6, 'MB');
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
    report(`${size}: the server's peak memory`, peak / 1e3, 'MB');
    await page.close();
  } finally {
    await stop();
  }
  return path;
}

const built = ['app.js', 'app.css'].map((name) => readFileSync(new URL(`../../dist/web/${name}`, import.meta.url)));
report('the app, gzipped', gzipSync(Buffer.concat(built)).length / 1000, 'kB', { atMost: 200 });

if (findChromium()) {
  const browser = await launchChromium();
  try {
    const smaller = await timeTrace(browser, EVENTS / 10);
    const exported = timeCommands({ page: [...GFXKIT, 'ui', smaller, '--export', `${smaller}.html`] }, 1);
    report('the export of that trace', exported.page / 1000, 's');
    report('its size', statSync(`${smaller}.html`).size / 1e6, 'MB');
    rmSync(smaller);
    rmSync(await timeTrace(browser, EVENTS));
  } finally {
    await browser.close();
  }
} else console.log('Install chromium to time the app.');
