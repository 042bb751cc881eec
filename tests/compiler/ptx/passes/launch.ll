; OPT: --after=bind-launch
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: define ptx_kernel void @needs_none(
; CHECK-NOT: byval
; CHECK: ret void
define void @needs_none(ptr addrspace(1) %out) #0 {
  %id = call i64 @__weft_local_id(i32 0)
  %unused = call i64 @__weft_global_id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: define ptx_kernel void @reads_it(
; CHECK-SAME: ptr byval([26 x i64]) align 8 [[LAUNCH:%[0-9]+]])
; CHECK-NEXT: getelementptr inbounds i8, ptr [[LAUNCH]], i32 80
; CHECK-NOT: _ZN6__weft6launchE
; CHECK: ret void
define void @reads_it(ptr addrspace(1) %out) #0 {
  %count = call i64 @__weft_group_count(i32 1)
  store i64 %count, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: define ptx_kernel void @passes_it_on(
; CHECK-SAME: ptr byval([26 x i64]) align 8 [[LAUNCH:%[0-9]+]])
; CHECK-NEXT: @llvm.memcpy.p3.p0.i64({{.*}} @_ZN6__weft6launchE, ptr align 8 [[LAUNCH]], i64 208
define void @passes_it_on(ptr addrspace(1) %out) #0 {
  %offset = call i64 @offset()
  store i64 %offset, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: define {{.*}} @offset(
; CHECK-NEXT: load i64, ptr addrspace(3) getelementptr {{.*}} @_ZN6__weft6launchE, i32 16)
define private i64 @offset() noinline {
  %offset = call i64 @__weft_global_offset(i32 2)
  ret i64 %offset
}

declare i64 @__weft_local_id(i32)
declare i64 @__weft_global_id(i32)
declare i64 @__weft_group_count(i32)
declare i64 @__weft_global_offset(i32)

attributes #0 = { "weft-kernel" }
