version: "2"

run:
  tests: true
  build-tags: [agents, install]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/refine-tui/refine-tui]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    exhaustive:
      default-signifies-exhaustive: true
      ignore-types: ['bubbletea\.']
    gocognit:
      min-complexity: 40
    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports run one way: cmd → ui → pipeline → model, and cmd or ui → themes.
    # Nothing can import cmd: it is a main package, and the rest of it is internal.
    depguard:
      rules:
        model-is-the-lowest-layer:
          files: ["${base-path}/model/**"]
          deny:
            - { pkg: github.com/refine-tui/refine-tui/pipeline, desc: model imports no other layer }
            - { pkg: github.com/refine-tui/refine-tui/themes, desc: model imports no other layer }
            - { pkg: github.com/refine-tui/refine-tui/ui, desc: model imports no other layer }
        no-templates:
          files: [$all, "!$test"]
          deny:
            - { pkg: text/template, desc: "the linker would keep every exported method, which adds megabytes" }
            - { pkg: html/template, desc: "the linker would keep every exported method, which adds megabytes" }
        model-does-no-io:
          files: ["${base-path}/model/**", "!$test"]
          list-mode: strict
          allow:
            - bytes
            - cmp
            - crypto/sha256
            - encoding
            - errors
            - fmt
            - iter
            - maps
            - math
            - path$
            - regexp
            - slices
            - strconv
            - strings
            - time
            - unicode
            - github.com/clipperhouse/uax29/v2/graphemes
            - golang.org/x/text/unicode/rangetable
            - github.com/refine-tui/refine-tui/model
        pipeline-knows-no-ui:
          files: ["${base-path}/pipeline/**"]
          deny:
            - { pkg: github.com/refine-tui/refine-tui/themes, desc: pipeline knows nothing of the console }
            - { pkg: github.com/refine-tui/refine-tui/ui, desc: pipeline knows nothing of the console }
        themes-stand-alone:
          files: ["${base-path}/themes/**"]
          deny:
            - { pkg: github.com/refine-tui/refine-tui, desc: themes imports no other layer }
        charm-only-in-ui-and-themes:
          files:
            - $all
            - "!$test"
            - "!${base-path}/ui/**"
            - "!${base-path}/themes/**"
            - "!${base-path}/cmd/refine-tui/internal/ptytest/**"
          deny:
            - { pkg: github.com/charmbracelet, desc: only ui and themes import the Charm modules }
        other-tests-may-emulate-a-terminal:
          files:
            - "${base-path}/{cmd,model,pipeline}/**_test.go"
            - "${base-path}/cmd/refine-tui/internal/ptytest/**"
          list-mode: lax
          allow: [github.com/charmbracelet/x/ansi, github.com/charmbracelet/x/vt]
          deny:
            - { pkg: github.com/charmbracelet, desc: "outside ui and themes, a test may import only x/ansi and x/vt" }
        screens-stand-alone:
          files: ["${base-path}/ui/internal/*screen/**"]
          deny:
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/cardsscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/historyscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/inboxscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/lessonsscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/logsscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/reviewscreen, desc: screens do not import each other }
            - { pkg: github.com/refine-tui/refine-tui/ui/internal/skillsscreen, desc: screens do not import each other }
        apply-does-not-trust-the-gate:
          files: ["${base-path}/pipeline/internal/apply/**"]
          deny:
            - pkg: github.com/refine-tui/refine-tui/pipeline/internal/gate
              desc: apply states the surface itself, so that one careless edit cannot open both
        apply-does-not-trust-the-hosts:
          files: ["${base-path}/pipeline/internal/apply/**", "!$test"]
          deny:
            - { pkg: github.com/refine-tui/refine-tui/pipeline/internal/host, desc: apply states the surface itself }

        # The services, lowest first: project, channel, logs, cards, review, branch, refine, draft, skills, lessons, inbox, setup.
        # Each rule keeps one of them out of all that come before it. agent stands beside review, and neither imports the other.
        below-channel:
          files: ["${base-path}/pipeline/{internal,project}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/channel, desc: channel is a higher layer }]
        below-logs:
          files: ["${base-path}/pipeline/{internal,project,channel}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/logs, desc: logs is a higher layer }]
        below-cards:
          files: ["${base-path}/pipeline/{internal,project,channel,logs}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/cards, desc: cards is a higher layer }]
        below-review:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/review, desc: nothing that an agent calls can decide or write }]
        below-branch:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/branch, desc: branch is a higher layer }]
        below-refine:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/refine, desc: refine is a higher layer }]
        below-draft:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/draft, desc: draft is a higher layer }]
        below-skills:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,draft,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/skills, desc: skills is a higher layer }]
        below-lessons:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,draft,skills,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/lessons, desc: lessons is a higher layer }]
        below-inbox:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,draft,skills,lessons,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/inbox, desc: inbox is a higher layer }]
        below-setup:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,draft,skills,lessons,inbox,agent}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/setup, desc: setup is a higher layer }]
        below-agent:
          files: ["${base-path}/pipeline/{internal,project,channel,logs,cards,review,refine,draft,skills,lessons,inbox}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/agent, desc: only the commands call agent }]
        below-the-wiring:
          files: ["${base-path}/pipeline/{internal,agent,project,channel,logs,cards,review,refine,draft,skills,lessons,inbox}/**", "!$test", "!**/pipelinetest/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline$, desc: a service is handed what it uses }]
        only-review-writes-targets:
          files: ["${base-path}/pipeline/**", "!$test", "!${base-path}/pipeline/review/**"]
          deny: [{ pkg: github.com/refine-tui/refine-tui/pipeline/internal/apply, desc: every write goes through review }]
