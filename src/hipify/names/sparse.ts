/** cuSPARSE. The notation and the source are in ../catalogue.ts. */
export const SPARSE = {
  types: `
    cusparse{Action_t,ColorInfo_t,Const{Dn,Sp}{MatDescr_t,VecDescr_t},Csr2CscAlg_t,DenseToSparseAlg_t,DiagType_t}
    cusparse{Direction_t,DnMatDescr_t,FillMode_t,Format_t,Handle_t,Hyb{Mat_t,Partition_t},Index{Base_t,Type_t}}
    cusparse{MatDescr_t,MatrixType_t,Operation_t,Order_t,PointerMode_t,SDDMMAlg_t,SolvePolicy_t,SparseToDenseAlg_t}
    cusparse{Sp{Mat{Attribute_t,Descr_t},{GEMM,MM,MV,SM,SV}Alg_t,{GEMM,SM,SV}Descr{,_t}},Status_t,{Dn,Sp}VecDescr_t}`,
  others: `
    CUSPARSE_SPMM{_ALG_DEFAULT,_BLOCKED_ELL_ALG1,_COO{_ALG1,_ALG2,_ALG3,_ALG4},_CSR{_ALG1,_ALG2,_ALG3}}
    CUSPARSE_STATUS_ZERO_PIVOT
    CUSPARSE_STATUS{_ALLOC_FAILED,_ARCH_MISMATCH,_EXECUTION_FAILED,_INSUFFICIENT_RESOURCES,_INTERNAL_ERROR}
    CUSPARSE_STATUS{_INVALID_VALUE,_MAPPING_ERROR,_MATRIX_TYPE_NOT_SUPPORTED,_NOT{_INITIALIZED,_SUPPORTED},_SUCCESS}
    CUSPARSE{_ACTION{_NUMERIC,_SYMBOLIC},_COOMM{_ALG1,_ALG2,_ALG3},_COOMV_ALG,_CSR2CSC{_ALG1,_ALG2,_ALG_DEFAULT}}
    CUSPARSE{_CSRMM_ALG1,_CSRMV{_ALG1,_ALG2},_DENSETOSPARSE_ALG_DEFAULT,_DIAG_TYPE{_NON_UNIT,_UNIT}}
    CUSPARSE{_DIRECTION{_COLUMN,_ROW},_FILL_MODE{_LOWER,_UPPER},_FORMAT{_BLOCKED_ELL,_COO{,_AOS},_CSC,_CSR}}
    CUSPARSE{_HYB_PARTITION{_AUTO,_MAX,_USER},_INDEX{_16U,_32I,_64I,_BASE{_ONE,_ZERO}}}
    CUSPARSE{_MATRIX_TYPE{_GENERAL,_HERMITIAN,_SYMMETRIC,_TRIANGULAR},_MM_ALG_DEFAULT,_MV_ALG_DEFAULT}
    CUSPARSE{_OPERATION{_CONJUGATE_TRANSPOSE,_NON_TRANSPOSE,_TRANSPOSE},_ORDER{_COL,_ROW}}
    CUSPARSE{_POINTER_MODE{_DEVICE,_HOST},_SDDMM_ALG_DEFAULT,_SOLVE_POLICY{_NO_LEVEL,_USE_LEVEL}}
    CUSPARSE{_SPARSETODENSE_ALG_DEFAULT,_SPGEMM{_ALG1,_ALG2,_ALG3,_DEFAULT},_SPMAT{_DIAG_TYPE,_FILL_MODE}}
    CUSPARSE{_SPMV{_ALG_DEFAULT,_COO{_ALG1,_ALG2},_CSR{_ALG1,_ALG2}},_SPSM_ALG_DEFAULT,_SPSV_ALG_DEFAULT}
    cusparseConst{BlockedEllGet,CooGet,CscGet,CsrGet,Dn{Mat,Vec}Get{,Values},Sp{MatGetValues,VecGet{,Values}}}
    cusparseCreate{,BlockedEll,Bsric02Info,Bsrilu02Info,Bsrsm2Info,Bsrsv2Info,ColorInfo}
    cusparseCreate{Const{BlockedEll,Coo,Csc,Csr,Dn{Mat,Vec},SpVec},Coo{,AoS},Csc,Csr,Csrgemm2Info,Csric02Info}
    cusparseCreate{Csrilu02Info,Csrsm2Info,Csrsv2Info,Csru2csrInfo,Dn{Mat,Vec},HybMat,IdentityPermutation,MatDescr}
    cusparseCreate{PruneInfo,SpVec} cusparseDenseToSparse{_analysis,_bufferSize,_convert}
    cusparseDestroy{,Bsric02Info,Bsrilu02Info,Bsrsm2Info,Bsrsv2Info,ColorInfo,Csrgemm2Info,Csric02Info,Csrilu02Info}
    cusparseDestroy{Csrsm2Info,Csrsv2Info,Csru2csrInfo,Dn{Mat,Vec},HybMat,MatDescr,PruneInfo,Sp{Mat,Vec}}
    cusparseDprune{Csr2csr,Dense2csr}{ByPercentage{,_bufferSizeExt},Nnz{,ByPercentage}}
    cusparseDprune{Csr2csr{,_bufferSizeExt},Dense2csr{,_bufferSizeExt}}
    cusparseSprune{Csr2csr,Dense2csr}{ByPercentage{,_bufferSizeExt},Nnz{,ByPercentage}}
    cusparseSprune{Csr2csr{,_bufferSizeExt},Dense2csr{,_bufferSizeExt}}
    cusparseSp{GEMMreuse{_compute,_copy,_nnz,_workEstimation},GEMM{_compute,_copy,_workEstimation},MM,MV}
    cusparseSp{Mat{Get{Format,IndexBase,Size,Values},{Get,Set}{Attribute,StridedBatch}},VV,VecGet{,IndexBase,Values}}
    cusparseSp{{GEMM,SM,SV}{_createDescr,_destroyDescr},{MM,MV,SM,SV,VV}_bufferSize,{MM,MV}_preprocess}
    cusparseSp{{Mat,Vec}SetValues,{SM,SV}{_analysis,_solve}} cusparse{Axpby,BlockedEllGet}
    cusparse{C,D,S,Z}{axpyi,bsr2csr,bsric02{,_analysis,_bufferSize},bsrilu02{,_analysis,_bufferSize,_numericBoost}}
    cusparse{C,D,S,Z}{bsrmm,bsrmv,bsrsm2{_analysis,_bufferSize,_solve},bsrsv2{_analysis,_solve},bsrxmv,csc2dense}
    cusparse{C,D,S,Z}{bsrsv2,csric02,csrilu02,csrsv2}_bufferSize{,Ext}
    cusparse{C,D,S,Z}{csr2bsr,csr2csc,csr2csr_compress,csr2csru,csr2dense,csr2gebsr{,_bufferSize},csr2hyb,csrcolor}
    cusparse{C,D,S,Z}{csrgeam,csrgeam2,csrgemm,csrgemm2,csric02{,_analysis},csrilu02{,_analysis,_numericBoost},csrmm}
    cusparse{C,D,S,Z}{csrgeam2,csrgemm2,csrsm2,csru2csr,gtsv2}_bufferSizeExt
    cusparse{C,D,S,Z}{csrmm2,csrmv,csrsm2{_analysis,_solve},csrsv2{_analysis,_solve},csru2csr,dense2csc,dense2csr}
    cusparse{C,D,S,Z}{doti,gebsr2csr,gebsr2gebsc{,_bufferSize},gebsr2gebsr{,_bufferSize},gemmi,gemvi{,_bufferSize}}
    cusparse{C,D,S,Z}{gpsv,gtsv}InterleavedBatch{,_bufferSizeExt}
    cusparse{C,D,S,Z}{gthr,gthrz,gtsv2{,StridedBatch{,_bufferSizeExt},_nopivot{,_bufferSizeExt}},hyb2csr,hybmv}
    cusparse{Coo{AoSGet,Get},CopyMatDescr,Csctr,Csc{Get,SetPointers},Csr2cscEx2{,_bufferSize},CsrGet,Dnnz{,_compress}}
    cusparse{Dn{Mat{Get,Set}StridedBatch,{Mat,Vec}{Get{,Values},SetValues}},Gather}
    cusparse{Get{Error{Name,String},Stream,Version},Rot,SDDMM{,_bufferSize,_preprocess},Scatter,SetStream}
    cusparse{SparseToDense{,_bufferSize},Xbsric02_zeroPivot,Xbsrilu02_zeroPivot,Xbsrsm2_zeroPivot,Xbsrsv2_zeroPivot}
    cusparse{Xcoo2csr,XcoosortBy{Column,Row},Xcscsort,Xcsr2bsrNnz,Xcsr2coo,Xcsr2gebsrNnz,Xcsrgeam2Nnz,XcsrgeamNnz}
    cusparse{Xcoosort,Xcscsort,Xcsrsort}_bufferSizeExt
    cusparse{Xcsrgemm2Nnz,XcsrgemmNnz,Xcsric02_zeroPivot,Xcsrilu02_zeroPivot,Xcsrsm2_zeroPivot,Xcsrsort}
    cusparse{Xcsrsv2_zeroPivot,Xgebsr2gebsrNnz,{C,S,Z}nnz{,_compress},{C,Z}dotci,{Coo,Csr}Set{Pointers,StridedBatch}}
    cusparse{{D,S,Z}sctr,{D,S}roti,{Get,Set}{Mat{DiagType,FillMode,IndexBase,Type},PointerMode}}
    CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC=HIPSPARSE_SPGEMM_CSR_ALG_DETERMINISTIC
    CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC=HIPSPARSE_SPGEMM_CSR_ALG_NONDETERMINISTIC`,
  unmatched: `
    CUSPARSE{_ALG0,_ALG1,_ALG{_MERGE_PATH,_NAIVE},_COLOR{_ALG0,_ALG1},_FORMAT{_BSR,_SLICED_ELLPACK}}
    CUSPARSE{_SIDE{_LEFT,_RIGHT},_SPMMA{_ALG1,_ALG2,_ALG3,_ALG4,_PREPROCESS},_SPMM{_BSR_ALG1,_OP_ALG_DEFAULT}}
    CUSPARSE{_SPMV_SELL_ALG1,{_SPSM,_SPSV}_UPDATE{_DIAGONAL,_GENERAL}}
    cusparseHprune{Csr2csr,Dense2csr}{ByPercentage{,_bufferSizeExt},Nnz{,ByPercentage}}
    cusparseHprune{Csr2csr{,_bufferSizeExt},Dense2csr{,_bufferSizeExt}}
    cusparseSp{GEMM{_estimateMemory,_getNumProducts},MMOp{,Alg_t,Plan{,_t},_createPlan,_destroyPlan}}
    cusparseSp{Mat{Descr,{Get,Set}NumBatches},{SM,SV}{Update_t,_updateMatrix}}
    cusparse{AlgMode_t,BsrSetStridedBatch,Color{Alg_t,Info},ConstrainedGeMM{,_bufferSize},Context}
    cusparse{C,D,S,Z}{bsric02_bufferSizeExt,bsrilu02_bufferSizeExt,bsrsm2_bufferSizeExt,csc2hyb}
    cusparse{C,D,S,Z}{csr2gebsr_bufferSizeExt,csric0,csrilu0,csrmv_mp,csrsm_solve,csrsv_solve,dense2hyb}
    cusparse{C,D,S,Z}{gebsr2gebsc_bufferSizeExt,gebsr2gebsr_bufferSizeExt,gtsv{,StridedBatch,_nopivot},hyb2csc}
    cusparse{C,D,S,Z}{hyb2dense,hybsv_solve,{csrsm,csrsv,hybsv}_analysis}
    cusparse{Create{Bsr,Const{Bsr,SlicedEll},SlicedEll},Csr2cscEx,Csrilu0Ex,CsrmvEx{,_bufferSize}}
    cusparse{Csrsv{_analysisEx,_solveEx},DnMatDescr,GetLevelInfo,HybMat}
    cusparse{Logger{Callback_t,ForceDisable,OpenFile,Set{Callback,File,Level,Mask}},MatDescr,SideMode_t}
    cusparse{SolveAnalysisInfo{,_t},Xgebsr2csr,{Create,Destroy}SolveAnalysisInfo,{Dn,Sp}VecDescr}`,
};
