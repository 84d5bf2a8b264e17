;; Opens a copy of game/, which is the current folder, with Eglot.  -*- lexical-binding: t -*-

(require 'cl-lib)

(find-file "shaders/glow.clsl")
(cl-assert (eq major-mode 'clsl-mode))
;; Eglot connects after the next command, and a batch session has none.
(let ((eglot-sync-connect 20))
  (run-hooks 'post-command-hook))
(cl-assert (eglot-managed-p))

(let ((original (buffer-string)))
  (indent-rigidly (point-min) (point-max) 3)
  (eglot-format-buffer)
  (cl-assert (equal (buffer-string) original) t))

(goto-char (point-min))
(search-forward "lamp-col")
(xref-find-definitions (xref-backend-identifier-at-point 'eglot))
(cl-assert (and (equal (buffer-name) "main.rs") (looking-at "color :vec3")) t)

(message "Emacs formats a file and finds a definition.")
