import { Missing } from '../../core/reading.js';
import { AMDGPU_INFO_REQUEST, DEVICE_INFO, INFO_ARGUMENT, VBIOS_INFO } from '../../hardware/drm-info.js';
import { SUSPENDED } from '../reader.js';
import { refine, type Source } from './field.js';

function info({ query, parameter, size }: { query: number; parameter: number; size: number }): Source<Buffer> {
  return {
    from: 'AMDGPU_INFO ioctl',
    read: (reader) =>
      reader.once(`ioctl ${query}`, ({ host, gpu, state }) => {
        // Opening a render node wakes the GPU on every kernel.
        if (state === 'suspended') return SUSPENDED;
        if (gpu.driver === 'radeon' || !gpu.render_node) return new Missing('the GPU has no amdgpu render node');
        const argument = Buffer.alloc(INFO_ARGUMENT.size);
        argument.writeUInt32LE(size, INFO_ARGUMENT.replySize);
        argument.writeUInt32LE(query, INFO_ARGUMENT.query);
        argument.writeUInt32LE(parameter, INFO_ARGUMENT.parameter);
        const reply = { pointerOffset: INFO_ARGUMENT.pointer, size };
        const result = host.ioctl(`/dev/dri/${gpu.render_node}`, { request: AMDGPU_INFO_REQUEST, argument, reply });
        if (result instanceof Missing) return new Missing(result.reason);
        return result.length < size ? new Missing("the ioctl's reply is cut off") : result;
      }),
  };
}

/** A 32-bit member of `drm_amdgpu_info_device`. */
export const deviceInfo = (offset: number): Source<number> =>
  refine(info(DEVICE_INFO), (reply) => reply.readUInt32LE(offset));

/** A string of `drm_amdgpu_info_vbios`. */
export const vbiosInfo = ([offset, length]: readonly [number, number]): Source<string> =>
  refine(
    info(VBIOS_INFO),
    (reply) =>
      reply
        .toString('latin1', offset, offset + length)
        .split('\0')[0]
        ?.trim() || undefined,
  );
