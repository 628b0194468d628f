GO ?= go
GOLANGCI_LINT ?= $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
FUZZTIME ?= 10m
KILLS ?= 1000
PREFIX ?= $(HOME)/.local
# Not every shell expands the ~ in PREFIX=~/tools.
BINDIR = $(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~%=%),$(PREFIX:/=))/bin
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

# Builds a binary to keep: static, stripped, free of this machine's paths, and stamped with its version from git.
RELEASE = CGO_ENABLED=0 $(GO) build -trimpath -buildvcs=auto -ldflags '-s -w'

# The race detector needs a C compiler. CI never goes without it.
HAVE_CC = $(and $(filter 1,$(shell $(GO) env CGO_ENABLED)),$(shell command -v $(firstword $(shell $(GO) env CC))))
RACE ?= $(if $(or $(CI),$(HAVE_CC)),-race)

# Starts a recipe line whose commands get a scratch HOME and XDG folders. Go keeps its own caches and settings.
SCRATCH = set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	export GOCACHE="$$($(GO) env GOCACHE)" GOMODCACHE="$$($(GO) env GOMODCACHE)" \
		GOPATH="$$($(GO) env GOPATH)" GOENV="$$($(GO) env GOENV)"; \
	$(GO) mod download; \
	export HOME="$$scratch" XDG_CONFIG_HOME="$$scratch/config" XDG_STATE_HOME="$$scratch/state" \
		XDG_DATA_HOME="$$scratch/data" XDG_CACHE_HOME="$$scratch/cache"; \
	$(GO) telemetry off;

.PHONY: build demo install dist docs picture test lint fuzz kill-test agents-test install-test bench

build:
	CGO_ENABLED=0 $(GO) build -o bin/refine-tui ./cmd/refine-tui

demo: build
	bin/refine-tui demo

install:
	$(RELEASE) -o bin/release/refine-tui ./cmd/refine-tui
	mkdir -p "$(DESTDIR)$(BINDIR)"
	install -m 755 bin/release/refine-tui "$(DESTDIR)$(BINDIR)/refine-tui"
ifndef DESTDIR
	@bin="$(BINDIR)"; case ":$$PATH:" in *":$$bin:"* | *":$$bin/:"*) ;; *) \
		echo "$$bin is not in your PATH. Add this to your shell's profile: export PATH=\"$$bin:\$$PATH\"";; esac
endif

# An archive names no user of this machine, and holds none of the attribute files that macOS's tar would add.
dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		name=refine-tui-$$platform; echo "dist/$$name.tar.gz"; \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(RELEASE) -o dist/$$name/refine-tui ./cmd/refine-tui; \
		cp -R README.md CHANGELOG.md CONTRIBUTING.md docs $(wildcard LICENSE*) dist/$$name; \
		COPYFILE_DISABLE=1 tar -C dist --owner=0 --group=0 --numeric-owner -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

# Rewrites the pages of the reference that are made from the code.
docs:
	@$(SCRATCH) $(GO) test ./cmd/refine-tui ./ui -run 'PageIsTheCode$$' -update

picture: build
	$(GO) run ./cmd/refine-tui/internal/picture bin/refine-tui docs/console.svg

test:
	@echo $(GO) test $(RACE) -timeout 30m ./...
	@$(SCRATCH) $(GO) test $(RACE) -timeout 30m ./...

lint:
	$(GOLANGCI_LINT) run ./...

# Runs every fuzz target in turn, for FUZZTIME each.
fuzz:
	@$(SCRATCH) for package in $$($(GO) list ./...); do \
		tests=$$($(GO) test -list '^Fuzz' $$package); \
		for target in $$(echo "$$tests" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

# Kills KILLS applies, rolls each back, and counts where the kills landed.
kill-test:
	@$(SCRATCH) $(GO) test -v -count 1 -timeout 1h -parallel 4 -run '^TestKillDuringApply$$' ./cmd/refine-tui -kills $(KILLS)

# Runs the real claude, codex and gemini against a scripted model, with an empty environment and no network but loopback.
# It needs Linux, npm, unshare and ip. CLAUDE, CODEX and GEMINI choose the versions.
CLAUDE ?= latest
CODEX ?= latest
GEMINI ?= latest
agents-test:
	@$(SCRATCH) npm install --prefix "$$scratch" --no-audit --no-fund \
		@anthropic-ai/claude-code@$(CLAUDE) @openai/codex@$(CODEX) @google/gemini-cli@$(GEMINI); \
	npm ls --prefix "$$scratch"; \
	$(GO) build -o "$$scratch/bin/refine-tui" ./cmd/refine-tui; \
	for package in ./pipeline/agent ./pipeline/internal/llm ./pipeline/internal/host/gemini; do \
		$(GO) test -c -tags agents -o "$$scratch/test" $$package; \
		unshare --map-root-user --net sh -c 'ip link set lo up && exec "$$@"' sh \
			env -i HOME="$$scratch" PATH="$$scratch/bin:$$(dirname "$$(command -v node)"):/usr/bin:/bin" \
			"$$scratch/test" -test.v -test.timeout 10m -test.parallel 4 -test.run '^TestRealProgram' -agents "$$scratch"; \
	done

# Installs the last commit from a clone and from an archive, and uses both.
install-test:
	@$(SCRATCH) $(GO) test -v -count 1 -timeout 1h -tags install -run '^TestInstall$$' ./cmd/refine-tui

# SUBJECTS narrows the table, as in: make bench SUBJECTS=gate
bench: build
	$(GO) run ./cmd/refine-tui/internal/bench bin/refine-tui $(SUBJECTS)
	@$(SCRATCH) $(GO) test -run '^$$' -bench . ./ui/...
	@$(SCRATCH) $(GO) test -run '^$$' -bench Ruling ./pipeline/internal/shell
