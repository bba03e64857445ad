/** The driver API's types and functions. The notation and the source are in ../catalogue.ts. */
export const DRIVER = {
  types: `
    CUDA{_ARRAY3D_DESCRIPTOR{,_st,_v2},_ARRAY_DESCRIPTOR{,_st,_v1,_v2},_MEMCPY3D{,_st,_v1,_v2}}
    CUDA{_RESOURCE{_DESC{,_v1},_VIEW_DESC{,_v1}},_TEXTURE_DESC{,_v1}} CUgraphNode{Params{,_st},Type{,_enum}}
    CUgraph{DependencyType{,_enum},EdgeData{,_st},ExecUpdateResult{,_enum},InstantiateResult{,_enum}}
    CUmem{AccessDesc{,_st,_v1},Allocation{Granularity_flags{,_enum},Prop{,_st,_v1},Type{,_enum}},HandleType{,_enum}}
    CUmem{Location{,Type{,_enum},_st,_v1},OperationType{,_enum},Pool{Props{,_st,_v1},PtrExportData{,_st,_v1}}}
    CUmem{RangeFlags{,_enum},{Allocation,Range}HandleType{,_enum}}
    C{Uaccess{PolicyWindow{,_st},Property{,_enum}},Uarray{MapInfo{,_st,_v1},SparseSubresourceType{,_enum},_st}}
    C{UdriverProcAddressQueryResult{,_enum},Uexternal{MemoryHandleType,SemaphoreHandleType}}
    C{UflushGPUDirectRDMAWritesOptions{,_enum},Ufunction_attribute{,_enum}}
    C{Ugraphics{RegisterFlags{,_enum},Resource_st},UjitInputType{,_enum},UkernelNodeAttr{ID{,_enum},Value{,_v1}}}
    C{UlaunchAttribute{,ID{,_enum},Value},UmipmappedArray_st,Upointer_attribute{,_enum}}
    C{Ustream{BatchMemOp{Params{,_union,_v1},Type{,_enum}},Capture{Mode{,_enum},Status{,_enum}}},UuserObject_st}
    CUDA_ARRAY_DESCRIPTOR_v1_st=HIP_ARRAY_DESCRIPTOR
    CUDA_BATCH_MEM_OP_NODE_PARAMS{,_st,_v1{,_st},_v2{,_st}}=hipBatchMemOpNodeParams
    CUDA_CHILD_GRAPH_NODE_PARAMS{,_st}=hipChildGraphNodeParams
    CUDA_EVENT_RECORD_NODE_PARAMS{,_st}=hipEventRecordNodeParams
    CUDA_EVENT_WAIT_NODE_PARAMS{,_st}=hipEventWaitNodeParams
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC_st=hipExternalMemoryBufferDesc_st
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC{,_v1}=hipExternalMemoryBufferDesc
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st=hipExternalMemoryHandleDesc_st
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC{,_v1}=hipExternalMemoryHandleDesc
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st=hipExternalSemaphoreHandleDesc_st
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC{,_v1}=hipExternalSemaphoreHandleDesc
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS_st=hipExternalSemaphoreSignalParams_st
    CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS{,_v1}=hipExternalSemaphoreSignalParams
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS_st=hipExternalSemaphoreWaitParams_st
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS{,_v1}=hipExternalSemaphoreWaitParams
    CUDA_EXT_SEM_SIGNAL_NODE_PARAMS{,_st,_v1,_v2{,_st}}=hipExternalSemaphoreSignalNodeParams
    CUDA_EXT_SEM_WAIT_NODE_PARAMS{,_st,_v1,_v2{,_st}}=hipExternalSemaphoreWaitNodeParams
    CUDA_GRAPH_INSTANTIATE_PARAMS{,_st}=hipGraphInstantiateParams CUDA_HOST_NODE_PARAMS{,_st,_v1}=hipHostNodeParams
    CUDA_KERNEL_NODE_PARAMS{,_st,_v1}=hipKernelNodeParams CUDA_LAUNCH_PARAMS_st=hipFunctionLaunchParams_t
    CUDA_LAUNCH_PARAMS{,_v1}=hipFunctionLaunchParams CUDA_MEMCPY2D{,_st,_v1{,_st},_v2}=hip_Memcpy2D
    CUDA_MEMCPY3D_v1_st=HIP_MEMCPY3D CUDA_MEMCPY_NODE_PARAMS{,_st}=hipMemcpyNodeParams
    CUDA_MEMSET_NODE_PARAMS{,_st,_v1}=hipMemsetParams CUDA_MEM_ALLOC_NODE_PARAMS{,_st,_v1{,_st}}=hipMemAllocNodeParams
    CUDA_MEM_FREE_NODE_PARAMS{,_st}=hipMemFreeNodeParams CUDA_RESOURCE_DESC_st=HIP_RESOURCE_DESC_st
    CUDA_RESOURCE_VIEW_DESC_st=HIP_RESOURCE_VIEW_DESC_st CUDA_TEXTURE_DESC_st=HIP_TEXTURE_DESC_st
    CUGLDeviceList{,_enum}=hipGLDeviceList CUGPUDirectRDMAWritesOrdering{,_enum}=hipGPUDirectRDMAWritesOrdering
    CUaddress_mode=HIPaddress_mode CUaddress_mode_enum=HIPaddress_mode_enum CUarray=hipArray_t
    CUarray_format{,_enum}=hipArray_Format CUcomputemode{,_enum}=hipComputeMode CUcontext=hipCtx_t CUctx_st=ihipCtx_t
    CUdevice_P2PAttribute{,_enum}=hipDeviceP2PAttr CUdevice_attribute{,_enum}=hipDeviceAttribute_t
    CUdeviceptr{,_v1,_v2}=hipDeviceptr_t CUdevice{,_v1}=hipDevice_t CUevent=hipEvent_t
    CUexternalMemory=hipExternalMemory_t CUexternalMemoryHandleType_enum=hipExternalMemoryHandleType_enum
    CUexternalSemaphore=hipExternalSemaphore_t CUexternalSemaphoreHandleType_enum=hipExternalSemaphoreHandleType_enum
    CUfilter_mode=HIPfilter_mode CUfilter_mode_enum=HIPfilter_mode_enum CUfunc_cache{,_enum}=hipFuncCache_t
    CUfunc_st=ihipModuleSymbol_t CUfunction=hipFunction_t CUgraph=hipGraph_t
    CUgraphDebugDot_flags{,_enum}=hipGraphDebugDotFlags CUgraphExec=hipGraphExec_t
    CUgraphInstantiate_flags{,_enum}=hipGraphInstantiateFlags CUgraphMem_attribute{,_enum}=hipGraphMemAttributeType
    CUgraphNode=hipGraphNode_t CUgraphicsResource=hipGraphicsResource_t CUhostFn=hipHostFn_t
    CUipcEventHandle_st=hipIpcEventHandle_st CUipcEventHandle{,_v1}=hipIpcEventHandle_t
    CUipcMemHandle_st=hipIpcMemHandle_st CUipcMemHandle{,_v1}=hipIpcMemHandle_t CUjit_option{,_enum}=hipJitOption
    CUkernelNodeAttrValue_union=hipKernelNodeAttrValue CUlaunchAttributeValue_union=hipLaunchAttributeValue
    CUlaunchAttribute_st=hipLaunchAttribute_st CUlaunchConfig=HIP_LAUNCH_CONFIG CUlaunchConfig_st=HIP_LAUNCH_CONFIG_st
    CUlimit{,_enum}=hipLimit_t CUlinkState=hiprtcLinkState CUlinkState_st=ihiprtcLinkState
    CUmemAccess_flags{,_enum}=hipMemAccessFlags CUmemGenericAllocationHandle{,_v1}=hipMemGenericAllocationHandle_t
    CUmemPoolHandle_st=ihipMemPoolHandle_t CUmemPool_attribute{,_enum}=hipMemPoolAttr
    CUmem_advise{,_enum}=hipMemoryAdvise CUmem_range_attribute{,_enum}=hipMemRangeAttribute CUmemoryPool=hipMemPool_t
    CUmemorytype{,_enum}=hipMemoryType CUmipmappedArray=hipMipmappedArray_t CUmod_st=ihipModule_t CUmodule=hipModule_t
    CUoccupancyB2DSize=void* CUresourceViewFormat=HIPresourceViewFormat
    CUresourceViewFormat_enum=HIPresourceViewFormat_enum CUresourcetype=HIPresourcetype
    CUresourcetype_enum=HIPresourcetype_enum CUresult=hipError_t CUsharedconfig{,_enum}=hipSharedMemConfig
    CUstream=hipStream_t CUstreamCallback=hipStreamCallback_t
    CUstreamUpdateCaptureDependencies_flags{,_enum}=hipStreamUpdateCaptureDependenciesFlags
    CUsurfObject{,_v1}=hipSurfaceObject_t CUtexObject{,_v1}=hipTextureObject_t CUtexref=hipTexRef
    CUtexref_st=textureReference CUuserObject=hipUserObject_t CUuserObjectRetain_flags{,_enum}=hipUserObjectRetainFlags
    CUuserObject_flags{,_enum}=hipUserObjectFlags CUuuid=hipUUID cudaError_enum=hipError_t`,
  others: `
    cuCtx{DisablePeerAccess,EnablePeerAccess,Get{ApiVersion,Current,Device,Flags},SetCurrent}
    cuCtx{{Get,Set}{CacheConfig,SharedMemConfig},{Pop,Push}Current{,_v2}} cuDeviceGetUuid{,_v2}
    cuDeviceGet{,Attribute,ByPCIBusId,DefaultMemPool,MemPool,Name,P2PAttribute,PCIBusId,Texture1DLinearMaxWidth}
    cuDevice{CanAccessPeer,ComputeCapability,GraphMemTrim} cuDevice{Get,Set}GraphMemAttribute
    cuDevice{PrimaryCtx{GetState,Release{,_v2},Reset{,_v2},Retain,SetFlags{,_v2}},SetMemPool,TotalMem{,_v2}}
    cuGraphAdd{BatchMemOpNode,ChildGraphNode,EmptyNode,Event{RecordNode,WaitNode}}
    cuGraphAdd{ExternalSemaphores{SignalNode,WaitNode},HostNode,KernelNode,MemAllocNode,Node}
    cuGraphExec{BatchMemOpNodeSetParams,ChildGraphNodeSetParams,Destroy,Event{Record,Wait}NodeSetEvent}
    cuGraphExec{ExternalSemaphores{Signal,Wait}NodeSetParams,GetFlags,NodeSetParams,Update,{Host,Kernel}NodeSetParams}
    cuGraphics{GLRegister{Buffer,Image},MapResources,ResourceGetMappedPointer{,_v2},SubResourceGetMappedArray}
    cuGraphics{UnmapResources,UnregisterResource}
    cuGraph{BatchMemOpNode{GetParams,SetParams},ChildGraphNodeGetGraph,Clone,Create,DebugDotPrint,Destroy{,Node}}
    cuGraph{Event{Record,Wait}Node{GetEvent,SetEvent},ExternalSemaphores{Signal,Wait}Node{GetParams,SetParams}}
    cuGraph{Get{Edges,Nodes,RootNodes},Instantiate{,With{Flags,Params},_v2}}
    cuGraph{KernelNode{CopyAttributes,GetParams,SetParams,{Get,Set}Attribute},Launch,Mem{Alloc,Free}NodeGetParams}
    cuGraph{Node{FindInClone,Get{Dependencies,DependentNodes,Enabled,Type},Set{Enabled,Params}},ReleaseUserObject}
    cuGraph{RetainUserObject,Upload,{Add,Remove}Dependencies,{Host,Memset}Node{GetParams,SetParams}}
    cuMemGet{Access,AddressRange{,_v2},Allocation{Granularity,PropertiesFromHandle},HandleForAddressRange,Info{,_v2}}
    cuMemPool{Create,Destroy,Export{Pointer,ToShareableHandle},GetAccess,Import{FromShareableHandle,Pointer}}
    cuMemPool{SetAccess,TrimTo,{Get,Set}Attribute}
    cuMemcpy{AtoHAsync{,_v2},Dto{D,H}Async{,_v2},Hto{A,D}{,Async{,_v2},_v2},{Ato,Dto}{A,D,H}{,_v2}}
    cuMem{Address{Free,Reserve},Advise,Alloc{Host{,_v2},Pitch{,_v2}},Create,ExportToShareableHandle}
    cuMem{ImportFromShareableHandle,Map{,ArrayAsync},PrefetchAsync,RangeGet{Attribute,Attributes},Release}
    cuMem{RetainAllocationHandle,SetAccess,Unmap}
    cuStream{AddCallback,AttachMemAsync,BatchMemOp{,_v2},BeginCapture{,ToGraph,_v2},CreateWithPriority,EndCapture}
    cuStream{Get{CaptureInfo,Flags,Priority},IsCapturing,Query,UpdateCaptureDependencies,WaitEvent}
    cuStream{Wait,Write}{Value32{,_v2},Value64{,_v2}}
    cuTexObject{Create,Destroy,Get{Resource{Desc,ViewDesc},TextureDesc}}
    cuTexRef{Get,Set}{Address{,Mode,_v2},BorderColor,FilterMode,MaxAnisotropy,Mipmap{FilterMode,Level{Bias,Clamp}}}
    cuTexRef{Get{Array,Flags,Format},Set{Address2D{,_v2,_v3},Array,Flags,Format,MipmappedArray}}
    cu{Array3D{Create{,_v2},GetDescriptor{,_v2}},Array{Destroy,GetDescriptor{,_v2}},DriverGetVersion}
    cu{Event{ElapsedTime,Query,Record{,WithFlags}},ExternalMemoryGetMappedBuffer,FuncGetAttribute,GLGetDevices}
    cu{GetProcAddress,Init,Ipc{{Close,Get,Open}MemHandle,{Get,Open}EventHandle},LaunchHostFunc}
    cu{Memset{D16{,Async,_v2},D32{,Async,_v2},D8{,Async,_v2}},MipmappedArray{Create,Destroy,GetLevel}}
    cu{Module{Get{Function,Global{,_v2},TexRef},Load{,Data{,Ex}},Unload},Pointer{Get,Set}Attribute}
    cu{Profiler{Start,Stop},ThreadExchangeStreamCaptureMode,UserObject{Create,Release,Retain},{Array,Ctx}Create{,_v2}}
    cu{Signal,Wait}ExternalSemaphoresAsync
    cu{{Ctx,Event,Stream}{Destroy{,_v2},Synchronize},{Destroy,Import}External{Memory,Semaphore}}
    cuCtxGetLimit=hipDeviceGetLimit cuCtxGetStreamPriorityRange=hipDeviceGetStreamPriorityRange
    cuCtxSetLimit=hipDeviceSetLimit cuDeviceGetCount=hipGetDeviceCount cuEventCreate=hipEventCreateWithFlags
    cuGetErrorName=hipDrvGetErrorName cuGetErrorString=hipDrvGetErrorString
    cuGraphAddMemFreeNode=hipDrvGraphAddMemFreeNode cuGraphAddMemcpyNode=hipDrvGraphAddMemcpyNode
    cuGraphAddMemsetNode=hipDrvGraphAddMemsetNode cuGraphExecMemcpyNodeSetParams=hipDrvGraphExecMemcpyNodeSetParams
    cuGraphExecMemsetNodeSetParams=hipDrvGraphExecMemsetNodeSetParams
    cuGraphMemcpyNodeGetParams=hipDrvGraphMemcpyNodeGetParams cuGraphMemcpyNodeSetParams=hipDrvGraphMemcpyNodeSetParams
    cuLaunchCooperativeKernel=hipModuleLaunchCooperativeKernel
    cuLaunchCooperativeKernelMultiDevice=hipModuleLaunchCooperativeKernelMultiDevice
    cuLaunchKernel=hipModuleLaunchKernel cuLaunchKernelEx=hipDrvLaunchKernelEx cuLinkAddData{,_v2}=hiprtcLinkAddData
    cuLinkAddFile{,_v2}=hiprtcLinkAddFile cuLinkComplete=hiprtcLinkComplete cuLinkCreate{,_v2}=hiprtcLinkCreate
    cuLinkDestroy=hiprtcLinkDestroy cuMemAllocAsync=hipMallocAsync cuMemAllocFromPoolAsync=hipMallocFromPoolAsync
    cuMemAllocManaged=hipMallocManaged cuMemAlloc{,_v2}=hipMalloc cuMemFreeAsync=hipFreeAsync cuMemFreeHost=hipHostFree
    cuMemFree{,_v2}=hipFree cuMemHostAlloc=hipHostAlloc cuMemHostGetDevicePointer{,_v2}=hipHostGetDevicePointer
    cuMemHostGetFlags=hipHostGetFlags cuMemHostRegister{,_v2}=hipHostRegister cuMemHostUnregister=hipHostUnregister
    cuMemcpy2DAsync{,_v2}=hipMemcpyParam2DAsync cuMemcpy2DUnaligned{,_v2}=hipDrvMemcpy2DUnaligned
    cuMemcpy2D{,_v2}=hipMemcpyParam2D cuMemcpy3DAsync{,_v2}=hipDrvMemcpy3DAsync cuMemcpy3D{,_v2}=hipDrvMemcpy3D
    cuOccupancyMaxActiveBlocksPerMultiprocessor=hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags=hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
    cuOccupancyMaxPotentialBlockSize=hipModuleOccupancyMaxPotentialBlockSize
    cuOccupancyMaxPotentialBlockSizeWithFlags=hipModuleOccupancyMaxPotentialBlockSizeWithFlags
    cuPointerGetAttributes=hipDrvPointerGetAttributes cuStreamCreate=hipStreamCreateWithFlags
    cuStreamGetCaptureInfo_v2=hipStreamGetCaptureInfo_v2 cuTexRefGetMipmappedArray=hipTexRefGetMipMappedArray`,
  unmatched: `
    CUDA{_ARRAY{_MEMORY_REQUIREMENTS{,_st,_v1},_SPARSE_PROPERTIES{,_st,_v1}},_CONDITIONAL_NODE_PARAMS}
    CUDA{_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC{,_st,_v1},_KERNEL_NODE_PARAMS{_v2{,_st},_v3{,_st}}}
    CUDA{_MEMCPY3D{_BATCH_OP{,_st,_v1},_PEER{,_st,_v1}},_MEM_ALLOC_NODE_PARAMS_v2{,_st}}
    CUDA{_POINTER_ATTRIBUTE{_ACCESS_FLAGS{,_enum},_P2P_TOKENS{,_st,_v1}},{_HOST,_MEMSET}_NODE_PARAMS_v2{,_st}}
    CUGLmap_flags{,_enum}
    CUegl{Color{Format,Formate_enum},FrameType{,_enum},ResourceLocationFlags{,_enum},StreamConnection}
    CUevent{_flags{,_enum},{_record,_sched,_wait}_flags{,_enum}} CUgraphExecUpdateResultInfo{,_st,_v1}
    CUgraph{ChildGraphNodeOwnership{,_enum},Conditional{Handle,NodeType{,_enum}},Device{Node,UpdatableNode_st}}
    CUmem{Attach_flags{,_enum},Decompress{Algorithm{,_enum},Params{,_st}},FabricHandle{,_st,_v1}}
    CUstream{Attr{ID{,_enum},Value{,_union,_v1}},MemOpMemoryBarrierParams_st,MemoryBarrier_flags{,_enum}}
    CUstream{_flags{,_enum},{Wait,Write}Value_flags{,_enum}}
    CUtensorMap{,DataType{,_enum},FloatOOBfill{,_enum},Im2ColWideMode{,_enum},Interleave{,_enum},L2promotion{,_enum}}
    CUtensorMap{Swizzle{,_enum},_st} CU{CoredumpGenerationFlags,_AD_FORMAT_YUV444{_16bit_SemiPlanar,_8bit_SemiPlanar}}
    C{Uarray_cubemap_face{,_enum},UasyncNotification{Info{,_st},Type{,_enum}}}
    C{Ucheckpoint{CheckpointArgs{,_st},LockArgs{,_st},RestoreArgs{,_st},UnlockArgs{,_st}},UcigDataType{,_enum}}
    C{UclusterSchedulingPolicy{,_enum},UcoredumpSettings{,_enum}}
    C{Uctx{CigParam{,_st},CreateParams{,_st},_flags{,_enum}},Ud3d10map_flags{,_enum},Ud3d10register_flags{,_enum}}
    C{Ud3d9map_flags{,_enum},Ud3d9register_flags{,_enum},UdeviceNumaConfig{,_enum},Udevprop{,_st,_v1}}
    C{Udev{Resource{,Desc{,_st},Type,_st},SmResource{,Split_flags,_st}},UdriverProcAddress_flags{,_enum}}
    C{UexecAffinity{Param{,_st,_v1},SmCount{,_st,_v1},Type{,_enum}},Uextent3D{,_st,_v1},Uext{Memory_st,Semaphore_st}}
    C{UflushGPUDirectRDMAWrites{Scope{,_enum},Target{,_enum}},UfunctionLoadingState{,_enum}}
    C{UgraphicsMapResourceFlags{,_enum},UgreenCtx{,Create_flags,_st},UipcMem_flags{,_enum}}
    C{Ujit{_cacheMode{,_enum},_fallback{,_enum},_target{,_enum}},Ukernel,UlaunchMemSyncDomain{,Map{,_st},_enum}}
    C{Ulib_st,Ulibrary{,HostUniversalFunctionAndDataTable{,_st},Option{,_enum}},Ulog{Iterator,Level{,_enum}}}
    C{Umemcpy3DOperand{,Type{,_enum},_st,_v1},Umemcpy{Attributes{,_st,_v1},Flags{,_enum},SrcAccessOrder{,_enum}}}
    C{UmoduleLoadingMode{,_enum},Umulticast{Granularity_flags{,_enum},ObjectProp{,_st,_v1}},Uoccupancy_flags{,_enum}}
    C{Uoffset3D{,_st,_v1},UprocessState{,_enum},Ushared_carveout{,_enum},Usurfref{,_st}}
    C{UsynchronizationPolicy{,_enum},{Uasync,Ulogs}Callback{,Entry_st,Handle},{Ud3d10,Ud3d11,Ud3d9}DeviceList{,_enum}}
    cuArrayGet{MemoryRequirements,Plane,SparseProperties}
    cuCheckpointProcess{Checkpoint,Get{RestoreThreadId,State},Lock,Restore,Unlock} cuCtxWaitEvent
    cuCtx{Attach,Create{_v3,_v4},Detach,FromGreenCtx,Get{DevResource,ExecAffinity,Id},ResetPersistingL2Cache,SetFlags}
    cuDeviceUnregisterAsyncNotification
    cuDevice{Get{DevResource,ExecAffinitySupport,Luid,NvSciSyncAttributes,Properties},RegisterAsyncNotification}
    cuEGLStreamConsumer{AcquireFrame,Connect{,WithFlags},Disconnect,ReleaseFrame}
    cuEGLStreamProducer{Connect,Disconnect,PresentFrame,ReturnFrame}
    cuFunc{Get{Module,Name,ParamInfo},IsLoaded,Load,Set{Attribute,BlockShape,CacheConfig,Shared{MemConfig,Size}}}
    cuGL{Init,RegisterBufferObject,SetBufferObjectMapFlags,UnregisterBufferObject,{Map,Unmap}BufferObject{,Async}}
    cuGraphics{EGLRegisterImage,Resource{GetMapped{EglFrame,MipmappedArray},SetMapFlags{,_v2}}}
    cuGraphics{VDPAURegister{OutputSurface,VideoSurface},{D3D10,D3D11,D3D9}RegisterResource}
    cuGraph{Add,Remove}Dependencies_v2
    cuGraph{AddNode_v2,ConditionalHandleCreate,GetEdges_v2,NodeGet{Dependencies_v2,DependentNodes_v2}}
    cuGreenCtx{Create,Destroy,GetDevResource,RecordEvent,StreamCreate,WaitEvent}
    cuLibrary{EnumerateKernels,Get{Global,Kernel{,Count},Managed,Module,UnifiedFunction},Load{Data,FromFile},Unload}
    cuModule{EnumerateFunctions,Get{FunctionCount,LoadingMode,SurfRef},LoadFatBinary}
    cuMulticast{AddDevice,Bind{Addr,Mem},Create,GetGranularity,Unbind}
    cuOccupancy{AvailableDynamicSMemPerBlock,Max{ActiveClusters,PotentialClusterSize}}
    cuStreamUpdateCaptureDependencies_v2
    cuStream{BeginCapture_ptsz,CopyAttributes,Get{CaptureInfo_v3,Ctx{,_v2},Device,GreenCtx,Id}}
    cuSurf{Object{Create,Destroy,GetResourceDesc},Ref{GetArray,SetArray}}
    cu{Coredump{Get,Set}Attribute{,Global},Dev{ResourceGenerateDesc,SmResourceSplitByCount}}
    cu{D3D10,D3D9}UnregisterResource cu{D3D10,D3D9}{MapResources,RegisterResource}
    cu{D3D10,D3D9}{Resource{Get{Mapped{Array,Pitch,Pointer,Size},SurfaceDimensions},SetMapFlags},UnmapResources}
    cu{Event{CreateFromEGLSync,ElapsedTime_v2},ExternalMemoryGetMappedMipmappedArray,FlushGPUDirectRDMAWrites}
    cu{Kernel,Stream}{Get,Set}Attribute
    cu{Kernel{Get{Function,Library,Name,ParamInfo},SetCacheConfig},Launch{,Grid{,Async}}}
    cu{Logs{Current,DumpTo{File,Memory},RegisterCallback,UnregisterCallback},Memcpy3D{BatchAsync,Peer{,Async}}}
    cu{Memcpy{,Async,BatchAsync,Peer{,Async}},Memset{D2D16{,Async,_v2},D2D32{,Async,_v2},D2D8{,Async,_v2}}}
    cu{Mem{Advise_v2,BatchDecompressAsync,PrefetchAsync_v2},MipmappedArrayGetMemoryRequirements}
    cu{Param{Setf,Seti,Setv,Set{Size,TexRef}},ProfilerInitialize}
    cu{TensorMap{Encode{Im2col{,Wide},Tiled},ReplaceAddress},TexRef{Create,Destroy},VDPAUGetDevice,WGLGetDevice}
    cu{{D3D10,D3D11,D3D9}{CtxCreate{,OnDevice},Get{Device,Devices,Direct3DDevice}},{GL,VDPAU}CtxCreate}`,
};
