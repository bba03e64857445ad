// KFD's stream of events, from Linux, include/uapi/linux/kfd_ioctl.h.

/** AMDKFD_IOC_SMI_EVENTS. Its argument is a node's `gpu_id`, and then the descriptor that the driver gives. */
export const SMI_EVENTS_REQUEST = 0xc0084b1f;

/** Numbered from 1. A line of the stream is the number in hex, a space and a message. */
export const KFD_EVENTS = `VMFAULT THERMAL_THROTTLE GPU_PRE_RESET GPU_POST_RESET MIGRATE_START MIGRATE_END
  PAGE_FAULT_START PAGE_FAULT_END QUEUE_EVICTION QUEUE_RESTORE UNMAP_FROM_GPU PROCESS_START PROCESS_END`.split(/\s+/);
