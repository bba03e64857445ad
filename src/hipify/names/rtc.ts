/** NVRTC. The notation and the source are in ../catalogue.ts. */
export const RTC = {
  types: `
    nvrtc{Program,Result}
    _nvrtcProgram=_hiprtcProgram`,
  others: `
    NVRTC_ERROR{_BUILTIN_OPERATION_FAILURE,_COMPILATION,_INTERNAL_ERROR,_INVALID{_INPUT,_OPTION,_PROGRAM}}
    NVRTC_ERROR{_NAME_EXPRESSION_NOT_VALID,_NO{_LOWERED_NAMES_BEFORE_COMPILATION,_NAME_EXPRESSIONS_AFTER_COMPILATION}}
    NVRTC_ERROR{_OUT_OF_MEMORY,_PROGRAM_CREATION_FAILURE} NVRTC_SUCCESS
    nvrtc{AddNameExpression,CompileProgram,CreateProgram,DestroyProgram}
    nvrtc{Get{ErrorString,LoweredName,ProgramLog{,Size}},Version}
    nvrtcGetCUBIN=hiprtcGetBitcode nvrtcGetCUBINSize=hiprtcGetBitcodeSize nvrtcGetPTX=hiprtcGetCode
    nvrtcGetPTXSize=hiprtcGetCodeSize`,
  unmatched: `
    NVRTC_ERROR{_CANCELLED,_NO_PCH_CREATE_ATTEMPTED,_PCH_CREATE{,_HEAP_EXHAUSTED},_TIME_FILE_WRITE_FAILED}
    nvrtcGetSupportedArchs
    nvrtcGet{LTOIR{,Size},NVVM{,Size},NumSupportedArchs,OptiXIR{,Size},PCH{CreateStatus,HeapSize{,Required}}}
    nvrtcSet{FlowCallback,PCHHeapSize}`,
};
