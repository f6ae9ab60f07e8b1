# Sourced by the scripts here: where the built device lives.
home=$(readlink -m "${VIRTUAL_DEVICE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/artrun-virtual-device}")

fail() {
  printf 'error: %s\n' "$1" >&2
  printf '  %s\n' "${@:2}" >&2
  exit 1
}

step() {
  echo "[$((SECONDS / 60)) min] $1" >&2
  "${@:2}"
}

# Runs a command that makes namespaces. If it cannot, names the setting of the kernel that is in the way.
require_namespaces() {
  local reason setting name closed open
  local advice="It needs user namespaces. In Docker, run the container with --privileged."
  reason=$("$@" 2>&1) && return
  for setting in kernel.apparmor_restrict_unprivileged_userns:1:0 kernel.unprivileged_userns_clone:0:1 \
    user.max_user_namespaces:0:15000; do
    IFS=: read -r name closed open <<<"$setting"
    if grep -qsx "$closed" "/proc/sys/${name/.//}"; then
      advice="This machine restricts user namespaces. Allow them with: sudo sysctl -w $name=$open"
    fi
  done
  fail "the virtual device's sandbox cannot start: $reason" "$advice"
}
