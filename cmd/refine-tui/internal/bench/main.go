// Command bench measures the real binary beside its peers, in one run, and prints a table.
//
// Usage: bench BINARY [SUBJECT]...
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// subject is something to measure. Each has a file of its own.
type subject struct {
	name    string
	measure func(*bench)
}

func subjects() []subject {
	return []subject{
		{"floor", measureFloor},
		{"start", measureStart},
		{"queue", measureQueue},
		{"disk", measureDisk},
		{"keys", measureKeys},
		{"status", measureStatus},
		{"inbox", measureInbox},
		{"gate", measureGate},
		{"check", measureCheck},
		{"logs", measureLogs},
		{"index", measureIndex},
		{"hook", measureHook},
		{"skills", measureSkills},
		{"recheck", measureRecheck},
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 3 && os.Args[1] == launchArg {
		if err := launch(os.Args[2], os.Args[3:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	if len(os.Args) < 2 {
		log.Fatal("usage: bench BINARY [SUBJECT]...")
	}
	binary, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	chosen := choose(os.Args[2:])

	fmt.Printf("%s/%s, %d cores. Each row is %d runs after one to warm up.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), rounds)
	printRow("CASE", "PROGRAM", "MEDIAN", "SLOWEST", "PEAK RSS")
	for _, s := range chosen {
		b := &bench{binary: binary}
		s.measure(b)
		b.Close()
	}
}

func choose(names []string) []subject {
	all := subjects()
	if len(names) == 0 {
		return all
	}
	chosen := make([]subject, len(names))
	for i, name := range names {
		at := slices.IndexFunc(all, func(s subject) bool { return s.name == name })
		if at < 0 {
			log.Fatalf("there is no subject %q", name)
		}
		chosen[i] = all[at]
	}
	return chosen
}
