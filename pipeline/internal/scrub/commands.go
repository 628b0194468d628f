package scrub

// The parts of a command line, also as JSON spells it.
const (
	beforeProgram = `(?:^|[^\w/.-]|\\n|bin/)`
	// arguments stays within one command, which may go on after a backslash.
	arguments = `(?: (?:[^\n|;&\\\x60]|\\[^n])*?)?`
	// passwordArgument is any word but a flag.
	passwordArgument = `(\\?"[^"\n]+"|'[^'\n]+'|[^\s"'\\\x60|;&).:-][^\s"'\\\x60|;&)]{2,})`
)

// passwordFlag is the rule for a program whose name has the keyword, and that takes a password after a flag.
func passwordFlag(keyword, program, flag string) rule {
	return rule{commandPassword, []string{keyword, " " + flag[:2]}, patternOf(beforeProgram + program + arguments + ` ` + flag + passwordArgument)}
}

// commandRules find the passwords that no name announces. Only the program that is given one makes it a password.
var commandRules = []rule{
	passwordFlag("mysql", `mysql\w*`, `-p`),
	passwordFlag("mariadb", `mariadb[\w-]*`, `-p`),
	passwordFlag("mongo", `mongo(?:sh|dump|restore|import|export)?`, `-p +`),
	passwordFlag("login", `(?:docker|podman|buildah|skopeo|registry|oc|az|cf) login`, `-p +`),
	passwordFlag("-cli", `(?:redis|valkey)-cli`, `-a +`),
	passwordFlag("ldap", `ldap(?:search|add|modify|delete|whoami)`, `-w +`),
	{commandPassword, []string{"sqlcmd"}, patternOf(`sqlcmd` + arguments + ` -P *` + passwordArgument)},
	{commandPassword, []string{"sshpass"}, patternOf(`sshpass +-p *` + passwordArgument)},
	{commandPassword, []string{"pass "}, patternOf(` -(?:src|dest)?(?:store|key)pass +` + passwordArgument)},
	{commandPassword, []string{"pass:"}, patternOf(` -(?:pass(?:in|out|word)?) +pass:` + passwordArgument)},
	{commandPassword, []string{"identified"}, patternOf(`(?i)identified +(?:with +\w+ +)?by +'([^'\n]+)'`)},
	{commandPassword, []string{"password '"}, patternOf(`(?i)(?:create|alter) +(?:user|role) [^\n;']*password '([^'\n]+)'`)},
}
