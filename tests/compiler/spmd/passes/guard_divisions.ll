; OPT: --after=guard-divisions

; CHECK-LABEL: @unsigned_divisor_is_at_least_one
; CHECK: [[SAFE:%.*]] = call i32 @llvm.umax.i32(i32 %d, i32 1)
; CHECK: urem i32 %n, [[SAFE]]
define i32 @unsigned_divisor_is_at_least_one(i32 %n, i32 %d) {
  %r = urem i32 %n, %d
  ret i32 %r
}

; CHECK-LABEL: @minus_one_negates
; CHECK: [[MINUS_ONE:%.*]] = icmp eq i32 %d, -1
; CHECK: [[SAFE:%.*]] = select i1 {{.*}}, i32 1, i32 %d
; CHECK: %q = sdiv i32 %n, [[SAFE]]
; CHECK: [[NEGATED:%.*]] = sub i32 0, %q
; CHECK: [[RESULT:%.*]] = select i1 [[MINUS_ONE]], i32 [[NEGATED]], i32 %q
; CHECK: ret i32 [[RESULT]]
define i32 @minus_one_negates(i32 %n, i32 %d) {
  %q = sdiv i32 %n, %d
  ret i32 %q
}
