# shellcheck shell=bash
# Installs what throng needs on Debian or Ubuntu. Sourced by the other scripts.

# To build SDL from source, and to draw without a graphics card.
RUN_PACKAGES=(
    build-essential ca-certificates cmake curl ninja-build pkg-config
    libvulkan1 mesa-vulkan-drivers
    libx11-dev libxcursor-dev libxext-dev libxfixes-dev libxi-dev libxkbcommon-dev libxrandr-dev
    libxss-dev libxtst-dev
    libdecor-0-dev libegl-dev libwayland-dev
)
# To validate Vulkan calls, check the compiled shaders, and drive windows on a virtual display.
# shellcheck disable=SC2034 # used by the scripts that source this one
TEST_PACKAGES=(
    "${RUN_PACKAGES[@]}"
    vulkan-validationlayers libshaderc-dev glslang-dev spirv-tools spirv-cross
    xvfb xauth xdotool x11-apps openbox
    python3-websockets # a client for the live stream that is not ours
)

# The tests and linters all build with these, because any other set would rebuild SDL.
export THRONG_TEST_FEATURES=throng-shaders/compiler,throng/tracing

# Installs those of the named packages that are missing, through sudo unless run as root.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so no packages are installed. See the README." >&2
        return
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts cargo on the path, installing Rust for this user through rustup if there is none.
install_rust() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! command -v cargo >/dev/null; then
        echo "Installing Rust with rustup" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
}

# Adds the standard library of a target to cross-compile for.
install_rust_target() {
    install_rust
    [[ -d $(rustc --print sysroot)/lib/rustlib/$1 ]] || rustup target add "$1"
}

WASM=wasm32-unknown-unknown

# Puts a Rust that builds for WebAssembly on the path: rustup's if it can, else conda-forge's.
install_wasm_rust() {
    install_rust_target $WASM && return
    local target=${CARGO_TARGET_DIR:-$PWD/target}
    local toolchain=$target/wasm-toolchain
    [[ -d $toolchain ]] || micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.96 rust-std-$WASM=1.96
    export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$target/wasm
}

# Installs the tools in package-lock.json, unless they are there.
install_node_packages() {
    command -v npm >/dev/null || install_packages nodejs npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund
}
