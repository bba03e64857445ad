/** Gives a kernel its `metrics`. Lazy ones are made anew at each read, since 10,000 kernels' would take gigabytes. */
export function withMetrics<Kernel extends { metrics: unknown[] }>(
  kernel: Kernel,
  make: () => Kernel['metrics'],
  lazy = false,
): Kernel {
  return Object.defineProperty(kernel, 'metrics', lazy ? { get: make } : { value: make() });
}
