; OPT: --after=split-at-barriers

; An address is recomputed, a uniform value is carried once, and a load is never repeated.
; CHECK-LABEL: @k.0(
; CHECK: %own = load i32, ptr addrspace(1) %cell
; CHECK: store i32 %own, {{.*}} !weft.interleaved
; CHECK: store i32 %common,
; CHECK: define {{.*}} @k.1({{.*}}, i32 [[COMMON:%[^ ,]*]])
; CHECK-NOT: load i32, ptr addrspace(1)
; CHECK: [[OWN:%.*]] = load i32, {{.*}} !weft.interleaved
; CHECK: add i32 [[OWN]], [[COMMON]]
; CHECK: getelementptr inbounds i32, ptr addrspace(1) %data, i64 %global_id.x
define void @k(ptr addrspace(1) %data, ptr addrspace(1) %table) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %cell = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %id
  %own = load i32, ptr addrspace(1) %cell
  %common = load i32, ptr addrspace(1) %table
  call void @__weft_barrier()
  %sum = add i32 %own, %common
  store i32 %sum, ptr addrspace(1) %cell
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
declare void @__weft_barrier() convergent nounwind
