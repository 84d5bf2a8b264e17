clsl::clsl! { r##"
    ; Neither "# nor ' ends the string.
    (define-shader paint :fragment ((uv :vec2) &uniform (level :float))
      (vec4 uv level 1))

    (define-shader full-screen :vertex ()
      "One triangle that covers the target. Draw three vertices, with no vertex buffer."
      (let ((uv (vec2 (if (= (vertex-index) 1) 2 0) (if (= (vertex-index) 2) 2 0))))
        (values (vec4 (- (* 2 uv) 1) 0 1) uv)))

    (define-program picture :vertex full-screen :fragment paint :clip-space :y-down)
"## }
