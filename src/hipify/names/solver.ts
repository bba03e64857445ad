/** cuSOLVER. The notation and the source are in ../catalogue.ts. */
export const SOLVER = {
  types: `
    cusolverRfUnitDiagonal_t
    cusolverRf{Factorization_t,MatrixFormat_t,NumericBoostReport_t,ResetValuesFastMode_t,TriangularSolve_t}
    cusolver{AlgMode_t,DeterministicMode_t,Dn{Function_t,Params_t},Eig{Mode_t,Range_t,Type_t},Status_t}
    cusolver{Rf,Sp}Handle_t
    cusolverDnHandle_t=hipsolverHandle_t gesvdjInfo_t=hipsolverGesvdjInfo_t syevjInfo_t=hipsolverSyevjInfo_t`,
  others: `
    CUSOLVERDN_GETRF CUSOLVERRF_UNIT_DIAGONAL{_ASSUMED{_L,_U},_STORED{_L,_U}}
    CUSOLVERRF{_FACTORIZATION{_ALG0,_ALG1,_ALG2},_MATRIX_FORMAT{_CSC,_CSR},_NUMERIC_BOOST{_NOT_USED,_USED}}
    CUSOLVERRF{_RESET_VALUES_FAST_MODE{_OFF,_ON},_TRIANGULAR_SOLVE{_ALG1,_ALG2,_ALG3}}
    CUSOLVER_EIG{_MODE{_NOVECTOR,_VECTOR},_RANGE{_ALL,_I,_V},_TYPE{_1,_2,_3}}
    CUSOLVER_STATUS{_ALLOC_FAILED,_ARCH_MISMATCH,_EXECUTION_FAILED,_INTERNAL_ERROR,_INVALID_VALUE,_MAPPING_ERROR}
    CUSOLVER_STATUS{_MATRIX_TYPE_NOT_SUPPORTED,_NOT{_INITIALIZED,_SUPPORTED},_SUCCESS,_ZERO_PIVOT}
    CUSOLVER{_ALG{_0,_1},_ALLOW_NON_DETERMINISTIC_RESULTS,_DETERMINISTIC_RESULTS}
    cusolverDn{C,D,S,Z}{gebrd{,_bufferSize},geqrf{,_bufferSize},gesvdaStridedBatched{,_bufferSize}}
    cusolverDn{C,D,S,Z}{gesvdj{,_bufferSize},gesvd{,_bufferSize},getrf{,_bufferSize},getrs,sytrf{,_bufferSize}}
    cusolverDn{C,D,Z}{potrf{,Batched,_bufferSize},potri{,_bufferSize},potrs{,Batched}}
    cusolverDn{C,Z}{gesvdj,heevj}Batched{,_bufferSize}
    cusolverDn{C,Z}{heevdx{,_bufferSize},heevd{,_bufferSize},heevj{,_bufferSize},hegvdx{,_bufferSize}}
    cusolverDn{C,Z}{hegvd{,_bufferSize},hegvj{,_bufferSize},hetrd{,_bufferSize},ungbr{,_bufferSize}}
    cusolverDn{C,Z}{ungqr{,_bufferSize},ungtr{,_bufferSize},unmqr{,_bufferSize},unmtr{,_bufferSize}}
    cusolverDn{Create{,GesvdjInfo,Params,SyevjInfo},C{Cgels{,_bufferSize},Cgesv{,_bufferSize}}}
    cusolverDn{D,S}{gesvdj,syevj}Batched{,_bufferSize}
    cusolverDn{D,S}{orgbr{,_bufferSize},orgqr{,_bufferSize},orgtr{,_bufferSize},ormqr{,_bufferSize}}
    cusolverDn{D,S}{ormtr{,_bufferSize},syevdx{,_bufferSize},syevd{,_bufferSize},syevj{,_bufferSize}}
    cusolverDn{D,S}{sygvdx{,_bufferSize},sygvd{,_bufferSize},sygvj{,_bufferSize},sytrd{,_bufferSize}}
    cusolverDn{Destroy{,GesvdjInfo,Params,SyevjInfo},D{Dgels{,_bufferSize},Dgesv{,_bufferSize}},SetAdvOptions}
    cusolverDn{Spotrf,Spotri,Xgeqrf,Xgetrf,Xpotrf}_bufferSize
    cusolverDn{Spotrf{,Batched},Spotri,Spotrs{,Batched},S{Sgels{,_bufferSize},Sgesv{,_bufferSize}},Xgeqrf,Xgetrf}
    cusolverDn{Xgesvdj,Xsyevj}{Get{Residual,Sweeps},Set{MaxSweeps,SortEig,Tolerance}}
    cusolverDn{Xgetrs,Xpotrf,Xpotrs,Z{Zgels{,_bufferSize},Zgesv{,_bufferSize}},{Get,Set}DeterministicMode}
    cusolverRf{AccessBundledFactorsDevice,Analyze,Batch{Analyze,Refactor,ResetValues,SetupHost,Solve,ZeroPivot}}
    cusolverRf{Extract{BundledFactorsHost,SplitFactorsHost},GetNumeric{BoostReport,Properties},Refactor,ResetValues}
    cusolverRf{Setup{Device,Host},Set{Algs,NumericProperties},Solve,{Get,Set}{MatrixFormat,ResetValuesFastMode}}
    cusolverSp{{C,D,S,Z}csrlsvqr,{D,S}csrlsvchol{,Host}} cusolver{SpSetStream,{Rf,Sp}{Create,Destroy}}
    CUSOLVER_STATUS_IRS_INTERNAL_ERROR=HIPSOLVER_STATUS_INTERNAL_ERROR
    CUSOLVER_STATUS_IRS_NOT_SUPPORTED=HIPSOLVER_STATUS_NOT_SUPPORTED
    CUSOLVER_STATUS_IRS_PARAMS_INVALID=HIPSOLVER_STATUS_INVALID_VALUE cusolverDnGetStream=hipsolverGetStream
    cusolverDnSetStream=hipsolverSetStream cusolver_int_t=int`,
  unmatched: `
    CUBLAS{_DIRECT{_BACKWARD,_FORWARD},_STOREV{_COLUMNWISE,_ROWWISE}} CUDALIBMG_GRID_MAPPING{_COL_MAJOR,_ROW_MAJOR}
    CUSOLVERDN_POTRF CUSOLVER_STATUS_INVALID{_LICENSE,_WORKSPACE}
    CUSOLVER_STATUS_IRS{_INFOS_NOT{_DESTROYED,_INITIALIZED},_MATRIX_SINGULAR,_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES}
    CUSOLVER_STATUS_IRS{_OUT_OF_RANGE,_PARAMS{_INVALID{_MAXITER,_PREC,_REFINE},_NOT_INITIALIZED}}
    CUSOLVER{_ALG_2,_C{_16BF,_16F,_32F,_64F,_8I,_8U,_AP,_TF32},_FRO_NORM,_INF_NORM}
    CUSOLVER{_IRS_REFINE{_CLASSICAL{,_GMRES},_GMRES{,_GMRES,_NOPCOND},_NONE,_NOT_SET},_MAX_NORM,_ONE_NORM}
    CUSOLVER{_PREC{_DD,_SHT,_SS},_R{_16BF,_16F,_32F,_64F,_8I,_8U,_AP,_TF32}} csrluInfoHost{,_t}
    cudaLibMg{Grid_t,MatrixDesc_t}
    cusolverDnC{Egels,Egesv,Kgels,Kgesv,Ygels,Ygesv,{Egels,Egesv,Kgels,Kgesv,Ygels,Ygesv}_bufferSize}
    cusolverDnDSgesv{,_bufferSize}
    cusolverDnD{Bgels{,_bufferSize},Bgesv{,_bufferSize},Hgels{,_bufferSize},Hgesv{,_bufferSize},Sgels{,_bufferSize}}
    cusolverDnIRSInfos{,Create,Destroy,Get{MaxIters,Niters,OuterNiters,ResidualHistory},RequestResidual,_t}
    cusolverDnIRSParamsSetTol{,Inner}
    cusolverDnIRSParamsSet{MaxIters{,Inner},RefinementSolver,Solver{LowestPrecision,MainPrecision,Precisions}}
    cusolverDnIRSParams{,Create,Destroy,DisableFallback,EnableFallback,GetMaxIters,_t}
    cusolverDnZ{Cgels{,_bufferSize},Cgesv{,_bufferSize},Egels{,_bufferSize},Egesv{,_bufferSize},Kgels{,_bufferSize}}
    cusolverDnZ{Kgesv{,_bufferSize},Ygels{,_bufferSize},Ygesv{,_bufferSize}}
    cusolverDn{C,D,Z}{lauum{,_bufferSize},sytri{,_bufferSize}}
    cusolverDn{Context,S{lauum,sytri,yevd,yevdx,{lauum,sytri,yevd,yevdx}_bufferSize},{C,D,S,Z}laswp}
    cusolverDn{Geqrf{,_bufferSize},Gesvd{,_bufferSize},Getrf{,_bufferSize},Getrs}
    cusolverDn{Logger{Callback_t,ForceDisable,OpenFile,Set{Callback,File,Level,Mask}},Params,Potrf{,_bufferSize}}
    cusolverDn{Potrs,S{Bgels,Bgesv,Hgels,Hgesv,Xgels,Xgesv,{Bgels,Bgesv,Hgels,Hgesv,Xgels,Xgesv}_bufferSize}}
    cusolverDn{Xgeev{,_bufferSize},Xgesvdp{,_bufferSize},Xgesvdr{,_bufferSize},Xgesvd{,_bufferSize}}
    cusolverDn{Xlarft{,_bufferSize},XsyevBatched{,_bufferSize},Xsyevdx{,_bufferSize},Xsyevd{,_bufferSize}}
    cusolverDn{Xsytrs{,_bufferSize},Xtrtri{,_bufferSize},{D,IRS}{Xgels{,_bufferSize},Xgesv{,_bufferSize}}}
    cusolverMg{Context,Create{,DeviceGrid,MatrixDesc},Destroy{,Grid},DeviceSelect,Getrf,Getrs,GridMapping_t,Handle_t}
    cusolverMg{Potrf,Potri,Potrs,Syevd,{Getrf,Getrs,Potrf,Potri,Potrs,Syevd}_bufferSize}
    cusolverSp{C,D,S,Z}{csrchol,csrqr}ZeroPivot{,Host}
    cusolverSp{C,D,S,Z}{csrchol{BufferInfo{,Host},Diag,Factor{,Host},Solve{,Host}},csreigsHost,csreigvsi{,Host}}
    cusolverSp{C,D,S,Z}{csrlsqvqrHost,csrlsvluHost,csrlsvqrHost}
    cusolverSp{C,D,S,Z}{csrlu{BufferInfoHost,ExtractHost,FactorHost,SolveHost,ZeroPivotHost},csrqrsvBatched}
    cusolverSp{C,D,S,Z}{csrqr{BufferInfo{,Batched,Host},Factor{,Host},Setup{,Host},Solve{,Host}},csrzfdHost}
    cusolverSp{Context,{C,Z}csrlsvchol{,Host}} cusolverSp{Create,Destroy}{CsrcholInfo{,Host},CsrqrInfo{,Host}}
    cusolverSp{CreateCsrluInfoHost,DestroyCsrluInfoHost,GetStream,XcsrcholAnalysis{,Host},XcsrissymHost}
    cusolverSp{Xcsrlu{AnalysisHost,NnzHost},XcsrmetisndHost,Xcsrperm{Host,_bufferSizeHost}}
    cusolverSp{XcsrqrAnalysis{,Batched,Host},XcsrsymamdHost,XcsrsymmdqHost,XcsrsymrcmHost}
    cusolver{DirectMode_t,IRSRefinement_t,Norm_t,PrecType_t,Rf{Common,GetAlgs},StorevMode_t}
    {csrchol,csrqr}Info{,Host{,_t},_t}`,
};
