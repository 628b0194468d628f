package transcript

import "io"

// Head is what the first lines of a file say of it. Host is "" if it is no log.
type Head struct {
	Host, Cwd string
	// Captured is set if it is in the capture format, and not a host's transcript.
	Captured bool
}

// header is a Head, with what only a host's header line says.
type header struct {
	Head
	thread, parent string
	delegated      bool
}

// ReadHead reads the head of a regular file.
func ReadHead(path string) (Head, error) {
	s, err := Open(path)
	if err != nil {
		return Head{}, err
	}
	defer s.Close()
	return sniff(s).Head, nil
}

func sniff(r io.Reader) (h header) {
	const mostLines, mostBytes = 50, 4 << 20
	lines := lineReader{size: 2 << 10}
	_ = lines.each(io.LimitReader(r, mostBytes), func(l *line) bool { // what cannot be read is no log
		if l.err == nil {
			h.Head = Head{l.Host, l.Cwd, l.Record != nil}
			if l.Header {
				h.thread, h.parent, h.delegated = l.Thread, l.Parent, l.Delegated
			}
		}
		return h.Cwd == "" && !h.Captured && l.Line < mostLines
	})
	return h
}
