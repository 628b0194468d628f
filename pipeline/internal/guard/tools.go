package guard

// loadedByTools is what git, shells and curl load or run from a tree, as the hosts' records say of the hosts.
var loadedByTools = []string{
	"**/.git/" + gitLoads, "**/.git/worktrees/*/" + gitLoads, "**/.git/modules/**/{hooks,config}",
	".githooks", ".husky", ".gitconfig", ".config/git",
	".{bashrc,bash_profile,profile,zshrc,zshenv,curlrc}",
}

// gitLoads is what git loads or runs from its own folder.
const gitLoads = "{hooks,config,config.worktree,commondir}"
