import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortKernelName } from '../../src/core/kernel-name.js';

test.each([
  ['mat_mult(float*, unsigned long) [clone .kd]', 'mat_mult'],
  ['vecCopy.kd', 'vecCopy'],
  ['void ns::(anonymous namespace)::scale<float, 4>(float*)', 'scale<float, 4>'],
  ['void mul<(ggml_type)12, pair<a, b> >(void const*)', 'mul<(ggml_type)12, pair<a, b> >'],
  [
    'void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>, std::array<char*, 3ul> >(int)',
    'vectorized_elementwise_kernel<add>',
  ],
  [
    'void at::native::elementwise_kernel<128, at::native::gpu_kernel_impl_nocast<at::native::BinaryFunctor<float, at::native::binary_internal::MulFunctor<float> > >(int)::{lambda(int)#1}>(int)',
    'elementwise_kernel<Mul>',
  ],
  ['Cijk_Alik_Bljk_BBS_BH_Bias_HA_S_SAV_UserArgs_MT128x256x32_MI16x16x1_SN', 'Cijk_Alik_Bljk_BBS_MT128x256x32'],
  ['_ZN5aiter14rmsnorm_kernelIDF16bLi64EEEvPT0_', 'rmsnorm_kernel'],
  ['_ZN7ck_tile6kentryILi2ENS_13FmhaFwdKernelINS_5BlockEEEEEv', 'kentry<FmhaFwdKernel>'],
  ['_Z6vecAddPfS_', 'vecAdd'],
  ['Memcpy HtoD (Host -> Device)', 'Memcpy HtoD (Host -> Device)'],
])('%s', (name, short) => expect(shortKernelName(name)).toBe(short));

test('any name gives a label', () => {
  const name = fc.array(fc.constantFrom('_Z', 'N', '3', 'a', '<', '>', '(', '::', ' ', '.kd'), { minLength: 1 });
  fc.assert(fc.property(name, (parts) => shortKernelName(parts.join('')).length > 0));
});
