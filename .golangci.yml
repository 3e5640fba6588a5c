version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, modernize, revive, unconvert, unparam]
  settings:
    errcheck:
      # These hand back a diagnostic that is already reported, so that a caller can add to it.
      exclude-functions:
        - (*siyuan-copilot/wasm/internal/diag.Diagnostic).At
        - (*siyuan-copilot/wasm/internal/diag.Diagnostic).WithSeverity
        - siyuan-copilot/wasm/internal/library.addAt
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
