;;; clsl-mode.el --- Edit clsl shaders with Eglot  -*- lexical-binding: t -*-

;; For Emacs 29 or later. Load this file from your init file.

(require 'eglot)

(define-derived-mode clsl-mode lisp-mode "clsl"
  "Major mode for clsl shaders."
  (setq-local indent-tabs-mode nil))

(add-to-list 'auto-mode-alist '("\\.clsl\\'" . clsl-mode))
(add-to-list 'eglot-server-programs '(clsl-mode "clsl" "lsp"))
(add-hook 'clsl-mode-hook #'eglot-ensure)

(provide 'clsl-mode)
