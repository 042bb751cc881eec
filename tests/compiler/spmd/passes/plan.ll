; OPT: --cpu=avx2

; CHECK: only_moves_scattered_data: 1 lane
; CHECK-NEXT: one lane, to avoid this gather
define void @only_moves_scattered_data(ptr addrspace(1) %data, i64 %n) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %row = mul i64 %id, %n
  %cell = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %row
  %value = load i32, ptr addrspace(1) %cell
  %other = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %value
  store i32 %value, ptr addrspace(1) %other
  ret void
}

; CHECK: doubles_fill_one_register: 4 lanes
define void @doubles_fill_one_register(ptr addrspace(1) %data) "weft-kernel" {
  %id = call i64 @__weft_global_id(i32 0)
  %cell = getelementptr inbounds double, ptr addrspace(1) %data, i64 %id
  %value = load double, ptr addrspace(1) %cell
  %square = fmul double %value, %value
  store double %square, ptr addrspace(1) %cell
  ret void
}

; CHECK: tight_loop_is_interleaved: 32 lanes
define void @tight_loop_is_interleaved(ptr addrspace(1) %data, i32 %n) "weft-kernel" {
entry:
  %id = call i64 @__weft_global_id(i32 0)
  %cell = getelementptr inbounds float, ptr addrspace(1) %data, i64 %id
  %first = load float, ptr addrspace(1) %cell
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %value = phi float [ %first, %entry ], [ %square, %again ]
  %square = fmul float %value, %value
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %again, label %done
done:
  store float %square, ptr addrspace(1) %cell
  ret void
}

; CHECK: spin_lock: 1 lane
; CHECK-NEXT: one lane, because this loop may wait for another work-item
define void @spin_lock(ptr addrspace(1) %lock) "weft-kernel" {
entry:
  br label %spin
spin:
  %was = atomicrmw xchg ptr addrspace(1) %lock, i32 1 seq_cst
  %taken = icmp ne i32 %was, 0
  br i1 %taken, label %spin, label %held
held:
  store atomic i32 0, ptr addrspace(1) %lock seq_cst, align 4
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind willreturn speculatable
