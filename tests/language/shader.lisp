;;;; Shader code as Common Lisp, for SBCL to say what it computes.
;;;;
;;;; In the package SHADER, Lisp's operators are Lisp's own, with three additions: they extend to
;;;; vectors and matrices, they give the defined results where Lisp signals an error, and composites
;;;; are values. Integers do not wrap until they are printed. A float pair is the rational it holds.
;;;; The GPU's vocabulary is defined here, in doubles.

(setf sb-ext:*evaluator-mode* :interpret)
(declaim (sb-ext:muffle-conditions warning))

(defpackage #:shader (:use #:cl))
(defpackage #:oracle (:use #:cl))
(in-package #:oracle)

(defun own (name)
  "The symbol that NAME is in shader code, which hides Lisp's."
  (shadow (string name) '#:shader)
  (intern (string name) '#:shader))

(defmacro define (name lambda-list &body body)
  `(setf (fdefinition (own ',name)) (compile nil '(lambda ,lambda-list ,@body))))

(defmacro define-syntax (name lambda-list &body body)
  `(eval (list* 'defmacro (own ',name) ',lambda-list ',body)))

(defun call (name &rest arguments) (apply (own name) arguments))

;;; Vectors are Lisp's, and a matrix is a vector of its columns.

(defun matrixp (x) (and (vectorp x) (vectorp (aref x 0))))

(defun lift (function arguments)
  (let ((model (find-if #'vectorp arguments)))
    (if model
        (let ((rows (loop for i below (length model)
                          collect (multiple-value-list
                                   (lift function (mapcar (lambda (a) (if (vectorp a) (aref a i) a)) arguments))))))
          (values-list (apply #'mapcar #'vector rows)))
        (apply function arguments))))

(defmacro define-lifted (name lambda-list &body body)
  `(define ,name (&rest arguments) (lift (lambda ,lambda-list ,@body) arguments)))

(dolist (name '(+ - / 1+ 1- min max abs signum exp log sin cos tan asin acos atan sinh cosh tanh
                asinh acosh atanh ffloor fceiling ftruncate fround float-sign decode-float scale-float
                logand logior logxor logeqv lognot lognand lognor logandc1 logandc2 logorc1 logorc2
                logcount integer-length dpb deposit-field gcd lcm))
  (let ((function (fdefinition name)))
    (setf (fdefinition (own name)) (lambda (&rest arguments) (lift function arguments)))))

(defun wide (x) (lift (lambda (n) (float n 1d0)) (list x)))
(defun wrapped (n &optional (width 32)) (ldb (byte width 0) n))
(defun signed (n &optional (width 32)) (- (wrapped (+ n (expt 2 (1- width))) width) (expt 2 (1- width))))
(defun within (n least most) (max least (min most n)))
(defun saturated (n) (within n (- (expt 2 31)) (1- (expt 2 31))))

(defvar *pairs* nil "Whether the arguments are float pairs, whose rationals are no integers.")
(defvar *width* 32 "How many bits the result has, if it is an integer.")
(defun whole-p (n) (and (integerp n) (not *pairs*)))

(dolist (name '(floor ceiling truncate round))
  (let ((function (fdefinition name)))
    (flet ((divide (a &optional (b 1))
             (if (eql b 0)
                 (values a 0)
                 (multiple-value-bind (quotient remainder) (funcall function a b)
                   (values (if (whole-p a) quotient (saturated quotient)) remainder))))
           (fdivide (a &optional (b 1))
             (if *pairs*
                 (funcall function a b)
                 (funcall (find-symbol (format nil "F~a" name) '#:cl) a b))))
      (setf (fdefinition (own name)) (lambda (&rest arguments) (lift #'divide arguments))
            (fdefinition (own (format nil "F~a" name))) (lambda (&rest arguments) (lift #'fdivide arguments))))))

(define mod (a b) (nth-value 1 (call 'floor a b)))
(define rem (a b) (nth-value 1 (call 'truncate a b)))
(define-lifted sqrt (n) (sqrt (if *pairs* (wide n) n)))
(define-lifted isqrt (n) (isqrt (max n 0)))
(define-lifted ash (n count) (ash n (min count 64)))
;; SBCL raises a complex number by its logarithm, which in single floats loses a few places.
(define-lifted expt (base power)
  (expt (if (complexp base) (coerce base '(complex double-float)) base) power))
(define-lifted float (n &rest prototype) (apply #'float n prototype))
(define-lifted int (n) (if (whole-p n) (signed n) (saturated (truncate n))))
(define-lifted uint (n) (if (whole-p n) (wrapped n) (within (truncate n) 0 (1- (expt 2 32)))))
(define-lifted int64 (n) (if (whole-p n) (signed n 64) (within (truncate n) (- (expt 2 63)) (1- (expt 2 63)))))
(define-lifted uint64 (n) (if (whole-p n) (wrapped n 64) (within (truncate n) 0 (1- (expt 2 64)))))
(define-lifted dfloat (n) (rational n))

(defun nearest-half (x)
  "The single that equals the nearest 16-bit float: eleven digits, of which none is below 2^-24."
  (if (>= (abs x) 65520)
      (* (float (signum x) 1.0) sb-ext:single-float-positive-infinity)
      (let ((unit (expt 2 (max -24 (- (nth-value 1 (decode-float (float x 1d0))) 11)))))
        (float (* unit (round (rational x) unit)) 1.0))))

(define-lifted half (n) (nearest-half n))

(defun dot (a b) (reduce #'+ (map 'list #'* (as-vector a) (as-vector b))))
(defun as-vector (x) (if (vectorp x) x (vector x)))
(defun transpose (m) (apply #'map 'vector #'vector (coerce m 'list)))
(defun norm (v) (sqrt (dot (wide v) (wide v))))

(defun times (a b)
  (cond ((and (matrixp a) (matrixp b)) (map 'vector (lambda (column) (times a column)) b))
        ((and (matrixp a) (vectorp b)) (times b (transpose a)))
        ((and (vectorp a) (matrixp b)) (map 'vector (lambda (column) (dot a column)) b))
        (t (lift #'* (list a b)))))

(define * (&rest factors) (if factors (reduce #'times factors) 1))

;;; The GPU's vocabulary.

(defun minor (m column row)
  (flet ((without (sequence i) (concatenate 'vector (subseq sequence 0 i) (subseq sequence (1+ i)))))
    (map 'vector (lambda (each) (without each row)) (without m column))))

(defun cofactor (m column row) (* (expt -1 (+ column row)) (determinant (minor m column row))))

(defun determinant (m)
  (if (= (length m) 1)
      (aref (aref m 0) 0)
      (loop for row below (length m) sum (* (aref (aref m 0) row) (cofactor m 0 row)))))

(defun tabulate (count function) (coerce (loop for i below count collect (funcall function i)) 'vector))

(define dot (a b) (dot (wide a) (wide b)))
(define norm (v) (norm v))
(define distance (a b) (norm (call '- (wide a) (wide b))))
(define normalize (v) (call '/ (wide v) (norm v)))
(define transpose (m) (transpose m))
(define determinant (m) (determinant (wide m)))
(define outer-product (column row) (map 'vector (lambda (factor) (times column factor)) row))
(define-lifted matrix-component-product (a b) (* a b))
(define inverse (m)
  (let ((m (wide m)))
    (tabulate (length m) (lambda (c) (tabulate (length m) (lambda (r) (/ (cofactor m r c) (determinant m))))))))
(define cross (a b)
  (tabulate 3 (lambda (i) (cofactor (vector a (wide a) (wide b)) 0 i))))
(define reflect (incident normal)
  (call '- (wide incident) (times (* 2 (dot (wide normal) (wide incident))) (wide normal))))
(define refract (incident normal eta)
  (let* ((cosine (dot (wide normal) (wide incident)))
         (k (- 1 (* eta eta (- 1 (* cosine cosine))))))
    (if (minusp k)
        (times 0 incident)
        (call '- (times eta (wide incident)) (times (+ (* eta cosine) (sqrt k)) (wide normal))))))
(define face-forward (normal incident reference)
  (if (minusp (dot reference incident)) normal (call '- normal)))
(define-lifted mix (a b amount) (+ (* (wide a) (- 1 (wide amount))) (* (wide b) amount)))
(define-lifted clamp (x low high) (min (max x low) high))
(define-lifted smoothstep (from to x)
  (let ((along (within (/ (- (wide x) from) (- (wide to) from)) 0 1)))
    (* along along (- 3 (* 2 along)))))
(define-lifted saturate (x) (within x 0 1))
(define-lifted step (edge x) (if (< x edge) 0 1))
(define-lifted fract (x) (- x (ffloor x)))
(define-lifted radians (x) (* x (/ pi 180)))
(define-lifted degrees (x) (* x (/ 180 pi)))
(define-lifted exp2 (x) (expt 2d0 x))
(define-lifted log2 (x) (log (wide x) 2d0))
(eval `(define-symbol-macro ,(own '+pi+) (float pi 1.0)))
(eval `(define-symbol-macro ,(own '+tau+) (float (* 2 pi) 1.0)))
(define-lifted fma (a b c) (+ (* (wide a) b) c))
(define-lifted inverse-sqrt (x) (/ (sqrt (wide x))))
(define float-nan-p (x) (sb-ext:float-nan-p x))
(define float-infinity-p (x) (sb-ext:float-infinity-p x))

(define-lifted add-carry (a b) (values (+ a b) (ash (+ a b) -32)))
(define-lifted subtract-borrow (a b) (values (- a b) (if (< a b) 1 0)))
(define-lifted multiply-extended (a b) (values (* a b) (ash (* a b) -32)))
(define-lifted find-lsb (n) (1- (integer-length (logand (wrapped n *width*) (- (wrapped n *width*))))))
(define-lifted bitfield-reverse (n) (loop for i below *width* sum (ash (ldb (byte 1 i) n) (- *width* 1 i))))
(define-lifted float-bits (x) (wrapped (sb-kernel:single-float-bits (float x 1.0))))
(define-lifted float-from-bits (n) (sb-kernel:make-single-float (signed n)))
(define pack-double-2x32 (words) (sb-kernel:make-double-float (signed (aref words 1)) (aref words 0)))
(define unpack-double-2x32 (x) (vector (sb-kernel:double-float-low-bits x) (sb-kernel:double-float-high-bits x)))

(defun half-bits (x)
  "Of a number that a normal 16-bit float holds."
  (multiple-value-bind (significand exponent sign) (decode-float x)
    (+ (if (minusp sign) #x8000 0) (ash (+ exponent 14) 10) (- (round (* significand 2048)) 1024))))

(defun half-value (bits)
  (let ((exponent (ldb (byte 5 10) bits)))
    (* (if (logbitp 15 bits) -1 1) (+ (ldb (byte 10 0) bits) (if (zerop exponent) 0 1024)) (expt 2 (- (max exponent 1) 25)))))

(flet ((packing (name count encode decode)
         (let ((size (/ 32 count)))
           (setf (fdefinition (own (format nil "PACK-~a" name)))
                 (lambda (v) (loop for i below count sum (ash (ldb (byte size 0) (funcall encode (aref v i))) (* i size))))
                 (fdefinition (own (format nil "UNPACK-~a" name)))
                 (lambda (n) (tabulate count (lambda (i) (funcall decode (ldb (byte size (* i size)) n)))))))))
  (packing "HALF-2X16" 2 #'half-bits #'half-value)
  (dolist (count '(2 4))
    (let* ((size (/ 32 count)) (most (1- (expt 2 size))) (half (ash most -1)))
      (packing (format nil "UNORM-~aX~a" count size) count
               (lambda (x) (round (* most (within x 0 1)))) (lambda (n) (/ n most)))
      (packing (format nil "SNORM-~aX~a" count size) count
               (lambda (x) (round (* half (within x -1 1))))
               (lambda (n) (max -1 (/ (if (> n half) (- n most 1) n) half)))))))

;;; Derivatives, by central differences in doubles.

(defun slopes (function x)
  (let ((x (wide x)))
    (labels ((along (direction &optional (step 1d-5))
               (flet ((at (by) (funcall function (call '+ x (times by direction)))))
                 (let ((rise (call '- (at step) (at (- step)))))
                   ;; So large a rise is a jump within the step, which says nothing of the slope.
                   (if (and (> (norm rise) 1d-2) (> step 1d-9))
                       (along direction (/ step 10))
                       (call '/ rise (* 2 step)))))))
      (if (vectorp x)
          (tabulate (length x) (lambda (i) (along (tabulate (length x) (lambda (k) (if (= i k) 1 0))))))
          (along 1)))))

(dolist (name '(gradient jacobian))
  (setf (fdefinition (own name))
        (lambda (function x &rest more)
          (flet ((of (x) (values (apply function x more))))
            (values (slopes #'of x) (of (wide x)))))))

;;; Constructors.

(defun flatten (x)
  (if (or (vectorp x) (consp x)) (loop for part across (coerce x 'vector) append (flatten part)) (list x)))

(loop for size from 2 to 4
      do (let ((size size))
           (dolist (prefix '("" "I" "U" "B" "D" "DF" "H" "I64" "U64"))
             (setf (fdefinition (own (format nil "~aVEC~a" prefix size)))
                   (lambda (&rest parts)
                     (let ((all (flatten parts))) (tabulate size (lambda (i) (if (rest all) (nth i all) (first all))))))))
           (loop for rows from 2 to 4
                 do (let ((rows rows))
                      (setf (fdefinition (own (format nil "MAT~a~:[X~a~;~]" size (= size rows) rows)))
                            (lambda (&rest parts)
                              (let ((all (flatten parts)) (first (first parts)))
                                (flet ((entry (c r)
                                         (cond ((and (matrixp first) (< c (length first)) (< r (length (aref first 0))))
                                                (aref (aref first c) r))
                                               ((matrixp first) (if (= c r) 1 0))
                                               ((rest all) (nth (+ (* c rows) r) all))
                                               (t (if (= c r) first 0)))))
                                  (tabulate size (lambda (c) (tabulate rows (lambda (r) (entry c r)))))))))))))

(define map (type function &rest sequences) (declare (ignore type)) (apply #'map 'vector function sequences))

(define make-array (lengths &key (initial-element 0) initial-contents element-type)
  (declare (ignore element-type))
  (labels ((vectors (x) (if (listp x) (map 'vector #'vectors x) x)))
    (if initial-contents
        (vectors initial-contents)
        (reduce (lambda (length inner) (make-array length :initial-element inner))
                (if (listp lengths) lengths (list lengths)) :from-end t :initial-value initial-element))))

;;; Places. A write replaces the whole composite, so that a copy never sees it. A struct is a plist.

(defun zero-like (x)
  (typecase x (vector (map 'vector #'zero-like x)) (keyword x) (list (mapcar #'zero-like x)) (t (* 0 x))))

(defun part (whole key)
  (etypecase key
    (integer (if (< -1 key (length whole)) (aref whole key) (zero-like (aref whole 0))))
    (keyword (getf whole key))
    (list (if (rest key) (map 'vector (lambda (i) (aref whole i)) key) (aref whole (first key))))))

(defun with-part (whole key new)
  (let ((copy (copy-seq whole)))
    (etypecase key
      (integer (when (< -1 key (length whole)) (setf (aref copy key) new)))
      (keyword (setf (getf copy key) new))
      (list (loop for i in key for each across (as-vector new) do (setf (aref copy i) each))))
    copy))

(defun place-p (form environment)
  (let ((form (if (symbolp form) (macroexpand-1 form environment) form)))
    (or (symbolp form) (and (consp form) (symbolp (first form)) (get (first form) 'accessor)))))

(define-setf-expander at (whole key &environment environment)
  (let ((held (gensym)) (index (gensym)) (new (gensym)))
    (multiple-value-bind (temporaries forms stores store access)
        (if (place-p whole environment)
            (get-setf-expansion whole environment)
            (values (list held) (list whole) (list (gensym)) nil held))
      (values `(,@temporaries ,index) `(,@forms ,key) (list new)
              `(let ((,(first stores) (with-part ,access ,index ,new))) ,store ,new)
              `(held-at ,access ,index)))))

(defmacro held-at (whole key) `(part ,whole ,key))
(define-setf-expander held-at (whole key &environment environment) (get-setf-expansion `(at ,whole ,key) environment))
(setf (get 'at 'accessor) t (get 'held-at 'accessor) t)

(defmacro at (&whole form whole key &environment environment)
  "Evaluates the indices, then reads."
  (declare (ignore whole key))
  (multiple-value-bind (temporaries forms stores store access) (get-setf-expansion form environment)
    (declare (ignore stores store))
    `(let* ,(mapcar #'list temporaries forms) ,access)))

(defmacro define-accessor (name lambda-list &body body)
  `(setf (get (define-syntax ,name ,lambda-list ,@body) 'accessor) t))

(defun key-of (name) (intern (string name) '#:keyword))

(define-accessor aref (whole &rest indices) (reduce (lambda (form index) `(at ,form ,index)) indices :initial-value whole))
(define-accessor elt (whole index) `(at ,whole ,index))
(define-accessor x (whole) `(at ,whole 0))
(define-accessor y (whole) `(at ,whole 1))
(define-accessor z (whole) `(at ,whole 2))
(define-accessor w (whole) `(at ,whole 3))
(define-accessor slot-value (whole name) `(at ,whole ,(key-of (second name))))
(define-accessor swizzle (whole letters)
  `(at ,whole ',(map 'list (lambda (c) (or (position c "XYZW") (position c "RGBA"))) (string letters))))

(dolist (name '(xy yx zx xyz zyx zxy rgb gb))
  (eval `(define-accessor ,name (whole) (list (own 'swizzle) whole ',name))))

(define-syntax fill (whole item &rest keys &environment environment)
  (if (place-p whole environment)
      (multiple-value-bind (temporaries forms stores store access) (get-setf-expansion whole environment)
        `(let* (,@(mapcar #'list temporaries forms) (more (list ,item ,@keys))
                (,(first stores) (apply #'fill (copy-seq ,access) more)))
           ,store))
      `(fill (copy-seq ,whole) ,item ,@keys)))

(define-syntax with-slots (entries whole &body body &environment environment)
  (multiple-value-bind (temporaries forms stores store access)
      (if (place-p whole environment)
          (get-setf-expansion whole environment)
          (let ((held (gensym))) (values (list held) (list whole) nil nil held)))
    (declare (ignore stores store))
    `(let* ,(mapcar #'list temporaries forms)
       (symbol-macrolet ,(loop for entry in entries
                               for (name slot) = (if (consp entry) entry (list entry entry))
                               collect `(,name (at ,access ,(key-of slot))))
         ,@body))))

(dolist (pair '((ldb dpb) (mask-field deposit-field)))
  (destructuring-bind (take put) pair
    (setf (fdefinition (own take)) (lambda (&rest arguments) (lift (fdefinition take) arguments)))
    (eval `(define-setf-expander ,(own take) (byte place &environment environment)
             (multiple-value-bind (temporaries forms stores store access) (get-setf-expansion place environment)
               (let ((held (gensym)) (new (gensym)))
                 (values (cons held temporaries) (cons byte forms) (list new)
                         `(let ((,(first stores) (,',(own put) ,new ,held ,access))) ,store ,new)
                         `(,',(own take) ,held ,access))))))))

(eval `(define-modify-macro ,(own 'incf) (&optional (delta 1)) ,(own '+)))
(eval `(define-modify-macro ,(own 'decf) (&optional (delta 1)) ,(own '-)))
(eval `(define-modify-macro ,(own 'mulf) (factor) ,(own '*)))
(eval `(define-modify-macro ,(own 'divf) (divisor) ,(own '/)))

;;; Definitions. Types say nothing here.

(defun untyped (parameters)
  (let ((others (member-if (lambda (p) (member p '(&optional &key))) parameters)))
    (append (mapcar (lambda (p) (if (consp p) (first p) p)) (ldiff parameters others)) others)))

;; An :INOUT argument is passed as a locative: a pair of closures that read and write its place,
;; whose subforms have run. So a function that has one is a macro, over a function with a % in front.

(defun inout-p (parameter) (and (consp parameter) (member :inout parameter)))
(defun hidden (name) (intern (format nil "%~a" name) '#:shader))
(defun located (locative) (funcall (car locative)))
(defun (setf located) (new locative) (funcall (cdr locative) new))

(defmacro locative (place &environment environment)
  (multiple-value-bind (temporaries forms stores store access) (get-setf-expansion place environment)
    `(let* ,(mapcar #'list temporaries forms) (cons (lambda () ,access) (lambda ,stores ,store)))))

(defun function-of (name parameters body)
  (let ((places (mapcar #'first (remove-if-not #'inout-p parameters))))
    (if places
        `(,(hidden name) ,(sublis (pairlis places (mapcar #'hidden places)) (untyped parameters))
          (symbol-macrolet ,(loop for place in places collect `(,place (located ,(hidden place))))
            (block ,name ,@body)))
        `(,name ,(untyped parameters) ,@body))))

(defun macros-of (definitions)
  (loop for (name parameters) in definitions
        when (some #'inout-p parameters)
          collect `(,name (&rest arguments)
                          (cons ',(hidden name)
                                (loop for argument in arguments for parameter in ',parameters
                                      collect (if (inout-p parameter) (list 'locative argument) argument))))))

(setf (get 'located 'accessor) t)

(defun local-functions (operator definitions body)
  `(macrolet ,(macros-of definitions)
     (,operator ,(loop for (name parameters . body) in definitions collect (function-of name parameters body))
      ,@body)))

(define-syntax typecase (form &rest clauses) `(typecase ,form ,@(subst 'float :float clauses)))
(define-syntax the (type form) (declare (ignore type)) form)
(define-syntax flet (definitions &body body) (local-functions 'flet definitions body))
(define-syntax labels (definitions &body body) (local-functions 'labels definitions body))
(define-syntax define-function (name parameters &body body)
  `(progn ,@(loop for macro in (macros-of `((,name ,parameters))) collect `(defmacro ,@macro))
          (defun ,@(function-of name parameters body))))

(defvar *first-values* '() "Each variable of DEFINE-VARIABLE with its form, the newest first.")
(define-syntax define-variable (name form &rest more)
  (declare (ignore more))
  `(progn (defvar ,name) (push '(,name ,form) *first-values*)))

;; A member of an enum is its keyword, and a set of flags is an integer.
(define-syntax define-enum (name &rest members) (declare (ignore name members)))
(define-syntax define-flags (name &rest members)
  `(defun ,name (&rest given)
     (reduce #'logior given :key (lambda (it) (if (keywordp it) (ash 1 (position it ',members)) it)))))
(define-syntax define-macro (name lambda-list &body body) `(defmacro ,name ,lambda-list ,@body))
(define-syntax define-constant (name value &rest more) (declare (ignore more)) `(define-symbol-macro ,name ,value))
(define-syntax define-type-alias (name type) (declare (ignore name type)))
(define-syntax define-struct (name &rest slots)
  (flet ((named (control &rest names) (intern (format nil "~?" control names) '#:shader)))
    `(progn (defun ,(named "MAKE-~a" name) (&key ,@(loop for (slot) in slots collect `(,slot 0)))
              (list ,@(loop for (slot) in slots collect (key-of slot) collect slot)))
            (defun ,(named "COPY-~a" name) (instance) instance)
            ,@(loop for (slot) in slots
                    collect `(setf (get (defmacro ,(named "~a-~a" name slot) (whole) (list 'at whole ,(key-of slot))) 'accessor) t)))))

;;; What the tests call.

(defun print-value (value type)
  (dolist (part (flatten value))
    (dolist (number (ecase type
                      (:bool (list (if part 1 0)))
                      (:int (list (signed part)))
                      (:uint (list (wrapped part)))
                      ((:int64 :uint64) (list (wrapped part) (wrapped (ash part -32))))
                      (:half (let ((x (nearest-half part)))
                               (list (cond ((< (abs x) 1e5) (float x 1d0)) ((plusp x) "inf") (t "-inf")))))
                      (:real (list (float part 1d0)))
                      (:complex (list (float (realpart part) 1d0) (float (imagpart part) 1d0)))))
      (let ((*read-default-float-format* 'double-float))
        (format t "~a " number)))))

(define answer (function types pairs rows)
  (dolist (row rows)
    (let ((*pairs* pairs) (*width* (if (member (first types) '(:int64 :uint64)) 64 32)))
      (loop for (name form) in (reverse *first-values*) do (set name (eval form)))
      (loop for value in (append (multiple-value-list (apply function row)) '(nil nil nil nil))
            for type in types
            do (if (eq type :byte) (print-value (list (byte-size value) (byte-position value)) :int) (print-value value type))))
    (terpri)))

(in-package #:shader)
