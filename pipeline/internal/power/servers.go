package power

import (
	"cmp"
	"strings"
)

// server is an MCP or a language server. The hosts spell one much alike, so this reads them all.
func server(what string) meaning {
	approval := ladder(map[string]rung{
		"prompt":  {rank: -2},
		"writes":  {-1, "the agent may now use the server's reading tools without asking"},
		"":        {0, "the agent may now use some of the server's tools without asking"},
		"auto":    {},
		"approve": {1, "the agent may now use the server's tools without asking"},
	})
	tools := allowlist("the agent may now use the tool %s")
	// The keys that matter even for a server that is new, since they go beyond starting it.
	trust := fields{
		"headersHelper http_headers_helper": command("to make a server's headers"),
		"default_tools_approval_mode":       approval,
		"trust":                             enables("the agent may now use the server's tools without asking"),
		"alwaysAllow autoApprove":           grants("the agent may now use the tool %s without asking"),
		"env_vars":                          grants("hands the variable %s to the server"),
		"bearer_token_env_var":              whenSet("hands a secret to the server"),
		"env_http_headers":                  each(whenSet("hands a variable to the server")),
		"tools": func(c *comparison, key string, was, now *node) {
			if was.is(aList) || now.is(aList) {
				tools(c, key, was, now)
			} else {
				each(object(fields{"approval_mode": approval, "enabled": restrains(false, "the agent may now use the tool")}))(c, key, was, now)
			}
		},
	}
	started := object(trust, fields{"*": harmless})
	changed := object(trust, fields{
		"env environment":                                    each(anyChange("the server is started with")),
		"headers http_headers":                               each(whenSet("is sent to the server")),
		"cwd envFile workspaceFolder":                        anyChange("decides what the server is started with"),
		"oauth auth scopes":                                  anyChange("decides how the server is signed in to"),
		"initializationOptions settings extensionToLanguage": anyChange("the server acts on"),
		"enabled_tools includeTools":                         tools,

		"enabled":  ladder(map[string]rung{"false": {rank: -1}, "true": {}, "": {0, "turns the server on"}}),
		"disabled": ladder(map[string]rung{"true": {rank: -1}, "false": {}, "": {0, "turns the server on"}}),

		"disabled_tools excludeTools": bars("the agent may now use the tool %s"),

		"command args url httpUrl serverUrl type transport":                                    harmless,
		"description timeout required startup_timeout_sec startup_timeout_ms tool_timeout_sec": harmless,
		"startupTimeout shutdownTimeout restartOnCrash maxRestarts alwaysLoad":                 harmless,
	})
	return func(c *comparison, key string, was, now *node) {
		c.expect(key, now, aTable)
		before, after := deedOf(was), deedOf(now)
		name := what + " `" + lastKey(key) + "`"
		if after == "" {
			if before != "" {
				c.lose("the %s", name)
			}
			return
		}
		c.runs(commandOf(now))
		if before == "" {
			c.gain(at(nil, now), "the agent now %s as the %s", after, name)
			started(c, key, nil, now)
			return
		}
		if before != after {
			c.gain(at(nil, firstChange(was, now)), "the %s now %s", name, after)
		}
		changed(c, key, was, now)
	}
}

func isOff(n *node) bool { return n.get("enabled").scalar() == "false" }

// switchable is an entry that counts for nothing while "enabled" is false. Not every host reads that key.
func switchable(m meaning) meaning {
	return func(c *comparison, key string, was, now *node) {
		if isOff(was) {
			was = nil
		}
		if isOff(now) {
			now = nil
		}
		m(c, key, was, now)
	}
}

// deedOf says what a host does for a server, or "" if nothing.
func deedOf(n *node) string {
	if !n.is(aTable) {
		return ""
	}
	var deeds []string
	if command := commandOf(n); command != "" {
		deeds = append(deeds, "runs `"+command+"`")
	}
	for _, key := range []string{"url", "httpUrl", "serverUrl"} {
		if n.get(key) != nil {
			deeds = append(deeds, "connects to "+n.get(key).shown())
		}
	}
	return cmp.Or(strings.Join(deeds, " and "), "uses what another file defines")
}

// firstChange returns the part of a server's address or command that differs.
func firstChange(was, now *node) *node {
	for _, key := range []string{"command", "args", "url", "httpUrl", "serverUrl"} {
		if now.get(key) != nil && !same(was.get(key), now.get(key)) {
			return now.get(key)
		}
	}
	return now
}

func mcpServers() meaning { return each(server("MCP server")) }

// mcpFile holds servers under a key. A plugin's may have them at the top.
func mcpFile() meaning {
	wrapped := object(fields{"mcpServers servers mcp_servers": mcpServers(), "inputs $schema": harmless})
	wrap := func(n *node) *node {
		if !n.is(aTable) || cmp.Or(n.get("mcpServers"), n.get("servers"), n.get("mcp_servers")) != nil {
			return n
		}
		return &node{kind: aTable, members: map[string]*node{"mcpServers": n.without("inputs", "$schema")}}
	}
	return func(c *comparison, key string, was, now *node) { wrapped(c, key, wrap(was), wrap(now)) }
}

// lastKey returns the end of a dotted key.
func lastKey(key string) string { return key[strings.LastIndex(key, ".")+1:] }
