; OPT: --after=flatten-address-spaces
target triple = "nvptx64-nvidia-cuda"

; Only a __constant__ variable that kernels use is in the constant bank.
; CHECK-DAG: @weft_variable_0 = addrspace(4) externally_initialized global i32 1
; CHECK-DAG: @weft_variable_1 = addrspace(1) externally_initialized global i32 2
; CHECK-DAG: @table = internal addrspace(1) constant i32 3
@used = addrspace(4) global i32 1 #1
@unused = addrspace(4) global i32 2 #1
@table = private addrspace(4) constant i32 3

; Pointers in memory keep their 64 bits.
; CHECK-DAG: @list = internal addrspace(1) constant [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @table to ptr)]
@list = private addrspace(4) constant [1 x ptr addrspace(4)] [ptr addrspace(4) @table]
@tile = internal addrspace(3) global i32 undef

; CHECK-LABEL: define ptx_kernel void @kernel(
; CHECK: alloca { ptr, i32 }
; CHECK: call void @keep(ptr %pair, ptr addrspacecast (ptr addrspace(3) @tile to ptr))
; CHECK: @llvm.memcpy.p1.p0.i64({{.*}} ptr addrspacecast (ptr addrspace(4) @weft_variable_0 to ptr)
define void @kernel(ptr addrspace(1) %out) #0 {
  %pair = alloca { ptr addrspace(3), i32 }
  call void @keep(ptr %pair, ptr addrspace(3) @tile)
  call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) %out, ptr addrspace(4) @used, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: define private void @keep(ptr %0, ptr %1)
; CHECK-NEXT: store ptr %1, ptr %0
define private void @keep(ptr %pair, ptr addrspace(3) %local) {
  %generic = addrspacecast ptr addrspace(3) %local to ptr
  store ptr %generic, ptr %pair
  ret void
}

attributes #0 = { "weft-kernel" }
attributes #1 = { "weft-variable"="constant" }
