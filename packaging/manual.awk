# Writes the manual page from `binhls --help` and each command's --help, whose layout cli/help.h
# describes.
#
# Usage: awk -v binhls=EXECUTABLE -f manual.awk

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return "\\&" text
}

# Returns the count of lines.
function ask(arguments, lines,    count, line, call) {
    call = binhls " " arguments
    while ((call | getline line) > 0)
        lines[++count] = line
    if (close(call) != 0 || !count)
        exit 1
    return count
}

function print_item(line,    gap) {
    gap = index(line "  ", "  ")
    print ".TP\n.B " escaped(substr(line, 1, gap - 1))
    line = substr(line, gap)
    sub(/^ +/, "", line)
    if (line != "")
        print escaped(line)
}

function print_heading(heading, command) {
    if (!command)
        print ".SH " toupper(heading)
    else if (heading == "Example")
        print ".PP\nExample:"
}

# With a command, it prints a subsection. Without, it prints sections, and those of all commands.
function print_help(command,    lines, count, i, line, heading) {
    count = ask(command " --help", lines)
    sub(/^Usage: /, "", lines[1])
    print (command ? ".SS " : ".SH SYNOPSIS\n.B ") escaped(lines[1])
    print_heading("Description", command)
    for (i = 2; i <= count; i++) {
        line = lines[i]
        if (line ~ /^[A-Z][a-z ]+:$/ && lines[i - 1] == "") {
            heading = substr(line, 1, length(line) - 1)
            print_heading(heading, command)
        } else if (heading == "Example") {
            print ".RS\n.nf\n" escaped(substr(line, 3)) "\n.fi\n.RE"
        } else if (heading == "Commands") {
            if (match(line, /^  [a-z]+/))
                print_help(substr(line, 3, RLENGTH - 2))
        } else if (line ~ /^  [^ ]/) {
            print_item(substr(line, 3))
        } else if (line != "") {
            sub(/^ +/, "", line)
            print escaped(line)
        }
    }
}

BEGIN {
    ask("--version", version)
    print ".TH BINHLS 1 \"\" \"" version[1] "\"\n.nh\n.ad l"
    print ".SH NAME\nbinhls \\- make a 32-bit ARM program faster without its source"
    print_help("")
    print ".SH SEE ALSO\nThe full manual is in share/doc/binhls, under the prefix that binhls is installed in."
}
