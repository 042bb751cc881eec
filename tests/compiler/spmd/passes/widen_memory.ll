; OPT: --after=widen-regions --lanes=4

; CHECK-LABEL: @k.0.full(
define void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %shift) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %i = trunc i64 %id to i32

; An unsigned index may wrap, but not inside a buffer.
; CHECK: load <4 x i32>
  %moved = add i32 %i, %shift
  %wide = zext i32 %moved to i64
  %next = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %wide
  %contiguous = load i32, ptr addrspace(1) %next

; The last gap may lie outside the buffer.
; CHECK: @llvm.masked.load.v8i32{{.*}} <i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 false>
; CHECK: shufflevector {{.*}} <i32 0, i32 2, i32 4, i32 6>
  %pair = getelementptr inbounds [2 x i32], ptr addrspace(1) %in, i64 %id
  %every_other = load i32, ptr addrspace(1) %pair

; CHECK: @llvm.masked.gather.v4i32
  %anywhere = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %every_other
  %indirect = load i32, ptr addrspace(1) %anywhere
  %sum = add i32 %contiguous, %indirect

; A clamped index is tested.
; CHECK: icmp ne <4 x i64>
; CHECK-DAG: store <4 x i32>
; CHECK-DAG: @llvm.masked.scatter.v4i32
  %clamped = call i64 @llvm.umin(i64 %id, i64 99)
  %cell = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %clamped
  store i32 %sum, ptr addrspace(1) %cell
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
