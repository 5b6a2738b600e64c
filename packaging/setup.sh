# Sourced by the scripts beside it. `set_up EXTRAS PACKAGES` readies $venv and the system's
# libraries, and returns at once when nothing has changed since it last did.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
venv=$root/.venv
libraries="espeak-ng fonts-dejavu-core fonts-noto-color-emoji libegl1 libgl1 libgles2
    libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4
    libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0"

install_packages() {
    local missing="" package answer as_root=""
    if ! command -v apt-get >/dev/null; then
        echo "lipwise: if the window does not open, see docs/troubleshooting.md." >&2
        return
    fi
    for package in $1; do
        # Newer releases add t64 to some names.
        dpkg-query -W -f='${Status}\n' "$package" "${package}t64" 2>/dev/null |
            grep 'ok installed' >/dev/null || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" != 0 ]; then
        echo "Lipwise needs: sudo apt-get install$missing" >&2
        [ -t 0 ] && read -r -p "Run that now? [y/N] " answer && [[ $answer == [yY]* ]] || return 0
        as_root=sudo
    fi
    { $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends $missing; } >&2
}

find_uv() {
    uv=$(command -v uv) && "$uv" --version >/dev/null 2>&1 && return
    uv=$root/.venv-uv/bin/uv
    [ -x "$uv" ] && return
    python3 -c 'import ensurepip' 2>/dev/null || install_packages "python3 python3-venv"
    python3 -m venv "$root/.venv-uv"
    "$root/.venv-uv/bin/python" -m pip install --quiet --disable-pip-version-check uv >&2
}

# Before anything is installed.
check_platform() {
    local why=""
    case "$(uname -s) $(uname -m)" in
    "Linux x86_64") ;;
    "Darwin arm64")
        if [ "$(sw_vers -productVersion | cut -d. -f1)" -lt 14 ] &&
            ! pkg-config --exists libavformat 2>/dev/null; then
            why="Before macOS 14, PyAV is compiled. First run: brew install ffmpeg pkg-config"
        fi
        ;;
    *)
        why="MediaPipe, which tracks the lips, has no build for $(uname -s) on $(uname -m)."
        why="$why Lipwise runs on Linux and Windows on x86-64, and on macOS on Apple silicon."
        ;;
    esac
    [ -z "$why" ] || { echo "lipwise: $why" >&2 && exit 2; }
}

set_up() {
    local stamp=$venv/ready$1 wanted
    wanted="$root $(cat "$root/pyproject.toml" "$root"/packaging/{constraints.txt,setup.sh} | cksum)"
    [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    check_platform
    echo "Setting Lipwise up. This is done once." >&2
    # `grep` finds what `dpkg-query` printed, even when that knew only one of its two names.
    set +o pipefail
    # hmmlearn has no wheel for this Python, and is compiled.
    install_packages "$libraries g++ $2"
    set -o pipefail
    find_uv
    (
        cd "$root"
        # An environment is kept only while it has the Python that .python-version names.
        [ -x "$venv/bin/python$(cat .python-version)" ] || "$uv" venv --quiet --clear "$venv"
        "$uv" pip install --quiet --python "$venv" --compile-bytecode --reinstall-package lipwise \
            --constraint packaging/constraints.txt --editable ".$1"
    ) >&2
    echo "$wanted" | tee "$venv/ready" >"$stamp"
}
