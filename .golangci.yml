version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, modernize, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
