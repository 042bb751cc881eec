; OPT: --pass=expand-powers

; CHECK-LABEL: @cube(
; CHECK-NEXT: [[SQUARE:%.*]] = fmul float %x, %x
; CHECK-NEXT: fmul float [[SQUARE]], %x
define float @cube(float %x) {
  %result = call float @_Z4pownfi(float %x, i32 3)
  ret float %result
}

; CHECK-LABEL: @other_exponent(
; CHECK-NEXT: call float @_Z3powff
define float @other_exponent(float %x) {
  %result = call float @_Z3powff(float %x, float 2.5)
  ret float %result
}

; powr of a negative number is NaN, which its square is not.
; CHECK-LABEL: @positive_power(
; CHECK-NEXT: call float @_Z4powrff
define float @positive_power(float %x) {
  %result = call float @_Z4powrff(float %x, float 2.0)
  ret float %result
}

declare float @_Z3powff(float, float)
declare float @_Z4pownfi(float, i32)
declare float @_Z4powrff(float, float)
