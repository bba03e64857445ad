/** The runtime API. The notation and the source are in ../catalogue.ts. */
export const RUNTIME = {
  types: `
    CUgraph{Exec_st,Node_st} cudaExternal{Memory,Semaphore}Handle{Desc,Type}
    cudaExternal{Memory{BufferDesc,_t},Semaphore{SignalNodeParams,WaitNodeParams,_t,{Signal,Wait}Params{,_v1}}}
    cudaGraph{DebugDotFlags,DependencyType{,_enum},EdgeData{,_st},Exec{UpdateResult,_t}}
    cudaGraph{Instantiate{Flags,Params{,_st},Result},MemAttributeType,Node{Params,Type,_t},_t}
    cudaMem{Access{Desc,Flags},AllocNodeParams,Allocation{HandleType,Type},FreeNodeParams,Location{,Type}}
    cudaMem{Pool{Attr,Props,PtrExportData,_t},RangeAttribute}
    cuda{Access{PolicyWindow,Property},Array{,_const_t,_t},ChannelFormat{Desc,Kind},ChildGraphNodeParams,ComputeMode}
    cuda{DeviceP2PAttr,Error_t,Event{RecordNodeParams,WaitNodeParams,_t},Extent,FlushGPUDirectRDMAWritesOptions}
    cuda{Function_t,Func{Attribute,Attributes},GLDeviceList,GPUDirectRDMAWritesOrdering}
    cuda{Graphics{RegisterFlags,Resource{,_t}},Host{Fn_t,NodeParams},Ipc{EventHandle_t,MemHandle_t},JitOption}
    cuda{KernelNode{Attr{ID,Value},Params},Launch{Attribute{,ID,Value},Config_t,Params},Memcpy3DParms}
    cuda{Memcpy{Kind,NodeParams},Memory{Advise,Type},MemsetParams,MipmappedArray{,_const_t,_t},PitchedPtr,Pos}
    cuda{Resource{Desc,Type,View{Desc,Format}},SharedMemConfig}
    cuda{Stream{Callback_t,Capture{Mode,Status},UpdateCaptureDependenciesFlags,_t},Surface{BoundaryMode,Object_t}}
    cuda{Texture{AddressMode,Desc,FilterMode,Object_t,ReadMode},UserObject{Flags,RetainFlags,_t}}
    CUevent_st=ihipEvent_t CUgraph_st=ihipGraph CUstream_st=ihipStream_t CUuuid_st=hipUUID_t
    cudaDeviceAttr=hipDeviceAttribute_t cudaDeviceProp=hipDeviceProp_t
    cudaDriverEntryPointQueryResult=hipDriverProcAddressQueryResult cudaError=hipError_t
    cudaExternalSemaphoreSignalNodeParamsV2=hipExternalSemaphoreSignalNodeParams
    cudaExternalSemaphoreWaitNodeParamsV2=hipExternalSemaphoreWaitNodeParams cudaFuncCache=hipFuncCache_t
    cudaIpcEventHandle_st=hipIpcEventHandle_st cudaIpcMemHandle_st=hipIpcMemHandle_st
    cudaLaunchAttribute_st=hipLaunchAttribute_st cudaLaunchConfig_st=hipLaunchConfig_st cudaLimit=hipLimit_t
    cudaPointerAttributes=hipPointerAttribute_t cudaUUID_t=hipUUID`,
  others: `
    CUDART_SQRT{_2OPI,_2PI{,_HI,_LO},_2_OVER_PI_F,_HALF{,_F,_HI{,_F},_LO{,_F}},_PIO2{,_HI,_LO},_TWO{,_F}}
    CUDART{_2_OVER_PI{,_F},_3PIO4{,_F},_DBL2INT_CVT,_INF{,_F},_L2E{,_F,_HI,_LO},_L2T{,_F}}
    CUDART{_LG2{,_F,_HI,_LO,_X{_1024,_1075}},_LGE{,_F,_HI,_LO},_LN2{,_F,_HI,_LO,_X{_1024,_1025,_1075}},_LNPI{,_F}}
    CUDART{_LNT{,_F,_HI,_LO},_MAX_NORMAL_F,_MIN_DENORM{,_F},_NAN{,_F},_NEG_ZERO{,_F},_NORM_HUGE_F,_ONE{,_F}}
    CUDART{_PIO2{,_F,_HI,_LO},_PIO4{,_F,_HI,_LO},_PI{,_F,_HI,_LO},_REMQUO{_BITS_F,_MASK_F}}
    CUDART{_THIRD{,_F},_TRIG_PLOSS{,_F},_TWOTHIRD}
    CUDART{_TWO_TO{_126_F,_23{,_F},_24_F,_31_F,_32_F,_52,_53,_54,_M1022,_M126_F,_M54},_ZERO{,_F}} CUDA_IPC_HANDLE_SIZE
    cudaArray{Cubemap,Default,GetInfo,Layered,SurfaceLoadStore,TextureGather}
    cudaDevAttrMax{BlockDim{X,Y,Z},BlocksPerMultiprocessor,GridDim{X,Y,Z},Pitch,RegistersPer{Block,Multiprocessor}}
    cudaDevAttrMax{SharedMemoryPer{Block,Multiprocessor},Texture1DWidth,Texture2D{Height,Width}}
    cudaDevAttrMax{Texture3D{Depth,Height,Width},ThreadsPer{Block,MultiProcessor}}
    cudaDevAttr{AsyncEngineCount,Can{MapHostMemory,UseHostPointerForRegisteredMem},ClockRate}
    cudaDevAttr{Compute{Capability{Major,Minor},Mode,PreemptionSupported},Concurrent{Kernels,ManagedAccess}}
    cudaDevAttr{Cooperative{Launch,MultiDeviceLaunch},DirectManagedMemAccessFromHost,EccEnabled}
    cudaDevAttr{Global,Local}L1CacheSupported
    cudaDevAttr{Host{NativeAtomicSupported,RegisterSupported},Integrated,IsMultiGpuBoard,KernelExecTimeout}
    cudaDevAttr{L2CacheSize,ManagedMemory,Memory{ClockRate,PoolsSupported},MultiGpuBoardGroupID}
    cudaDevAttr{PageableMemoryAccess{,UsesHostPageTables},Pci{BusId,DeviceId,DomainId}}
    cudaDevAttr{SingleToDoublePrecisionPerfRatio,StreamPrioritiesSupported,SurfaceAlignment,TccDriver}
    cudaDevAttr{Texture{Alignment,PitchAlignment},TotalConstantMemory,UnifiedAddressing,WarpSize}
    cudaDevP2PAttr{AccessSupported,NativeAtomicSupported,PerformanceRank} cudaDeviceGetTexture1DLinearMaxWidth
    cudaDeviceGet{Attribute,ByPCIBusId,DefaultMemPool,Limit,MemPool,P2PAttribute,PCIBusId,StreamPriorityRange}
    cudaDevice{CanAccessPeer,DisablePeerAccess,EnablePeerAccess,GraphMemTrim,LmemResizeToMax,MapHost,Reset}
    cudaDevice{Get,Set}{CacheConfig,GraphMemAttribute,SharedMemConfig}
    cudaDevice{Schedule{Auto,BlockingSync,Mask,Spin,Yield},Set{Limit,MemPool}}
    cudaErrorInvalid{ChannelDescriptor,Configuration,Device{,Function,Pointer},GraphicsContext,MemcpyDirection}
    cudaErrorInvalid{PitchValue,Source,Symbol,Texture,Value} cudaErrorSharedObject{InitFailed,SymbolNotFound}
    cudaErrorUnsupportedLimit cudaError{Already{Acquired,Mapped},ArrayIsMapped,Assert,CapturedEvent,ContextIsDestroyed}
    cudaError{CooperativeLaunchTooLarge,FileNotFound,GraphExecUpdateFailure}
    cudaError{HostMemory{AlreadyRegistered,NotRegistered},Illegal{Address,State},InsufficientDriver}
    cudaError{Launch{Failure,OutOfResources},LossyQuery,MissingConfiguration,NoDevice}
    cudaError{Not{Mapped{,As{Array,Pointer}},Ready,Supported},OperatingSystem}
    cudaError{PeerAccess{AlreadyEnabled,NotEnabled,Unsupported},PriorLaunchFailure}
    cudaError{Profiler{Already{Started,Stopped},Disabled,NotInitialized},SetOnActiveProcess}
    cudaError{StreamCapture{Implicit,Invalidated,Isolation,Merge,Unjoined,Unmatched,Unsupported,WrongThread},Unknown}
    cudaEventRecord{,Default,External,WithFlags}
    cudaEvent{BlockingSync,Create{,WithFlags},Default,Destroy,DisableTiming,ElapsedTime,Interprocess,Query}
    cudaExternalMemoryHandleType{D3D11Resource{,Kmt},D3D12{Heap,Resource},Opaque{Fd,Win32{,Kmt}}}
    cudaExternalMemory{Dedicated,GetMappedBuffer} cudaExternalSemaphoreHandleType{D3D12Fence,Opaque{Fd,Win32{,Kmt}}}
    cudaFuncSet{Attribute,CacheConfig,SharedMemConfig}
    cudaFunc{Attribute{Max{,DynamicSharedMemorySize},PreferredSharedMemoryCarveout},CachePrefer{Equal,L1,None,Shared}}
    cudaGet{Device{,Count,Flags,Properties},Error{Name,String},FuncBySymbol,LastError,MipmappedArrayLevel}
    cudaGet{Symbol{Address,Size},Texture{AlignmentOffset,Object{Resource{Desc,ViewDesc},TextureDesc},Reference}}
    cudaGraphAdd{ChildGraphNode,EmptyNode,Event{RecordNode,WaitNode},ExternalSemaphores{SignalNode,WaitNode},HostNode}
    cudaGraphAdd{KernelNode,Memcpy{Node1D,Node{,FromSymbol,ToSymbol}},MemsetNode,Mem{AllocNode,FreeNode},Node}
    cudaGraphDebugDotFlags{Event,Host,Memcpy,Memset}NodeParams
    cudaGraphDebugDotFlags{ExtSemas{SignalNodeParams,WaitNodeParams},Handles,KernelNode{Attributes,Params},Verbose}
    cudaGraphDebugDotPrint cudaGraphExecUpdateErrorUnsupportedFunctionChange
    cudaGraphExecUpdateError{,FunctionChanged,NodeTypeChanged,NotSupported,ParametersChanged,TopologyChanged}
    cudaGraphExecUpdate{,Success} cudaGraphExec{ChildGraphNodeSetParams,Destroy,Event{Record,Wait}NodeSetEvent}
    cudaGraphExec{ExternalSemaphores{Signal,Wait}NodeSetParams,GetFlags} cudaGraphExec{Host,Kernel,Memset}NodeSetParams
    cudaGraphExec{MemcpyNodeSet{Params1D,Params{,FromSymbol,ToSymbol}},NodeSetParams}
    cudaGraphInstantiate{,Error,Flag{AutoFreeOnLaunch,DeviceLaunch,Upload,UseNodePriority},InvalidStructure}
    cudaGraphInstantiate{MultipleDevicesNotSupported,NodeOperationNotSupported,Success,With{Flags,Params}}
    cudaGraphKernelNode{CopyAttributes,GetParams,Port{Default,LaunchCompletion,Programmatic},SetParams}
    cudaGraphKernelNode{Get,Set}Attribute
    cudaGraphNodeType{Conditional,Count,Empty,EventRecord,ExtSemaphore{Signal,Wait},Graph,Host,Kernel,Memcpy,Memset}
    cudaGraphNodeType{Mem{Alloc,Free},WaitEvent}
    cudaGraphNode{FindInClone,Get{Dependencies,DependentNodes,Enabled,Type},Set{Enabled,Params}}
    cudaGraphics{GLRegister{Buffer,Image},MapResources}
    cudaGraphics{RegisterFlags{None,ReadOnly,SurfaceLoadStore,TextureGather,WriteDiscard},ResourceGetMappedPointer}
    cudaGraphics{SubResourceGetMappedArray,UnmapResources,UnregisterResource}
    cudaGraph{ChildGraphNodeGetGraph,Clone,Create,DependencyType{Default,Programmatic},Destroy{,Node}}
    cudaGraph{Event{Record,Wait}Node{GetEvent,SetEvent},ExternalSemaphores{Signal,Wait}Node{GetParams,SetParams}}
    cudaGraph{Get{Edges,Nodes,RootNodes},Launch,MemcpyNode{GetParams,Set{Params1D,Params{,FromSymbol,ToSymbol}}}}
    cudaGraph{Mem{Attr{Reserved,Used}Mem{Current,High},{Alloc,Free}NodeGetParams},ReleaseUserObject,RetainUserObject}
    cudaGraph{Upload,UserObjectMove,{Add,Remove}Dependencies,{Host,Memset}Node{GetParams,SetParams}}
    cudaHost{Alloc,Get{DevicePointer,Flags},Register{,Default,IoMemory,Mapped,Portable,ReadOnly},Unregister}
    cudaLaunchKernel{,ExC}
    cudaLaunch{Attribute{AccessPolicyWindow,Cooperative,Priority},CooperativeKernel{,MultiDevice},HostFunc}
    cudaMemPool{Attr{ReleaseThreshold,{Reserved,Used}Mem{Current,High}},Create,Destroy}
    cudaMemPool{Export{Pointer,ToShareableHandle},GetAccess,Import{FromShareableHandle,Pointer}}
    cudaMemPool{Get,Set}Attribute
    cudaMemPool{Reuse{Allow{InternalDependencies,Opportunistic},FollowEventDependencies},SetAccess,TrimTo}
    cudaMemRange{Attribute{AccessedBy,LastPrefetchLocation,PreferredLocation,ReadMostly},Get{Attribute,Attributes}}
    cudaMemcpy{,Async,Default,FromArray,Peer{,Async},ToArray,{Device,Host}To{Device,Host},{From,To}Symbol{,Async}}
    cudaMem{AccessFlagsProt{None,Read{,Write}},Advise{,{Set,Unset}{AccessedBy,PreferredLocation,ReadMostly}}}
    cudaMem{AllocationType{Invalid,Max,Pinned},Attach{Global,Host,Single},GetInfo}
    cudaMem{HandleType{None,PosixFileDescriptor,Win32{,Kmt}},LocationType{Device,Invalid},PrefetchAsync}
    cudaOccupancyMaxActiveBlocksPerMultiprocessor{,WithFlags}
    cudaOccupancyMaxPotentialBlockSize{,VariableSMem{,WithFlags},WithFlags}
    cudaOccupancy{Default,DisableCachingOverride}
    cudaResViewFormatSigned{Block{Compressed4,Compressed5,Compressed6H},Char1,Char2,Char4,Int1,Int2,Int4,Short1}
    cudaResViewFormatSigned{Short2,Short4} cudaResViewFormatUnsignedBlockCompressed7
    cudaResViewFormatUnsignedBlock{Compressed1,Compressed2,Compressed3,Compressed4,Compressed5,Compressed6H}
    cudaResViewFormatUnsigned{Char1,Char2,Char4,Int1,Int2,Int4,Short1,Short2,Short4}
    cudaResViewFormat{Float1,Float2,Float4,Half1,Half2,Half4,None}
    cudaStreamCapture{Mode{Global,Relaxed,ThreadLocal},Status{Active,Invalidated,None}}
    cudaStream{AddCallback,AttachMemAsync,BeginCapture{,ToGraph}}
    cudaStream{Create{,With{Flags,Priority}},Default,Destroy,EndCapture,Get{CaptureInfo,Flags,Priority},IsCapturing}
    cudaStream{Legacy,NonBlocking,PerThread,Query,WaitEvent,{Add,Set,Update}CaptureDependencies}
    cuda{AccessProperty{Normal,Persisting,Streaming},AddressMode{Border,Clamp,Mirror,Wrap}}
    cuda{Bind{Texture2D,Texture{,To{Array,MipmappedArray}}},BoundaryMode{Clamp,Trap,Zero}}
    cuda{ChannelFormatKind{Float,None,Signed,Unsigned},ChooseDevice}
    cuda{ComputeMode{Default,Exclusive{,Process},Prohibited},ConfigureCall}
    cuda{CooperativeLaunchMultiDeviceNo{PostSync,PreSync},CpuDeviceId,Create{SurfaceObject,TextureObject}}
    cuda{Destroy{SurfaceObject,TextureObject},DriverGetVersion,FilterMode{Linear,Point}}
    cuda{FlushGPUDirectRDMAWritesOption{Host,MemOps},Free{,Array,Async}}
    cuda{GL{DeviceList{All,CurrentFrame,NextFrame},GetDevices},GPUDirectRDMAWritesOrdering{AllDevices,None,Owner}}
    cuda{InvalidDeviceId,Ipc{MemLazyEnablePeerAccess,{Close,Get,Open}MemHandle,{Get,Open}EventHandle}}
    cuda{KernelNodeAttribute{AccessPolicyWindow,Cooperative,Priority},Limit{MallocHeapSize,PrintfFifoSize,StackSize}}
    cuda{Malloc3D{,Array},Malloc{,Array,Async,FromPoolAsync,Managed,Pitch}}
    cuda{Memcpy2D{,ArrayToArray,Async,{From,To}Array{,Async}},Memcpy3D{,Async}}
    cuda{MemoryType{Device,Host,Managed},Memset2D{,Async},Memset3D{,Async},Memset{,Async},PeekAtLastError}
    cuda{Profiler{Start,Stop},ReadMode{ElementType,NormalizedFloat},ResourceType{Array,Linear,MipmappedArray,Pitch2D}}
    cuda{Round{MinInf,Nearest,PosInf,Zero},RuntimeGetVersion,SetupArgument,Set{Device{,Flags},ValidDevices}}
    cuda{SharedMemBankSize{Default,EightByte,FourByte},Success}
    cuda{Texture{Type1D{,Layered},Type2D{,Layered},Type3D,TypeCubemap{,Layered}},ThreadExchangeStreamCaptureMode}
    cuda{UnbindTexture,UserObject{Create,NoDestructorSync,Release,Retain},{Create,Get}ChannelDesc}
    cuda{{Destroy,Import}External{Memory,Semaphore},{Device,Event,Stream}Synchronize,{Free,Malloc}MipmappedArray}
    cuda{{Func,Pointer}GetAttributes,{Signal,Wait}ExternalSemaphoresAsync} make_cuda{Extent,PitchedPtr,Pos}
    cudaDevAttrGlobalMemoryBusWidth=hipDeviceAttributeMemoryBusWidth
    cudaDevAttrGpuOverlap=hipDeviceAttributeAsyncEngineCount
    cudaDevAttrMaxSharedMemoryPerBlockOptin=hipDeviceAttributeSharedMemPerBlockOptin
    cudaDevAttrMaxSurface1DLayeredWidth=hipDeviceAttributeMaxSurface1DLayered
    cudaDevAttrMaxSurface1DWidth=hipDeviceAttributeMaxSurface1D
    cudaDevAttrMaxSurface2DLayered{Height,Width}=hipDeviceAttributeMaxSurface2DLayered
    cudaDevAttrMaxSurface2D{Height,Width}=hipDeviceAttributeMaxSurface2D
    cudaDevAttrMaxSurface3D{Depth,Height,Width}=hipDeviceAttributeMaxSurface3D
    cudaDevAttrMaxSurfaceCubemapLayeredWidth=hipDeviceAttributeMaxSurfaceCubemapLayered
    cudaDevAttrMaxSurfaceCubemapWidth=hipDeviceAttributeMaxSurfaceCubemap
    cudaDevAttrMaxTexture1DLayeredWidth=hipDeviceAttributeMaxTexture1DLayered
    cudaDevAttrMaxTexture1DLinearWidth=hipDeviceAttributeMaxTexture1DLinear
    cudaDevAttrMaxTexture1DMipmappedWidth=hipDeviceAttributeMaxTexture1DMipmap
    cudaDevAttrMaxTexture2DGather{Height,Width}=hipDeviceAttributeMaxTexture2DGather
    cudaDevAttrMaxTexture2DLayered{Height,Width}=hipDeviceAttributeMaxTexture2DLayered
    cudaDevAttrMaxTexture2DLinear{Height,Pitch,Width}=hipDeviceAttributeMaxTexture2DLinear
    cudaDevAttrMaxTexture2DMipmapped{Height,Width}=hipDeviceAttributeMaxTexture2DMipmap
    cudaDevAttrMaxTexture3D{DepthAlt,HeightAlt,WidthAlt}=hipDeviceAttributeMaxTexture3DAlt
    cudaDevAttrMaxTextureCubemapLayeredWidth=hipDeviceAttributeMaxTextureCubemapLayered
    cudaDevAttrMaxTextureCubemapWidth=hipDeviceAttributeMaxTextureCubemap
    cudaDevAttrMultiProcessorCount=hipDeviceAttributeMultiprocessorCount
    cudaDevAttrReserved94=hipDeviceAttributeCanUseStreamWaitValue
    cudaDevP2PAttrCudaArrayAccessSupported=hipDevP2PAttrHipArrayAccessSupported
    cudaDeviceBlockingSync=hipDeviceScheduleBlockingSync cudaDriverEntryPointSuccess=HIP_GET_PROC_ADDRESS_SUCCESS
    cudaDriverEntryPointSymbolNotFound=HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND
    cudaDriverEntryPointVersionNotSufficent=HIP_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
    cudaErrorCudartUnloading=hipErrorDeinitialized cudaErrorDeviceAlreadyInUse=hipErrorContextAlreadyInUse
    cudaErrorDeviceUninitialized=hipErrorInvalidContext cudaErrorECCUncorrectable=hipErrorECCNotCorrectable
    cudaErrorInitializationError=hipErrorNotInitialized cudaErrorInvalidKernelImage=hipErrorInvalidImage
    cudaErrorInvalidPtx=hipErrorInvalidKernelFile cudaErrorInvalidResourceHandle=hipErrorInvalidHandle
    cudaErrorLaunchTimeout=hipErrorLaunchTimeOut cudaErrorMapBufferObjectFailed=hipErrorMapFailed
    cudaErrorMemoryAllocation=hipErrorOutOfMemory cudaErrorNoKernelImageForDevice=hipErrorNoBinaryForGpu
    cudaErrorSymbolNotFound=hipErrorNotFound cudaErrorUnmapBufferObjectFailed=hipErrorUnmapFailed
    cudaFreeHost=hipHostFree cudaGetDriverEntryPoint=hipGetProcAddress cudaHostAllocDefault=hipHostMallocDefault
    cudaHostAllocMapped=hipHostMallocMapped cudaHostAllocPortable=hipHostMallocPortable
    cudaHostAllocWriteCombined=hipHostMallocWriteCombined cudaJitCacheMode=hipJitOptionCacheMode
    cudaJitErrorLogBuffer=hipJitOptionErrorLogBuffer cudaJitErrorLogBufferSizeBytes=hipJitOptionErrorLogBufferSizeBytes
    cudaJitFallbackStrategy=hipJitOptionFallbackStrategy cudaJitGenerateDebugInfo=hipJitOptionGenerateDebugInfo
    cudaJitGenerateLineInfo=hipJitOptionGenerateLineInfo cudaJitInfoLogBuffer=hipJitOptionInfoLogBuffer
    cudaJitInfoLogBufferSizeBytes=hipJitOptionInfoLogBufferSizeBytes cudaJitLogVerbose=hipJitOptionLogVerbose
    cudaJitMaxRegisters=hipJitOptionMaxRegisters cudaJitMaxThreadsPerBlock=hipJitOptionMaxThreadsPerBlock
    cudaJitMinCtaPerSm=hipJitOptionMinCTAPerSM cudaJitOptimizationLevel=hipJitOptionOptimizationLevel
    cudaJitOverrideDirectiveValues=hipJitOptionOverrideDirectiveValues
    cudaJitPositionIndependentCode=hipJitOptionPositionIndependentCode
    cudaJitThreadsPerBlock=hipJitOptionThreadsPerBlock cudaJitWallTime=hipJitOptionWallTime cudaLaunch=hipLaunchByPtr
    cudaMallocHost=hipHostMalloc cudaThreadExit=hipDeviceReset cudaThreadGetCacheConfig=hipDeviceGetCacheConfig
    cudaThreadSetCacheConfig=hipDeviceSetCacheConfig cudaThreadSynchronize=hipDeviceSynchronize`,
  unmatched: `
    CUDART_VERSION CUDA_VERSION CUDA_EGL_MAX_PLANES C{UeglStreamConnection_st,Uexternal{Memory_st,Semaphore_st},Ukern_st}
    cudaArraySparse{,Properties{,SingleMipTail}}
    cudaArray{ColorAttachment,DeferredMapping,Get{MemoryRequirements,Plane,SparseProperties},MemoryRequirements}
    cudaChannelFormatKindUnsignedBlock{Compressed1{,SRGB},Compressed2{,SRGB},Compressed3{,SRGB},Compressed4}
    cudaChannelFormatKindUnsignedBlock{Compressed5,Compressed6H,Compressed7{,SRGB}}
    cudaChannelFormatKindUnsignedNormalized1010102
    cudaChannelFormatKind{NV12,SignedBlock{Compressed4,Compressed5,Compressed6H}}
    cudaChannelFormatKind{Signed,Unsigned}{Normalized16{X1,X2,X4},Normalized8{X1,X2,X4}}
    cudaDevAttrMax{,AccessPolicyWindowSize,PersistingL2CacheSize,TimelineSemaphoreInteropSupported}
    cudaDevAttrMax{{Surface,Texture}CubemapLayeredLayers,{Surface1,Surface2,Texture1,Texture2}DLayeredLayers}
    cudaDevAttrVulkanCigSupported
    cudaDevAttr{CanFlushRemoteWrites,ClusterLaunch,D3D12CigSupported,DeferredMappingCudaArraySupported}
    cudaDevAttr{GPUDirectRDMA{FlushWritesOptions,Supported,WritesOrdering},GpuPci{DeviceId,SubsystemId}}
    cudaDevAttr{Host{Numa{Id,MemoryPoolsSupported,MultinodeIpcSupported},RegisterReadOnlySupported},IpcEventSupport}
    cudaDevAttr{MemSyncDomainCount,MemoryPoolSupportedHandleTypes,MpsEnabled,Numa{Config,Id},Reserved122,Reserved123}
    cudaDevAttr{Reserved124,Reserved127,Reserved128,Reserved129,Reserved132,Reserved141,Reserved92,Reserved93}
    cudaDevAttr{ReservedSharedMemoryPerBlock,SparseCudaArraySupported,TimelineSemaphoreInteropSupported}
    cudaDevice{FlushGPUDirectRDMAWrites,GetNvSciSyncAttributes,Mask,NumaConfig{,None,NumaNode},PropDontCare}
    cudaDevice{RegisterAsyncNotification,SyncMemops,UnregisterAsyncNotification}
    cudaEGLStreamConsumer{AcquireFrame,Connect{,WithFlags},Disconnect,ReleaseFrame}
    cudaEGLStreamProducer{Connect,Disconnect,PresentFrame,ReturnFrame} cudaEglColorFormatBayer20{BGGR,GBRG,GRBG,RGGB}
    cudaEglColorFormatY10V10U10_444SemiPlanar{,_709_ER,_ER}
    cudaEglColorFormatY10V10U10{_420SemiPlanar{,_2020,_709{,_ER},_ER},_422SemiPlanar{,_2020,_709}}
    cudaEglColorFormat{,A,ABGR,ARGB,AYUV{,_ER},BGR,BGRA,Bayer10{BGGR,CCCC,GBRG,GRBG,RGGB}}
    cudaEglColorFormat{Bayer12{BCCR,BGGR,CBRC,CCCC,CRBC,GBRG,GRBG,RCCB,RGGB},Bayer14{BGGR,GBRG,GRBG,RGGB}}
    cudaEglColorFormat{Bayer{BCCR,BGGR,CBRC,CRBC,GBRG,GRBG,Isp{BGGR,GBRG,GRBG,RGGB},RCCB,RGGB},L,R,RG,RGB,RGBA}
    cudaEglColorFormat{UYVY2020,UYVY422,UYVY709{,_ER},UYVY_ER,VYUY{,_ER},Y10_ER}
    cudaEglColorFormat{Y12V12U12{_420,_444}SemiPlanar{,_709_ER,_ER},Y12_ER,YUVA{,_ER},YUV_ER,YUYV422,YUYV_ER}
    cudaEglColorFormat{YUV420,YVU420}{Planar{,_2020,_709,_ER},SemiPlanar{,_2020,_709,_ER}}
    cudaEglColorFormat{YUV422,YUV444,YVU422,YVU444}{Planar{,_ER},SemiPlanar{,_ER}}
    cudaEglColorFormat{YVYU{,_ER},Y{,_ER},{Y,Y10,Y12}_709_ER}
    cudaEgl{Frame{,Type{,Array,Pitch},_st},PlaneDesc{,_st},ResourceLocation{Flags,Sysmem,Vidmem},StreamConnection}
    cudaErrorInvalid{AddressSpace,ClusterSize,FilterSetting,HostPointer,NormSetting,Pc,Resource{Configuration,Type}}
    cudaErrorInvalid{Surface,TextureBinding}
    cudaErrorLaunch{FileScoped{Surf,Tex},IncompatibleTexturing,MaxDepthExceeded,PendingCountExceeded}
    cudaErrorMps{ClientTerminated,ConnectionFailed,Max{ClientsReached,ConnectionsReached},RpcFailure,ServerNotReady}
    cudaError{AddressOfConstant,ApiFailureBase,CallRequiresNewerDriver,Cdp{NotSupported,VersionMismatch}}
    cudaError{CompatNotSupportedOnDevice,Contained,DeviceNotLicensed,DevicesUnavailable}
    cudaError{Duplicate{SurfaceName,TextureName,VariableName},ExternalDevice,FunctionNotLoaded,HardwareStackError}
    cudaError{IllegalInstruction,IncompatibleDriverContext,Jit{CompilationDisabled,CompilerNotFound}}
    cudaError{MemoryValueTooLarge,MisalignedAddress,MixedDeviceExecution}
    cudaError{Not{Permitted,YetImplemented},NvlinkUncorrectable,SoftwareValidityNotEstablished,StartupFailure}
    cudaError{StubLibrary,SyncDepthExceeded,SynchronizationError,System{DriverMismatch,NotReady},TensorMemoryLeak}
    cudaError{Texture{FetchFailed,NotBound},Timeout,TooManyPeers,Unsupported{DevSideSync,ExecAffinity,PtxVersion}}
    cudaEvent{CreateFromEGLSync,ElapsedTime_v2,Wait{Default,External}}
    cudaExternalMemory{GetMappedMipmappedArray,HandleTypeNvSciBuf,MipmappedArrayDesc}
    cudaExternalSemaphoreHandleType{D3D11Fence,KeyedMutex{,Kmt},NvSciSync,TimelineSemaphore{Fd,Win32}}
    cudaExternalSemaphore{Signal,Wait}SkipNvSciBufMemSync cudaFuncAttributeRequiredCluster{Depth,Height,Width}
    cudaFuncAttribute{Cluster{DimMustBeSet,SchedulingPolicyPreference},NonPortableClusterSizeAllowed}
    cudaFuncGet{Name,ParamInfo} cudaGL{Map,Unmap}BufferObject{,Async}
    cudaGL{RegisterBufferObject,Set{BufferObjectMapFlags,GLDevice},UnregisterBufferObject}
    cudaGetTextureObjectTextureDesc_v2
    cudaGet{DriverEntryPoint{ByVersion,Flags},Kernel,ParameterBuffer{,V2},Surface{ObjectResourceDesc,Reference}}
    cudaGraphics{CubeFace{,Negative{X,Y,Z},Positive{X,Y,Z}},EGLRegisterImage}
    cudaGraphics{D3D10,D3D11,D3D9}RegisterResource
    cudaGraphics{Resource{GetMapped{EglFrame,MipmappedArray},SetMapFlags},VDPAURegister{OutputSurface,VideoSurface}}
    cudaGraph{Add,Remove}Dependencies_v2
    cudaGraph{AddNode_v2,ChildGraph{NodeOwnership,Ownership{Clone,Move}},Conditional{Handle{,Create,Flags},NodeType}}
    cudaGraph{Cond{AssignDefault,Type{If,Switch,While}},DebugDotFlagsConditionalNodeParams,DeviceNode_t}
    cudaGraph{ExecUpdate{ErrorAttributesChanged,ResultInfo{,_st}},GetEdges_v2,InstantiateConditionalHandleUnused}
    cudaGraph{KernelNode{Field{,Enabled,GridDim,Invalid,Param},Update},NodeGet{Dependencies_v2,DependentNodes_v2}}
    cudaKernelNodeAttribute{Cluster{Dimension,SchedulingPolicyPreference},DeviceUpdatableKernelNode}
    cudaKernelNodeAttribute{MemSyncDomain{,Map},PreferredSharedMemoryCarveout} cudaKernelNodeParamsV2
    cudaKernel{SetAttributeForDevice,_t}
    cudaLaunchAttribute{Cluster{Dimension,SchedulingPolicyPreference},DeviceUpdatableKernelNode,Ignore}
    cudaLaunchAttribute{LaunchCompletionEvent,MemSyncDomain{,Map},Preferred{ClusterDimension,SharedMemoryCarveout}}
    cudaLaunchAttribute{Programmatic{Event,StreamSerialization},SynchronizationPolicy}
    cudaLaunchMemSyncDomain{,Default,Map{,_st},Remote}
    cudaLibrary{BinaryIsPreserved,EnumerateKernels,Get{Global,Kernel{,Count},Managed,UnifiedFunction}}
    cudaLibrary{HostUniversalFunctionAndDataTable,Load{Data,FromFile},Option,Unload,_t}
    cudaLimit{DevRuntime{PendingLaunchCount,SyncDepth},MaxL2FetchGranularity,PersistingL2CacheSize}
    cudaMemRangeAttribute{LastPrefetchLocation{Id,Type},PreferredLocation{Id,Type}}
    cudaMemcpy{ArrayToArray,Attributes,BatchAsync,Flags,Flag{Default,PreferOverlapWithCompute}}
    cudaMemcpy{From,To}ArrayAsync
    cudaMemcpy{OperandType{Array,Max,Pointer},SrcAccessOrder{,Any,DuringApiCall,Invalid,Max,Stream}}
    cudaMem{Advise_v2,AllocNodeParamsV2,FabricHandle{_st,_t},HandleTypeFabric,LocationTypeHost{,Numa{,Current}}}
    cudaMem{PoolCreateUsageHwDecompress,PrefetchAsync_v2}
    cudaStream{Attribute{AccessPolicyWindow,MemSyncDomain{,Map},Priority,SynchronizationPolicy},Attr{ID,Value}}
    cudaStream{CopyAttributes,Get{CaptureInfo_v3,Device,Id},UpdateCaptureDependencies_v2,{Get,Set}Attribute}
    cudalibraryHostUniversalFunctionAndDataTable
    cuda{Async{Callback{,Entry,Handle_t},NotificationInfo{,_t}},BindSurfaceToArray,CGScope{,Grid,Invalid,MultiGrid}}
    cuda{CSV,ClusterSchedulingPolicy{,Default,LoadBalancing,Spread},ConditionalNodeParams,CreateTextureObject_v2}
    cuda{CtxResetPersistingL2Cache,Enable{Default,LegacyStream,PerThreadDefaultStream}}
    cuda{D3D10,D3D11,D3D9}{DeviceList{,All,CurrentFrame,NextFrame},Get{Device,Devices},{Get,Set}Direct3DDevice}
    cuda{D3D10,D3D9}UnregisterResource
    cuda{D3D10,D3D9}{Map{Flags{,None,ReadOnly,WriteDiscard},Resources},Register{Flags{,Array,None},Resource}}
    cuda{D3D10,D3D9}{Resource{Get{Mapped{Array,Pitch,Pointer,Size},SurfaceDimensions},SetMapFlags},UnmapResources}
    cuda{FlushGPUDirectRDMAWrites{Scope,Target{,CurrentDevice},To{AllDevices,Owner}},FormatMode{Auto,Forced}}
    cuda{GL,Graphics}MapFlags{,None,ReadOnly,WriteDiscard}
    cuda{HostNodeParamsV2,InitDevice{,FlagsAreValid},Jit{CacheOption{CA,CG,None},_CacheMode,_Fallback},KeyValuePair}
    cuda{Memcpy3D{Batch{Async,Op},Operand{,Type},Peer{,Async,Parms}},MemoryTypeUnregistered,MemsetParamsV2}
    cuda{NvSciSyncAttr{Signal,Wait},Occupancy{AvailableDynamicSMemPerBlock,Max{ActiveClusters,PotentialClusterSize}}}
    cuda{Offset3D,OutputMode{,_t},Prefer{Binary,Ptx},ProfilerInitialize,SetDoubleFor{Device,Host},SharedCarveout}
    cuda{SharedmemCarveout{Default,Max{L1,Shared}},SurfaceFormatMode,SyncPolicy{Auto,BlockingSync,Spin,Yield}}
    cuda{SynchronizationPolicy,Thread{GetLimit,SetLimit},VDPAU{GetDevice,SetVDPAUDevice},WGLGetDevice}
    libraryPropertyType{,_t}`,
};
