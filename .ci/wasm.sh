# Installs what the playground and the browser tests need. Source it after tests/tools.sh.

# Puts a Rust that has the target wasm32-unknown-unknown on PATH. Without micromamba, rustup adds it.
use_wasm_rust() {
    local prefix=$cache/rust-wasm wasm=wasm32-unknown-unknown
    has cargo || fail "install Rust, from rustup.rs"
    need cc:build-essential
    if [ -d "$(rustc --print target-libdir --target $wasm)" ]; then return 0; fi
    if [ ! -d "$prefix/lib/rustlib/$wasm" ]; then
        if ! has micromamba; then
            rustup target add $wasm || fail "install Rust's target $wasm"
            return 0
        fi
        echo "Installing Rust for WebAssembly in $prefix" >&2
        # Its dependencies are a C toolchain, which the system has.
        micromamba create -q -y -p "$prefix" -c conda-forge --no-deps \
            {rust,"rust-std-$(rustc --print host-tuple)",rust-std-$wasm}=1.96
    fi
    export PATH=$prefix/bin:$PATH
}

# wasm_cargo ARGUMENTS... builds for WebAssembly, in $target/wasm. If CLSL_LINT is set, clippy
# checks our own crates in the same build, as the compiler's wrapper.
wasm_cargo() (
    use_wasm_rust
    if [ -n "${CLSL_LINT:-}" ]; then
        RUSTC_WORKSPACE_WRAPPER=$(rustc --print sysroot)/bin/clippy-driver
        export RUSTC_WORKSPACE_WRAPPER CLIPPY_ARGS=-Dwarnings
    fi
    CARGO_TARGET_DIR=$target/wasm cargo "$@"
)

# Installs the npm packages of a directory, unless they are as its lock file says.
install_npm_packages() {
    need node:nodejs npm:npm
    [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] ||
        npm ci --prefix "$1" --silent --no-audit --no-fund
}

install_chromium() {
    [ -n "${CHROMIUM:-}" ] || need chromium:chromium
}
