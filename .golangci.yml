version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, modernize, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [teh] # the typo that tests of rewrites correct
    depguard:
      rules:
        shipped:
          files: ["!$test", "!**/lutetest/*.go"]
          deny:
            - { pkg: github.com/88250/lute, desc: Lute is only the tests' oracle }
            - { pkg: siyuan-copilot/wasm/internal/lutetest, desc: Lute is only the tests' oracle }
    revive:
      enable-default-rules: true
      rules:
        # skill's tests load through library, and so stand outside the package.
        - { name: dot-imports, arguments: [{ allowedPackages: [siyuan-copilot/wasm/internal/skill] }] }
    errcheck:
      # These hand back a diagnostic that is already reported, so that a caller can add to it.
      exclude-functions:
        - (*siyuan-copilot/wasm/internal/diag.Diagnostic).At
        - (*siyuan-copilot/wasm/internal/diag.Diagnostic).WithSeverity
        - (*siyuan-copilot/wasm/internal/skill.loader).refuse
        - (*siyuan-copilot/wasm/internal/skill.loader).report
        - (*siyuan-copilot/wasm/internal/skilltest.reader).report
        - siyuan-copilot/wasm/internal/skill.Suggest
  exclusions:
    presets: [std-error-handling]
    rules:
      # exclude-functions does not see a call from the function's own package.
      - { linters: [errcheck], path: internal/skill/, source: '^\s*Suggest\(' }
formatters:
  enable: [gofmt]
