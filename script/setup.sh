# shellcheck shell=bash
# The set-up that script/run and script/test share. The caller sets $root.
# Call these with standard output sent to standard error. None of them reads piped input.

: "${root:?}"
venv=$root/.venv
python=$venv/bin/python

# What sound needs on Debian, Ubuntu and Raspberry Pi OS. Wheels for macOS and Windows bring their own.
# libasound2-plugins brings libpulse, through which PulseAudio and PipeWire name their devices.
# shellcheck disable=SC2034
sound_packages=(libportaudio2 libasound2-plugins libatomic1)

# Returns 0 if the packages are there, 1 if they were refused or failed, 2 if nobody could be asked.
install_system_packages() {
    if ! command -v apt-get >/dev/null; then
        [[ $OSTYPE != linux* ]] || echo "This system has no apt. Make sure that it has its own form of: $*"
        return 0
    fi
    local package reply missing=() sudo=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local by_hand="To install them yourself: sudo apt-get install ${missing[*]}"
    echo "These system packages are missing: ${missing[*]}"
    if ((EUID != 0)); then
        if [[ ! -t 0 || ! -t 2 ]] || ! command -v sudo >/dev/null; then
            echo "$by_hand"
            return 2
        fi
        read -r -p "Install them with sudo? [Y/n] " reply || reply=no
        if [[ -n $reply && $reply != [Yy]* ]]; then
            echo "$by_hand"
            return 1
        fi
        sudo=(sudo)
    fi
    local apt=(${sudo[@]+"${sudo[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    # One unreachable source fails the update, yet the packages may still be had.
    "${apt[@]}" -o Acquire::Retries=0 update </dev/null || true
    if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null; then
        echo "They could not be installed. $by_hand"
        return 1
    fi
}

# Prefers a Python for which every dependency has a wheel, so that nothing has to be compiled.
find_python() {
    local range candidate
    for range in "(3, 11) <= version < (3, 15)" "(3, 11) <= version"; do
        for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
            if "$candidate" -c "from sys import version_info as version; assert $range" </dev/null 2>/dev/null; then
                echo "$candidate"
                return
            fi
        done
    done
    return 1
}

make_environment() {
    "$python" -m pip --version </dev/null &>/dev/null && return
    local base
    if ! base=$(find_python); then
        command -v python3 >/dev/null || install_system_packages python3 || true
        if ! base=$(find_python); then
            echo "Voice Games needs Python 3.11 or newer. Install it, then run this again."
            return 1
        fi
    fi
    # Debian splits this part of Python off.
    if ! "$base" -c "import ensurepip" </dev/null 2>/dev/null; then
        install_system_packages "$("$base" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')" || return
    fi
    "$base" -m venv --clear "$venv" </dev/null
}

# install_project run|test. When nothing has changed, this starts no other program.
install_project() {
    local stamp=$venv/installed-for-$1 wanted
    wanted="$root $(<"$root/pyproject.toml") $(<"$root/script/constraints.txt")"
    [[ -x $python && -f $stamp && $(<"$stamp") == "$wanted" ]] && return
    (
        # Two first runs at once would each undo the other's half-made environment.
        if command -v flock >/dev/null; then flock 9; fi
        [[ -x $python && -f $stamp && $(<"$stamp") == "$wanted" ]] && exit
        # A 32-bit Raspberry Pi OS may run on a 64-bit kernel, so uname would not show it.
        if [[ $(getconf LONG_BIT 2>/dev/null) == 32 ]]; then
            echo "This system is 32-bit, and the voice needs a 64-bit one."
            echo "On a Raspberry Pi 3, 4, 5 or Zero 2, install Raspberry Pi OS (64-bit), then run this again."
            exit 1
        fi
        echo "Installing Voice Games into $venv. This happens once, and takes a minute or two."
        make_environment || exit
        cd "$root" || exit
        if [[ $1 == test ]]; then target=".[test]"; else target=.; fi
        if ! "$python" -m pip install --quiet --no-input --disable-pip-version-check --prefer-binary \
            --constraint script/constraints.txt --editable "$target" </dev/null; then
            echo "The Python packages could not be installed. Check the network, then run this again."
            exit 1
        fi
        printf %s "$wanted" >"$venv/installed-for-run"
        printf %s "$wanted" >"$stamp"
    ) 9<"$root/script/setup.sh"
}
