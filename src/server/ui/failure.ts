import { errorCause, GfxkitError, InputError } from '../../core/errors.js';
import type { Failure } from './protocol.js';

export const failureOf = (error: unknown): Failure => ({
  error: errorCause(error),
  hint: error instanceof GfxkitError ? error.hint : undefined,
});

export const statusOf = (error: unknown): number =>
  error instanceof InputError ? 400 : error instanceof GfxkitError ? 503 : 500;
