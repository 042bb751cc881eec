; OPT: --after=split-at-barriers

; Some work-items return, so each notes where it resumes, and the next region asks.
; CHECK-LABEL: @k.1(
; CHECK: [[POINT:%.*]] = load i32, {{.*}} !weft.interleaved
; CHECK: icmp eq i32 [[POINT]], 1
define void @k(ptr addrspace(1) %out, i64 %n) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %inside = icmp ult i64 %id, %n
  br i1 %inside, label %stay, label %leave
stay:
  call void @__weft_barrier()
  store i64 %id, ptr addrspace(1) %out
  br label %leave
leave:
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
declare void @__weft_barrier() convergent nounwind
