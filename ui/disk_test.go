package ui

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangeOnDiskIsPutBackAndBroughtBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.write("root/CLAUDE.md", "Be brief.\n")
	d.open(120, 40)
	d.shows("trusting 1 agent file outside git", "? help")
	d.write("root/CLAUDE.md", "Be long.\n")
	d.write("root/AGENTS.md", "Be kind.\n")
	d.changed()
	d.press("1 enter y J x A")
	d.shows("may be your own", "put back  CLAUDE.md", "keep      AGENTS.md")
	d.press("Y")
	d.shows("● kept", "↺ put back")
	if text := d.tree()["CLAUDE.md"]; !strings.Contains(text, "Be brief.") {
		t.Errorf("CLAUDE.md is %q", text)
	}
	d.press("R Y >")
	d.shows("2 changes still unread")
}

func TestAnApplyLeadsToItsTargetsChangeOnDiskAndBack(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.addRun("r1", d.addition("build", "Last.", "More."))
	d.open(120, 40)
	d.press("y")
	d.write("root/"+skillPath("build"), strings.Replace(skillText("build"), "First.", "By hand.", 1))
	d.changed()
	d.press("r y A")
	d.shows("has changed on disk", "By hand.")
	d.press("y > A Y")
	d.shows("Applied 1 proposal")
	d.press(">")
	d.shows("no other run is waiting")
}

func TestAPluginsFilesStandTogetherUnderItsName(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	install := func(version string) {
		dir := "home/.claude/plugins/cache/acme/kit/" + version
		d.write(dir+"/skills/ship/SKILL.md", skillText("ship")+version+"\n")
		d.writeJSON("home/.claude/plugins/installed_plugins.json", map[string]any{"version": 2, "plugins": map[string]any{
			"kit@acme": []any{map[string]string{"scope": "user", "installPath": filepath.Join(d.dir, dir), "version": version}},
		}})
	}
	d.write("home/.claude/settings.json", `{"enabledPlugins": {"kit@acme": true}}`)
	install("1.0.0")
	d.open(120, 30)
	install("1.1.0")
	d.write("root/CLAUDE.md", "Be brief.\n")
	d.open(120, 30)
	d.press("J x")
	d.shows("This project", "Plugin kit", "✗ unwanted  ship", "cannot be put back")
}
