import { expect, test, vi } from 'vitest';
import { devicesOf } from '../../src/dropin/device.js';
import { simulated } from '../support/machines.js';

test('a device keeps no file open for a value that is read once', () => {
  const { simulator, monitor } = simulated('radeon');
  const [device] = devicesOf(monitor);
  const open = vi.spyOn(simulator, 'open');
  expect(device.number('hwmon/power1_cap_max', 1e6)).toBe(350);
  expect(open).not.toHaveBeenCalled();
});
