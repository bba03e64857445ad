export { GfxkitError, InputError, MachineError } from './core/errors.js';
