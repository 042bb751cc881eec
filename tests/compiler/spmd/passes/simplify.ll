; OPT: --after=simplify

; CHECK-LABEL: @small_array_becomes_registers.item
; CHECK-NOT: alloca
; CHECK-NOT: phi
; CHECK: store i64 {{.*}}, ptr addrspace(1) %out
define void @small_array_becomes_registers(ptr addrspace(1) %out, i64 %n) "weft-kernel" {
entry:
  %array = alloca [4 x i64]
  br label %fill
fill:
  %i = phi i64 [ 0, %entry ], [ %next, %fill ]
  %cell = getelementptr inbounds i64, ptr %array, i64 %i
  %value = mul i64 %i, %n
  store i64 %value, ptr %cell
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %fill, label %done
done:
  %last = getelementptr inbounds i64, ptr %array, i64 3
  %result = load i64, ptr %last
  store i64 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @int_plus_size_stays_narrow.item
; CHECK-NOT: sext
; CHECK: add i32 %i,
define void @int_plus_size_stays_narrow(ptr addrspace(1) %out, i32 %i, i64 %size) "weft-kernel" {
  %wide = sext i32 %i to i64
  %sum = add i64 %wide, %size
  %narrow = trunc i64 %sum to i32
  store i32 %narrow, ptr addrspace(1) %out
  ret void
}
