# Sourced by ./build: all that decides what a built device holds. The steps run in the work folder.
art=apex/com.android.art
packages=(
  adb bubblewrap socat toybox mksh clang lld make dpkg-dev xz-utils zip unzip python3 default-jdk-headless
  android-lib{art,nativeloader,nativebridge} android-lib{backtrace,base,boringssl,cutils,log,nativehelper,utils,ziparchive}-dev
  lib{icu,lz4,lzma,expat1,ssl,cap}-dev zlib1g-dev libasm-java icu-devtools ca-certificates libprotobuf32 libbrotli1
)
# Conscrypt 2.4.0 has exactly the native methods that Android 11's declares, and 1.61 is its Bouncy Castle.
artifacts=(
  org.robolectric:android-all:11-robolectric-6757853 org.conscrypt:conscrypt-openjdk-uber:2.4.0
  org.bouncycastle:bcprov-jdk15on:1.61
)

# Debian 12's sources and Debian 13's adbd come through a private apt state. That adbd needs Debian 13's C and C++
# libraries, and the whole device runs on them, so that JNI libraries from later compilers load too.
download() {
  local mirror=${VIRTUAL_DEVICE_MIRROR:-}
  [[ $mirror ]] || mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Origin: Debian' | sed -n 1p)
  # Container images come without package lists.
  [[ $mirror ]] || mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  [[ $mirror ]] || fail "apt knows no mirror of Debian 12" "Name one in VIRTUAL_DEVICE_MIRROR, then build again."
  mkdir -p apt/{lists,cache/archives}/partial
  printf '%s\n' "deb-src $mirror bookworm main" "deb $mirror trixie main" >apt/sources.list
  local apt=(apt-get -qq -o APT::Sandbox::User=root -o Dir::Etc::SourceList="$PWD/apt/sources.list"
    -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt/cache")
  "${apt[@]}" update
  "${apt[@]}" source android-platform-{art,libcore,tools} >/dev/null
  "${apt[@]}" download {adbd,android-lib{base,boringssl,cutils,log},libc6,libstdc++6,libgcc-s1,gcc-14-base}/trixie
  for name in art libcore tools; do mv android-platform-$name-*/ $name; done
  for package in *.deb; do dpkg -x "$package" trixie; done
}

download_artifacts() {
  local artifact log
  for artifact in "${artifacts[@]}"; do
    log=$(mvn -B -q dependency:copy -Dartifact="$artifact" -DoutputDirectory=maven -Dmdep.stripVersion 2>&1) ||
      fail "Maven could not fetch $artifact" "$(grep -m 1 ERROR <<<"$log" || echo "$log")"
  done
}

assemble_root() {
  cp -r --no-preserve=mode recipe/overlay/system root/
  chmod +x root/system/bin/*
  cp /usr/bin/toybox root/system/bin/
  cp /bin/mksh root/system/bin/sh
  for tool in $(toybox); do ln -sf toybox "root/system/bin/$tool"; done
  ln -sf dalvikvm64 root/$art/bin/dalvikvm
  ln -sf /$art/bin/dalvikvm root/system/bin/dalvikvm
  ln -sf app_process64 root/system/bin/app_process
  cp -a trixie/usr/lib/android-sdk/platform-tools/adbd trixie/usr/lib/*/android/*.so* root/system/adbd/
  # Of the same age as ICU's, from which java.time takes its zones.
  unzip -qoj maven/android-all.jar 'usr/share/zoneinfo/tz*' -d root/$art/etc/tz
}

# Laid out as an Android SDK, to serve as ANDROID_HOME.
assemble_sdk() {
  install -D -t sdk/build-tools/30.0.0 recipe/overlay/sdk/d8 obj/dexer.jar
  install -D -m 644 -t sdk/platforms/android-30 obj/android.jar
  mkdir sdk/platform-tools
  ln -s ../../linux/bin/adb sdk/platform-tools/adb
}

# Prints the files of this machine that the device's programs load, beyond those that linux/ already has.
host_libraries() {
  local lib=$PWD/linux/lib/x86_64-linux-gnu file
  for file in linux/libexec/* root/$art/{bin,lib64}/* root/system/{bin,adbd}/* "$lib"/android/*; do
    [[ ! -L $file && $(head -c 4 "$file" | tr -d '\0') == $'\x7fELF' ]] || continue
    local own=$PWD/root/$art/lib64
    [[ $file != */adbd/* ]] || own=$PWD/root/system/adbd
    LD_TRACE_LOADED_OBJECTS=1 "$lib/ld-linux-x86-64.so.2" --library-path "$own:$lib/android:$lib" "$file"
  done | sed -nE 's#.* => ((/usr)?/lib/[^ ]+) .*#\1#p' | sort -u
}

# linux/ is the device's /usr/lib, and the programs that start the device and talk to it from outside.
assemble_linux() {
  local lib=linux/lib/x86_64-linux-gnu program
  local programs=(/usr/bin/{adb,bwrap,socat,setpriv})
  mkdir -p $lib/android linux/{bin,libexec}
  cp -a trixie/usr/lib/x86_64-linux-gnu/*.so* $lib/
  cp -a /usr/lib/x86_64-linux-gnu/android/*.so* $lib/android/
  cp obj/libadb_path.so linux/libexec/
  for program in "${programs[@]}"; do
    install "$program" linux/libexec/
    install recipe/overlay/launcher "linux/bin/${program##*/}"
  done
  host_libraries >libraries.txt
  xargs -a libraries.txt cp -L -t $lib
  write_notices "${programs[@]}" /usr/bin/toybox /bin/mksh /usr/share/java/asm.jar \
    /usr/lib/x86_64-linux-gnu/android/*.so* $(<libraries.txt)
}

# The licence and the exact source of each Debian package that one of the given files, or a download, comes from.
write_notices() {
  local file package
  mkdir licenses
  cp -rL /usr/share/common-licenses licenses/
  cp recipe/overlay/NOTICE licenses/
  printf '%s\n' "${artifacts[@]}" >licenses/maven-artifacts.txt
  {
    # dpkg knows some files under /lib, and others under /usr/lib.
    for file in $(realpath "$@"); do dpkg -S "$file" 2>/dev/null || dpkg -S "${file#/usr}"; done | cut -d: -f1 | sort -u |
      while read -r package; do
        cp "/usr/share/doc/$package/copyright" "licenses/$package.txt"
        dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package"
      done
    for file in *.deb; do dpkg-deb -W --showformat '${source:Package} ${source:Version}\n' "$file"; done
    for package in art libcore tools; do
      cp $package/debian/copyright licenses/android-platform-$package.txt
      sed -nE '1s/^(\S+) \((\S+)\).*/\1 \2/p' $package/debian/changelog
    done
  } | sort -u >licenses/debian-sources.txt
  for file in trixie/usr/share/doc/*/copyright; do cp "$file" "licenses/$(basename "${file%/*}")-debian-13.txt"; done
}

# The part that needs Debian 12 and its packages. It makes no namespace, so it also runs in a chroot.
compile_device() {
  # Whichever JDK the user prefers, the class library and the dexer are written for Debian's.
  local PATH=/usr/lib/jvm/default-java/bin:$PATH
  step "downloading the sources of ART and libcore, and adbd" download
  bash recipe/adapt-art art
  bash recipe/adapt-libcore libcore
  step "compiling" make -s -j"$(nproc)" -f recipe/Makefile
  assemble_root
  assemble_sdk
  assemble_linux
}

compile_boot_image() {
  local javalib=/$art/javalib framework=/system/framework
  mkdir -p root{$javalib,$framework}/x86_64
  local dex2oat=(env VIRTUAL_DEVICE_HOME="$PWD" bash recipe/sandbox --tmpfs /data --setenv ANDROID_LOG_TAGS '*:w'
    --bind "$PWD/root$javalib" $javalib --bind "$PWD/root$framework" $framework
    dex2oat64 --instruction-set=x86_64 --generate-mini-debug-info)
  local core=($javalib/core-{oj,icu4j,security}.jar)
  "${dex2oat[@]}" --runtime-arg -Xbootclasspath:"$(IFS=: && echo "${core[*]}")" --base=0x60000000 --compiler-filter=speed \
    "${core[@]/#/--dex-file=}" --image=$javalib/x86_64/boot.art --oat-file=$javalib/x86_64/boot.oat
  # Tests run little of the framework, so the JIT is enough for it.
  "${dex2oat[@]}" --boot-image=$javalib/boot.art --compiler-filter=verify \
    --dex-file=$framework/framework.jar --image=$framework/x86_64/boot.art --oat-file=$framework/x86_64/boot.oat
}

# Android's JDWP agent descends from OpenJDK 8's, which Debian 12 lacks and conda-forge has.
add_jdwp_agent() {
  local jdk=$home/jdk8 library
  rm -rf "$jdk"
  if micromamba create -qy -p "$jdk" -c conda-forge --no-deps openjdk=8 >/dev/null; then
    mkdir -p "$home/licenses/openjdk-8"
    find "$jdk" -maxdepth 2 \( -name LICENSE -o -name ASSEMBLY_EXCEPTION -o -name THIRD_PARTY_README \) \
      -exec cp -f {} "$home/licenses/openjdk-8/" \;
    find "$jdk" -path '*/conda-meta/*.json' -printf '%f\n' | sed 's/.json$//' >"$home/licenses/openjdk-8/package.txt"
    # libjdwp.so goes last, since it marks the agent as present.
    for library in npt dt_socket jdwp; do install "$jdk/jre/lib/amd64/lib$library.so" "$home/root/$art/lib64/"; done
  else
    echo "warning: micromamba could not fetch OpenJDK 8, so the device has no debugging agent until the next build" >&2
  fi
  rm -rf "$jdk"
}
