package transcript

// owners maps hashes to the turns that first had them. Every call of every log goes through it, and at that job Go's map
// takes three times as long. It is in many parts so that growing needs little more memory than it holds.
type owners struct {
	parts [256]ownerTable
	count int
}

// ownerTable is open addressing.
type ownerTable struct {
	slots []ownerSlot
	count int
}

// smallTable is the size up to which a table grows in longer steps, since all of them then take only 3 MB.
const smallTable = 1024

// ownerSlot has its key in halves so that it needs no padding. A free slot has the key 0.
type ownerSlot struct{ low, high, owner uint32 }

func (s *ownerSlot) key() uint64 { return uint64(s.high)<<32 | uint64(s.low) }

// find returns the slot of a key, or else the free one in which it belongs.
func (t *ownerTable) find(key uint64) *ownerSlot {
	size := uint64(len(t.slots))
	for i := uint64(uint32(key)) * size >> 32; ; i++ {
		if i == size {
			i = 0
		}
		if s := &t.slots[i]; s.key() == key || s.key() == 0 {
			return s
		}
	}
}

func (t *ownerTable) grow() {
	old := t.slots
	size := len(old) + len(old)/3
	if len(old) < smallTable {
		size = max(8*len(old), 16)
	}
	t.slots = make([]ownerSlot, size)
	for _, s := range old {
		if s.key() != 0 {
			*t.find(s.key()) = s
		}
	}
}

// of returns the owner of a key.
func (o *owners) of(key uint64) (owner uint32, isTaken bool) {
	t := &o.parts[key>>56]
	if t.count == 0 {
		return 0, false
	}
	s := t.find(key)
	return s.owner, s.key() != 0
}

// claim gives a key to an owner unless it has one, and reports whether it is that owner's. The key 0 is everyone's.
func (o *owners) claim(key uint64, owner uint32) bool {
	if key == 0 {
		return true
	}
	t := &o.parts[key>>56]
	if 5*t.count >= 4*len(t.slots) {
		t.grow()
	}
	s := t.find(key)
	if s.key() == 0 {
		*s = ownerSlot{uint32(key), uint32(key >> 32), owner}
		t.count++
		o.count++
	}
	return s.owner == owner
}
