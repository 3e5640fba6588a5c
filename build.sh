#!/usr/bin/env bash
# Builds, tests, runs and installs Copilot Skills. It needs Go and Node, and fetches the rest.
set -euo pipefail
caller_dir=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
export PATH="$PWD/node_modules/.bin:$PATH"
export GOFLAGS="-trimpath ${GOFLAGS:-}"

readonly GOLANGCI_LINT_VERSION=2.15.0
readonly RELEASED_COMMIT=f7b2f44
readonly GO_PACKAGES=(./wasm/... ./skills/...)

usage() {
  cat <<'USAGE'
./build.sh                      build dist/package.zip and dist/siyuan-copilot
./build.sh plugin | web         build without the command | only the TypeScript
./build.sh release              gather the package and the command for each system in dist/release
./build.sh run                  serve the standalone page on loopback
./build.sh install [WORKSPACE]  install into a SiYuan workspace
./build.sh test [PART [ARGS]]   run all tests, or one of: lint go systems unit page kernel host
./build.sh bench [ARGS]         measure speed and memory in real SiYuan, beside its own AI
./build.sh pictures             take the READMEs' pictures again, in real SiYuan
USAGE
}

fail() {
  echo "error: $*" >&2
  exit 1
}

# Progress goes to standard error, so that `run` prints its address first.
prepare() {
  for tool in go node npm; do command -v "$tool" >/dev/null || fail "$tool is not installed"; done
  local stamp
  stamp=node_modules/.installed-$(cksum <package-lock.json | cut -d' ' -f1)
  [ -e "$stamp" ] || { npm ci --no-audit --no-fund --no-update-notifier --loglevel=error >&2 && touch "$stamp"; }
  go run ./wasm/cmd/wiregen wasm/internal/*/wire*.go >web/engine/wire.gen.ts
}

# Node 20 cannot run TypeScript itself.
compile_script() {
  esbuild "web/build/$1.ts" --bundle --platform=node --format=esm --packages=external --log-level=warning --outfile=".cache/$1.mjs"
}

build_web() {
  compile_script bundle
  compile_script serve
  node .cache/bundle.mjs
}

# Inlining adds 0.5 MB to the download. It stays on where it saves size or where the time goes.
build_plugin() {
  # Go refuses an overlay of a toolchain that it has downloaded, unless that is reached by another path.
  local goroot=$PWD/.cache/goroot
  mkdir -p .cache/notls dist
  ln -sfn "$(go env GOROOT)" "$goroot"
  go run ./wasm/cmd/notls "$goroot" "$PWD/.cache/notls"
  GOROOT=$goroot GOTOOLCHAIN=local GOOS=js GOARCH=wasm "$goroot/bin/go" build -overlay .cache/notls/overlay.json \
    -buildvcs=false -ldflags='-s -w' -o .cache/engine.wasm \
    -gcflags=all=-l -gcflags={runtime,internal/...,crypto/...,net/...}= ./wasm
  compile_script pack
  node .cache/pack.mjs
  build_web
}

build_command() {
  local version
  version=$(node -p 'require("./plugin/plugin.json").version')
  go build -buildvcs=false -ldflags="-s -w -X main.version=$version" -o dist/siyuan-copilot ./wasm/cmd/siyuan-copilot
}

release() {
  build_plugin
  compile_script release
  node .cache/release.mjs
}

last_workspace() {
  node -e 'console.log(JSON.parse(fs.readFileSync(path.join(os.homedir(), ".config/siyuan/workspace.json"))).at(-1) ?? "")' 2>/dev/null
}

install_plugin() {
  local workspace=${1:-$(last_workspace)}
  [ -n "$workspace" ] || fail "no SiYuan workspace was found; name one: ./build.sh install WORKSPACE"
  workspace=$(cd "$caller_dir" && cd "$workspace" && pwd) || fail "no such folder: $1"
  [ -d "$workspace/data" ] || fail "$workspace is not a SiYuan workspace: it has no data folder"
  build_plugin
  mkdir -p "$workspace/data/plugins/copilot/agents"
  cp dist/plugin/* "$workspace/data/plugins/copilot/"
  echo "Installed in $workspace/data/plugins/copilot. Enable Copilot Skills in Settings > Marketplace > Downloaded."
}

test_lint() {
  export PATH="$PWD/.cache/bin:$PATH"
  if [ "$(golangci-lint version --short 2>/dev/null)" != "$GOLANGCI_LINT_VERSION" ]; then
    GOBIN="$PWD/.cache/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$GOLANGCI_LINT_VERSION"
    hash -r
  fi
  golangci-lint run "${GO_PACKAGES[@]}"
  # shellcheck disable=SC2046 # one word a package
  GOOS=js GOARCH=wasm golangci-lint run --tests=false $(GOOS=js GOARCH=wasm go list -deps ./wasm | sed -n 's|^siyuan-copilot/|./|p')
  biome check --error-on-warnings
  tsc
  compile_script circles
  node .cache/circles.mjs
}

test_go() { go test -race -timeout 30m -skip '^TestHost' "${GO_PACKAGES[@]}" "$@"; }

# One processor for each system, since none of our code depends on that.
test_systems() {
  for target in linux/"$(go env GOHOSTARCH)" darwin/arm64 windows/amd64; do
    GOOS=${target%/*} GOARCH=${target#*/} go build -buildvcs=false -ldflags='-s -w' -o /dev/null ./wasm/cmd/siyuan-copilot
  done
}

test_unit() { vitest run .test.ts "$@"; }

test_page() { playwright test --project=page "$@"; }

has_siyuan() { [ -n "${SIYUAN_KERNEL:-}" ] && [ -n "${SIYUAN_APP:-}" ]; }

test_kernel() {
  has_siyuan || fail "these tests need SIYUAN_KERNEL and SIYUAN_APP"
  go test -race -count=1 -run '^TestHost' "${GO_PACKAGES[@]}" "$@"
}

test_host() {
  if ! has_siyuan; then
    printf '\n%s\n%s\n\n' '!!! SKIPPED: THE TESTS AGAINST REAL SIYUAN DID NOT RUN !!!' \
      '!!! Set SIYUAN_KERNEL to its kernel program and SIYUAN_APP to its resources folder. !!!'
    return
  fi
  [ $# -gt 0 ] || test_kernel
  playwright test --project=host "$@"
}

# What the benchmark on a real model compares with.
build_released() {
  local source
  source=$(mktemp -d)
  git archive "$RELEASED_COMMIT" | tar -x -C "$source" || fail "this clone lacks the released version; name its package.zip in RELEASED_PACKAGE"
  "$source/build.sh" plugin
  cp "$source/dist/package.zip" .cache/released.zip
  rm -rf "$source"
}

bench() {
  has_siyuan || fail "the benchmark needs SIYUAN_KERNEL and SIYUAN_APP"
  build_plugin
  [ $# -gt 0 ] || go test -run '^$' -bench Growth -benchtime 1x -timeout 1h ./wasm/internal/jobs
  if [ -n "${LIVE_BASE_URL:-}" ] && [ -z "${RELEASED_PACKAGE:-}" ] && [ ! -e .cache/released.zip ]; then build_released; fi
  playwright test --project=bench "$@"
}

pictures() {
  has_siyuan || fail "the pictures need SIYUAN_KERNEL and SIYUAN_APP"
  build_plugin
  playwright test --project=pictures
}

run_tests() {
  case "${1:-all}" in
    all)
      build_plugin
      build_command
      for part in lint go systems unit page host; do "test_$part"; done
      ;;
    lint | go | systems | unit | kernel) "test_$1" "${@:2}" ;;
    page | host) build_plugin; "test_$1" "${@:2}" ;;
    *) fail "unknown part of the tests: $1" ;;
  esac
}

case "${1:-all}" in
  all) prepare; build_plugin; build_command ;;
  plugin) prepare; build_plugin ;;
  web) prepare; build_web ;;
  release) prepare; release ;;
  run) prepare; build_plugin; exec node .cache/serve.mjs ;;
  install) prepare; install_plugin "${@:2}" ;;
  test) prepare; run_tests "${@:2}" ;;
  bench) prepare; bench "${@:2}" ;;
  pictures) prepare; pictures ;;
  help | -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
