; OPT: --after=bind-work-item

@tile = internal addrspace(3) global [8 x i64] undef

; CHECK-LABEL: @k.item(i64 %global_id.x, {{.*}}, ptr addrspace(1) %out, ptr addrspace(3) %tile)
; CHECK: store i64 %global_id.y, ptr addrspace(3) %tile
; CHECK: store i64 0, ptr addrspace(1) %out
define void @k(ptr addrspace(1) %out) "weft-kernel" {
  %y = call i64 @__weft_global_id(i32 1)
  store i64 %y, ptr addrspace(3) @tile
  %past_the_third = call i64 @__weft_local_id(i32 3)
  store i64 %past_the_third, ptr addrspace(1) %out
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
declare i64 @__weft_local_id(i32) memory(none) nounwind willreturn speculatable
