package roots

import "slices"

// Known returns the roots whose state is in dir. A removed work tree is given as a former path of its repository.
func Known(dir string) (known []Root) {
	claims := claimsIn(dir)
	for _, c := range claims {
		if c.Path == "" {
			continue
		}
		root := c.rootAt(c.Path)
		if c.Repository.known() && IsGone(c.Path) {
			isSibling := func(other claim) bool { return other.Repository == c.Repository && !IsGone(other.Path) }
			if at := slices.IndexFunc(claims, isSibling); at >= 0 {
				root = Root{Path: claims[at].Path, State: claims[at].state, Former: []string{c.Path}}
			}
		}
		known = append(known, root)
	}
	return known
}
