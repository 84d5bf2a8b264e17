;;;; Plain Common Lisp, which Emacs and `clsl fmt` must both indent as it stands here.

(defmacro with-pair ((a b) form &body body)
  "Documentation."
  `(destructuring-bind (,a ,b)
       ,form
     ,@body))

(defun sample
    (a b)
  ;; A comment.
  (let* ((x (+ a
               b))
         (y
          (list
           a b)))
    (flet ((twice (n)
             (* 2 n))
           (half (n)
             (/ n 2)))
      (multiple-value-bind (whole
                            rest)
          (floor x)
        (when (and whole
                   rest)
          (setf x 1
                y 2))
        (if x
            (twice x)
            (half y))
        (cond ((> x 1)
               x)
              (t
               y))
        (case x
          (0 (twice x)
             (half x))
          ((1 2)
           y))
        (dotimes (i 3)
          (dolist (item y)
            (progn
              (print item))))
        (do ((i 0 (1+ i))
             (j 0))
            ((= i 3)
             j)
          (incf j))
        (block out
          (return-from out
            (mapcar (lambda (n)
                      (1+ n))
                    '(a b
                      c d))))
        (loop for i below 3
              for j = (* i i)
              collect j)
        (loop
          (return))))))
