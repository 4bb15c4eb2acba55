version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - path: kernels/cuda/ # cgo's own pointer checks compare 0 with 0
        text: dupSubExpr
formatters:
  enable: [gofmt]
