; OPT: --after=build-entry-point --lanes=4

; The guard on the local id ends the loop over the row.
; CHECK-LABEL: define void @weft_kernel_guarded(
; CHECK: [[N:%.*]] = freeze i64
; CHECK: call i64 @llvm.umin.i64(i64 {{.*}}, i64 [[N]])
; CHECK: call i1 @guarded.0.full(
; CHECK: call fastcc void @guarded.0.rest(
define void @guarded(ptr addrspace(1) %out, i64 %n) "weft-kernel" {
  %id = call i64 @__weft_local_id(i32 0)
  %inside = icmp ult i64 %id, %n
  br i1 %inside, label %work, label %done
work:
  %cell = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %cell
  br label %done
done:
  ret void
}

; An int holds the id only in a launch of up to 2^31 work-items.
; CHECK-LABEL: define void @weft_kernel_narrow(
; CHECK: icmp ule i64 {{.*}}, 2147483648
define void @narrow(ptr addrspace(1) %out) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %i = trunc i64 %id to i32
  %wide = sext i32 %i to i64
  %cell = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %wide
  store i32 %i, ptr addrspace(1) %cell
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
declare i64 @__weft_local_id(i32) memory(none) nounwind willreturn speculatable
