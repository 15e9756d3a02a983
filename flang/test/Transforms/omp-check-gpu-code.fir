// RUN: fir-opt --omp-check-gpu-code --verify-diagnostics %s

llvm.func @_FortranAAssign()
llvm.func @_FortranAMatmul()
llvm.func @_FortranAioEndIoStatement()

llvm.func @library() {
  llvm.call @_FortranAAssign() : () -> ()
  // expected-error @below {{not available on a GPU: the run-time library's Matmul}}
  llvm.call @_FortranAMatmul() : () -> ()
  llvm.return
}

llvm.func @prints() {
  // expected-error @below {{not available on a GPU: input and output}}
  llvm.call @_FortranAioEndIoStatement() : () -> ()
  llvm.return
}

llvm.func @grows_stack(%n: i64) {
  // expected-error @below {{a temporary or string whose size is no constant}}
  %0 = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
  llvm.return
}

llvm.func @extended(%x: f128) {
  // expected-error @below {{REAL and COMPLEX of kinds 10 and 16}}
  %0 = llvm.fadd %x, %x : f128
  llvm.return
}
