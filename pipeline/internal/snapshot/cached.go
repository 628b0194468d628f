package snapshot

import "sync"

// Cached returns a snapshot that asks s once for each file, so that all who read it meet the same bytes.
func Cached(s Snapshot) Snapshot { return &cached{from: s, names: sync.OnceValue(s.Names)} }

type cached struct {
	from  Snapshot
	names func() []string
	files sync.Map
}

func (c *cached) Names() []string { return c.names() }

func (c *cached) Read(name string) File {
	held, ok := c.files.Load(name)
	if !ok {
		held, _ = c.files.LoadOrStore(name, c.from.Read(name))
	}
	file, _ := held.(File)
	return file
}
