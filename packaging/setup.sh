# Shared by run, test and lint. Everything it prints goes to stderr, which leaves stdout to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)

update_package_lists() {
    "${as_root[@]}" apt-get update -qq >&2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Not a Debian system; assuming the equivalents of these are installed: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    update_package_lists
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_product_packages() {
    install_packages g++ cmake ninja-build qt6-base-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev \
        libqcustomplot2.1-qt6 libpq-dev libtomlplusplus-dev postgresql fonts-inter fonts-dejavu-core \
        pkgconf libhiredis-dev libsqlite3-dev libmariadb-dev libqt6sql6-sqlite qtkeychain-qt6-dev qt6-httpserver-dev \
        qt6-websockets-dev libxcb1-dev openssh-client
}

build_product() {
    install_product_packages
    [ -f "$build/build.ninja" ] || configure
    cmake --build "$build" --target queuescope >&2
}

# Configures with these options. CMake's chatter is shown only if it fails.
configure() {
    local output
    output=$(cmake -S "$root" -B "$build" -G Ninja "$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}
