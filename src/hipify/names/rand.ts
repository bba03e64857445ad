/** cuRAND. The notation and the source are in ../catalogue.ts. */
export const RAND = {
  types: `
    curandState{,MRG32k3a{,_t},Mtgp32{,_t},Philox4_32_10{,_t},Scrambled{Sobol32{,_t},Sobol64{,_t}},Sobol32{,_t}}
    curandState{Sobol64{,_t},XORWOW{,_t},_t} curandStatus{,_t}
    curand{Direction{VectorSet_t,Vectors32_t,Vectors64_t},DiscreteDistribution_t,Generator_t,Ordering{,_t},RngType_t}
    curandDirectionVectorSet=hiprandDirectionVectorSet_t curandDiscreteDistribution_st=hiprandDiscreteDistribution_st
    curandGenerator_st=hiprandGenerator_st curandRngType=hiprandRngType_t`,
  others: `
    CURAND_DIRECTION_VECTORS{_32,_64}_JOEKUO6
    CURAND_ORDERING{_PSEUDO{_BEST,_DEFAULT,_DYNAMIC,_LEGACY,_SEEDED},_QUASI_DEFAULT}
    CURAND_RNG_PSEUDO{_DEFAULT,_MRG32K3A,_MT19937,_MTGP32,_PHILOX4_32_10,_XORWOW}
    CURAND_RNG{_QUASI{_DEFAULT,_SCRAMBLED{_SOBOL32,_SOBOL64},_SOBOL32,_SOBOL64},_TEST}
    CURAND_SCRAMBLED_DIRECTION_VECTORS{_32,_64}_JOEKUO6
    CURAND_STATUS{_ALLOCATION_FAILED,_ARCH_MISMATCH,_DOUBLE_PRECISION_REQUIRED,_INITIALIZATION_FAILED,_INTERNAL_ERROR}
    CURAND_STATUS{_LAUNCH_FAILURE,_LENGTH_NOT_MULTIPLE,_NOT_INITIALIZED,_OUT_OF_RANGE,_PREEXISTING_FAILURE,_SUCCESS}
    CURAND_STATUS{_TYPE_ERROR,_VERSION_MISMATCH}
    curandGenerate{,LogNormal{,Double},LongLong,Normal{,Double},Poisson,Seeds,Uniform{,Double}}
    curandGet{Direction{Vectors32,Vectors64},Scramble{Constants32,Constants64},Version}
    curandMakeMTGP32{Constants,KernelState} curand_uniform{,_double}
    curand{,Create{Generator{,Host},PoissonDistribution},Destroy{Distribution,Generator}}
    curand{Set{Generator{Offset,Ordering},PseudoRandomGeneratorSeed,QuasiRandomGeneratorDimensions,Stream},_discrete}
    curand{_discrete4,_init,_log{_normal2{,_double},_normal4{,_double},_normal{,_double}},_normal2{,_double}}
    curand{_normal4{,_double},_normal{,_double},_poisson,_poisson4,_uniform2_double,_uniform4{,_double}}`,
  unmatched: `
    CURAND{_3RD,_BINARY_SEARCH,_CHOOSE_BEST,_DEFINITION,_DEVICE_API,_DISCRETE_GAUSS,_FAST_REJECTION,_HITR,_ITR,_KNUTH}
    CURAND{_M1,_M2,_POISSON,_REJECTION} __curand_umul curand_mtgp32{_single{,_specific},_specific}
    curand{Distribution{M2Shift{_st,_t},Shift{_st,_t},_st,_t},GetProperty}
    curand{Histogram{M2K{_st,_t},M2V{_st,_t},M2{_st,_t}},Method{,_t},_Philox4x32_10}`,
};
