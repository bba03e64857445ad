/** cuFFT. The notation and the source are in ../catalogue.ts. */
export const FFT = {
  types: `
    cudaLibXtDesc{,_t} cufftXt{CallbackType{,_t},CopyType{,_t},SubFormat{,_t}}
    cufft{Complex,Double{Complex,Real},Handle,Real,Result{,_t},Type{,_t}}`,
  others: `
    CUFFT{_ALLOC_FAILED,_C2C,_C2R,_CB{_LD,_ST}{_COMPLEX{,_DOUBLE},_REAL{,_DOUBLE}}}
    CUFFT{_COPY{_DEVICE_TO{_DEVICE,_HOST},_HOST_TO_DEVICE},_D2Z,_EXEC_FAILED,_FORWARD,_INCOMPLETE_PARAMETER_LIST}
    CUFFT{_INTERNAL_ERROR,_INVALID{_DEVICE,_PLAN,_SIZE,_TYPE,_VALUE},_NOT{_IMPLEMENTED,_SUPPORTED},_NO_WORKSPACE}
    CUFFT{_PARSE_ERROR,_R2C,_SETUP_FAILED,_SUCCESS,_UNALIGNED_DATA}
    CUFFT{_XT_FORMAT{_1D_INPUT_SHUFFLED,_INPLACE{,_SHUFFLED},_INPUT,_OUTPUT},_Z2D,_Z2Z,{_CB,_COPY,_FORMAT}_UNDEFINED}
    cufftSet{AutoAllocation,Stream,WorkArea} cufftXtSet{Callback{,SharedSize},GPUs}
    cufftXt{ClearCallback,Exec{,Descriptor{,C2C,C2R,D2Z,R2C,Z2D,Z2Z}},Free,GetSizeMany,MakePlanMany,Malloc,Memcpy}
    cufft{Callback{Load{C,D,R,Z},Store{C,D,R,Z}},Create,Destroy,Estimate1d,Estimate2d,Estimate3d,EstimateMany}
    cufft{Exec{C2C,C2R,D2Z,R2C,Z2D,Z2Z},Get{Property,Size1d,Size2d,Size3d,Size{,Many,Many64},Version}}
    cufft{Make{Plan1d,Plan2d,Plan3d,Plan{Many,Many64}},Plan1d,Plan2d,Plan3d,PlanMany}
    CUFFT_INVERSE=HIPFFT_BACKWARD`,
  unmatched: `
    CUFFT{_COMPATIBILITY{_DEFAULT,_FFTW_PADDING},_LICENSE_ERROR,_QUERY{_1D_FACTORS,_UNDEFINED}}
    CUFFT{_WORKAREA{_MINIMAL,_PERFORMANCE,_USER},_XT_FORMAT_DISTRIBUTED{_INPUT,_OUTPUT}} MAX_CUFFT_ERROR
    NVFFT_PLAN_PROPERTY_INT64{_MAX_NUM_HOST_THREADS,_PATIENT_JIT}
    cufftXt{Query{Plan,Type{,_t}},Set{Distribution,WorkArea{,Policy}},WorkAreaPolicy{,_t}}
    cufft{Box3d{,_t},Compatibility{,_t},Property{,_t},ResetPlanProperty,Xt1dFactors{,_t}}
    cufft{Get,Set}PlanPropertyInt64`,
};
