; Copy this to ~/.config/helix/runtime/queries/clsl/highlights.scm.
; inherits: common-lisp
