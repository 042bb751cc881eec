; OPT: --after=widen-regions --lanes=4

; A prefetch covers the last lane, and the point as far beyond it as the first lane is before it.
; CHECK-LABEL: @k.0.full(
; CHECK: [[FIRST:%[^ ]+]] = extractelement <4 x ptr> {{.*}}, i64 0
; CHECK: [[LAST:%[^ ]+]] = extractelement <4 x ptr> {{.*}}, i64 3
; CHECK: [[BEYOND:%[^ ]+]] = getelementptr i8, ptr [[LAST]]
; CHECK: @llvm.prefetch.p0(ptr [[BEYOND]]
; CHECK: @llvm.prefetch.p0(ptr [[LAST]]
; CHECK-NOT: @llvm.prefetch
; CHECK: ret i1 true
define void @k(ptr addrspace(1) %in) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %cell = getelementptr inbounds ptr, ptr addrspace(1) %in, i64 %id
  %address = load ptr, ptr addrspace(1) %cell
  call void @llvm.prefetch.p0(ptr %address, i32 0, i32 3, i32 1)
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
