// The libraries alone: random draws, a fused map and a reduction.
import { f32, map, openDevice, Philox, reduce, u8 } from 'gfxkit/compute';

const inCircle = map({ args: [f32.array, f32.array], out: u8 }, (_, x, y) => (x * x + y * y <= 1 ? 1 : 0));

const points = 4_000_000;
const device = await openDevice();
const random = new Philox(42);
const hits = inCircle(device, random.uniform(device, f32, points), random.uniform(device, f32, points));
const [count] = await reduce(device, hits).read();
console.log(`pi is about ${((4 * count) / points).toFixed(2)}`);
