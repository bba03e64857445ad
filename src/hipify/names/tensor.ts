/** cuTENSOR. The notation and the source are in ../catalogue.ts. */
export const TENSOR = {
  types: `
    cutensor{Algo_t,AutotuneMode_t,CacheMode_t,ComputeDescriptor_t,ContractionPlan_t,DataType_t,Handle{,_t},JitMode_t}
    cutensor{LoggerCallback_t,OperationDescriptor{,Attribute_t,_t},Operator_t}
    cutensor{Plan{,Attribute_t,Preference{,Attribute_t,_t},_t},Status_t,TensorDescriptor{,_t},WorksizePreference_t}
    cutensorComputeType_t=hiptensorComputeDescriptor_t`,
  others: `
    CUTENSOR_OPERATION_DESCRIPTOR{_FLOPS,_MOVED_BYTES,_PADDING{_LEFT,_RIGHT,_VALUE},_SCALAR_TYPE,_TAG}
    CUTENSOR_OP{_ABS,_ACOS,_ACOSH,_ADD,_ASIN,_ASINH,_ATAN,_ATANH,_CEIL,_CONJ,_COS,_COSH,_EXP,_FLOOR,_IDENTITY,_LOG}
    CUTENSOR_OP{_MAX,_MIN,_MUL,_NEG,_RCP,_RELU,_SIGMOID,_SIN,_SINH,_SQRT,_TAN,_TANH,_UNKNOWN}
    CUTENSOR_PLAN_PREFERENCE{_ALGO,_AUTOTUNE_MODE,_CACHE_MODE,_INCREMENTAL_COUNT,_JIT,_KERNEL_RANK}
    CUTENSOR_PLAN_REQUIRED_WORKSPACE
    CUTENSOR_STATUS{_ALLOC_FAILED,_ARCH_MISMATCH,_EXECUTION_FAILED,_INSUFFICIENT{_DRIVER,_WORKSPACE},_INTERNAL_ERROR}
    CUTENSOR_STATUS{_INVALID_VALUE,_IO_ERROR,_NOT{_INITIALIZED,_SUPPORTED},_SUCCESS}
    CUTENSOR{_ALGO_DEFAULT{,_PATIENT},_AUTOTUNE_MODE{_INCREMENTAL,_NONE},_CACHE_MODE{_NONE,_PEDANTIC}}
    CUTENSOR{_C{_16BF,_16F,_16I,_16U,_32F,_32I,_32U,_4I,_4U,_64F,_64I,_64U,_8I,_8U},_JIT_MODE{_DEFAULT,_NONE}}
    CUTENSOR{_R{_16BF,_16F,_16I,_16U,_32F,_32I,_32U,_4I,_4U,_64F,_64I,_64U,_8I,_8U},_WORKSPACE{_DEFAULT,_MAX,_MIN}}
    cutensor{Contract,Contraction,Create{,Contraction,Elementwise{Binary,Trinary},Permutation,Reduction}}
    cutensor{Destroy{,OperationDescriptor},Elementwise{BinaryExecute,TrinaryExecute},EstimateWorkspaceSize}
    cutensor{GetErrorString,Handle{ReadPlanCacheFromFile,ResizePlanCache,WritePlanCacheToFile}}
    cutensor{Logger{ForceDisable,OpenFile,Set{Callback,File,Level,Mask}},OperationDescriptor{Get,Set}Attribute}
    cutensor{Permutation,Permute,Plan{GetAttribute,PreferenceSetAttribute},ReadKernelCacheFromFile,Reduce,Reduction}
    cutensor{WriteKernelCacheToFile,{Create,Destroy,Init}TensorDescriptor,{Create,Destroy}Plan{,Preference}}
    CUTENSOR_AUTOTUNE_INCREMENTAL=HIPTENSOR_AUTOTUNE_MODE_INCREMENTAL
    CUTENSOR_AUTOTUNE_NONE=HIPTENSOR_AUTOTUNE_MODE_NONE CUTENSOR_COMPUTE_16BF=HIPTENSOR_COMPUTE_DESC_16BF
    CUTENSOR_COMPUTE_16F=HIPTENSOR_COMPUTE_DESC_16F CUTENSOR_COMPUTE_32F=HIPTENSOR_COMPUTE_DESC_32F
    CUTENSOR_COMPUTE_32I=HIPTENSOR_COMPUTE_DESC_32I CUTENSOR_COMPUTE_32U=HIPTENSOR_COMPUTE_DESC_32U
    CUTENSOR_COMPUTE_64F=HIPTENSOR_COMPUTE_DESC_64F CUTENSOR_COMPUTE_8I=HIPTENSOR_COMPUTE_DESC_8I
    CUTENSOR_COMPUTE_8U=HIPTENSOR_COMPUTE_DESC_8U cutensorGetCudartVersion=hiptensorGetHiprtVersion`,
  unmatched: `
    CUTENSORMG{_ALGO_DEFAULT,_CONTRACTION_FIND_ATTRIBUTE_MAX}
    CUTENSOR{_ALGO{_GETT,_TGETT,_TTGT},_COMPUTE{_3XTF32,_TF32},_C_MIN{_16F,_32F,_64F,_TF32},_MG_DEVICE_HOST{,_PINNED}}
    CUTENSOR{_OP{_MISH,_SOFT{_PLUS,_SIGN},_SWISH},_R_MIN{_16BF,_16F,_32F,_32I,_32U,_64F,_8I,_8U,_TF32}}
    CUTENSOR{_STATUS{_CUBLAS_ERROR,_CUDA_ERROR,_LICENSE_ERROR,_MAPPING_ERROR},_WORKSPACE_RECOMMENDED}
    cutensorMg{Algo_t,Contraction{,Find{Attribute_t,SetAttribute,_s,_t},GetWorkspace,Plan{_s,_t}}}
    cutensorMg{Contraction,Copy,Tensor}Descriptor{_s,_t}
    cutensorMg{Copy{,GetWorkspace,Plan{_s,_t}},Create,Destroy,Handle{_s,_t},HostDevice_t}
    cutensorMg{Create,Destroy}{Contraction{Descriptor,Find,Plan},Copy{Descriptor,Plan},TensorDescriptor}
    cutensor{ComputeDescriptor,ContractTrinary,CreateContractionTrinary,GetVersion}`,
};
