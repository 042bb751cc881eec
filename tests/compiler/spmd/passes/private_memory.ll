; OPT: --after=place-private-memory

@primes = private addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

; CHECK-LABEL: @array_is_transposed.item
; CHECK-NOT: alloca
; CHECK: getelementptr [4 x i8], ptr %frame, i64 %lane
; CHECK: store i32 1, {{.*}} !weft.interleaved
define void @array_is_transposed(ptr addrspace(1) %out, i64 %i, i64 %j) "weft-kernel" {
  %array = alloca [100 x i32]
  %to = getelementptr inbounds i32, ptr %array, i64 %i
  store i32 1, ptr %to
  %from = getelementptr inbounds i32, ptr %array, i64 %j
  %value = load i32, ptr %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @mixed_sizes_stay_together.item
; CHECK-NOT: alloca
; CHECK: getelementptr [400 x i8], ptr %frame, i64 %lane
define void @mixed_sizes_stay_together(ptr addrspace(1) %out, i64 %i, i64 %j) "weft-kernel" {
  %array = alloca [100 x i32]
  %to = getelementptr inbounds i8, ptr %array, i64 %i
  store i8 1, ptr %to
  %from = getelementptr inbounds i32, ptr %array, i64 %j
  %value = load i32, ptr %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @table_is_not_copied.item
; CHECK-NEXT: getelementptr {{.*}} @primes
; CHECK-NEXT: load
define void @table_is_not_copied(ptr addrspace(1) %out, i64 %i) "weft-kernel" {
  %table = alloca [4 x i32]
  call void @llvm.memcpy(ptr %table, ptr addrspace(4) @primes, i64 16, i1 false)
  %from = getelementptr inbounds i32, ptr %table, i64 %i
  %value = load i32, ptr %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}
