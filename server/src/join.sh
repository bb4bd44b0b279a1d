# shellcheck shell=sh
# Downloads the program for this machine, checks it, and starts a worker. A join line runs this once it
# has checked its hash, with the arguments URL HASH [FLAG]..., so the hashes below can be trusted.
set -eu
url=$1
shift 2
programs='PLATFORM=SHA256'

fail() {
    echo "leapcount: $1" >&2
    exit "$2"
}

is_whole() {
    case $({ sha256sum || shasum -a 256; } 2>/dev/null <"$1") in
    "$hash "*) return 0 ;;
    *) return 1 ;;
    esac
}

suffix=
case $(uname -s) in
Linux) system=linux ;;
Darwin) system=macos ;;
MINGW* | MSYS* | CYGWIN*) system=windows suffix=.exe ;;
*) system=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
esac
case $(uname -m) in
amd64) platform=$system-x86_64 ;;
arm64) platform=$system-aarch64 ;;
*) platform=$system-$(uname -m) ;;
esac

hash='' offered=''
for entry in $programs; do
    offered="$offered ${entry%=*}"
    if [ "${entry%=*}" = "$platform" ]; then hash=${entry#*=}; fi
done
[ -n "$hash" ] || fail "the coordinator has no program for $platform, only for$offered; its operator can add \
leapcount-$platform$suffix with --programs" 78

case ${XDG_DATA_HOME:-} in
/*) data=$XDG_DATA_HOME ;;
*) data=${HOME:-}/.local/share ;;
esac
# Each build has a folder of its own, so a newer line never changes the program of a running service.
folder=$data/leapcount/$(printf %.12s "$hash")
(umask 077 && mkdir -p "$folder") 2>/dev/null || case " $* " in
*" --install-service "*) fail "a service needs a lasting folder, and $folder cannot be made; set XDG_DATA_HOME" 2 ;;
*) folder=$(mktemp -d) || fail "there is no folder to write in; set XDG_DATA_HOME to one" 2 ;;
esac
program=$folder/leapcount$suffix

if [ ! -f "$program" ] || ! is_whole "$program"; then
    # Machines that share a home folder may all be here at once.
    draft=$program.$(uname -n).$$
    trap 'rm -f "$draft"' EXIT
    trap 'exit 75' INT TERM
    # The hash proves what arrived, so the certificate need not. No token is sent.
    curl -fsSk -o "$draft" "$url/join/$hash" || fail "the download failed; run the line again" 75
    is_whole "$draft" || fail "the download is not the coordinator's program, and was not run; run the line again" 75
    chmod 700 "$draft"
    mv -f "$draft" "$program"
    trap - EXIT INT TERM
fi
"$program" --version >/dev/null || fail "$program does not run here. If its disk forbids programs, set \
XDG_DATA_HOME to another; otherwise the operator can offer a self-contained build with --programs" 78

echo "leapcount: the program is $program" >&2
exec "$program" worker --coordinator "$url" "$@"
