package main

import "fmt"

// counters is what Claude Code adds to each of the agent's messages. It makes for most of the values in a log.
const counters = `,"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":3,"cache_creation_input_tokens":%d,` +
	`"cache_read_input_tokens":%d,"output_tokens":%d,"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},` +
	`"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":%[1]d,"ephemeral_5m_input_tokens":0}}`

// writeClaudeTurn has the proportions of real sessions: twelve calls to a turn, one in twenty of which fails,
// some words before every other call, and lines of 2 KB on average.
func writeClaudeTurn(w *logWriter, n int) (blocked bool) {
	line := func(role, message, more string) {
		w.linef(`{"parentUuid":"%036x","isSidechain":false,"userType":"external","cwd":"/src/shop","sessionId":"%036x",`+
			`"version":"2.1.240","gitBranch":"main","message":{%s},"type":%q,"uuid":"%036x","timestamp":%q%s}`,
			w.Uint64(), n/50, message, role, w.Uint64(), w.at.Format("2006-01-02T15:04:05.000Z"), more)
	}
	agent := func(block string) {
		message := fmt.Sprintf(`"model":"claude","id":"msg_%024x","type":"message","role":"assistant","content":[%s]`, w.Uint64(), block)
		message += fmt.Sprintf(counters, w.IntN(20_000), w.IntN(200_000), w.IntN(500))
		line("assistant", message, fmt.Sprintf(`,"requestId":"req_%024x"`, w.Uint64()))
	}
	say := func(length int) { agent(`{"type":"text","text":` + jsonString(w.prose(length)) + `}`) }

	line("user", `"role":"user","content":`+jsonString(firstWords+" "+w.prose(10+w.IntN(200))), "")
	for range 1 + w.IntN(23) {
		if w.IntN(2) == 0 {
			say(150)
		}
		c, id := w.claudeCall(), fmt.Sprintf("toolu_%024x", w.Uint64())
		blocked = blocked || c.isBlocked
		agent(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, c.tool, c.input))
		line("user",
			fmt.Sprintf(`"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]`,
				id, jsonString(c.result), c.isError),
			fmt.Sprintf(`,"toolUseResult":{"stdout":%s,"stderr":"","interrupted":false}`, jsonString(c.result)))
	}
	say(600)
	return blocked
}

// claudeCall is a call of a tool, and how it ended.
type claudeCall struct {
	tool, input, result string
	isError, isBlocked  bool
}

func (w *logWriter) claudeCall() claudeCall {
	path := fmt.Sprintf("/src/shop/pkg/part%d/file%d.go", w.IntN(60), w.IntN(20))
	c := claudeCall{result: w.prose(w.IntN(2600))}
	switch n := w.IntN(10); {
	case n < 4:
		var disposition string
		c.tool = "Bash"
		c.input, disposition = w.step()
		if c.isError, c.isBlocked = disposition != "ran", disposition == "blocked"; c.isBlocked {
			c.result = "Permission to use Bash with command go test has been denied."
		} else if c.isError {
			c.result = "Exit code 1\n" + c.result
		}
	case n < 7:
		c.tool, c.input = "Read", fmt.Sprintf(`{"file_path":%q}`, path)
		if c.isError = w.IntN(20) == 0; c.isError {
			c.result = "File does not exist."
		}
	default:
		c.tool = "Edit"
		c.input = fmt.Sprintf(`{"file_path":%q,"old_string":%s,"new_string":%s}`, path, jsonString(w.prose(400)), jsonString(w.prose(600)))
		if c.isError = w.IntN(25) == 0; c.isError {
			c.result = "<tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>"
		}
	}
	return c
}
