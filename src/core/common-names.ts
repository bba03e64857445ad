/** Names of users and hosts that identify nobody, and that paths and reports need in their other meanings. */
export const COMMON_NAMES =
  /^(root|user|nobody|ubuntu|debian|fedora|localhost|admin|rocm|amd|amdgpu|gpu|gfx|hip|python|torch|vllm|render|video|simulated|home|users|local|dev|lib|opt|linux|kernel|system)$/i;
