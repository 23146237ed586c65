#!/bin/bash
# A real OpenXR runtime (Debian 13's Monado) on a machine with no GPU or headset. It needs root.
#
#   monado.sh setup          unpack it into XR_DIR, once
#   monado.sh start          start Xvfb and the runtime
#   monado.sh run CMD...     run CMD against the runtime, with Debian 13's libraries
#   monado.sh host CMD...    run one of this system's tools on the same display and loopback
#   monado.sh crash          kill the runtime alone
#   monado.sh stop
#
# Monado's remote driver listens on every address and has no option for that, so everything runs in
# a network namespace that has only loopback. Mounts are private too.
set -euo pipefail
XR_DIR=${XR_DIR:?the folder to keep the runtime in}
XR_BIND=${XR_BIND:-$PWD} # the folders that `run` sees, with colons between them
ROOT=$XR_DIR/trixie
STATE=$XR_DIR/state
export DISPLAY=:77 # an abstract socket, which is private to the namespace

alive() { [ -f "$STATE/$1.pid" ] && [ "$(cat "/proc/$(cat "$STATE/$1.pid")/comm" 2>/dev/null)" = "$1" ]; }

await() {
    for _ in $(seq 300); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    echo "timed out: $*" >&2
    return 1
}

enter() {
    alive Xvfb || { echo "not started" >&2; exit 1; }
    exec nsenter -t "$(cat "$STATE/Xvfb.pid")" -n "$@"
}

end() {
    if alive "$1"; then
        kill "-$2" "$(cat "$STATE/$1.pid")"
        for _ in $(seq 50); do alive "$1" && sleep 0.1; done
    fi
    rm -f "$STATE/$1.pid"
}

case ${1:-} in
setup)
    [ -f "$ROOT/.ready" ] && exit
    echo "Unpacking Debian 13's Monado into $ROOT (about 750 MB)."
    mkdir -p "$XR_DIR"
    rm -rf --one-file-system "$ROOT"
    # On a system that is not Debian, mmdebstrap chooses the mirror.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
    packages=(monado-service libopenxr1-monado libopenxr-loader1 libopenxr-utils
        openxr-layer-corevalidation mesa-vulkan-drivers libgl1-mesa-dri libglx-mesa0 libegl-mesa0
        libgl1 libegl1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1
        libasound2t64 libudev1 weston libwayland-egl1)
    mmdebstrap --variant=essential --include="${packages[*]}" trixie "$ROOT" ${mirror:+"deb $mirror trixie main"}
    touch "$ROOT/.ready"
    ;;
start)
    "$0" stop
    mkdir -p "$STATE" "$ROOT/run/xr/config/monado"
    chmod 700 "$ROOT/run/xr"
    rm -f "$ROOT/run/xr/monado_comp_ipc" "$ROOT/run/xr/monado.pid"
    echo '{"active":"remote","remote":{"version":0,"port":4242,"view_count":2}}' >"$ROOT/run/xr/config/monado/config_v0.json"
    unshare -n sh -c 'ip link set lo up && exec Xvfb "$DISPLAY" -screen 0 1700x720x24 -nolisten tcp -nolisten unix -nolock -noreset' \
        >"$STATE/xvfb.log" 2>&1 </dev/null &
    echo $! >"$STATE/Xvfb.pid"
    await "$0" host xdotool getmouselocation
    # Without CAP_SYS_NICE, or root's compositor thread would take the highest real-time priority.
    XRT_NO_STDIN=1 XRT_COMPOSITOR_FORCE_XCB=1 XRT_COMPOSITOR_COMPUTE=0 \
        XRT_COMPOSITOR_SCALE_PERCENTAGE=${XRT_COMPOSITOR_SCALE_PERCENTAGE:-50} \
        "$0" run setpriv --bounding-set -sys_nice --inh-caps -sys_nice monado-service >"$STATE/monado.log" 2>&1 </dev/null &
    echo $! >"$STATE/monado-service.pid"
    await "$0" run openxr_runtime_list || { tail "$STATE/monado.log" >&2; "$0" stop; exit 1; }
    ;;
run)
    shift
    export ROOT XR_BIND XDG_RUNTIME_DIR=/run/xr XDG_CONFIG_HOME=/run/xr/config XDG_CACHE_HOME=/var/cache/xr \
        XR_RUNTIME_JSON=/usr/share/openxr/1/openxr_monado.json VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json
    enter unshare -m bash -ec '
        IFS=: read -ra folders <<<"/proc:/dev:/sys:$XR_BIND"
        for folder in "${folders[@]}"; do mkdir -p "$ROOT$folder"; mount --rbind "$folder" "$ROOT$folder"; done
        exec chroot "$ROOT" "$@"' - "$@"
    ;;
host)
    shift
    enter "$@"
    ;;
crash) end monado-service KILL ;;
stop)
    end monado-service KILL
    end Xvfb TERM
    ;;
*)
    sed -n '2,10p' "$0" >&2
    exit 2
    ;;
esac
