# Turns configs/gallery.conf into docs/gallery.md. The comment above a chart becomes its text.

function close_block() {
    if (chart != "") {
        print "```"
    }
    chart = ""
}

BEGIN {
    print "# Gallery\n"
    print "Every type of chart, on made-up data. These blocks are from `configs/gallery.conf`, which also has"
    print "their sources; `make gallery` writes this page. The keys are in [the config](config.md#chart-name)."
}
/^#/ { comment = substr($0, 3); next }
/^$/ { close_block(); next }
/^\[chart / {
    chart = substr($2, 1, length($2) - 1)
    heading = substr(comment, 1, index(comment, ".") - 1)
    print "\n## " heading "\n\n" substr(comment, length(heading) + 3) "\n"
    print "![" heading "](images/gallery/" chart ".png)\n\n```ini"
}
chart != "" { print }
END { close_block() }
