/** Device functions and types, and complex numbers. The notation and the source are in ../catalogue.ts. */
export const DEVICE = {
  types: `
    __nv{_bfloat162{,_raw},_bfloat16{,_raw},_fp4_e2m1,_fp4x2_e2m1,_fp4x4_e2m1,_saturation_t}
    __nv{{_fp4,_fp4x2,_fp4x4,_fp8,_fp8x2,_fp8x4}_storage_t,{_fp4,_fp8}_interpretation_t} cudaRoundMode
    cu{Complex,DoubleComplex,FloatComplex}
    CUDART_INF_FP16=HIPRT_INF_FP16 CUDART_MAX_NORMAL_FP16=HIPRT_MAX_NORMAL_FP16
    CUDART_MIN_DENORM_FP16=HIPRT_MIN_DENORM_FP16 CUDART_NAN_FP16=HIPRT_NAN_FP16 CUDART_NEG_ZERO_FP16=HIPRT_NEG_ZERO_FP16
    CUDART_ONE_FP16=HIPRT_ONE_FP16 CUDART_ZERO_FP16=HIPRT_ZERO_FP16 __nv_fp8_e4m3=__hip_fp8_e4m3_fnuz
    __nv_fp8_e5m2=__hip_fp8_e5m2_fnuz __nv_fp8x2_e4m3=__hip_fp8x2_e4m3_fnuz __nv_fp8x2_e5m2=__hip_fp8x2_e5m2_fnuz
    __nv_fp8x4_e4m3=__hip_fp8x4_e4m3_fnuz __nv_fp8x4_e5m2=__hip_fp8x4_e5m2_fnuz nv_bfloat162=__hip_bfloat162
    nv_bfloat16=__hip_bfloat16`,
  others: `
    __nv_cvt{_fp4x2_to_halfraw2,_fp8x2_to_halfraw2,{_bfloat16raw,_double,_float,_halfraw}_to{_fp4,_fp8}}
    __nv_cvt{{_bfloat16raw2,_double2,_float2,_halfraw2}_to{_fp4x2,_fp8x2},{_fp4,_fp8}_to_halfraw}
    cu{Cabs,Cabsf,Cadd,Caddf,Cdiv,Cdivf,Cfma,Cfmaf,Cimag,Cimagf,Cmul,Cmulf,Complex{DoubleToFloat,FloatToDouble},Conj}
    cu{Conjf,Creal,Crealf,Csub,Csubf} make_cu{Complex,DoubleComplex,FloatComplex}
    __NV_E2M1=__HIP_E2M1 __NV_E4M3=__HIP_E4M3_FNUZ __NV_E5M2=__HIP_E5M2_FNUZ __NV_NOSAT=__HIP_NOSAT
    __NV_SATFINITE=__HIP_SATFINITE`,
  unmatched: `
    _Pow_int __CUDACC_VER{_MAJOR__,_MINOR__} __NVCC__ __NV{_E2M3,_E3M2} __bfloat162char_rz
    __bfloat162int{_rd,_rn,_ru,_rz} __bfloat162ll{_rd,_rn,_ru,_rz} __bfloat162short{_rd,_rn,_ru,_rz} __bfloat162uchar_rz
    __bfloat162uint{_rd,_rn,_ru,_rz} __bfloat162ull{_rd,_rn,_ru,_rz} __bfloat162ushort{_rd,_rn,_ru,_rz} __brkpt
    __cluster_dims__ __cvta_generic_to_shared __dadd{_rd,_ru,_rz} __ddiv{_rd,_ru,_rz} __dmul{_rd,_ru,_rz} __double2half
    __dp2a{_hi,_lo} __dp4a __drcp{_rd,_ru,_rz} __dsqrt{_rd,_ru,_rz} __dsub{_rd,_ru,_rz} __fadd{_rd,_ru,_rz}
    __fdiv{_rd,_ru,_rz} __finite __finitef __finitel __float2bfloat162_rn __float2bfloat16{_rd,_rn,_ru,_rz}
    __floats2bfloat162_rn __fmaf{_rd,_ru,_rz} __fma{_rd,_ru,_rz} __fmul{_rd,_ru,_rz} __frcp{_rd,_ru,_rz}
    __fsqrt{_rd,_ru,_rz} __fsub{_rd,_ru,_rz} __grid_constant__ __hadd2_rn __hadd_rn __half2char_rz __half2uchar_rz
    __hcmadd __heq2_mask __hequ2_mask __hfma2_relu __hfma_relu __hge2_mask __hgeu2_mask __hgt2_mask __hgtu2_mask
    __hle2_mask __hleu2_mask __hlt2_mask __hltu2_mask __hmax2_nan __hmin2_nan __hmul2_rn __hmul_rn __hne2_mask
    __hneu2_mask __hsub2_rn __hsub_rn __int2bfloat16{_rd,_rn,_ru,_rz} __isinf __isinff __isinfl __isnan __isnanf
    __isnanl __ldcv __ldlu __ll2bfloat16{_rd,_rn,_ru,_rz} __nanosleep
    __nv_cvt{_bfloat162raw_to_e8m0x2,_bfloat16raw2_to_fp6x2,_e8m0_to_bf16raw,_e8m0x2_to_bf162raw,_fp6_to_halfraw}
    __nv_cvt{_double2,_float2}_to{_e8m0x2,_fp6x2}
    __nv_cvt{_fp6x2_to_halfraw2,_halfraw2_to_fp6x2,_halfraw_to_fp6,{_bfloat16raw,_double,_float}_to{_e8m0,_fp6}}
    __nv_fp128{_acos,_acosh,_add,_asin,_asinh,_atan,_atanh,_ceil,_copysign,_cos,_cosh,_div,_exp,_exp10,_exp2,_expm1}
    __nv_fp128{_fabs,_fdim,_floor,_fma,_fmax,_fmin,_fmod,_frexp,_hypot,_ilogb,_isnan,_isunordered,_ldexp,_log,_log10}
    __nv_fp128{_log1p,_log2,_modf,_mul,_pow,_remainder,_rint,_round,_sin,_sinh,_sqrt,_sub,_tan,_tanh,_trunc}
    __nv{_bswap16,_bswap32,_bswap64,_fp6x2{_e2m3,_e3m2},_fp6x4{_e2m3,_e3m2},_fp6{_e2m3,_e3m2,_interpretation_t}}
    __nv{_fp8_e8m0,_fp8x2_e8m0,_fp8x4_e8m0,{_fp6,_fp6x2,_fp6x4}_storage_t} __pipeline{_commit,_memcpy_async,_wait_prior}
    __pm0 __pm1 __pm2 __pm3 __prof_trigger __short2bfloat16{_rd,_rn,_ru,_rz} __signbit __signbitf __signbitl __stcg
    __stcs __stwb __stwt __trap __uint2bfloat16{_rd,_rn,_ru,_rz} __ull2bfloat16{_rd,_rn,_ru,_rz}
    __ushort2bfloat16{_rd,_rn,_ru,_rz} __vabs2 __vabs4 __vabsdiffs2 __vabsdiffs4 __vabsdiffu2 __vabsdiffu4 __vabsss2
    __vabsss4 __vadd2 __vadd4 __vaddss2 __vaddss4 __vaddus2 __vaddus4 __vavgs2 __vavgs4 __vavgu2 __vavgu4 __vcmpeq2
    __vcmpeq4 __vcmpges2 __vcmpges4 __vcmpgeu2 __vcmpgeu4 __vcmpgts2 __vcmpgts4 __vcmpgtu2 __vcmpgtu4 __vcmples2
    __vcmples4 __vcmpleu4 __vcmplts2 __vcmplts4 __vcmpltu2 __vcmpltu4 __vcmpne2 __vcmpne4 __vhaddu2 __vhaddu4 __vmaxs2
    __vmaxs4 __vmaxu2 __vmaxu4 __vmins2 __vmins4 __vminu2 __vminu4 __vneg2 __vneg4 __vnegss2 __vnegss4 __vsads2 __vsads4
    __vsadu2 __vsadu4 __vseteq2 __vseteq4 __vsetges2 __vsetges4 __vsetgeu2 __vsetgeu4 __vsetgts2 __vsetgts4 __vsetgtu4
    __vsetles2 __vsetles4 __vsetleu2 __vsetleu4 __vsetlts2 __vsetlts4 __vsetltu2 __vsetltu4 __vsetne2 __vsetne4 __vsub2
    __vsub4 __vsubss2 __vsubss4 __vsubus2 __vsubus4 _fdsign _ldsign fdivide float2int float_as{_int,_uint}
    h2tanh{,_approx} htanh{,_approx} int2float llmax llmin make_bfloat162 mul24 mul64hi mulhi saturate uint2float ullmax
    ullmin umax umin umul24 {int,uint}_as_float`,
};
