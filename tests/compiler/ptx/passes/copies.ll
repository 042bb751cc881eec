; OPT: --after=expand-copies
target triple = "nvptx64-nvidia-cuda"

; Each side keeps its own alignment, and the rest goes in smaller words.
; CHECK-LABEL: @small(
; CHECK: load <4 x i32>, {{.*}}, align 16
; CHECK: store <4 x i32> {{.*}}, align 4
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %1, i64 16
; CHECK: load i32, {{.*}}, align 4
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %1, i64 20
; CHECK: load i16, {{.*}}, align 2
; CHECK-NOT: load
; CHECK: ret void
define void @small(ptr addrspace(1) %to, ptr addrspace(1) %from) #0 {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 16 %from, i64 22, i1 false)
  ret void
}

; CHECK-LABEL: @large(
; CHECK: mul i64 {{.*}}, 64
; CHECK-COUNT-8: store <2 x i32>
; CHECK: icmp eq i64 {{.*}}, 15
; CHECK: getelementptr inbounds i8, ptr addrspace(1) %0, i64 960
; CHECK-COUNT-5: store <2 x i32>
; CHECK-NEXT: ret void
define void @large(ptr addrspace(1) %to) #0 {
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %to, i8 0, i64 1000, i1 false)
  ret void
}

; CHECK-LABEL: @overlapping(
; CHECK-COUNT-12: load i32
; CHECK-COUNT-12: store i32
define void @overlapping(ptr addrspace(1) %to, ptr addrspace(1) %from) #0 {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 4 %from, i64 48, i1 false)
  ret void
}

; CHECK-LABEL: @overlapping_at_length(
; CHECK: [[UP:%.*]] = icmp ult ptr
; CHECK: [[LAST:%.*]] = sub i64 {{.*}}, 1
; CHECK: [[DOWN:%.*]] = sub i64 [[LAST]], [[TRIP:%.*]]
; CHECK: select i1 [[UP]], i64 [[TRIP]], i64 [[DOWN]]
; CHECK: store i8
define void @overlapping_at_length(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %bytes) #0 {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %bytes, i1 false)
  ret void
}

attributes #0 = { "weft-kernel" }
