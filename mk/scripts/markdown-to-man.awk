# Turns the manual's Markdown into a man page. A table becomes a list, with an item for each row.
# Usage: awk -v name=NAME -v section=N -v summary=TEXT -v version=V -f markdown-to-man.awk FILE...

function escape(text) {
    gsub(/\\/, "\\\\e", text)
    gsub(/-/, "\\\\-", text)
    return "\\&" text
}

function without_links(text,    label) {
    while (match(text, /\[[^]`]*\]\([^)]*\)/)) {
        label = substr(text, RSTART + 1)
        sub(/\].*/, "", label)
        text = substr(text, 1, RSTART - 1) label substr(text, RSTART + RLENGTH)
    }
    return text
}

function inline(text,    parts, count, i, result) {
    gsub(/\*\*/, "", text)
    count = split(escape(without_links(text)), parts, "`")
    for (i = 1; i <= count; i++) {
        result = result (i % 2 ? parts[i] : "\\fB" parts[i] "\\fR")
    }
    return result
}

function table_row(line,    cells, count, i) {
    gsub(/\\\|/, "\001", line)
    count = split(line, cells, / *\| */)
    for (i = 2; i < count; i++) {
        gsub(/\001/, "|", cells[i])
    }
    if (!in_table) {
        for (i = 2; i < count; i++) {
            headings[i] = cells[i]
        }
    } else if (cells[2] !~ /^-+$/) {
        print ".TP\n" inline(cells[2]) "\n" inline(cells[count - 1])
        for (i = 3; i < count - 1; i++) {
            if (cells[i] != "") {
                print ".br\n" inline(headings[i] ": " cells[i])
            }
        }
    }
    in_table = 1
}

BEGIN { print ".TH " toupper(name) " " section " \"\" \"perfreport " version "\"\n.SH NAME\n" name " \\- " summary }
/^```/ { in_code = !in_code; print in_code ? ".RS\n.nf" : ".fi\n.RE"; next }
in_code { print escape($0); next }
/^\|/ { table_row($0); next }
{ in_table = 0 }
/^# / { print ".SH " inline(toupper(substr($0, 3))); next }
/^##+ / { sub(/^#+ /, ""); print ".SS " inline($0); next }
/^- / { print ".IP \\(bu 2\n" inline(substr($0, 3)); next }
/^$/ { print ".PP"; next }
{ sub(/^ +/, ""); print inline($0) }
